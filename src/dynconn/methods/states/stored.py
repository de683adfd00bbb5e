"""A state template on disk: states × edges in an .npy, described by the JSON file beside it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, PositiveFloat, ValidationError

from dynconn.core.earlier import EarlierModel
from dynconn.core.scans.selection import Selection
from dynconn.core.storage.files import FORMAT_VERSION, require_known_format
from dynconn.core.storage.results import Results
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

REMEDY = "Use a template that was fitted on this atlas, or unset `states.template` to fit one."
#: What a stored template brings along to another cohort, besides its states.
MODEL_FIELDS = ("epsilon", "theta", "quality", "meta_state_cuts")


class Sidecar(BaseModel):
    format_version: int
    regions: list[str]
    """The regions whose upper triangle, row by row, gives the edges."""
    kept: list[int]
    columns: list[str]
    """The whole atlas as the scans' files named it; ``kept`` are the regions' places in it."""
    epsilon: PositiveFloat
    theta: PositiveFloat
    window_seconds: PositiveFloat
    taper_seconds: PositiveFloat | None = None
    quality: dict[str, list[float]]
    """For each state, how the fit went: its explained variance and its stability."""
    meta_state_cuts: list[float] | None = Field(None, min_length=7, max_length=7)
    """The loadings at which one level of the meta-states ends and the next begins."""


@dataclass(frozen=True)
class StoredTemplate:
    path: Path
    states: Floats
    sidecar: Sidecar | None
    """Absent for a bare array."""

    @property
    def demands(self) -> EarlierModel:
        atlas = (
            self.sidecar.model_dump(include={"regions", "kept", "columns"}) if self.sidecar else {}
        )
        # Removing each edge's mean costs one window, and each state needs one of those left.
        fewest = {"states": len(self.states) + 1}
        edges = self.states.shape[1]
        return EarlierModel(str(self.path), REMEDY, edges, fewest_windows=fewest, **atlas)

    def require_window(self, seconds: float, taper: float | None) -> None:
        """Loadings shrink as windows grow, so ε and θ hold for one kind of window only."""
        if self.sidecar and self.sidecar.window_seconds != seconds:
            raise InputError(
                f"{self.path} is for windows of {self.sidecar.window_seconds:g} s, "
                f"not {seconds:g} s. Set `states.window_seconds` to match."
            )
        if self.sidecar and (own := self.sidecar.taper_seconds) != taper:
            kind = f"windows with a taper of {own:g} s" if own else "rectangular windows"
            raise InputError(
                f"{self.path} is for {kind}. Set `states.taper_seconds` to {own or 'null'}."
            )


def read_template(path: Path) -> StoredTemplate:
    remedy = "Set `states.template` to the `states/template.npy` of an earlier run."
    try:
        states = np.array(np.lib.format.open_memmap(path, mode="r"), np.float64)
    except (ValueError, OSError, TypeError):
        raise InputError(f"{path} is not an .npy array of numbers. {remedy}") from None
    if states.ndim != 2 or len(states) < 2 or not (states.std(axis=1) > 0).all():
        raise InputError(f"{path} is not states × edges, two or more, all varying. {remedy}")
    described = path.with_suffix(".json")
    if not described.is_file():
        return StoredTemplate(path, states, None)
    try:
        sidecar = Sidecar.model_validate_json(described.read_bytes())
    except ValidationError:
        raise InputError(f"{described} does not describe a dynconn template. {remedy}") from None
    require_known_format(vars(sidecar), described)
    template = StoredTemplate(path, states, sidecar)
    template.demands.require_width(len(sidecar.regions))
    return template


def write_template(results: Results, states: Floats, selection: Selection, **metadata: Any) -> None:
    """``metadata`` are the sidecar's fields other than the regions."""
    regions = {name: getattr(selection, name) for name in ("regions", "kept", "columns")}
    sidecar = Sidecar(format_version=FORMAT_VERSION, **regions, **metadata)
    about = "States × edges. The edges are the upper triangle of `regions`, row by row."
    results.write_metadata("states/template", {"description": about, **sidecar.model_dump()})
    results.write_array("states/template", states)
