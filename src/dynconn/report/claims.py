"""What a contrast's result says, in words, for every design."""

import re
from dataclasses import dataclass, fields
from typing import Self

import pandas as pd

from dynconn.core.formatting import capital, count, in_sentence, listed, span

# A label's subject ends at its first preposition: "Changes of state", "Time in state 2".
PREPOSITION = re.compile(r" (?:a|an|at|between|from|in|of|per|to|with|within) | \(")


@dataclass(frozen=True)
class WordedContrast:
    """A row of ``statistics/contrasts``. A score has no level."""

    contrast: str
    kind: str
    design: str
    column: str
    level: str | None = None
    reference: str | None = None
    by: str | None = None
    by_level: str | None = None
    by_reference: str | None = None
    cluster: str | None = None
    trend: str | None = None
    """The ordered levels, such as "awake < light < deep". In a trend they count as a score."""
    status: str = "tested"

    @classmethod
    def of(cls, row: pd.Series) -> Self:
        return cls(**row.reindex([field.name for field in fields(cls)]).dropna())

    @property
    def is_within(self) -> bool:
        return self.design == "within"

    @property
    def title(self) -> str:
        """Such as "deep against awake"."""
        if self.by:
            return " × ".join(self._factors)
        if self.level:
            return f"{self.cell(self.level)} against {self.cell(self.reference)}"
        if self.trend:
            return f"trend over {self.column} ({self.trend})"
        return f"{self.column}, all levels" if self.kind == "omnibus" else self.column

    @property
    def question(self) -> str:
        """What is tested, such as "the difference between deep and awake"."""
        if self.by:
            return f"the interaction of {' with '.join(self._factors)}"
        if self.trend:
            return f"the trend {self._steps}"
        if self.kind == "slope":
            return f"the slope on {self.column}"
        return f"the difference {self._levels}"

    @property
    def effect(self) -> str:
        """What the effect is, such as "difference" or "slope"."""
        if not self.by:
            return "difference" if self.level else "trend" if self.trend else "slope"
        if self.level and self.by_level:
            return "difference of differences"
        return "difference of slopes" if self.level or self.by_level else "interaction"

    @property
    def per_unit(self) -> str:
        """What follows the unit of a slope, such as " per unit of age"."""
        factors = [(self.column, self.level), *[(self.by, self.by_level)] * bool(self.by)]
        scores = [str(column) for column, level in factors if level is None]
        unit = "unit" if not self.trend else "step" if len(scores) == 1 else "step or unit"
        return "".join(f" per {unit} of {column}" for column in scores)

    def sample(self, tests: pd.DataFrame) -> str:
        """The subjects on whom these tests of the contrast rest, as a range where that varies.

        Within subjects, these are only the ones who can be compared with themselves.
        """
        if tests["n"].isna().all():
            return count(0, "subject")
        sizes = tests[["n", "n_paired", "n_level", "n_reference"]].astype("Int64").apply(span)
        if self.is_within and tests["n_paired"].notna().any():
            whole = "" if sizes["n_paired"] == sizes["n"] else f" of {sizes['n']}"
            is_pair = self.kind == "difference"
            what = "scanned at both levels" if is_pair else "compared with themselves"
            return f"{sizes['n_paired']}{whole} subjects {what}"
        if self.kind == "difference" and tests["n_level"].notna().any():
            return f"{sizes['n_level']} and {sizes['n_reference']} subjects"
        return f"{sizes['n']} subjects"

    def cell(self, level: str | None, by_level: str | None = None) -> str:
        """A level, or a cell of an interaction."""
        factors = ((self.column, level), (str(self.by), by_level))
        return ", ".join(_level(column, name) for column, name in factors if pd.notna(name))

    def claim(self, label: str, effect: float, past: bool = False) -> str:
        """What a significant test of this measure shows, as a sentence without its full stop."""
        measure, up = in_sentence(label), bool(effect > 0)

        def verb(singular: str, plural: str, then: str, subject: str = label) -> str:
            return then if past else plural if _is_plural(subject) else singular

        def moves(subject: str) -> str:
            forms = ("rises", "rise", "rose") if up else ("falls", "fall", "fell")
            return verb(*forms, subject)

        if self.kind == "omnibus":
            return self.differs(measure, past, _is_plural(label))
        first = (self.column, self.level, self.reference)
        second = (str(self.by), self.by_level, self.by_reference)
        if not self.by and self.level:
            is_ = verb("is", "are", "were" if _is_plural(label) else "was")
            return capital(f"{measure} {is_} {'higher' if up else 'lower'} {_than(*first)}")
        if not self.by:
            within = " within subjects" if self.is_within else ""
            along = self._steps if self.trend else f"with {self.column}"
            return capital(f"{measure} {moves(label)} {along}{within}")
        more = f"{'was' if past else 'is'} more {'positive' if up else 'negative'}"
        if self.level and self.by_level:
            difference = f"{self.cell(self.level)} − {self.cell(self.reference)}"
            return f"The difference {difference} in {measure} {more} {_than(*second)}"
        if self.level:
            return f"The slope of {measure} on {self.by} {more} {_than(*first)}"
        if self.by_level:
            return f"The slope of {measure} on {self.column} {more} {_than(*second)}"
        return f"The slope of {measure} on {self.column} {moves('slope')} with {self.by}"

    def differs(self, subject: str, past: bool = False, is_plural: bool = False) -> str:
        """What a significant test without a direction shows, without a full stop."""
        forms, rest = ("differs", "differ", "differed"), self._levels
        if self.by:
            forms, rest = ("depends", "depend", "depended"), f"on {self.question}"
        elif self.kind in ("slope", "trend"):
            forms = ("changes", "change", "changed")
            rest = self._steps if self.trend else f"with {self.column}"
        return capital(f"{subject} {forms[2 if past else is_plural]} {rest}")

    def no_claim(self, measures: str) -> str:
        """That tests were not significant, which does not say that the effect is absent."""
        if self.by:
            return f"No clear effect of {self.question} on {measures}"
        if self.trend:
            return f"No clear trend in {measures} {self._steps}"
        if self.kind == "slope":
            return f"No clear association of {measures} with {self.column}"
        return f"No clear difference in {measures} {self._levels}"

    @property
    def _steps(self) -> str:
        """Such as "from awake through light to deep"."""
        first, *between, last = (self.cell(level) for level in str(self.trend).split(" < "))
        return f"from {first} through {listed(between)} to {last}"

    @property
    def _levels(self) -> str:
        if self.kind == "omnibus":
            return f"among the levels of {self.column}"
        return f"between {self.cell(self.level)} and {self.cell(self.reference)}"

    @property
    def _factors(self) -> list[str]:
        return [
            f"{column} ({level} against {reference})" if level else str(column)
            for column, level, reference in (
                (self.column, self.level, self.reference),
                (self.by, self.by_level, self.by_reference),
            )
        ]


def _is_plural(label: str) -> bool:
    return bool(re.search(r"[^siu]s$", PREPOSITION.split(label)[0]))


def _level(column: str, level: str | None) -> str:
    """A level such as "2" or "F" says nothing without its column."""
    return str(level) if re.search(r"[^\W\d_]{2}", str(level)) else f"{column} {level}"


def _than(column: str, level: str | None, reference: str | None) -> str:
    return f"in {_level(column, level)} than in {_level(column, reference)}"
