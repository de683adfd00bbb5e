"""What a cohort could have shown, and how large a replication of a finding must be."""

import numpy as np
from scipy.special import nctdtrinc, ndtr, ndtri, stdtrit

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats

POWER = 0.8
FEWEST_SUBJECTS = 6


def detectable_t(df: Floats, tail: Floats) -> Floats:
    """The true effect, in standard errors, that a t-test finds with a chance of ``POWER``.

    ``tail`` is the chance of a false finding in the effect's direction: half of a two-sided level.
    """
    distinct, places = np.unique(np.column_stack([df, tail]), axis=0, return_inverse=True)
    freedom, chance = distinct.T
    return nctdtrinc(freedom, 1 - POWER, -stdtrit(freedom, chance))[places]


def share_that_is_real(p: float, threshold: float, df: float) -> float:
    """The factor that corrects a standardised effect for having been selected by its p-value.

    Effects that pass a threshold are mostly those that chance has enlarged. The corrected effect is
    the mean under the likelihood that is conditional on passing (Ghosh, Zou and Wright, 2008),
    with Hedges' correction for small samples. Both ``p`` and ``threshold`` are two-sided.
    """
    z, critical = -ndtri(np.clip([p, threshold], 1e-100, 1) / 2)
    true = np.linspace(-8, z + 8, 2001)
    likelihood = np.exp(-0.5 * (z - true) ** 2) / (ndtr(true - critical) + ndtr(-true - critical))
    return float(np.average(true, weights=likelihood) / z * (1 - 3 / (4 * max(df, 2) - 1)))


def replication_size(t: float, subjects: int) -> int:
    """The subjects that give ``POWER`` at p < 0.05, if ``subjects`` give ``t`` on average."""
    # statsmodels takes a second to import, and most runs have no finding.
    from statsmodels.stats.power import ttest_power

    effect = abs(t) / np.sqrt(subjects)
    with_known_variance = ((ndtri(POWER) - ndtri(SIGNIFICANT / 2)) / effect) ** 2
    sizes = max(int(with_known_variance), FEWEST_SUBJECTS) + np.arange(10)
    return int(sizes[np.argmin(ttest_power(effect, sizes, SIGNIFICANT) < POWER)])
