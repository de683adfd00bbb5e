"""Tangent space: covariance matrices as departures from a cohort's mean.

A scan's matrix is log(G^-½ C G^-½), where C is the Ledoit–Wolf covariance of its z-scored series
and G is the cohort's log-Euclidean mean. What all regions share is thereby taken out, so the
entries are far less correlated with each other than plain correlations are.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.kernels import unit_frames
from dynconn.numerics.connectivity.windows import present_frames

#: Keeps the logarithm finite where shrinkage leaves a matrix singular, as it can with two frames.
SMALLEST_EIGENVALUE = 1e-8


def shrinkage(series: Floats, correlations: Floats) -> float:
    """How far Ledoit and Wolf (2004) shrink a scan's correlations towards 0, from 0 to 1.

    ``series`` is frames × regions, with NaN in missing frames, and ``correlations`` are its edges.
    scikit-learn gives the same value, but takes a second to import in every job.
    """
    present = present_frames(series)
    count, regions = np.count_nonzero(present), series.shape[1]
    frames = unit_frames(series, present, 0, len(series))
    lengths = count * np.vecdot(frames, frames)
    trace = float(lengths.sum()) / count
    # The sum of the squares of the whole correlation matrix.
    squares = trace + 2 * float(correlations @ correlations)
    noise = (float(lengths @ lengths) / count - squares) / count
    signal = squares - trace**2 / regions
    return float(min(max(noise / signal, 0), 1)) if signal > 0 else 1.0


def shrunk_covariance(fisher_edges: Floats, amount: float) -> Floats:
    """Regions × regions, from a scan's edges in Fisher's z and its ``shrinkage``."""
    regions = 1 + math.isqrt(2 * len(fisher_edges))
    upper = np.eye(regions) / 2
    upper[~np.tri(regions, dtype=bool)] = (1 - amount) * np.tanh(fisher_edges, dtype=float)
    return upper + upper.T


def whitening_matrix(covariances: Iterable[Floats]) -> Floats:
    """G^-½, where G is the log-Euclidean mean of the matrices. They are read once."""
    total, count = np.zeros(()), 0
    for covariance in covariances:
        total, count = total + _of_eigenvalues(_log, covariance), count + 1
    return _of_eigenvalues(np.exp, -total / (2 * count))


def tangent_edges(covariance: Floats, whitening: Floats) -> Floats:
    """A scan's edges in tangent space, in the order of ``numpy.triu_indices(regions, 1)``."""
    matrix = _of_eigenvalues(_log, whitening @ covariance @ whitening)
    return matrix[~np.tri(len(matrix), dtype=bool)]


def _log(eigenvalues: Floats) -> Floats:
    return np.log(np.maximum(eigenvalues, SMALLEST_EIGENVALUE))


def _of_eigenvalues(function: Callable[[Floats], Floats], symmetric: Floats) -> Floats:
    eigenvalues, vectors = np.linalg.eigh(symmetric)
    return (vectors * function(eigenvalues)) @ vectors.T
