"""What the figures and the report call the sets of features and the metrics."""

import pandas as pd

from dynconn.core.study import Study

METRICS = {"auroc": "AUROC", "r": "r"}
SETS = {
    "static": "Static connectivity",
    "dynamic": "All but static",
    "all": "Everything together",
    "confounds": "Confounds alone",
}


def set_title(study: Study, name: str) -> str:
    return SETS.get(name) or study.settings.title(name)


def performance_of(study: Study) -> pd.DataFrame:
    """The table of performance. Results that have only the raw AUROCs give those."""
    if study.has("prediction/performance"):
        return study.table("prediction/performance")
    names = {"auroc": "value", "auroc_low": "low", "auroc_high": "high"}
    table = study.table("prediction/auroc").rename(columns=names)
    return table.assign(metric="auroc", value_adjusted=float("nan"), gain=float("nan"))
