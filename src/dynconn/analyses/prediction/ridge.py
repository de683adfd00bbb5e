"""Ridge regression for many training sets and penalties at once.

The features enter only as functions that multiply by them. So one method serves few features and
many, and they need not fit in memory.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dynconn.numerics.arrays import Bools, Floats

#: A fit stops when this share of the target's length is left unsolved. Inner fits only rank the
#: penalties and weigh the blocks, and all but their smallest penalty are then far more exact.
TOLERANCE, INNER_TOLERANCE = 1e-4, 2e-2
MAX_STEPS = 120


@dataclass(frozen=True)
class Products:
    """Multiplies vectors by the rows × features X, in single precision.

    A model has a weight for each feature. If there are more features than rows, it has one for
    each row instead (the dual form), and ``to_rows`` multiplies by X Xᵀ.
    """

    to_rows: Callable[[Floats], Floats]
    """Weights → predictions."""
    to_features: Callable[[Floats], Floats]
    is_dual: bool = False

    @classmethod
    def of(cls, features: Floats) -> "Products":
        return cls(lambda weights: weights @ features.T, lambda rows: rows @ features)

    def coefficients(self, weights: Floats) -> Floats:
        return self.to_features(weights) if self.is_dual else weights


class TrainingSets:
    """Several sets of training rows, in each of which the covariates are fitted without penalty.

    Parameters
    ----------
    covariates
        Rows × columns, orthonormal.
    members
        Sets × rows: whether the row is in the set.
    """

    def __init__(self, covariates: Floats, members: Bools) -> None:
        self.covariates, self.members = covariates, members
        grams = np.array([own.T @ own for own in map(covariates.__getitem__, members)])
        self._inverses = np.linalg.pinv(grams, 1e-9, hermitian=True)
        self._single = covariates.astype(np.float32)

    def residuals(self, values: Floats) -> Floats:
        """Sets × rows, or several such, less what the covariates explain in each set's own rows."""
        covariates = self._single if values.dtype == np.float32 else self.covariates
        sums = (values * self.members) @ covariates
        slopes = (self._inverses @ sums[..., None])[..., 0]
        return values - slopes.astype(values.dtype) @ covariates.T

    def project(self, values: Floats) -> Floats:
        """The residuals in each set's own rows, and 0 in the others."""
        return self.residuals(values) * self.members


def fit_ridge(
    x: Products, sets: TrainingSets, target: Floats, penalties: Floats, is_inner: bool = False
) -> Floats:
    """The models' weights, or for inner fits their predictions of every row.

    Solves (Xᵀ P X + λ I) w = Xᵀ P y, or its dual, by Lanczos's method; P is ``sets.project``.
    The basis is the same for every λ, so further penalties cost almost nothing.

    Parameters
    ----------
    penalties
        Penalties × sets.

    Returns
    -------
    Floats
        Penalties × sets × weights or rows.
    """
    start = sets.project(np.where(sets.members, target, 0)).astype(np.float32)
    length = np.linalg.norm(start, axis=1)
    is_open = length > 1e-9 * np.abs(target).max()
    enough = (INNER_TOLERANCE if is_inner else TOLERANCE) * length
    vector = start if x.is_dual else x.to_features(start)
    previous, coupling = np.zeros_like(vector), np.linalg.norm(vector, axis=1) * is_open
    basis: list[Floats] = []
    pivots, sides, couplings = [], [], []
    # Gaussian elimination of the tridiagonal system keeps pace with the steps that build it.
    pivot, side = np.full(penalties.shape, np.inf), np.ones(penalties.shape) * coupling
    while not basis or (coupling.any() and len(basis) < MAX_STEPS):
        vector = vector / np.where(coupling > 0, coupling, np.inf)[:, None]
        predictions = x.to_rows(vector)
        basis.append(predictions if is_inner else vector)
        image = predictions if x.is_dual else x.to_features(sets.project(predictions))
        image = image - coupling[:, None] * previous
        diagonal = np.vecdot(vector, image)
        image -= diagonal[:, None] * vector
        vector, previous = sets.project(image) if x.is_dual else image, vector
        pivots.append(pivot := diagonal + penalties - coupling**2 / pivot)
        sides.append(side)
        coupling = np.sqrt(np.vecdot(vector, vector))
        # Each fit stops by itself, so that it cannot depend on the targets of the others.
        coupling *= coupling * np.abs(side / pivot).max(axis=0) > enough
        couplings.append(coupling)
        side = -coupling * side / pivot

    coordinates = np.zeros((len(basis) + 1, *penalties.shape))
    for step in reversed(range(len(basis))):
        coordinates[step] = (sides[step] - couplings[step] * coordinates[step + 1]) / pivots[step]
    found = np.empty((*penalties.shape, basis[0].shape[1]), np.float32)
    for number, own in enumerate(coordinates[:-1].T.astype(np.float32)):
        found[:, number] = own @ np.array([vectors[number] for vectors in basis])
    return found
