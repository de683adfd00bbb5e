"""Further surrogates of each scan, for the methods that have a finding.

A round's plan gives each such method the numbers of its draws, from ``first`` up to ``stop``, and
the features to measure in each of its ``families``.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from dynconn.analyses.checks import CLOSE, FINDINGS
from dynconn.core.contract import Courses, Method, Model
from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.steps import SELECTION
from dynconn.core.storage.batches import Fields
from dynconn.core.storage.results import Results
from dynconn.methods.steps import published_model
from dynconn.numerics.artefacts import artefact_indices
from dynconn.statistics.edges import edge_places

Plan = dict[str, dict[str, Any]]
#: How ``statistics/tests`` names a single edge.
EDGE = re.compile(r"(?:state (\d+): )?(.+?) × (.+)")


def draw_for_findings(job: Job) -> None:
    job.results.write_batch(FINDINGS, job.batch, _measured_scans(job, FINDINGS))


def draw_for_close_verdicts(job: Job) -> None:
    job.results.write_batch(CLOSE, job.batch, _measured_scans(job, CLOSE))


def _measured_scans(job: Job, further: str) -> Iterator[tuple[str, Fields]]:
    """For each scan and method: each family's draws × features, and draws × artefact excesses."""
    plan: Plan = job.results.metadata(f"work/{further}")
    models = {name: published_model(job.results, job.settings.method(name)) for name in plan}
    for versions in zip(*(job.scans(method=name) for name in plan), strict=True):
        found: Fields = {}
        # Methods that read the same frames of the scan share its surrogates.
        for frames, scan in {len(each.values): each for each in versions}.items():
            own = [name for name, s in zip(plan, versions, strict=True) if len(s.values) == frames]
            found |= _measured(job, scan, {name: plan[name] for name in own}, models)
        yield versions[0].name, found


def _measured(job: Job, scan: ScanSeries, plan: Plan, models: Mapping[str, Model]) -> Fields:
    draws = {name: range(own["first"], own["stop"]) for name, own in plan.items()}
    drawn = {
        name: DrawnFeatures(job, job.settings.method(name), models[name], own["families"])
        for name, own in plan.items()
    }
    indices, excess = np.array([*artefact_indices(scan.values, scan.tr).values()]), {}
    for draw in sorted(set().union(*draws.values())):
        surrogate = scan.surrogate(job.settings.seed, draw)
        excess[draw] = indices - [*artefact_indices(surrogate.values, scan.tr).values()]
        for name in plan:
            if draw in draws[name]:
                drawn[name].add(surrogate)
    return {
        name: {
            "artefacts": [excess[draw] for draw in draws[name]],
            "families": each.by_family(scan.name),
            "observed": each.own_edges(scan),
        }
        for name, each in drawn.items()
    }


class DrawnFeatures:
    """Gathers some features of a method from one scan's surrogates."""

    def __init__(
        self, job: Job, method: Method, model: Model, families: Mapping[str, list[str]]
    ) -> None:
        self.job, self.method, self.model, self.families = job, method, model, families
        self.rows: dict[str, list[list[float]]] = defaultdict(list)
        self.in_tables = [name for name in families if name not in (method.summary, method.cells)]
        self.courses: list[Courses] = []

    def add(self, surrogate: ScanSeries) -> None:
        method, settings = self.method, self.job.settings
        courses = method.transform(surrogate, self.model, settings)
        if method.summary in self.families:
            summary = method.summarise(courses, self.model, settings)
            self.rows[method.summary].append([summary[n] for n in self.families[method.summary]])
        if method.cells and method.cells in self.families:
            self.rows[method.cells].append(self._edges(surrogate, courses))
        if self.in_tables:
            self.courses.append(courses)

    def by_family(self, scan: str) -> Fields:
        """Draws × features."""
        return dict(self.rows) | (self._from_tables(scan) if self.in_tables else {})

    def own_edges(self, scan: ScanSeries) -> Fields:
        """The scan's own value of each edge that a hypothesis names, which no table holds."""
        if self.method.cells not in self.families:
            return {}
        courses = self.method.transform(scan, self.model, self.job.settings)
        return {str(self.method.cells): self._edges(scan, courses)}

    def _edges(self, scan: ScanSeries, courses: Courses) -> list[float]:
        assert self.method.edge_maps and self.method.cells
        maps, found = self.method.edge_maps(scan, courses, self.model, self.job.settings), []
        for feature in self.families[self.method.cells]:
            state, *ends = EDGE.findall(feature)[0]
            edge = edge_places([list(scan.regions).index(end) for end in ends], len(scan.regions))
            found.append(maps[int(state or 1) - 1, edge])
        return found

    def _from_tables(self, scan: str) -> Fields:
        """Only the method's tables hold these, so it writes them for a cohort of the surrogates."""
        from dynconn.core.features import family_values

        selection, tables = self.job.selection, Results()
        cohort = {f"{number:05d}": courses for number, courses in enumerate(self.courses)}
        selection = replace(selection, scans=dict.fromkeys(cohort, selection.scans[scan]))
        tables.write_metadata(SELECTION.removesuffix(".json"), asdict(selection))
        assert self.method.write
        self.method.write(tables, lambda: iter(cohort.items()), self.model, self.job.settings)
        # A column is absent if it marks a class that none of the surrogates is in.
        return {
            name: family_values(tables, self.method.families[name])
            .reindex(columns=self.families[name], fill_value=0)
            .to_numpy(float)
            for name in self.in_tables
        }
