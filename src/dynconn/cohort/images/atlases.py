"""The user's atlas or template, read from its file and laid over a scan."""

from dataclasses import dataclass

import numpy as np
from nibabel.cifti2.cifti2_axes import LabelAxis

from dynconn.cohort.images.files import Image, zero_filled
from dynconn.cohort.images.geometry import Geometry, resample
from dynconn.cohort.images.grayordinates import Grayordinates
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.scan import ImageScan
from dynconn.cohort.inputs.labels import Label, read_labels, with_unique_names
from dynconn.cohort.inputs.series.grid import MAX_REGIONS
from dynconn.cohort.naming import labels_by_value
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Atlas:
    image: Image
    names: list[str]
    numbers: Ints
    """For each voxel or vertex, its region counted from 1, or 0 for none."""

    def region_means(self, scan: ImageScan) -> Floats:
        """Frames × regions, over the voxels that vary; NaN for a region with too few of them."""
        settings, regions = scan.settings, len(self.names)
        labelled, geometry = self.numbers > 0, scan.image.geometry
        seen = _in_view(self.image, labelled, geometry, scan.image.path, settings.min_overlap)
        places = self.numbers[labelled] - 1
        in_view = np.bincount(places, seen) / np.bincount(places)
        numbers = resample(self.numbers, self.image.geometry, geometry)
        everywhere = np.ones(scan.image.size, bool)
        allowed = everywhere if scan.given_mask is None else scan.given_mask

        def total(weights: Floats | Bools) -> Floats:
            return np.bincount(numbers, weights, regions + 1)[1:].astype(float)

        sums: list[np.ndarray] = []
        for frame in scan.frames():
            if not sums:
                voxels = np.flatnonzero(allowed & (numbers > 0) & np.isfinite(frame))
                columns = numbers[voxels] - 1
            sums.append(np.bincount(columns, frame[voxels], regions))
        scan.check_overlap(numbers > 0, self.image.path)
        # Only now is it known which voxels are constant, so their values are taken out of the sums.
        constant = allowed & ~scan.varying & np.isfinite(scan.first)
        varying = np.reshape(sums, (-1, regions)) - total(np.where(constant, scan.first, 0))
        counts = total(allowed & scan.varying)
        covered = counts / np.maximum(total(everywhere), 1) * in_view >= settings.min_coverage
        means = varying / np.where(covered, counts, np.nan)
        return scan.in_time(np.where(np.isfinite(means), means, np.nan))


@dataclass(frozen=True)
class NetworkTemplate:
    image: Image
    names: list[str]
    domains: list[str | None]

    def check_fits(self, scans: Geometry, min_overlap: float) -> None:
        support = np.zeros(self.image.size, dtype=bool)
        for network in self.image.frames():
            support |= zero_filled(network) != 0
        _in_view(self.image, support, scans, "the cohort", min_overlap)

    def maps(self, onto: Geometry) -> Floats:
        """Networks × voxels."""
        own = self.image.geometry
        return np.array([resample(zero_filled(each), own, onto) for each in self.image.frames()])


def read_atlas(path: str, labels: str | None) -> Atlas:
    """A NIfTI label image, or the first map of a dlabel."""
    image = Image(path)
    built_in = {}
    if image.is_cifti:
        table = image.axis(0, LabelAxis, "dlabel").label[0]
        built_in = {int(value): name for value, (name, _colour) in table.items()}
        stored = zero_filled(next(image.frames()))
    else:
        stored = image.only_frame("A 4-D image of networks belongs in `images.template`.")
    whole = np.rint(stored)
    values = np.unique(whole[whole > 0])
    if np.abs(stored - whole).max() > 0.01 or not 2 <= len(values) <= MAX_REGIONS:
        raise InputError(
            f"{path} is no atlas: it must hold 2 to {MAX_REGIONS:,} whole numbers as labels. "
            "If it was resampled, do that again with nearest-neighbour interpolation."
        )
    numbers = np.searchsorted(values, whole, side="right").astype(np.int16)
    regions = _labels_of([int(value) for value in values], path, labels, built_in)
    return Atlas(image, [region.name for region in regions], numbers)


def read_template(path: str, labels: str | None) -> NetworkTemplate:
    """A 4-D NIfTI or a dscalar whose maps are networks, numbered from 1."""
    image = Image(path)
    if ".dlabel." in path or not 2 <= image.frame_count <= MAX_REGIONS:
        raise InputError(
            f"{path} is no template: it must be a 4-D NIfTI or a dscalar, with a map for each "
            "network. A label image belongs in `images.atlas`."
        )
    networks = _labels_of(list(range(1, image.frame_count + 1)), path, labels, {})
    return NetworkTemplate(image, [n.name for n in networks], [n.domain for n in networks])


def _in_view(
    atlas: Image, labelled: Bools, theirs: Geometry, scan: str, min_overlap: float
) -> Bools:
    """Which of the labelled voxels or vertices the scan has. Too few are an ``InputError``."""
    own = atlas.geometry
    if isinstance(own, VoxelGrid) and isinstance(theirs, VoxelGrid):
        seen = theirs.nearest(own.positions(labelled)) >= 0
    elif isinstance(own, Grayordinates) and isinstance(theirs, Grayordinates):
        try:
            seen = own.columns_in(theirs)[labelled] >= 0
        except InputError as error:
            raise InputError(f"{atlas.path} does not fit {scan}. {error}") from None
    else:
        needed = "a NIfTI" if isinstance(theirs, VoxelGrid) else "a dlabel or a dscalar"
        raise InputError(f"{atlas.path} is of the wrong kind: {scan} needs {needed}.")
    share = seen.mean() if seen.size else 0
    if share < min_overlap or not share:
        raise InputError(
            f"Only {share:.0%} of {atlas.path} lies within {scan}, so they are in different "
            "spaces. Normalise the scans to its space; if they cover part of the brain by design, "
            "lower `images.min_overlap`."
        )
    return seen


def _labels_of(
    values: list[int], image: str, labels: str | None, built_in: dict[int, str]
) -> list[Label]:
    """Each value's label, named by the table, else by the image itself, else by the value."""
    listed = labels_by_value(values, read_labels(labels), labels, image) if labels else {}
    own = (Label(value, built_in.get(value) or str(value)) for value in values)
    return with_unique_names([listed.get(label.index, label) for label in own])
