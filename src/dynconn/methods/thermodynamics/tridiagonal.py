"""Eigenvalues of the tridiagonal matrix that Lanczos iteration builds, all of them in [−1, 1].

``matrix[0]`` is its diagonal, and ``matrix[1, k]`` links row k to the row before.
"""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import kernel

SHIFTS_AT_ONCE = 32


@kernel
def next_pivot(matrix: Floats, k: int, shift: float, pivot: float) -> float:
    """Row k's pivot in the triangular factors of the shifted matrix, from the row before."""
    return matrix[0, k] - shift - matrix[1, k] ** 2 / pivot


@kernel
def count_below(matrix: Floats, size: int, shifts: Floats) -> Floats:
    """How many eigenvalues of the leading size × size matrix lie below each shift (Sturm)."""
    pivots, counts = np.ones(len(shifts)), np.zeros(len(shifts))
    for k in range(size):
        for lane in range(len(shifts)):
            pivots[lane] = next_pivot(matrix, k, shifts[lane], pivots[lane])
            counts[lane] += 1.0 if pivots[lane] < 0 else 0.0
    return counts


@kernel
def ritz_values(matrix: Floats, size: int, first: int, count: int, precision: float) -> Floats:
    """``count`` eigenvalues from the ``first`` lowest on, by bisecting all of them side by side."""
    cuts = max(SHIFTS_AT_ONCE // count, 1)
    lower, width = np.full(count, -1.001), 2.002
    shifts = np.zeros(-(-count * cuts // SHIFTS_AT_ONCE) * SHIFTS_AT_ONCE)
    while width > precision:
        width /= cuts + 1
        for lane in range(count * cuts):
            shifts[lane] = lower[lane // cuts] + (lane % cuts + 1) * width
        below = count_below(matrix, size, shifts)
        for lane in range(count * cuts):
            if below[lane] <= first + lane // cuts:
                lower[lane // cuts] = shifts[lane]
    return lower + width / 2


@kernel
def last_pivot(matrix: Floats, size: int, shift: float) -> float:
    pivot = 1.0
    for k in range(size):
        pivot = next_pivot(matrix, k, shift, pivot)
    return pivot


@kernel
def are_enclosed(matrix: Floats, size: int, bound: float, floors: Floats, first: int) -> bool:
    """Whether the true eigenvalues, from the ``first`` on, lie above these floors.

    Given that none was missed below ``bound``, one more row that makes ``bound`` an eigenvalue
    turns the other eigenvalues into lower bounds (Lehmann), as the Ritz values are upper ones.
    """
    matrix[0, size] = bound + matrix[1, size] ** 2 / last_pivot(matrix, size, bound)
    below = count_below(matrix, size + 1, floors)
    return bool(np.isfinite(matrix[0, size]) and (below <= first + np.arange(len(floors))).all())
