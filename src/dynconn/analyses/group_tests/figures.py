"""The primary findings under their checks."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.contrasts import NO_TESTS, Shown, contrast_title, in_asked_order, with_effect
from dynconn.figures.designs import draw_summaries
from dynconn.figures.marks import (
    CUT_SHORT,
    chance_line,
    fit_axis,
    forest,
    key,
    name_rows,
    offsets,
    shade_rows,
)
from dynconn.figures.style import (
    BLUE,
    GREEN,
    WIDTH,
    described,
    footnote,
    legend,
    new_figure,
    notice,
    shorten,
    wrap,
)

SERIES = {
    "observed": ("Scans", BLUE, "o"),
    "phase": ("Their phase surrogates", GREEN, "s"),
    "observed_minus_phase": ("Scans minus surrogates", "black", "D"),
}
#: What fits a page.
MAX_COLUMNS, MAX_ROWS = 4, 40
SITE_COLUMNS = 6


def summaries(study: Study) -> Figure:
    return draw_summaries(study)


def surrogate_check(study: Study) -> Figure:
    tests = _effects(study, "statistics/surrogates")
    # A baseline has no surrogates, and so nothing to be set beside.
    tests = tests[tests["measure"].isin(tests.loc[tests["series"] == "phase", "measure"])]
    observed = tests[tests["series"] == "observed"]
    if observed.empty:
        return notice("No contrast was tested on surrogates.")
    shown = Shown(study, observed, limit=MAX_COLUMNS)
    measures = shown.keep("measure", MAX_ROWS)
    # All three series are divided by the scans' own SD, so that their lengths can be compared.
    sd = shown.tests.eval("(effect_high - effect_low) / (d_high - d_low)")
    tests = tests.merge(shown.tests[["contrast", "measure"]].assign(sd=sd))
    for end in ("", "_low", "_high"):
        tests[f"scaled{end}"] = tests[f"effect{end}"] / tests["sd"]
    count = len(shown.contrasts)
    height = 0.9 + len(measures) * float(np.clip(7 / len(measures), 0.18, 0.34))
    width = WIDTH if count > 1 else 0.7 * WIDTH
    figure, axes = new_figure(1, count, height, width, sharex=True, sharey=True)
    for ax, contrast in zip(axes[0], shown.contrasts, strict=True):
        for offset, (series, (_, colour, marker)) in zip(offsets(3), SERIES.items(), strict=True):
            rows = tests[(tests["contrast"] == contrast) & (tests["series"] == series)]
            places = rows["measure"].map(measures.index) + offset
            forest(ax, rows, "scaled", places, color=colour, fmt=marker, ms=2.5)
        shade_rows(ax, len(measures))
        chance_line(ax, vertical=True)
        ax.set_title(contrast_title(study, contrast, int(17 * (width - 2) / count)))
        ax.set_xlabel("Effect (SDs of the scans)")
    is_cut = fit_axis(axes[0, 0], "x", tests, "scaled")
    name_rows(axes[0, 0], measures, width=36)
    legend(figure, {name: key(colour, marker, "-") for name, colour, marker in SERIES.values()})
    footnote(figure, shown.remark)
    return described(
        figure,
        tests[["contrast", "measure", "series", "scaled", "scaled_low", "scaled_high", "p"]],
        "The primary effects beside their surrogates.",
        "Each row has a measure's adjusted effect, with its 95% interval, in the scans, in their "
        "phase surrogates and in the difference between the two. All three are in standard "
        "deviations (SDs) of the scans' measure. A surrogate is stationary noise with the scan's "
        "own spectra and static connectivity, so only an effect in the difference is evidence of "
        "anything more.",
        shown.units_explained(in_sds=True),
        CUT_SHORT if is_cut else "",
    )


def sites(study: Study) -> Figure:
    pooled = _effects(study, "statistics/surrogates").query("series == 'observed'")
    by_site = _effects(study, "statistics/sites")
    if pooled.empty:
        return notice(NO_TESTS)
    if by_site["site"].nunique() < 2:
        return notice("Fewer than two sites can be tested alone, so there are none to compare.")
    names = sorted(set(by_site["site"]), key=str)
    shown = Shown(study, pooled, limit=int(np.clip(80 // len(names), 1, MAX_COLUMNS)))
    measures = shown.keep("measure", SITE_COLUMNS)
    by_site = by_site.merge(shown.tests[["contrast", "measure"]])
    height = 1.0 + (len(names) + 1) * (0.07 + 0.07 * len(shown.contrasts))
    figure, axes = new_figure(1, len(measures), height, sharey=True, sharex=True)
    for ax, measure in zip(axes[0], measures, strict=True):
        for offset, (name, colour, own) in zip(offsets(len(shown.contrasts)), shown, strict=True):
            rows = by_site[(by_site["measure"] == measure) & (by_site["contrast"] == name)]
            forest(ax, rows, "d", rows["site"].map(names.index) + offset, color=colour)
            overall = own[own["measure"] == measure]
            last = np.full(len(overall), len(names) + offset)
            forest(ax, overall, "d", last, color=colour, fmt="D", lw=1.8, ms=4)
        shade_rows(ax, len(names) + 1)
        chance_line(ax, vertical=True)
        ax.set(title=wrap(measure, 16, lines=5), xlabel="Effect (SDs)")
    table = pd.concat([by_site, shown.tests.assign(site="All sites")])
    is_cut = fit_axis(axes[0, 0], "x", table, "d")
    axes[0, 0].locator_params(axis="x", nbins=3, min_n_ticks=2)
    name_rows(axes[0, 0], [*(shorten(name, 22) for name in names), "All sites"])
    legend(figure, {contrast_title(study, name, 200): key(c, "o", "-") for name, c, _ in shown})
    footnote(figure, shown.remark)
    return described(
        figure,
        table[["contrast", "measure", "site", "n", "d", "d_low", "d_high", "p"]],
        "The primary effects site by site.",
        "Rows are the sites with enough subjects for the model. Dots are adjusted effects in "
        "standard deviations (SDs) with their 95% intervals, and diamonds the effects over all "
        "sites.",
        shown.units_explained(in_sds=True),
        CUT_SHORT if is_cut else "",
    )


def _effects(study: Study, table: str) -> pd.DataFrame:
    """A table's tests, with each feature in words as ``measure``.

    Where two methods have a measure of the same name, it is given after its method's title.
    """
    tests = in_asked_order(study, with_effect(study.table(table)))
    summaries = tests["method"].map(
        {name: each.summary for name, each in study.settings.declared_methods.items()}
    )
    families = tests.get("family", summaries)
    features = list(zip(tests["method"], families, tests["feature"], strict=True))
    labels = {each: study.settings.describe(*each[1:]).label for each in dict.fromkeys(features)}
    used = list(labels.values())
    names = {
        each: label if used.count(label) == 1 else f"{study.settings.title(each[0])}: {label}"
        for each, label in labels.items()
    }
    return tests.assign(measure=[names[each] for each in features])
