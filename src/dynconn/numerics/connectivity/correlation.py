"""Pearson correlation in sliding windows."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.kernels import fill_edges
from dynconn.numerics.connectivity.windows import (
    DEFAULT_COVERAGE,
    as_series,
    every_and_used_starts,
    present_frames,
    window_weights,
    with_gaps,
)

#: How many correlations a block of windows holds, so that it stays in the processor's cache.
BLOCK_VALUES = 100_000


def correlate_windows(
    series: Floats,
    window: int,
    starts: Ints,
    dtype: DTypeLike = np.float64,
    taper: float | None = None,
) -> Floats:
    """Correlations of the windows whose boxes begin at ``starts``: len(starts) × edges."""
    edges = np.empty((len(starts), math.comb(series.shape[1], 2)), dtype)
    fill_windows(series, window, starts, taper, edges)
    return edges


def fill_windows(
    series: Floats, window: int, starts: Ints, taper: float | None, edges: Floats
) -> None:
    """The same, into the first columns of ``edges``."""
    weights, reach = window_weights(window, taper)
    fill_edges(series, present_frames(series), starts - reach, weights, edges)


def window_blocks(
    series: Floats, window: int, starts: Ints, taper: float | None = None
) -> Iterator[Floats]:
    """The same in single precision, a few windows at a time. Each block overwrites the last."""
    weights, reach = window_weights(window, taper)
    present, edges = present_frames(series), math.comb(series.shape[1], 2)
    block = np.empty((1 + BLOCK_VALUES // edges, edges), np.float32)
    for first in range(0, len(starts), len(block)):
        own = starts[first : first + len(block)]
        fill_edges(series, present, own - reach, weights, block[: len(own)])
        yield block[: len(own)]


def windowed_connectivity(
    series: ArrayLike,
    window: int = 23,
    step: int = 1,
    coverage: float = DEFAULT_COVERAGE,
    taper: float | None = None,
) -> Floats:
    """Correlate every pair of regions in every sliding window.

    Parameters
    ----------
    series
        Frames × regions, with NaN in missing frames.
    window, step
        The window's length, and the distance between windows, in frames.
    coverage
        A window with less than this share of its frames is a row of NaN.
    taper
        σ in frames of the Gaussian that rounds the window's ends (Allen et al. 2014), or None
        for a rectangle. The tails reach beyond ``window`` and are cut at the ends of the series,
        so the taper does not change the number of windows.

    Returns
    -------
    Pearson's r, windows × edges, with edges as in ``numpy.triu_indices(regions, 1)``. A region
    that is constant in a window has r = 0.
    """
    values = as_series(series)
    every, used = every_and_used_starts(values, window, step, coverage)
    return with_gaps(correlate_windows(values, window, used, taper=taper), used, every)
