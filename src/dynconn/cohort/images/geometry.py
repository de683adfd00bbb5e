"""Where an image's values lie: on a grid of voxels, or on a CIFTI file's vertices and voxels."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from dynconn.cohort.images.grayordinates import Grayordinates
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.errors import InputError

Geometry = VoxelGrid | Grayordinates


def resample(values: NDArray[Any], geometry: Geometry, onto: Geometry) -> NDArray[Any]:
    if isinstance(geometry, VoxelGrid) and isinstance(onto, VoxelGrid):
        return geometry.resample(values, onto)
    if isinstance(geometry, Grayordinates) and isinstance(onto, Grayordinates):
        return geometry.resample(values, onto)
    raise InputError("The images mix NIfTI and CIFTI. Choose one kind, with `select` or the sheet.")


def commonest(geometries: Iterable[Geometry]) -> Geometry:
    """The one that most scans have, whatever their order."""
    counts = Counter[tuple[float, ...]]()
    examples: dict[tuple[float, ...], Geometry] = {}
    for geometry in geometries:
        counts[geometry.key] += 1
        examples.setdefault(geometry.key, geometry)
    return examples[max(sorted(counts), key=counts.__getitem__)]


def geometry_from(stored: dict[str, Any]) -> Geometry:
    """The reverse of ``asdict``, after a batch has made an array of each field."""
    if "shape" in stored:
        return VoxelGrid(tuple(stored["shape"].tolist()), stored["affine"])
    structures, shape = stored["structures"].tolist(), tuple(stored["volume_shape"])
    return replace(Grayordinates(**stored), structures=structures, volume_shape=shape)
