"""A scan's own states, and how strongly each is present in each window."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled import kernel, summing_kernel
from dynconn.numerics.compiled.matrices import combine_rows
from dynconn.numerics.compiled.vectors import aligned_zeros
from dynconn.numerics.connectivity.correlation import fill_windows
from dynconn.numerics.connectivity.windows import (
    DEFAULT_COVERAGE,
    as_series,
    every_and_used_starts,
    with_gaps,
)
from dynconn.numerics.ica.constrained import Decomposition, decompose
from dynconn.numerics.ica.whitening import NeedsDoublePrecision


@dataclass(frozen=True)
class Reconstruction:
    found: Decomposition
    loadings: Floats
    """Windows × states, in correlation units."""
    explained_variance: float
    levels: Floats
    """What taking out each window's mean took off each state."""


@dataclass(frozen=True)
class DynamicPart:
    rows: Floats
    """Windows × edges, less each edge's mean and then each window's. Zeros pad each row."""
    edges: int
    levels: Floats
    """The windows' means, which were taken out."""
    total: float
    """The sum of squares before that."""


def reconstruct_states(
    series: ArrayLike,
    template: ArrayLike,
    window: int = 23,
    coverage: float = DEFAULT_COVERAGE,
    taper: float | None = None,
) -> tuple[Floats, Floats]:
    """A scan's version of each template state, by constrained ICA of its windowed connectivity.

    This is the per-scan step of "A Novel Framework to Quantify Dynamic Convergence and Divergence
    of Overlapping Brain States differentiates Four Psychiatric Disorders".

    Parameters
    ----------
    series
        Frames × regions, with NaN in missing frames.
    template
        States × edges, with edges as in ``numpy.triu_indices(regions, 1)``.
    window
        The window's length in frames. It should last as long as those of the template did.
    coverage
        A window with less than this share of its frames has loadings of NaN.
    taper
        σ in frames of the Gaussian that rounds the window's ends, or None for a rectangle.

    Returns
    -------
    states
        States × edges, at zero mean and unit SD.
    loadings
        Windows × states, in units of correlation.
    """
    values, priors = as_series(series), np.atleast_2d(template)
    _require_same_edges(values.shape, priors.shape)
    every, used = every_and_used_starts(values, window, 1, coverage)
    result = reconstruct(values, window, used, priors, taper)
    return result.found.sources.copy(), with_gaps(result.loadings, used, every)


def _require_same_edges(series: tuple[int, ...], template: tuple[int, ...]) -> None:
    (frames, regions), edges = series, template[-1]
    if math.comb(regions, 2) == edges:
        return
    remedy = "Check that both are of one atlas."
    if math.comb(frames, 2) == edges:
        remedy = "The series is transposed: pass it as frames × regions."
    elif math.comb(regions, 2) == template[0]:
        remedy = "The template is transposed: pass it as states × edges."
    raise InputError(
        f"The template's {edges} edges are not those of the series' {regions} regions. {remedy}"
    )


def dynamic_part(
    series: Floats,
    window: int,
    starts: Ints,
    dtype: DTypeLike = np.float64,
    taper: float | None = None,
) -> DynamicPart:
    if len(starts) < 2:
        raise InputError(
            f"States need two windows of {window} frames, and there are {len(starts)}."
        )
    edges = math.comb(series.shape[1], 2)
    rows, levels = aligned_zeros(len(starts), edges, dtype), np.empty(len(starts))
    fill_windows(series, window, starts, taper, rows)
    means = combine_rows(np.full((1, len(rows)), 1 / len(rows)), rows)[0, :edges]
    return DynamicPart(rows, edges, levels, _centre(rows, means, levels))


@summing_kernel
def _centre(rows: Floats, means: Floats, levels: Floats) -> float:
    """Subtract the edges' means and then each window's, while each row is in the cache."""
    total, zero = 0.0, rows.dtype.type(0)
    for window in range(len(rows)):
        row, level, squares = rows[window], zero, zero
        for edge in range(len(means)):
            offset = row[edge] - means[edge]
            level, squares = level + offset, squares + offset * offset
        level, total = rows.dtype.type(level / len(means)), total + float(squares)
        for edge in range(len(means)):
            row[edge] = row[edge] - means[edge] - level
        levels[window] = level
    return total


def reconstruct(
    series: Floats,
    window: int,
    starts: Ints,
    template: ArrayLike,
    taper: float | None = None,
    dtype: DTypeLike = np.float64,
) -> Reconstruction:
    """A ``dtype`` of single precision is twice as fast, and is used where it is exact enough."""
    part = dynamic_part(series, window, starts, dtype, taper)
    try:
        split = decompose if part.rows.dtype == np.float64 else _decompose_steps
        found = split(part.rows, template, part.edges)
    except NeedsDoublePrecision:
        return reconstruct(series, window, starts, template, taper)
    courses = found.time_courses
    # Regressing the windows on the outer products aₖ sₖᵀ needs only their k × k inner products.
    overlaps = courses.T @ courses
    beta = np.linalg.lstsq(overlaps * found.correlations, overlaps.diagonal(), rcond=1e-10)[0]
    explained = float(part.edges * beta @ overlaps.diagonal() / part.total)
    return Reconstruction(found, courses * beta, explained, found.unmixing @ part.levels)


def _decompose_steps(rows: Floats, template: ArrayLike, edges: int) -> Decomposition:
    """``decompose`` of windows that add up to zero, from the steps between them.

    The steps hold the same sources, and are far less alike than the windows, which overlap.
    """
    _to_steps(rows)
    found = decompose(rows[:-1], template, edges)
    courses = np.vstack([np.zeros(len(found.sources)), found.time_courses.cumsum(axis=0)])
    unmixing = -np.diff(found.unmixing, prepend=0, append=0)
    return replace(found, time_courses=courses - courses.mean(axis=0), unmixing=unmixing)


@kernel
def _to_steps(rows: Floats) -> None:
    for window in range(len(rows) - 1):
        row, following = rows[window], rows[window + 1]
        for edge in range(len(row)):
            row[edge] = following[edge] - row[edge]
