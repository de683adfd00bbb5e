"""Tables of confounds, and the motion parameters of fMRIPrep, SPM, FSL, AFNI and the HCP."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.inputs.cells import read_cells
from dynconn.cohort.inputs.values import is_missing, to_number
from dynconn.errors import listing
from dynconn.numerics.arrays import Floats

MOTION = ["trans_x", "trans_y", "trans_z", "rot_x", "rot_y", "rot_z"]
MOTION_IN_DEGREES = [
    "trans_x_mm", "trans_y_mm", "trans_z_mm", "rot_x_degrees", "rot_y_degrees", "rot_z_degrees",
]  # fmt: skip
#: Each tool's headings of the three translations and three rotations, and the factor to radians.
HEADINGS = (
    (MOTION, 1.0),
    (["X", "Y", "Z", "RotX", "RotY", "RotZ"], 1.0),
    (["dL", "dP", "dS", "pitch", "yaw", "roll"], np.pi / 180),
    (MOTION_IN_DEGREES, np.pi / 180),
)
#: How each tool names its file, in lower case.
NAMES = {
    "spm": r"rp_.*\.txt",
    "fsl": r".*\.par",
    "afni": r"(dfile.*|.*volreg.*|motion_demean)\.1d",
    "hcp": r"(.*_)?movement_regressors\.txt",
}
AFNI = ["roll", "pitch", "yaw", "dS", "dL", "dP"]
#: The header that a tool's file lacks, by its number of columns.
HEADERS = {
    ("spm", 6): MOTION,
    ("fsl", 6): MOTION[3:] + MOTION[:3],
    ("afni", 6): AFNI,
    ("afni", 9): ["n", *AFNI, "rmsold", "rmsnew"],
    ("hcp", 6): MOTION_IN_DEGREES,
    ("hcp", 12): [*MOTION_IN_DEGREES, *(f"{name}_dt" for name in MOTION_IN_DEGREES)],
}
NON_STEADY = ("non_steady_state_outlier", "NonSteadyStateOutlier")


@dataclass(frozen=True)
class Confounds:
    path: str
    header: list[str]
    rows: list[list[str]]

    @cached_property
    def motion(self) -> Floats | None:
        """Frames × three translations in mm and three rotations in radians, if it has them."""
        for names, unit in HEADINGS:
            if set(names) <= set(self.header):
                return self.columns(names) * np.repeat([1, unit], 3)
        return None

    @property
    def non_steady_frames(self) -> int:
        """How many frames at the start fMRIPrep marks as not yet steady."""
        marks = self.columns([name for name in self.header if name.startswith(NON_STEADY)])
        return int(np.cumprod(marks.any(axis=1)).sum())

    def columns(self, names: Sequence[str]) -> Floats:
        """Frames × the named columns."""
        if absent := [name for name in names if name not in self.header]:
            raise UnusableScan(
                f"{self.path} has no column {listing(absent)}. Correct `cleaning.regressors`."
            )
        places = [self.header.index(name) for name in names]
        values = np.array([[to_number(row[at]) for at in places] for row in self.rows], float)
        # A derivative has no value in the first frame.
        values[0] = np.where([is_missing(self.rows[0][at]) for at in places], values[1], values[0])
        if np.isnan(values).any():
            frame, column = np.argwhere(np.isnan(values))[0]
            raise UnusableScan(
                f"{self.path} has no number for {names[column]} in frame {frame}. Export it again."
            )
        return values


def read_confounds(path: str, motion_format: str | None = None) -> Confounds:
    """A table with headings, or a motion file whose tool is known from its name or the setting."""
    with blaming_the_scan():
        rows = [row for row in read_cells(path) if not row[0].startswith("#")]
    if len(rows) < 3 or len({len(row) for row in rows}) > 1:
        raise UnusableScan(f"{path} is cut short, or its rows differ in length. Export it again.")
    if to_number(rows[0][0]) is None:
        return Confounds(path, rows[0], rows[1:])
    name = Path(path).name.lower().removesuffix(".gz")
    tool = next((tool for tool, form in NAMES.items() if re.fullmatch(form, name)), motion_format)
    if tool is None:
        raise UnusableScan(
            f"{path} has no header, and its name does not tell the order and units of its columns. "
            f"Set `cleaning.motion_format` to the tool that wrote it: {listing(NAMES)}."
        )
    if (header := HEADERS.get((tool, len(rows[0])))) is None:
        raise UnusableScan(
            f"{path} has {len(rows[0])} columns, which no motion file of {tool.upper()} has. Head "
            f"the motion parameters {listing(MOTION)}, in millimetres and radians."
        )
    return Confounds(path, header, rows)


def framewise_displacement(motion: Floats, head_radius: float) -> Floats:
    """Millimetres moved since the frame before (Power et al., NeuroImage 59, 2012); 0 at first."""
    steps = np.abs(np.diff(motion, axis=0, prepend=motion[:1]))
    return steps[:, :3].sum(axis=1) + head_radius * steps[:, 3:].sum(axis=1)
