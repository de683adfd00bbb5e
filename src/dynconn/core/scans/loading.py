"""The included scans, streamed to the analyses, and a method's windows in them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from dynconn.core.contract import Windowing
from dynconn.core.scans.alignment import positions
from dynconn.core.scans.selection import Selection
from dynconn.core.steps import SELECTION
from dynconn.core.storage.files import SCANS_OF
from dynconn.core.storage.results import Results
from dynconn.core.storage.series import unpack_series
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.connectivity.correlation import correlate_windows
from dynconn.numerics.connectivity.surrogates import PhaseRandomiser
from dynconn.numerics.connectivity.windows import frames_in, present_frames, usable_starts
from dynconn.numerics.seeding import random_stream


@dataclass(frozen=True)
class ScanSeries:
    name: str
    values: Floats
    """Frames × kept regions, with NaN where frames are missing."""
    tr: float
    coverage: float
    domains: Sequence[str | None] = ()
    """Each region's network domain, where the labels give one."""
    subject: str = ""
    dropped_frames: int = 0
    """Frames that were acquired before the first of ``values``."""
    regions: Sequence[str] = ()
    """The regions' names."""
    precision: DTypeLike = np.float64
    """What a method's heavy work needs. Single precision is enough for a surrogate or a half,
    whose own noise is far above the rounding."""

    def starts(self, window: int, step: int = 1) -> Ints:
        """The first frames of the windows that are used."""
        return usable_starts(present_frames(self.values), window, step, self.coverage)

    def window_starts(self, windows: Windowing) -> Ints:
        """The same for a method's windows."""
        length = window_length(windows, self.tr)
        return window_starts_in(present_frames(self.values), length, windows.step, self.coverage)

    def surrogate(self, seed: int, draw: int = 0) -> "ScanSeries":
        """Stationary noise with this scan's spectra, static connectivity and missing frames."""
        rng = random_stream(seed, "phase", self.name, draw)
        return replace(self, values=self._randomiser.draw(rng), precision=np.float32)

    @cached_property
    def _randomiser(self) -> PhaseRandomiser:
        return PhaseRandomiser(self.values)

    def static_connectivity(self) -> Floats:
        """Each edge's correlation over the whole scan; 0 for a region that does not vary."""
        edges: Floats = correlate_windows(self.values, len(self.values), np.zeros(1, int))[0]
        return edges


def window_length(windows: Windowing, tr: float) -> int:
    """In frames."""
    return windows.frames if windows.seconds is None else frames_in(windows.seconds, tr)


def window_starts_in(present: Bools, length: int, step: int, coverage: float) -> Ints:
    """The first frames of the usable windows. At length 1, the frames that are present."""
    return usable_starts(present, length, step, coverage) if length > 1 else np.flatnonzero(present)


def read_selection(results: Results, method: str = "") -> Selection:
    """In a job, only its own scans; with a method, only that method's windows and lengths."""
    return Selection(**results.part(SELECTION, SCANS_OF + method))


def load_scans(
    results: Results, selection: Selection, method: str, only: Container[str] | None = None
) -> Iterator[ScanSeries]:
    """The included scans, on the kept regions and cut to the method's length."""
    wanted = {name for name in selection.scans if only is None or name in only}
    for name, stored in results.batches("series", wanted):
        columns = selection.kept
        if "names" in stored and (names := stored["names"].tolist()) != selection.columns:
            found = positions(selection.columns, names)
            columns = [found[index] for index in selection.kept]
        scan = selection.scans[name]
        values = np.ascontiguousarray(unpack_series(stored)[:, columns], np.float64)
        values[scan["borrowed"]] = np.nan
        values = values[: scan["frames"][method]]
        known = {key: scan[key] for key in ("tr", "subject", "dropped_frames")}
        yield ScanSeries(
            name,
            values,
            coverage=selection.coverage,
            domains=selection.domains,
            regions=selection.regions,
            **known,
        )
