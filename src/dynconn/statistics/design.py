"""A contrast's linear model: everything about a test that does not depend on the features."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.rows import run_starts

FULL_LEVERAGE = 1 - 1e-8
#: A regressor of unit length whose residual is shorter than this only repeats the others.
NEGLIGIBLE = 1e-8
#: A model is small if it has fewer residual degrees of freedom than this.
SMALL_MODEL = 40


@dataclass(frozen=True, eq=False)
class Design:
    contrast: Contrast
    """With only the rows in the model."""
    nuisance: Floats
    """Rows × columns: an orthonormal basis of all regressors but the tested ones."""
    covariates: list[str] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    """Covariates that are not in the model, with the reason."""

    @cached_property
    def tested(self) -> Floats:
        """Rows × tested regressors: the part of them that the nuisance regressors leave."""
        values = self.contrast.tested
        within = self.contrast.deviations(values) if self.contrast.is_within else values
        return residualise(within, self.nuisance)

    @cached_property
    def directions(self) -> Floats:
        """``tested`` made orthonormal, with each column's sign kept."""
        directions, triangle = np.linalg.qr(self.tested)
        return directions * np.where(triangle.diagonal() < 0, -1, 1)

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal, with the tested directions last."""
        return np.hstack([self.nuisance, self.directions])

    @cached_property
    def leverage(self) -> Floats:
        return np.vecdot(self.basis, self.basis)

    @property
    def residual_df(self) -> int:
        return len(self.nuisance) - self.nuisance.shape[1] - self.contrast.tested.shape[1]

    @cached_property
    def spare_rows(self) -> float:
        """The residual degrees of freedom; in a within-subject design, those within subjects."""
        contrast = self.contrast
        if not contrast.is_within:
            return self.residual_df
        used = np.sum(contrast.deviations(self.nuisance) ** 2) + contrast.tested.shape[1]
        return float(len(contrast.members) - len(np.unique(contrast.subjects)) - used)

    @property
    def error_df(self) -> float:
        return max(self.spare_rows, 1)

    @cached_property
    def cluster_starts(self) -> Ints:
        return run_starts(self.contrast.clusters)

    @cached_property
    def cluster_rows(self) -> list[Ints]:
        """For each size of cluster: those clusters × their rows."""
        sizes = np.diff(starts := self.cluster_starts, append=len(self.nuisance))
        return [starts[sizes == size, None] + np.arange(size) for size in np.unique(sizes)]

    def cluster_sums(self, values: Floats) -> Floats:
        starts = self.cluster_starts
        return values if len(starts) == len(values) else np.add.reduceat(values, starts)

    @cached_property
    def cr2_weights(self) -> Floats:
        """Rows × tested. The robust variance is the sum of squares of each cluster's weighted sum
        of residuals, where an independent subject is a cluster of one.

        In a small model the covariates happen to give a few people most of the weight, and an error
        that rests on those few is noisy. So its levels are compared with the weights of the model
        without covariates. For equal groups or complete pairs that is exactly ordinary ANCOVA.
        """
        contrast = self.contrast
        is_small = bool(self.covariates) and self.spare_rows < SMALL_MODEL
        if not is_small or contrast.scores or contrast.cluster or contrast.kind == "omnibus":
            return self._own_weights
        weights = plain_design(contrast).cr2_weights
        return weights / np.sqrt(self._moments(weights)[0])

    @cached_property
    def _own_weights(self) -> Floats:
        """The tested directions times (I - H)^-½ within each cluster (Bell and McCaffrey, 2002).

        What a cluster's own regressors fit exactly is left out, as by a pseudo-inverse.
        """
        if not self.contrast.is_clustered:
            left = np.where(self.leverage < FULL_LEVERAGE, 1 - self.leverage, np.inf)
            return self.directions / np.sqrt(left)[:, None]
        weights = self.directions.copy()
        for rows in self.cluster_rows:
            vectors, lengths, _ = np.linalg.svd(self.basis[rows], full_matrices=False)
            gain = np.where(lengths**2 < FULL_LEVERAGE, 1 - lengths**2, np.inf) ** -0.5
            weights[rows] += (vectors * (gain[:, None] - 1)) @ (vectors.mT @ weights[rows])
        return weights

    def _moments(self, by_row: Floats) -> tuple[float, float]:
        """For these weights, the robust covariance's mean diagonal and its entries' total variance.

        Both are for independent errors of unit variance (Pustejovsky and Tipton, 2018). The
        covariance of clusters g and h along directions s and t is own[g, s, t] if g is h, less
        fitted[g, s] · fitted[h, t]; the sums below never form that clusters × clusters matrix.
        """
        weights = by_row[:, :, None]
        own = self.cluster_sums(weights * weights.mT)
        fitted = self.cluster_sums(weights * self.basis[:, None])
        overlap = fitted @ fitted.mT
        flat = fitted.reshape(len(fitted), -1)
        across = (flat.T @ flat).reshape(*fitted.shape[1:], *fitted.shape[1:])
        own_trace, overlap_trace = np.linalg.trace(own), np.linalg.trace(overlap)
        variance = (
            np.sum(own * (own - 2 * overlap))
            + np.einsum("satb,tasb", across, across)
            + np.sum(own_trace * (own_trace - 2 * overlap_trace))
            + np.sum(across**2)
        )
        return float((own_trace - overlap_trace).sum()) / own.shape[1], float(variance)

    @cached_property
    def rests_on_one_cluster(self) -> bool:
        """Whether a part of the effect comes from one cluster alone, so that it has no error."""
        return self.contrast.is_clustered and self._moments(self._own_weights)[0] < 1 - 1e-6

    @cached_property
    def degrees_of_freedom(self) -> float:
        """Those of the robust test: Satterthwaite's, or for an omnibus test Hotelling's."""
        count = self.tested.shape[1]
        return count * (count + 1) / self._moments(self.cr2_weights)[1] - count + 1


def residualise(values: Floats, basis: Floats) -> Floats:
    return values - basis @ (basis.T @ values)


def extended(basis: Floats, columns: Floats) -> Floats:
    """An orthonormal basis that also spans ``columns``, whose lengths are at most about 1."""
    vectors, lengths, _ = np.linalg.svd(residualise(columns, basis), full_matrices=False)
    # The second pass removes what rounding left of the basis in short vectors.
    return np.hstack([basis, residualise(vectors[:, lengths > NEGLIGIBLE], basis)])


def unit_columns(values: Floats) -> Floats:
    """Each column centred and of unit length, without those that are constant."""
    low, high = values.min(axis=0), values.max(axis=0)
    varying = values[:, high - low > 1e-12 * np.maximum(high, -low)]
    centred = varying - varying.sum(axis=0) / len(values)
    return centred / np.sqrt(np.einsum("rc,rc->c", centred, centred))


def as_nuisance(contrast: Contrast, values: Floats) -> Floats:
    """Regressors for ``extended``. Within subjects, means and deviations get a slope each."""
    columns = unit_columns(values)
    if not contrast.is_within:
        return columns
    deviations = contrast.deviations(columns)
    return np.hstack([columns - deviations, deviations])


@lru_cache(maxsize=1)
def plain_design(contrast: Contrast) -> Design:
    """The model without covariates: for two levels, the two-sample or the paired t-test."""
    count = len(contrast.members)
    columns = as_nuisance(contrast, contrast.implied)
    if contrast.is_within:
        tested = unit_columns(contrast.tested)
        columns = np.hstack([columns, tested - contrast.deviations(tested)])
    return Design(contrast, extended(np.full((count, 1), count**-0.5), columns))
