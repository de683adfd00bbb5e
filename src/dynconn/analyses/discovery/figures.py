"""Both cohorts' primary effects."""

import pandas as pd
from matplotlib.figure import Figure

from dynconn.analyses.discovery.steps import KEYS, primary_rows
from dynconn.core import SIGNIFICANT
from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, forest, name_rows
from dynconn.figures.style import BLUE, GREY, described, footnote, notice, panels, wrap

MOST_PANELS = 12
COHORTS = {
    "discovery": ("Discovery", GREY, "o"),
    "replication": ("This cohort", BLUE, "o"),
    "pooled": ("Pooled", "black", "D"),
}


def replication(study: Study) -> Figure:
    rows = primary_rows(study.table("statistics/replication"))
    if rows.empty:
        return notice("The two cohorts have no primary test in common.")
    shown = rows.nsmallest(MOST_PANELS, "discovery_p").sort_index()
    figure, axes = panels(len(shown), columns=3, height=1.3)
    for number, (ax, (_, row)) in enumerate(zip(axes, shown.iterrows(), strict=True)):
        for place, (cohort, (_, colour, marker)) in enumerate(COHORTS.items()):
            forest(ax, pd.DataFrame([row]), f"{cohort}_effect", [place], color=colour, fmt=marker)
        chance_line(ax, vertical=True)
        name_rows(ax, [label for label, _, _ in COHORTS.values()])
        measure = study.settings.describe(row["family"], row["feature"])
        ax.set_title(f"{wrap(measure.label, 36, 1)}\n{wrap(row['contrast'], 36, 1)}")
        ax.set_xlabel("Adjusted effect" + f" ({measure.unit})" * bool(measure.unit))
        ax.tick_params(labelleft=number % 3 == 0)
        ax.locator_params(axis="x", nbins=3)
    if len(rows) > len(shown):
        footnote(figure, f"The {len(shown)} of {len(rows)} tests with the smallest p at discovery.")
    effects = [f"{cohort}_effect{end}" for cohort in COHORTS for end in ("", "_low", "_high")]
    is_selected = (shown["discovery_q"] < SIGNIFICANT) & shown["pooled_effect_low"].isna()
    return described(
        figure,
        shown[[*KEYS, *effects]],
        "The primary effects in the discovery cohort and in this one.",
        "Lines are 95% intervals, and the diamond pools the two effects by their precision.",
        "A finding of the discovery cohort has no pooled interval: it was singled out for its "
        "size, so only this cohort's own effect is a fair estimate."
        if is_selected.any()
        else "",
    )
