"""Edge-by-edge tests of a method's maps, such as each scan's own states."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import Comparisons, Fit, result_columns
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.flips import scaled_residuals
from dynconn.statistics.patterns import Pattern, PatternTest, pattern_flips
from dynconn.statistics.permutation import MaxT
from dynconn.statistics.regression import fdr
from dynconn.statistics.subnetworks import Subnetworks

CELL_COLUMNS = (
    "effect", "t", "p", "q", "t_plain", "p_plain", "q_plain",
    "p_familywise", "effect_low", "effect_high", "d", "df", "f", "n", "n_scans", "n_paired",
)  # fmt: skip
COUNTS = ("n", "n_scans", "n_paired")
#: The maps are in single precision, so further digits would only make the table larger.
DIGITS = 6
#: Maps beyond this many bytes wait in a temporary file.
BYTES_IN_MEMORY = 64 * 2**20
VALUES_AT_ONCE = 2**19
MIN_CELLS_AT_ONCE = 256
#: Maps are correlations or have unit SD. Differences as small as this are rounding.
RESOLUTION = 1e-5

#: Each scan's name and its maps × edges, with NaN where it has none.
Maps = Iterable[tuple[str, Floats]]
#: For each contrast, what ``examine_block`` found: arrays by name, which a batch can hold.
Block = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class EdgeTests:
    """One contrast's tests of a family of maps. A cell is one edge of one map."""

    cells: dict[str, Floats]
    """Maps × edges: each of ``CELL_COLUMNS``, and `subnetwork` with `p_subnetwork`."""
    pattern: Pattern


@dataclass(frozen=True)
class EdgeOptions:
    ends: Ints
    """2 × edges: the regions of each edge of a map."""
    permutations: int
    """0 leaves out max-T and the network-based statistic; the pattern is always tested."""
    threshold: float
    """The |t| that an edge of a subnetwork must exceed."""
    seed: int
    folder: Path | None = None
    """Where the maps wait if they are too many for memory; by default the system's."""
    only_pattern: bool = False
    """Leaves out all but the pattern, and each cell's t and p."""


