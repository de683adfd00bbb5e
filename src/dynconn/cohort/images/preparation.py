"""What cleaning a scan will get. This is settled before any frame is read, so faults show early."""

from dataclasses import dataclass, replace
from typing import Self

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


@dataclass(frozen=True)
class CleaningRecipe:
    settings: CleaningSettings
    tr: float
    start: int
    """The first frame that is kept. The arrays begin there."""
    regressors: Floats
    censored: Bools

    @classmethod
    def of(
        cls, source: Source, frames: int, confounds: Confounds | None, settings: CleaningSettings
    ) -> Self:
        if source.tr is None:
            raise InputError(f"{source.path} cannot be cleaned without its TR. Set `tr`.")
        if confounds and len(confounds.rows) != frames:
            raise UnusableScan(
                f"{source.path} has {frames} frames, but {confounds.path} has "
                f"{len(confounds.rows)}. Give the confounds of this very run, a row for each frame."
            )
        start = max(settings.drop_frames, confounds.non_steady_frames if confounds else 0)
        if frames - start < 2:
            raise UnusableScan(f"Dropping {start} of its {frames} frames leaves too few.")
        motion = confounds.motion if confounds else None
        needs_motion = settings.regress_motion or settings.censor_fd is not None
        if needs_motion and confounds and motion is None:
            raise UnusableScan(
                f"{confounds.path} has no motion parameters under known headings. Head them "
                f"{', '.join(MOTION)}, in millimetres and radians."
            )
        if (needs_motion and motion is None) or (settings.regressors and not confounds):
            raise UnusableScan(
                f"{source.path} is raw, but lacks the confounds that `cleaning` asks for. Give it "
                "fMRIPrep's table or a motion file, or set `cleaning.regress_motion: false`."
            )
        regressors: list[Floats] = [np.empty((frames - start, 0))]
        censored = np.zeros(frames - start, dtype=bool)
        if confounds:
            regressors.append(confounds.columns(settings.regressors)[start:])
        if motion is not None and settings.regress_motion:
            regressors += [motion[start:], np.diff(motion, axis=0, prepend=motion[:1])[start:]]
        if motion is not None and settings.censor_fd is not None:
            moves = framewise_displacement(motion, settings.head_radius)
            censored = moves[start:] > settings.censor_fd
        return cls(settings, source.tr, start, np.hstack(regressors), censored)

    def apply(self, series: Floats) -> Floats:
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

    def describe(self, smoothing: float) -> str:
        """The steps in plain words, the same for all scans that got the same."""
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


@dataclass(frozen=True)
class Preparation:
    start: int
    """The first frame that is kept."""
    recipe: CleaningRecipe | None
    """None for a scan that is clean already."""
    record: ImageRecord

    @classmethod
    def of(
        cls, source: Source, frames: int, settings: CleaningSettings, smoothing: float = 0
    ) -> Self:
        confounds = _own_confounds(source, frames, settings.motion_format)
        unsteady = confounds.non_steady_frames if confounds else 0
        if source.is_raw:
            recipe = CleaningRecipe.of(source, frames, confounds, settings)
            start = first_row = recipe.start
            record = ImageRecord(
                cleaning=recipe.describe(smoothing), censored_frames=int(recipe.censored.sum())
            )
        else:
            # If a scan is shorter than its confounds, its first frames were dropped already.
            recipe, first_row = None, unsteady
            start = unsteady if confounds and len(confounds.rows) == frames else 0
            record = ImageRecord(cleaning=ONLY_TRIMMED if start else NOT_CLEANED)
        if frames - start < 2:
            raise UnusableScan(f"{source.path} has too few frames. Give the whole 4-D series.")
        record = replace(record, dropped_frames=source.dropped_frames + start)
        if confounds and (motion := confounds.motion) is not None:
            # The furthest that the head gets from its first position, on each axis.
            furthest = np.abs(motion[first_row:] - motion[first_row]).max(axis=0)
            shift, turn = float(furthest[:3].max()), float(np.degrees(furthest[3:].max()))
            moves = framewise_displacement(motion[first_row:], settings.head_radius)[1:]
            record = replace(record, mean_fd=moves.mean(), max_translation=shift, max_rotation=turn)
        return cls(start, recipe, record)

    def clean(self, series: Floats) -> Floats:
        return self.recipe.apply(series) if self.recipe else series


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
