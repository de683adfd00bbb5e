"""Nested cross-validation of ridge models, and their stacking.

Each block of features gets a ridge model whose penalty is chosen in inner folds of the training
set. A set of blocks is stacked by non-negative ridge regression on those same inner predictions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from dynconn.analyses.prediction.features import STATIC, method_of
from dynconn.analyses.prediction.folds import deal, inner_folds, outer_folds
from dynconn.analyses.prediction.ridge import Products, TrainingSets, fit_ridge
from dynconn.analyses.prediction.scoring import MIN_SHARE_LEFT
from dynconn.analyses.prediction.targets import Target, TargetScorer
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.design import residualise

#: The features' variances sum to 1, so a penalty λ suits features that explain 1 / (1 + λ).
PENALTIES = np.logspace(-1, 3, 9)
INNER_FOLDS = 5
#: The prior SD of a block's weight in a stack. A block that predicts alone deserves a weight of 1.
WEIGHT_SD = 0.35
#: The learning curve trains on so many eighths of each training set.
EIGHTHS = (1, 2, 4)
MIN_LEARNING_ROWS = 10


class Splits:
    """A target's training sets: one without each fold, and last the whole cohort."""

    def __init__(self, target: Target, folds: int, seed: int) -> None:
        self.target, self.seed = target, seed
        rng = random_stream(seed, "prediction", target.contrast)
        self.scheme, self.fold_names = outer_folds(
            target.values, target.rows["site"], target.clusters, folds, rng
        )
        self.folds: Ints = pd.factorize(self.fold_names, sort=True)[0]
        self.training: Bools = self.folds != np.arange(self.folds.max() + 2)[:, None]
        eighths = np.array([self.divided(number, 8) for number in range(len(self.training))])
        smaller = [(eighths >= 0) & (eighths < count) for count in EIGHTHS]
        self.smaller = [sets for sets in smaller if sets.sum(axis=1).min() >= MIN_LEARNING_ROWS]
        """For each size on the learning curve, a part of each training set."""
        self.scorers = {each: TargetScorer(target, self.folds, each) for each in (False, True)}
        """For the raw predictions (False) and the adjusted ones (True)."""

    @property
    def versions(self) -> list[bool]:
        """Raw (False), and adjusted (True) unless the confounds leave nothing to learn or score."""
        values, folds = self.target.values, self.training[:-1]
        raw, adjusted = (
            TrainingSets(self.target.covariates(each), folds).project(values)
            for each in (False, True)
        )
        can_learn = np.sum(adjusted**2) > MIN_SHARE_LEFT * np.sum(raw**2)
        return [False, True] if can_learn and self.scorers[True].is_possible else [False]

    def divided(self, number: int, count: int, divide: Callable[..., Ints] = deal) -> Ints:
        """Each row's part when a training set is divided in ``count``; -1 outside the set."""
        target, rows = self.target, self.training[number]
        rng = random_stream(self.seed, "prediction", target.contrast, count, number)
        parts = np.full(len(rows), -1)
        parts[rows] = divide(
            target.values[rows], target.sites[rows], target.clusters[rows], count, rng
        )
        return parts


@dataclass(frozen=True)
class BlockFit:
    """One block's ridge models of one outcome."""

    predictions: Floats
    """Models × rows, up to a constant. Adjusted ones have the confounds' part removed."""
    inner_predictions: Floats
    """Training sets × rows."""
    coefficients: Floats
    """Of the last training set's model."""


@dataclass(frozen=True)
class Stack:
    """Several blocks' models of one outcome, combined."""

    predictions: Floats
    """Models × rows. Raw ones are in the outcome's units."""
    weights: Floats
    intercept: float
    """These two are of the last training set's model."""


