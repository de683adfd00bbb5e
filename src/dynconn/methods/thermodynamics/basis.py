"""The Lanczos basis, one vector a row, kept just orthogonal enough."""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel
from dynconn.numerics.compiled.matrices import dot

ROUNDING = 1e-16
#: Ritz values are off by about the square of the basis's loss of orthogonality. This limit is on
#: an estimate, which is usually a hundred times too high.
MAX_LOSS = 2e-6
#: The rows are not quite orthogonal, so taking out a larger overlap leaves a small one behind.
LARGE_OVERLAP = 1e-6
#: A loss that is measured to be this great has outrun its estimate, and voids the run.
BROKEN = 2e-6
#: What is left of a vector this short is rounding: the run has spanned all that it can reach.
EXHAUSTED = 1e-11


@inner_kernel
def subtract(x: Floats, amount: float, direction: Floats) -> None:
    for i in range(len(x)):
        x[i] -= amount * direction[i]


@inner_kernel
def _remove_overlaps(basis: Floats, row: int) -> float:
    """Take out of a row what it shares with each row above it. Returns the largest overlap."""
    overlap = 0.0
    for k in range(row):
        amount = dot(basis[row], basis[k])
        subtract(basis[row], amount, basis[k])
        overlap = max(overlap, abs(amount))
    return overlap


@inner_kernel
def orthogonalise(basis: Floats, row: int) -> float:
    """Make a row orthogonal to those above it, and return its length."""
    while True:
        overlap = _remove_overlaps(basis, row)
        length = np.sqrt(dot(basis[row], basis[row]))
        if not overlap > LARGE_OVERLAP * length or length < EXHAUSTED:
            return length


@inner_kernel
def extend(basis: Floats, matrix: Floats, loss: Floats, k: int, clean: bool) -> bool:
    """Turn row k + 1, the product with row k, into the next row; fill in ``matrix`` column k.

    ``loss`` estimates the last two rows' loss of orthogonality. They are cleaned only when it is
    too great, which is about one step in nine. Returns whether the basis is still sound.
    """
    new, is_sound = basis[k + 1], True
    if matrix[1, k]:
        subtract(new, matrix[1, k], basis[k - 1])
    matrix[0, k] = dot(new, basis[k])
    subtract(new, matrix[0, k], basis[k])
    length = np.sqrt(dot(new, new))
    grown = ((1 + abs(matrix[0, k])) * loss[1] + matrix[1, k] * loss[0] + ROUNDING) / length
    loss[0], loss[1] = loss[1], grown
    if clean or grown > MAX_LOSS:
        lost = _remove_overlaps(basis, k)
        length, is_sound = orthogonalise(basis, k + 1), lost < BROKEN
        loss[0] = loss[1] = ROUNDING + lost * lost
    matrix[1, k + 1] = length
    inverse = 1 / max(length, EXHAUSTED)
    for i in range(len(new)):
        new[i] *= inverse
    return is_sound