class Spool:
    """The scans' maps in single precision: written by scan, and read a run of cells at a time.

    They fill a buffer, which is emptied into the file whenever another scan finds it full.
    """

    def __init__(self, maps: Maps, scans: int, file: tempfile.SpooledTemporaryFile[bytes]) -> None:
        self.file, self.step = file, max(VALUES_AT_ONCE // scans, MIN_CELLS_AT_ONCE)
        self.names: list[str] = []
        self.in_file = 0
        for name, values in maps:
            if not self.names:
                self.maps, self.cells = len(values), values.size
                rows = min(scans, 1 + BYTES_IN_MEMORY // (4 * self.cells))
                self.buffer = np.empty((rows, self.cells), np.float32)
            if len(self.names) == self.in_file + rows:
                for first in range(0, self.cells, self.step):
                    file.write(np.ascontiguousarray(self.buffer[:, first : first + self.step]).data)
                self.in_file += rows
            self.buffer[len(self.names) - self.in_file] = values.ravel()
            self.names.append(name)

    def runs(self, names: pd.Index) -> Iterator[tuple[int, Floats]]:
        """The first cell of each run, and the run's values as these scans × cells."""
        order, rows = pd.Index(self.names).get_indexer(names), len(self.buffer)
        for first in range(0, self.cells, self.step):
            values = self.buffer[:, first : first + self.step]
            if self.in_file:
                values, held = np.empty((self.in_file + rows, values.shape[1]), np.float32), values
                for scan in range(0, self.in_file, rows):
                    self.file.seek(values.itemsize * (scan * self.cells + first * rows))
                    self.file.readinto(values[scan : scan + rows].data)
                values[self.in_file :] = held
            yield first, values[order]


def compare_cells(
    comparisons: Comparisons, maps: Maps, options: EdgeOptions
) -> dict[str, EdgeTests]:
    """Test every cell of every map, for each contrast. All cells are one family."""
    whole = examine_block(comparisons, maps, options, np.arange(options.ends.shape[1]))
    return combine_blocks(comparisons, [whole], options)


def examine_block(comparisons: Comparisons, maps: Maps, options: EdgeOptions, edges: Ints) -> Block:
    """The part of ``compare_cells`` that needs only some edges, given by their places in ``ends``.

    ``maps`` has only these edges, and is read once.
    """
    if not comparisons.contrasts:
        return {}
    folder = str(options.folder) if options.folder else None
    # With a limit of one byte, the file is made only once something is written to it.
    with tempfile.SpooledTemporaryFile(1, dir=folder) as file:
        spool = Spool(maps, len(comparisons.roster), file)
        return {
            contrast.name: _examine(comparisons, contrast, spool, options, edges)
            for contrast in comparisons.contrasts
        }


def _examine(
    comparisons: Comparisons, contrast: Contrast, spool: Spool, options: EdgeOptions, edges: Ints
) -> dict[str, Any]:
    every_edge = options.ends.shape[1]
    cells = (every_edge * np.arange(spool.maps)[:, None] + edges).ravel()
    # Only a block with all the edges knows the strongest, which tells when to stop drawing.
    null, subnetworks = _corrections(
        contrast, options, spool.maps, may_stop=len(edges) == every_edge
    )
    pattern = PatternTest(subnetworks.flips, share_units=True)
    found = {name: np.full(len(cells), np.nan) for name in (*CELL_COLUMNS, "observed")}

    def runs() -> Iterator[tuple[int, Floats, list[Fit]]]:
        for first, values in spool.runs(contrast.rows.scans.index):
            yield first, values, list(comparisons.fits(contrast, values, RESOLUTION))

    for first, values, fits in runs():
        if not options.only_pattern:
            results = result_columns(contrast, values, fits, RESOLUTION)
            for name in found.keys() & results.keys():
                found[name][first : first + values.shape[1]] = results[name]
        for fit in fits:
            own = first + fit.columns
            found["t"][own], found["p"][own] = fit.estimates.t, fit.estimates.p
            unit, squares = scaled_residuals(fit)
            for run, explained in pattern.add_in_runs(fit, unit, squares):
                if null.draws:
                    subnetworks.add(fit, cells[own[run]], explained)
            if null.draws:
                found["observed"][own] = null.add(fit, unit)
    null.finish(lambda: (fit for *_, fits in runs() for fit in fits))
    return {
        "maps": spool.maps,
        "cells": cells,
        "found": found,
        "strongest": null.strongest,
        "pattern": vars(pattern.result()),
        "links": subnetworks.links(),
        "passing": np.flatnonzero(subnetworks.passes),
    }


def combine_blocks(
    comparisons: Comparisons, blocks: Sequence[Block], options: EdgeOptions
) -> dict[str, EdgeTests]:
    """The corrections over all edges. Each edge must be in exactly one of the blocks."""
    return {
        contrast.name: _combine(contrast, [block[contrast.name] for block in blocks], options)
        for contrast in comparisons.contrasts
    }


def _combine(
    contrast: Contrast, blocks: Sequence[Mapping[str, Any]], options: EdgeOptions
) -> EdgeTests:
    maps, order = int(blocks[0]["maps"]), np.concatenate([b["cells"] for b in blocks]).argsort()
    found = {
        name: np.concatenate([block["found"][name] for block in blocks])[order]
        for name in blocks[0]["found"]
    }
    null, subnetworks = _corrections(contrast, options, maps)
    null.strongest = np.max([block["strongest"] for block in blocks], axis=0)
    for block in blocks:
        subnetworks.merge(block["links"], block["passing"])
    found["p_familywise"] = null.p_values(found.pop("observed"), found["p"])
    found |= {"q": fdr(found["p"]), "q_plain": fdr(found["p_plain"])}
    found["subnetwork"], found["p_subnetwork"] = subnetworks.result()
    return EdgeTests(
        {name: rounded(values, DIGITS).reshape(maps, -1) for name, values in found.items()},
        reduce(add, (Pattern(**block["pattern"]) for block in blocks)),
    )


def _corrections(
    contrast: Contrast, options: EdgeOptions, maps: int, may_stop: bool = True
) -> tuple[MaxT, Subnetworks]:
    """Every block of edges gets the same draws."""
    rng = random_stream(options.seed, "permutations", contrast.name)
    draws = 0 if options.only_pattern else options.permutations
    flips = pattern_flips(contrast, options.permutations, options.seed)
    return (
        MaxT(contrast, draws, rng, refit=False, may_stop=may_stop),
        Subnetworks(options.ends, maps, flips, options.threshold),
    )


def rounded(values: Floats, digits: int) -> Floats:
    """To this many significant digits, so that they are short in a table."""
    sizes = np.clip(np.nan_to_num(np.abs(values)), 1e-290, 10.0 ** (digits - 1))
    scales = 10.0 ** (digits - 1 - np.floor(np.log10(sizes)))
    return np.where(sizes > 1e-290, np.round(values * scales) / scales, values)


def cell_tables(
    results: dict[str, EdgeTests], regions: list[str], ends: Ints
) -> Iterator[pd.DataFrame]:
    """The table of all cells, a map at a time. Without any test it has only its headings."""
    first, second = (pd.Categorical.from_codes(each, regions) for each in ends)
    for contrast, found in results.items():
        for state in range(len(found.cells["p"])):
            names = {
                "contrast": contrast,
                "state": state + 1,
                "region_1": first,
                "region_2": second,
            }
            table = pd.DataFrame(names | {key: found.cells[key][state] for key in CELL_COLUMNS})
            yield table.astype({"contrast": "category"} | dict.fromkeys(COUNTS, "Int32"))
    if not results:
        table = pd.DataFrame(columns=["contrast", "state", "region_1", "region_2", *CELL_COLUMNS])
        yield table.astype(dict.fromkeys(("state", *CELL_COLUMNS), float))


def count_cells(results: dict[str, EdgeTests]) -> list[dict[str, object]]:
    """For each contrast, the number of tests and of those that survive each correction.

    ``subjects`` has the sample sizes that occur among the tests with a significant q.
    """
    corrections = ("q", "q_plain", "p_familywise")
    return [
        {"contrast": contrast, "tests": int(np.isfinite(found.cells["p"]).sum())}
        | {name: _count_significant(found.cells[name]) for name in corrections}
        | {"subjects": {name: _sizes_of_significant(found, name) for name in ("n", "n_paired")}}
        for contrast, found in results.items()
    ]


def _sizes_of_significant(found: EdgeTests, name: str) -> list[int]:
    sizes = found.cells[name][found.cells["q"] < SIGNIFICANT]
    return [int(size) for size in np.unique(sizes[np.isfinite(sizes)])]


def _count_significant(p: Floats) -> int | None:
    return None if np.isnan(p).all() else int((p < SIGNIFICANT).sum())
