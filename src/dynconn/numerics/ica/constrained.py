"""Constrained ICA: Du and Fan's multi-objective method (NeuroImage 69, 2013), on GIFT's path.

The search stops where GIFT's does. Running it to full convergence would give other sources.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled.matrices import combine_rows, dot_rows
from dynconn.numerics.compiled.vectors import aligned_zeros
from dynconn.numerics.ica.search import search
from dynconn.numerics.ica.whitening import whitening


@dataclass(frozen=True)
class Decomposition:
    sources: Floats
    """k × samples, at zero mean and unit SD."""
    time_courses: Floats
    """rows × k."""
    unmixing: Floats
    """k × rows: ``unmixing @ centred`` gives the sources again."""
    similarity: Floats
    """Each source's correlation with its prior."""
    correlations: Floats
    """k × k, among the sources."""
    rank: int

    @property
    def chance_similarity(self) -> float:
        """The correlation with a prior that pure noise of this rank reaches."""
        return float(np.sqrt(self.rank / self.sources.shape[1]))


def constrained_ica(data: ArrayLike, priors: ArrayLike) -> tuple[Floats, Floats]:
    """Find the independent source in ``data`` that lies nearest each prior.

    This is the multi-objective method of Du and Fan (NeuroImage 69, 2013), stopped where GIFT
    stops it. No dimension of the data is dropped beforehand.

    Parameters
    ----------
    data
        Rows × samples, such as frames × voxels or windows × edges, without missing values.
    priors
        k × samples, in any units.

    Returns
    -------
    sources
        k × samples, at zero mean and unit SD.
    time_courses
        Rows × k, in the units of ``data``.
    """
    rows = np.asarray(data, dtype=np.float64)
    if rows.ndim != 2 or not np.isfinite(rows).all():
        raise InputError("The data must be rows × samples, without missing values.")
    found = decompose(rows - rows.mean(axis=1, keepdims=True), priors)
    return found.sources, found.time_courses


def decompose(centred: Floats, priors: ArrayLike, samples: int | None = None) -> Decomposition:
    """Constrained ICA of rows × samples, each row at zero mean.

    Zeros may follow each row's ``samples``. In single precision, rows that are nearly blends of one
    another raise ``NeedsDoublePrecision``.
    """
    centred, (rows, width) = np.ascontiguousarray(centred), centred.shape
    samples, priors = samples or width, np.atleast_2d(np.asarray(priors, dtype=np.float64))
    _require_same_samples(priors, rows, samples)
    if rows > 2 * samples:
        # Rows × rows would be larger than the data, so the rows are first turned into fewer.
        turn, fewer = np.linalg.qr(centred[:, :samples])
        found = decompose(fewer, priors)
        return replace(
            found, time_courses=turn @ found.time_courses, unmixing=found.unmixing @ turn.T
        )
    references = aligned_zeros(len(priors), width, centred.dtype)[:, :width]
    references[:, :samples] = _standardised(priors)
    whitener, mixer, rank = whitening(centred, samples)
    targets = dot_rows(dot_rows(references, centred), whitener) / samples
    weights, sources = search(centred, samples, whitener, targets)
    return Decomposition(
        sources=sources,
        time_courses=dot_rows(weights, mixer).T,
        unmixing=combine_rows(weights, whitener),
        similarity=np.vecdot(weights, targets),
        correlations=weights @ weights.T,
        rank=rank,
    )


def _require_same_samples(priors: Floats, rows: int, samples: int) -> None:
    if priors.shape[1:] == (samples,):
        return
    hint = ""
    if priors.shape[1] == rows:
        hint = " The data look transposed: they must be rows × samples."
    elif len(priors) == samples:
        hint = " The priors look transposed."
    raise InputError(f"The priors must be k × {samples} like the data; got {priors.shape}.{hint}")


def _standardised(priors: Floats) -> Floats:
    centred = priors - priors.mean(axis=1, keepdims=True)
    spread = np.sqrt(np.vecdot(centred, centred) / priors.shape[1])
    if not (spread > 0).all():
        raise InputError("Every prior must vary and have no missing values.")
    centred *= 1 / spread[:, None]
    return centred
