"""The regressors that each covariate gives a model. The features play no part in this."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.statistics.contrasts import Comparison, Contrast
from dynconn.statistics.design import NEGLIGIBLE, unit_columns

LOG_MOTION = "log_mean_fd"
#: Millimetres of mean displacement that are as good as none.
STILL = 0.01


@dataclass(frozen=True)
class Term:
    name: str
    """The covariate's name, or that of a product such as `site × visit`."""
    covariate: str
    values: Floats
    """The contrast's rows × regressors."""


def model_terms(contrast: Contrast, covariates: list[str]) -> list[Term]:
    """The covariates, followed for an interaction by their products with its two factors."""
    terms = [Term(name, name, covariate_values(contrast, name)) for name in covariates]
    if len(contrast.comparisons) == 1 or not terms:
        return terms
    first, second = contrast.comparisons
    products = [
        *_products(contrast, terms, first, second),
        *_products(contrast, terms, second, first),
    ]
    return terms + products


def covariate_values(contrast: Contrast, name: str) -> Floats:
    if name == LOG_MOTION and name not in contrast.rows.scans:
        return np.log(np.maximum(contrast.regressors("mean_fd"), STILL))
    if name == "age" and contrast.is_within and not _varies_apart_from_time(contrast):
        # Growing older is part of what a later visit is, so it must not be taken out of it.
        return contrast.rows.first_ages[contrast.members]
    return contrast.regressors(name)


def _varies_apart_from_time(contrast: Contrast) -> bool:
    """Whether all that is tested within subjects is a score that some gain and others lose.

    Such a score, unlike the number of the visit, can be told apart from growing older.
    """
    ageing = np.nan_to_num(contrast.deviations(contrast.regressors("age")))
    for each in (each for each in contrast.comparisons if each.factor.is_within):
        if each.levels:
            return False
        change = contrast.deviations(_columns(contrast, each))
        by_subject = np.bincount(contrast.subjects, (change * ageing)[:, 0])
        if not by_subject.min() < -NEGLIGIBLE < NEGLIGIBLE < by_subject.max():
            return False
    return True


def _products(
    contrast: Contrast, terms: list[Term], factor: Comparison, other: Comparison
) -> Iterator[Term]:
    """The products with ``other`` of whatever could stand in for ``factor``.

    If the groups differ in age, then age × visit would pass for group × visit. In the same way a
    curved effect of age would pass for group × age, so a score is also multiplied by itself.
    """
    by, name = _columns(contrast, other), other.factor.column
    tested = _part_that_varies_like(factor, contrast, _columns(contrast, factor))
    # Ordinary ANCOVA of a change: what a person starts with may predict their change.
    compares_changes = other.factor.is_within and not factor.factor.is_within
    units = len(tested) if factor.factor.is_within else len(np.unique(contrast.subjects))
    for term in [*terms, *([] if other.levels else [Term(name, name, by)])]:
        values = _part_that_varies_like(factor, contrast, term.values)
        is_lasting = not _part_within(contrast, term.values).size
        # An imbalance within one standard error cannot raise the false findings above about 5%.
        is_imbalanced = (np.abs(values.T @ tested) > units**-0.5).any()
        if values.size and (is_imbalanced or (compares_changes and is_lasting)):
            products = (values[:, :, None] * by[:, None, :]).reshape(len(by), -1)
            yield Term(f"{term.name} × {name}", term.covariate, products)


def _columns(contrast: Contrast, comparison: Comparison) -> Floats:
    return comparison.columns(contrast.rows)[0][contrast.members]


def _part_that_varies_like(factor: Comparison, contrast: Contrast, values: Floats) -> Floats:
    """Unit columns: changes within subjects if the factor has them, else subjects' means."""
    if factor.factor.is_within:
        return _part_within(contrast, values)
    columns = unit_columns(values)
    return _without_rounding(columns - contrast.deviations(columns))


def _part_within(contrast: Contrast, values: Floats) -> Floats:
    return _without_rounding(contrast.deviations(unit_columns(values)))


def _without_rounding(parts: Floats) -> Floats:
    return unit_columns(parts[:, np.linalg.norm(parts, axis=0) > NEGLIGIBLE])
