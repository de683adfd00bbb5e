"""The voxel-wise tests of all networks, as tables and maps. A contrast's tests are one family."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.networks.clusters import MapTest, compare_maps, neighbour_matrix
from dynconn.cohort.images.geometry import Geometry
from dynconn.core import SIGNIFICANT
from dynconn.core.storage.tables import described_columns
from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.flips import SignFlips, share_reaching


@dataclass(frozen=True)
class SubjectMaps:
    values: Floats
    """Networks × scans × the mask's voxels. It may lie on disk."""
    networks: dict[int, str]
    """Each network's name, by its number."""
    scans: pd.Index
    geometry: Geometry
    mask: Bools


@dataclass(frozen=True)
class VoxelTests:
    maps: pd.DataFrame
    """One row for each contrast and network, which is one volume of each image."""
    clusters: pd.DataFrame
    images: dict[str, Floats]
    """`t`, `logp` and `clusters`, each as volumes × the mask's voxels."""


def compare_voxels(
    comparisons: Comparisons, subjects: SubjectMaps, cluster_p: float, draws: int, seed: int
) -> VoxelTests:
    voxels = subjects.values.shape[2]
    neighbours = neighbour_matrix(subjects.geometry.neighbours(subjects.mask), voxels)
    positions = subjects.geometry.positions(subjects.mask).T.round(1)
    shape = len(comparisons.contrasts) * len(subjects.networks), voxels
    images = {name: np.zeros(shape, np.float32) for name in ("t", "logp", "clusters")}
    maps: list[dict[str, Any]] = []
    clusters: list[dict[str, Any]] = []
    for contrast in comparisons.contrasts:
        flips = SignFlips(contrast, draws, random_stream(seed, "voxels", contrast.name))
        scans = subjects.scans.get_indexer(contrast.rows.scans.index)
        tests = [
            compare_maps(comparisons, contrast, flips, values, scans, neighbours, cluster_p)
            for values in subjects.values
        ]
        largest_mass = np.max([test.largest_mass for test in tests], axis=0)
        largest_t = np.max([test.largest_t for test in tests], axis=0)
        people = len(np.unique(comparisons.designs[contrast.name].contrast.subjects))
        for (index, name), test in zip(subjects.networks.items(), tests, strict=True):
            at, t = len(maps), np.nan_to_num(test.t)
            head = {"volume": at + 1, "contrast": contrast.name, "index": index, "network": name}
            p_mass = share_reaching(largest_mass, test.masses)
            p_voxel = share_reaching(largest_t, np.abs(t))
            images["t"][at], images["logp"][at] = t, np.log10(1 / p_voxel)
            for inside, row in _surviving(test, p_mass, p_voxel, positions):
                clusters.append(head | row | {"cluster": len(clusters) + 1})
                images["clusters"][at, inside] = len(clusters)
            tested = np.isfinite(test.t).sum()
            counts = {"n": people, "voxels": tested, "clusters": np.sum(p_mass < SIGNIFICANT)}
            maps.append(head | counts | {"p_familywise": p_mass.min(initial=1) if tested else None})
    return VoxelTests(
        pd.DataFrame(maps, columns=described_columns("networks/voxel_tests")),
        pd.DataFrame(clusters, columns=described_columns("networks/clusters")),
        images,
    )


def _surviving(
    test: MapTest, p_mass: Floats, p_voxel: Floats, positions: Floats
) -> Iterator[tuple[Bools, dict[str, Any]]]:
    """The voxels and the row of each cluster that survives correction, the heaviest first."""
    for cluster in np.argsort(-test.masses)[: np.sum(p_mass < SIGNIFICANT)]:
        inside = test.clusters == cluster
        peak = np.where(inside, np.abs(test.t), 0).argmax()
        row = {
            "voxels": inside.sum(),
            "mass": test.masses[cluster],
            "p_familywise": p_mass[cluster],
            "peak_t": test.t[peak],
            "p_peak": p_voxel[peak],
        }
        yield inside, row | dict(zip("xyz", positions[peak], strict=True))
