"""A file's numbers as they are stored, before it is known which axis is time."""

import math
from dataclasses import dataclass

import numpy as np

from dynconn.cohort.inputs.scan import Layout
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

MAX_REGIONS = 5_000
MAX_FRAMES = 50_000
MAX_VALUES = 20_000_000


@dataclass(frozen=True)
class Grid:
    values: Floats
    column_labels: list[str] | None = None
    row_labels: list[str] | None = None
    #: Set where the format fixes it.
    layout: Layout | None = None
    #: Whether the row labels come from a column headed ``time`` or the like.
    has_time_column: bool = False
    #: Whether each row of a table without a header ended in an empty cell, which was left out.
    ends_blank: bool = False

    def transposed(self) -> "Grid":
        return Grid(self.values.T, self.row_labels, self.column_labels)


def varying(values: Floats) -> Bools:
    """Which columns are neither constant nor all missing."""
    # In nearly every series the first two rows already show it.
    if len(values) > 1 and (differ := (values[0] < values[1]) | (values[0] > values[1])).all():
        return differ
    return np.fmax.reduce(values, initial=-np.inf) > np.fmin.reduce(values, initial=np.inf)


def over_limit(path: str, size: str) -> InputError:
    return InputError(
        f"{path} holds {size}, over the limit of {MAX_FRAMES:,} frames, {MAX_REGIONS:,} regions "
        f"or {MAX_VALUES:,} values. It should hold one scan's regions, not voxels."
    )


def check_size(path: str, shape: tuple[int, ...]) -> None:
    """Refuse a shape that is too large whichever axis is time, before its numbers are read."""
    sizes = sorted(shape, reverse=True)
    # An index or a header may still be among the numbers.
    limits = zip(sizes, (MAX_FRAMES + 2, MAX_REGIONS + 2), strict=False)
    if math.prod(shape) > MAX_VALUES or any(size > limit for size, limit in limits):
        raise over_limit(path, " × ".join(map(str, shape)) + " values")
