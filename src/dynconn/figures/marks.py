"""The marks that several figures share."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from dynconn.figures.style import GREY, wrap
from dynconn.numerics.arrays import Floats

SIGNED = "Signed −log10(p)"
#: For the caption of a figure in which ``fit_axis`` has cut an interval short.
CUT_SHORT = "An interval that is much wider than the others runs past the axis."
#: With more points than this, they are stored as pixels.
MANY = 500


def interval(table: pd.DataFrame, column: str) -> Floats:
    """The error bars of a column that has ``_low`` and ``_high`` companions."""
    value = table[column].to_numpy(float)
    low, high = (table[f"{column}_{end}"].to_numpy(float) for end in ("low", "high"))
    return np.abs([value - low, high - value])


def offsets(count: int, width: float = 0.8) -> Floats:
    """Where ``count`` marks stand side by side about one place."""
    return (np.arange(count) - (count - 1) / 2) * width / count


def chance_line(ax: Axes, level: float = 0.0, vertical: bool = False) -> Line2D:
    return (ax.axvline if vertical else ax.axhline)(level, color=GREY, lw=0.6, ls="--", zorder=0.8)


def key(colour: str, marker: str = "o", line: Any = "", **style: Any) -> Line2D:
    """A legend's sample of a marker, a line or both."""
    return Line2D([], [], color=colour, marker=marker, linestyle=line, **style)


def dots(ax: Axes, x: Any, y: Any, colour: str, total: int) -> None:
    """A dot a scan or subject, which is smaller if the panel has many in ``total``."""
    size = float(np.clip(1200 / max(total, 1), 1.5, 8))
    ax.scatter(x, y, size, colour, alpha=0.6, lw=0, rasterized=total > MANY)


def strip(ax: Axes, place: float, values: Any, colour: str, total: int, reach: float = 0.3) -> None:
    """Jittered dots, under a cross for their median and quartiles."""
    jitter = np.random.default_rng(0).uniform(-0.85, 0.85, len(values))
    dots(ax, place + reach * jitter, values, colour, total)
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
    ax.plot([place] * 2, [low, high], [place - reach, place + reach], [median] * 2, c="k")


def forest(ax: Axes, rows: pd.DataFrame, column: str, places: Any, **style: Any) -> None:
    """Each row's value and interval, along x, at the height of its place."""
    options: dict[str, Any] = {"fmt": "o", "ms": 3, "lw": 0.8} | style
    ax.errorbar(rows[column].to_numpy(float), places, xerr=interval(rows, column), **options)


def fit_axis(ax: Axes, side: Literal["x", "y"], rows: pd.DataFrame, column: str) -> bool:
    """Span zero, the values and their intervals, but let no wide interval flatten the rest.

    Returns whether an interval now runs past the axis.
    """
    rows = rows.dropna(subset=[column, f"{column}_low", f"{column}_high"])
    if rows.empty:
        return False
    values, arms = rows[column].to_numpy(float), interval(rows, column)
    low, high = values + np.minimum(arms, 2 * np.median(arms)) * [[-1], [1]]
    start, end = min(low.min(), 0), max(high.max(), 0)
    margin = 0.1 * (end - start) or 1
    ax.set(**{f"{side}lim": (start - margin, end + margin)})
    return bool(
        (values - arms[0]).min() < start - margin or (values + arms[1]).max() > end + margin
    )


def name_rows(ax: Axes, names: Sequence[str], width: int = 30) -> None:
    """Name the places 0, 1, 2 and so on from the top down."""
    ax.set_yticks(range(len(names)), [wrap(name, width) for name in names], linespacing=0.95)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params("y", length=0)


def shade_rows(ax: Axes, count: int) -> None:
    """A pale band behind every other place, to lead the eye along a row."""
    places = np.arange(0, count, 2)
    bands = [[(0, y - 0.5), (1, y - 0.5), (1, y + 0.5), (0, y + 0.5)] for y in places]
    shading = PolyCollection(bands, fc="#F4F4F4", zorder=0, transform=ax.get_yaxis_transform())
    ax.add_collection(shading, autolim=False)
    ax.tick_params("y", length=0)


def signed_significance(t: Floats, p: Floats) -> Floats:
    return -np.log10(np.maximum(p, 1e-300)) * np.sign(t)


def spread(places: Floats, gap: float, low: float, high: float) -> Floats:
    """Move rising places apart until they are ``gap`` apart, and keep them between two ends."""
    steps = min(gap, (high - low) / max(len(places) - 1, 1)) * np.arange(len(places))
    slack = np.asarray(places, float) - steps
    pushed_up, pushed_down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return np.clip((pushed_up + pushed_down) / 2, low, high - steps[-1:]) + steps
