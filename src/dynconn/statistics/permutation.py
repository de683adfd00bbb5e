"""Family-wise p-values by max-T: how often chance gives any feature as strong a result."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from scipy.special import betainc

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.statistics.comparisons import Comparisons, Fit
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.design import NEGLIGIBLE, Design, residualise
from dynconn.statistics.flips import Signs, explained_squares, overlap_correction, unit_residuals
from dynconn.statistics.regression import EXACT_FIT, fdr

PERMUTATIONS_AT_ONCE = 16
FEATURES_AT_ONCE = 512
FIRST_ROUND = 160
#: Draws × subjects in one round, which bounds the memory.
KEYS_AT_ONCE = 50_000_000
#: A p-value that stops early rests on at least this many draws that reach its statistic.
FEWEST_REACHING = 50
#: Draws that equal the observed statistic but for rounding count as reaching it.
ROUNDING = 1e-5
#: With this many residual degrees of freedom no draw fits closely, and single precision will do.
LARGE_MODEL = 200


class MaxT:
    """The strongest result of each random draw, over all the fits that have been added.

    The draws move the residuals of the model without the tested variable. Independent subjects
    are permuted within site. With visits or clusters, each subject or cluster changes sign whole.

    With ``refit`` each draw gets the reported test: Freedman and Lane's procedure, or the wild
    cluster bootstrap. Without it, all draws cost one matrix product: Smith's procedure, or a score
    test (Winkler et al., 2014, compare the permutations).

    ``add`` makes a first round of the draws, and ``finish`` the others. If it ``may_stop``, it does
    so when so many draws have reached the strongest feature that nothing can be significant.
    """

    def __init__(
        self,
        contrast: Contrast,
        draws: int,
        rng: np.random.Generator,
        refit: bool = True,
        may_stop: bool = True,
    ) -> None:
        self.contrast, self.refit = contrast, refit and contrast.kind != "omnibus"
        self.draws, self.rng, self.units = draws, rng, np.unique(contrast.clusters)
        self.enough = max(int(SIGNIFICANT * (1 + draws)) + 1, FEWEST_REACHING)
        self.strongest, self._best = np.empty(0), -np.inf if may_stop else np.inf
        self._begin_round(FIRST_ROUND if may_stop else draws)

    def add(self, fit: Fit, unit: Floats | None = None) -> Floats:
        """Take in a fit's features. Returns their observed statistics, for ``p_values``.

        ``unit`` are the fit's ``unit_residuals``, if the caller has them already.
        """
        tested = ~np.isnan(fit.estimates.p)
        if not tested.any():
            return np.full(len(tested), np.nan)
        if self.refit:
            observed, strongest = self._refitted(fit, tested)
        else:
            test = self._score_test if self.contrast.is_clustered else self._smith_test
            observed, strongest = test(fit, unit_residuals(fit) if unit is None else unit)
        this_round = self.strongest[len(self.strongest) - len(strongest) :]
        np.maximum(this_round, strongest, out=this_round)
        self._best = max(self._best, observed[tested].max())
        return np.where(tested, observed, np.nan)

    def finish(self, fits: Callable[[], Iterable[Fit]]) -> None:
        """``fits`` gives all that were added once more, for each further round."""
        while (made := len(self.strongest)) < self.draws:
            reached = int(np.count_nonzero(self.strongest >= self._best))
            if reached >= self.enough:
                return
            # Half as many again as it seems to need, so that another round is seldom called for.
            self._begin_round(int(1.5 * made * self.enough / max(reached, 1)))
            for fit in fits():
                self.add(fit)

    def p_values(self, observed: Floats, p: Floats) -> Floats:
        """Each feature's share of draws that reach its statistic; ``p`` is its uncorrected one.

        A feature's draws end with the one that makes ``enough`` reach it. That keeps its p valid
        (Besag and Clifford, 1991), and changes only those that are above the level either way.
        """
        distinct = np.sort(self.strongest)
        places = np.searchsorted(distinct, observed)
        shares = np.full(len(distinct) + 1, 1 / (1 + self.draws))
        for place in np.unique(places[places < len(distinct)]):
            reaching = 1 + np.flatnonzero(self.strongest >= distinct[place])
            if len(reaching) < self.enough:
                shares[place] *= 1 + len(reaching)
            else:
                shares[place] = self.enough / reaching[self.enough - 1]
        familywise = np.where(np.isnan(observed), np.nan, shares[places])
        # Permutations assume equal variances, and the reported test does not.
        return np.maximum(familywise, p if self.contrast.is_clustered else fdr(p))

    def _begin_round(self, until: int) -> None:
        count = min(min(until, self.draws) - len(self.strongest), KEYS_AT_ONCE // len(self.units))
        self.strongest = np.append(self.strongest, np.full(count, -np.inf))
        # Each unit has its own key, so models that lack a few subjects get nearly the same draws.
        self._keys = self.rng.random((count, len(self.units)), np.float32)
        if self.contrast.is_clustered:
            self._flips = Signs(self.units, np.where(self._keys < 0.5, np.int8(1), np.int8(-1)))
        self._latest: dict[Design, tuple[Floats, Floats]] = {}

    def _own_units(self, design: Design) -> Ints:
        return np.searchsorted(self.units, design.contrast.clusters[design.cluster_starts])

    def _orders(self, design: Design) -> Ints:
        return within_sites(self._keys.take(self._own_units(design), axis=1), sites_of(design))

    def _permuted(self, design: Design) -> tuple[Floats, Floats]:
        """The permuted regressors as tested × draws × rows, and their ``overlap_correction``."""
        if design not in self._latest:
            moved = design.directions.T.astype(np.float32).take(self._orders(design), axis=1)
            overlap = (moved @ design.nuisance.astype(np.float32)).swapaxes(0, 1)
            self._latest = {design: (moved, overlap_correction(overlap))}
        return self._latest[design]

    # Each of these three gives every feature's observed statistic, and each draw's largest.
    def _refitted(self, fit: Fit, tested: Bools) -> tuple[Floats, Floats]:
        design, values = fit.design, fit.values[:, tested]
        residuals = residualise(np.subtract(values, values[0], dtype=float), design.nuisance)
        if self.contrast.is_clustered:
            signs = self._flips.signs[:, self._own_units(design)]
            strongest = largest_flipped_t(design, residuals, signs)
        else:
            strongest = largest_t(design, residuals, self._orders(design))
        return np.abs(fit.estimates.smaller_t) * (1 - ROUNDING), strongest

    def _score_test(self, fit: Fit, residuals: Floats) -> tuple[Floats, Floats]:
        """For complete pairs, this is exactly the paired t-test with flipped signs."""
        design = fit.design
        scores = np.array(
            [design.cluster_sums(w[:, None] * residuals) for w in design.directions.T]
        )
        lengths = np.sqrt(np.einsum("sgf,sgf->f", scores, scores))
        lengths[lengths == 0] = np.inf
        observed = np.square(scores.sum(axis=1) / lengths).sum(axis=0) * (1 - ROUNDING)
        residuals = (residuals / lengths).astype(np.float32)
        return observed, _largest(lambda run: self._flips.explained(design, run), residuals)

    def _smith_test(self, fit: Fit, residuals: Floats) -> tuple[Floats, Floats]:
        """The observed robust p is compared with classical ones, which errs on the safe side."""
        design, (moved, correction) = fit.design, self._permuted(fit.design)
        shares = _largest(lambda run: explained_squares(moved @ run, correction), residuals)
        smallest_p = betainc(design.residual_df / 2, len(moved) / 2, np.maximum(1 - shares, 0))
        return -fit.estimates.p * (1 + 10 * ROUNDING), -smallest_p


def _largest(statistics: Callable[[Floats], Floats], residuals: Floats) -> Floats:
    """Each draw's largest value. ``statistics`` turns some columns into draws × columns."""
    firsts = range(0, residuals.shape[1], FEATURES_AT_ONCE)
    runs = (residuals[:, first : first + FEATURES_AT_ONCE] for first in firsts)
    return np.max([statistics(run).max(axis=1) for run in runs], axis=0).astype(float)


