"""Headers, indices and time columns that look like data."""

import re
from dataclasses import replace

import numpy as np

from dynconn.cohort.inputs.series.grid import Grid
from dynconn.cohort.inputs.values import heading_key, without_unit
from dynconn.numerics.arrays import Floats

#: Headings that no region has.
TIME_HEADING = re.compile(r"seconds|(time|frame|volume)(s|sec|ms|points?|stamp|index|number|no)?")
#: Headings of an index, which a region could have too.
INDEX_HEADING = re.compile(r"|t|tr|x|s|secs?|idx|index|row|vol|sample|scan|onset|unnamed\d+")
MIN_LENGTH = 3
#: No region's signal rises through so many frames.
MIN_CLOCK_LENGTH = 30


def split_margins(grid: Grid) -> Grid:
    """Move a numeric header and any index or time column out of the values, into the labels."""
    values = grid.values
    if grid.column_labels and "" in grid.column_labels:
        # A delimiter at the end of each line, or a spreadsheet's margin, leaves an empty column.
        is_named = np.not_equal(grid.column_labels, "")
        grid = grid.with_columns(is_named | ~np.isnan(values).all(axis=0))
        values = grid.values
    if grid.column_labels is None and np.isnan(values[0]).any():
        # Empty columns are a spreadsheet's margin if an index follows, or a header skips them.
        is_filled = ~np.isnan(values).all(axis=0)
        first = int(is_filled.argmax())
        if _is_index(values[:, first], values[:, first + 1 :]):
            grid = replace(grid, values=values[:, first:])
        values = values[:, is_filled]
    if _is_numeric_header(values):
        # Under a row of names, it is a second header with the regions' codes.
        names = grid.column_labels or _as_labels(values[0])
        grid = Grid(values[1:], names, grid.row_labels and grid.row_labels[1:])
    return without_counter_columns(grid)


def without_counter_columns(grid: Grid) -> Grid:
    """Move the columns that number the rows into the labels."""
    counters = _counter_columns(grid)
    if not counters:
        return grid
    labels = grid.row_labels
    is_timed = any(TIME_HEADING.fullmatch(key) for key in _heading_keys(grid))
    # Text beside the numbers stays if it may name regions, which a subject or condition does not.
    if labels is None or is_timed or 2 * len(set(labels)) < len(labels):
        # Of an index and a time, the one that skips shows where frames are missing.
        columns = [grid.values[:, column] for column in counters]
        labels = _as_labels(min(columns, key=_is_evenly_spaced))
    grid = grid.with_columns(~np.isin(range(grid.values.shape[1]), counters))
    return replace(grid, row_labels=labels, has_time_column=is_timed)


def _heading_keys(grid: Grid) -> list[str]:
    return [heading_key(without_unit(name)) for name in grid.column_labels or []]


def _is_numeric_header(values: Floats) -> bool:
    if min(values.shape) < 2:
        return False
    # The corner above an index can be empty, or any number.
    skip = int(values.shape[1] >= MIN_LENGTH and _is_index(values[1:, 0], values[1:, 1:]))
    top, rest = values[0, skip:], values[1:, skip:]
    return (_counts(top, rest) and not _is_evenly_spaced(rest[0])) or _lies_far_below(top, rest)


def _lies_far_below(top: Floats, rest: Floats) -> bool:
    """Whether the top row holds region numbers, far smaller than the raw intensities below."""
    if len(rest) < 4 * MIN_LENGTH or not _is_whole(top) or len(np.unique(top)) < len(top):
        return False
    lowest, highest = np.fmin.reduce(rest), np.fmax.reduce(rest)
    return bool(np.mean(top < lowest - (highest - lowest)) > 0.5)


def _counter_columns(grid: Grid) -> list[int]:
    values, keys = grid.values, _heading_keys(grid)
    if np.isnan(values[:, :1]).any():
        # A censored frame may have lost its index too.
        values = values[~np.isnan(values).all(axis=1)]
    columns: list[int] = []
    for column in range(values.shape[1] if keys else min(values.shape[1], 2)):
        cells = values[:, column]
        if keys and TIME_HEADING.fullmatch(keys[column]):
            columns.append(column)
        elif keys and INDEX_HEADING.fullmatch(keys[column]):
            if (np.diff(cells) > 0).all() or _counts(cells, values[:, -1:]):
                columns.append(column)
        elif column == len(columns) < 2 and _is_index(cells, values[:, 2:]):
            columns.append(column)
    # If the next column rises evenly too, these are the data and no index.
    following = next((column for column in range(values.shape[1]) if column not in columns), None)
    return [] if following is None or _is_evenly_spaced(values[:, following]) else columns


def _is_index(column: Floats, rest: Floats) -> bool:
    """Whether a column counts the rows, or rises throughout as a time with gaps does."""
    is_clock = len(column) >= MIN_CLOCK_LENGTH and (np.diff(column) > 0).all()
    return bool(is_clock and not (np.diff(rest[:, -1:].T) > 0).all()) or _counts(column, rest)


def _counts(line: Floats, rest: Floats) -> bool:
    """Whether a row or column is an index: evenly spaced, or the only one of whole numbers."""
    if len(line) < 2 or not np.isfinite(line).all() or line.min() < 0:
        return False
    if not _is_whole(line):
        return len(line) > 2 * MIN_LENGTH and _is_evenly_spaced(line)
    if not _is_whole(rest[:20, :20]):
        return len(np.unique(line)) >= min(len(line), MIN_LENGTH)
    if len(line) >= 4 * MIN_LENGTH:
        return bool((np.diff(line) > 0).all())
    return len(line) >= MIN_LENGTH and line[0] <= 1 and _is_evenly_spaced(line)


def _is_whole(values: Floats) -> bool:
    return bool(((values == np.round(values)) | np.isnan(values)).all())


def _is_evenly_spaced(line: Floats) -> bool:
    steps = np.diff(line)
    return len(steps) > 1 and bool(steps.min() > 0 and steps.max() < 1.15 * steps.min())


def _as_labels(line: Floats) -> list[str]:
    return ["" if np.isnan(number) else f"{number:.12g}" for number in line]
