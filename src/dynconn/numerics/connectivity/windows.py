"""Which windows a series has, and which of them hold enough frames to be used."""

import math

import numpy as np
from numpy.typing import ArrayLike

from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats, Ints

DEFAULT_COVERAGE = 0.8
MIN_PRESENT_FRAMES = 5
#: A taper is cut this many σ beyond the box, where a frame's weight is below one in 10⁸.
TAPER_REACH = 4


def frames_in(seconds: float, tr: float) -> int:
    """A length in seconds as frames, rounded half up: 45 s at TR 2 s is 23 frames."""
    # The slack keeps a true half, such as 45 / 0.72, from falling short in binary.
    return math.floor(seconds / tr + 0.5 + 1e-9)


def window_frames(seconds: float, taper: float | None, tr: float) -> tuple[int, float | None]:
    """A window and its taper's σ in frames. σ never exceeds the window, whose length is rounded."""
    window = frames_in(seconds, tr)
    return window, taper and min(taper / tr, window)


def require_frames_in_rows(series: object) -> None:
    """Refuse a DataFrame whose rows have names while its columns are only numbered."""
    index, columns = getattr(series, "index", None), getattr(series, "columns", None)
    if columns is None or index is None:
        return
    if index.inferred_type == "string" and columns.inferred_type in ("integer", "floating"):
        raise InputError(
            f"The series looks transposed: its rows are named ({index[0]!r}, …) and its columns "
            "are numbered. Pass it as frames × regions, with `.T`."
        )


def as_series(series: ArrayLike) -> Floats:
    """A checked frames × regions array in double precision, with NaN for what is missing."""
    require_frames_in_rows(series)
    values = np.ascontiguousarray(np.ma.filled(np.ma.asarray(series, dtype=np.float64), np.nan))
    if values.ndim != 2 or values.shape[1] < 2:
        raise InputError(f"A series is frames × regions, two or more; got shape {values.shape}.")
    empty = np.flatnonzero(~np.isfinite(values).any(axis=0))
    if empty.size:
        raise InputError(f"Columns {empty.tolist()} of the series hold no values. Drop them first.")
    # A read-only array is another type to Numba, and would be compiled for afresh.
    return values if values.flags.writeable else values.copy()


def present_frames(series: Floats) -> Bools:
    """The frames in which every region has a value."""
    is_known = np.isfinite(series)
    # Asking row by row takes several times longer, and most series are whole.
    return np.ones(len(series), bool) if is_known.all() else np.asarray(is_known.all(axis=1))


def window_starts(frames: int, window: int, step: int = 1) -> Ints:
    """The first frame of every window, used or not."""
    if (
        not all(isinstance(size, int | np.integer) for size in (window, step))
        or window < 2
        or step < 1
    ):
        raise InputError(f"Need whole frames, window ≥ 2 and step ≥ 1; got {window} and {step}.")
    if window > frames:
        raise InputError(
            f"The window of {window} frames is longer than the series of {frames}. "
            "Shorten the window, and check that the series is frames × regions."
        )
    return np.arange(0, frames - window + 1, step)


def window_weights(window: int, taper: float | None = None) -> tuple[Floats, int]:
    """The weight of each frame of a window, and how many of these frames precede its box.

    With a ``taper`` of σ frames, the weights are a², where a is the box convolved with a Gaussian.
    They are squared because GIFT multiplies both of a pair's series by a.
    """
    if taper is None:
        return np.ones(window), 0
    if not 0 < taper <= window:
        raise InputError(
            f"The taper's σ must be above 0 and at most the window's {window} frames; "
            f"got {taper:g} frames. Leave it out for a rectangular window."
        )
    reach = math.ceil(TAPER_REACH * taper)
    offsets = np.arange(-reach, window + reach)[:, None] - np.arange(window)
    rounded_box = np.exp(-0.5 * (offsets / taper) ** 2).sum(axis=1)
    return (rounded_box / rounded_box.max()) ** 2, reach


def usable_starts(
    present: Bools, window: int, step: int = 1, coverage: float = DEFAULT_COVERAGE
) -> Ints:
    """The first frame of each window that has enough of its frames; none in too short a series."""
    if window > len(present):
        return np.arange(0)
    starts = window_starts(len(present), window, step)
    seen = np.concatenate([[0], np.cumsum(present)])
    needed = max(math.ceil(coverage * window - 1e-9), min(MIN_PRESENT_FRAMES, window))
    return starts[seen[starts + window] - seen[starts] >= needed]


def every_and_used_starts(
    series: Floats, window: int, step: int, coverage: float
) -> tuple[Ints, Ints]:
    """The first frames of all windows, and of those that are used; ``with_gaps`` takes both."""
    every = window_starts(len(series), window, step)
    return every, usable_starts(present_frames(series), window, step, coverage)


def with_gaps(values: Floats, used: Ints, every: Ints) -> Floats:
    """Values of the used windows spread over all windows, with NaN for those left out."""
    if len(used) == len(every):
        return values
    spread = np.full((len(every), *values.shape[1:]), np.nan)
    spread[np.isin(every, used)] = values
    return spread


def follows_previous(starts: Ints, step: int) -> Bools:
    """Which used windows come straight after another, so that a difference may be taken."""
    return np.diff(starts, prepend=starts[:1]) == step


def changes(values: Floats, follows: Bools) -> Floats:
    """Each window's value less that of the window before; NaN where there is none."""
    return np.where(follows, np.diff(values, prepend=values[:1]), np.nan)
