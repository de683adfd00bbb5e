"""The blocks of features, and the sets of blocks that prediction compares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dynconn.analyses.features import ANALYSIS as USER_FEATURES
from dynconn.analyses.prediction.matrix import FeatureMatrix, Scaling
from dynconn.cohort.inputs.values import heading_key, without_unit
from dynconn.core.features import family_values
from dynconn.core.job import Job
from dynconn.core.storage.edge_array import read_edges
from dynconn.numerics.arrays import Floats

STATIC, DYNAMIC, ALL, CONFOUNDS = "static", "dynamic", "all", "confounds"
CORRELATIONS, TANGENT = "static/edges", "static/tangent"


@dataclass(frozen=True, eq=False)
class Block:
    """Features that get one ridge model."""

    name: str
    """``<method>/edges``, ``<method>/tables`` or ``static/tangent``."""
    matrix: FeatureMatrix
    scaling: Scaling
    features: Sequence[str] = ()
    """Their names, unless they are edges."""


def method_of(block: str) -> str:
    return block.partition("/")[0]


def sets_of(blocks: Sequence[str]) -> dict[str, list[str]]:
    """Static connectivity, each method alone, all methods, and everything together."""
    sets: dict[str, list[str]] = {}
    for block in blocks:
        sets.setdefault(method_of(block), []).append(block)
    if dynamic := [block for block in blocks if method_of(block) != STATIC]:
        sets[DYNAMIC] = dynamic
    return sets | {ALL: list(blocks)}


def table_block(
    name: str, families: Sequence[pd.DataFrame], scaling: Scaling | None = None
) -> Block:
    """Families of scans × features. Each counts alike, so that none swamps the rest."""
    table = pd.concat(families, axis=1)
    matrix = FeatureMatrix(*table.shape)
    matrix.put(0, table.to_numpy(float, na_value=np.nan))
    sizes = np.array([family.shape[1] for family in families])
    shares = np.repeat(1 / sizes / len(sizes), sizes)
    scaling = scaling or Scaling(*matrix.mean_and_sd(), np.sqrt(shares))
    matrix.standardise(scaling)
    return Block(name, matrix, scaling, list(table.columns))


class Cohort:
    """The features of a run's scans, in the roster's order."""

    def __init__(self, job: Job, tangent_stage: str) -> None:
        self.job, self.scans, self._tangent_stage = job, job.roster.index, tangent_stage
        self._places = {name: place for place, name in enumerate(self.scans)}
        self.methods = [name for name in job.settings.tested_methods if name != STATIC]
        if job.settings.features:
            self.methods.append(USER_FEATURES.name)

    def own_blocks(self) -> Iterator[Block]:
        """Every block, scaled by this cohort."""
        yield from map(self._edge_block, (CORRELATIONS, TANGENT))
        for method in self.methods:
            if families := self._families(method):
                yield table_block(f"{method}/tables", families)
            if self.job.results.has(name := f"{method}/edges"):
                yield self._edge_block(name)

    def blocks_like(
        self, scalings: Mapping[str, Scaling], features: Mapping[str, Sequence[str]]
    ) -> Iterator[Block]:
        """Those of another cohort's blocks that this one has too, in that cohort's scaling."""
        for name, scaling in scalings.items():
            if (method := method_of(name)) not in (STATIC, *self.methods):
                continue
            if len(features[name]):
                table = pd.concat([pd.DataFrame(), *self._families(method)], axis=1)
                if set(features[name]) <= set(table):
                    yield table_block(name, [table[list(features[name])]], scaling)
            else:
                yield self._edge_block(name, scaling)

    def _families(self, method: str) -> list[pd.DataFrame]:
        tables = {
            name: family_values(self.job.results, family).reindex(self.scans)
            for name, family in self.job.settings.declared[method].families.items()
            if self.job.results.has(family.table)
        }
        if method == USER_FEATURES.name:
            tables = {name: self._without_sheet_columns(table) for name, table in tables.items()}
        return [table.add_prefix(f"{name}.") for name, table in tables.items() if not table.empty]

    def _without_sheet_columns(self, table: pd.DataFrame) -> pd.DataFrame:
        """A user's table may repeat the target or a confound, which must not pass for brain."""
        in_sheet = set(map(heading_key, self.job.roster.columns))
        return table[[n for n in table.columns if heading_key(without_unit(n)) not in in_sheet]]

    def _edge_block(self, name: str, scaling: Scaling | None = None) -> Block:
        """From a method's stored edges, or else from the batches of tangent space."""
        results, (method, field) = self.job.results, name.split("/")
        matrix = FeatureMatrix(len(self.scans), self.job.selection.edge_count, results.scratch)
        if results.has(name):
            for place, edges in enumerate(read_edges(results, method)):
                matrix.put(place, edges)
        else:
            for scan, found in results.batches(self._tangent_stage):
                matrix.put(self._places[scan], found[field])
        return edge_block(name, matrix, scaling)


def edge_block(name: str, matrix: FeatureMatrix, scaling: Scaling | None = None) -> Block:
    scaling = scaling or _pooled_scaling(*matrix.mean_and_sd())
    matrix.standardise(scaling)
    return Block(name, matrix, scaling)


def _pooled_scaling(mean: Floats, sd: Floats) -> Scaling:
    """Scales each edge by the mean of its own variance and that of all edges.

    Edges share a unit and have much the same sampling noise. So one that varies little between
    people is mostly noise, which scaling by its own variance alone would magnify.
    """
    typical = np.where(np.isfinite(sd), sd**2, 0).mean()
    shares = 1 / (1 + typical / sd**2)
    return Scaling(mean, sd, np.sqrt(shares / shares.sum()))
