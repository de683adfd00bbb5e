"""A whitening of rows × samples that keeps every direction above the rank tolerance.

The constrained search takes the same path under any whitening of one subspace. So a pivoted
Cholesky factor L serves, and eigenvectors are needed only of its last, weak columns.
"""

import numpy as np
from scipy.linalg import eigh, lapack, qr
from scipy.sparse.linalg import LinearOperator, eigsh

from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled.matrices import lower_gram

#: Directions with less than this share of the largest one's variance are left out.
RANK_TOLERANCE = 1e-10
#: Weak directions are sought among L's last columns: those with at most REACH times the
#: tolerated variance, and at least FEWEST_COLUMNS of them, which is all of a short scan's.
REACH, FEWEST_COLUMNS = 1000, 400
#: Whitening may magnify the rounding of a covariance in single precision by so much. The weakest
#: white rows are then right to within a few percent, and the sources to about 1e-4.
MAX_SINGLE_GAIN = 1e6


class NeedsDoublePrecision(ArithmeticError):
    """Some rows are so nearly blends of the others that single precision cannot whiten them."""


def whitening(centred: Floats, samples: int) -> tuple[Floats, Floats, int]:
    """A whitener, each row's covariance with each white row, and the rank.

    ``whitener @ centred`` are the white rows. It is L⁻¹, less the directions that have almost no
    variance. It uses only the rows that the pivoting chose, since the others are blends of them.
    """
    if centred.dtype == np.float32:
        return _whitening_of_all(lower_gram(centred) / samples)
    factor = np.asfortranarray(np.tril(lower_gram(centred))) / samples
    factor, pivots, size, _ = lapack.dpstrf(factor, lower=True, overwrite_a=True)
    if not size:
        raise InputError("The data do not vary, so they hold no sources.")
    factor, inverse = factor[:, :size], lapack.dtrtri(factor[:size, :size], lower=True)[0]
    if (weak := _weak_directions(factor, inverse)).size:
        inverse -= weak @ (weak.T @ inverse)
        size -= weak.shape[1]
    whitener = np.zeros((len(inverse), len(factor)))
    whitener[:, pivots[: len(inverse)] - 1] = inverse
    return whitener, factor[np.argsort(pivots)], size


def _whitening_of_all(covariance: Floats) -> tuple[Floats, Floats, int]:
    """Single precision serves only rows of full rank, and they need no pivoting."""
    upper, failed = lapack.dpotrf(covariance.T)
    whitener = lapack.dtrtri(upper)[0].T
    if failed or covariance.diagonal().mean() * np.vdot(whitener, whitener) > MAX_SINGLE_GAIN:
        raise NeedsDoublePrecision
    return whitener, upper.T, len(upper)


def _weak_directions(factor: Floats, inverse: Floats) -> Floats:
    """The eigenvectors of LᵀL below the tolerance, as orthonormal columns.

    L's columns shrink from left to right, so these lie almost wholly on the last of them. They are
    found there, and one step of inverse iteration adds the rest.
    """
    rows, rank = factor.shape
    variances = np.einsum("ij,ij->j", factor, factor)
    # Two cheap bounds can show that no direction is weak. One suits long scans, and one short.
    most = RANK_TOLERANCE * variances.sum()
    if variances.min() > REACH * most or most * np.einsum("ij,ij", inverse, inverse) < 1:
        return np.empty((rank, 0))
    limit = RANK_TOLERANCE * _largest_variance(factor)
    last = inverse[-max(int(np.sum(variances <= REACH * limit)), FEWEST_COLUMNS) :]
    # The rows that were not chosen follow from the others. Without the blends of rows that are
    # therefore zero, L⁻¹ becomes the pseudo-inverse of L, whose square is the inverse of LᵀL.
    zero = _orthonormal(np.hstack([factor[rank:] @ inverse, -np.eye(rows - rank)]).T)
    pseudo = -(last @ zero[:rank]) @ zero.T
    pseudo[:, :rank] += last
    precisions, axes = eigh((pseudo @ pseudo.T).T, overwrite_a=True, driver="evd")
    near = precisions * limit > 0.9
    vectors = inverse @ (pseudo[:, :rank].T @ axes[:, near])
    refined = np.einsum("ij,ij->j", vectors, vectors) / precisions[near]
    return _orthonormal(vectors[:, refined * limit >= 1])


def _largest_variance(factor: Floats) -> float:
    rank = factor.shape[1]
    product = LinearOperator((rank, rank), lambda vector: factor @ vector @ factor, dtype=float)
    return float(eigsh(product, 1, v0=np.ones(rank), tol=1e-4, return_eigenvectors=False)[0])


def _orthonormal(columns: Floats) -> Floats:
    return qr(columns, overwrite_a=True, mode="economic", check_finite=False)[0]
