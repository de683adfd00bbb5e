"""The baseline: k-means on one scan's windowed correlations."""

import numpy as np
from scipy.linalg import helmert

from dynconn.core.scans.loading import ScanSeries
from dynconn.methods.thermodynamics.events import spares_edges
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.kmeans import random_starts
from dynconn.numerics.clustering.products import kmeans_of_products
from dynconn.numerics.connectivity.correlation import correlate_windows
from dynconn.numerics.connectivity.kernels import unit_frames
from dynconn.numerics.connectivity.windows import present_frames

RESTARTS = 5
WINDOWS_AT_ONCE = 64


def cluster_windows(scan: ScanSeries, window: int, step: int, clusters: int, seed: int) -> Ints:
    """Each used window's k-means cluster, as scikit-learn's ``KMeans`` finds it from the edges."""
    starts, regions = scan.starts(window, step), scan.values.shape[1]
    if spares_edges(window, len(starts), regions):
        products = products_from_frames(scan.values, window, starts)
        return kmeans_of_products(products, clusters, RESTARTS, seed)
    edges = correlate_windows(scan.values, window, starts, np.float32)
    edges -= edges.mean(axis=0)
    if edges.shape[1] > len(edges):
        return kmeans_of_products(edges @ edges.T, clusters, RESTARTS, seed)
    return random_starts(edges, clusters, "euclidean", RESTARTS, seed)[0].labels


def products_from_frames(series: Floats, window: int, starts: Ints) -> Floats:
    """Windows × windows: the inner products of the windows' edges, which are never formed.

    A window's correlations are UᵀU, for its scaled frames U. The inner product of two such
    matrices is the sum of the squares of U Vᵀ, and it counts each edge twice and the diagonal once.
    """
    present, regions = present_frames(series), series.shape[1]
    # Centred frames add up to zero, so one row fewer holds them.
    fewer, rank = helmert(window), window - 1
    frames = np.empty((len(starts), rank, regions), np.float32)
    for rows, start in zip(frames, starts, strict=True):
        unit = unit_frames(series, present, start, window)
        rows[:] = fewer[:, : len(unit)] @ unit
    varies = np.asarray(frames.any(axis=1), np.float32)
    products = varies @ varies.T
    for first in range(0, len(starts), WINDOWS_AT_ONCE):
        last = min(first + WINDOWS_AT_ONCE, len(starts))
        crossed = frames[:last].reshape(-1, regions) @ frames[first:last].reshape(-1, regions).T
        crossed *= crossed
        summed = crossed.reshape(last, rank, -1).sum(axis=1)
        block = sum(summed[:, k::rank] for k in range(rank)) - products[:last, first:last]
        products[:last, first:last] = block / 2
        products[first:last, :first] = products[:first, first:last].T
    return products
