"""What drives a prediction: each feature's correlation with it (Haufe et al., 2014).

A model's weights do not tell this, since a feature can earn a large weight by cancelling noise.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from dynconn.analyses.prediction.features import STATIC, method_of
from dynconn.analyses.prediction.models import Models
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.domains import Domains


def pattern_tables(
    models: Models, features: Mapping[str, Sequence[str]], regions: Sequence[str], domains: Domains
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """For each block and outcome: its rows of the patterns' table, and its row of stability.

    The patterns are those of the folds' models, of the whole cohort's, and of its two halves'.
    """
    target, portions = models.splits.target, [p.patterns for p in models.portions if p.is_adjusted]
    for block in portions[0] if portions else ():
        by_outcome = np.concatenate([each[block] for each in portions], axis=1, dtype=float)
        for level, patterns in zip(target.outcomes, by_outcome, strict=True):
            unit = "feature" if len(features[block]) else "edge"
            key = {"contrast": target.contrast, "level": level or None, "method": method_of(block)}
            if unit == "feature":
                table = _signed(patterns).assign(unit=unit, first=features[block])
            else:
                table = _by_anatomy(patterns, regions, domains, key["method"] == STATIC)
            yield table.assign(**key), pd.DataFrame([key | {"unit": unit} | _stability(patterns)])


def _signed(patterns: Floats) -> pd.DataFrame:
    folds, whole = patterns[:-3], patterns[-3]
    same_sign = (np.sign(folds) == np.sign(whole)).mean(axis=0)
    columns = {"pattern": whole, "strength": np.abs(whole), "fold_sd": folds.std(axis=0, ddof=1)}
    return pd.DataFrame(columns | {"same_sign": same_sign}).astype(float).round(5)


def _by_anatomy(
    patterns: Floats, regions: Sequence[str], domains: Domains, has_mean: bool
) -> pd.DataFrame:
    """Rows for the edges, the regions, and the pairs of networks."""
    ends = np.triu_indices(len(regions), 1)
    first, second = (np.array(regions, object)[end] for end in ends)
    edges = np.arange(len(first))

    def pooled(groups: Ints, members: Ints) -> pd.DataFrame:
        means = csr_array((1 / np.bincount(groups)[groups], (groups, members)))
        means.resize(means.shape[0], len(edges))
        strengths = np.sqrt(means @ patterns.T**2).T
        if has_mean:
            return _signed((means @ patterns.T).T).assign(strength=strengths[-3].round(5))
        return _signed(strengths)[["strength", "fold_sd"]]

    tables = [
        _signed(patterns).assign(unit="edge", first=first, second=second),
        pooled(np.concatenate(ends), np.tile(edges, 2)).assign(unit="region", first=regions),
    ]
    codes, names = pd.factorize(pd.Series(domains, dtype=object))
    if len(names) > 1:
        pairs = np.sort([codes[end] for end in ends], axis=0)
        known = pairs[0] >= 0
        (lower, upper), groups = np.unique(pairs[:, known], axis=1, return_inverse=True)
        networks = pooled(groups.ravel(), edges[known])
        tables.append(networks.assign(unit="network", first=names[lower], second=names[upper]))
    return pd.concat(tables)


def _stability(patterns: Floats) -> dict[str, float]:
    """Folds share most of their subjects and agree even on noise. The halves share none."""
    centred = patterns - patterns.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    centred /= np.where(lengths > 0, lengths, np.nan)
    r = centred @ centred.T
    return {"folds_r": r[np.triu_indices(len(r) - 3, 1)].mean(), "halves_r": r[-1, -2]}
