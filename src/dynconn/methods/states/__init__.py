"""Overlapping brain states: a cohort template, each scan's own states, and their measures."""

import math
from typing import TYPE_CHECKING

from dynconn.core.steps import ROSTER, SCANS, Step, courses_of, model_of
from dynconn.methods.states.passes import LAST_SEARCH, pass_steps
from dynconn.methods.states.settings import StatesSettings
from dynconn.plugin import (
    Family,
    JobSize,
    Measure,
    Method,
    Settings,
    Size,
    Windowing,
    by_name,
    deferred_imports,
)

if TYPE_CHECKING:
    from pandas import DataFrame

with deferred_imports():
    from . import comparisons, courses, exports, figures, fitting, report, tables

SHARE = "share of windows"


def windows(settings: Settings) -> Windowing:
    own = settings.of(StatesSettings)
    # Removing each edge's mean costs one window, and each state needs one of those left.
    return Windowing(
        own.count + 1,
        seconds=own.window_seconds,
        most=own.max_windows,
        setting="states.window_seconds",
    )


def _limit(settings: Settings, size: Size) -> str | None:
    if refusal := size.too_many_regions("states"):
        return refusal
    own = settings.of(StatesSettings)
    if not own.template and math.comb(size.regions, 2) <= own.count:
        return (
            f"{size.regions} regions have too few edges for {own.count} states. "
            "Lower `states.count`, or take `states` out of `analyses`."
        )
    return size.too_large_to_hold("states", "Set `states.max_windows`")


def _state_count(settings: Settings) -> int | None:
    own = settings.of(StatesSettings)
    return None if own.template or settings.discovery else own.count


def _fit_mb(size: JobSize) -> float:
    """Two scans' windows, and the directions."""
    return 1000 + math.comb(size.regions, 2) * (8 * size.frames + 7000) / 2**20


def _transform_mb(size: JobSize) -> float:
    """Windows × edges, a few copies of the states, and five matrices of windows × windows."""
    edges = math.comb(size.regions, 2)
    return 600 + (edges * (8 * size.frames + 1000) + 40 * size.frames**2) / 2**20


def _membership(density: "DataFrame") -> "DataFrame":
    clusters = density["cluster"]
    return density[[]].assign(**{f"cluster_{n}": clusters == n for n in sorted(set(clusters))})


SUMMARIES = {
    "convergence": Measure("Convergence", "How often two states are about equally present", SHARE),
    "divergence": Measure("Divergence", "How often two states are far apart in strength", SHARE),
    "density": Measure("Density", "How many states are strong at once", "states"),
}
META_STATES = {
    "distinct_per_window": Measure("Distinct meta-states", "How many it visits", "per window"),
    "changes_per_step": Measure("Changes of meta-state", "How often it changes", "per step"),
    "span": Measure("Span of meta-states", "The largest distance between two", "levels"),
    "path_per_step": Measure("Path through meta-states", "How far it moves", "levels per step"),
}
OCCUPANCY = Measure("Occupancy of overlapping state #", "How often it is the strongest", "%")
WEIGHT = Measure(
    "Weight in overlapping *", "Mean of the scan's own state over the edges of two domains", "SDs"
)

ANALYSIS = Method(
    name="states",
    title="Overlapping states",
    description=(
        "Windowed connectivity is split into patterns that can be present at the same time, each "
        "with a loading that rises and falls."
    ),
    is_default=True,
    settings=StatesSettings,
    windows=windows,
    limit=_limit,
    fit_memory=_fit_mb,
    transform_memory=_transform_mb,
    tables=(
        *("states/metrics", "states/loadings", "states/states", "states/fit", "states/density"),
        *("states/distances", "states/convergence_pairs", "states/divergence_pairs"),
        *("states/meta_states", "states/domains", "states/template.npy", "states/template.json"),
    ),
    families={
        "state_summary": Family("Overlapping states' summaries", "states/metrics", SUMMARIES),
        "occupancy": Family("Occupancy", "states/metrics", {"occupancy_#": OCCUPANCY}),
        **{
            f"{name}_pairs": Family(
                f"{each.label} by pair of states",
                f"states/{name}_pairs",
                {"states_#_#": Measure(f"{each.label} of states # and #", each.meaning, SHARE)},
            )
            for name, each in SUMMARIES.items()
            if name != "density"
        },
        "density_bins": Family(
            "Density histogram",
            "states/density",
            {"strong_#": Measure("Windows with # strong states", "How often so many are", SHARE)},
        ),
        "density_clusters": Family(
            "Density clusters",
            "states/density",
            {"cluster_#": Measure("Density cluster #", "Scans that fall in it", "share of scans")},
            _membership,
        ),
        "meta_states": Family("Meta-states", "states/meta_states", META_STATES),
        "state_domains": Family("Overlapping states by domain", "states/domains", {"*": WEIGHT}),
    },
    over_time={"loading_#": Measure("Loading of overlapping state #", unit="r")},
    cells="state_cells",
    steps=(
        *pass_steps(_fit_mb),
        Step(
            about="Test the summaries at other thresholds, and the distances bin by bin.",
            run=comparisons.compare_states,
            reads=(ROSTER, "states/metrics", "states/distances", courses_of("states")),
            writes=("states/sweep", "statistics/sweep", "statistics/distances"),
        ),
        Step(
            run=comparisons.compare_similarity,
            about="Set the likeness of scans' states to the template beside their surrogates'.",
            reads=(courses_of("states"), "work/states/surrogates/{batch}.zip"),
            writes=("states/similarity",),
        ),
        Step(
            run=exports.store_windows,
            about="Save one scan's windowed connectivity. This runs only when its file is named.",
            reads=SCANS,
            writes=("windows/{scan}.npy",),
            memory=lambda size: 600 + 8 * size.frames * size.regions**2 / 2**20,
        ),
        Step(
            run=exports.store_scan_states,
            about="Save one scan's own states. This runs only when its file is named.",
            reads=(*SCANS, model_of("states")),
            writes=("states/scans/{scan}.npy",),
            memory=_transform_mb,
        ),
    ),
    model_file=lambda settings: settings.of(StatesSettings).template,
    fit=fitting.fit,
    fit_step=fitting.fit_after_passes,
    fit_reads=(LAST_SEARCH,),
    given_model=fitting.given_model,
    transform=courses.transform,
    summarise=courses.summarise,
    summary_fields=("window", "loadings", "similarity"),
    state_count=_state_count,
    state_maps=lambda model: model["states"],
    write=tables.write,
    read_model=tables.read_model,
    values_over_time=courses.over_time,
    edge_maps=courses.edge_maps,
    maps_are_by_edge=True,
    scan_figure=figures.scan_figure,
    anatomy=figures.states_of,
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    figure_needs={"meta_states": "states/meta_states"},
    figures=by_name(
        figures.states,
        figures.state_anatomy,
        figures.state_quality,
        figures.distances,
        figures.state_pairs,
        figures.threshold_sweep,
        figures.density,
        figures.density_differences,
        figures.occupancy,
        figures.meta_states,
        figures.state_cells,
        figures.connectograms,
    ),
)
