"""Chance under any design: random sign flips of whole subjects or clusters.

The residuals of the model without the tested variable change sign, a subject or cluster at a time
(Hemerik et al., 2020). Unlike a shuffle of labels, a flip leaves each scan as noisy as it was. That
matters most for many features at once, where a shuffle takes a noisier group for a different one.
"""

from functools import cached_property

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.statistics.comparisons import Fit
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.design import FULL_LEVERAGE, Design
from dynconn.statistics.regression import remove_fit
from dynconn.statistics.signed_sums import signed_sums, table_places

#: If the covariates leave less than this of a flipped regressor, the draw tests nothing.
NEGLIGIBLE = 1e-5


class Signs:
    """Draws × units of ±1. A unit is a subject or a cluster, and ``units`` has their codes.

    Flipping the tested regressors comes to the same as flipping the residuals. A flipped regressor
    overlaps the covariates, so only the rest of it counts.
    """

    def __init__(self, units: Ints, signs: Ints) -> None:
        self.units, self.signs = units, signs
        self._overlaps: dict[Design, tuple[Floats, Floats]] = {}

    def explained(self, design: Design, residuals: Floats) -> Floats:
        """Draws × features: the sum of squares of the residuals that each draw explains."""
        return explained_squares(self._sums(design, residuals), self._overlap(design)[1])

    def expected(self, design: Design, noise: Floats) -> Floats:
        """For each draw, what it explains on average of errors with a covariance C.

        ``noise`` is ``C @ design.basis``. Rows of different units must be independent in C.
        """
        overlap, correction = self._overlap(design)
        count, products = design.nuisance.shape[1], design.basis.T @ noise
        shared = self._sums(design, noise[:, :count]).swapaxes(0, 1) @ overlap.mT
        absorbed = overlap @ products[:count, :count] @ overlap.mT
        covariance = products[count:, count:] - shared - shared.mT + absorbed
        return np.sum(correction @ covariance * correction, axis=(1, 2))

    @cached_property
    def _places(self) -> Ints:
        return table_places(self.signs)

    def _sums(self, design: Design, values: Floats) -> Floats:
        """Tested × draws × columns: the flipped regressors' products with ``values``."""
        bounds = np.append(np.searchsorted(design.contrast.clusters, self.units), len(values))
        sums = [signed_sums(self._places, bounds, each, values) for each in design.directions.T]
        return sums[0][None] if len(sums) == 1 else np.array(sums)

    def _overlap(self, design: Design) -> tuple[Floats, Floats]:
        if design not in self._overlaps:
            overlap = self._sums(design, design.nuisance).swapaxes(0, 1)
            self._overlaps[design] = overlap, overlap_correction(overlap)
        return self._overlaps[design]


class SignFlips(Signs):
    """A contrast's draws. Draw 0 flips nothing, and so gives the observed result."""

    def __init__(self, contrast: Contrast, draws: int, rng: np.random.Generator) -> None:
        units = np.unique(contrast.clusters)
        super().__init__(units, 1 - 2 * rng.integers(0, 2, (1 + draws, len(units)), np.int8))
        self.signs[0] = 1
        self._gains: dict[Design, Floats] = {}

    def gains(self, fit: Fit) -> Floats:
        """For each draw, the factor that makes its squared effects as noisy as the observed ones.

        Covariates spread a flip over all subjects, so a draw gives a noisy group too little weight.
        The noise is measured on the first features that a model is fitted to.
        """
        if fit.design not in self._gains:
            noise = Noise(fit.design)
            noise.add(*scaled_residuals(fit))
            variances = noise.expected(self)
            gains = np.maximum(variances[0] / np.where(variances > 0, variances, np.inf), 1)
            self._gains[fit.design] = gains.astype(np.float32)
        return self._gains[fit.design]


def overlap_correction(overlap: Floats) -> Floats:
    """Draws × tested × tested: what makes a draw's regressors orthonormal given the covariates.

    ``overlap`` is draws × tested × covariates. Without this, small cohorts find too much.
    """
    left, axes = np.linalg.eigh(np.eye(overlap.shape[1]) - overlap @ overlap.mT)
    return np.where(left > NEGLIGIBLE, left, np.inf)[..., None] ** -0.5 * axes.mT


