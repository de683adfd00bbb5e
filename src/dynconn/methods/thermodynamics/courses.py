"""Each scan's thermodynamics."""

from functools import partial

import numpy as np

from dynconn.core.contract import Courses, Model
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.methods.thermodynamics.events.scoring import Timeline
from dynconn.methods.thermodynamics.measures import measure_graphs
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.methods.thermodynamics.stacks import Stacks, window_stacks
from dynconn.numerics.arrays import Floats, Ints


def scan_graphs(scan: ScanSeries, settings: ThermodynamicsSettings) -> tuple[Ints, Stacks]:
    starts = scan.starts(settings.window, settings.step)
    threshold, weighted = settings.threshold, settings.weighted
    return starts, partial(window_stacks, scan.values, settings.window, starts, threshold, weighted)


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    own = settings.of(ThermodynamicsSettings)
    starts, stacks = scan_graphs(scan, own)
    return vars(measure_graphs(stacks, starts, own.step, own.alpha, own.ssim, scan.precision))


def summarise(courses: Courses, model: Model, settings: Settings) -> dict[str, float]:
    """The paper's two summaries of a scan."""
    return {f"{name}_sd": float(courses[name].std(ddof=1)) for name in ("energy", "entropy")}


def over_time(courses: Courses, model: Model) -> Floats:
    return np.column_stack([courses["energy"], courses["entropy"]])


def change_scores(courses: Courses, settings: Settings) -> dict[str, Floats]:
    """The paper's scores of a change from the window before."""
    timeline = Timeline(courses["window"], settings.of(ThermodynamicsSettings).step)
    return timeline.scores(courses) | {"ssim": 1 - courses["ssim"]}