def familywise_p(
    comparisons: Comparisons,
    contrast: Contrast,
    features: pd.DataFrame,
    permutations: int,
    rng: np.random.Generator,
) -> pd.Series:
    """Each feature's max-T p-value within its family: scans × features, indexed by scan."""
    null = MaxT(contrast, permutations, rng)
    observed, p = np.full((2, features.shape[1]), np.nan)
    fits = list(comparisons.fits(contrast, contrast.rows.of_scans(features)))
    for fit in fits:
        observed[fit.columns], p[fit.columns] = null.add(fit), fit.estimates.p
    null.finish(lambda: fits)
    names = features.columns.rename("feature")
    return pd.Series(null.p_values(observed, p), names, name="p_familywise")


def sites_of(design: Design) -> Ints:
    """A code for each row's site. If the site is what is tested, all rows count as one."""
    shares = np.ascontiguousarray(np.nan_to_num(design.contrast.regressors("site")))
    # Rows of bytes sort far faster than rows of numbers.
    sites = np.unique(shares.view(f"V{shares[0].nbytes}")[:, 0], return_inverse=True)[1]
    return np.zeros_like(sites) if "site" in design.contrast.columns else sites


def within_sites(keys: Floats, sites: Ints) -> Ints:
    """Permutations × subjects: the subjects of each site in the order of their random keys."""
    orders = np.empty(keys.shape, np.int32)
    for site in np.unique(sites):
        members = np.flatnonzero(sites == site)
        orders[:, members] = members[keys.take(members, axis=1).argsort(axis=1)]
    return orders


