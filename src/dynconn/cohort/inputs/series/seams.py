"""Finding runs that were joined in one file, by the jump in their baselines."""

import numpy as np

from dynconn.cohort.inputs.series.grid import varying
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

#: At least this many regions, evenly spread, stand for all.
SAMPLED_REGIONS = 40
#: Frames on each side of a jump that show whether it lasts.
SIDE = 10
#: Only frames that change by this multiple of the usual change are looked at.
MIN_JUMP = 2
#: The median region's shift in level, in SDs of its signal on the two sides. Single real runs
#: reach 4.
MIN_SHIFT = 5


def refuse_joined_runs(path: str, values: Floats, first_frame: int = 1) -> None:
    """Windows across a lasting jump of most regions would correlate through the jump alone."""
    values = values[:, :: max(values.shape[1] // SAMPLED_REGIONS, 1)]
    values = values[:, varying(values)]
    frames = np.flatnonzero(np.isfinite(values).all(axis=1))
    if len(frames) < 2 * SIDE or not values.size:
        return
    values = values if len(frames) == len(values) else values[frames]
    steps = np.abs(np.diff(values, axis=0))
    usual = steps.mean(axis=0)
    jumps = np.divide(steps, usual, out=steps, where=usual > 0).mean(axis=1)
    shifts = {}
    for at in np.flatnonzero(jumps[SIDE - 1 : len(values) - SIDE] > MIN_JUMP) + SIDE:
        before, after = values[at - SIDE : at], values[at : at + SIDE]
        spread = np.sqrt((before.var(axis=0, ddof=1) + after.var(axis=0, ddof=1)) / 2)
        level = np.abs(after.mean(axis=0) - before.mean(axis=0))
        shift = np.median(np.divide(level, spread, out=np.zeros_like(level), where=spread > 0))
        shifts[first_frame + frames[at]] = shift
    if max(shifts.values(), default=0) > MIN_SHIFT:
        frame = max(shifts, key=shifts.__getitem__)
        raise InputError(
            f"{path}: most regions jump to another level at frame {frame}, by "
            f"{shifts[frame]:.0f} SDs, as where two runs are joined. Give each run its own row in "
            "the sheet, with its part of the file in the column `frames`."
        )
