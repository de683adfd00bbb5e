"""k-means on the points' inner products alone, for points with very many coordinates.

It draws the same random numbers and takes the same steps as scikit-learn's ``KMeans``: greedy
k-means++ (Arthur and Vassilvitskii 2007), then Lloyd's iteration.
"""

from functools import cache

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled import kernel

MAX_ITERATIONS = 300
#: Centres have settled when they move by less than this share of a coordinate's mean variance.
SETTLED = 1e-4


def kmeans_of_products(products: Floats, clusters: int, restarts: int, seed: int) -> Ints:
    """Each point's cluster in the tightest of the restarts; ``products`` is points × points."""
    lengths, trials = products.diagonal().astype(np.float64), 2 + int(np.log(clusters))
    variance = (lengths.mean() - products.mean(dtype=np.float64)) / len(products)
    draws = _uniforms(seed, restarts, 1 + (clusters - 1) * trials)
    runs = [
        _lloyd(products, lengths, _seeds(products, lengths, uniforms, trials), SETTLED * variance)
        for uniforms in draws
    ]
    labels: Ints = min(runs, key=lambda run: np.float32(run[1]))[0]
    return labels


@cache
def _uniforms(seed: int, *shape: int) -> Floats:
    return np.random.RandomState(seed).random_sample(shape)


@kernel
def _seeds(products: Floats, lengths: Floats, uniforms: Floats, trials: int) -> Ints:
    """Each next seed is the best of some points, drawn by squared distance from the seeds."""
    points = len(lengths)
    seeds, nearest = np.empty(1 + len(uniforms) // trials, np.intp), np.full(points, np.inf)
    seeds[0], spread = int(uniforms[0] * points), 0.0
    for k in range(len(seeds)):
        least = np.inf
        for trial in range(trials if k else 0):
            candidate, left = 0, uniforms[1 + (k - 1) * trials + trial] * spread
            while left > nearest[candidate] and candidate < points - 1:
                candidate, left = candidate + 1, left - nearest[candidate]
            remaining = _bring_nearer(products, lengths, candidate, nearest.copy())
            if remaining < least:
                seeds[k], least = candidate, remaining
        spread = _bring_nearer(products, lengths, seeds[k], nearest)
    return seeds


@kernel
def _bring_nearer(products: Floats, lengths: Floats, seed: int, nearest: Floats) -> float:
    """Lower the squared distances to the nearest seed by one more seed, and return their sum."""
    total = 0.0
    for i in range(len(nearest)):
        nearest[i] = min(nearest[i], max(lengths[i] + lengths[seed] - 2 * products[seed, i], 0.0))
        total += nearest[i]
    return total


@kernel
def _lloyd(products: Floats, lengths: Floats, seeds: Ints, settled: float) -> tuple[Ints, float]:
    """The clusters and their sum of squared distances.

    A centre is known by its squared length, ``norms``, and its products with the points, ``dots``.
    """
    points, clusters = len(lengths), len(seeds)
    dots, sums = np.empty((clusters, points)), np.zeros((clusters, points))
    norms, distances = np.empty(clusters), np.empty(points)
    for c in range(clusters):
        norms[c] = lengths[seeds[c]]
        for i in range(points):
            dots[c, i] = products[seeds[c], i]
    labels, members = np.empty(points, np.intp), np.full(points, -1, np.intp)
    for _ in range(MAX_ITERATIONS):
        sizes = _assign(dots, norms, lengths, labels, distances)
        refill_empty(sizes, labels, distances)
        move_members(products, labels, members, sums)
        moved = 0.0
        for c in range(clusters):
            if sizes[c]:
                norm = with_old = 0.0
                for i in range(points):
                    if members[i] == c:
                        norm, with_old = norm + sums[c, i], with_old + dots[c, i]
                    dots[c, i] = sums[c, i] / sizes[c]
                norm /= sizes[c] ** 2
                moved, norms[c] = moved + norm + norms[c] - 2 * with_old / sizes[c], norm
        if moved <= settled:
            break
    _assign(dots, norms, lengths, labels, distances)
    return labels, distances.sum()


@kernel
def _assign(dots: Floats, norms: Floats, lengths: Floats, labels: Ints, distances: Floats) -> Ints:
    """Fill in each point's nearest centre and squared distance, and return the clusters' sizes."""
    sizes = np.zeros(len(norms), np.intp)
    for i in range(len(labels)):
        labels[i], distances[i] = 0, np.inf
        for c in range(len(norms)):
            distance = lengths[i] + norms[c] - 2 * dots[c, i]
            if distance < distances[i]:
                labels[i], distances[i] = c, distance
        sizes[labels[i]] += 1
    return sizes


@kernel
def move_members(rows: Floats, labels: Ints, members: Ints, sums: Floats) -> None:
    """Bring each cluster's sum of rows up to date with the labels, by the rows that moved.

    ``members`` says in which sum each row is so far, and is −1 for none.
    """
    for i in range(len(rows)):
        old, new = members[i], labels[i]
        if old != new:
            for j in range(rows.shape[1]):
                sums[new, j] += rows[i, j]
            for j in range(rows.shape[1] if old >= 0 else 0):
                sums[old, j] -= rows[i, j]
            members[i] = new


@kernel
def refill_empty(sizes: Ints, labels: Ints, distances: Floats) -> None:
    """An empty cluster takes the point that is farthest from its centre."""
    for c in range(len(sizes)):
        if not sizes[c]:
            farthest = np.argmax(distances)
            if distances[farthest] > 0:
                sizes[labels[farthest]] -= 1
                labels[farthest], distances[farthest], sizes[c] = c, 0.0, 1
