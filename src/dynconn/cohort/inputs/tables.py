"""Tables with a header, whose columns are found by name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dynconn.cohort.inputs.cells import Row, read_rows, refuse_several_worksheets, worksheets
from dynconn.cohort.inputs.values import heading_key, without_unit
from dynconn.errors import InputError, listing

MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class Entry:
    """A row of a table, or what else is known of a scan."""

    #: The file and row, for messages.
    where: str
    #: Each cell's text, by the ``heading_key`` of its column.
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    path: str
    headings: list[str]
    #: The key of the column by which the header was recognised.
    key: str
    entries: list[Entry]
    #: Keys that more than one heading has.
    repeated: set[str]
    #: One for each row that does not fit the header.
    problems: list[str]

    def repeats(self, used: set[str]) -> list[str]:
        """A problem for each column that was read and is there twice."""
        keys = sorted(self.repeated & {self.key, *used})
        return [f"{self.path} has more than one column `{key}`. Keep one." for key in keys]


def read_table(path: str | Path, anchors: Sequence[str], remedy: str) -> Table:
    """The table whose header has one of the headings ``anchors``."""
    is_workbook = Path(path).suffix.lower() == ".xlsx"
    rows = _worksheet_with(path, anchors) if is_workbook else read_rows(path)
    return as_table(str(path), rows, anchors, remedy)


def _worksheet_with(path: str | Path, anchors: Sequence[str]) -> list[Row]:
    """The one worksheet that holds the table. Notes and a code book may fill others."""
    sheets, headers, below = worksheets(path), {}, {}
    for name, rows in sheets.items():
        if found := _find_header(rows, anchors):
            columns = _columns(rows[found[0]].cells)[0]
            headers[name] = columns.keys() - {found[1]}
            below[name] = {heading_key(row.cells[columns[found[1]]]) for row in rows}
    # A code book lists the table's headings down a column.
    tables = [n for n in headers if not any(below[n] & headers[m] for m in headers if m != n)]
    refuse_several_worksheets(path, tables)
    return sheets[tables[0]] if tables else next(iter(sheets.values()), [])


def as_table(path: str, rows: list[Row], anchors: Sequence[str], remedy: str) -> Table:
    """The table in rows that are already read. ``path`` names them in messages."""
    if not rows:
        raise InputError(f"{path} is empty. It needs a header and rows below it.")
    if not (found := _find_header(rows, anchors)):
        fullest = max(rows[:MAX_TITLE_ROWS], key=lambda row: row.filled)
        raise InputError(
            f"{path} has no column `{anchors[0]}`; row {fullest.number} has "
            f"{listing(fullest.cells)}. {remedy}"
        )
    start, anchor = found
    header = rows[start].cells
    columns, repeated = _columns(header)
    width = max(columns.values()) + 1
    entries, problems = [], []
    for number, cells in rows[start + 1 :]:
        where = f"{path}, row {number}"
        if cells == header or (cells[0].startswith("# ") and not any(cells[1:])):
            continue
        if any(cells[len(header) :]) or len(cells) < width:
            problems.append(
                f"{where} has {len(cells)} cells where the header has {len(header)}. Give each "
                "column a cell, and put quotes around any that holds the delimiter."
            )
        else:
            entries.append(Entry(where, {key: cells[column] for key, column in columns.items()}))
    return Table(path, list(filter(None, header)), anchor, entries, repeated, problems)


def _columns(header: list[str]) -> tuple[dict[str, int], set[str]]:
    """Each key's column, and the keys of several columns. ``Age (years)`` is also ``age``."""
    columns: dict[str, int] = {}
    repeated = set()
    for headings in (header, [without_unit(heading) for heading in header]):
        taken = set(columns)
        for column, key in enumerate(map(heading_key, headings)):
            if key and key not in taken and columns.setdefault(key, column) != column:
                repeated.add(key)
    spellings = Counter(header)
    for column, heading in enumerate(header):
        if heading_key(heading) in repeated and spellings[heading] == 1:
            columns[exact_key(heading)] = column
    return columns, repeated


def exact_key(heading: str) -> str:
    """The key of a heading such as ``trial_type`` where another, ``TrialType``, resembles it."""
    return f"={heading}"


def keys_of(heading: str) -> tuple[str, ...]:
    """The keys under which a column can be read."""
    return exact_key(heading), heading_key(heading), heading_key(without_unit(heading))


def _find_header(rows: list[Row], anchors: Sequence[str]) -> tuple[int, str] | None:
    """The header's place among the rows, and the key of the anchor that it has."""
    top = rows[:MAX_TITLE_ROWS]
    keys = [key for anchor in anchors for key in (exact_key(anchor), heading_key(anchor))]
    # A title can be a single word such as "Subject"; the header is the fullest candidate.
    for index in sorted(range(len(top)), key=lambda index: -top[index].filled):
        columns, _ = _columns(top[index].cells)
        if key := next((key for key in keys if key in columns), None):
            return index, key
    return None
