"""The contrasts as figures show them: which, in what colour, and under what name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.study import Study
from dynconn.figures.groups import Groups
from dynconn.figures.style import PALETTE, colours, wrap

NO_TESTS = "No contrast could be tested."
PER_UNIT = {
    "slope": "A slope is per unit of its score.",
    "trend": "A trend is per step from one level to the next.",
}
#: More rows of panels than this do not fit a page.
MAX_CONTRASTS = 5


def with_effect(tests: pd.DataFrame) -> pd.DataFrame:
    """Without the omnibus tests, which have no effect, and what could not be tested."""
    return tests[tests["effect"].notna() & tests["p"].notna()]


def family_tests(study: Study, *families: str) -> pd.DataFrame:
    """The tests of these families that have an effect, with the main contrast first."""
    tests = _tests(study)
    return in_asked_order(study, with_effect(tests[tests["family"].isin(families)]))


def in_asked_order(study: Study, tests: pd.DataFrame) -> pd.DataFrame:
    """Rows by contrast, in the order in which the settings ask for the contrasts."""
    places = _contrasts(study).index.get_indexer(tests["contrast"])
    return tests.iloc[places.argsort(kind="stable")]


def is_primary(tests: pd.DataFrame) -> pd.Series:
    return tests.reindex(columns=["q_primary"])["q_primary"].notna()


def marks_explained(tests: pd.DataFrame, finding: str, exploratory: str) -> Iterator[str]:
    """A caption's sentences on the marks of the tests that survive, such as "A star"."""
    passes, primary = survives(tests), is_primary(tests)
    if (passes & primary).any():
        yield f"{finding} marks a finding: a primary test with q < {SIGNIFICANT}."
    if (passes & ~primary).any():
        yield f"{exploratory} marks an exploratory test with a family q below {SIGNIFICANT}."
    if not passes.any():
        yield "No test survives correction for the false discovery rate."


def survives(tests: pd.DataFrame) -> pd.Series:
    """By the q that findings rest on, or by its family q if a test is exploratory."""
    return tests.get("q_primary", tests["q"]).fillna(tests["q"]) < SIGNIFICANT


class Shown:
    """The part of a table of tests that a figure has room for.

    Iterating gives each contrast's name, colour and tests, as ``Groups.split`` does for groups.
    """

    def __init__(self, study: Study, tests: pd.DataFrame, limit: int = MAX_CONTRASTS) -> None:
        self.study, self.tests = study, tests
        #: What was left out, for the figure's footnote.
        self.remark = ""
        self.contrasts = self.keep("contrast", limit)

    def keep(self, column: str, limit: int) -> list[str]:
        """Keep the tests of up to ``limit`` values of a column, and return those in their order.

        They are the values with the smallest p. The first contrast is the main question, and is
        kept whatever its p.
        """
        smallest = self.tests.groupby(column, sort=False)["p"].min().fillna(1)
        chosen = "those with the smallest p"
        if column == "contrast":
            smallest.iloc[:1] = -1
            chosen = f"the first, and {chosen}" if limit > 1 else "the first"
        names = list(smallest.index[smallest.rank(method="first") <= limit])
        self.tests = self.tests[self.tests[column].isin(names)]
        if len(smallest) > limit:
            shown = f"{limit} of {len(smallest)} {column}s {'are' if limit > 1 else 'is'} shown"
            self.remark = f"{self.remark} {shown}: {chosen}.".strip()
        return names

    def __iter__(self) -> Iterator[tuple[str, str, pd.DataFrame]]:
        for name in self.contrasts:
            colour = contrast_colours(self.study, self.contrasts)[name]
            yield name, colour, self.tests[self.tests["contrast"] == name]

    def units_explained(self, in_sds: bool = False) -> str:
        """A caption's sentences on the contrasts whose effect is no difference."""
        kinds = set(_contrasts(self.study).loc[self.contrasts, "kind"])
        sentences = {"slope": "A slope is per SD of its score."} if in_sds else PER_UNIT
        return " ".join(sentence for kind, sentence in sentences.items() if kind in kinds)


def clearest_rows(study: Study, tests: pd.DataFrame, limit: int) -> pd.DataFrame:
    """The first rows of a table that runs from the clearest down, but never without the main
    contrast's clearest."""
    main = in_asked_order(study, tests).index[:1]
    return tests[tests.index.isin(main.append(tests.index).unique()[:limit])]


def contrast_colours(study: Study, shown: Sequence[str] = ()) -> dict[str, str]:
    """A contrast has the colour of the group that it is about, or else one that no group has.

    Where there are too many to tell apart, only those that a figure has ``shown`` get a colour.
    """
    groups = Groups.of(study).colours
    levels = _contrasts(study).query("kind != 'omnibus' and status == 'tested'")["level"]
    if levels.is_unique and levels.isin(list(groups)).all():
        return {name: groups[level] for name, level in levels.items()}
    if shown and len(groups) + len(levels) > len(PALETTE):
        return dict(zip(shown, PALETTE[::-1], strict=False))
    palette = list(colours(map(str, range(len(groups) + len(levels)))).values())
    return dict(zip(levels.index, palette[len(groups) :], strict=True))


def contrast_title(study: Study, contrast: str, width: int = 100) -> str:
    """A contrast's name, its subjects and what a positive effect means, in lines of ``width``."""
    tests = _tests(study)
    tests = tests[tests["contrast"] == contrast].reindex(columns=["n", "n_paired"])
    name, subjects = wrap(contrast, width, lines=1), tests["n_paired"].fillna(tests["n"]).max()
    paired = " paired" if tests["n_paired"].notna().any() else ""
    sample = [f"n = {subjects:,.0f}{paired}"] if pd.notna(subjects) else []
    positive = _contrasts(study).loc[contrast, "positive"]
    meaning = [f"positive: {positive}"] if pd.notna(positive) else []
    if not sample and not meaning:
        return name
    if len(one_line := f"{name} ({'; '.join([*sample, *meaning])})") <= width:
        return one_line
    heading = ", ".join([name, *sample])
    lines = [heading] if len(heading) <= width else [name, *sample]
    return "\n".join([*lines, *(wrap(text, width, lines=3) for text in meaning)])


# Most figures ask for these two tables, some of them once for every panel.
@lru_cache(maxsize=1)
def _tests(study: Study) -> pd.DataFrame:
    return study.table("statistics/tests")


@lru_cache(maxsize=1)
def _contrasts(study: Study) -> pd.DataFrame:
    """The table of contrasts, by name. Results that have none give only the names."""
    if study.has("statistics/contrasts"):
        return study.table("statistics/contrasts").set_index("contrast")
    unknown = {"kind": None, "status": "tested", "level": None, "positive": None}
    return pd.DataFrame(unknown, _tests(study)["contrast"].unique())
