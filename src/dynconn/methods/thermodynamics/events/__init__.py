"""Reconfiguration events, and how well each score finds them."""

import math
from typing import TYPE_CHECKING

from dynconn.core.contract import Analysis, Family, Measure, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SCANS, JobSize, Step, courses_of
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings

if TYPE_CHECKING:
    from pandas import DataFrame

with deferred_imports():
    from . import baselines, figures, report, scans, tables

SCORES = ("temperature", "entropy", "energy", "kmeans")
#: The last two are scores of the synthetic benchmark alone.
SCORE_LABELS = {
    "temperature": "|T|",
    "entropy": "|ΔS|",
    "energy": "|ΔU|",
    "kmeans": "k-means",
    "netlsd": "NetLSD",
    "ssim": "1−SSIM",
}
METRIC_NAMES = {
    "auroc": ("AUROC", "How well the score ranks the events above other windows; chance is 0.5"),
    "mcc": ("MCC", "How well the score's spikes match the events; chance is 0"),
}


def spares_edges(window: int, windows: int, regions: int) -> bool:
    """Whether k-means is faster from the frames than from the edges, which it then never forms."""
    return regions > 4 * window**2 and math.comb(regions, 2) > windows


def _baselines_mb(size: JobSize) -> float:
    """Peak memory: windows × windows or windows × edges, whichever k-means works on."""
    window = size.settings.of(ThermodynamicsSettings).window
    frames, regions = size.frames, size.regions
    edges = math.comb(regions, 2)
    held = 4 * window * regions if spares_edges(window, frames, regions) else 6 * edges
    return 600 + frames * (held + 10 * min(frames, edges)) / 2**20


def _one_row_a_scan(scores: "DataFrame") -> "DataFrame":
    observed = scores.query("series == 'observed'")
    wide = observed.pivot_table(list(METRIC_NAMES), "scan", ["score", "quantile"], dropna=False)
    wide.columns = [f"{score}_{metric}_{quantile:g}" for metric, score, quantile in wide.columns]
    return wide


MEASURES = {
    f"{score}_{metric}_#.#": Measure(f"{label} of {SCORE_LABELS[score]} at quantile #.#", meaning)
    for score in SCORES
    for metric, (label, meaning) in METRIC_NAMES.items()
}

BASELINES = "work/events/baselines/{batch}.zip"
SCORED = "work/events/scores/{batch}.zip"
TABLES = tuple(
    f"events/{name}" for name in ("scores", "times", "summary", "surrogate_tests", "lag_rules")
)

ANALYSIS = Analysis(
    name="events",
    title="Reconfiguration events",
    description="How well each score finds the windows whose graph is least like the one before.",
    is_default=True,
    builds_on="thermodynamics",
    settings=EventsSettings,
    limit=lambda settings, size: size.too_large_to_hold("events", "Raise `thermodynamics.step`"),
    tables=TABLES,
    families={"events": Family("Event detection", "events/scores", MEASURES, _one_row_a_scan)},
    steps=(
        Step(
            about="Find each scan's k-means changes, and its scores on shuffled edges.",
            run=baselines.compute_event_baselines,
            reads=SCANS,
            writes=(BASELINES,),
            memory=_baselines_mb,
            minutes=lambda size: (
                10 + 0.2 * size.settings.of(EventsSettings).surrogate_draws * size.input_mb
            ),
        ),
        Step(
            run=scans.score_events,
            about="Score how well each measure finds the events.",
            reads=(
                courses_of("thermodynamics"),
                "work/thermodynamics/surrogates/{batch}.zip",
                BASELINES,
            ),
            writes=(SCORED,),
        ),
        Step(
            run=tables.gather_events,
            about="Publish the scans' events and scores, and sum them up.",
            reads=(ROSTER, SCORED),
            writes=TABLES,
            memory=lambda size: 600 + 6 * size.input_mb,
            minutes=lambda size: 10 + 0.1 * size.input_mb,
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    figures=by_name(figures.event_scores),
)