def explained_squares(products: Floats, correction: Floats) -> Floats:
    """Draws × features, from tested × draws × features, which it may overwrite."""
    correction = correction.astype(products.dtype)
    if len(products) > 1:
        return np.square(correction @ products.swapaxes(0, 1)).sum(axis=1)
    products *= correction[:, 0]
    return np.square(products[0], out=products[0])


class Noise:
    """The covariance of the rows within each subject or cluster, summed over features."""

    def __init__(self, design: Design) -> None:
        self.design, self.rows = design, design.cluster_rows
        #: For each size of cluster: the clusters × rows × rows.
        self.products = [np.zeros((*rows.shape, rows.shape[1])) for rows in self.rows]

    def add(self, residuals: Floats, weights: Floats) -> None:
        """Each feature's products count with its weight."""
        for rows, products in zip(self.rows, self.products, strict=True):
            is_all = rows.size == len(residuals)
            clusters = residuals.reshape(*rows.shape, -1) if is_all else residuals[rows]
            products += np.vecdot((clusters * weights)[:, :, None], clusters[:, None])

    def expected(self, flips: Signs) -> Floats:
        """For each draw, the sum of squares that it would explain of this noise alone.

        The residuals are first corrected for leverage, as in CR2. That still mixes a little of
        everyone's noise into each subject's, and a second step takes it out. Over a thousand
        features, even that little would make a noisier group pass for a different one.
        """
        bases = [self.design.nuisance[rows] for rows in self.rows]
        corrections = list(map(_leverage_correction, bases))
        first = [c @ products @ c for c, products in zip(corrections, self.products, strict=True)]
        pooled = sum(
            np.tensordot(basis, own @ basis, ([0, 1], [0, 1]))
            for basis, own in zip(bases, first, strict=True)
        )
        by_step = np.empty((2, *self.design.basis.shape))
        parts = zip(self.rows, self.products, bases, corrections, first, strict=True)
        for rows, products, basis, correction, own in parts:
            absorbed, squared = basis @ basis.mT @ own, correction @ correction
            expected = own - absorbed - absorbed.mT + basis @ pooled @ basis.mT
            second = own + squared @ (products - expected) @ squared
            by_step[:, rows] = np.array([own, second]) @ self.design.basis[rows]
        rough, refined = (flips.expected(self.design, noise) for noise in by_step)
        # With few features the second step is noisy, and could even leave nothing.
        return np.maximum(refined, rough / 2)


def _leverage_correction(bases: Floats) -> Floats:
    """(I - H)^-½ for each of clusters × rows × columns; 0 along what is fitted exactly."""
    leverage, axes = np.linalg.eigh(bases @ bases.mT)
    gain = np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.inf) ** -0.5
    return (axes * gain[:, None]) @ axes.mT


def null_residuals(fit: Fit) -> Floats:
    """Rows × features: what the model without the tested variable leaves.

    Within subjects, each subject's own level is taken off first. A feature without a test is 0.
    """
    contrast, values = fit.design.contrast, fit.values - fit.values[0]
    residuals = contrast.deviations(values) if contrast.is_within else values
    remove_fit(residuals, fit.design.nuisance)
    residuals[:, np.isnan(fit.estimates.p)] = 0
    return residuals


def unit_residuals(fit: Fit) -> Floats:
    return scaled_residuals(fit)[0]


def scaled_residuals(fit: Fit) -> tuple[Floats, Floats]:
    """``null_residuals`` at unit length in single precision, and the squared lengths they had."""
    residuals = null_residuals(fit)
    squares = np.einsum("rf,rf->f", residuals, residuals)
    residuals *= np.where(squares > 0, squares, 1) ** -0.5
    return residuals.astype(np.float32, copy=False), squares


def share_reaching(statistics: Floats, observed: Floats) -> Floats:
    """The p-values: the share of all draws, the observed one included, that reach each value."""
    reached = np.searchsorted(np.sort(statistics), observed - NEGLIGIBLE * np.abs(observed))
    return 1 - reached / len(statistics)
