"""Voxel grids, and moving volumes between them."""

import gzip
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import nibabel as nib
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dynconn.numerics.arrays import Bools, Floats, Ints

FWHM_PER_SD = np.sqrt(8 * np.log(2))


@dataclass(frozen=True, eq=False)
class VoxelGrid:
    """Volumes on a grid are flat arrays in NIfTI's order, the first axis running fastest."""

    suffix: ClassVar[str] = ".nii.gz"

    shape: tuple[int, ...]
    affine: Floats

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def key(self) -> tuple[float, ...]:
        """Equal for grids that are the same."""
        return *self.shape, *self.affine.round(3).flat

    @property
    def voxel_sizes(self) -> Floats:
        return np.linalg.norm(self.affine[:3, :3], axis=0)

    def unflatten(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(self.shape, order="F")

    def positions(self, voxels: Bools) -> Floats:
        """The chosen voxels' centres in millimetres, 3 × voxels."""
        indices = np.array(np.unravel_index(np.flatnonzero(voxels), self.shape, order="F"))
        return self.affine[:3, :3] @ indices + self.affine[:3, 3:]

    def nearest(self, positions: Floats) -> Ints:
        """The voxel at each of 3 × n positions, or -1 outside the field of view."""
        inverse, sides = np.linalg.inv(self.affine), np.array(self.shape)[:, None]
        indices = inverse[:3, :3] @ positions + inverse[:3, 3:]
        inside = ((indices >= -0.5) & (indices <= sides - 0.5)).all(axis=0)
        voxels = np.ravel_multi_index(tuple(np.rint(indices).astype(int)), self.shape, "clip", "F")
        return np.where(inside, voxels, -1)

    def neighbours(self, chosen: Bools) -> Ints:
        """Pairs × 2 of the chosen voxels that share a face or an edge, by place among them."""
        from skimage.graph import pixel_graph  # Slow to import.

        volume = chosen.reshape(self.shape[::-1])
        graph, _ = pixel_graph(volume, connectivity=2, sparse_type="array")
        pairs = np.column_stack(graph.nonzero())
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def resample(self, values: NDArray[Any], onto: "VoxelGrid") -> NDArray[Any]:
        """Move a volume to another grid: floats linearly, labels and masks by nearest voxel."""
        if self.shape == onto.shape and np.allclose(self.affine, onto.affine, atol=1e-4):
            return values
        moved = ndimage.affine_transform(
            self.unflatten(values),
            np.linalg.inv(self.affine) @ onto.affine,
            output_shape=onto.shape,
            order=int(values.dtype.kind == "f"),
            mode="grid-constant",
        )
        return moved.ravel(order="F")

    def smooth(self, values: Floats, fwhm: float) -> Floats:
        """Blur a volume with a Gaussian that is ``fwhm`` millimetres wide."""
        widths = fwhm / FWHM_PER_SD / self.voxel_sizes
        return ndimage.gaussian_filter(self.unflatten(values), widths).ravel(order="F")

    def to_file(self, maps: Floats, names: Sequence[str]) -> bytes:
        """Maps × voxels as a compressed NIfTI, which has no place for the names."""
        volumes = maps.astype(np.float32).T.reshape(*self.shape, len(maps), order="F")
        image = nib.Nifti1Image(volumes[..., 0] if len(maps) == 1 else volumes, self.affine)
        image.header.set_xyzt_units("mm")
        return gzip.compress(image.to_bytes(), compresslevel=1, mtime=0)
