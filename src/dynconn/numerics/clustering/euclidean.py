"""Euclidean k-means of rows. It takes the same steps as scikit-learn's ``KMeans``.

Elkan's bounds spare most distances, and only the rows that move change a cluster's sum, so most
rounds read few of the rows.
"""

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.products import MAX_ITERATIONS, SETTLED, move_members, refill_empty
from dynconn.numerics.compiled import inner_summing_kernel, kernel
from dynconn.numerics.compiled.matrices import dot


def spread_out_rows(rows: Floats, count: int, random: np.random.RandomState) -> Floats:
    """Greedy k-means++: each next row is the best of a few, drawn by distance from the others."""
    chosen = [int(random.random_sample() * len(rows))]
    nearest = squared_distances(rows, rows[chosen])[:, 0]
    for _ in range(count - 1):
        totals = nearest.cumsum()
        drawn = totals.searchsorted(random.random_sample(2 + int(np.log(count))) * totals[-1])
        left = np.minimum(squared_distances(rows, rows[drawn]), nearest[:, None])
        best = left.sum(axis=0).argmin()
        chosen.append(drawn[best])
        nearest = left[:, best]
    return rows[chosen]


@kernel
def squared_distances(rows: Floats, centres: Floats) -> Floats:
    distances = np.empty((len(rows), len(centres)))
    for i in range(len(rows)):
        for c in range(len(centres)):
            distances[i, c] = _squared_distance(rows[i], centres[c])
    return distances


@inner_summing_kernel
def _squared_distance(x: Floats, y: Floats) -> float:
    total = x.dtype.type(0)
    for j in range(len(x)):
        total += (x[j] - y[j]) * (x[j] - y[j])
    return float(total)


@kernel
def lloyd(rows: Floats, centres: Floats, variance: float) -> tuple[Ints, float]:
    """Move the centres until they settle. Returns the labels, and the sum of squared distances.

    ``variance`` is the mean of the columns' variances.
    """
    count, width = centres.shape
    # No row is farther than `upper` from its own centre, or nearer than `lower` to any.
    lower, upper = np.zeros((len(rows), count)), np.full(len(rows), np.inf)
    labels, members = np.zeros(len(rows), np.intp), np.full(len(rows), -1, np.intp)
    sums, shifts = np.zeros((count, width)), np.zeros(count)
    for _ in range(MAX_ITERATIONS):
        sizes = _assign(rows, centres, shifts, lower, upper, labels)
        refill_empty(sizes, labels, upper)
        move_members(rows, labels, members, sums)
        for c in range(count):
            before = centres[c].copy()
            for j in range(width if sizes[c] else 0):
                centres[c, j] = sums[c, j] / sizes[c]
            shifts[c] = np.sqrt(_squared_distance(before, centres[c]))
        if dot(shifts, shifts) <= SETTLED * variance:
            break
    _assign(rows, centres, shifts, lower, upper, labels)
    cost = 0.0
    for i in range(len(rows)):
        cost += _squared_distance(rows[i], centres[labels[i]])
    return labels, cost


@kernel
def _assign(
    rows: Floats, centres: Floats, shifts: Floats, lower: Floats, upper: Floats, labels: Ints
) -> Ints:
    """Give each row its nearest centre, after the centres' ``shifts``. Returns the sizes."""
    sizes = np.zeros(len(centres), np.intp)
    for i in range(len(rows)):
        own, is_exact = labels[i], False
        reach = upper[i] + shifts[own]
        for c in range(len(centres)):
            lower[i, c] -= shifts[c]
        for c in range(len(centres)):
            if c != own and lower[i, c] < reach and not is_exact:
                reach = lower[i, own] = np.sqrt(_squared_distance(rows[i], centres[own]))
                is_exact = True
            if c != own and lower[i, c] < reach:
                lower[i, c] = np.sqrt(_squared_distance(rows[i], centres[c]))
                if lower[i, c] < reach:
                    own, reach = c, lower[i, c]
        labels[i], upper[i] = own, reach
        sizes[own] += 1
    return sizes
