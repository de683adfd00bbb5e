"""Who is compared with whom: the contrasts that a tested variable gives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from dynconn.core.settings.model import Settings
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.statistics.factors import Factor
from dynconn.statistics.rows import Rows, run_means


@dataclass(frozen=True)
class Comparison:
    """What a contrast asks of one column: levels against a reference, a trend or a slope."""

    factor: Factor
    levels: tuple[str, ...] = ()
    """The reference first; none for a score."""
    is_trend: bool = False
    """Whether the levels are tested as equal steps, in their order."""

    @property
    def name(self) -> str:
        if self.is_trend:
            return f"{self.factor.column} trend"
        return "-".join(self.levels[::-1]) if len(self.levels) == 2 else self.factor.column

    @property
    def spoken_levels(self) -> list[str]:
        """The levels as a sentence needs them: `visit 2` for a bare 2."""
        return [f"{self.factor.column} {n}" if n[:1].isdigit() else n for n in self.levels]

    def columns(self, rows: Rows) -> tuple[Floats, int]:
        """Rows × regressors, and how many of them, from the first, are tested.

        Within subjects, the levels that are not compared stay in the model: a subject who lacks
        one of the two still tells how each differs from a third.
        """
        values = rows.values[self.factor.column]
        if not self.levels:
            scores = values.astype(float)[:, None]
            return scores - scores.mean(), 1
        others = [level for level in self.factor.levels if level not in self.levels]
        tested = [values == level for level in self.levels[1:]]
        if self.is_trend:
            tested = [sum(step * is_at for step, is_at in enumerate(tested, 1))]
        implied = [values == level for level in others if self.factor.is_within]
        return np.array(tested + implied, float).T, len(tested)


@dataclass(frozen=True, eq=False)
class Contrast:
    name: str
    comparisons: tuple[Comparison, ...]
    """One, or the two of an interaction."""
    cluster: str | None
    rows: Rows
    members: Ints
    """The rows that take part. Every array below has one entry for each of them."""
    tested: Floats
    """The regressors that are tested: one, or several for an omnibus test."""
    implied: Floats
    """The regressors that must be in the model too: main effects, and the other levels."""
    cells: Ints
    """The place of the row's levels in ``cell_levels``, or -1 if they are not compared."""
    left_out: dict[str, str]
    """The subjects who were left out, each with the reason."""

    @property
    def columns(self) -> list[str]:
        return [comparison.factor.column for comparison in self.comparisons]

    @property
    def variable(self) -> str:
        return ":".join(self.columns)

    @property
    def kind(self) -> str:
        if self.tested.shape[1] > 1:
            return "omnibus"
        if len(self.comparisons) > 1:
            return "interaction"
        if self.comparisons[0].is_trend:
            return "trend"
        return "difference" if self.comparisons[0].levels else "slope"

    @cached_property
    def is_within(self) -> bool:
        return any(comparison.factor.is_within for comparison in self.comparisons)

    @property
    def is_clustered(self) -> bool:
        """Whether some rows are not independent of each other."""
        return self.is_within or self.cluster is not None

    @property
    def cell_levels(self) -> list[tuple[str | None, ...]]:
        """The combinations of levels that are compared; a score's place holds None."""
        return list(product(*(comparison.levels or (None,) for comparison in self.comparisons)))

    @property
    def names(self) -> pd.Index:
        """Each row's subject, followed in a within-subject design by its level."""
        return pd.Index(self.rows.names[self.members], name="subject")

    @property
    def labels(self) -> pd.Series:
        """For a difference, by ``names``: 1 at the level, and 0 at the reference."""
        return pd.Series(self.cells, self.names)

    @cached_property
    def subjects(self) -> Ints:
        return self.rows.subjects[self.members]

    @property
    def clusters(self) -> Ints:
        return self.rows.clusters[self.members]

    @cached_property
    def scores(self) -> list[Floats]:
        """The values of each tested score."""
        columns = [each.factor.column for each in self.comparisons if not each.levels]
        return [self.rows.values[column][self.members].astype(float) for column in columns]

    @cached_property
    def paired_count(self) -> int:
        """The subjects who have two rows or more among those that are compared."""
        return int((np.bincount(self.subjects[self.cells >= 0]) > 1).sum())

    @cached_property
    def cell_sizes(self) -> list[int]:
        """The subjects at each of ``cell_levels``."""
        places = range(len(self.cell_levels))
        return [len(np.unique(self.subjects[self.cells == place])) for place in places]

    def regressors(self, name: str) -> Floats:
        return self.rows.regressors(name)[self.members]

    def deviations(self, values: Floats) -> Floats:
        """The rows' values less their subject's mean."""
        return values - run_means(values, self.subjects)

    def without(self, leaving: Bools, reasons: str | Sequence[str] | None = None) -> "Contrast":
        """The contrast less some of its rows. They are recorded if reasons are given."""
        if not leaving.any():
            return self
        listed = [reasons] * int(leaving.sum()) if isinstance(reasons, str) else reasons
        gone = dict(zip(self.names[leaving], listed, strict=True)) if listed else {}
        return replace(
            self,
            members=self.members[~leaving],
            tested=self.tested[~leaving],
            implied=self.implied[~leaving],
            cells=self.cells[~leaving],
            left_out=self.left_out | gone,
        )

    def describe(self) -> dict[str, Any]:
        """The contrast's row in ``statistics/contrasts``."""
        row: dict[str, Any] = {"contrast": self.name, "variable": self.variable, "kind": self.kind}
        row["design"] = "within" if self.is_within else "between"
        headings = (("column", "reference", "level"), ("by", "by_reference", "by_level"))
        for names, each in zip(headings, self.comparisons, strict=False):
            levels = () if self.kind == "omnibus" or each.is_trend else each.levels
            row |= dict(zip(names, (each.factor.column, *levels), strict=False))
        trend = "; ".join(" < ".join(each.levels) for each in self.comparisons if each.is_trend)
        more = {"trend": trend or None, "cluster": self.cluster}
        return row | more | {"positive": self._positive_effect()}

    def _positive_effect(self) -> str | None:
        if self.kind == "omnibus":
            return None
        # A category comes before a score, and one between subjects before one within them.
        first, *rest = sorted(
            self.comparisons, key=lambda c: (len(c.levels) != 2, c.factor.is_within)
        )
        if first.is_trend:
            where = f"rises from {first.spoken_levels[0]} to {first.spoken_levels[-1]}"
        elif first.levels:
            where = f"higher in {first.spoken_levels[1]} than in {first.spoken_levels[0]}"
        else:
            where = f"rises with {first.name}"
        if not rest:
            return where
        (second,) = rest
        what = " minus ".join(second.spoken_levels[::-1]) or f"the slope on {second.name}"
        if second.is_trend:
            what = f"the trend from {second.spoken_levels[0]} to {second.spoken_levels[-1]}"
        return f"{what} is {where}" if len(first.levels) == 2 else f"{what} {where}"


