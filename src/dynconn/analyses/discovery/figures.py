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
    figure, axes = panels(len(shown), columns=3, height=1.45)
    for number, (ax, (_, row)) in enumerate(zip(axes, shown.iterrows(), strict=True)):
        for place, (cohort, (_, colour, marker)) in enumerate(COHORTS.items()):
            forest(ax, pd.DataFrame([row]), f"{cohort}_effect", [place], color=colour, fmt=marker)
        chance_line(ax, vertical=True)
        name_rows(ax, [label for label, _, _ in COHORTS.values()])
        measure = study.settings.describe(row["family"], row["feature"])
        lines = measure.label, row["contrast"], _subjects(row)
        ax.set_title("\n".join(wrap(line, 36, 1) for line in lines))
        ax.set_xlabel("Adjusted effect" + f" ({measure.unit})" * bool(measure.unit))
        ax.tick_params(labelleft=number % 3 == 0)
        ax.locator_params(axis="x", nbins=3)
    if len(rows) > len(shown):
        footnote(figure, f"The {len(shown)} of {len(rows)} tests with the smallest p at discovery.")
    effects = [f"{cohort}_effect{end}" for cohort in COHORTS for end in ("", "_low", "_high")]
    is_selected = (shown["discovery_q"] < SIGNIFICANT) & shown["pooled_effect_low"].isna()
    return described(
        figure,
        shown[[*KEYS, *shown.filter(regex="_n(_paired)?$"), *effects]],
        "The primary effects in the discovery cohort and in this one.",
        "Each title gives the subjects of the two cohorts, in that order.",
        "Lines are 95% intervals, and the diamond pools the two effects by their precision.",
        "A finding of the discovery cohort has no pooled interval: it was singled out for its "
        "size, so only this cohort's own effect is a fair estimate."
        if is_selected.any()
        else "",
    )


def _subjects(row: pd.Series) -> str:
    """Within subjects, only those count who are compared with themselves."""
    sizes = []
    for cohort in ("discovery", "replication"):
        paired = row.get(f"{cohort}_n_paired")
        sizes.append(f"{paired:,.0f} paired" if pd.notna(paired) else f"{row[f'{cohort}_n']:,.0f}")
    return f"n = {' and '.join(sizes)}"
