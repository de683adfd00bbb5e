"""Which axis of a table is time.

The shape cannot tell, since many scans have more regions than frames. Labels can, and so can
what sets a region's signal apart from a frame's pattern: its baseline, its mean, its smoothness.
"""

import re

import numpy as np

from dynconn.cohort.inputs.scan import Layout
from dynconn.cohort.inputs.series.grid import Grid, LayoutError, varying
from dynconn.cohort.inputs.values import heading_key, to_number
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

TIME_DOWN: Layout = "frames_by_regions"
TIME_ACROSS: Layout = "regions_by_frames"
CHOICES = (
    "Set `layout: frames_by_regions` if each row is a frame, or `layout: regions_by_frames` if "
    "each row is a region."
)
TIME_STEM = re.compile(r"t|tp|tr|s|(time|frame|vol|volume|scan|sample|subbrick)(point)?")
REGION_STEM = re.compile(r"r|roi|region|parcel|node|ic|comp|component|net|network|(nz)?mean")

#: Baselines differ between regions by this many SDs of the signal, or more; real ones by 30.
BASELINE_SPREAD = 8
#: Demeaned or filtered regions have means within this share of the signal's SD.
CENTRED_SPREAD = 0.03
#: Neighbouring frames correlate by this much more than neighbouring regions.
SMOOTHNESS_LEAD = 0.3
#: Neighbours that correlate by less than this are as good as unrelated.
NEIGHBOURS_ALIKE = 0.05
#: An axis that is shorter than this gives no reliable statistics, and is no usable scan.
MIN_FRAMES = 20
#: Few scans are this short, so a tall table with fewer columns has regions in them.
FEW_FRAMES = 60


def find_layout(path: str, grid: Grid, setting: Layout | None) -> Layout:
    """The layout of a grid: the setting unless it is plainly wrong, or else what the file shows."""
    rows, columns = grid.values.shape
    down, across = _signs_in_labels(grid)
    is_smooth_across = False
    if not (down or across):
        down, across, is_smooth_across = _signs_in_values(grid.values)
    if setting:
        pro, contra = (down, across) if setting == TIME_DOWN else (across, down)
        if not pro and _is_conclusive(contra):
            raise LayoutError(
                f"`layout` is {setting}, but {path} ({rows} rows × {columns} columns) is the "
                f"other way round, by its {' and '.join(contra)}. {CHOICES}"
            )
        return setting
    if down and not across:
        return TIME_DOWN
    if not down and (_is_conclusive(across) or (across and columns >= rows)):
        return TIME_ACROSS
    is_tall = rows > columns and (columns <= 100 or rows >= 3 * columns)
    if is_tall and not across and (columns < FEW_FRAMES or not is_smooth_across):
        return TIME_DOWN
    if rows < MIN_FRAMES:
        raise InputError(f"{path} has only {rows} rows, too few frames for a scan. {CHOICES}")
    raise LayoutError(
        f"{path} has {rows} rows and {columns} columns, and does not show which are time. {CHOICES}"
    )


def _is_conclusive(signs: list[str]) -> bool:
    """Means or smoothness alone can mislead: frames may be demeaned, and sorted regions smooth."""
    return len(signs) > 1 or "labels" in signs or "baselines" in signs


def _signs_in_labels(grid: Grid) -> tuple[list[str], list[str]]:
    """The signs that time runs down the rows, and that it runs across the columns."""
    above = _labels_of(grid.column_labels)
    beside = "frames" if grid.has_time_column else _labels_of(grid.row_labels)
    if above == beside:
        return [], []
    return (["labels"], []) if above == "regions" or beside == "frames" else ([], ["labels"])


def _labels_of(labels: list[str] | None) -> str | None:
    """What the labels name. Numbers, and the V1, V2, … of any saved matrix, could be either."""
    if not labels or len(set(labels)) == 1:
        return None
    stems = {"" if to_number(x) is not None else heading_key(re.sub(r"\d", "", x)) for x in labels}
    if len(stems) > 1:
        return "regions" if 2 * len(set(labels)) > len(labels) else None
    (stem,) = stems
    if TIME_STEM.fullmatch(stem):
        return "frames"
    return "regions" if REGION_STEM.fullmatch(stem) or labels[0].startswith("#") else None


def _signs_in_values(values: Floats) -> tuple[list[str], list[str], bool]:
    """The signs for each axis, and whether neighbouring columns are alike enough to be frames."""
    values = _live_part(values)
    if min(values.shape) < 3:
        return [], [], False
    values /= np.abs(values).max()
    column_means, row_means = values.mean(axis=0), values.mean(axis=1)
    residual = values - column_means - (row_means - row_means.mean())[:, None]
    scale = np.linalg.norm(residual) / np.sqrt(residual.size)
    if scale < 1e-12:
        return [], [], False
    spreads = column_means.std() / scale, row_means.std() / scale
    down, across = _neighbour_correlations(residual), _neighbour_correlations(residual.T)
    lead = float(down.mean() - across.mean())
    return (
        _signs_of_time(spreads[0], spreads[1], down, lead),
        _signs_of_time(spreads[1], spreads[0], across, -lead),
        across.mean() > NEIGHBOURS_ALIKE and lead < SMOOTHNESS_LEAD / 2,
    )


def _signs_of_time(of_regions: float, of_frames: float, steps: Floats, lead: float) -> list[str]:
    """The signs that one axis is time, given the spread of the means that this would imply."""
    signs = []
    if of_regions > BASELINE_SPREAD and of_regions > 5 * of_frames:
        signs.append("baselines")
    if len(steps) + 1 < MIN_FRAMES:
        return signs
    # The mean of noise shrinks with its length; only a mean far below that was removed.
    centred = min(CENTRED_SPREAD, 0.25 / np.sqrt(len(steps)), of_frames / 2.5)
    if of_regions < centred and 1e-3 < of_frames < BASELINE_SPREAD / 2:
        signs.append("means")
    # Time is smooth throughout, where regions sorted by network break at each border.
    roughest = np.interp(0.02 * (len(steps) - 1), np.arange(len(steps)), np.sort(steps))
    if lead > SMOOTHNESS_LEAD and roughest > 2 * NEIGHBOURS_ALIKE:
        signs.append("smoothness")
    return signs


def _live_part(values: Floats) -> Floats:
    """The table without dead regions and censored frames, whichever axis they are on."""
    values = values[varying(values.T)]
    values = values[:, varying(values)]
    if not (missing := np.isnan(values)).any():
        return values
    in_rows, in_columns = missing.any(axis=1), missing.any(axis=0)
    return values[~in_rows] if in_rows.mean() <= in_columns.mean() else values[:, ~in_columns]


def _neighbour_correlations(residual: Floats) -> Floats:
    """Each row's correlation with the next, all columns weighing the same."""
    squares = np.square(residual)
    weights = 1 / (squares.sum(axis=0) + 1e-60)
    lengths = np.sqrt(squares @ weights) + 1e-30
    return (residual[1:] * residual[:-1]) @ weights / (lengths[1:] * lengths[:-1])
