"""The peaks of the change score that a scan's own surrogates do not reach."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import next_fast_len
from scipy.ndimage import maximum_filter1d

from dynconn.errors import InputError
from dynconn.methods.changes.score import BeforeAndAfter
from dynconn.methods.changes.whitening import Whitening
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.connectivity.surrogates import PhaseRandomiser
from dynconn.numerics.connectivity.windows import as_series, frames_in, present_frames

END_SECONDS = 12
#: Faster frames are averaged up to this. Blood flow is far slower, and the pairs of frames within
#: a window grow with the square of their rate.
FINEST_SECONDS = 0.5
#: The running SD's effect on a stationary scan's score is measured on two surrogates, or on one
#: if the scan has this many frames.
LONG_FRAMES = 800


@dataclass(frozen=True)
class Changes:
    score: Floats
    """One value a frame, in SDs above the surrogates' mean; NaN where a side lacks frames."""
    points: Ints
    """The first frame after each change."""
    point_p: Floats
    """Each point's p-value, corrected for the search over the whole scan."""
    p: float
    """The p-value of the scan's highest peak: whether it changes at all. NaN without a score."""


def find_changes(
    series: ArrayLike,
    tr: float,
    window_seconds: float = 90,
    *,
    draws: int = 99,
    level: float = 0.05,
    seed: int | np.random.Generator = 0,
) -> Changes:
    """Find the times at which a scan's connectivity changes.

    ``series`` is frames × regions, with NaN in missing frames, and ``tr`` is in seconds. The score
    compares about ``window_seconds`` before each frame with as many after it. A peak is a change
    point where its p-value, against the highest peak of each of ``draws`` phase surrogates, is
    below ``level``. The draws stop once none can be, and the scan's p is then the share of them
    that reached its highest peak. Frames less than 0.5 s apart are averaged, and share a score.
    """
    values = as_series(series)
    if not (tr > 0 and window_seconds > 0 and 1 / (draws + 1) < level < 1):
        raise InputError(
            "Need tr > 0, window_seconds > 0 and 1 / (draws + 1) < level < 1; "
            f"got {tr}, {window_seconds}, and {draws} draws at level {level}."
        )
    step = math.ceil(FINEST_SECONDS / tr)
    rng = np.random.default_rng(seed)
    coarse = _search(_averaged(values, step), step * tr, window_seconds, draws, level, rng)
    score = np.repeat(coarse.score, step)[: len(values)]
    return replace(coarse, score=score, points=step * coarse.points)


def _averaged(values: Floats, step: int) -> Floats:
    """The mean of the present frames in each run of ``step`` frames, or NaN without any."""
    present, starts = present_frames(values), np.arange(0, len(values), step)
    counts = np.add.reduceat(present, starts, dtype=float)
    totals = np.add.reduceat(np.where(present[:, None], values, 0), starts)
    return totals / np.where(counts > 0, counts, np.nan)[:, None]


def _search(
    values: Floats,
    tr: float,
    window_seconds: float,
    draws: int,
    level: float,
    rng: np.random.Generator,
) -> Changes:
    # Filters distort a scan's ends. As a gap, they also keep a surrogate from joining the last
    # frame to the first with a jump that the scan itself does not have.
    margin = max(frames_in(END_SECONDS, tr), 1)
    values[:margin] = values[-margin:] = np.nan
    comparison = BeforeAndAfter(present_frames(values), tr, window_seconds)
    score = np.full(len(values), np.nan)
    if not comparison.scored.any() or not np.ptp(values[comparison.present], axis=0).any():
        return Changes(score, np.arange(0), np.zeros(0), np.nan)
    whitening = Whitening(values, tr)

    def peaks_of(components: Floats) -> tuple[Floats, Ints]:
        found = score.copy()
        found[comparison.scored] = comparison.score(whitening.frames(components))
        return found, np.flatnonzero(is_peak(found, tr, window_seconds))

    observed, peaks = peaks_of(whitening.components)
    # The running SD also evens out chance swings, which the surrogates below keep.
    repeats = 1 if len(values) >= LONG_FRAMES else 2
    pairs = (whitening.with_and_without_evening(rng) for _ in range(repeats))
    observed += np.mean([comparison.score(kept) - comparison.score(even) for even, kept in pairs])
    highest = observed[peaks].max(initial=-np.inf)
    # The gap at the ends is widened to a length at which the Fourier transform is quick.
    padding = (0, next_fast_len(len(values)) - len(values)), (0, 0)
    randomiser = PhaseRandomiser(np.pad(whitening.components, padding, constant_values=np.nan))
    chance, means, reached = [], [], 0
    for _ in range(draws):
        drawn, drawn_peaks = peaks_of(randomiser.draw(rng)[: len(values)])
        chance.append(drawn[drawn_peaks].max(initial=-np.inf))
        means.append(drawn[comparison.scored].mean())
        reached += chance[-1] >= highest
        if reached >= level * (draws + 1):
            p, whole_p = np.ones(len(peaks)), reached / len(chance)
            break
    else:
        p = (1 + (np.array(chance) >= observed[peaks, None]).sum(axis=1)) / (1 + draws)
        whole_p = p.min(initial=1)
    # Gaps in a filtered scan raise the score of the scan and of its surrogates alike.
    return Changes(observed - np.mean(means), peaks[p < level], p[p < level], float(whole_p))


def is_peak(score: Floats, tr: float, window_seconds: float) -> Bools:
    """The frames whose score is the highest within half a window.

    A score that rises up to either end is no peak, since its top is not seen.
    """
    scored = np.flatnonzero(np.isfinite(score))
    margin, frames = frames_in(END_SECONDS, tr), np.arange(len(score))
    nearby = maximum_filter1d(np.fmax(score, -np.inf), 2 * frames_in(window_seconds / 2, tr) + 1)
    return (score == nearby) & (frames >= scored[0] + margin) & (frames <= scored[-1] - margin)
