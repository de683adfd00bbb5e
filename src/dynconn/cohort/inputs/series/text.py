"""Series in delimited text and workbooks: the numbers, and the labels above and beside them."""

import re
from collections.abc import Iterator
from itertools import dropwhile, zip_longest

import numpy as np

from dynconn.cohort.inputs.cells import SPACES, Row, find_delimiter, split_lines, workbook_rows
from dynconn.cohort.inputs.files import MAX_SERIES_BYTES, read_text
from dynconn.cohort.inputs.series.body import read_body
from dynconn.cohort.inputs.series.grid import MAX_FRAMES, Grid, check_size, over_limit
from dynconn.cohort.inputs.series.header import (
    MAX_TITLE_ROWS,
    empty_row_error,
    find_header,
    split_top,
)
from dynconn.cohort.inputs.values import is_missing, to_number
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

MAX_LINE_LENGTH = 40 * MAX_FRAMES
#: How many of the last rows show whether the file has a fixed count of decimals.
COMPARED_ROWS = 20
AFNI_1D_FORMAT = re.compile(r"#\s*File\s+Sub-brick")
AFNI_HEADING = re.compile(r"^#?(NZ)?[A-Za-z]+_[^/]+$")


def read_workbook_grid(path: str) -> Grid:
    above, _, rows = split_top(path, _with_empty_rows(workbook_rows(path)), is_own=False)
    return read_body(path, above, rows)


def _with_empty_rows(rows: list[Row]) -> Iterator[Row]:
    """Put one back wherever the rows skip, since it may be a censored frame."""
    for row, following in zip_longest(rows, rows[1:]):
        yield row
        if following and following.number > row.number + 1:
            yield Row(row.number + 1, [""] * len(row.cells))


def read_text_grid(path: str, is_own: bool) -> Grid:
    lines = _without_afni_comments(_read_lines(path))
    delimiter = find_delimiter(lines) or SPACES
    if delimiter == "," and _has_decimal_commas_between_spaces(lines):
        delimiter = SPACES
    above, first, rows = split_top(path, split_lines(path, lines, delimiter), is_own)
    body = [line for line in lines[first.number - 1 :] if line.strip(" ")]
    check_size(path, (len(body), len(first.cells)))
    # With spaces as the delimiter, a row of empty cells would pass for a blank line.
    empty_row = " " * max(len(first.cells) - 1, 1)
    if delimiter == SPACES and empty_row in dropwhile(lambda line: not line.strip(), lines[::-1]):
        raise empty_row_error(path, lines.index(empty_row) + 1)
    values = _plain_numbers(body, delimiter)
    if values is None:
        grid = read_body(path, above, rows, is_own)
    else:
        grid = Grid(values, find_header(path, above, values.shape[1], is_own))
    _check_last_cell(path, lines, delimiter)
    return grid


def _read_lines(path: str) -> list[str]:
    text = read_text(path, MAX_SERIES_BYTES)
    # Each row may be followed by a blank line, as when line ends were converted twice.
    if (count := text.count("\n")) > 2 * MAX_FRAMES + MAX_TITLE_ROWS:
        raise over_limit(path, f"{count:,} lines")
    lines = text.split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise over_limit(path, f"a line of over {MAX_LINE_LENGTH:,} characters")
    return lines


def _without_afni_comments(lines: list[str]) -> list[str]:
    """3dROIstats -1Dformat puts its header in comments, and a comment before each frame."""
    if not AFNI_1D_FORMAT.match(lines[0]):
        return lines
    headings = " ".join(line for line in lines[:2] if line.startswith("#")).split()
    names = [heading.lstrip("#") for heading in headings if AFNI_HEADING.search(heading)]
    rows = ("" if line.startswith("#") else "\t".join(line.split()) for line in lines[1:])
    return ["\t".join(names), *rows]


def _has_decimal_commas_between_spaces(lines: list[str]) -> bool:
    cells = next(line for line in reversed(lines) if line.strip()).split()
    return len(cells) > 1 and all(to_number(c) is not None and c[-1] != "," for c in cells)


def _plain_numbers(lines: list[str], delimiter: str) -> Floats | None:
    """The fast path, for rows that hold nothing but numbers and n/a."""
    try:
        return np.loadtxt(
            (line.replace("n/a", "nan") for line in lines),
            delimiter=None if delimiter == SPACES else delimiter,
            comments=None,
            ndmin=2,
        )
    except ValueError:
        return None


def _check_last_cell(path: str, lines: list[str], delimiter: str) -> None:
    """A file cut inside its last number still has whole rows, but that number lacks decimals."""
    if not lines[-1].strip() or len(lines) < COMPARED_ROWS:
        return
    separator = None if delimiter == SPACES else delimiter
    ends = [
        line.rsplit(separator, 1)[-1].strip() for line in lines[-COMPARED_ROWS:] if line.strip()
    ]
    *earlier, last = [len(end.replace(",", ".").partition(".")[2]) for end in ends]
    is_word = bool(ends[-1]) and (is_missing(ends[-1]) or to_number(ends[-1]) is None)
    # Where the count of decimals varies, only a far shorter number gives the cut away.
    fewest = min(earlier, default=0) - (0 if len(set(earlier)) == 1 else 6)
    if fewest >= 4 and last < fewest and not is_word:
        raise InputError(
            f"{path} ends in the middle of a number, in row {len(lines)}. It is cut short: copy "
            "it again or, if it is whole, end it with a line break."
        )
