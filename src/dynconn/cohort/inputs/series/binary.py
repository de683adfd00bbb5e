"""Series in NumPy, MATLAB, NIfTI and CIFTI files. Sizes are checked before numbers are read."""

import io
import math
from typing import Any

import numpy as np

from dynconn.cohort.inputs.files import MAX_SERIES_BYTES, read_bytes, reading
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series.grid import Grid, as_table, check_table, own_part
from dynconn.errors import InputError

#: What programs write as a CIFTI file's step where they do not know the TR.
UNSET_STEPS = (0, 1)


def read_binary(source: Source, suffix: str) -> Grid:
    with reading(source.path, f"is damaged, cut short or no {suffix} file"):
        if suffix == ".mat":
            from dynconn.cohort.inputs.series.matlab import read_matlab  # Slow to import.

            return read_matlab(source)
        return {".npy": _numpy, ".nii": _nifti, ".ptseries.nii": _cifti}[suffix](source)


def check_step(source: Source, time: Any) -> None:
    """Refuse a TR that contradicts the ``SeriesAxis`` of a CIFTI file."""
    if source.tr is None or time.unit != "SECOND" or time.step in UNSET_STEPS:
        return
    # Some programs write milliseconds and call them seconds.
    if not any(math.isclose(time.step / unit, source.tr, rel_tol=0.01) for unit in (1, 1000)):
        raise InputError(
            f"{source.path} has a frame every {time.step:g} s, but its TR is given as "
            f"{source.tr:g}. Correct `tr` or, if the file is wrong, the step in its header."
        )


def _numpy(source: Source) -> Grid:
    path = source.path
    # A cohort's array can be of any size, since only the scan's own part is read.
    if source.slice and not path.lower().endswith(".gz"):
        return Grid(as_table(path, own_part(source, np.lib.format.open_memmap(path, "r"))))
    content = read_bytes(path, MAX_SERIES_BYTES)
    file = io.BytesIO(content)
    npy = np.lib.format
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, is_fortran, dtype = read_header(file)
    if source.slice is None:
        check_table(path, shape, dtype)
    if len(content) - file.tell() != math.prod(shape) * dtype.itemsize:
        raise ValueError(f"its size is not that of the shape {shape} in its header")
    flat = np.frombuffer(content, dtype, offset=file.tell())
    array = flat.reshape(shape, order="F" if is_fortran else "C")
    return Grid(as_table(path, own_part(source, array)))


def _nifti(source: Source) -> Grid:
    """GIFT's time courses: frames × components."""
    from nibabel.nifti1 import Nifti1Image

    image = Nifti1Image.from_bytes(read_bytes(source.path, MAX_SERIES_BYTES))
    # Other programs put regions along x and time along the fourth axis.
    is_gift = all(size == 1 for size in image.shape[2:])
    return Grid(
        as_table(source.path, image.dataobj), layout="frames_by_regions" if is_gift else None
    )


def _cifti(source: Source) -> Grid:
    from nibabel.cifti2.cifti2 import Cifti2Image
    from nibabel.cifti2.cifti2_axes import ParcelsAxis, SeriesAxis

    image = Cifti2Image.from_bytes(read_bytes(source.path, MAX_SERIES_BYTES))
    time, parcels = image.header.get_axis(0), image.header.get_axis(1)
    if not (isinstance(time, SeriesAxis) and isinstance(parcels, ParcelsAxis)):
        raise InputError(f"{source.path} is not time × parcels. Name the scan's ptseries file.")
    if image.shape != (len(time), len(parcels)):
        raise ValueError("its two headers disagree")
    check_step(source, time)
    names = [str(name) for name in parcels.name]
    return Grid(as_table(source.path, image.dataobj), names, layout="frames_by_regions")
