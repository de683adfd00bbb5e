"""What cleaning a scan will get. This is settled before any frame is read, so faults show early."""

from dataclasses import replace

import numpy as np
from scipy.linalg import orth

from dynconn.cohort.images.cleaning import clean_series, cutoff, design_matrix, too_few_frames
from dynconn.cohort.images.confounds import (
    MOTION,
    Confounds,
    framewise_displacement,
    read_confounds,
)
from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.images.quality import ImageRecord
from dynconn.cohort.inputs.scan import Source
from dynconn.core.settings.images import CleaningSettings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats

NOT_CLEANED = "none: taken as it is"
ONLY_TRIMMED = "first frames dropped; otherwise taken as it is"


class Preparation:
    """Only a raw scan is cleaned. Any scan with confounds has its motion put in ``record``."""

    def __init__(
        self, source: Source, frames: int, settings: CleaningSettings, smoothing: float = 0
    ) -> None:
        self.settings, self.is_raw, self.tr = settings, source.is_raw, source.tr or 0
        confounds = _own_confounds(source, frames, settings.motion_format)
        first_row = confounds.non_steady_frames if confounds else 0
        if source.is_raw:
            _check_cleanable(source, frames, confounds, settings)
            first_row = max(first_row, settings.drop_frames)
        #: The first frame that is kept. The arrays begin there. If a clean scan is shorter than its
        #: confounds, its first frames were dropped already.
        self.start = start = 0 if confounds and len(confounds.rows) != frames else first_row
        if frames - start < 2:
            raise UnusableScan(
                f"{source.path} has {frames} frames, and dropping {start} leaves too few. Give the "
                "whole 4-D series."
            )
        self.regressors: Floats = np.empty((frames - start, 0))
        self.censored: Bools = np.zeros(frames - start, dtype=bool)
        dropped = source.dropped_frames + start
        self.record = ImageRecord(cleaning=self._describe(smoothing), dropped_frames=dropped)
        if confounds and source.is_raw:
            self.regressors = confounds.columns(settings.regressors)[start:]
        if confounds and confounds.motion is not None:
            self._use_motion(confounds.motion, first_row)

    def _use_motion(self, motion: Floats, first_row: int) -> None:
        settings, record = self.settings, self.record
        moves = framewise_displacement(motion, settings.head_radius)[first_row:]
        record.mean_fd = moves[1:].mean()
        # The furthest that the head gets from its first position, on each axis.
        furthest = np.abs(motion[first_row:] - motion[first_row]).max(axis=0)
        record.max_translation = float(furthest[:3].max())
        record.max_rotation = float(np.degrees(furthest[3:].max()))
        if self.is_raw and settings.regress_motion:
            changes = np.diff(motion, axis=0, prepend=motion[:1])
            self.regressors = np.hstack([self.regressors, motion[first_row:], changes[first_row:]])
        if self.is_raw and settings.censor_fd is not None:
            self.censored = moves > settings.censor_fd
            record.censored_frames = int(self.censored.sum())

    def clean(self, series: Floats) -> Floats:
        if not self.is_raw:
            return series
        return clean_series(series, self.regressors, self.censored, self.tr, self.settings)

    def residuals(self, data: Floats, present: Bools) -> Floats:
        """Frames × voxels without the regressors and the censored frames.

        ``data`` has a row for each frame that is ``present``, and may be overwritten.
        """
        kept = ~self.censored[present]
        design = design_matrix(self.regressors, self.settings.trend_degree)[present][kept]
        if len(design) <= design.shape[1]:
            raise UnusableScan(too_few_frames(*design.shape))
        basis, data = orth(design).astype(data.dtype), data if kept.all() else data[kept]
        data -= basis @ (basis.T @ data)
        return data

    def _describe(self, smoothing: float) -> str:
        """The steps in plain words, the same for all scans that got the same."""
        if not self.is_raw:
            return ONLY_TRIMMED if self.start else NOT_CLEANED
        settings = self.settings
        removed = [f"trends to degree {settings.trend_degree}"]
        removed += ["motion and its derivatives"] * settings.regress_motion + settings.regressors
        steps = [
            self.start and "first frames dropped",
            smoothing and f"smoothed ({smoothing:g} mm)",
            settings.censor_fd and f"censored (FD over {settings.censor_fd:g} mm)",
            settings.despike and f"despiked ({settings.despike:g} SD)",
            cutoff(settings, self.tr) and f"low-passed ({settings.low_pass:g} Hz)",
            f"regressed on {', '.join(removed)}",
        ]
        return "; ".join(str(step) for step in steps if step)


def _check_cleanable(
    source: Source, frames: int, confounds: Confounds | None, settings: CleaningSettings
) -> None:
    needs_motion = settings.regress_motion or settings.censor_fd is not None
    if source.tr is None:
        raise InputError(f"{source.path} cannot be cleaned without its TR. Set `tr`.")
    if not confounds and (needs_motion or settings.regressors):
        raise UnusableScan(
            f"{source.path} is raw, but lacks the confounds that `cleaning` asks for. Give it "
            "fMRIPrep's table or a motion file, or set `cleaning.regress_motion: false`."
        )
    if confounds and len(confounds.rows) != frames:
        raise UnusableScan(
            f"{source.path} has {frames} frames, but {confounds.path} has "
            f"{len(confounds.rows)}. Give the confounds of this very run, a row for each frame."
        )
    if confounds and needs_motion and confounds.motion is None:
        raise UnusableScan(
            f"{confounds.path} has no motion parameters under known headings. Head them "
            f"{', '.join(MOTION)}, in millimetres and radians."
        )


def _own_confounds(source: Source, frames: int, motion_format: str | None) -> Confounds | None:
    """For a part of a file, the table may cover that part or the whole file."""
    if not source.confounds:
        return None
    confounds = read_confounds(source.confounds, motion_format)
    if not source.is_part or len(confounds.rows) == frames:
        return confounds
    with blaming_the_scan():
        rows = replace(source, path=confounds.path).own_frames(len(confounds.rows))
    return replace(confounds, rows=confounds.rows[rows])
