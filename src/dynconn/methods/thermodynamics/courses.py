"""Each scan's thermodynamics, and the cohort's tables of them."""

from functools import partial

import numpy as np
import pandas as pd

from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import ScanSeries, read_selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.core.storage.scan_tables import scan_table
from dynconn.core.storage.tables import stack_in_runs
from dynconn.methods.thermodynamics import CURVES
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


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    scans = dict(sorted(courses(), key=lambda item: item[0]))
    curves = {name: {key: scan[key] for key in ("window", *CURVES)} for name, scan in scans.items()}
    node_energy = scan_table(scans.items, "node_energy", read_selection(results).regions)
    summaries = pd.DataFrame(
        {
            "scan": name,
            **summarise(scan, model, settings),
            "energy_mean": scan["energy"].mean(),
            "entropy_mean": scan["entropy"].mean(),
            "windows": len(scan["window"]),
            "missing_temperatures": int(np.isnan(scan["temperature"]).sum()),
        }
        for name, scan in scans.items()
    )
    results.write_table("thermodynamics/windows", stack_in_runs(curves))
    results.write_table("thermodynamics/node_energy", node_energy)
    results.write_table("thermodynamics/summary", summaries)
