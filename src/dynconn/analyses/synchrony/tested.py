"""Each scan's agreement in a form that the group tests can take as independent.

It is not so by itself, because a pair's correlation counts for both of its people.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dynconn.analyses.synchrony.agreement import Pairs, jackknife_factor
from dynconn.numerics.arrays import Floats
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.design import NEGLIGIBLE, Design, extended, residualise

#: The correction for small groups stops growing at groups of three.
MAX_LEVERAGE = 1 / 3
IMPUTATIONS = 3


def across_stimuli(scans: pd.DataFrame, roster: pd.DataFrame, tested: Sequence[str]) -> pd.Series:
    """The agreement without the stimuli's own means, since films differ in how much they evoke.

    If a tested column has one value for each stimulus, its levels' means are kept. Their error is
    then larger than the scans' spread suggests, and jackknife pseudo-values restore it.
    """
    by_stimulus = roster.dropna(subset="stimulus").groupby("stimulus")
    tied = [name for name in tested if (by_stimulus[name].nunique() <= 1).all()]
    tied = [name for name in tied if by_stimulus[name].first().nunique() > 1]
    agreement, audiences = scans["agreement"].astype(float), [scans["method"], scans["stimulus"]]
    departures = agreement - agreement.groupby(audiences).transform("mean")
    subjects = scans["scan"].map(roster["subject"]).where(agreement.notna())
    factors = subjects.groupby(audiences).transform("nunique").map(jackknife_factor)
    levels = [scans["method"], *(scans["scan"].map(roster[name]) for name in tied)]
    means = agreement.groupby(levels, dropna=False).transform("mean")
    return (means + departures * (factors if tied else 1)).where(factors.notna())


def widened(agreement: pd.Series, audiences: Sequence[Pairs], tests: Comparisons) -> pd.Series:
    """One method's agreement by scan, spread out until each contrast's error allows for the pairs.

    The mean and every effect, adjusted or plain, stay as they are.
    """
    known = agreement.dropna()
    kept, ratios = np.ones((len(known), 1)) / np.sqrt(max(len(known), 1)), [1.0]
    for contrast in tests.contrasts:
        for fit in tests.fits(contrast, contrast.rows.of_scans(known.to_frame())):
            basis, weights = _by_scan(fit.design, known.index)
            ratios += [_variance_ratio(audiences, basis, weights[column]) for column in weights]
            for each in (weights, _by_scan(fit.plain, known.index)[1]):
                kept = extended(kept, each.to_numpy())
    rest = residualise(known.to_numpy(float), kept)
    return (known + (np.sqrt(max(ratios)) - 1) * rest).reindex(agreement.index)


def _by_scan(design: Design, scans: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The model's regressors for these scans, and each scan's weight in the tested effects.

    Scans that are not in the model have zeros.
    """
    rows = design.contrast.rows
    row_of = np.repeat(np.arange(len(rows)), rows.count(np.ones((len(rows.scans), 1)))[:, 0])
    places = pd.Series(row_of, rows.scans.index).reindex(scans, fill_value=-1)
    by_row = pd.DataFrame(design.basis, design.contrast.members)
    basis = by_row.reindex(places, fill_value=0.0).set_axis(scans)
    directions = basis.iloc[:, -design.tested.shape[1] :]
    return basis, directions.div(places.map(places.value_counts()), axis=0)


def _variance_ratio(audiences: Sequence[Pairs], basis: pd.DataFrame, weights: pd.Series) -> float:
    """An effect's variance, over what it would be if each person's agreement were independent."""
    independent = shared = 0.0
    for pairs in audiences:
        regressors = basis.reindex(pairs.scans, fill_value=0.0).to_numpy()
        weight = weights.reindex(pairs.scans, fill_value=0.0).to_numpy()
        parts = pairs.shares * _residual_correlations(pairs, regressors)
        independent += np.sum(np.bincount(pairs.subjects, weight * parts.sum(axis=1)) ** 2)
        # Differences between stimuli were allowed for in `across_stimuli`.
        shared += _shared_variance(pairs, parts, weight - weight.mean())
    return 1 + shared / independent if independent else 1.0


def _residual_correlations(pairs: Pairs, regressors: Floats) -> Floats:
    """Each pair's correlation, less what the two scans' regressors and their products explain."""
    count, paired = len(regressors), pairs.shares > 0
    basis = extended(np.full((count, 1), count**-0.5), regressors)
    expected = np.full((count, count), np.sum(pairs.shares * pairs.correlations) / count)
    for _ in range(IMPUTATIONS):
        expected = basis @ (basis.T @ np.where(paired, pairs.correlations, expected) @ basis)
        expected = expected @ basis.T
    return pairs.correlations - expected


def _shared_variance(pairs: Pairs, parts: Floats, weight: Floats) -> float:
    """What an effect's variance gains because each person is also one of the others.

    A person moves the effect through all of their pairs, on both sides. The squares of these
    influences count each pair twice, so the pairs' own squares are taken off once.
    """
    if np.linalg.norm(weight) < NEGLIGIBLE:
        return 0.0
    people = np.eye(pairs.subjects.max() + 1)[pairs.subjects]
    one_side = people.T @ (weight[:, None] * parts) @ people
    both_sides = one_side + one_side.T
    gains = both_sides.sum(axis=1) ** 2 - one_side.sum(axis=1) ** 2
    # Residuals understate the influences in a small group. In one of m people the leverage is
    # 1 / m, and the correction is close to the one that makes their variance unbiased.
    by_scan = 1 / len(weight) + weight**2 / np.sum(weight**2)
    leverage = np.minimum((by_scan @ people) / people.sum(axis=0), MAX_LEVERAGE)
    correction = ((1 - leverage) / (1 - 2 * leverage)) ** 4
    return float(correction @ gains - np.sum(both_sides**2) / 2)
