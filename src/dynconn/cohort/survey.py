"""The few facts about a series that the cohort check needs."""

import fnmatch
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

import numpy as np

from dynconn.core.storage.results import Results
from dynconn.numerics.arrays import Bools, Floats

SAMPLED_FRAMES = 24


@dataclass(frozen=True)
class Survey:
    problem: str | None = None
    """Why the file could not be read."""
    frames: int = 0
    width: int = 0
    names: list[str] | None = None
    dead: list[int] = field(default_factory=list)
    """Columns that are constant or all missing."""
    missing: list[int] = field(default_factory=list)
    """Frames that every live column lacks."""
    patchy: list[tuple[int, list[int]]] = field(default_factory=list)
    """Live columns that lack further frames, with those frames."""
    layout: str | None = None
    """How the file was laid out."""
    ends_blank: bool = False
    """Its rows end in an empty cell, which may be one more region."""
    signature: list[float] = field(default_factory=list)
    """A few numbers that a copy of the series shares."""

    def present(self, columns: Container[int] = ()) -> Bools:
        """The frames in which all these columns have a value."""
        present = np.ones(self.frames, bool)
        present[self.missing] = False
        for column, frames in self.patchy:
            if column in columns:
                present[frames] = False
        return present


def survey_series(
    values: Floats, names: list[str] | None, layout: str | None = None, ends_blank: bool = False
) -> Survey:
    finite = np.isfinite(values)
    counted = bool(finite.all()) or finite  # NumPy is much quicker without a mask.
    highest = values.max(axis=0, where=counted, initial=-np.inf)
    lowest = values.min(axis=0, where=counted, initial=np.inf)
    live = highest - lowest > 1e-13 * np.maximum(np.abs(highest), np.abs(lowest))
    missing = np.count_nonzero(finite[:, live] if live.any() else finite, axis=1) == 0
    lacking = ~finite & live & ~missing[:, None]
    is_patchy = lacking.any(axis=0)
    return Survey(
        frames=len(values),
        width=values.shape[1],
        names=names,
        layout=layout,
        ends_blank=ends_blank,
        signature=_signature(values[~missing][:, live & ~is_patchy]),
        dead=np.flatnonzero(~live).tolist(),
        missing=np.flatnonzero(missing).tolist(),
        patchy=[
            (column, np.flatnonzero(lacking[:, column]).tolist())
            for column in np.flatnonzero(is_patchy).tolist()
        ],
    )


def _signature(values: Floats) -> list[float]:
    """How far the standardised regions lie from their means, in frames spread over the scan.

    ``values`` has only varying regions and complete frames. Their order and units do not matter.
    """
    if len(values) < SAMPLED_FRAMES or not values.size:
        return []
    sample = values[np.linspace(0, len(values) - 1, SAMPLED_FRAMES).astype(int)]
    sample = sample - sample.mean(axis=0)
    sample /= np.abs(sample).mean(axis=0) + 1e-300
    distances = np.abs(sample).mean(axis=1) - 1
    if (spread := distances.std()) < 1e-9:
        return []
    return [len(values), *(distances / spread).round(4).tolist()]


def write_surveys(results: Results, batch: str, surveys: Mapping[str, Survey]) -> None:
    """Most scans name their regions alike, so each header is stored once."""
    headers: dict[tuple[str, ...], int] = {}
    scans = {}
    for name, survey in surveys.items():
        header = headers.setdefault(tuple(survey.names or ()), len(headers))
        scans[name] = {key: own for key, own in vars(survey).items() if own} | {"names": header}
    results.write_metadata(f"work/series/{batch}", {"headers": list(headers), "scans": scans})


def read_surveys(results: Results) -> dict[str, Survey]:
    surveys = {}
    for path in fnmatch.filter(results.paths, "work/series/*.json"):
        stored = results.metadata(path)
        for name, own in stored["scans"].items():
            surveys[name] = Survey(**own | {"names": stored["headers"][own["names"]] or None})
    return surveys
