"""Every set of features' models of one target, fitted in portions that jobs can share out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dynconn.analyses.prediction.features import CONFOUNDS, TANGENT, Block, method_of, sets_of
from dynconn.analyses.prediction.ridge import Products
from dynconn.analyses.prediction.validation import INNER_FOLDS, BlockFit, Splits, Stack, Trainer
from dynconn.numerics.arrays import Floats, Ints

#: How many inner models × rows are solved at once.
VALUES_AT_ONCE = 2_000_000
#: About how many vectors are multiplied by a block's features for one training set.
VECTORS_PER_SET = 120

#: Whether the models are adjusted, and the numbers of their training sets.
Portion = tuple[bool, Ints]
#: By set of features and whether they are adjusted: outcomes × rows.
Predictions = Mapping[tuple[str, bool], Floats]


@dataclass(frozen=True)
class Fitted:
    """What is kept of a portion's models. The outcomes are every array's first axis."""

    contrast: str
    is_adjusted: bool
    rows: Ints
    """Those that its training sets hold out."""
    held_out: dict[str, Floats]
    """By set: sizes of the training set × those rows."""
    patterns: dict[str, Floats]
    """By block, for adjusted models: models × features."""
    coefficients: dict[str, Floats]
    """By block, for the last training set."""
    stacking: dict[str, Floats]
    intercepts: dict[str, Floats]
    """By set, for the last training set."""


@dataclass(frozen=True)
class Models:
    splits: Splits
    portions: Sequence[Fitted]
    """All of them, in the order of ``portions_of``."""

    @property
    def whole(self) -> dict[bool, Fitted]:
        """Raw (False) and adjusted (True): the portion that ends with the whole cohort."""
        return {portion.is_adjusted: portion for portion in self.portions}

    def held_out(self, size: int = 0) -> Predictions:
        """A ``size`` from 1 names one of the smaller training sets, whose models are all raw."""
        found: dict[tuple[str, bool], Floats] = {}
        for portion in (each for each in self.portions if not (size and each.is_adjusted)):
            for name, values in portion.held_out.items():
                empty = np.empty((len(values), len(self.splits.folds)))
                predictions = found.setdefault((name, portion.is_adjusted), empty)
                predictions[:, portion.rows] = values[:, size]
        return found


def portions_of(splits: Splits, wanted: int = 1) -> list[Portion]:
    """At least ``wanted`` raw portions, and as many adjusted ones if there are any."""
    sets = len(splits.training)
    count = max(wanted, math.ceil(INNER_FOLDS * splits.training.size / VALUES_AT_ONCE))
    numbers = np.array_split(np.arange(sets), min(count, sets))
    return [(is_adjusted, each) for is_adjusted in splits.versions for each in numbers]


def fit_portions(
    blocks: Sequence[Block], splits: Splits, portions: Sequence[Portion]
) -> Iterator[Fitted]:
    """Block by block, so that only one block is in memory at a time."""
    target, outcomes = splits.target, splits.target.outcomes.values()
    fits = {Trainer(splits, *each): dict[str, list[BlockFit]]() for each in portions}
    vectors = VECTORS_PER_SET * len(outcomes) * sum(len(numbers) for _, numbers in portions)
    for block in blocks if portions else ():
        x = block.matrix.products(target.averaging, vectors)
        for trainer, by_block in fits.items():
            by_block[block.name] = [trainer.fit(x, outcome) for outcome in outcomes]
        del x
    for trainer, by_block in fits.items():
        sets = sets_of(list(by_block))
        if not trainer.is_adjusted:
            x, sets[CONFOUNDS] = _products_of(target.confounds.columns), [CONFOUNDS]
            by_block[CONFOUNDS] = [trainer.fit(x, outcome) for outcome in outcomes]
        stacks = {
            name: [
                trainer.stack({b: by_block[b][n] for b in own}, y) for n, y in enumerate(outcomes)
            ]
            for name, own in sets.items()
        }
        yield _kept(trainer, blocks, by_block, stacks)


def _kept(
    trainer: Trainer,
    blocks: Sequence[Block],
    fits: Mapping[str, Sequence[BlockFit]],
    stacks: Mapping[str, Sequence[Stack]],
) -> Fitted:
    splits, numbers = trainer.splits, trainer.numbers
    rows = np.flatnonzero(np.isin(splits.folds, numbers))
    models = splits.folds[rows] - numbers[0] + len(numbers) * np.arange(trainer.size_count)[:, None]
    kept = Fitted(splits.target.contrast, trainer.is_adjusted, rows, {}, {}, {}, {}, {})
    for name, own in stacks.items():
        kept.held_out[name] = np.array([each.predictions[models, rows] for each in own], np.float32)
        kept.stacking[name] = np.array([each.weights for each in own])
        kept.intercepts[name] = np.array([each.intercept for each in own])
    for block in blocks:
        kept.coefficients[block.name] = np.array([fit.coefficients for fit in fits[block.name]])
        # An entry in tangent space mixes many edges, so the correlations stand for both blocks.
        if trainer.is_adjusted and block.name != TANGENT:
            own = stacks[method_of(block.name)]
            kept.patterns[block.name] = np.array([_patterns(block, trainer, each) for each in own])
    return kept


def _patterns(block: Block, trainer: Trainer, stack: Stack) -> Floats:
    """Models × features: the covariance with the standardised prediction, in the training rows."""
    predicted = trainer.models.project(stack.predictions)
    lengths = np.linalg.norm(predicted, axis=1) * np.sqrt(trainer.models.members.sum(axis=1))
    weights = predicted / np.where(lengths > 0, lengths, np.inf)[:, None]
    sums = block.matrix.sum_scans(weights @ trainer.splits.target.averaging)
    return (sums / block.scaling.weight).astype(np.float32)


def _products_of(unit_columns: Floats) -> Products:
    rows, count = unit_columns.shape
    return Products.of((unit_columns * np.sqrt(rows / max(count, 1))).astype(np.float32))
