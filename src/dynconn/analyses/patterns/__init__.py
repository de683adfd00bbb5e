"""Tests of many features at once: each method's whole pattern, its edges, and their subnetworks."""

from collections.abc import Iterator

from dynconn.analyses.patterns.blocks import block_jobs
from dynconn.analyses.patterns.settings import PatternsSettings
from dynconn.core.contract import Analysis, Method, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import FEATURES, ROSTER, SCANS, SELECTION, Step, courses_of, model_of

with deferred_imports():
    from dynconn.analyses.features.export import gather_features
    from dynconn.analyses.patterns.edges import (
        check_edges,
        compare_edges,
        compare_tangent_edges,
        examine_edges,
    )
    from dynconn.analyses.patterns.figures import pattern_places, subnetworks
    from dynconn.analyses.patterns.report import methods_text, section
    from dynconn.analyses.patterns.steps import combine_patterns

TABLES = (
    *("statistics/patterns", "statistics/subnetworks", "statistics/surviving_edges"),
    *("patterns/families", "patterns/domains", "patterns/regions", "patterns/edges"),
)


def _edge_tests(method: Analysis) -> Iterator[Step]:
    if not (isinstance(method, Method) and method.cells):
        return
    name, blocks = method.name, f"work/{method.name}/edge_blocks/{{batch}}.zip"
    reads = (*SCANS, ROSTER, *[model_of(name)] * bool(method.fit), courses_of(name))
    # A plugin's `edge_maps` may differ from the edges that it publishes.
    is_stored = f"{name}/edges.npy" in method.tables and not method.is_plugin
    if is_stored:
        reads = (SELECTION, ROSTER, f"{name}/edges.npy")
    can_be_split = is_stored or method.maps_are_by_edge
    if can_be_split:
        yield Step(
            name=f"examine_edges_{name}",
            about="In a large cohort, test one block of the edges of the method's maps.",
            run=examine_edges,
            reads=reads,
            writes=(blocks,),
            when=lambda run: name in run.settings.tested_methods and block_jobs(run.scan_count),
            batches=lambda run: block_jobs(run.scan_count),
            memory=lambda size: 3000,
            minutes=lambda size: 20 + 0.002 * size.input_mb,
        )
    yield Step(
        name=f"compare_edges_{name}",
        about="Test the edges of the method's maps: one by one, by subnetwork and as a whole.",
        run=compare_edges,
        reads=(*reads, *[blocks] * can_be_split),
        writes=(f"statistics/{method.cells}.tsv.gz", f"work/{name}/edge_tests/maps.zip"),
        when=lambda run: name in run.settings.tested_methods,
        memory=lambda size: 1000 + method.fit_memory(size),
        minutes=lambda size: 20 + 0.2 * size.input_mb,
    )


ANALYSIS = Analysis(
    name="patterns",
    title="Whole patterns",
    description=(
        "One test of all of a method's features together, which finds an effect that is spread "
        "too thinly for any one of them to show."
    ),
    settings=PatternsSettings,
    when=lambda settings: settings.methods,
    tables=TABLES,
    steps_for=_edge_tests,
    steps=(
        Step(
            run=check_edges,
            about="Find the edges that `statistics.edges` names. A wrong name stops the run here.",
            reads=(SELECTION,),
            writes=("work/patterns/chosen_edges.json",),
            when=lambda run: run.settings.statistics.edges,
            is_check=True,
        ),
        Step(
            run=compare_tangent_edges,
            about="Test the pattern of static connectivity in tangent space.",
            reads=(SELECTION, ROSTER, "work/tangent/edges/{batch}.zip"),
            writes=("work/static/tangent_tests/maps.zip",),
            # Tangent space mixes all edges, so it cannot test only those of `statistics.edges`.
            when=lambda run: not run.settings.statistics.edges and run.has("static/metrics"),
            memory=lambda size: 2500,
            minutes=lambda size: 20 + 0.02 * size.input_mb,
        ),
        Step(
            run=combine_patterns,
            about="Test each method's whole pattern, and name the surviving subnetworks and edges.",
            reads=(SELECTION, ROSTER, FEATURES, "work/*_tests/maps.zip"),
            writes=TABLES,
            memory=lambda size: 1500 + 4 * size.input_mb,
            minutes=lambda size: 10 + 0.2 * size.input_mb,
        ),
        Step(
            run=gather_features,
            about="Put every feature into one table, beside the sheet's columns.",
            reads=(ROSTER, FEATURES),
            writes=("features",),
        ),
    ),
    section=section,
    methods_text=methods_text,
    figures=by_name(pattern_places, subnetworks),
)
