"""The benchmark's AUROCs by regime."""

import numpy as np
import pandas as pd
from scipy.special import bdtrik, stdtrit

from dynconn.core.job import Job
from dynconn.core.storage.tables import stack_scans
from dynconn.methods.thermodynamics.synthetic.settings import SyntheticSettings


def gather_synthetic(job: Job) -> None:
    series = stack_scans(job.results.by_scan("synthetic")).drop(columns="scan")
    cells = series.groupby(["regime", "wiring", "score"], sort=False)
    variants = cells[["auroc", "auroc_exact"]].apply(_summary).reset_index().astype({"n": int})
    # The main table has one row a regime and score, with the chosen variant of R2.
    wiring = job.settings.of(SyntheticSettings).wiring
    chosen = variants[(variants["regime"] != "R2") | (variants["wiring"] == wiring)]
    job.results.write_table("synthetic/series", series)
    job.results.write_table("synthetic/variants", variants)
    job.results.write_table("synthetic/auroc", chosen[[*chosen.columns.drop("wiring"), "wiring"]])


def _summary(cell: pd.DataFrame) -> pd.Series:
    values = cell["auroc"].dropna().sort_values()
    n, mean = len(values), values.mean()
    margin = stdtrit(n - 1, 0.975) * values.sem()
    # The median's interval runs between the order statistics that the binomial gives.
    outside = int(np.nan_to_num(bdtrik(0.025, n, 0.5)))
    low, high = values.iloc[[outside, -1 - outside]] if n else (np.nan, np.nan)
    return pd.Series(
        {"median": values.median(), "mean": mean, "median_low": low, "median_high": high}
        | {"mean_low": mean - margin, "mean_high": mean + margin}
        | {"median_exact": cell["auroc_exact"].median(), "n": n}
    )
