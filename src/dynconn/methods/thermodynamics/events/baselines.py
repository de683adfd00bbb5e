"""The baselines of each scan's event scores: k-means, and two kinds of surrogate."""

from collections.abc import Iterable

import numpy as np

from dynconn.core.contract import Courses
from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.storage.batches import Fields
from dynconn.methods.thermodynamics import CURVES
from dynconn.methods.thermodynamics.courses import transform
from dynconn.methods.thermodynamics.events.clusters import cluster_windows
from dynconn.methods.thermodynamics.events.scrambling import measure_scrambled
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings


def compute_event_baselines(job: Job) -> None:
    graphs, events = job.settings.of(ThermodynamicsSettings), job.settings.of(EventsSettings)
    seed, draws = job.settings.seed, range(events.surrogate_draws)

    def baselines(scan: ScanSeries) -> Fields:
        surrogates = [scan.surrogate(seed, draw) for draw in draws]
        clusters = [
            cluster_windows(version, graphs.window, graphs.step, events.clusters, seed)
            for version in (scan, *surrogates)
        ]
        # The first of these surrogates are measured anyway, for the check of findings.
        further = surrogates[job.settings.statistics.surrogate_draws :]
        return {
            "clusters": np.array(clusters, np.uint8),
            "phase": _by_draw(transform(each, {}, job.settings) for each in further),
            "scrambled": _by_draw(vars(measure_scrambled(scan, graphs, seed, n)) for n in draws),
        }

    job.analyse_scans("events/baselines", baselines)


def _by_draw(draws: Iterable[Courses]) -> Fields:
    return {str(n): {name: draw[name] for name in CURVES} for n, draw in enumerate(draws)}
