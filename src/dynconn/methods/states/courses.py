"""Each scan's own states and their loadings."""

import numpy as np

from dynconn.core.contract import Courses, Model
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError
from dynconn.methods.states.measures import Thresholds, summary_measures
from dynconn.methods.states.reconstruction import dynamic_part, reconstruct
from dynconn.methods.states.settings import StatesSettings
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled.matrices import combine_rows
from dynconn.numerics.connectivity.correlation import correlate_windows
from dynconn.numerics.connectivity.domains import domain_means
from dynconn.numerics.connectivity.windows import window_frames

#: An unmixing magnifies the rounding of the windows by its length. Up to this, single precision
#: gives a state to 1e-4 of its SD.
MAX_SINGLE_UNMIXING = 1000


def state_windows(scan: ScanSeries, own: StatesSettings) -> tuple[int, Ints, float | None]:
    """The window in frames, the used windows' first frames, and the taper's σ in frames."""
    window, taper = window_frames(own.window_seconds, own.taper_seconds, scan.tr)
    starts = scan.starts(window)
    if len(starts) < 2:
        raise InputError(
            f"{scan.name} is too short for states. Add `states` to `analyses`, and the cohort "
            "check will exclude such scans."
        )
    return window, starts, taper


def centred_windows(scan: ScanSeries, own: StatesSettings) -> Floats:
    """The scan's windows × edges as the ICA takes them: padded, and in single precision."""
    window, starts, taper = state_windows(scan, own)
    return dynamic_part(scan.values, window, starts, np.float32, taper).rows


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    """The scan's own states are not kept: ``edge_maps`` gets them back in one product."""
    window, starts, taper = state_windows(scan, settings.of(StatesSettings))
    # Tapered windows are too alike for single precision.
    dtype = np.float64 if taper else scan.precision
    result = reconstruct(scan.values, window, starts, model["states"], taper, dtype)
    unmixing = result.found.unmixing
    if np.linalg.norm(unmixing, axis=1).max() < MAX_SINGLE_UNMIXING:
        unmixing = unmixing.astype(np.float32)
    return {
        "window": starts.astype(np.int32),
        # Every surrogate stores these too, and they would be most of a run's files.
        "loadings": result.loadings.astype(np.float32),
        "unmixing": unmixing,
        "levels": result.levels.astype(unmixing.dtype),
        "fit": [result.explained_variance, result.found.chance_similarity],
        "similarity": result.found.similarity,
        "domains": domain_means(result.found.sources, scan.domains),
    }


def summarise(courses: Courses, model: Model, settings: Settings) -> dict[str, float]:
    strong = settings.of(StatesSettings).density_threshold
    used = Thresholds(model["epsilon"], model["theta"], strong)
    return summary_measures(courses["loadings"], used)


def over_time(courses: Courses, model: Model) -> Floats:
    return courses["loadings"].astype(float)


def edge_maps(scan: ScanSeries, courses: Courses, model: Model, settings: Settings) -> Floats:
    """The scan's own states × edges. Given only some of its regions, it gives their edges."""
    window, starts, taper = state_windows(scan, settings.of(StatesSettings))
    edges = correlate_windows(scan.values, window, starts, courses["unmixing"].dtype, taper)
    edges -= combine_rows(np.full((1, len(edges)), 1 / len(edges)), edges)
    return combine_rows(courses["unmixing"], edges) - courses["levels"][:, None]
