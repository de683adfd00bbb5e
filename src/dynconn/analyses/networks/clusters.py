"""Voxel-by-voxel tests of one network's maps, with the clusters that chance would give."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

from dynconn.numerics.arrays import Floats, Ints
from dynconn.statistics.comparisons import Comparisons, Fit
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.flips import NEGLIGIBLE, SignFlips, unit_residuals

VALUES_AT_ONCE = 2**20
#: The maps have unit SD, so differences as small as this are rounding.
RESOLUTION = 1e-5


@dataclass(frozen=True)
class MapTest:
    t: Floats
    """Each voxel's t, or for an omnibus test the root of F. NaN where it was not tested."""
    clusters: Ints
    """Each voxel's cluster, counted from 0, or -1."""
    masses: Floats
    """Each cluster's sum of how far its voxels' |t| is past the threshold."""
    largest_mass: Floats
    largest_t: Floats
    """These two have a value for each draw of signs. The first draw is the observed data."""


def compare_maps(
    comparisons: Comparisons,
    contrast: Contrast,
    flips: SignFlips,
    maps: Floats,
    scans: Ints,
    neighbours: sparse.csr_array,
    cluster_p: float,
) -> MapTest:
    """``maps`` is scans × voxels and may lie on disk. ``scans`` are the contrast's rows in it.

    A voxel that any of those scans lacks, and so has as zero, is not tested.
    """
    draws, voxels = len(flips.signs), maps.shape[1]
    observed, largest_t = np.full(voxels, np.nan), np.zeros(draws)
    passing = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    step = max(VALUES_AT_ONCE // max(draws, len(scans)), 64)
    for first in range(0, voxels, step):
        values = maps[scans, first : first + step].astype(float)
        shared = np.flatnonzero(values.all(axis=0))
        for fit in comparisons.fits(contrast, values[:, shared], RESOLUTION) if len(shared) else []:
            t, places = t_maps(flips, fit), first + shared[fit.columns]
            observed[places] = np.where(np.isnan(fit.estimates.p), np.nan, t[0])
            tested, df = fit.design.directions.shape[1], fit.design.error_df
            threshold, size = np.sqrt(stats.f.isf(cluster_p, tested, df)), np.abs(t)
            largest_t = np.maximum(largest_t, size.max(axis=1))
            draw, column = np.nonzero(size > threshold)
            # Positive and negative voxels form separate clusters, as if in separate images.
            image = 2 * draw + (t[draw, column] < 0)
            passing.append((image, places[column], size[draw, column] - threshold))
    image, voxel, excess = map(np.concatenate, zip(*passing, strict=True))
    cluster = connected(image, voxel, neighbours)
    masses, largest_mass = np.bincount(cluster, excess).astype(float), np.zeros(draws)
    np.maximum.at(largest_mass, image // 2, masses[cluster])
    found, numbers = np.unique(cluster[image < 2], return_inverse=True)
    clusters = np.full(voxels, -1)
    clusters[voxel[image < 2]] = numbers
    return MapTest(observed, clusters, masses[found], largest_mass, largest_t)


def t_maps(flips: SignFlips, fit: Fit) -> Floats:
    """Draws × voxels. Each draw refits the covariates, and the observed t is the cautious one.

    Without either, a group that is merely noisier has too many extreme voxels.
    """
    design, residuals, df = fit.design, unit_residuals(fit), fit.design.error_df
    signs = flips.signs[:, np.searchsorted(flips.units, design.contrast.clusters)]
    along = (design.directions.T.astype(np.float32)[:, None] * signs) @ residuals
    explained = np.square(along).sum(axis=0)
    left = 1 - explained
    for column in design.nuisance.T.astype(np.float32):
        left -= np.square((column * signs) @ residuals)
    size = np.sqrt(explained / np.maximum(left, NEGLIGIBLE) * (df / len(along)))
    size[0] = np.fmin(size[0], np.sqrt(stats.f.isf(fit.estimates.p, len(along), df)))
    return np.asarray(np.copysign(size, along[0]) if len(along) == 1 else size)


def neighbour_matrix(pairs: Ints, voxels: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), (voxels, voxels))


def connected(image: Ints, voxel: Ints, neighbours: sparse.csr_array) -> Ints:
    """A cluster number for each listed voxel of each image. All images are labelled at once."""
    if not len(voxel):
        return np.empty(0, int)
    keys = image * neighbours.shape[0] + voxel
    order = np.argsort(keys)
    own, beside = neighbours[voxel].nonzero()
    wanted = image[own] * neighbours.shape[0] + beside
    other = order[np.searchsorted(keys[order], wanted) % len(keys)]
    touches = keys[other] == wanted
    graph = neighbour_matrix(np.column_stack([own[touches], other[touches]]), len(keys))
    return np.asarray(connected_components(graph, directed=False)[1])
