"""k-means by four distances."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.distances import (
    Distance,
    cityblock_distances,
    column_medians,
    nearest,
    standardised,
)
from dynconn.numerics.clustering.euclidean import lloyd, spread_out_rows, squared_distances
from dynconn.numerics.clustering.products import MAX_ITERATIONS


@dataclass(frozen=True)
class Clusters:
    centroids: Floats
    labels: Ints
    cost: float
    """The rows' summed distances from their centroids; squared ones if Euclidean."""


def random_starts(
    rows: Floats, count: int, distance: Distance, starts: int, seed: int
) -> list[Clusters]:
    """The results of several k-means++ starts, the best first.

    For `cosine`, the rows must have length 1. Euclidean starts are those of scikit-learn's
    ``KMeans(count, n_init=starts, random_state=seed)``, which would keep only the best.
    """
    random = np.random.RandomState(seed)
    if distance == "correlation":
        runs = random_starts(standardised(rows), count, "cosine", starts, seed)
        return [_at_scale_of(rows, run) for run in runs]
    firsts = (spread_out_rows(rows, count, random) for _ in range(starts))
    found = list(map(_refiner(rows, distance), firsts))
    return sorted(found, key=lambda clusters: clusters.cost)


def refine(rows: Floats, centroids: Floats, distance: Distance) -> Clusters:
    """Lloyd's iteration from these centroids, until no row changes its cluster."""
    if distance == "correlation":
        return _at_scale_of(rows, _directions(standardised(rows), standardised(centroids)))
    return _refiner(rows, distance)(centroids)


def _refiner(rows: Floats, distance: Distance) -> Callable[[Floats], Clusters]:
    if distance != "euclidean":
        return partial(_medians if distance == "cityblock" else _directions, rows)
    variance = squared_distances(rows, rows.mean(axis=0, keepdims=True)).sum() / rows.size

    def means(centroids: Floats) -> Clusters:
        moved = centroids.astype(rows.dtype, order="C")
        return Clusters(moved, *lloyd(rows, moved, variance))

    return means


def _at_scale_of(rows: Floats, clusters: Clusters) -> Clusters:
    """Correlation ignores a centroid's level and size, so it is given those of its mean row."""
    directions = clusters.centroids
    members = np.asarray(clusters.labels == np.arange(len(directions))[:, None], rows.dtype)
    means = members / np.maximum(members.sum(axis=1, keepdims=True), 1) @ rows
    sizes = np.vecdot(means, directions)
    scaled = np.where(sizes > 0, sizes, 1)[:, None] * directions
    return replace(clusters, centroids=scaled + means.mean(axis=1, keepdims=True))


def _medians(rows: Floats, centroids: Floats) -> Clusters:
    """City-block k-means, whose centroids are medians. An empty cluster keeps its centroid."""
    centroids, labels = centroids.copy(), np.full(len(rows), -1)
    for _ in range(MAX_ITERATIONS):
        distances = cityblock_distances(rows, centroids)
        before, labels = labels, distances.argmin(axis=1)
        moved = before != labels
        if not moved.any():
            break
        for state in np.intersect1d(np.append(before[moved], labels[moved]), labels):
            centroids[state] = column_medians(rows[labels == state])
    return Clusters(centroids, labels, float(distances.min(axis=1).sum(dtype=float)))


def _directions(rows: Floats, centroids: Floats) -> Clusters:
    """Cosine k-means, whose centroids are the means scaled to length 1."""
    centroids, labels = centroids.copy(), np.full(len(rows), -1)
    states, sums = np.arange(len(centroids))[:, None], np.zeros(centroids.shape)
    for _ in range(MAX_ITERATIONS):
        before, labels = labels, nearest(rows, centroids, "cosine")
        moved = np.flatnonzero(before != labels)
        if not moved.size:
            break
        # Only the rows that moved change the sums, and they soon become few.
        sums += (
            np.subtract(labels[moved] == states, before[moved] == states, dtype=float) @ rows[moved]
        )
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        np.divide(sums, lengths, out=centroids, where=lengths > 1e-6)
    return Clusters(centroids, labels, float(len(rows) - lengths.sum()))
