"""Scans' values over time, brought onto one clock and summarised over subjects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from dynconn.numerics.arrays import Floats


def on_common_clock(
    windows: pd.DataFrame, measures: Sequence[str], roster: pd.DataFrame, step: int
) -> tuple[Floats, dict[str, pd.DataFrame]]:
    """Subjects × times for each measure, from the nearest window, while half of the scans last."""
    scans = windows.groupby("scan").indices
    frames, columns = windows["window"].to_numpy(), windows[list(measures)].to_numpy().T
    trs = roster.loc[list(scans), "tr"].to_numpy()
    lasting = np.median([frames[rows[-1]] for rows in scans.values()] * trs)
    seconds = np.arange(0, lasting + 1e-9, step * np.median(trs))
    values = np.full((len(measures), len(scans), len(seconds)), np.nan, columns.dtype)
    for scan, (rows, tr) in enumerate(zip(scans.values(), trs, strict=True)):
        wanted = step * np.rint(seconds / tr / step)
        nearest = rows[np.minimum(frames[rows].searchsorted(wanted), len(rows) - 1)]
        found = frames[nearest] == wanted
        values[:, scan, found] = columns[:, nearest[found]]
    subjects = roster.loc[list(scans), "subject"].to_numpy()
    courses = (pd.DataFrame(measure, dtype=float).groupby(subjects).mean() for measure in values)
    return seconds, dict(zip(measures, courses, strict=True))


def mean_band(courses: pd.DataFrame) -> tuple[Any, Any, Any]:
    """The mean at each time, and the ends of its 95% interval."""
    mean, margin = courses.mean(), stdtrit(courses.count() - 1, 0.975) * courses.sem()
    return mean, mean - margin, mean + margin


def median_band(courses: pd.DataFrame) -> tuple[Any, Any, Any]:
    """The median at each time, and the ends of its 95% interval from the order statistics."""
    ordered, known = np.sort(courses.to_numpy(), axis=0), courses.count().to_numpy()
    outside = np.maximum(known / 2 - 0.98 * np.sqrt(known) - 0.5, 0).astype(int)
    times = np.arange(len(known))
    return courses.median(), ordered[outside, times], ordered[known - 1 - outside, times]
