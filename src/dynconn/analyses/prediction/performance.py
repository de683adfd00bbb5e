"""Predictions as rows of the tables of performance, of scores and of the learning curve."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.prediction.features import ALL, DYNAMIC, STATIC
from dynconn.analyses.prediction.folds import BY_SITE
from dynconn.analyses.prediction.models import Models, Predictions
from dynconn.analyses.prediction.scoring import CHANCE, SHARED_TRAINING, Score
from dynconn.analyses.prediction.targets import Target, TargetScorer
from dynconn.analyses.prediction.validation import Splits
from dynconn.numerics.arrays import Floats

Row = dict[str, Any]


def performance_rows(
    target: Target, scorers: Mapping[bool, TargetScorer], predictions: Predictions, inflation: float
) -> Iterator[Row]:
    """One row a set of features. ``inflation`` multiplies the variances."""
    scores = {
        (name, is_adjusted): scorers[is_adjusted].score(predicted)
        for (name, is_adjusted), predicted in predictions.items()
        if scorers[is_adjusted].is_possible
    }
    for name in [name for name, is_adjusted in scores if not is_adjusted]:
        raw = scores[name, False]
        row: Row = {"contrast": target.contrast, "features": name, "metric": target.metric}
        row |= _with_interval(raw, inflation) | {"chance": CHANCE[target.metric]}
        row["n"] = target.rows["subject"][raw.scorer.rows].nunique()
        if adjusted := scores.get((name, True)):
            row["n_adjusted"] = target.rows["subject"][adjusted.scorer.rows].nunique()
            columns = "value_adjusted", "value_adjusted_low", "value_adjusted_high"
            row |= zip(columns, _with_interval(adjusted, inflation).values(), strict=True)
            if name != STATIC:
                gain = adjusted.gain_over(scores[STATIC, True], inflation)
                row |= zip(("gain", "gain_low", "gain_high"), gain, strict=True)
        yield row


def _with_interval(score: Score, inflation: float) -> Row:
    low, high = score.interval(inflation)
    return {"value": score.value, "low": low, "high": high}


def score_table(target: Target, predictions: Predictions) -> pd.DataFrame:
    """A row for each of the target's rows and outcomes, indexed by the former."""
    tables = []
    for number, (level, outcome) in enumerate(target.outcomes.items()):
        columns = {"contrast": target.contrast, "level": level or None, "observed": outcome}
        for (name, is_adjusted), predicted in predictions.items():
            heading = "prediction" + f"_{name}" * (name != ALL) + "_adjusted" * int(is_adjusted)
            if name == ALL or not is_adjusted:
                # Single precision is written with half the digits.
                columns[heading] = predicted[number].astype(np.float32)
        group = target.rows["observed"] if level else None
        tables.append(target.rows.assign(observed_level=group, **columns))
    return pd.concat(tables)


def site_rows(splits: Splits, predictions: Floats) -> Iterator[Row]:
    """The raw performance within each site that has enough subjects."""
    target = splits.target
    for site, rows in target.rows.groupby("site"):
        scorer = TargetScorer(
            target, np.where(target.rows["site"] == site, splits.folds, -1), False
        )
        if scorer.is_possible:
            row = {"contrast": target.contrast, "site": site, "metric": target.metric}
            row["n"] = rows["subject"].nunique()
            # A site that is left out whole is never in the training set of its own subjects.
            inflation = 1 if splits.scheme == BY_SITE else SHARED_TRAINING
            yield row | _with_interval(scorer.score(predictions), inflation)


def learning_rows(models: Models) -> Iterator[Row]:
    """The raw performance when only a part of each training set is learnt from."""
    splits = models.splits
    subjects = pd.factorize(splits.target.rows["subject"])[0]
    for size, sets in [*enumerate(splits.smaller, 1), (0, splits.training)]:
        trained_on = np.array([len(np.unique(subjects[rows])) for rows in sets])[splits.folds]
        for (name, is_adjusted), predicted in models.held_out(size).items():
            if name in (STATIC, DYNAMIC, ALL) and not is_adjusted:
                row = {"contrast": splits.target.contrast, "features": name}
                row |= {"metric": splits.target.metric, "trained_on": trained_on.mean()}
                yield row | _with_interval(splits.scorers[False].score(predicted), SHARED_TRAINING)
