"""A whitening of rows × samples that keeps every direction above the rank tolerance.

The constrained search takes the same path under any whitening of one subspace. So a pivoted
Cholesky factor L serves, and eigenvectors are needed only of its last, weak columns.
"""

import numpy as np
from scipy.linalg import eigh, lapack, qr
from scipy.sparse.linalg import LinearOperator, eigsh

from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

#: Directions with less than this share of the largest one's variance are left out.
RANK_TOLERANCE = 1e-10
#: Weak directions are sought among L's last columns: those with at most REACH times the
#: tolerated variance, and at least FEWEST_COLUMNS of them, which is all of a short scan's.
REACH, FEWEST_COLUMNS = 1000, 400


def whitening(covariance: Floats) -> tuple[Floats, Floats, int]:
    """From the lower triangle of the rows' covariance: a whitener, its inverse, and the rank.

    ``whitener @ rows`` are white: it is L⁻¹, less the directions that have almost no variance.
    It uses only the rows that the pivoting chose, since the others are blends of them. The inverse
    holds each white row's covariance with each row.
    """
    factor, pivots, size, _ = lapack.dpstrf(np.tril(covariance), lower=True)
    if not size:
        raise InputError("The data do not vary, so they hold no sources.")
    factor, inverse = factor[:, :size], lapack.dtrtri(factor[:size, :size], lower=True)[0]
    weak = _weak_directions(factor, inverse)
    whitener, mixer = np.zeros((2, size, len(factor)))
    whitener.T[pivots[:size] - 1] = (
        inverse.T - (inverse.T @ weak) @ weak.T if weak.size else inverse.T
    )
    mixer.T[pivots - 1] = factor
    return whitener, mixer, size - weak.shape[1]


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
