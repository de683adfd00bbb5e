"""Least squares with robust errors, for any number of features at once."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from dynconn.numerics.arrays import Floats
from dynconn.statistics.design import Design

#: Residual variance below this share of the whole is rounding: nothing is left to test against.
EXACT_FIT = 1e-11
CONSTANT = 1e-26
VALUES_IN_CACHE = 2**15


@dataclass(frozen=True)
class Estimates:
    """One value a feature. An omnibus test has ``f``, and the others an effect and its error."""

    effect: Floats
    error: Floats
    f: Floats
    p: Floats
    degrees_of_freedom: Floats
    residual_sd: Floats
    smaller_t: Floats
    """The effect over the larger of the classical and the robust error. Max-T permutes this."""

    @property
    def t(self) -> Floats:
        return self.effect / self.error

    @property
    def margin(self) -> Floats:
        """Half the width of the 95% interval."""
        distinct, places = np.unique(self.degrees_of_freedom, return_inverse=True)
        return stdtrit(distinct, 0.975)[places] * self.error


@dataclass(frozen=True)
class _Test:
    """One way to test the features. For a single tested regressor, ``f`` is t squared."""

    variance: Floats
    f: Floats
    df: float

    def p(self, count: int) -> Floats:
        if count > 1:
            return fdtrc(count, self.df, self.f)
        return 2 * stdtr(self.df, -np.sqrt(self.f))


def regress(
    design: Design, values: Floats, robust: bool = True, resolution: float = 0.0
) -> Estimates:
    """Test the design's contrast on each feature.

    Independent subjects get the classical test and a robust one, and the larger p counts. The
    classical test alone finds too much when a small group varies more than the rest, and the robust
    one when a small group happens to vary little. Visits and clusters get the robust test only.

    Parameters
    ----------
    values
        The design's rows × features, with nothing missing. Single precision is kept for speed.
    robust
        If false, independent subjects get only the classical t-test or F-test.
    resolution
        A feature that varies by less than this, in its own units, is constant and gets no test.
    """
    count = design.tested.shape[1]
    # The intercept absorbs this shift, which keeps a large offset from costing precision.
    residuals = np.subtract(values, values[0], dtype=np.result_type(values, np.float32))
    fitted = remove_fit(residuals, design.basis).astype(float)
    unexplained = np.einsum("rf,rf->f", residuals, residuals).astype(float)
    total = unexplained + np.einsum("cf,cf->f", fitted, fitted)
    rounding = EXACT_FIT * total / len(values) + CONSTANT * values[0] ** 2 + resolution**2
    variance = np.where(unexplained > len(values) * rounding, unexplained, np.nan)
    variance /= design.residual_df
    along = np.where(np.isnan(variance), np.nan, fitted[-count:])

    tests = []
    if not design.contrast.is_clustered:
        tests.append(_Test(variance, (along**2).mean(axis=0) / variance, design.residual_df))
    if robust or design.contrast.is_clustered:
        tests.append(_robust_test(design, along, residuals, rounding))
    p = np.array([test.p(count) for test in tests])
    first, last, is_last = tests[0], tests[-1], ~(p[-1] < p[0])
    nothing, scale = np.full(len(variance), np.nan), np.linalg.norm(design.tested)
    effect = np.where(np.isnan(p[-1]), np.nan, along[0] / scale) if count == 1 else nothing
    error = np.sqrt(np.where(is_last, last.variance, first.variance)) / scale
    return Estimates(
        effect=effect,
        error=error if count == 1 else nothing,
        f=nothing if count == 1 else np.where(is_last, last.f, first.f),
        p=p.max(axis=0),
        degrees_of_freedom=np.where(is_last, last.df, first.df).astype(float),
        residual_sd=np.sqrt(variance),
        smaller_t=effect * scale / np.sqrt(np.maximum(first.variance, last.variance)),
    )


def remove_fit(values: Floats, basis: Floats) -> Floats:
    """Leave only the residuals in ``values``, and return the fit along the orthonormal basis."""
    basis = basis.astype(values.dtype, copy=False)
    fitted = basis.T @ values
    step = 1 + VALUES_IN_CACHE // (1 + values.shape[1])
    for first in range(0, len(values), step):
        values[first : first + step] -= basis[first : first + step] @ fitted
    return fitted


def _robust_test(design: Design, along: Floats, residuals: Floats, rounding: Floats) -> _Test:
    """The Wald test of Pustejovsky and Tipton (2018). It overwrites ``residuals``."""
    count, df = len(along), design.degrees_of_freedom
    if count == 1 and not design.contrast.is_clustered:
        weights = np.square(design.cr2_weights[:, 0], dtype=residuals.dtype)
        covariance = (weights @ np.square(residuals, out=residuals)).astype(float)[:, None, None]
    else:
        sums = np.array([design.cluster_sums(w[:, None] * residuals) for w in design.cr2_weights.T])
        covariance = np.einsum("sgf,tgf->fst", sums, sums)
    smallest = np.linalg.eigvalsh(covariance)[:, 0] if count > 1 else covariance[:, 0, 0]
    variance = np.where((smallest > rounding) & ~np.isnan(along[0]), smallest, np.nan)
    if count == 1:
        return _Test(variance, along[0] ** 2 / variance, df)
    covariance[np.isnan(variance)] = np.eye(count)
    wald = np.vecdot(along.T, np.linalg.solve(covariance, along.T[..., None])[..., 0])
    f = np.where(np.isnan(variance), np.nan, wald) / count * df / (df + count - 1)
    return _Test(variance, f, df)


def fdr(p: Floats) -> Floats:
    """Benjamini–Hochberg q-values; NaN is no test. SciPy's take a second to import."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    scaled = p[order] * (len(order) / np.arange(1, len(order) + 1))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
