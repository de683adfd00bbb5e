"""The effects on the user's features."""

import re

from matplotlib.figure import Figure

from dynconn.analyses.features import FAMILY
from dynconn.core.study import Study
from dynconn.figures.contrasts import (
    NO_TESTS,
    clearest,
    contrast_colours,
    contrast_title,
    family_tests,
    is_primary,
    marks_explained,
    survives,
)
from dynconn.figures.marks import chance_line, forest, name_rows
from dynconn.figures.style import described, notice, panels

MOST_CONTRASTS, MOST_FEATURES = 3, 25


def feature_effects(study: Study) -> Figure:
    tests = family_tests(study, FAMILY)
    if tests.empty:
        return notice(NO_TESTS)
    contrasts = clearest(tests, limit=MOST_CONTRASTS)
    features = clearest(tests, "feature", MOST_FEATURES)
    shown = tests[tests["contrast"].isin(contrasts.names) & tests["feature"].isin(features.names)]
    shown = shown.assign(survives=survives(shown))
    colours = contrast_colours(study, contrasts.names)
    figure, axes = panels(len(contrasts.names), height=0.9 + 0.2 * len(features.names))
    for ax, contrast in zip(axes, contrasts.names, strict=True):
        colour = colours[contrast]
        own = shown[shown["contrast"] == contrast]
        for (is_filled, is_round), rows in own.groupby([own["survives"], is_primary(own)]):
            style = {"fmt": "o" if is_round else "s", "mfc": colour if is_filled else "white"}
            forest(ax, rows, "d", rows["feature"].map(features.names.index), color=colour, **style)
        chance_line(ax, vertical=True)
        name_rows(ax, features.names)
        ax.tick_params(labelleft=ax is axes[0])
        subjects = f"n = {own['n_paired'].fillna(own['n']).max():,.0f}"
        # The user's table may lack scans that the other tests have.
        title = re.sub(r"n = [\d,]+", subjects, contrast_title(study, contrast, 36), count=1)
        ax.set(title=title, xlabel="Adjusted effect (d)")
    return described(
        figure,
        shown[["contrast", "feature", "n", "d", "d_low", "d_high", "survives"]],
        "Effects on your features.",
        "Marks are adjusted effects in SDs, and lines their 95% intervals.",
        *marks_explained(shown, "A filled dot", "A filled square"),
        contrasts.remark,
        features.remark,
    )
