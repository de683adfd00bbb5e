"""All eigenvalues of many tridiagonal matrices, by the QL iteration without square roots.

The iteration (Pal, Walker and Kahan's, as in LAPACK's dsterf) waits on one division after another,
so matrices are worked side by side. Each keeps its own shifts, and none affects another's result.
"""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import inner_kernel, kernel

SIDE_BY_SIDE = 32
#: A squared link below this no longer moves an eigenvalue in [−1, 1].
SETTLED = 1e-31
#: Below this squared cosine, a rotation is taken for a plain swap.
SWAP = 1e-60
#: Two sweeps an eigenvalue are usual. The limit only keeps a fault from hanging the run.
MAX_SWEEPS = 30
#: A row holds every matrix's diagonal entry and then, from here, its squared link to the row above.
LINK = SIDE_BY_SIDE
#: Where a sweep keeps each quantity that it carries from row to row. Cosine and sine are squared.
SHIFT, COSINE, SINE, GAMMA, PIVOT = range(0, 5 * SIDE_BY_SIDE, SIDE_BY_SIDE)


@kernel
def eigenvalues_of(tridiagonals: Floats) -> Floats:
    """From 2 × size × matrices, as ``tridiagonalise`` gives them, to matrices × size, unsorted."""
    _, size, count = tridiagonals.shape
    values = np.full((count, size), np.nan)
    # With a spare row at each end, the first and last are treated like any other.
    rows, state = np.zeros((size + 2, 2 * SIDE_BY_SIDE)), np.zeros(5 * SIDE_BY_SIDE)
    diagonal, links = rows[:, :LINK], rows[:, LINK:]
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
                while top <= size and links[top + 1, lane] < SETTLED:
                    values[first + lane, top - 1], links[top + 1, lane] = diagonal[top, lane], 0.0
                    top += 1
                tops[lane], highest = top, min(highest, top)
                if top < size:
                    # Wilkinson's shift: the nearer eigenvalue of the first two rows.
                    half, link = (
                        (diagonal[top + 1, lane] - diagonal[top, lane]) / 2,
                        links[top + 1, lane],
                    )
                    root = np.copysign(np.sqrt(half * half + link), half)
                    state[SHIFT + lane] = diagonal[top, lane] - link / (half + root)
            if highest > size:
                break
            _sweep(rows, state, highest)
    return values


@inner_kernel
def _sweep(rows: Floats, state: Floats, top: int) -> None:
    """One QL step of every matrix, from the last row up to ``top``."""
    for lane in range(SIDE_BY_SIDE):
        gamma = rows[-2, lane] - state[SHIFT + lane]
        state[COSINE + lane], state[SINE + lane] = 1.0, 0.0
        state[GAMMA + lane], state[PIVOT + lane] = gamma, gamma * gamma
    for i in range(len(rows) - 2, top - 1, -1):
        above, row, below = rows[i - 1], rows[i], rows[i + 1]
        for lane in range(SIDE_BY_SIDE):
            link = row[LINK + lane] if row[LINK + lane] >= SETTLED else 0.0
            pivot, old_gamma = state[PIVOT + lane], state[GAMMA + lane]
            length = pivot + link
            below[LINK + lane] = state[SINE + lane] * length
            # Where the link is gone, the part above starts a step of its own.
            inverse, growth = 1 / length, length / pivot
            cosine, sine = (pivot * inverse, link * inverse) if link else (1.0, 0.0)
            gamma = cosine * (above[lane] - state[SHIFT + lane]) - sine * old_gamma
            row[lane] = old_gamma + (above[lane] - gamma if link else state[SHIFT + lane])
            pivot, swapped = gamma * gamma * (growth if link else 1.0), state[COSINE + lane] * link
            state[PIVOT + lane] = pivot if cosine > SWAP else swapped
            state[COSINE + lane], state[SINE + lane], state[GAMMA + lane] = cosine, sine, gamma
