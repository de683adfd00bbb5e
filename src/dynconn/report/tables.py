"""Tables as the page shows them: in words and rounded numbers, ready to search and sort."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from dynconn.core.blocks import Block, Table
from dynconn.core.formatting import capital, interval, number, p_value
from dynconn.core.study import Study
from dynconn.report.attachments import table_file
from dynconn.report.names import Names

FIRST_ROWS = 12
# A table that is only a little longer is shown whole.
SHORT_TABLE = 19
LONG_TEXT = 28
#: A table with more cells than this has only its first rows in the page. The tests get more.
MAX_CELLS, MAX_CELLS_OF_TESTS = 80_000, 600_000
#: The letters that fit across a printed page at 7 points.
PRINTED_LETTERS = 105
#: Text that sorts by its first number, such as "0.25 ± 0.03".
STARTS_WITH_NUMBER = re.compile(r"−?[\d.,]+(e−?\d+)?\s±\s|n/a|$")
SERIES = {
    "observed": "scans",
    "phase": "phase surrogates",
    "observed_minus_phase": "scans − surrogates",
    "edge_count": "edge-count surrogates",
}
HEADINGS = {
    "feature": "measure",
    "tr": "TR (s)",
    "mean_fd": "mean FD (mm)",
    "n_scans": "scans",
    "f": "F",
    "q_primary": "q",
    "n_paired": "n paired",
    "detectable_d": "detectable d",
    "detectable_d_primary": "d detectable as a finding",
    "p_familywise": "family-wise p",
    "t_plain": "plain t",
    "p_plain": "plain p",
    "q_plain": "plain family q",
    "spearman_brown": "Spearman–Brown",
    "retest_icc": "retest ICC",
    "chance_ap": "chance AP",
} | {name: name.upper() for name in ("auroc", "ap", "mcc", "icc", "sd", "se", "ks", "kl")}


@dataclass(frozen=True)
class Column:
    heading: str
    meaning: str
    style: str
    """`number`, `long` for text that needs room, or nothing."""
    texts: list[str]
    """The distinct texts."""
    places: list[int]
    """For each row, the place of its text."""

    @property
    def letters(self) -> int:
        """The least width that it needs: its longest word, where it cannot break anywhere."""
        words = [*self.heading.split(), *(w for text in self.texts for w in text.split(" "))]
        return LONG_TEXT // 2 if self.style == "long" else max(map(len, words))

    @cached_property
    def width(self) -> int:
        """The letters that it gets on paper, in a table whose rows wrap."""
        return max(self.letters, min(max(map(len, self.texts)), LONG_TEXT * 3 // 4))


@dataclass(frozen=True)
class ShownTable(Block):
    title: str
    file: str | None
    columns: list[Column]

    @property
    def length(self) -> int:
        return len(self.columns[0].places)

    @property
    def letters(self) -> int:
        """The least width of a row, from which print takes its size of type."""
        return sum(column.letters + 1 for column in self.columns)

    @property
    def is_wide(self) -> bool:
        return self.letters > PRINTED_LETTERS

    @property
    def is_long(self) -> bool:
        return self.length > SHORT_TABLE

    @property
    def first_rows(self) -> Iterator[list[tuple[str, Column]]]:
        """The text and column of the cells that show before anything is searched."""
        for row in range(FIRST_ROWS if self.is_long else self.length):
            yield [(column.texts[column.places[row]], column) for column in self.columns]

    @property
    def saved_as(self) -> str:
        return "_".join(re.findall(r"\w+", self.title.lower())[:6]) + ".csv"

    @cached_property
    def json(self) -> str:
        columns = [
            {"style": c.style, "width": c.width, "texts": c.texts, "places": c.places}
            for c in self.columns
        ]
        return htmlsafe_json_dumps(columns, separators=(",", ":"), ensure_ascii=False)


def show_table(study: Study, words: Names, table: Table) -> ShownTable | None:
    """None where there is nothing to list."""
    file = table_file(study, table.source) if table.source else None
    if table.source and not file:
        return None
    rows = study.table(str(table.source)) if table.rows is None else table.rows
    cells = MAX_CELLS_OF_TESTS if table.source == "statistics/tests" else MAX_CELLS
    title, most = table.title, cells // max(len(table.columns or rows.columns), 1)
    if len(rows) > most:
        title = f"{title.rstrip('.')}: the first {number(most)} of {number(len(rows))} rows"
    rows = in_words(rows.head(most), words).dropna(axis="columns", how="all")
    described = study.metadata(table.source)["columns"] if table.source else {}
    # In a table of group tests, "q" is kept for the correction that findings rest on.
    headings = HEADINGS | ({"q": "family q"} if {"q_plain", "q_primary"} & {*described} else {})
    headings |= dict(table.columns) if isinstance(table.columns, Mapping) else {}
    names = [name for name in table.columns or rows.columns if name in rows]
    columns = []
    for name in names:
        heading = headings.get(name, name if " " in name else name.replace("_", " "))
        meaning = described.get(name, {}).get("description", "")
        if name in described and name.endswith("_low") and (high := f"{name[:-4]}_high") in rows:
            ends = pd.Series(map(interval, rows[name], rows[high]))
            columns.append(_column("95% interval", "", ends, "number"))
        elif not (name.endswith("_high") and f"{name[:-5]}_low" in names and name in described):
            columns.append(_column(heading, meaning, *_texts(rows[name])))
    return ShownTable(title, file, columns) if columns else None


def in_words(rows: pd.DataFrame, names: Names) -> pd.DataFrame:
    """The table with the page's own words for its features, contrasts, families and methods."""
    if "feature" in rows and ("family" in rows or "method" in rows):
        families = rows["family"] if "family" in rows else rows["method"].map(names.summary_family)
        keys = list(zip(families.fillna(""), rows["feature"].fillna(""), strict=True))
        labels = {key: capital(names.measure(*key).label) for key in set(keys)}
        rows = rows.assign(feature=[labels[key] for key in keys])
    words: dict[str, Callable[[str], str]] = {
        "contrast": names.contrast,
        "family": names.family,
        "method": names.analysis,
        "series": lambda name: SERIES.get(name, name),
    }
    return rows.assign(
        **{
            column: rows[column].map({name: word(name) for name in rows[column].dropna().unique()})
            for column, word in words.items()
            if column in rows
        }
    )


def _texts(values: pd.Series) -> tuple[pd.Series, str]:
    if values.dtype.kind in "iuf":
        is_p = values.dtype.kind == "f" and re.fullmatch(r"[pq](_\w+)?|\w+_[pq]", str(values.name))
        return values.astype(object).map(p_value if is_p else number), "number"
    texts = values.astype(object).map(_as_text)
    if texts.str.contains("±").any() and all(map(STARTS_WITH_NUMBER.match, texts.unique())):
        return texts, "number"
    return texts, "long" if texts.str.len().max() > LONG_TEXT else ""


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if pd.isna(value) else number(value)


def _column(heading: str, meaning: str, texts: pd.Series, style: str) -> Column:
    places, distinct = pd.factorize(texts)
    return Column(heading, meaning, style, list(distinct), places.tolist())
