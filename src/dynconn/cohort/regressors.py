"""A scan's values by frame: the user's table of regressors, and the head's displacement."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from dynconn.cohort.images.confounds import framewise_displacement, read_confounds
from dynconn.cohort.inputs.companions import displacements
from dynconn.cohort.inputs.numeric_tables import read_regressors
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.inputs.values import heading_key, to_number, without_unit
from dynconn.core.scans.selection import Selection
from dynconn.core.settings.model import Settings
from dynconn.core.trace import depends_on
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

DISPLACEMENT = "framewise_displacement"


def regressors_by_scan(
    scans: Iterable[Scan], selection: Selection, settings: Settings
) -> Iterator[tuple[str, dict[str, Floats]]]:
    """The included scans that have regressors, each with one value a frame and NaN where unknown.

    Value 0 belongs to the first frame that the methods read. ``DISPLACEMENT`` is among the
    regressors wherever the user's table or a pipeline gives it. Where tables spell a heading
    differently, the first spelling is used for all.
    """
    spellings = dict.fromkeys((heading_key(DISPLACEMENT), "fd"), DISPLACEMENT)
    for scan in (scan for scan in scans if scan.name in selection.scans):
        frames, dropped = (selection.scans[scan.name][k] for k in ("own_frames", "dropped_frames"))
        for path in scan.regressor_files:
            depends_on(path)
        found = {}
        if scan.regressors:
            table = _own_rows(read_regressors(scan.regressors, settings), scan, frames, dropped)
            for name in table.dropna(axis="columns", how="all"):
                key = heading_key(without_unit(name))
                key = key if spellings.get(key) == DISPLACEMENT else heading_key(name)
                found[spellings.setdefault(key, name)] = table[name].to_numpy()
        if DISPLACEMENT not in found:
            moves = _displacement(scan, frames, dropped, settings)
            found |= {} if moves is None else {DISPLACEMENT: moves}
        if found:
            yield scan.name, found


def _first_row(rows: int, scan: Scan, frames: int, dropped: int) -> int | None:
    """Where the analysed frames begin in a table by frame, as far as its length tells."""
    source = scan.source
    by_cleaning = dropped - source.dropped_frames
    if rows - frames in (0, by_cleaning, dropped):
        return rows - frames
    # A table of the whole file may or may not list the frames that a pipeline dropped.
    start = source.first_frame - 1 + by_cleaning
    if not source.is_part or rows < start + frames:
        return None
    if source.last_frame is None:
        return rows - frames if rows - frames - start in (0, source.dropped_frames) else None
    return None if source.dropped_frames else start


def _own_rows(table: pd.DataFrame, scan: Scan, frames: int, dropped: int) -> pd.DataFrame:
    if (start := _first_row(len(table), scan, frames, dropped)) is None:
        acquired = f" ({frames + dropped} with those dropped from its start)" if dropped else ""
        raise InputError(
            f"{scan.regressors} has {len(table)} rows of values, and the scan {scan.name} has "
            f"{frames} frames{acquired}. Give it one row for each frame, censored ones included, "
            "and write n/a, not an empty line, for a missing value."
        )
    return table.iloc[start : start + frames]


def _displacement(scan: Scan, frames: int, dropped: int, settings: Settings) -> Floats | None:
    """None where no table gives it, or where the table's length does not fit the scan."""
    moves: Floats = np.zeros(0)
    if scan.source.confounds:
        motion = read_confounds(scan.source.confounds, settings.cleaning.motion_format).motion
        if motion is not None:
            moves = framewise_displacement(motion, settings.cleaning.head_radius)
    elif scan.displacement:
        moves = np.array([to_number(cell) for cell in displacements(scan.displacement)], float)
    if (start := _first_row(len(moves), scan, frames, dropped)) is None:
        return None
    # A run's first frame has nothing to have moved from, whatever the pipeline wrote there.
    moves[0] = moves[start if scan.source.is_part else 0] = np.nan
    return moves[start : start + frames]


def regressor_label(name: str) -> str:
    return "head motion" if name == DISPLACEMENT else name
