"""M = D^-½ A D^-½ reduced to a tridiagonal matrix with the same eigenvalues.

This is Householder's reduction, from the last row up, with one graph in each lane of a vector. One
pass over the lower triangle both applies a reflection and multiplies by the next.

The triangle is held in bands of four rows, column by column, so that a pass reads it in order. A
band ends with its whole block of the diagonal.
"""

import math

import numpy as np
from numpy.typing import DTypeLike

from dynconn.methods.thermodynamics.energy import degrees
from dynconn.methods.thermodynamics.stacks import STACKED, Stack
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.numerics.compiled.vectors import (
    Vector,
    aligned_zeros,
    lanes_of,
    load,
    load_as,
    spread,
    square_root,
    store,
    where,
)

#: What the working array holds for each node. The pending reflection subtracts v wᵀ + w vᵀ. The
#: next one's vector is u, and p gathers its product with the matrix.
V, W, U, P = range(4)


@kernel
def tridiagonalise(stack: Stack, count: int, dtype: DTypeLike) -> Floats:
    """2 × nodes × graphs: the diagonal, and the square of what links each row to the one before.

    Only the first ``count`` graphs are sure to be worked out. An isolated node gets the eigenvalue
    1, which is 0 in the Laplacian.
    """
    nodes, degree = len(stack), degrees(stack)
    rows = -(-nodes // 4) * 4
    matrix, result = aligned_zeros(_band(rows), 1, dtype), np.zeros((2, nodes, STACKED), dtype)
    scale, isolated = np.where(degree > 0, 1 / np.sqrt(degree), 0), (degree == 0).view(np.uint8)
    kind = load(matrix, (0, 0))
    for lane in range(0, min(count, STACKED), lanes_of(matrix)):
        for i in range(nodes):
            own = load_as(scale, (i, lane), kind)
            for j in range(min(i // 4 * 4 + 4, nodes)):
                link = load_as(stack, (i, j, lane), kind) * (own * load_as(scale, (j, lane), kind))
                store(matrix, (_place(i, j), 0), link)
            store(matrix, (_place(i, i), 0), load_as(isolated, (i, lane), kind))
        work = aligned_zeros(4 * rows, 1, dtype).reshape(rows, 4, lanes_of(matrix))
        _reduce(matrix, work, result, lane)
    return result


@inner_kernel
def _band(row: int) -> int:
    """Where the band starts whose first row this is."""
    return row * (row + 4) // 2


@inner_kernel
def _place(row: int, column: int) -> int:
    return _band(row // 4 * 4) + 4 * column + row % 4


@inner_kernel
def _reduce(matrix: Floats, work: Floats, result: Floats, lane: int) -> None:
    number = matrix.dtype.type
    zero, half, one = spread(number(0)), spread(number(0.5)), spread(number(1))
    # A squared length below this is rounding, and is taken for zero.
    negligible = spread(number((np.finfo(matrix.dtype).eps / 20) ** 2))
    for k in range(result.shape[1] - 1, -1, -1):
        v, w, squared, u, nearest = load(work, (k, V, 0)), load(work, (k, W, 0)), zero, zero, zero
        for j in range(k + 1):
            nearest, squared = u, squared + u * u
            u = (
                load(matrix, (_place(k, j), 0))
                - v * load(work, (j, W, 0))
                - w * load(work, (j, V, 0))
            )
            store(work, (j, U, 0), u)
            store(work, (j, P, 0), zero)
        is_linked = squared > negligible
        store(result, (0, k, lane), u)
        store(result, (1, k, lane), is_linked * squared)
        if not k:
            break
        length = math.copysign(square_root(squared), nearest)
        weight = where(is_linked, one / (squared + nearest * length), zero)
        store(work, (k - 1, U, 0), nearest + length)
        store(work, (k, U, 0), zero)
        for top in range(0, k, 4):
            _update_band(matrix, work, top)
        along = zero
        for j in range(k):
            along = along + load(work, (j, U, 0)) * load(work, (j, P, 0))
        along = half * weight * along
        for j in range(k):
            u = load(work, (j, U, 0))
            store(work, (j, V, 0), u)
            store(work, (j, W, 0), weight * (load(work, (j, P, 0)) - along * u))
        store(work, (k, V, 0), zero)
        store(work, (k, W, 0), zero)


@inner_kernel
def _factors(work: Floats, i: int) -> tuple[Vector, Vector, Vector]:
    return load(work, (i, V, 0)), load(work, (i, W, 0)), load(work, (i, U, 0))


@inner_kernel
def _update_band(matrix: Floats, work: Floats, top: int) -> None:
    """Apply the pending reflection to four rows, and add their part of the product to p."""
    (va, wa, ua), (vb, wb, ub) = _factors(work, top), _factors(work, top + 1)
    (vc, wc, uc), (vd, wd, ud) = _factors(work, top + 2), _factors(work, top + 3)
    pa = pb = pc = pd = spread(matrix.dtype.type(0))
    at = _band(top)
    for j in range(top + 4):
        v, w, u = _factors(work, j)
        a = load(matrix, (at, 0)) - va * w - wa * v
        b = load(matrix, (at + 1, 0)) - vb * w - wb * v
        c = load(matrix, (at + 2, 0)) - vc * w - wc * v
        d = load(matrix, (at + 3, 0)) - vd * w - wd * v
        store(matrix, (at, 0), a)
        store(matrix, (at + 1, 0), b)
        store(matrix, (at + 2, 0), c)
        store(matrix, (at + 3, 0), d)
        pa, pb, pc, pd = pa + a * u, pb + b * u, pc + c * u, pd + d * u
        if j < top:
            # Left of the diagonal block, each entry also stands for its mirror image.
            store(work, (j, P, 0), load(work, (j, P, 0)) + a * ua + b * ub + c * uc + d * ud)
        at += 4
    store(work, (top, P, 0), pa)
    store(work, (top + 1, P, 0), pb)
    store(work, (top + 2, P, 0), pc)
    store(work, (top + 3, P, 0), pd)
