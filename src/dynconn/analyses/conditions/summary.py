"""Whether a method's accuracy, or a score's AUROC, is above both chance and its surrogates."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from dynconn.core.contract import Method
from dynconn.statistics.regression import fdr

#: Subject A helps to train the classifier for B, and B that for A, so their accuracies correlate.
#: Without any signal, that doubles the variance of the mean over subjects.
HELD_OUT_VARIANCE = 2


def summary_row(rows: pd.DataFrame, column: str, inflation: float = 1) -> dict[str, Any]:
    """Summarise ``column`` of rows that also have ``subject``, ``series`` and ``chance``."""
    by_subject = rows.pivot_table(column, "subject", "series")
    by_subject = by_subject.reindex(columns=["observed", "phase"])
    observed, phase = by_subject["observed"].dropna(), by_subject["phase"]
    chance = rows.groupby("subject")["chance"].mean()[observed.index]

    def error(values: pd.Series) -> float:
        return float(values.sem() * np.sqrt(inflation))

    def p_above(level: pd.Series) -> float:
        excess = (observed - level).dropna()
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(stats.t.sf(np.float64(excess.mean()) / error(excess), len(excess) - 1))

    margin = stats.t.ppf(0.975, len(observed) - 1) * error(observed)
    return {
        "subjects": len(observed),
        "observed": observed.mean(),
        "observed_low": np.maximum(observed.mean() - margin, 0),
        "observed_high": np.minimum(observed.mean() + margin, 1),
        "phase": phase.mean(),
        "chance": chance.mean(),
        "p": np.maximum(p_above(chance), p_above(phase)),
    }


def summarise(decoding: pd.DataFrame, boundaries: pd.DataFrame) -> pd.DataFrame:
    """One row for each method's decoding and for each change score, with FDR over them all."""
    rows = [
        {"measure": "accuracy", "method": method} | summary_row(own, "accuracy", HELD_OUT_VARIANCE)
        for method, own in decoding.groupby("method", sort=False)
    ]
    rows += [
        {"measure": "auroc", "method": method, "score": score} | summary_row(own, "auroc")
        for (method, score), own in boundaries.groupby(["method", "score"], sort=False)
    ]
    return pd.DataFrame(rows).assign(q=fdr(np.array([row["p"] for row in rows], float)))


def row_label(method: Method, score: object) -> str:
    """What a row of the summary is called: by its change score, or else by its method."""
    return method.change_scores.get(str(score), method.title)
