"""What the settings ask to be tested, checked against the scans that there are."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dynconn.cohort.inputs.values import category_key
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError, listing

MIN_GROUP_SIZE = 3
MAX_LEVELS = 30
#: After the setting `control`, the levels that are the reference unless another is named.
BASELINES = ("pre", "before", "baseline", "placebo", "sham")


@dataclass(frozen=True)
class Factor:
    """A tested column."""

    column: str
    levels: tuple[str, ...]
    """A category's levels, the reference first; none for a score."""
    values: pd.Series
    """By scan: the level or the score. Missing for a scan that takes no part."""
    is_within: bool
    left_out: dict[str, str]
    """The subjects none of whose scans take part, with the reason."""
    ordered: tuple[str, ...] = ()
    """The levels that ``statistics.levels`` lists, in that order."""


def chosen_scans(roster: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The rows of the roster that `statistics.subset` keeps."""
    tests = settings.statistics
    if absent := [name for name in tests.named_columns if name not in roster]:
        raise InputError(f"`statistics` names {listing(absent)}, which no scan has. Add a column.")
    kept = pd.Series(True, roster.index)
    for column, wanted in tests.subset.items():
        values = as_levels(roster.index.to_series() if column == "scan" else roster[column])
        listed = [wanted] if isinstance(wanted, str) else wanted
        kept &= values.isin([_spelled(level, values, column, "subset") for level in listed])
    if not kept.any():
        raise InputError("No scan meets all of `statistics.subset`. Ask for less.")
    if tests.cluster:
        clusters = roster[kept].groupby("subject")[[tests.cluster]].nunique()[tests.cluster]
        if divided := list(clusters.index[clusters > 1]):
            raise InputError(
                f"`statistics.cluster` is {tests.cluster}, which differs between the scans of "
                f"{listing(divided)}. Give all of a subject's scans the same {tests.cluster}."
            )
    return roster if kept.all() else roster[kept]


def tested_factors(
    roster: pd.DataFrame, scans: pd.DataFrame, settings: Settings
) -> dict[str, Factor]:
    """Each tested column among ``scans``, the chosen rows of ``roster``."""
    tests = settings.statistics
    references = {
        column: _spelled(level, as_levels(roster[column]), column, "reference")
        for column, level in tests.reference.items()
    }
    for column, listed in tests.levels.items():
        for level in listed:
            _spelled(level, as_levels(roster[column]), column, "levels")
    factors = {}
    for column in tests.tested_columns:
        if column not in scans:
            raise InputError(f"`statistics.variable` cannot be {column}. Name a sheet's column.")
        values = scans[column]
        levels: tuple[str, ...] = ()
        if values.dtype.kind not in "iuf" or column in (*references, *tests.levels, "group", "tr"):
            values = as_levels(values)
            levels = _reference_first(values, references.get(column), settings)
        # By default a cohort may have one group or none, and then has no tests.
        is_default = tests.terms == [("group",)] and not tests.subset
        if not is_default and values.nunique() < 2:
            found = "is not known for any" if values.isna().all() else "is the same in every"
            raise InputError(
                f"`statistics.variable` names {column}, which {found} scan that is tested. "
                f"Test another column{', or widen `statistics.subset`' if tests.subset else ''}."
            )
        ordered = tuple(_among(tests.levels.get(column, []), levels))
        factors[column] = replace(
            _factor(column, levels, values, scans["subject"]), ordered=ordered
        )
    return factors


def as_levels(column: pd.Series) -> pd.Series:
    """A column as text, so that the visits 1 and 2 are the levels "1" and "2"."""
    if column.dtype.kind not in "iuf":
        return column.map(str, na_action="ignore") if column.dtype.kind == "b" else column
    digits = 3 if column.name == "tr" else 15
    return column.map({value: f"{value:.{digits}g}" for value in column.dropna().unique()})


def _spelled(level: str, values: pd.Series, column: str, setting: str) -> str:
    """The level that a setting names, as the sheet spells it."""
    present = {category_key(name): name for name in sorted(values.dropna().unique())}
    if category_key(level) not in present:
        raise InputError(
            f"`statistics.{setting}` gives {column} as {level!r}, which no included scan has. "
            + (f"Choose from {listing(present.values())}." if present else f"Fill in {column}.")
        )
    return str(present[category_key(level)])


def ordered_levels(values: pd.Series, settings: Settings) -> list[str]:
    """The levels that a column has, in the order in which every table and figure shows them.

    Those in ``statistics.levels`` come first, as listed. Without that setting the reference level
    does. The rest follow in alphabetical order. The column is known by ``values.name``.
    """
    levels = sorted(as_levels(values).dropna().unique(), key=_natural_order)
    column, tests = str(values.name), settings.statistics
    usual = [tests.reference.get(column, settings.control), *BASELINES]
    first = _among(tests.levels.get(column, []), levels) or _among(usual, levels)[:1]
    return list(dict.fromkeys([*first, *levels]))


def _among(names: Iterable[str], levels: Iterable[str]) -> list[str]:
    """The levels that have these names, in the order of the names and as the sheet spells them."""
    by_key = {category_key(level): level for level in levels}
    return [by_key[key] for key in map(category_key, names) if key in by_key]


def _reference_first(values: pd.Series, named: str | None, settings: Settings) -> tuple[str, ...]:
    column, levels = values.name, ordered_levels(values, settings)
    if column == "group" and settings.statistics.needs_control:
        return tuple(dict.fromkeys([settings.control, *levels]))
    if len(levels) > MAX_LEVELS:
        raise InputError(
            f"`statistics.variable` names {column}, which has {len(levels)} levels, and at most "
            f"{MAX_LEVELS} can be compared. Choose some with `statistics.subset`."
        )
    if named is not None and named not in levels:
        raise InputError(
            f"`statistics.subset` leaves no scan whose {column} is {named!r}, which is the "
            "`statistics.reference`. Change one of the two."
        )
    reference = _among([named or settings.control], levels) if named or column == "group" else []
    return tuple(dict.fromkeys([*reference, *levels]))


def _natural_order(level: str) -> str:
    """Puts week2 before week12."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), level.casefold())


def _factor(column: str, levels: tuple[str, ...], values: pd.Series, subjects: pd.Series) -> Factor:
    """Finds whether the column changes within subjects. Its values are never averaged."""
    people, names = pd.factorize(subjects, sort=True)
    codes, distinct = pd.factorize(values)
    pairs = np.unique((people * len(distinct) + codes)[codes >= 0])
    counts = np.bincount(pairs // max(len(distinct), 1), minlength=len(names))
    changing = names[counts > 1]
    left_out = dict.fromkeys(names[counts == 0], f"no {column}")
    if len(changing) >= MIN_GROUP_SIZE or len(changing) > (counts == 1).sum():
        return Factor(column, levels, values, True, left_out)
    left_out |= dict.fromkeys(changing, f"their {column} changes, unlike that of the others")
    values = values.mask(counts[people] > 1)
    if not levels:
        # A score that is given for one scan holds for the subject.
        values = values.groupby(subjects).transform("first")
    return Factor(column, levels, values, False, left_out)
