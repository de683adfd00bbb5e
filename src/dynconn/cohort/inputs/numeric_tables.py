"""The user's tables of numbers: features with a row a scan, and regressors with a row a frame."""

import re
from itertools import pairwise
from pathlib import Path

import pandas as pd

from dynconn.cohort.inputs.cells import Row, read_rows
from dynconn.cohort.inputs.checks import check_bytes
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import Columns
from dynconn.cohort.inputs.series.margins import INDEX_HEADING, TIME_HEADING
from dynconn.cohort.inputs.tables import MAX_TITLE_ROWS, Table, as_table, exact_key, read_table
from dynconn.cohort.inputs.values import (
    heading_key,
    is_missing,
    looks_numeric,
    to_number,
    without_unit,
)
from dynconn.cohort.inputs.variables import Variables
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError

MAX_REGRESSORS = 100


def read_features(path: str | Path, settings: Settings) -> pd.DataFrame:
    """A table's numeric columns, indexed by its column ``scan``. Columns of text are left out."""
    remedy = "Add one with each scan's name, as cohort/scans.tsv has it."
    table = read_table(path, ["scan", settings.columns.get("scan", "scan")], remedy)
    first: dict[str, str] = {}
    for entry in table.entries:
        name = entry.cells[table.key]
        if not name:
            table.problems.append(f"{entry.where} names no scan. Name it, or delete the row.")
        elif first.setdefault(name, entry.where) != entry.where:
            table.problems.append(
                f"{entry.where} lists {name} again, after {first[name]}. Keep one row."
            )
    headings = [h for h in table.headings if table.key not in (exact_key(h), heading_key(h))]
    numbers = _numeric_columns(table, headings, settings)
    return numbers.set_axis(pd.Index(list(first), name="scan")).dropna(axis="columns", how="all")


def read_regressors(path: str | Path, settings: Settings) -> pd.DataFrame:
    """A table's numeric columns, without any that only count the frames or give their time."""
    rows = _from_header_on(path, read_rows(path, spaces=True))
    table = as_table(str(path), rows, [max(rows[0].cells, key=len)], "")
    headings = [heading for heading in table.headings if not _counts_frames(table, heading)]
    if len(headings) > MAX_REGRESSORS:
        raise InputError(
            f"{path} has {len(headings)} columns, and the limit is {MAX_REGRESSORS}. Keep those "
            "that you want to test."
        )
    return _numeric_columns(table, headings, settings)


def _counts_frames(table: Table, heading: str) -> bool:
    key = heading_key(without_unit(heading))
    if key in ("volume", "vol"):
        # This may as well be a film's loudness.
        numbers = [to_number(entry.cells[heading_key(heading)]) or 0 for entry in table.entries]
        return 2 * sum(after == before + 1 for before, after in pairwise(numbers)) > len(numbers)
    return bool(TIME_HEADING.fullmatch(key) or (INDEX_HEADING.fullmatch(key) and key != "x"))


def _from_header_on(path: str | Path, rows: list[Row]) -> list[Row]:
    """The header is the last row above the first that holds a number or a missing value."""
    is_data = (
        any(cell and (looks_numeric(cell) or is_missing(cell)) for cell in row.cells)
        for row in rows[:MAX_TITLE_ROWS]
    )
    start = next((place for place, found in enumerate(is_data) if found), 0)
    if not start:
        raise InputError(
            f"{path} needs a header that names each quantity, such as `engagement`, and below it "
            "a row of numbers for each frame."
        )
    # A second row of as many words is one of units, and is then reported as holding no numbers.
    while start > 1 and 1 < rows[start - 1].filled <= rows[start - 2].filled:
        start -= 1
    header, body = rows[start - 1], rows[start:]
    if set(body[0].cells) <= {"", "-", "–"}:
        raise InputError(
            f"{path}, row {body[0].number} may be a row of units or a frame without values. "
            "Delete it, or write n/a."
        )
    if max(len(row.cells) for row in body) == 1 or len(header.cells) == 1:
        # In a single column, a space in the heading and a decimal comma are no delimiters.
        joined = (",".join(row.cells) for row in body)
        if all(re.fullmatch(r"[^,]*(,[0-9]+([eE][-+]?[0-9]+)?)?", cell) for cell in joined):
            header = Row(header.number, [" ".join(header.cells)])
            body = [Row(row.number, [",".join(row.cells)]) for row in body]
    return [header, *body]


def _numeric_columns(table: Table, headings: list[str], settings: Settings) -> pd.DataFrame:
    # Of all the settings about columns, only `missing_values` applies to such a table.
    columns = Columns({}, Columns.of(settings).missing)
    variables = Variables.of_table(table, columns)
    numbers = {
        heading: variables.amounts(heading, signed=True)
        for heading in headings
        if variables.is_numeric(heading)
    }
    columns.problems += [*table.repeats(columns.used), *check_bytes(variables.records, {table.key})]
    if not (numbers and table.entries):
        columns.problems.append(
            f"{table.path} has no column of numbers. Add one for each quantity."
        )
    raise_any(columns.problems)
    return pd.DataFrame(numbers, dtype=float)
