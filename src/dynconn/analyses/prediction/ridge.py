"""Ridge regression for many training sets and penalties at once.

The features enter only through their kernel, as a function that multiplies by it. So one method
serves few features and many, and neither the features nor the kernel need fit in memory.
"""

from collections.abc import Callable

import numpy as np

from dynconn.numerics.arrays import Bools, Floats

#: Multiplies vectors × rows by the rows × rows kernel, in single precision.
Kernel = Callable[[Floats], Floats]

#: A fit has converged when this share of its right-hand side is left.
TOLERANCE = 1e-4
MAX_STEPS = 120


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
    kernel: Kernel, sets: TrainingSets, target: Floats, penalties: Floats, predict: bool = False
) -> Floats:
    """Each training row's weight α, or with ``predict`` every row's prediction K α.

    Solves (P K P + λ I) α = P y by Lanczos's method, where P is ``sets.project``. Its basis is the
    same for every λ, so further penalties cost almost nothing.

    Parameters
    ----------
    penalties
        Penalties × sets.

    Returns
    -------
    Floats
        Penalties × sets × rows.
    """
    start = sets.project(np.where(sets.members, target, 0))
    length = np.linalg.norm(start, axis=1)
    is_open = length > 1e-9 * np.abs(target).max()
    vector: Floats = (start * _reciprocal(length, is_open)).astype(np.float32)
    previous, coupling = np.zeros_like(vector), np.zeros_like(vector[:, 0])
    basis, pivots, sides, couplings = [], [], [], []
    # Gaussian elimination of the tridiagonal system keeps pace with the steps that build it.
    pivot, side = np.ones(penalties.shape), np.ones(penalties.shape) * length
    for _ in range(MAX_STEPS):
        image = kernel(vector)
        basis.append(image if predict else vector)
        image = image - coupling[:, None] * previous
        diagonal = np.vecdot(vector, image)
        image = sets.project(image - diagonal[:, None] * vector)
        pivot = diagonal + penalties - coupling**2 / pivot
        coupling = np.sqrt(np.vecdot(image, image))
        pivots.append(pivot)
        sides.append(side)
        side = -coupling * side / pivot
        # Each fit stops by itself, so that it cannot depend on the targets of the others.
        is_open &= np.abs(side).max(axis=0) > TOLERANCE * length
        couplings.append(coupling := coupling * is_open)
        vector, previous = image * _reciprocal(coupling, is_open), vector
        if not is_open.any():
            break

    coordinates = np.zeros((len(basis) + 1, *penalties.shape))
    for step in reversed(range(len(basis))):
        coordinates[step] = (sides[step] - couplings[step] * coordinates[step + 1]) / pivots[step]
    found = np.empty((*penalties.shape, len(target)), np.float32)
    for number, own in enumerate(coordinates[:-1].T.astype(np.float32)):
        found[:, number] = own @ np.array([vectors[number] for vectors in basis])
    return found if predict else sets.project(found)


def _reciprocal(lengths: Floats, is_wanted: Bools) -> Floats:
    """A column of 1 / length, with 0 where it is not wanted."""
    return 1 / np.where(is_wanted, lengths, np.inf)[:, None]
