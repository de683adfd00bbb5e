"""A series' rows read cell by cell: text beside the numbers, decimal commas, and any fault."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from dynconn.cohort.inputs.cells import Row
from dynconn.cohort.inputs.values import doubtful_comma, is_missing, looks_numeric, to_number
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

SAMPLED_ROWS = 9
SAMPLED_CELLS = 20
#: In a sheet these mean a missing value. In a series they are the start of a number cut short.
CUT_NUMBERS = ("-", "–", ".")


@dataclass(frozen=True)
class Body:
    #: Every column; one of text is NaN.
    values: Floats
    #: Whether each column holds numbers.
    is_region: list[bool]
    #: The text to the left of the numbers.
    labels: list[str] | None
    ends_with_delimiter: bool


def is_value(cell: str) -> bool:
    return to_number(cell) is not None or (is_missing(cell) and cell not in CUT_NUMBERS)


def empty_row_error(path: str, number: int) -> InputError:
    return InputError(
        f"{path}, row {number} has only empty cells, and may be a censored frame or a spacer. "
        "Fill a censored frame with n/a (in pandas: na_rep='n/a'), or delete the row."
    )


def read_body(path: str, rows: Iterator[Row]) -> Body:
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
    is_region = [not text for text in is_text]
    return Body(np.array(numbers), is_region, labels or None, ends_with_delimiter)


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
