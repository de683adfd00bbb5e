"""Any method's values over time, with the time in the scan that each row of them stands for."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dynconn.core.contract import Method
from dynconn.core.job import Job
from dynconn.core.scans.loading import window_length
from dynconn.methods.steps import courses_of, fitted_model
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.statistics.regression import fdr

#: Filters and the scanner's start mark both ends of every scan alike. With the ends left in,
#: people at rest agree with each other.
MARGIN_SECONDS = 15


@dataclass(frozen=True)
class Timeline:
    scan: str
    values: Floats
    """Windows × values, with nothing missing."""
    starts: Ints
    """Each window's first frame."""
    tr: float
    length: int = 1
    step: int = 1
    """In frames: a window's length, and the distance from one window to the next."""
    dropped_frames: int = 0

    @property
    def seconds(self) -> Floats:
        """The middle of each window, from the first frame that was acquired."""
        return (self.starts + self.dropped_frames + (self.length - 1) / 2) * self.tr

    @property
    def spacing(self) -> float:
        return self.step * self.tr


def timed_methods(job: Job) -> list[Method]:
    """The chosen methods that have values over time, or failing that a change score."""
    methods = map(job.settings.method, job.settings.tested_methods)
    return [method for method in methods if method.over_time or method.change_scores]


def is_inside(starts: Ints, length: int, frames: int, tr: float) -> Bools:
    """Whether each window keeps clear of the margins at the scan's two ends."""
    return np.asarray(np.minimum(starts, frames - starts - length) * tr >= MARGIN_SECONDS)


def timelines_of(job: Job, method: Method, scans: Container[str]) -> Iterator[Timeline]:
    """For each of these scans that has at least two windows with values inside its margins."""
    model = fitted_model(job.results, method)
    windows = job.selection.windowing(method.name)
    for name, courses in courses_of(job.results, method.name, scans):
        if method.values_over_time:
            values = np.asarray(method.values_over_time(courses, model), np.float32)
        else:
            assert method.score_changes
            values = np.column_stack(list(method.score_changes(courses, job.settings).values()))
        known, scan = np.isfinite(values).all(axis=1), job.selection.scans[name]
        length = window_length(windows, scan["tr"])
        known &= is_inside(courses["window"], length, scan["frames"][method.name], scan["tr"])
        if known.sum() > 1:
            timing = scan["tr"], length, windows.step, scan["dropped_frames"]
            yield Timeline(name, values[known], courses["window"][known], *timing)


def on_one_clock(timelines: Sequence[Timeline]) -> tuple[Floats, Floats]:
    """The times, and scans × times × values from the nearest window.

    The clock ticks at the scans' median spacing. Values are NaN where a scan has no window, and
    where it is the only scan that has one.
    """
    typical = sorted(timelines, key=lambda each: each.spacing)[len(timelines) // 2]
    first = min(each.seconds[0] for each in timelines)
    last = np.sort([each.seconds[-1] for each in timelines])[-2:][0]
    ticks = (np.array([first, last]) - typical.seconds[0]) / typical.spacing
    seconds = typical.seconds[0] + typical.spacing * np.arange(round(ticks[0]), round(ticks[1]) + 1)
    values = np.full((len(timelines), len(seconds), typical.values.shape[1]), np.nan, np.float32)
    for own, timeline in zip(values, timelines, strict=True):
        middles = timeline.seconds
        nearest = np.searchsorted((middles[1:] + middles[:-1]) / 2, seconds)
        is_near = np.abs(middles[nearest] - seconds) <= timeline.spacing * 0.501
        own[is_near] = timeline.values[nearest[is_near]]
    values[:, (~np.isnan(values[..., 0])).sum(axis=0) < 2] = np.nan
    return seconds, values


def standardised(values: Floats) -> Floats:
    """Each column at mean 0 and SD 1, or all 0 if it is constant."""
    centred = values - values.mean(axis=0, dtype=float)
    sd = np.sqrt(np.mean(centred**2, axis=0))
    return centred / np.where(sd > 1e-6 * np.abs(values).max(axis=0), sd, np.inf)


def mean_from(totals: Floats, counts: Floats) -> Floats:
    """NaN where nothing was counted."""
    return totals / np.where(counts, counts, np.nan)


def shift_draws(scans: int) -> int:
    """How many circular shifts make the null. A large cohort's is nearly normal, and costly."""
    return 999 if scans <= 200 else 199


def share_as_high(observed: Floats, null: Floats) -> Floats:
    """The one-sided p-value from draws along the first axis; NaN where nothing was observed."""
    p = (1 + (null >= observed - 1e-7).sum(axis=0)) / (1 + len(null))
    return np.where(np.isnan(observed), np.nan, p)


def q_within(table: pd.DataFrame, column: str) -> pd.Series:
    """The false discovery rate among the rows that share a value of the column."""
    return table["p"].astype(float).groupby(table[column]).transform(lambda p: fdr(p.to_numpy()))


def against_null(observed: Floats, null: Floats, two_sided: bool = False) -> dict[str, Floats]:
    """The columns that set observed values beside their null, whose draws are the first axis."""
    low, high = np.quantile(null, [0.025, 0.975], axis=0)
    p = share_as_high(abs(observed), abs(null)) if two_sided else share_as_high(observed, null)
    return {"chance": null.mean(axis=0), "chance_low": low, "chance_high": high, "p": p}
