"""NIfTI and CIFTI files, read a frame at a time."""

import gzip
import logging
import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import nibabel as nib
import numpy as np
from isal import igzip
from nibabel.cifti2.cifti2_axes import BrainModelAxis
from nibabel.imageglobals import logger as nibabel_logger
from nibabel.openers import ImageOpener
from numpy.typing import NDArray

from dynconn.cohort.images.geometry import Geometry
from dynconn.cohort.images.grayordinates import Grayordinates
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.inputs.files import reading
from dynconn.core.storage.results import Results
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

MAX_VOXELS = 100_000_000
MAX_FRAMES = 100_000
DAMAGED = "cannot be read as an image"

# nibabel logs each harmless repair of a header, and most CIFTI files need one.
nibabel_logger.setLevel(logging.ERROR)


class Image:
    """A file of frames. With ``content``, it is among the results, and ``path`` only names it."""

    def __init__(self, path: str, content: bytes | None = None) -> None:
        self.path = path
        if re.search(r"\.gii(\.gz)?$", path.lower()):
            raise InputError(f"{path} is GIFTI, which dynconn does not read. Give CIFTI or NIfTI.")
        with reading(self.path, DAMAGED):
            self._file = cast(Any, nib.load(path) if content is None else _unpack(path, content))
            shape, stored_as = self._file.shape, self._file.get_data_dtype()
        self.is_cifti = isinstance(self._file, nib.Cifti2Image)
        if len(shape) not in ((2,) if self.is_cifti else (3, 4, 5)) or min(shape) < 1:
            raise InputError(
                f"{path} has the shape {shape}. Give a volume, or a series of volumes."
            )
        self.frame_count: int = shape[0] if self.is_cifti else math.prod(shape[3:])
        self.size: int = shape[1] if self.is_cifti else math.prod(shape[:3])
        if self.size > MAX_VOXELS or self.frame_count > MAX_FRAMES:
            raise InputError(
                f"{path} has the shape {shape}, past the limit of {MAX_VOXELS:,} voxels and "
                f"{MAX_FRAMES:,} frames. Resample it, or check that it is whole."
            )
        if stored_as.kind not in "iuf":
            raise InputError(
                f"{path} holds colours or complex numbers. Give an image of real numbers."
            )

    @property
    def grid(self) -> VoxelGrid:
        if self.is_cifti:
            raise InputError(f"{self.path} is CIFTI, where a NIfTI volume is needed.")
        header, affine = self._file.header, self._file.affine
        oriented = isinstance(header, nib.Nifti1Header) and (
            header["sform_code"] or header["qform_code"]
        )
        if not oriented or not np.isfinite(affine).all() or np.linalg.det(affine) == 0:
            raise InputError(
                f"{self.path} does not say where its voxels lie, so left and right are unknown. "
                "Save it as NIfTI with a valid sform or qform."
            )
        return VoxelGrid(self._file.shape[:3], affine)

    @cached_property
    def geometry(self) -> Geometry:
        if self.is_cifti:
            return Grayordinates.of(self.axis(1, BrainModelAxis, "dtseries, dscalar or dlabel"))
        return self.grid

    @property
    def is_smoothed(self) -> bool:
        """SPM notes its smoothing in the header, and BIDS pipelines in the name's `desc`."""
        note = b"" if self.is_cifti else self._file.header["descrip"].item()
        return b"conv(" in note or bool(re.search(r"_desc-(?!un|no)[^_/]*[sS]mooth", self.path))

    def axis(self, index: int, kind: type[Any], expected: str) -> Any:
        """A CIFTI file's axis, which must be of this kind."""
        with reading(self.path, DAMAGED):
            axis = self._file.header.get_axis(index)
        if not isinstance(axis, kind):
            raise InputError(f"{self.path} is another kind of CIFTI file. Give a {expected}.")
        return axis

    def frames(self, wanted: range | None = None) -> Iterator[Floats]:
        """Each frame, or each of the ``wanted`` ones, as a flat array."""
        stored, wanted = self._file.dataobj, wanted or range(self.frame_count)
        precision = np.result_type(stored.dtype, np.float32)
        is_scaled = (stored.slope, stored.inter) != (1, 0)
        with reading(self.path, DAMAGED):
            rows = slice(wanted.start, wanted.stop)
            for raw in stored.get_unscaled()[rows] if self.is_cifti else self._stream(wanted):
                frame = np.ascontiguousarray(raw, dtype=precision)
                yield frame * float(stored.slope) + float(stored.inter) if is_scaled else frame

    def only_frame(self, remedy: str) -> Floats:
        if self.frame_count != 1:
            raise InputError(f"{self.path} holds {self.frame_count} volumes, not one. {remedy}")
        (frame,) = self.frames()
        return zero_filled(frame)

    def _stream(self, wanted: range) -> Iterator[Floats]:
        """One pass through the file, so that a compressed one is unpacked once."""
        stored = self._file.dataobj
        length = self.size * stored.dtype.itemsize
        # Unpacking is most of the work, and ISA-L does it over twice as fast as zlib.
        is_packed = isinstance(stored.file_like, str) and stored.file_like.lower().endswith(".gz")
        opener: Any = igzip.open if is_packed else ImageOpener
        with opener(stored.file_like) as stream:
            stream.seek(stored.offset + wanted.start * length)
            for index in wanted:
                block = stream.read(length)
                if len(block) < length:
                    raise EOFError(f"it ends after {index} of {self.frame_count} frames")
                yield np.frombuffer(block, stored.dtype)
            # gzip compares its checksum only on reaching the end.
            stream.read(1)


def stored_image(results: Results, name: str) -> Image | None:
    """An image among the results, by its path without the ending."""
    for path in (name + VoxelGrid.suffix, name + Grayordinates.suffix):
        if path in results.paths:
            return Image(path, content=results.file(path))
    return None


def write_image(
    results: Results, name: str, geometry: Geometry, maps: NDArray[Any], names: Sequence[str]
) -> None:
    """Save maps × voxels among the results, as NIfTI or as a dscalar."""
    results.write_file(name + geometry.suffix, geometry.to_file(maps, names))


def _unpack(path: str, content: bytes) -> Any:
    if path.endswith(Grayordinates.suffix):
        return nib.Cifti2Image.from_bytes(content)
    return nib.Nifti1Image.from_bytes(gzip.decompress(content))


def zero_filled(frame: Floats) -> Floats:
    """SPM writes NaN outside the brain, where other programs write zero."""
    return np.where(np.isfinite(frame), frame, 0)


def read_mask(path: str, onto: VoxelGrid) -> Bools:
    """The voxels of a grid where a mask image is above zero."""
    image = Image(path)
    inside = image.grid.resample(image.only_frame("Give a 3-D mask.") > 0, onto)
    if not inside.any():
        raise InputError(f"The mask {path} is empty where the scan lies. Give a mask in its space.")
    return inside
