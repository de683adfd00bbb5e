"""Products of a few rows with a very wide matrix.

BLAS first copies the wide matrix into a layout of its own, which takes longer than the arithmetic.
These read it in place. Each step keeps a tile of 4 × 3 vectors of the result in registers.
"""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel, inner_summing_kernel
from dynconn.numerics.compiled.vectors import (
    BYTES,
    Vector,
    aligned_zeros,
    lanes_of,
    load,
    prefetch,
    spread,
    store,
    total,
)

TILE_ROWS, TILE_VECTORS = 4, 3
#: How much of the wide matrix is worked on at a time, so that what is reused stays in cache.
ROWS_AT_ONCE, TILES_AT_ONCE, DOTTED_ROWS, DOTTED_BYTES = 32, 16, 240, 2048

Three = tuple[Vector, Vector, Vector]


def combine_rows(weights: Floats, wide: Floats) -> Floats:
    """``weights @ wide``, in the precision of ``wide``."""
    combined = np.empty((len(weights), wide.shape[1]), wide.dtype)
    fill_combined(np.ascontiguousarray(weights, wide.dtype), np.ascontiguousarray(wide), combined)
    return combined


def dot_rows(few: Floats, wide: Floats) -> Floats:
    """``few @ wide.T``, in the precision of ``wide``."""
    dots = np.zeros((len(few), len(wide)), wide.dtype)
    add_dots(np.ascontiguousarray(few, wide.dtype), np.ascontiguousarray(wide), dots, False)
    return dots


def lower_gram(wide: Floats) -> Floats:
    """``wide @ wide.T`` on and below the diagonal, in double precision. Above it is rubbish."""
    wide, gram = np.ascontiguousarray(wide), np.zeros((len(wide), len(wide)))
    add_dots(wide, wide, gram, True)
    return gram


def column_gram(tall: Floats) -> Floats:
    """``tall.T @ tall`` on and below the diagonal. Above it is rubbish."""
    gram = aligned_zeros(tall.shape[1], tall.shape[1], tall.dtype)
    step = 2 * TILE_VECTORS * BYTES // 4
    for top in range(0, len(gram), step):
        fill_combined(tall[:, top : top + step].T, tall[:, : top + step], gram[top : top + step])
    return gram


@inner_summing_kernel
def dot(x: Floats, y: Floats) -> float:
    summed = 0.0
    for i in range(len(x)):
        summed += x[i] * y[i]
    return summed


@inner_kernel
def _add_times(sums: Three, factor: Vector, terms: Three) -> Three:
    return sums[0] + factor * terms[0], sums[1] + factor * terms[1], sums[2] + factor * terms[2]


@inner_kernel
def _load_three(matrix: Floats, row: int, column: int) -> Three:
    lanes = lanes_of(matrix)
    first, second = load(matrix, (row, column)), load(matrix, (row, column + lanes))
    return first, second, load(matrix, (row, column + 2 * lanes))


@inner_kernel
def _store_three(matrix: Floats, row: int, column: int, vectors: Three) -> None:
    for k in range(TILE_VECTORS):
        store(matrix, (row, column + k * lanes_of(matrix)), vectors[k])


@inner_kernel
def _tile_rows(first: int, count: int) -> tuple[np.uintp, ...]:
    """A tile that hangs over the end repeats the last row. Unsigned indices cannot wrap around."""
    top, last = np.uintp(first), np.uintp(count - 1)
    one, two, three = np.uintp(1), np.uintp(2), np.uintp(3)
    return top, min(top + one, last), min(top + two, last), min(top + three, last)


