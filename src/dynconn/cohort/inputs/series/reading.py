"""From a file to frames × regions."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dynconn.cohort.inputs.files import (
    BAD_BYTE,
    NOT_UTF8,
    TEXT_SUFFIXES,
    UNKNOWN_FORMAT,
    split_name,
)
from dynconn.cohort.inputs.scan import Layout, Source
from dynconn.cohort.inputs.series.binary import read_binary
from dynconn.cohort.inputs.series.gaps import mark_censored, place_gaps, with_skipped_frames_missing
from dynconn.cohort.inputs.series.grid import MAX_FRAMES, MAX_REGIONS, Grid, over_limit
from dynconn.cohort.inputs.series.margins import split_margins, without_counter_columns
from dynconn.cohort.inputs.series.orientation import TIME_ACROSS, TIME_DOWN, find_layout
from dynconn.cohort.inputs.series.seams import refuse_joined_runs
from dynconn.cohort.inputs.series.text import read_text_grid, read_workbook_grid
from dynconn.cohort.inputs.values import without_hash
from dynconn.errors import InputError, listing
from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.windows import require_frames_in_rows

AFNI_STATISTIC = re.compile(r"([A-Za-z]+)_[0-9]+")


@dataclass(frozen=True)
class RegionSeries:
    #: Frames × regions in double precision, with NaN for what is missing.
    values: Floats
    #: The regions' names, where the file gives them.
    names: list[str] | None
    #: How the file was laid out.
    layout: Layout = TIME_DOWN
    #: Its rows end in an empty cell: a spare delimiter, or one more region that is all missing.
    ends_blank: bool = False


def read_series(source: Source, layout: Layout | None = None) -> RegionSeries:
    """Read a scan's series; ``layout`` is the setting, for files that leave it open.

    Raises ``InputError`` for a fault of this file, and its subclass ``LayoutError`` where the
    orientation cannot be told or contradicts ``layout``.
    """
    path = source.path
    if source.fault:
        raise InputError(source.fault)
    grid = _read_grid(source)
    _check_values(path, grid.values)
    layout = grid.layout or source.layout or find_layout(path, grid, layout)
    if layout == TIME_ACROSS:
        grid = Grid(grid.values.T, grid.row_labels, grid.column_labels)
    values = _in_time(source, grid)
    frames, regions = values.shape
    if frames > MAX_FRAMES or regions > MAX_REGIONS:
        raise over_limit(path, f"{frames:,} frames of {regions:,} regions")
    # Motion can shift the levels of a raw series, and cleaning removes that.
    if not source.is_raw:
        refuse_joined_runs(path, values, source.first_frame)
    values, names = _only_afni_means(values, _checked_names(path, grid.column_labels))
    return RegionSeries(np.ascontiguousarray(values), names, layout, grid.ends_blank)


def array_series(source: Source, given: Any, layout: Layout | None) -> RegionSeries | InputError:
    """A scan that is given in Python: its series, or the reason why it is excluded."""
    name = source.path
    try:
        values: Floats = np.ma.filled(np.ma.array(given, dtype=np.float64, copy=True), np.nan)
    except (TypeError, ValueError):
        raise InputError(f"The series of {name} must hold only numbers.") from None
    if values.ndim != 2 or min(values.shape) < 2:
        raise InputError(
            f"The series of {name} must be frames × regions; its shape is {values.shape}."
        )
    if layout == TIME_ACROSS:
        values, given = values.T, getattr(given, "T", None)
    require_frames_in_rows(given)
    is_named = isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex)
    try:
        values = mark_censored(values[source.own_frames(len(values))])
        refuse_joined_runs(name, values, source.first_frame)
    except InputError as fault:
        return fault
    return RegionSeries(values, [str(column) for column in given.columns] if is_named else None)


def _in_time(source: Source, grid: Grid) -> Floats:
    """The scan's part of the file, with a row for every frame, censored or not."""
    path, labels = source.path, grid.row_labels
    if not source.is_part:
        return place_gaps(source, with_skipped_frames_missing(path, grid.values, labels))
    # A file's index may start again with each run, so only the part's own is read.
    values = place_gaps(source, grid.values)
    own = source.own_frames(len(values))
    labels = labels[own] if labels and len(labels) == len(values) else None
    return mark_censored(with_skipped_frames_missing(path, values[own], labels))


def _read_grid(source: Source) -> Grid:
    path = source.path
    suffix = split_name(path)[1]
    if suffix is None:
        raise InputError(f"{path} {UNKNOWN_FORMAT}")
    if suffix in TEXT_SUFFIXES:
        grid = read_text_grid(path, source.is_own)
    else:
        grid = read_workbook_grid(path) if suffix == ".xlsx" else read_binary(source, suffix)
    if np.isinf(grid.values).any():
        row, column = np.argwhere(np.isinf(grid.values))[0] + 1
        raise InputError(
            f"{path}: number {column} in row {row} of the values is infinite. Write what is "
            "missing as NaN or n/a; a connectivity matrix is no time series."
        )
    if suffix == ".netts":
        # 3dNetCorr writes a region a line, with -ts_label after the region's code.
        return replace(without_counter_columns(grid), layout=TIME_ACROSS)
    return grid if grid.layout or source.is_own else split_margins(grid)


def _only_afni_means(values: Floats, names: list[str] | None) -> tuple[Floats, list[str] | None]:
    """3dROIstats can put other statistics beside each region's mean, or its mean without zeros."""
    matches = [match for match in map(AFNI_STATISTIC.fullmatch, names or []) if match]
    kinds = {match[1] for match in matches}
    if len(matches) < values.shape[1] or len(kinds) < 2 or kinds.isdisjoint({"Mean", "NZMean"}):
        return values, names
    wanted = "NZMean" if "NZMean" in kinds else "Mean"
    columns = [column for column, match in enumerate(matches) if match[1] == wanted]
    return values[:, columns], [matches[column][0] for column in columns]


def _check_values(path: str, values: Floats) -> None:
    rows, columns = values.shape
    if min(rows, columns) < 2:
        raise InputError(
            f"{path} holds {rows} × {columns} values. A series is frames × regions, with at "
            "least two of each."
        )
    if not np.fmax.reduce(values, axis=None) > np.fmin.reduce(values, axis=None):
        raise InputError(f"{path} holds no signal: its values are all missing or all the same.")
    if rows == columns and _is_connectivity(values):
        raise InputError(
            f"{path} is a connectivity matrix ({rows} × {rows}, symmetric or triangular), not a "
            "time series. Name the file of regional time series."
        )


def _is_connectivity(square: Floats) -> bool:
    filled = np.nan_to_num(square / np.nanmax(np.abs(square)))
    upper, lower = np.triu(filled, 1), np.tril(filled, -1).T
    is_symmetric = np.abs(upper - lower).max() <= 1e-3 * filled.std()
    return bool(is_symmetric or not upper.any() or not lower.any())


def _checked_names(path: str, names: list[str] | None) -> list[str] | None:
    if names is None:
        return None
    # AFNI, and so ABIDE, writes #1 #2 … to make the header a comment.
    if all(name.startswith("#") for name in names):
        names = [name[1:].strip() for name in names]
    names = [without_hash(name) for name in names]
    if any(BAD_BYTE in name for name in names):
        raise InputError(f"{path}: the header {NOT_UTF8}")
    if "" in names:
        raise InputError(
            f"{path}: region {names.index('') + 1} has no name. Name every region, or none."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{path} has two regions named {listing(repeated)}. Make them differ.")
    return names
