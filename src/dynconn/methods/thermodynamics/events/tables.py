"""The scans' event scores, summed up for the cohort."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import stats

from dynconn.core.job import Job
from dynconn.core.scans.roster import EVERYONE, group_labels
from dynconn.core.storage.batches import Fields
from dynconn.core.storage.tables import stack_in_runs
from dynconn.methods.thermodynamics.events import SCORES
from dynconn.methods.thermodynamics.events.scans import COMPARED, LAG_RULES, SERIES
from dynconn.methods.thermodynamics.events.scoring import METRICS
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.numerics.arrays import Floats
from dynconn.statistics.regression import fdr


def gather_events(job: Job) -> None:
    results, roster, found = job.results, job.roster, job.results.by_scan("events/scores")
    quantiles = job.settings.of(EventsSettings).quantiles
    keys = {"scan": list(found), "series": SERIES, "quantile": quantiles, "score": SCORES}
    metrics = np.reshape([scan["metrics"] for scan in found.values()], (-1, len(METRICS)))
    rows = pd.MultiIndex.from_product(list(keys.values()), names=list(keys)).swaplevel()
    scores = pd.DataFrame(metrics, rows, METRICS).reset_index()
    lag_rules = pd.DataFrame(
        np.concatenate([scan["lag_rules"] for scan in found.values()]), columns=COMPARED
    ).assign(rule=LAG_RULES * len(found))
    results.write_table("events/scores", scores)
    results.write_table("events/times", _times(found, np.array(quantiles), roster["tr"]))
    results.write_table("events/summary", summarise_by_site(scores, roster))
    results.write_table("events/surrogate_tests", compare_with_surrogates(scores, roster))
    results.write_table(
        "events/lag_rules", lag_rules.groupby("rule", sort=False).median().reset_index()
    )


def _times(found: Mapping[str, Fields], quantiles: Floats, tr: pd.Series) -> Iterator[pd.DataFrame]:
    columns = "quantile", "score", "window"
    marks = {name: dict(zip(columns, scan["marks"], strict=True)) for name, scan in found.items()}
    for rows in stack_in_runs(marks):
        rows.insert(
            2, "kind", pd.Categorical.from_codes(np.sign(rows["score"]), ["event", "spike"])
        )
        yield rows.assign(
            quantile=quantiles[rows["quantile"]],
            score=pd.Categorical.from_codes(rows["score"], ["ssim", *SCORES]),
            seconds=rows["window"] * rows["scan"].map(tr),
        )


def with_groups(table: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """Each row once under its scan's group and, where there are groups, once more under `all`."""
    grouped = table.assign(group=table["scan"].map(group_labels(roster)))
    if grouped["group"].eq(EVERYONE).any():
        return grouped
    return pd.concat([table.assign(group=EVERYONE), grouped], ignore_index=True)


def summarise_scores(scores: pd.DataFrame, roster: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Medians and means over scans, for each group and each value of the columns ``by``."""
    rows = with_groups(scores, roster)
    rows["significant"] = (rows["p"] <= 0.05).where(rows["p"].notna()).astype(float)
    cells = rows.groupby(["group", *by], sort=False)
    summary = cells.agg(
        scans=("auroc", "count"),
        auroc=("auroc", "median"),
        ap=("ap", "median"),
        chance_ap=("chance_ap", "median"),
        mcc=("mcc", "median"),
        mcc_mean=("mcc", "mean"),
        p=("p", "median"),
        p_mean=("p", "mean"),
        share_significant=("significant", "mean"),
    )
    quartiles = {"p_low": cells["p"].quantile(0.25), "p_high": cells["p"].quantile(0.75)}
    return summary.assign(**quartiles).reset_index()


def summarise_by_site(scores: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    at_sites = scores.assign(site=scores["scan"].map(roster["site"])).dropna(subset="site")
    rows = pd.concat([scores.assign(site=EVERYONE), at_sites[at_sites["site"] != EVERYONE]])
    return summarise_scores(rows, roster, ["site", "series", "score", "quantile"])


def compare_with_surrogates(scores: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """Paired t-tests across subjects of each observed score against its surrogates."""
    by_subject = scores.assign(subject=scores["scan"].map(roster["subject"]))
    keys = ["score", "quantile", "subject", "series"]
    means = by_subject.groupby(keys, sort=False)[["auroc", "ap", "mcc"]].mean().unstack("series")
    rows = []
    for (score, quantile), cell in means.groupby(level=["score", "quantile"], sort=False):
        for surrogate in SERIES[1:]:
            for metric in ("auroc", "ap", "mcc"):
                pairs = cell[metric][["observed", surrogate]].dropna()
                gaps = pairs["observed"] - pairs[surrogate]
                t, p = stats.ttest_1samp(gaps, 0) if gaps.std() > 1e-12 else (np.nan, np.nan)
                rows.append(
                    {"score": score, "quantile": quantile, "series": surrogate, "metric": metric}
                    | {"n": len(pairs), "observed": pairs["observed"].mean()}
                    | {"surrogate": pairs[surrogate].mean(), "t": t, "p": p}
                )
    tests = pd.DataFrame(rows)
    return tests.assign(q=fdr(tests["p"].to_numpy(float)))
