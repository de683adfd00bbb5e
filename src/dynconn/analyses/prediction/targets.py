"""What is predicted: each contrast as rows with a target, confounds and folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from dynconn.analyses.prediction.confounds import Confounds, confounds_of, level_basis
from dynconn.analyses.prediction.scoring import Score, Scorer, mean_score
from dynconn.numerics.arrays import Floats, Ints
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.covariates import spelled_out
from dynconn.statistics.design import unit_columns

INTERACTION = (
    "an interaction is no property of one scan; name each of its two columns in "
    "`statistics.variable` to predict it"
)
NO_SITE = "unknown"


@dataclass(frozen=True, eq=False)
class Target:
    """A row is a subject, or a subject in one condition. Its scans' features are averaged."""

    contrast: str
    rows: pd.DataFrame
    """Each row's ``subject``, ``site`` and ``observed`` level or score."""
    outcomes: dict[str, Floats]
    """What is regressed. A score is named "", and a level is 1 where it holds and 0 elsewhere.

    Two groups need one outcome, and more than two need one each.
    """
    averaging: csr_array
    """Rows × the roster's scans."""
    clusters: Ints
    confounds: Confounds

    @property
    def metric(self) -> str:
        return "r" if "" in self.outcomes else "auroc"

    @cached_property
    def values(self) -> Floats:
        """The score, or a number for each level."""
        return np.asarray(sum(n * each for n, each in enumerate(self.outcomes.values(), 1)), float)

    @cached_property
    def sites(self) -> Ints:
        return pd.factorize(self.rows["site"], sort=True)[0]

    def covariates(self, is_adjusted: bool) -> Floats:
        """What a model fits without penalty: the sites, and if adjusted the other confounds."""
        if not is_adjusted:
            return level_basis(self.sites)
        # Relatives share noise in features and target alike. Without the confounds of the rest
        # of a row's cluster, both would keep the same error of a confound's slope, and agree.
        own = self.confounds.columns
        others = pd.DataFrame(own).groupby(self.clusters).transform("sum").to_numpy(float) - own
        return level_basis(self.sites, np.hstack([own, unit_columns(others)]))


class TargetScorer:
    """Scores a target's predictions, comparing only rows of the same site and fold.

    A row whose fold is -1 does not count.
    """

    def __init__(self, target: Target, folds: Ints, is_adjusted: bool) -> None:
        strata = np.where(folds < 0, -1, folds * len(folds) + target.sites)
        if is_adjusted:
            strata = np.where(target.confounds.is_known, strata, -1)
        for outcome in target.outcomes.values():
            # All levels are scored in the same rows, so that their scores can be averaged.
            varies = pd.Series(outcome).groupby(strata).transform("nunique") > 1
            strata = np.where(varies, strata, -1)
        confounds = target.confounds.columns if is_adjusted else None
        self.scorers = [
            Scorer(target.metric, outcome, strata, target.clusters, confounds)
            for outcome in target.outcomes.values()
        ]
        self.is_possible = all(scorer.is_possible for scorer in self.scorers)

    def score(self, predictions: Floats) -> Score:
        """From outcomes × rows."""
        return mean_score([s.score(p) for s, p in zip(self.scorers, predictions, strict=True)])


def targets_of(tests: Comparisons, scans: pd.Index) -> tuple[list[Target], dict[str, str]]:
    """The contrasts that can be predicted, and the reason for each that cannot."""
    refused = {c.name: INTERACTION for c in tests.planned if len(c.columns) > 1}
    refused = tests.refused | refused
    covariates = spelled_out(["auto", *tests.covariates], tests.roster)
    usable = [contrast for contrast in tests.planned if contrast.name not in refused]
    return [_target(c.without(c.cells < 0), covariates, scans) for c in usable], refused


def _target(contrast: Contrast, covariates: list[str], scans: pd.Index) -> Target:
    listed = contrast.rows.scans
    sizes = contrast.rows.count(np.zeros((len(listed), 1)))[:, 0].astype(int)
    row_of_scan = np.repeat(np.arange(len(sizes)), sizes)
    places = row_of_scan, scans.get_indexer(listed.index)
    averaging = csr_array((1 / sizes[row_of_scan], places), (len(sizes), len(scans)))
    first_scans = listed.iloc[(np.cumsum(sizes) - sizes)[contrast.members]]
    sites = first_scans["site"].astype(object).fillna(NO_SITE).map(str).to_numpy()

    if contrast.scores:
        observed, outcomes = contrast.scores[0], {"": contrast.scores[0]}
    else:
        levels = [str(level) for (level,) in contrast.cell_levels]
        observed = np.array(levels, object)[contrast.cells]
        predicted = levels[1:] if len(levels) == 2 else levels
        outcomes = {level: (observed == level).astype(float) for level in predicted}
    rows = pd.DataFrame(
        {
            "subject": first_scans["subject"].to_numpy(),
            "site": NO_SITE if "site" in contrast.columns else sites,
            "observed": observed,
        }
    )
    names = [name for name in covariates if name not in (*contrast.columns, "site")]
    regressors = {name: contrast.regressors(name) for name in names}
    if contrast.is_within and "age" in regressors:
        # Growing older is part of a later visit, so only the age at the first is a confound.
        first_age = pd.Series(regressors["age"][:, 0]).groupby(contrast.subjects).transform("min")
        regressors["age"] = first_age.to_numpy()[:, None]
    if "group" in regressors and not contrast.scores:
        # Subtypes that divide the groups would leave nothing to predict.
        groups = first_scans["group"].groupby(observed).nunique()
        regressors = {n: v for n, v in regressors.items() if n != "group" or groups.max() > 1}
    confounds = confounds_of(regressors, contrast.cells)
    return Target(
        contrast.name, rows, outcomes, averaging[contrast.members], contrast.clusters, confounds
    )
