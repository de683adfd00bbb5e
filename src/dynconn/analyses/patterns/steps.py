"""Each method's families and maps, combined into one test a contrast."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from dynconn.analyses.patterns import TABLES
from dynconn.analyses.patterns.edges import edges_of
from dynconn.analyses.patterns.places import Edges
from dynconn.analyses.patterns.settings import PatternsSettings
from dynconn.analyses.patterns.subnetworks import notable_edges, subnetwork_table, surviving
from dynconn.core.features import Features, features_in
from dynconn.core.job import Job
from dynconn.core.storage.tables import as_described
from dynconn.numerics.arrays import Floats
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.patterns import (
    FEWEST_DRAWS,
    SHARE_BESIDE_PRIMARY,
    Pattern,
    PatternTest,
    pattern_flips,
    pattern_p,
    pattern_q,
)

Named = Iterator[tuple[str, pd.DataFrame]]


def combine_patterns(job: Job) -> None:
    settings, families = job.settings, list(features_in(job.results, job.settings))
    edges = Edges(edges_of(job)[1], job.selection.regions, job.selection.domains)
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for method, own in job.progress(_by_method(job, families).items(), "methods"):
        for name, table in (*_patterns(job, method, own, edges), *_subnetworks(job, method, edges)):
            parts[name] += [table] * (not table.empty)
    tables = {n: as_described(n, parts[n]).sort_values("contrast", kind="stable") for n in TABLES}
    has_primary = any(each.is_primary for each in families)
    tests = tables["statistics/patterns"]
    for _, rows in tests.groupby("contrast"):
        is_static = (rows["method"] == "static").to_numpy()
        tests.loc[rows.index, "q"] = pattern_q(rows["p"].to_numpy(float), is_static, has_primary)
    methods = [settings.declared_methods[name] for name in settings.tested_methods]
    space = "fisher_z" if settings.statistics.edges else "tangent"
    about: dict[str, dict[str, Any]] = {
        "statistics/patterns": {
            "draws": max(settings.statistics.permutations, FEWEST_DRAWS),
            "share": SHARE_BESIDE_PRIMARY if has_primary else 1,
            "static_space": space if "static" in settings.tested_methods else None,
        },
        "statistics/subnetworks": {
            "threshold": settings.of(PatternsSettings).subnetwork_threshold,
            "families": [method.cells for method in methods if method.cells],
        },
    }
    for name, table in tables.items():
        job.results.write_table(name, table, **about.get(name, {}))


def _by_method(job: Job, families: list[Features]) -> dict[str, list[Features]]:
    """Each method's families of features, with those of the analyses that build on it."""
    settings = job.settings
    found: dict[str, list[Features]] = {name: [] for name in settings.tested_methods}
    found |= {"features": []} if settings.features else {}
    for analysis in settings.running:
        # Static connectivity's tables only average its edges.
        if (method := analysis.builds_on or analysis.name) in found and method != "static":
            found[method] += [each for each in families if each.family in analysis.families]
    return found


def _patterns(job: Job, method: str, families: list[Features], edges: Edges) -> Named:
    settings, results = job.settings, job.results
    found: dict[str, dict[str, Pattern]] = defaultdict(dict)
    for contrast, family, pattern in _patterns_of_tables(job, families):
        found[contrast][family] = pattern
    maps: dict[str, Floats] = {}
    cells = getattr(settings.declared[method], "cells", "")
    in_tangent_space = list(results.batches(f"{method}/tangent_tests"))
    for contrast, tests in in_tangent_space or results.batches(f"{method}/edge_tests"):
        found[contrast][cells] = Pattern(**tests["pattern"])
        maps[contrast] = tests["z"]

    for contrast, every in found.items():
        if not (tested := {name: each for name, each in every.items() if each.features}):
            continue
        keys = {"contrast": contrast, "method": method}
        rows = pd.DataFrame(
            {"family": name, "n": each.subjects, "features": each.features}
            | {"ratio": each.ratios[0], "p": pattern_p([each]), "z": each.z[0]}
            for name, each in tested.items()
        )
        yield "patterns/families", rows.assign(**keys)
        strongest = rows["family"][rows["z"].idxmax()]
        if strongest == cells:
            where = edges.in_words(maps[contrast])
        else:
            where = f"“{settings.families[strongest][0].label}”"
        whole = {"n": rows["n"].max(), "features": rows["features"].sum(), "where": where}
        whole |= {"ratio": rows["ratio"].mean(), "p": pattern_p(list(tested.values()))}
        yield "statistics/patterns", pd.DataFrame([keys | whole])
        if cells in tested:
            yield "patterns/domains", edges.by_domain(maps[contrast]).assign(**keys)
            yield "patterns/regions", edges.by_region(maps[contrast]).assign(**keys)
            yield "patterns/edges", edges.strongest(maps[contrast]).assign(**keys)


def _patterns_of_tables(job: Job, families: list[Features]) -> Iterator[tuple[str, str, Pattern]]:
    if not families:
        return
    settings = job.settings
    comparisons = Comparisons(job.roster, settings, families[0].method)
    for contrast in comparisons.contrasts:
        flips = pattern_flips(contrast, settings.statistics.permutations, settings.seed)
        for each in families:
            test = PatternTest(flips)
            for fit in comparisons.fits(contrast, contrast.rows.of_scans(each.values)):
                test.add(fit)
            yield contrast.name, each.family, test.result()


def _subnetworks(job: Job, method: str, edges: Edges) -> Named:
    for contrast, tests in job.results.batches(f"{method}/edge_tests"):
        family = job.settings.declared_methods[method].cells
        keys = {"contrast": contrast, "family": family}
        notable = notable_edges(edges, tests["notable"])
        yield "statistics/subnetworks", subnetwork_table(notable).assign(**keys)
        yield "statistics/surviving_edges", surviving(notable).assign(**keys)
