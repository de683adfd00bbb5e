"""Predict every contrast in held-out subjects, and apply an earlier cohort's predictor."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.prediction import DISCOVERY_TANGENT, FITS, PARTS, TANGENT, WHITENING
from dynconn.analyses.prediction.activation import pattern_tables
from dynconn.analyses.prediction.features import ALL, CONFOUNDS, DYNAMIC, Cohort, sets_of
from dynconn.analyses.prediction.models import Fitted, Models, fit_portions, portions_of
from dynconn.analyses.prediction.performance import (
    learning_rows,
    performance_rows,
    score_table,
    site_rows,
)
from dynconn.analyses.prediction.predictor import (
    PREDICTOR,
    BlockArrays,
    block_arrays,
    discovery_predictor,
    predictor_arrays,
)
from dynconn.analyses.prediction.scoring import SHARED_TRAINING
from dynconn.analyses.prediction.settings import PredictionSettings
from dynconn.analyses.prediction.targets import Target, TargetScorer, targets_of
from dynconn.analyses.prediction.validation import Splits
from dynconn.core.job import Job
from dynconn.core.storage.batches import Fields
from dynconn.core.storage.tables import described_columns
from dynconn.errors import InputError
from dynconn.statistics.comparisons import Comparisons

logger = logging.getLogger("dynconn")

TOO_FEW = (
    "too few subjects differ in it within one site and fold to be compared when held out; "
    "add subjects, or lower `prediction.folds`"
)


def fit_part(job: Job) -> None:
    found = _fit(job, _splits(job)[0], PARTS.index(job.batch), len(PARTS))
    job.results.write_batch(FITS, job.batch, found)


def predict(job: Job) -> None:
    all_splits, refused = _splits(job)
    for contrast, reason in refused.items():
        logger.warning("%s cannot be predicted: %s.", contrast, reason)
    _write(job, "refused", [pd.DataFrame(refused.items(), columns=["contrast", "reason"])])

    # A large cohort's models were fitted by other jobs.
    found = dict(job.results.batches(FITS)) or dict(_fit(job, all_splits))
    blocks, regions = found.pop("blocks", {}), job.selection.regions
    portions = [Fitted(**found[number]) for number in sorted(found, key=int)]
    all_models = [
        Models(splits, [each for each in portions if each.contrast == splits.target.contrast])
        for splits in all_splits
    ]
    _write_performance(job, blocks, all_models)
    _write(job, "learning", [pd.DataFrame(learning_rows(models)) for models in all_models])
    features = {name: block["features"] for name, block in blocks.items()}
    patterns = [
        tables
        for models in all_models
        for tables in pattern_tables(models, features, regions, job.selection.domains)
    ]
    _write(job, "patterns", [table for table, _ in patterns], compressed=True)
    _write(job, "stability", [table for _, table in patterns])
    arrays = predictor_arrays(blocks, all_models, job.results.array(WHITENING), regions)
    with job.results.create(PREDICTOR) as file:
        np.savez(file, **arrays)


def _fit(
    job: Job, all_splits: Sequence[Splits], part: int = 0, parts: int = 1
) -> Iterator[tuple[str, Fields]]:
    """The blocks' description, then this part's portions by their number among all portions."""
    if not all_splits:
        return
    blocks, count = list(Cohort(job, TANGENT).own_blocks()), 0
    if part == 0:
        yield "blocks", block_arrays(blocks)
    for splits in job.progress(all_splits, "contrasts"):
        portions = portions_of(splits, parts // (2 * len(all_splits)))
        own = {
            number: each for number, each in enumerate(portions, count) if number % parts == part
        }
        for number, fitted in zip(own, fit_portions(blocks, splits, [*own.values()]), strict=True):
            yield str(number), vars(fitted)
        count += len(portions)


def validate_externally(job: Job) -> None:
    """Apply the discovery run's predictor as it is. Nothing is fitted to this cohort."""
    performance, scores = [], []
    if predictor := discovery_predictor(job.settings):
        blocks = Cohort(job, DISCOVERY_TANGENT).blocks_like(predictor.scalings, predictor.features)
        by_block = predictor.by_block(blocks)
        for target in _targets(job)[0]:
            if predictions := predictor.predict(target, by_block):
                one_fold = np.zeros(len(target.rows), int)
                scorers = {each: TargetScorer(target, one_fold, each) for each in (False, True)}
                performance.append(pd.DataFrame(performance_rows(target, scorers, predictions, 1)))
                scores.append(score_table(target, predictions))
    _write(job, "external", performance, has_predictor=bool(predictor))
    _write(job, "external_scores", scores)


def _targets(job: Job) -> tuple[list[Target], dict[str, str]]:
    if not job.settings.methods:
        raise InputError("Prediction needs a method's features. Add `prediction` to `analyses`.")
    tests = Comparisons(job.roster, job.settings, job.settings.tested_methods[0])
    return targets_of(tests, job.roster.index)


def _splits(job: Job) -> tuple[list[Splits], dict[str, str]]:
    """For each contrast that can be predicted, its folds, and for each other one the reason."""
    (targets, refused), folds = _targets(job), job.settings.of(PredictionSettings).folds
    all_splits = [Splits(target, folds, job.settings.seed) for target in targets]
    refused |= {s.target.contrast: TOO_FEW for s in all_splits if not s.scorers[False].is_possible}
    return [splits for splits in all_splits if splits.target.contrast not in refused], refused


def _write_performance(job: Job, blocks: BlockArrays, all_models: Sequence[Models]) -> None:
    tables, scores, sites, confounds = [], [], [], {}
    for models in all_models:
        splits, target, predictions = models.splits, models.splits.target, models.held_out()
        sets = sets_of(list(blocks)).items()
        counts = {name: sum(len(blocks[block]["mean"]) for block in own) for name, own in sets}
        counts[CONFOUNDS] = target.confounds.columns.shape[1]
        table = pd.DataFrame(performance_rows(target, splits.scorers, predictions, SHARED_TRAINING))
        tables.append(table.assign(count=table["features"].map(counts), scheme=splits.scheme))
        scores.append(score_table(target, predictions).assign(fold=splits.fold_names))
        sites.append(pd.DataFrame(site_rows(splits, predictions[ALL, False])))
        confounds[target.contrast] = {
            "removed": ["site"] * bool(target.sites.any()) + target.confounds.names,
            "too_incomplete": target.confounds.too_incomplete,
        }
    performance = _write(job, "performance", tables, confounds=confounds)
    _write(job, "scores", scores)
    _write(job, "sites", sites)
    is_listed = (performance["metric"] == "auroc") & ~performance["features"].isin([DYNAMIC, ALL])
    names = {"value": "auroc", "low": "auroc_low", "high": "auroc_high"}
    _write(job, "auroc", [performance[is_listed].rename(columns=names)])


def _write(job: Job, name: str, parts: Iterable[pd.DataFrame], **options: Any) -> pd.DataFrame:
    """Write the parts as one table, with its headings even if there are none."""
    table = pd.concat([pd.DataFrame(), *parts], ignore_index=True)
    columns = described_columns(f"prediction/{name}")
    if columns[-1] == "*":
        columns[-1:] = [each for each in table if each.startswith("prediction_")]
    table = table.reindex(columns=list(dict.fromkeys(columns)))
    job.results.write_table(f"prediction/{name}", table, **options)
    return table
