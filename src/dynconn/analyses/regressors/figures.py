"""How far each method's values follow each regressor."""

from matplotlib.figure import Figure

from dynconn.analyses.shift_figures import SHIFTS, draw_against_shifts
from dynconn.cohort.regressors import regressor_label
from dynconn.core.study import Study
from dynconn.figures.style import described, notice

NOTHING = "Fewer than three people have a regressor or framewise displacement that changes."


def regressors(study: Study) -> Figure:
    rows = study.table("regressors/summary").dropna(subset="r")
    if rows.empty:
        return notice(NOTHING)
    rows["name"] = [study.settings.title(name) for name in rows["method"]]
    rows["regressor"] = rows["regressor"].map(regressor_label)
    return described(
        *draw_against_shifts(rows, "regressor", "r", "Held-out correlation (r)"),
        "How well each method's values follow each regressor within scans.",
        "Dots are the mean correlation between a person's regressor and its prediction from "
        "their values, with weights fitted to the other people.",
        SHIFTS,
    )


def regressor_values(study: Study) -> Figure:
    rows = study.table("regressors/values").dropna(subset="r")
    if rows.empty:
        return notice(NOTHING)
    rows["name"] = list(map(study.settings.value_label, rows["method"], rows["value"]))
    rows["regressor"] = rows["regressor"].map(regressor_label)
    return described(
        *draw_against_shifts(rows, "regressor", "r", "Correlation (r)"),
        "Each value against each regressor within scans.",
        "Dots are the mean over people of the correlation over time.",
        SHIFTS,
    )
