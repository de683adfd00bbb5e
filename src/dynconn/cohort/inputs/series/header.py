"""What stands above a series' numbers: titles, comments and a header of text."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from dynconn.cohort.inputs.cells import Row
from dynconn.cohort.inputs.series.grid import check_size
from dynconn.cohort.inputs.values import ERROR_VALUE, is_missing, to_number
from dynconn.errors import InputError

MAX_TITLE_ROWS = 200
#: The apostrophe that keeps a spreadsheet from taking one of our names for a formula.
ESCAPE = re.compile(r"^'(?=[=+\-@'])")
#: In a sheet these mean a missing value. In a series they are the start of a number cut short.
CUT_NUMBERS = ("-", "–", ".")


def is_value(cell: str) -> bool:
    return to_number(cell) is not None or (is_missing(cell) and cell not in CUT_NUMBERS)


def empty_row_error(path: str, number: int) -> InputError:
    return InputError(
        f"{path}, row {number} has only empty cells, and may be a censored frame or a spacer. "
        "Fill a censored frame with n/a (in pandas: na_rep='n/a'), or delete the row."
    )


def split_top(path: str, rows: Iterator[Row], is_own: bool) -> tuple[list[Row], Row, Iterator[Row]]:
    """The rows above the numbers, the first row of numbers, and all the rows from that one on."""
    above: list[Row] = []
    rows = (row for row in rows if row.cells)
    for row in islice(rows, MAX_TITLE_ROWS):
        check_size(path, (1, len(row.cells)))
        if _holds_numbers(row.cells) and (above or not is_own):
            below = list(islice(rows, 1))
            # Region numbers, without a heading for the index that begins each row below.
            if below and len(below[0].cells) == len(row.cells) + 1 and _rise(row.cells):
                return [*above, row], below[0], chain(below, rows)
            return above, row, chain([row], below, rows)
        above.append(row)
    raise InputError(f"{path} holds no rows of numbers. It should be frames × regions.")


def _rise(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) and all(a < b for a, b in pairwise(numbers))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not (is_missing(cells[0]) or ERROR_VALUE.match(cells[0]))


def _holds_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell][:20]
    if _is_comment(cells) or 2 * sum(map(is_value, filled)) <= len(filled):
        return False
    # Not a header such as time, 1, 2, 3 or region, 0, 1, 2.
    return is_value(cells[0]) or not _rise(cells[1:])


def find_header(
    path: str, above: list[Row], width: int, is_own: bool, spare_cell: bool = False
) -> list[str] | None:
    """The last row above the numbers, unless it is a title or a comment.

    ``is_own`` says that dynconn wrote the file, whose first row is then the header as it stands.
    ``spare_cell`` says that the rows of numbers end in an empty cell, which the header may lack.
    """
    filled = [row for row in above if any(row.cells)]
    if not filled:
        return None
    number, cells = filled[-1]
    # AFNI's #1 #2 … is a header. A line with one # may be NumPy's header, or just a comment.
    may_be_prose = _is_comment(cells) and sum(cell.startswith("#") for cell in cells) < 2
    if is_own:
        cells = [ESCAPE.sub("", cell) for cell in cells]
    else:
        if may_be_prose:
            cells = cells[1:] if cells[0] == "#" else [cells[0][1:].strip(), *cells[1:]]
        named = sum(map(bool, cells))
        if named < 2 or 2 * named < width - 1 or (may_be_prose and _is_frame(cells)):
            return None
    if len(cells) > width and not any(cells[width:]):
        cells = cells[:width]
    if len(cells) == width - 1 and (spare_cell or not may_be_prose):
        # R leaves out the heading of its row names.
        cells = [*cells, ""] if spare_cell else ["", *cells]
    if len(cells) == width:
        if above[-1] is not filled[-1]:
            raise empty_row_error(path, above[-1].number)
        return cells
    if may_be_prose:
        return None
    raise InputError(
        f"{path}: the header in row {number} has {len(cells)} cells, and the rows below have "
        f"{width}. Give each column one name, with the same delimiter as the numbers."
    )


def _is_frame(cells: list[str]) -> bool:
    numbers = [to_number(cell) for cell in cells]
    return None not in numbers and any(number and number % 1 for number in numbers)
