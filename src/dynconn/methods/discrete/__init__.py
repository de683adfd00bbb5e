"""Discrete states, or classic dFNC: every window belongs to one k-means state."""

import math

from dynconn.methods.discrete.settings import DiscreteSettings
from dynconn.methods.sequences.declaration import Sequenced, sequence_method
from dynconn.methods.states import windows
from dynconn.plugin import Family, JobSize, Measure, Settings, Size, by_name, deferred_imports

with deferred_imports():
    from . import courses, fitting, report

NAMES = Sequenced(
    method="discrete",
    state="discrete state",
    count_setting="states.discrete_count",
    model_settings=(
        *("states.window_seconds", "states.taper_seconds"),
        *("states.discrete_distance", "states.discrete_fisher_z"),
    ),
    step="window",
    made_of="edges",
    unit=lambda s: "Fisher z" if s.of(DiscreteSettings).discrete_fisher_z else "Correlation (r)",
    meaning="Each is a k-means centroid of the windows; red is positive and blue negative.",
    stem="states/discrete",
)
SUMMARY, DWELL, TRANSITIONS = NAMES.families.values()
DOMAINS = Measure("Connectivity in discrete *", "Median connectivity in this state", "Fisher z")


def _is_named(settings: Settings) -> bool:
    return "discrete" in settings.analyses


def _limit(settings: Settings, size: Size) -> str | None:
    name = "discrete" if _is_named(settings) else "states"
    return size.too_many_regions(name) or size.too_large_to_hold(name, "Set `states.max_windows`")


def _windows_mb(size: JobSize) -> float:
    """Three copies of one scan's windows × edges, in single precision."""
    return 12 * size.frames * math.comb(size.regions, 2) / 2**20


ANALYSIS = NAMES.complete(
    sequence_method(
        name="discrete",
        title="Discrete states",
        description="The classic approach: k-means puts every window into one state.",
        settings=DiscreteSettings,
        heading="states",
        comes_with="states",
        families_that_come=("discrete_states", "discrete_domains"),
        windows=windows,
        limit=_limit,
        fit=fitting.fit,
        fit_memory=lambda size: 1500 + _windows_mb(size),
        transform=courses.transform,
        transform_memory=lambda size: 600 + _windows_mb(size),
        families={
            NAMES.summary: SUMMARY,
            "discrete_states": Family(
                "Discrete states", NAMES.stem, {**SUMMARY.measures, **DWELL.measures}
            ),
            "discrete_transitions": TRANSITIONS,
            "discrete_domains": Family(
                "Discrete states by domain", NAMES.result("domains"), {"*": DOMAINS}
            ),
        },
        tables=(NAMES.result("domains"),),
        write=courses.write,
        cells="discrete_cells",
        edge_maps=courses.edge_maps,
        maps_are_by_edge=True,
        figures=by_name(report.discrete_cells),
        figure_needs=dict.fromkeys(("discrete_sequences", "discrete_cells"), _is_named),
        methods_text=report.methods_text,
    )
)
