"""Structural similarity (SSIM) of graphs, seen as images."""

import numpy as np

from dynconn.methods.thermodynamics.stacks import STACKED, Stack
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.numerics.compiled.vectors import (
    LANES,
    Vector,
    aligned_zeros,
    load,
    load_as,
    spread,
    store,
)

BOX = 7
LUMINANCE, CONTRAST = 0.01, 0.03

#: The sums of a, b, a² + b² and a b over some pixels of two images.
Sums = tuple[Vector, Vector, Vector, Vector]


def similarities(first: Stack, second: Stack, kind: str, data_range: float = 1.0) -> Floats:
    """The SSIM of each graph with its counterpart in the other stack.

    ``local`` is scikit-image's ``structural_similarity``: the mean over all boxes of 7 × 7.
    ``global`` has one box, the whole matrix.
    """
    box = min(BOX, len(first)) if kind == "local" else len(first)
    found: Floats = _mean_over_boxes(first, second, box, float(data_range))
    return found


@kernel
def _mean_over_boxes(first: Stack, second: Stack, box: int, data_range: float) -> Floats:
    """Graphs are symmetric, so only the boxes on and right of the diagonal are visited."""
    nodes, pixels, zero = len(first), float(box * box), spread(0.0)
    side, means = nodes - box + 1, np.empty(STACKED)
    c1 = spread((LUMINANCE * data_range * pixels) ** 2)
    c2 = spread((CONTRAST * data_range) ** 2 * pixels * (pixels - 1))
    for lane in range(0, STACKED, LANES):
        # Each column's sums over the rows of the present boxes.
        columns, total = aligned_zeros(nodes, 4 * LANES), zero
        for bottom in range(nodes):
            top = bottom - box + 1
            sums = zero, zero, zero, zero
            for j in range(max(top, 0), nodes):
                column = _add(_load(columns, j), _pixel(first, second, bottom, j, lane))
                if top > 0:
                    column = _subtract(column, _pixel(first, second, top - 1, j, lane))
                for part in range(4):
                    store(columns, (j, part * LANES), column[part])
                sums, left = _add(sums, column), j - box + 1
                if left >= top >= 0:
                    ssim = _ssim(sums, spread(pixels), c1, c2)
                    total = total + (ssim if left == top else ssim + ssim)
                    sums = _subtract(sums, _load(columns, left))
        store(means, lane, total / spread(float(side * side)))
    return means


@inner_kernel
def _ssim(sums: Sums, pixels: Vector, c1: Vector, c2: Vector) -> Vector:
    """Variances are sample variances."""
    a, b, squares, product = sums
    cross, level = (a + a) * b, a * a + b * b
    above = (cross + c1) * ((pixels + pixels) * product - cross + c2)
    return above / ((level + c1) * (pixels * squares - level + c2))


@inner_kernel
def _pixel(first: Stack, second: Stack, row: int, column: int, lane: int) -> Sums:
    place, double = (row, column, lane), spread(0.0)
    a, b = load_as(first, place, double), load_as(second, place, double)
    return a, b, a * a + b * b, a * b


@inner_kernel
def _load(columns: Floats, j: int) -> Sums:
    a, b = load(columns, (j, 0)), load(columns, (j, LANES))
    return a, b, load(columns, (j, 2 * LANES)), load(columns, (j, 3 * LANES))


@inner_kernel
def _add(x: Sums, y: Sums) -> Sums:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]


@inner_kernel
def _subtract(x: Sums, y: Sums) -> Sums:
    return x[0] - y[0], x[1] - y[1], x[2] - y[2], x[3] - y[3]