@inner_kernel
def combine_tile(
    weights: Floats, wide: Floats, out: Floats, row: int, column: int, first: int, last: int
) -> None:
    """Add what ``wide[first:last]`` gives to a tile of the product; from 0, start the tile anew."""
    i, j, k, m = _tile_rows(row, len(weights))
    zero = spread(out.dtype.type(0))
    a = b = c = d = zero, zero, zero
    if first:
        a, b = _load_three(out, i, column), _load_three(out, j, column)
        c, d = _load_three(out, k, column), _load_three(out, m, column)
    # The tiles of one column share the work of fetching what they will need next.
    ahead = column + row // TILE_ROWS % TILE_VECTORS * lanes_of(wide)
    for t in range(np.uintp(first), np.uintp(last)):
        terms = _load_three(wide, t, column)
        prefetch(wide, (t + ROWS_AT_ONCE, ahead))
        a = _add_times(a, spread(weights[i, t]), terms)
        b = _add_times(b, spread(weights[j, t]), terms)
        c = _add_times(c, spread(weights[k, t]), terms)
        d = _add_times(d, spread(weights[m, t]), terms)
    _store_three(out, i, column, a)
    _store_three(out, j, column, b)
    _store_three(out, k, column, c)
    _store_three(out, m, column, d)


@inner_kernel
def fill_combined(weights: Floats, wide: Floats, out: Floats) -> None:
    """``combine_rows`` for other kernels."""
    tile, columns = TILE_VECTORS * lanes_of(wide), wide.shape[1]
    if columns < tile or not len(wide):
        for row in range(len(weights)):
            out[row, :columns] = 0
            for t in range(len(wide)):
                for column in range(columns):
                    out[row, column] += weights[row, t] * wide[t, column]
        return
    done = 0
    while done < columns:
        # The last few columns are done as a whole tile that overlaps the one before.
        left = min(done, columns - tile)
        done = left + min((columns - left) // tile, TILES_AT_ONCE) * tile
        for first in range(0, len(wide), ROWS_AT_ONCE):
            last = min(first + ROWS_AT_ONCE, len(wide))
            for column in range(left, done, tile):
                for row in range(0, len(weights), TILE_ROWS):
                    combine_tile(weights, wide, out, row, column, first, last)


@inner_kernel
def _add_totals(dots: Floats, row: int, column: int, sums: Three) -> None:
    for k in range(TILE_VECTORS):
        if row < dots.shape[0] and column + k < dots.shape[1]:
            dots[np.uintp(row), np.uintp(column + k)] += total(sums[k])


@inner_kernel
def _dot_tile(
    few: Floats, wide: Floats, dots: Floats, row: int, column: int, first: int, last: int
) -> None:
    (i, j, k, m), (x, y, z, _) = _tile_rows(row, len(few)), _tile_rows(column, len(wide))
    ahead = column + TILE_VECTORS + row // TILE_ROWS % TILE_VECTORS
    zero = spread(wide.dtype.type(0))
    a = b = c = d = zero, zero, zero
    for t in range(first, last, lanes_of(wide)):
        terms = load(wide, (x, t)), load(wide, (y, t)), load(wide, (z, t))
        prefetch(wide, (ahead, t))
        a = _add_times(a, load(few, (i, t)), terms)
        b = _add_times(b, load(few, (j, t)), terms)
        c = _add_times(c, load(few, (k, t)), terms)
        d = _add_times(d, load(few, (m, t)), terms)
    _add_totals(dots, row, column, a)
    _add_totals(dots, row + 1, column, b)
    _add_totals(dots, row + 2, column, c)
    _add_totals(dots, row + 3, column, d)


@inner_kernel
def add_dots(few: Floats, wide: Floats, dots: Floats, only_lower: bool) -> None:
    """``dot_rows`` for other kernels. It adds to ``dots``, which may be of double precision."""
    lanes, step = lanes_of(wide), DOTTED_BYTES // wide.itemsize
    whole = wide.shape[1] // lanes * lanes
    for first in range(0, whole, step):
        for top in range(0, len(few), DOTTED_ROWS):
            bottom = min(top + DOTTED_ROWS, len(few))
            for column in range(0, bottom if only_lower else len(wide), TILE_VECTORS):
                start = max(top, column // TILE_ROWS * TILE_ROWS) if only_lower else top
                for row in range(start, bottom, TILE_ROWS):
                    _dot_tile(few, wide, dots, row, column, first, min(first + step, whole))
    for t in range(whole, wide.shape[1]):
        for row in range(len(few)):
            factor = few[row, t]
            for column in range(len(wide)):
                dots[row, column] += factor * wide[column, t]