class Trainer:
    """Fits the raw or the adjusted models of those training sets that ``numbers`` names.

    One model for each training set comes first. Raw models go on to the smaller sets of the
    learning curve, size by size, and adjusted ones to the two halves of the whole cohort.
    """

    def __init__(self, splits: Splits, is_adjusted: bool, numbers: Ints) -> None:
        self.splits, self.is_adjusted, self.numbers = splits, is_adjusted, numbers
        covariates, own = splits.target.covariates(is_adjusted), np.arange(len(numbers))
        sizes = [splits.training] + ([] if is_adjusted else splits.smaller)
        members, self.size_count = np.vstack([sets[numbers] for sets in sizes]), len(sizes)
        self._training_set_of = np.tile(own, len(sizes))
        if is_adjusted and numbers[-1] == len(splits.training) - 1:
            members = np.vstack([members, splits.divided(numbers[-1], 2) == [[0], [1]]])
            self._training_set_of = np.append(own, own[[-1, -1]])
        self.models = TrainingSets(covariates, members)
        self._training = TrainingSets(covariates, splits.training[numbers])
        folds = np.array([splits.divided(n, INNER_FOLDS, inner_folds) for n in numbers])
        self._is_left_out = folds == np.arange(INNER_FOLDS)[:, None, None]
        """Inner folds × training sets × rows."""
        inner = (folds >= 0) & ~self._is_left_out
        self._inner = TrainingSets(covariates, inner.reshape(-1, len(covariates)))

    def fit(self, x: Products, outcome: Floats) -> BlockFit:
        grid = np.repeat(PENALTIES[:, None], len(self._inner.members), axis=1)
        fitted = fit_ridge(x, self._inner, outcome, grid, is_inner=True)
        # The covariates are taken out over the whole training set. Slopes from an inner fold's
        # complement would be extrapolated, wildly so for a confound that few subjects differ in.
        fitted = self._training.residuals(fitted.reshape(-1, *self._is_left_out.shape))
        predicted = fitted.sum(axis=1, where=self._is_left_out)
        best = ((predicted - self._training.project(outcome)) ** 2).sum(axis=2).argmin(axis=0)
        penalties = PENALTIES[None, best[self._training_set_of]]
        (weights,) = fit_ridge(x, self.models, outcome, penalties)
        predictions = x.to_rows(weights)
        if self.is_adjusted:
            predictions = residualise(predictions.T, self.models.covariates).T.astype(np.float32)
        inner_predictions = predicted[best, np.arange(len(best))]
        (coefficients,) = x.coefficients(weights[[len(best) - 1]])
        return BlockFit(predictions, inner_predictions, coefficients)

    def stack(self, fits: Mapping[str, BlockFit], outcome: Floats) -> Stack:
        """From each block's fit. The prior favours static connectivity, or else all alike."""
        is_static = np.array([method_of(block) == STATIC for block in fits])
        favoured = is_static | ~is_static.any()
        expected = favoured / favoured.sum()
        inner = np.stack([fit.inner_predictions for fit in fits.values()], axis=2, dtype=float)
        each = zip(inner, self._training.project(outcome), self._training.members, strict=True)
        weights = np.array([_block_weights(x[rows], y[rows], expected) for x, y, rows in each])
        # Where no block helped in the inner folds, the subjects must still be put in some order.
        weights[~weights.any(axis=1)] = expected
        by_block = [fit.predictions for fit in fits.values()]
        predictions = np.einsum("mb,bmr->mr", weights[self._training_set_of], by_block)
        intercepts = np.mean(outcome - predictions, axis=1, where=self.models.members)
        intercepts *= not self.is_adjusted
        return Stack(predictions + intercepts[:, None], weights[-1], intercepts[len(weights) - 1])


def _block_weights(predictions: Floats, target: Floats, expected: Floats) -> Floats:
    """From rows × blocks, the most probable non-negative weights under a normal prior.

    A useless block's penalty leaves it tiny predictions. Without the prior, a chance likeness to
    the target would earn them a huge weight, and the noise would be back.
    """
    rows, blocks = predictions.shape
    strength = nnls(predictions, target)[1] / np.sqrt(rows) / WEIGHT_SD
    with_prior = np.vstack([predictions, strength * np.eye(blocks)])
    weights: Floats = nnls(with_prior, np.append(target, strength * expected))[0]
    return weights
