"""The scorecard at a glance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import stdtrit

from dynconn.core.storage.tables import described_columns
from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, name_rows, shade_rows
from dynconn.figures.style import GREY, PALE, colours, described, legend, new_figure

#: Each check's title, and what a good measure does in it.
CHECKS = {
    "halves_r": ("Halves\nagree\n(r)", "agrees between a scan's halves"),
    "retest_icc": (
        "Sessions\nagree\n(ICC)",
        "agrees between sessions (ICC: intraclass correlation, with its 95% interval)",
    ),
    "identification": ("Identifies\nthe person\n(share)", "picks out a person's other scan"),
    "motion_r": ("Goes with\nmean\nmotion (r)", "does not go with a person's mean head motion"),
    "within_motion_r": (
        "Follows\nmotion in\ntime (r)",
        "does not follow head motion within a scan",
    ),
    "static_r": (
        "Static\nexplains\nit (r)",
        "is not predicted by static connectivity and spectra alone",
    ),
    "surrogate_d": ("Unlike\nsurrogates\n(d)", "differs from its stationary surrogates"),
    "agreement": ("People\nagree\n(r)", "agrees between people who share a stimulus"),
    "decoding": (
        "Decodes\nconditions\n(accuracy)",
        "tells known conditions apart (rings: the surrogates)",
    ),
}
OF_WHOLE_METHODS = {"identification", "agreement", "decoding"}


def scorecard(study: Study) -> Figure:
    card = study.table("statistics/scorecard")
    if "identification" not in card:
        # In earlier releases `static_r` was the correlation with the mean edge.
        card["static_r"] = card["surrogate_r"]
    card = card.reindex(columns=described_columns("statistics/scorecard"))
    card["label"] = [
        study.settings.describe(study.settings.method(row.method).summary, row.feature).label
        for row in card.itertuples()
    ]
    # A method's numbered states share a row, or many methods would fill a page.
    card["label"] = card["label"].str.replace(r" \d+$", " (each)", regex=True)
    rows = card[["method", "label"]].drop_duplicates().reset_index(drop=True)
    places = card.merge(rows.reset_index(), "left")["index"]
    checks = [name for name in CHECKS if name == "halves_r" or card[name].notna().any()]
    by_method = colours(card["method"])
    figure, axes = new_figure(1, len(checks), height=1.0 + 0.21 * len(rows), sharey=True)
    for ax, check in zip(axes[0], checks, strict=True):
        shade_rows(ax, len(rows))
        _draw_chance(ax, card, places, check)
        ax.scatter(card[check], places, 14, card["method"].map(by_method), lw=0, zorder=3)
        ax.set_title(CHECKS[check][0], fontsize="small" if len(checks) > 6 else None)
    name_rows(axes[0, 0], list(rows["label"]), width=34 if len(checks) < 7 else 26)
    titles = {study.settings.title(name): colour for name, colour in by_method.items()}
    legend(figure, titles | {"Within chance": PALE})
    return described(
        figure,
        card.dropna(axis=1, how="all"),
        "How far each summary can be trusted on this cohort.",
        "Each row is a summary, with one dot a state where a method has several.",
        f"A good one {'; '.join(CHECKS[check][1] for check in checks)}.",
        "Grey bands hold 95% of the values that chance gives, and dashed lines mark chance.",
        "Identification, agreement and decoding judge a whole method."
        if OF_WHOLE_METHODS & set(checks)
        else "",
    )


def _draw_chance(ax: Axes, card: pd.DataFrame, places: pd.Series, check: str) -> None:
    if check in OF_WHOLE_METHODS:
        chance_line(ax, card[f"{check}_chance"].mean(), vertical=True)
        if check == "decoding":
            ax.scatter(card["decoding_surrogate"], places, 14, "none", edgecolors=GREY, lw=0.6)
        if check != "agreement":
            ax.set(xlim=(-0.08, 1.08), xticks=[0, 0.5, 1], xticklabels=["0", "0.5", "1"])
            return
    else:
        chance_line(ax, vertical=True)

    n = card["n"].where(card["n"] > 3)
    t = stdtrit(n - 2, 0.975)
    reach = t / np.sqrt(n) if check == "surrogate_d" else t / np.sqrt(n - 2 + t**2)
    if check == "static_r":
        reach *= card["static_r"] / card["surrogate_r"]
    low, high = -reach, reach
    if check == "within_motion_r":
        low, high = card["within_motion_chance_low"], card["within_motion_chance_high"]
    if check == "retest_icc":
        ax.hlines(places, card["retest_low"], card["retest_high"], GREY, lw=0.8)
    elif check != "agreement":
        ax.barh(places, (high - low).where(card[check].notna()), 1, low, color=PALE, zorder=0.5)
    # Correlations over time are far smaller than those over people.
    least = 0.1 if check in ("within_motion_r", "agreement") else 1
    limit = max(least, card[check].abs().max())
    ax.set_xlim(-1.15 * limit, 1.15 * limit)
    ax.locator_params(axis="x", nbins=3, symmetric=True)