def largest_t(design: Design, residuals: Floats, orders: Ints) -> Floats:
    """Each permutation's largest |t|, when the residuals of the model without the variable move.

    ``orders`` must keep each row in its site. The error is that of ``regress``, written in sums so
    that no permutation needs its residuals.
    """
    dtype = np.float32 if design.residual_df >= LARGE_MODEL else np.float64
    _, firsts, sites = np.unique(sites_of(design), return_index=True, return_inverse=True)
    # A regressor that is constant within each site explains nothing of any permutation.
    varies = np.abs(design.nuisance - design.nuisance[firsts[sites]]).max(axis=0) > NEGLIGIBLE
    basis = np.hstack([design.nuisance[:, varies], design.directions])
    weights = design.cr2_weights[:, :1] ** 2
    columns = np.hstack([basis, basis * weights]).astype(dtype)
    weighted_basis, weights = basis.T @ (basis * weights), weights.astype(dtype)
    residuals = (residuals / np.linalg.norm(residuals, axis=0)).astype(dtype)
    squared, largest = residuals**2, np.empty(len(orders))
    for first in range(0, len(orders), PERMUTATIONS_AT_ONCE):
        # Moving the model's rows comes to the same, and it has fewer columns than the features.
        chunk = orders[first : first + PERMUTATIONS_AT_ONCE]
        products = columns.take(chunk.T, axis=0).reshape(len(columns), -1).T @ residuals
        fitted, weighted_fit = products.reshape(len(chunk), 2, -1, squared.shape[1]).swapaxes(0, 1)
        classical = (1 - (fitted**2).sum(axis=1)) / design.residual_df
        explained = fitted * (2 * weighted_fit - weighted_basis @ fitted)
        robust = weights.take(chunk) @ squared - explained.sum(axis=1)
        variance = np.where(classical > EXACT_FIT / len(squared), classical, np.nan)
        t = np.abs(fitted[:, -1]) / np.sqrt(np.maximum(variance, robust))
        largest[first : first + PERMUTATIONS_AT_ONCE] = np.fmax.reduce(t, axis=1, initial=0)
    return largest


def largest_flipped_t(design: Design, residuals: Floats, signs: Ints) -> Floats:
    """Each draw's largest |t| with CR2 errors, when clusters take ``signs``: draws × clusters."""
    scores = design.cluster_sums(design.cr2_weights * residuals)
    loadings = design.cluster_sums(design.cr2_weights * design.basis)
    sizes = np.diff(design.cluster_starts, append=len(residuals))
    total, overlap, largest = (scores**2).sum(axis=0), loadings.T @ loadings, np.empty(len(signs))
    for first in range(0, len(signs), PERMUTATIONS_AT_ONCE):
        chunk = signs[first : first + PERMUTATIONS_AT_ONCE, None]
        fitted = (chunk.repeat(sizes, axis=2) * design.basis.T) @ residuals
        explained = fitted * (2 * (chunk * loadings.T) @ scores - overlap @ fitted)
        variance = np.maximum(total - explained.sum(axis=1), 1e-14 * total)
        t = np.abs(fitted[:, -1]) / np.sqrt(variance)
        largest[first : first + PERMUTATIONS_AT_ONCE] = np.fmax.reduce(t, axis=1, initial=0)
    return largest
