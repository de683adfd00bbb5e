"""A family's adjusted effects as bars, for any design."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
from dynconn.figures.marks import CUT_SHORT, fit_axis
from dynconn.figures.style import (
    CHARACTERS_PER_INCH,
    GREY,
    HALF_WIDTH,
    WIDTH,
    described,
    footnote,
    new_figure,
    notice,
    wrap,
)
from dynconn.numerics.arrays import Ints

MAX_TICKS = 20
PLOTTED = ["contrast", "family", "feature", "effect", "effect_low", "effect_high", "p"]


@dataclass(frozen=True)
class Panel:
    """The features of a family that start with ``prefix``: numbered ones, or a single one."""

    family: str
    x_label: str
    y_label: str
    prefix: str = ""

    def rows(self, tests: pd.DataFrame) -> pd.DataFrame:
        is_named = tests["feature"].astype(str).str.startswith(self.prefix)
        return tests[(tests["family"] == self.family) & is_named]


def draw_effects(study: Study, *panels: Panel, title: str = "Adjusted effects.") -> Figure:
    """A row of panels for each contrast: effects with their intervals, and marks by q."""
    tests = family_tests(study, *(panel.family for panel in panels))
    shown = Shown(study, pd.concat(panel.rows(tests) for panel in panels))
    found = {panel: rows for panel in panels if len(rows := panel.rows(shown.tests))}
    if not found:
        return notice(NO_TESTS)
    widths = [1 + rows["feature"].nunique() for rows in found.values()]
    figure, axes = new_figure(
        len(shown.contrasts),
        len(found),
        height=2.0 if len(shown.contrasts) == 1 else 1.55,
        width=HALF_WIDTH if len(found) == 1 and widths[0] <= 16 else WIDTH,
        width_ratios=widths,
        sharex="col",
    )
    room = int((figure.get_figwidth() - 0.8) * CHARACTERS_PER_INCH)
    is_cut = []
    for row, (contrast, colour, own) in zip(axes, shown, strict=True):
        row[0].set_title(contrast_title(study, contrast, room), loc="left")
        for ax, panel in zip(row, found, strict=True):
            is_cut.append(_bars(ax, panel.rows(own), colour))
            ax.set_ylabel(_stacked(panel.y_label))
    for ax, panel in zip(axes[-1], found, strict=True):
        ax.set_xlabel(panel.x_label)
        numbers = np.unique(_numbers(found[panel]))
        is_numbered = found[panel]["feature"].astype(str).str.contains(r"\d$").any()
        ax.set_xticks(numbers[:: 1 + len(numbers) // (MAX_TICKS + 1)] if is_numbered else [])
        ax.set_xlim(numbers[0] - 0.7, numbers[-1] + 0.7)
    figure.align_ylabels()
    footnote(figure, shown.remark)
    return described(
        figure,
        shown.tests.reindex(columns=[*PLOTTED, "q", "q_primary"]),
        title,
        "Each row is a contrast." if len(shown.contrasts) > 1 else "",
        "Bars are effects after adjusting for the covariates, with their 95% intervals.",
        shown.units_explained(),
        *marks_explained(shown.tests, "A star", "A star in brackets"),
        CUT_SHORT if any(is_cut) else "",
    )


def _stacked(label: str) -> str:
    """A label short enough for the panel's height, with its unit on a line of its own."""
    what, bracket, unit = label.partition(" (")
    return wrap(what, 22) + (f"\n({unit}" if bracket else "")


def _numbers(tests: pd.DataFrame) -> Ints:
    return tests["feature"].astype(str).str.extract(r"(\d+)$")[0].fillna("1").to_numpy(int)


def _bars(ax: Axes, tests: pd.DataFrame, colour: str) -> bool:
    """Returns whether an interval runs past the axis."""
    if tests.empty:
        ax.text(0.5, 0.5, "not tested", ha="center", color=GREY, transform=ax.transAxes)
        ax.set_yticks([])
        return False
    numbers = _numbers(tests)
    passes = survives(tests).to_numpy()
    ax.bar(numbers, tests["effect"], 0.7, color=[(colour, 1 if each else 0.35) for each in passes])
    ax.vlines(numbers, tests["effect_low"], tests["effect_high"], "#333333", lw=0.7)
    ax.axhline(0, color="black", lw=0.6)
    is_cut = fit_axis(ax, "y", tests, "effect")
    low, high = ax.get_ylim()
    tops = tests["effect_high"].clip(0, high - 0.09 * (high - low)) + 0.02 * (high - low)
    marks = np.where(is_primary(tests), "*", "(*)")
    for number, top, mark in zip(numbers[passes], tops[passes], marks[passes], strict=True):
        ax.text(number, top, mark, ha="center", va="baseline")
    return is_cut
