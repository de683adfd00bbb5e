"""The steps that test a method's maps. They leave what ``combine_patterns`` needs under work/."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from dynconn.analyses.patterns.blocks import block_of
from dynconn.analyses.patterns.settings import PatternsSettings
from dynconn.analyses.prediction import TANGENT
from dynconn.core import SIGNIFICANT
from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.storage.edge_array import read_edges
from dynconn.methods.steps import courses_of, fitted_model
from dynconn.numerics.arrays import Ints
from dynconn.numerics.connectivity.windows import present_frames
from dynconn.statistics.cells import (
    EdgeOptions,
    EdgeTests,
    Maps,
    cell_tables,
    combine_blocks,
    compare_cells,
    count_cells,
    examine_block,
)
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.edges import chosen_edges, edge_places

NOTABLE_COLUMNS = ("effect", "t", "q", "subnetwork", "p_subnetwork")


def edges_of(job: Job) -> tuple[Ints, Ints]:
    selection = job.selection
    return chosen_edges(job.settings.statistics.edges, selection.regions, selection.domains)


def check_edges(job: Job) -> None:
    job.results.write_metadata("work/patterns/chosen_edges", len(edges_of(job)[0]))


def examine_edges(job: Job) -> None:
    """A large cohort's jobs each test one block of the edges."""
    options, found = _options(job), {}
    is_own = np.zeros((len(job.selection.regions),) * 2, bool)
    for one, other in block_of(job.batch, len(is_own)):
        is_own[np.ix_(one, other)] = True
    if len(edges := np.flatnonzero(is_own[tuple(options.ends)])):
        comparisons = Comparisons(job.roster, job.settings, job.analysis)
        maps = _maps(job, set(comparisons.roster.index), options.ends[:, edges])
        found[job.batch] = examine_block(comparisons, maps, options, edges)
    job.results.write_batch(f"{job.analysis}/edge_blocks", job.batch, found.items())


def compare_edges(job: Job) -> None:
    results, options = job.results, _options(job)
    comparisons = Comparisons(job.roster, job.settings, job.analysis)
    if blocks := [block for _, block in results.batches(f"{job.analysis}/edge_blocks")]:
        found = combine_blocks(comparisons, blocks, options)
    else:
        maps = _maps(job, set(comparisons.roster.index), options.ends)
        found = compare_cells(comparisons, maps, options)
    _keep(job, f"{job.analysis}/edge_tests", found)
    tables = cell_tables(found, job.selection.regions, options.ends)
    results.write_table(
        f"statistics/{job.method.cells}", tables, compressed=True, counts=count_cells(found)
    )


def _maps(job: Job, names: set[str], ends: Ints) -> Maps:
    """These scans' maps at only these edges. It reads and computes no more than they need."""
    method, results, regions = job.method, job.results, np.arange(len(job.selection.regions))
    if results.has(f"{method.name}/edges.npy"):
        places = edge_places(ends, len(regions))
        rows = read_edges(results, method.name, slice(places[0], places[-1] + 1))
        places -= places[0]
        stored = zip(job.selection.scans, rows, strict=True)
        yield from ((name, row.take(places)[None]) for name, row in stored if name in names)
        return
    assert method.edge_maps
    used = np.unique(ends) if method.maps_are_by_edge else regions
    model, places = (
        fitted_model(results, method),
        edge_places(np.searchsorted(used, ends), len(used)),
    )
    scans = zip(job.scans(names), courses_of(results, method.name, names), strict=True)
    for scan, (name, courses) in scans:
        part = scan if len(used) == len(regions) else _with_regions(scan, used)
        maps = method.edge_maps(part, courses, model, job.settings)
        yield name, maps if len(places) == maps.shape[1] else maps.take(places, axis=1)


def _with_regions(scan: ScanSeries, used: Ints) -> ScanSeries:
    domains, regions = ([names[n] for n in used] for names in (scan.domains, scan.regions))
    values = scan.values.take(used, axis=1)
    values[~present_frames(scan.values)] = np.nan
    return replace(scan, values=values, domains=domains, regions=regions)


def compare_tangent_edges(job: Job) -> None:
    comparisons = Comparisons(job.roster, job.settings, "static")
    stored = job.progress(job.results.batches(TANGENT, set(comparisons.roster.index)))
    maps = ((name, found["tangent"][None]) for name, found in stored)
    options = replace(_options(job), only_pattern=True)
    _keep(job, "static/tangent_tests", compare_cells(comparisons, maps, options))


def _options(job: Job) -> EdgeOptions:
    return EdgeOptions(
        ends=edges_of(job)[1],
        permutations=job.settings.statistics.permutations,
        threshold=job.settings.of(PatternsSettings).subnetwork_threshold,
        seed=job.settings.seed,
        folder=job.results.scratch,
    )


def _keep(job: Job, stage: str, found: dict[str, EdgeTests]) -> None:
    job.results.write_batch(stage, "maps", ((name, _kept(each)) for name, each in found.items()))


def _kept(tests: EdgeTests) -> dict[str, Any]:
    cells = tests.cells
    size = -ndtri(np.maximum(cells["p"], 1e-300) / 2)
    notable = np.flatnonzero((cells["q"] < SIGNIFICANT) | (cells["subnetwork"] > 0))
    return {
        "pattern": vars(tests.pattern),
        # Unlike t, z has a mean square of 1 by chance however small the cohort is.
        "z": (size * np.where(cells["t"] < 0, -1, 1)).astype(np.float32),
        "notable": {"cell": notable} | {n: cells[n].ravel()[notable] for n in NOTABLE_COLUMNS},
    }
