"""One test of many features at once: do their effects, taken together, exceed chance?

The statistic is the sum of the squared effects over the sum of their robust variances, which is
about the mean t². It finds an effect that is spread thinly over many features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import Fit
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.flips import Noise, SignFlips, scaled_residuals, share_reaching
from dynconn.statistics.regression import fdr
from dynconn.statistics.rows import run_starts

FEATURES_AT_ONCE = 256
#: With fewer draws, no p could be small enough to survive the correction below.
FEWEST_DRAWS = 1000
#: The patterns' share of the error rate, where the primary tests make findings too.
SHARE_BESIDE_PRIMARY = 0.25
#: Static connectivity keeps at least this part of that share, however many methods run.
BASELINE_SHARE = 1 / 3


@dataclass(frozen=True)
class Pattern:
    """The result for one family of features."""

    effects: Floats
    variances: Floats
    """In each draw, the observed one first: the sums of the squared effects and their variances."""
    features: int
    subjects: int

    def __add__(self, other: "Pattern") -> "Pattern":
        """The pattern of both sets of features, if they were tested with the same flips."""
        sums = self.effects + other.effects, self.variances + other.variances
        return Pattern(*sums, self.features + other.features, max(self.subjects, other.subjects))

    @property
    def ratios(self) -> Floats:
        """The statistic in each draw. Chance gives about 1."""
        return self.effects / np.where(self.variances > 0, self.variances, np.inf)

    @property
    def z(self) -> Floats:
        spread = self.ratios.std()
        return (self.ratios - self.ratios.mean()) / (spread if spread > 1e-6 else np.inf)


def pattern_flips(contrast: Contrast, permutations: int, seed: int) -> SignFlips:
    """The flips of a contrast, which are the same for all of a method's families."""
    rng = random_stream(seed, "flips", contrast.name)
    return SignFlips(contrast, max(permutations, FEWEST_DRAWS), rng)


def pattern_p(families: Sequence[Pattern]) -> float:
    """The p of families that were tested with the same flips. Each counts alike, large or small."""
    total = np.sum([family.z for family in families], axis=0)
    return float(share_reaching(total, total[:1])[0])


def pattern_q(p: Floats, is_baseline: Bools, beside_primary_tests: bool) -> Floats:
    """FDR over a contrast's patterns, at their share of the error rate."""
    q = np.where(is_baseline, np.minimum(fdr(p), p / BASELINE_SHARE), fdr(p))
    return np.minimum(q / (SHARE_BESIDE_PRIMARY if beside_primary_tests else 1), 1)


class PatternTest:
    """Sums up a family's features, which may come in any number of fits.

    Each feature is put in units of its own SD, unless all ``share_units``, as edges do. Those are
    better left alone: over thousands of edges, the small bias of an estimated SD adds up.
    """

    def __init__(self, flips: SignFlips, share_units: bool = False) -> None:
        self.share_units = share_units
        self.flips, self.features, self.subjects = flips, 0, 0
        self._effects, self._variances = np.zeros((2, len(flips.signs)))
        self._noise: Noise | None = None

    def add(self, fit: Fit) -> None:
        for _ in self.add_in_runs(fit, *scaled_residuals(fit)):
            pass

    def add_in_runs(
        self, fit: Fit, unit: Floats, squares: Floats
    ) -> Iterator[tuple[slice, Floats]]:
        """Take in a fit's features a run at a time, and yield what ``Subnetworks`` needs too.

        That is each run, and draws × its features: the share of variance that a draw explains.
        ``unit`` and ``squares`` are the fit's ``scaled_residuals``.
        """
        design, tested = fit.design, np.count_nonzero(~np.isnan(fit.estimates.p))
        if not tested:
            return
        if self._noise is None or self._noise.design is not design:
            self._add_variances()
            self._noise = Noise(design)
        weights = np.where(self.share_units, squares, design.error_df).astype(np.float32)
        self._noise.add(unit, weights)
        for first in range(0, unit.shape[1], FEATURES_AT_ONCE):
            run = slice(first, first + FEATURES_AT_ONCE)
            explained = self.flips.explained(design, unit[:, run])
            self._effects += explained @ weights[run]
            yield run, explained
        self.features += int(tested)
        contrast = design.contrast
        subjects = (
            contrast.paired_count if contrast.is_within else len(run_starts(contrast.subjects))
        )
        self.subjects = max(self.subjects, subjects)

    def result(self) -> Pattern:
        self._add_variances()
        return Pattern(self._effects, self._variances, self.features, self.subjects)

    def _add_variances(self) -> None:
        if noise := self._noise:
            self._variances += noise.expected(self.flips)
        self._noise = None
