"""The effects on the user's features."""

import re

from matplotlib.figure import Figure

from dynconn.analyses.features import FAMILY
from dynconn.core.study import Study
from dynconn.figures.contrasts import (
    NO_TESTS,
    Shown,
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
    shown = Shown(study, tests.assign(survives=survives(tests)), MOST_CONTRASTS)
    features = shown.keep("feature", MOST_FEATURES)
    figure, axes = panels(len(shown.contrasts), height=0.9 + 0.2 * len(features))
    for ax, (contrast, colour, own) in zip(axes, shown, strict=True):
        for (is_filled, is_round), rows in own.groupby([own["survives"], is_primary(own)]):
            style = {"fmt": "o" if is_round else "s", "mfc": colour if is_filled else "white"}
            forest(ax, rows, "d", rows["feature"].map(features.index), color=colour, **style)
        chance_line(ax, vertical=True)
        name_rows(ax, features)
        ax.tick_params(labelleft=ax is axes[0])
        subjects = f"n = {own['n_paired'].fillna(own['n']).max():,.0f}"
        # The user's table may lack scans that the other tests have.
        title = re.sub(r"n = [\d,]+", subjects, contrast_title(study, contrast, 36), count=1)
        ax.set(title=title, xlabel="Adjusted effect (d)")
    return described(
        figure,
        shown.tests[["contrast", "feature", "n", "d", "d_low", "d_high", "survives"]],
        "Effects on your features.",
        "Marks are adjusted effects in SDs, and lines their 95% intervals.",
        *marks_explained(shown.tests, "A filled dot", "A filled square"),
        shown.remark,
    )
