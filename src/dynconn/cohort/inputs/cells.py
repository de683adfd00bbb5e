"""Delimited text and Excel workbooks as rows of text cells."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dynconn.cohort.inputs.files import MAX_TABLE_BYTES, MEGABYTE, read_bytes, read_text, reading
from dynconn.errors import InputError, listing

MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
MAX_UNPACKED_BYTES = 4 * MAX_TABLE_BYTES
SAMPLED_LINES = 30
UNREAD_FORMATS = (".xls", ".ods", ".numbers", ".mat", ".sav", ".dta", ".sas7bdat", ".rds")
#: The delimiter that stands for any run of white space.
SPACES = " "


class Row(NamedTuple):
    #: Counted from 1, as an editor or a spreadsheet shows it.
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many of its cells hold anything."""
        return sum(map(bool, self.cells))


def read_cells(path: str | Path) -> list[list[str]]:
    """The rows that hold anything, as trimmed text. White space may delimit, as in SPM's files."""
    return [row.cells for row in read_rows(path, spaces=True)]


def read_rows(path: str | Path, *, spaces: bool = False) -> list[Row]:
    """The rows that hold anything. With ``spaces``, white space delimits if nothing else does."""
    if Path(path).suffix.lower() in UNREAD_FORMATS:
        raise InputError(
            f"{path} is of a format that is not read as a table. Save it as .xlsx or CSV UTF-8."
        )
    if Path(path).suffix.lower() == ".xlsx":
        rows: Iterable[Row] = workbook_rows(path)
    else:
        text = read_text(path)
        if text.count("\n") > MAX_ROWS:
            raise _too_large(path)
        lines = text.split("\n")
        delimiter = find_delimiter(lines) or (SPACES if spaces else "\t")
        if text.count(delimiter) + text.count("\t") * (delimiter == SPACES) > MAX_CELLS:
            raise _too_large(path)
        rows = split_lines(path, lines, delimiter)
    return [row for row in rows if any(row.cells)]


def find_delimiter(lines: Iterable[str]) -> str | None:
    """The delimiter that cuts most of the first lines into the same number of cells."""
    sample = list(islice((line[:100_000] for line in lines if line.strip()), SAMPLED_LINES))
    sample = [line for line in sample if not line.startswith("# ")] or sample
    if 2 * sum("\t" in line.strip() for line in sample) > len(sample):
        return "\t"
    best, most = None, 0
    for delimiter in "\t;|,":
        widths = Counter(_width(line, delimiter) for line in sample if delimiter in line)
        del widths[1]
        # A comma in a title, or in one name, makes no delimiter.
        is_common = widths.total() >= max(len(sample) / 3, min(len(sample), 2), 1)
        if is_common and max(widths.values()) > most:
            best, most = delimiter, max(widths.values())
    return best


def _width(line: str, delimiter: str) -> int:
    if '"' not in line:
        return line.count(delimiter) + 1
    return len(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))


def split_lines(path: str | Path, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each line's trimmed cells; a blank line has none."""
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            # A quote that is never closed takes all later rows into its cell.
            if reader.line_num > number and _swallows_rows(cells, delimiter):
                raise csv.Error("a quotation mark is not closed")
            trimmed = [cell.strip() for cell in cells]
            yield Row(number, [] if trimmed == [""] else trimmed)
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {number}: {error}. Correct that row.") from error


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    later_lines = (line for cell in cells for line in cell.split("\n")[1:] if line)
    return any(line.count(delimiter) >= len(cells) - 1 for line in later_lines)


def workbook_rows(path: str | Path) -> list[Row]:
    """The first worksheet's rows. A later one of the same shape would be lost, and is refused."""
    sheets = worksheets(path)
    first = next(iter(sheets.values()), [])
    alike = [
        name
        for name, rows in sheets.items()
        if len(rows[0].cells) == len(first[0].cells)
        and (rows[0].cells == first[0].cells or 2 * len(rows) > len(first))
    ]
    refuse_several_worksheets(path, alike)
    return first


def refuse_several_worksheets(path: str | Path, names: list[str]) -> None:
    if len(names) > 1:
        raise InputError(
            f"{path} has a table on each of the worksheets {listing(names)}, and only one is "
            "read. Put all that belongs to it on one worksheet, and delete or hide the others."
        )


def worksheets(path: str | Path) -> dict[str, list[Row]]:
    """The visible worksheets that hold anything, by name. Formulas give their saved values."""
    import openpyxl

    content, sheets, count = io.BytesIO(read_bytes(path, MAX_TABLE_BYTES)), {}, 0
    with reading(path, "is no readable workbook"):
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{path} unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB."
            )
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            # Some programs store a wrong extent, which would cut rows off.
            sheet.reset_dimensions()
            rows = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                count += len(cells)
                if count > MAX_CELLS or number > 2**20:
                    raise _too_large(path)
                if any(texts := [_shown(cell.value, cell.number_format) for cell in cells]):
                    rows.append(Row(number, texts))
            if width := max((len(row.cells) for row in rows), default=0):
                if width * len(rows) > MAX_CELLS:
                    raise _too_large(path)
                sheets[sheet.title] = [Row(n, row + [""] * (width - len(row))) for n, row in rows]
    return sheets


def _shown(value: object, number_format: str | None) -> str:
    """A value as text, with the leading zeros that a format such as 0000000 shows."""
    if isinstance(value, int) and number_format and set(number_format) == {"0"}:
        return str(value).zfill(len(number_format))
    return "" if value is None else str(value).strip()


def _too_large(path: str | Path) -> InputError:
    return InputError(f"{path} is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
