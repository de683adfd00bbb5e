"""One scan's numbers as its file stores them, before it is known which axis is time."""

import math
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from dynconn.cohort.inputs.scan import Layout, Source
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

MAX_REGIONS = 5_000
MAX_FRAMES = 50_000
MAX_VALUES = 20_000_000
WHOLE_COHORT = "If it holds a cohort, give each scan's place in it, from 1, in a column `slice`."


class LayoutError(InputError):
    """The orientation is unclear or contradicts the setting. This stops the whole run."""


@dataclass(frozen=True)
class Grid:
    values: Floats
    column_labels: list[str] | None = None
    row_labels: list[str] | None = None
    #: Which axis is time, where the format fixes that.
    layout: Layout | None = None
    #: Whether the row labels come from a column headed ``time`` or the like.
    has_time_column: bool = False
    #: Whether each row of a table without a header ended in an empty cell, which was left out.
    ends_blank: bool = False

    def with_columns(self, kept: Bools) -> Self:
        labels = self.column_labels and list(compress(self.column_labels, kept))
        return replace(self, values=self.values[:, kept], column_labels=labels)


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


def check_table(path: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "fiu":
        raise InputError(f"{path} holds {dtype} values. Save the series as plain real numbers.")
    if sum(size != 1 for size in shape) != 2 or min(shape) < 1:
        raise InputError(
            f"{path} holds an array of shape {shape}, not frames × regions. {WHOLE_COHORT}"
        )
    check_size(path, shape)


def as_table(path: str, array: Any) -> Floats:
    """A NumPy array or an image's data as a matrix of its own, in double precision."""
    check_table(path, array.shape, array.dtype)
    # A signalling NaN warns when it is widened.
    with np.errstate(invalid="ignore", over="ignore"):
        return np.asarray(array).astype(np.float64).squeeze()


def own_part(source: Source, stored: Any) -> Any:
    """The scan's slice of a cohort's array, or its cell of a list; without ``slice``, the whole."""
    if source.slice is None:
        if isinstance(stored, list):
            raise InputError(f"{source.path} holds {len(stored)} cells. {WHOLE_COHORT}")
        return stored
    if not isinstance(stored, list):
        stored = stored.squeeze()
        stored = np.moveaxis(stored, _axis_of_scans(source, stored.shape), 0)
    if source.slice > len(stored):
        raise InputError(
            f"{source.path} holds {len(stored)} scans, and none at {source.slice}. Correct `slice`."
        )
    return np.asarray(stored[source.slice - 1])


def _axis_of_scans(source: Source, shape: tuple[int, ...]) -> int:
    if len(shape) != 3:
        raise InputError(
            f"{source.path} holds an array of shape {shape}, and `slice` needs three dimensions. "
            "Write n/a as the slice of a file that holds one scan."
        )
    if source.slice_axis:
        return 0 if source.slice_axis == "first" else -1
    if shape.count(source.slice_count or 0) == 1:
        return shape.index(source.slice_count)
    raise LayoutError(
        f"{source.path} has the shape {shape}, and the sheet does not show which axis counts the "
        "scans. Set `slice_axis` to `first` or `last`."
    )
