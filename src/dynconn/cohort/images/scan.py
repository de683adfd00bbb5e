"""One scan's image, opened: which of its frames count, and which of its voxels are brain."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress, islice

import numpy as np
from nibabel.cifti2.cifti2_axes import SeriesAxis
from numpy.typing import DTypeLike

from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.images.files import Image, read_mask, zero_filled
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.masks import Mask
from dynconn.cohort.images.preparation import Preparation
from dynconn.cohort.images.quality import ImageRecord
from dynconn.cohort.images.spaces import check_brain_size, check_space
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series.binary import check_step
from dynconn.cohort.inputs.series.gaps import mark_censored, place_gaps
from dynconn.core.settings.images import CleaningSettings, ImagesSettings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

#: The most that a scan's voxels may take in memory.
MAX_BYTES = 5 * 10**9
#: A voxel that keeps one value through so many first frames is background.
BACKGROUND_FRAMES = 10
#: The mean image is about as large as a single frame in a raw scan, and near 0 in a demeaned one.
RAW_MEAN_SHARE = 0.5


class ImageScan:
    """``frames`` can be read once. Only then is it known which voxels vary and are bright."""

    def __init__(
        self, source: Source, settings: ImagesSettings, cleaning: CleaningSettings
    ) -> None:
        self.source, self.settings = source, settings
        if source.fault:
            raise UnusableScan(source.fault)
        check_space(source.path, settings.atlas or settings.template, settings.space)
        with blaming_the_scan():
            self.image = image = Image(source.path)
            if image.frame_count < 2:
                raise InputError(f"{source.path} is a single volume. Give the 4-D series.")
            geometry = image.geometry
            if image.is_cifti:
                check_step(source, image.axis(0, SeriesAxis, "dtseries"))
            numbers = place_gaps(source, np.arange(1.0, image.frame_count + 1)[:, None])[:, 0]
            timeline = np.nan_to_num(numbers[source.own_frames(len(numbers))]).astype(int) - 1
        smooths = source.is_raw and settings.uses_ica and not (image.is_cifti or image.is_smoothed)
        self.smoothing = cleaning.smoothing if smooths else 0
        self.preparation = Preparation(source, len(timeline), cleaning, self.smoothing)
        self.given_mask: Bools | None = None
        if isinstance(geometry, VoxelGrid):
            radius = 0 if self.preparation.record.mean_fd is None else cleaning.head_radius
            check_brain_size(source.path, geometry, self.smoothing, radius)
            if settings.mask:
                self.given_mask = read_mask(settings.mask, geometry)
            elif source.mask:
                with blaming_the_scan():
                    self.given_mask = read_mask(source.mask, geometry)
        #: For each frame of the series, the file's frame, or -1 where a pipeline censored it.
        self.timeline = timeline[self.preparation.start :]
        if (self.timeline >= 0).sum() < 2:
            raise UnusableScan(f"{source.path} has under two frames that are not censored.")
        #: Which frames of the series ``frames`` gave, and the first of them.
        self.present = np.zeros(len(self.timeline), dtype=bool)
        self.first: Floats = np.full(image.size, np.nan)
        self._total, self._changed = np.zeros(image.size), np.zeros(image.size, dtype=bool)

    def frames(self) -> Iterator[Floats]:
        """The scan's frames, without those that are censored or hold only zeros and NaN."""
        places = np.flatnonzero(self.timeline >= 0)
        span = range(self.timeline[places[0]], self.timeline[places[-1]] + 1)
        with blaming_the_scan():
            uncensored = compress(self.image.frames(span), np.isin(span, self.timeline))
            for place, frame in zip(places, uncensored, strict=True):
                if np.fmax.reduce(frame) > 0 or np.fmin.reduce(frame) < 0:
                    self.first = self.first if self.present.any() else frame
                    self.present[place] = True
                    with np.errstate(invalid="ignore"):
                        self._total += frame
                    self._changed |= frame != self.first
                    yield frame

    @property
    def varying(self) -> Bools:
        """The voxels that have a value in the first frame, and change later."""
        return self._changed & np.isfinite(self.first)

    @property
    def complete(self) -> Bools:
        """The voxels that have a value in every frame."""
        return np.isfinite(self._total)

    def voxels(self, within: Bools | None, precision: DTypeLike) -> tuple[Floats, Bools]:
        """Smoothed frames × voxels, and which voxels those are: all ``within`` that have signal."""
        frames = self.frames()
        first = list(islice(frames, BACKGROUND_FRAMES))
        held = self.varying if within is None else self.varying & within
        columns, count = np.flatnonzero(held), np.count_nonzero(self.timeline >= 0)
        if count * len(columns) * np.dtype(precision).itemsize > MAX_BYTES:
            raise InputError(
                f"{self.source.path} has {count:,} frames of {len(columns):,} voxels, past ICA's "
                f"limit of {MAX_BYTES / 1e9:g} GB. Resample it to 3 mm, or give `images.mask`."
            )
        data = np.empty((count, len(columns)), precision)
        for row, frame in zip(data, chain(first, frames), strict=False):
            if self.smoothing:
                frame = self.image.grid.smooth(zero_filled(frame), self.smoothing)
            row[:] = frame[columns]
        # Only on reaching its end is a compressed file checked for damage.
        next(frames, None)
        data, complete = data[: self.present.sum()], self.complete
        return data if complete[held].all() else data[:, complete[held]], held & complete

    def in_time(self, rows: Floats) -> Floats:
        """From a row for each of ``frames``, the series with NaN for the missing frames."""
        series = np.full((len(self.timeline), rows.shape[1]), np.nan)
        series[self.present] = rows
        return mark_censored(series)

    def bright(self) -> Bools | None:
        """The voxels above ``brain_intensity``. None for CIFTI, or a demeaned or uniform image."""
        mean = np.where(self.complete, self._total, 0) / max(self.present.sum(), 1)
        is_demeaned = not mean.sum() > RAW_MEAN_SHARE * np.abs(self.first[self.complete]).sum()
        bright = mean > self.settings.brain_intensity * mean.mean()
        return None if self.image.is_cifti or is_demeaned or bright.all() else bright

    def brain(self) -> Bools:
        """The voxels that vary and are in the given mask or, without one, are bright."""
        if not self.varying.any():
            raise UnusableScan(f"{self.source.path} holds no signal: no voxel changes over time.")
        mask = self.bright() if self.given_mask is None else self.given_mask
        return self.varying if mask is None else self.varying & mask

    def check_overlap(self, labelled: Bools, what: str) -> None:
        share = (labelled & self.brain()).sum() / max(labelled.sum(), 1)
        if share < self.settings.min_overlap or not share:
            raise UnusableScan(
                f"Only {share:.0%} of {what} lies on the brain in {self.source.path}. Check that "
                "scan, mask and atlas are in one space; if the scan covers part of the brain by "
                "design, lower `images.min_overlap`."
            )

    def record(self) -> ImageRecord:
        bright = self.bright()
        mask = None if bright is None else Mask.of(bright, self.image.grid)
        return replace(self.preparation.record, mask=mask)
