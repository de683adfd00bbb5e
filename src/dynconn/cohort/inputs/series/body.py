"""A series' rows read cell by cell: text beside the numbers, decimal commas, and any fault."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from dynconn.cohort.inputs.cells import Row
from dynconn.cohort.inputs.series.grid import Grid
from dynconn.cohort.inputs.series.header import empty_row_error, find_header, is_value
from dynconn.cohort.inputs.values import doubtful_comma, is_missing, looks_numeric, to_number
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

SAMPLED_ROWS = 9
SAMPLED_CELLS = 20


def read_body(path: str, above: list[Row], rows: Iterator[Row], is_own: bool = False) -> Grid:
    rows = _whole_rows(path, rows)
    sample = list(islice(rows, SAMPLED_ROWS))
    is_text = [_is_text(column) for column in zip(*(row.cells for row in sample), strict=True)]
    text_columns = [column for column, text in enumerate(is_text) if text]
    label_column = max((column for column in text_columns if all(is_text[:column])), default=None)
    numbers, labels, sampled = [], [], []
    ends_with_delimiter = True
    for number, cells in chain(sample, rows):
        ends_with_delimiter &= not cells[-1]
        if label_column is not None:
            labels.append(cells[label_column])
        for column in text_columns:
            if column != label_column and to_number(cells[column]) is not None:
                raise InputError(
                    f"{path}, row {number}: column {column + 1} holds both text and numbers. "
                    "Write plain numbers, or n/a for missing ones."
                )
            cells[column] = ""
        numbers.append(_numbers(path, number, cells))
        sampled += cells[:SAMPLED_CELLS]
    _check_separators(path, sampled)
    if 2 * sum(to_number(label) is not None for label in labels) > len(labels):
        raise InputError(
            f"{path}: the first column holds both text and numbers, from row {sample[0].number} "
            "on. Write plain numbers, or n/a for missing ones."
        )
    values, kept = np.array(numbers), ~np.array(is_text)
    header = find_header(path, above, len(kept), is_own, ends_with_delimiter)
    ends_blank = ends_with_delimiter and not header
    kept[-1] &= not ends_blank
    return Grid(values, header, labels or None, ends_blank=ends_blank).with_columns(kept)


def _whole_rows(path: str, rows: Iterator[Row]) -> Iterator[Row]:
    """Rows as wide as the first, without blank lines, comments and empty rows at the end."""
    first = next(rows)
    width, empty_row = len(first.cells), None
    yield first
    for number, cells in rows:
        if not cells or cells[0] == "#" or cells[0].startswith("# "):
            continue
        if not any(cells):
            empty_row = empty_row or number
        elif len(cells) < width or any(cells[width:]):
            raise InputError(
                f"{path}, row {number} has {len(cells)} values where row {first.number} has "
                f"{width}. The file is cut short or ragged: copy or write it again."
            )
        elif empty_row:
            raise empty_row_error(path, empty_row)
        else:
            yield Row(number, cells[:width])


def _is_text(column: tuple[str, ...]) -> bool:
    words = [cell for cell in column if not (is_missing(cell) or looks_numeric(cell))]
    return 2 * len(words) > len(column) and not any(cell.startswith("#") for cell in words)


def _numbers(path: str, row: int, cells: list[str]) -> Floats:
    try:
        return np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        for column, cell in enumerate(cells, 1):
            if not is_value(cell):
                raise InputError(
                    f"{path}, row {row}, column {column}: {cell[:40]!r} is not a number. "
                    "Write a plain number, or n/a for a missing one."
                ) from None
        return np.array([to_number(cell) for cell in cells], dtype=float)


def _check_separators(path: str, cells: list[str]) -> None:
    with_comma = next((cell for cell in cells if "," in cell), None)
    has_points = any("." in cell and not is_missing(cell) for cell in cells)
    if with_comma and (has_points or doubtful_comma(cells)):
        raise InputError(
            f"{path}: the comma in {with_comma} may mark decimals or thousands. Save the numbers "
            "with a decimal point and no thousands separator."
        )
