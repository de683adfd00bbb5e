"""Compiled loops from a window's frames to its correlations."""

import numpy as np

from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.numerics.compiled.matrices import TILE_ROWS, TILE_VECTORS, combine_tile
from dynconn.numerics.compiled.vectors import LANES, aligned_zeros, lanes_of, load, spread, store

#: A region is constant in a window when its spread is this small beside its level.
ROUNDING = 1e-14
SCRATCH_ROWS = 5


@inner_kernel
def _scale_frames(
    series: Floats, present: Bools, first: int, weights: Floats, unit: Floats, scratch: Floats
) -> int:
    """Fill ``unit`` with present frames, scaled so that products are weighted correlations.

    Frame ``first + t`` has the weight ``weights[t]``. Frames outside the series are left out.
    ``unit`` and ``scratch`` are whole vectors wide. Returns the number of frames.
    """
    regions, count, total = series.shape[1], 0, 0.0
    origin, mean, scale, used, roots = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    for frame in range(max(first, 0), min(first + len(weights), len(series))):
        if present[frame]:
            source, row, weight = series[frame], unit[count], weights[frame - first]
            for j in range(regions):
                row[j] = source[j]
            used[count], roots[count] = weight, np.sqrt(weight)
            count, total = count + 1, total + weight
    for j in range(0, regions, LANES):
        # Measuring from the first frame makes a constant region exactly zero.
        start, sums = load(unit, (0, j)), spread(0.0)
        for t in range(count):
            sums = sums + spread(used[t]) * (load(unit, (t, j)) - start)
        store(origin, j, start)
        store(mean, j, sums)
    for j in range(regions):
        mean[j] /= total
    for j in range(0, regions, LANES):
        squares = spread(0.0)
        for t in range(count):
            centred = spread(roots[t]) * (load(unit, (t, j)) - load(origin, j) - load(mean, j))
            squares = squares + centred * centred
            store(unit, (t, j), centred)
        store(scale, j, squares)
    for j in range(regions):
        varies = scale[j] > total * (ROUNDING * origin[j]) ** 2
        scale[j] = 1 / np.sqrt(scale[j]) if varies else 0.0
    for j in range(0, regions, LANES):
        for t in range(count):
            store(unit, (t, j), load(unit, (t, j)) * load(scale, j))
    return count


@kernel
def unit_frames(series: Floats, present: Bools, start: int, window: int) -> Floats:
    """The window's present frames, with each region centred and scaled to length 1 (or 0)."""
    regions = series.shape[1]
    unit = aligned_zeros(window, regions)
    scratch = aligned_zeros(SCRATCH_ROWS, max(regions, window))
    return unit[: _scale_frames(series, present, start, np.ones(window), unit, scratch), :regions]


@kernel
def fill_edges(
    series: Floats, present: Bools, firsts: Ints, weights: Floats, edges: Floats
) -> None:
    """Fill windows × edges with the upper triangles of the windows' correlation matrices.

    Frames are scaled in double precision, and then multiplied in the precision of ``edges``.
    """
    regions, length, dtype = series.shape[1], len(weights), edges.dtype
    # Whole tiles hang over the last region, so these have room to spare.
    width = regions + TILE_VECTORS * lanes_of(edges)
    unit = aligned_zeros(length, regions)
    scratch = aligned_zeros(SCRATCH_ROWS, max(regions, length))
    rounded, rows = aligned_zeros(length, width, dtype), aligned_zeros(TILE_ROWS, width, dtype)
    for index in range(len(firsts)):
        frames = _scale_frames(series, present, firsts[index], weights, unit, scratch)
        for t in range(frames):
            for j in range(0, regions, LANES):
                store(rounded, (t, j), load(unit, (t, j)))
        _fill_triangle(rounded, frames, regions, rows, edges[index])


@inner_kernel
def _fill_triangle(unit: Floats, frames: int, regions: int, rows: Floats, edges: Floats) -> None:
    lanes, last, filled = lanes_of(edges), regions * (regions - 1) // 2, 0
    lowest, highest = spread(edges.dtype.type(-1)), spread(edges.dtype.type(1))
    for top in range(0, regions - 1, TILE_ROWS):
        own = unit[:, top : top + TILE_ROWS].T
        for column in range(top // lanes * lanes, regions, TILE_VECTORS * lanes):
            combine_tile(own, unit, rows, 0, column, 0, frames)
        for region in range(top, min(top + TILE_ROWS, regions)):
            source, count = rows[region - top, region + 1 :], regions - region - 1
            if filled + count + lanes <= last:
                # The last vector runs into the next region's edges, which are written after it.
                for j in range(0, count, lanes):
                    store(edges, filled + j, min(max(load(source, j), lowest), highest))
            else:
                for j in range(count):
                    edges[filled + j] = min(max(source[j], -1), 1)
            filled += count
