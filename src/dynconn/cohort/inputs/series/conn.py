"""The CONN toolbox's ROI_Subject*_Condition*.mat.

Its cell array ``data`` holds the tissues, the regions and then the covariates, each with the
frames of all sessions joined. Condition000 has no covariates, and alone has ``data_sessions``.
"""

import re
from itertools import pairwise
from typing import Any

import numpy as np

from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series.grid import Grid, as_table
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats, Ints

CONN_VARIABLES = ("data", "names", "xyz", "conditionweights", "data_sessions")
TISSUE = re.compile(r"Gr[ae]y Matter|White Matter|CSF|MotionMask")
#: CONN's own covariates. Those that a user named are known by their lack of a position.
COVARIATE = re.compile(r"realignment|scrubbing|(QC_|QA_|Effect of ).*")
BEFORE_DENOISING = re.compile(r"ROI_Subject[0-9]+_Session[0-9]+\.mat")


def read_conn(source: Source, variables: dict[str, Any]) -> Grid:
    path = source.path
    is_denoised = "conditionweights" in variables or "data_sessions" in variables
    if not (is_denoised or source.is_raw) and ("xyz" in variables or BEFORE_DENOISING.search(path)):
        raise InputError(
            f"{path} holds CONN's series before denoising. Run CONN's denoising step, and name "
            "the files ROI_Subject*_Condition*.mat in its folder results/preprocessing."
        )
    regions, covariates = _regions_and_covariates(variables)
    # A region's first column is its mean, and any others are principal components.
    values = as_table(path, np.column_stack([signal[:, 0] for signal in regions.values()]))
    weights = variables.get("conditionweights", np.ones(len(values)))
    weights = [np.ravel(each) for each in (weights if isinstance(weights, list) else [weights])]
    # The first weights are above 0 in the condition's frames. The fourth number those frames
    # within their session, and are 0 in the others, which older versions leave out altogether.
    inside, numbers = weights[0] > 0, weights[3] if len(weights) > 3 else None
    sessions = _sessions(variables, numbers, len(values))
    _refuse_joined_sessions(source, sessions, inside)
    values[~inside | _scrubbed(covariates, sessions)] = np.nan
    labels = [f"{n:g}" for n in numbers] if numbers is not None and numbers.all() else None
    own = slice(None)
    if not source.is_part:
        # Events count from the session's first frame, even if the condition starts later.
        own = slice(np.argmax(sessions == sessions[inside][0]), np.flatnonzero(inside)[-1] + 1)
    return Grid(values[own], list(regions), labels and labels[own], "frames_by_regions")


def _regions_and_covariates(variables: dict[str, Any]) -> tuple[dict[str, Floats], list[Floats]]:
    has_position = [np.isfinite(np.asarray(xyz, float)).any() for xyz in variables.get("xyz", [])]
    last_region = max(np.flatnonzero(has_position), default=len(variables["names"]))
    regions, covariates = {}, []
    for at, (name, signal) in enumerate(zip(variables["names"], variables["data"], strict=True)):
        if not np.size(signal) or TISSUE.fullmatch(str(name)):
            continue
        columns = np.reshape(signal, (len(signal), -1))
        if at > last_region or COVARIATE.fullmatch(str(name)):
            covariates.append(columns)
        else:
            regions[str(name)] = columns
    return regions, covariates


def _sessions(variables: dict[str, Any], numbers: Floats | None, frames: int) -> Ints:
    """Each frame's session."""
    if "data_sessions" in variables:
        return np.ravel(variables["data_sessions"]).astype(int)
    is_start = np.zeros(frames, bool)
    if numbers is not None:
        rows = np.flatnonzero(numbers)
        starts = rows - numbers[rows].astype(int) + 1
        is_new = np.diff(starts, prepend=-frames) > 0
        is_start[np.maximum(starts, [0, *(rows[:-1] + 1)])[is_new]] = True
    return np.cumsum(is_start)


def _refuse_joined_sessions(source: Source, sessions: Ints, inside: Bools) -> None:
    own = source.own_frames(len(sessions))
    if not inside[own].any():
        raise InputError(f"{source.path} has no frame in its condition. Name another condition.")
    if len(set(sessions[own][inside[own]])) > 1:
        ends = [0, *(np.flatnonzero(np.diff(sessions)) + 1), len(sessions)]
        parts = [f"{start + 1}-{end}" for start, end in pairwise(ends) if inside[start:end].any()]
        raise InputError(
            f"{source.path} joins several sessions, so windows would span their seams. Give each "
            f"its own row in the sheet, with its part in a column `frames`: {', '.join(parts)}."
        )


def _scrubbed(covariates: list[Floats], sessions: Ints) -> Bools:
    """The frames that were regressed flat, each by a column with a single 1 in its session."""
    scrubbed = np.zeros(len(sessions), bool)
    for columns in covariates:
        for own in (sessions == session for session in np.unique(sessions)):
            marks = columns[own]
            is_spike = (np.count_nonzero(marks, axis=0) == 1) & (marks.sum(axis=0) == 1)
            scrubbed[own] |= marks[:, is_spike].any(axis=1)
    return scrubbed
