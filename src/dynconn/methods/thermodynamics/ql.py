"""All eigenvalues of many tridiagonal matrices, by the QL iteration without square roots.

The iteration (Pal, Walker and Kahan's, as in LAPACK's dsterf) waits on one division after another,
so matrices are worked side by side. Each keeps its own shifts, and none affects another's result.
"""

from typing import Any

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.numerics.compiled.vectors import aligned_zeros, lanes_of, load, spread, store, where

SIDE_BY_SIDE = 64
#: Two sweeps an eigenvalue are usual. The limit only keeps a fault from hanging the run.
MAX_SWEEPS = 30
#: A row holds every matrix's diagonal entry and then, from here, its squared link to the row above.
LINK = SIDE_BY_SIDE
#: Where a sweep keeps each quantity that it carries from row to row. Cosine and sine are squared.
SHIFT, COSINE, SINE, GAMMA, PIVOT = range(5)


@kernel
def eigenvalues_of(tridiagonals: Floats) -> Floats:
    """From 2 × size × matrices, as ``tridiagonalise`` gives them, to matrices × size, unsorted."""
    (_, size, count), dtype = tridiagonals.shape, tridiagonals.dtype
    values, settled = np.full((count, size), np.nan), _settled(tridiagonals)
    # With a spare row at each end, the first and last are treated like any other.
    rows = aligned_zeros(size + 2, 2 * SIDE_BY_SIDE, dtype)
    state, diagonal, links = aligned_zeros(5, SIDE_BY_SIDE, dtype), rows[:, :LINK], rows[:, LINK:]
    for first in range(0, count, SIDE_BY_SIDE):
        lanes = min(SIDE_BY_SIDE, count - first)
        for i in range(size):
            for lane in range(lanes):
                diagonal[i + 1, lane] = tridiagonals[0, i, first + lane]
                links[i + 1, lane] = tridiagonals[1, i, first + lane]
        tops = np.ones(lanes, np.intp)
        for _ in range(MAX_SWEEPS * size):
            highest = size + 1
            for lane in range(lanes):
                top = tops[lane]
                while top <= size and links[top + 1, lane] <= settled:
                    values[first + lane, top - 1], links[top + 1, lane] = diagonal[top, lane], 0.0
                    top += 1
                tops[lane], highest = top, min(highest, top)
                if top < size:
                    # Wilkinson's shift: the nearer eigenvalue of the first two rows.
                    half = (diagonal[top + 1, lane] - diagonal[top, lane]) / 2
                    root = np.copysign(np.sqrt(half * half + links[top + 1, lane]), half)
                    state[SHIFT, lane] = diagonal[top, lane] - links[top + 1, lane] / (half + root)
            if highest > size:
                break
            _sweep(rows, state, highest, lanes)
    return values


@inner_kernel
def _settled(like: Floats) -> Any:
    """A squared link below this no longer moves an eigenvalue in [−1, 1]."""
    return like.dtype.type(2 * np.finfo(like.dtype).eps ** 2)


@inner_kernel
def _sweep(rows: Floats, state: Floats, top: int, lanes: int) -> None:
    """One QL step of every matrix, from the last row up to ``top``."""
    zero, one = spread(rows.dtype.type(0)), spread(rows.dtype.type(1))
    # Below this squared cosine, a rotation is taken for a plain swap.
    settled, swap = spread(_settled(rows)), spread(_settled(rows) * _settled(rows))
    for lane in range(0, lanes, lanes_of(rows)):
        gamma = load(rows, (len(rows) - 2, lane)) - load(state, (SHIFT, lane))
        store(state, (COSINE, lane), one)
        store(state, (SINE, lane), zero)
        store(state, (GAMMA, lane), gamma)
        store(state, (PIVOT, lane), gamma * gamma)
    for i in range(len(rows) - 2, top - 1, -1):
        for lane in range(0, lanes, lanes_of(rows)):
            shift, above = load(state, (SHIFT, lane)), load(rows, (i - 1, lane))
            pivot, old_gamma = load(state, (PIVOT, lane)), load(state, (GAMMA, lane))
            # Where the link is gone, the part above starts a step of its own.
            is_linked = load(rows, (i, LINK + lane)) > settled
            link = where(is_linked, load(rows, (i, LINK + lane)), zero)
            length = pivot + link
            store(rows, (i + 1, LINK + lane), load(state, (SINE, lane)) * length)
            inverse, growth = one / length, where(is_linked, length / pivot, one)
            cosine = where(is_linked, pivot * inverse, one)
            sine = where(is_linked, link * inverse, zero)
            gamma = cosine * (above - shift) - sine * old_gamma
            store(rows, (i, lane), old_gamma + where(is_linked, above - gamma, shift))
            swapped = load(state, (COSINE, lane)) * link
            store(state, (PIVOT, lane), where(cosine > swap, gamma * gamma * growth, swapped))
            store(state, (COSINE, lane), cosine)
            store(state, (SINE, lane), sine)
            store(state, (GAMMA, lane), gamma)
