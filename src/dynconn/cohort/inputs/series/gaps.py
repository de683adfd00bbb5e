"""Putting removed frames back in their place in time, as rows of NaN."""

import re
from collections import Counter

import numpy as np

from dynconn.cohort.inputs.cells import read_cells
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series.grid import check_size, varying
from dynconn.cohort.inputs.values import to_number
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

#: Every column of XCP-D's outliers marks bad frames, except exact_*, which marks a random sample.
XCP_D_FLAGS = "(?!exact_)"
#: With fewer regions, two rounded frames can be the same by chance.
MIN_REGIONS_FOR_COPIES = 10


def mark_censored(values: Floats) -> Floats:
    """Frames × regions with NaN for each frame that is zero in every region, as AFNI censors.

    Regions that are missing or constant throughout do not count. Zeros that were later demeaned
    or scaled are found too, as copies of one frame. ``values`` is left as it is.
    """
    live = varying(values)
    signal = values if live.all() else values[:, live]
    censored = _copies_of_one_frame(signal)
    if not signal.all():
        censored |= np.fmax.reduce(np.abs(signal), axis=1) == 0
    return np.where(censored[:, None], np.nan, values) if censored.any() else values


def _copies_of_one_frame(signal: Floats) -> Bools:
    """The frames that are exactly equal. If several frames repeat, the series is synthetic."""
    copies = np.zeros(len(signal), dtype=bool)
    if signal.shape[1] < MIN_REGIONS_FOR_COPIES or len(set(signal[:, 0].tolist())) == len(signal):
        return copies
    frames = np.flatnonzero(np.isfinite(signal).all(axis=1))
    keys = [signal[frame].tobytes() for frame in frames]
    repeated = [key for key, count in Counter(keys).items() if count > 1]
    if len(repeated) == 1:
        copies[frames] = [key == repeated[0] for key in keys]
    return copies


def place_gaps(source: Source, values: Floats) -> Floats:
    """Frames × regions with NaN for every frame that was zeroed, removed or flattened."""
    values = mark_censored(values)
    if source.outliers:
        return _with_outliers_missing(source, values, source.outliers)
    if (lost := (source.acquired_frames or 0) - len(values)) > 0:
        raise InputError(
            f"{source.path} has {lost} frames fewer than its run's motion file, and nothing says "
            "which are gone, so windows would span the gaps. Put the run's outliers.tsv beside "
            "it, or denoise it without removing frames."
        )
    return values


def _with_outliers_missing(source: Source, values: Floats, outliers: str) -> Floats:
    """A pipeline removes, interpolates or flattens its outliers; all become missing frames."""
    header, *rows = read_cells(outliers) or [[]]
    wanted = re.compile(source.spike_columns or XCP_D_FLAGS)
    columns = [at for at, heading in enumerate(header) if wanted.match(heading)]
    flags = [[to_number(row[at]) if at < len(row) else None for at in columns] for row in rows]
    if not {flag for row in flags for flag in row} <= {0, 1}:
        raise InputError(f"{outliers} should mark each frame with a 0 or a 1. Write it again.")
    kept = np.array([not any(row) for row in flags], dtype=bool)
    # fMRIPrep's confounds may still list the frames that were cut from the start.
    if source.spike_columns and len(kept) == len(values) + source.dropped_frames:
        kept = kept[source.dropped_frames :]
    if len(values) not in (len(kept), kept.sum()):
        raise InputError(
            f"{source.path} has {len(values)} frames, but {outliers} lists {len(kept)} and keeps "
            f"{kept.sum()}. Both must come from the same run of the pipeline."
        )
    check_size(source.path, (len(kept), values.shape[1]))
    in_time = np.full((len(kept), values.shape[1]), np.nan)
    in_time[kept] = values[kept] if len(values) == len(kept) else values
    return in_time


def with_skipped_frames_missing(path: str, values: Floats, labels: list[str] | None) -> Floats:
    """Where a frame index or a time column skips, frames were removed."""
    numbers = [to_number(label) for label in labels or []]
    if len(set(numbers)) < 2 or None in numbers:
        return values
    steps = np.diff(np.array(numbers, dtype=float))
    # The usual step is one frame, even where rounding makes the steps differ a little.
    step = np.quantile(steps, 0.25, method="lower")
    frames = np.rint(steps / step) if step > 0 else steps
    if frames.min() < 1 or np.abs(steps / step - frames).max() > 0.35:
        raise InputError(
            f"{path}: its index or time column does not rise in whole frames. Keep the frames "
            "in order of time, and give each run its own row, with its part in the column `frames`."
        )
    check_size(path, (int(frames.sum()) + 1, values.shape[1]))
    places = np.concatenate([[0], np.cumsum(frames)]).astype(int)
    in_time = np.full((places[-1] + 1, values.shape[1]), np.nan)
    in_time[places] = values
    return in_time