def make_contrasts(
    scans: pd.DataFrame, factors: dict[str, Factor], settings: Settings
) -> list[Contrast]:
    """Every contrast of every tested variable, whether or not the data can support it."""
    tests, contrasts = settings.statistics, []
    for term in tests.terms:
        used = [factors[column] for column in term]
        rows = Rows(scans, used, tests.cluster)
        asked = list(product(*(_comparisons(factor, tests.pairs) for factor in used)))
        if tests.pairs == "all" and len(asked) > 1:
            asked.append(tuple(Comparison(factor, factor.levels) for factor in used))
        if any(_trend(factor) for factor in used):
            asked += product(*(_trend(each) or _comparisons(each, tests.pairs) for each in used))
        contrasts += [_contrast(comparisons, rows, tests.cluster) for comparisons in asked]
    # Two columns may have the same levels, such as yes and no.
    uses = Counter(contrast.name for contrast in contrasts)
    return [
        replace(c, name=f"{c.name} ({c.variable})") if uses[c.name] > 1 else c for c in contrasts
    ]


def _comparisons(factor: Factor, pairs: str) -> Iterator[Comparison]:
    if not factor.levels:
        yield Comparison(factor)
    for reference, level in combinations(factor.levels, 2):
        if pairs == "all" or reference == factor.levels[0]:
            yield Comparison(factor, (reference, level))


def _trend(factor: Factor) -> list[Comparison]:
    return [Comparison(factor, factor.ordered, True)] if len(factor.ordered) > 2 else []


def _contrast(comparisons: tuple[Comparison, ...], rows: Rows, cluster: str | None) -> Contrast:
    (columns, count), *other = (comparison.columns(rows) for comparison in comparisons)
    tested, implied = columns[:, :count], columns[:, count:]
    for by, by_count in other:
        products = columns[:, :, None] * by[:, None, :]
        is_tested = np.zeros(products.shape[1:], bool)
        is_tested[:count, :by_count] = True
        tested, implied = products[:, is_tested], np.hstack([columns, by, products[:, ~is_tested]])

    cells, elsewhere = np.zeros(len(rows), int), np.zeros(len(rows), bool)
    for each in (comparison for comparison in comparisons if comparison.levels):
        places = pd.Index(each.levels).get_indexer(rows.values[each.factor.column])
        cells = np.where((cells < 0) | (places < 0), -1, cells * len(each.levels) + places)
        elsewhere |= (places < 0) & (not each.factor.is_within)

    is_omnibus = tested.shape[1] > 1
    name = ":".join(each.factor.column if is_omnibus else each.name for each in comparisons)
    left_out = reduce(dict.__or__, (each.factor.left_out for each in comparisons))
    contrast = Contrast(
        name, comparisons, cluster, rows, np.arange(len(rows)), tested, implied, cells, left_out
    ).without(elsewhere)
    for each in comparisons:
        if each.factor.column == "group" and len(each.levels) == 2:
            contrast = _at_the_patients_sites(contrast, each.levels[1])
    return contrast


def _at_the_patients_sites(contrast: Contrast, group: str) -> Contrast:
    """Leaves out the reference group's subjects from sites where ``group`` was not scanned."""
    sites = contrast.regressors("site")
    theirs = (sites[contrast.rows.values["group"][contrast.members] == group] > 0).any(axis=0)
    elsewhere = (sites[:, theirs] == 0).all(axis=1) & theirs.any()
    return contrast.without(elsewhere, f"a control from a site without {group}")
