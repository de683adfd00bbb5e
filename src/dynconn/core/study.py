"""A run's tables and figures, for a notebook and for the report."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
import pandas as pd

from dynconn.core.contract import Analysis, Method
from dynconn.core.earlier import read_regions, stored_results
from dynconn.core.plugins import DESCRIPTION, described_plugin
from dynconn.core.scans.roster import read_roster
from dynconn.core.settings.model import Settings, settings_class
from dynconn.core.settings.recorded import recorded_settings
from dynconn.core.storage.results import Results, Stored
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Study(Results):
    """What ``dynconn.analyse`` and ``dynconn.load`` return.

    ``table(name)`` gives a DataFrame, ``metadata(name)`` its sidecar and ``array(name)`` an array.
    A name is the file's path under ``results`` without the suffix, such as ``statistics/tests``.
    """

    def __init__(self, results: Results, settings: Settings) -> None:
        self._results, self.paths, self.settings = results, results.paths, settings

    def __repr__(self) -> str:
        names = ", ".join(analysis.name for analysis in self.analyses)
        return f"<Study of {len(self.roster)} scans and {len(self.regions)} regions: {names}>"

    def stored(self, path: str) -> Stored:
        return self._results.stored(path)

    def part(self, path: str, key: str) -> Any:
        return self._results.part(path, key)

    def create(self, path: str) -> NoReturn:
        raise PermissionError("A Study's results are only read.")

    @property
    def tables(self) -> list[str]:
        """The names that ``table`` takes."""
        public = (path for path in self.paths if not path.startswith(("work/", "figures/")))
        return sorted(path.partition(".tsv")[0] for path in public if ".tsv" in path)

    @property
    def figures(self) -> list[str]:
        """The names that ``figure`` takes."""
        return [name for each in self.analyses for name in self._figures_of(each)]

    @cached_property
    def analyses(self) -> list[Analysis]:
        """The declarations of the analyses that have results here."""
        # A target builds its tables without being named in `analyses`.
        settings = self.settings
        possible = (a for a in settings.declared.values() if a.when is None or a.when(settings))
        return [each for each in possible if each.tables and self.has(each.tables[0])]

    @property
    def methods(self) -> list[Method]:
        return [each for each in self.analyses if isinstance(each, Method)]

    @cached_property
    def roster(self) -> pd.DataFrame:
        """The included scans and what is known of them, indexed by scan."""
        return read_roster(self)

    @cached_property
    def regions(self) -> pd.DataFrame:
        """The included regions, in the order of the arrays, with their domains and positions."""
        table, kept = read_regions(self)
        return table.loc[kept].drop(columns=["status", "reason"]).reset_index(drop=True)

    def columns(self, name: str, /, **types: str) -> pd.DataFrame:
        """Some columns of a long table, in types that save memory, such as ``window="int32"``."""
        return self.table(name, types)

    def cells(self, family: str) -> dict[str, dict[str, Floats]]:
        """Edge-by-edge tests: for each contrast, each column of numbers as maps × edges."""
        table, regions = self.table(f"statistics/{family}"), pd.Index(self.regions["region"])
        edges = pd.MultiIndex.from_arrays([regions[i] for i in np.triu_indices(len(regions), 1)])
        found: dict[str, dict[str, Floats]] = {}
        for contrast, rows in table.groupby("contrast", sort=False):
            edge = edges.get_indexer(pd.MultiIndex.from_frame(rows[["region_1", "region_2"]]))
            found[contrast] = {}
            for name, column in rows.select_dtypes("number").items():
                # Edges that were not tested have no row.
                found[contrast][name] = values = np.full((rows["state"].max(), len(edges)), np.nan)
                values[rows["state"] - 1, edge] = column.to_numpy(float, na_value=np.nan)
        return found

    def figure(self, name: str) -> "Figure":
        """Draw one of ``figures`` afresh, as a Matplotlib figure to restyle and save."""
        from dynconn.core.look import styled

        for analysis in self.analyses:
            if name in self._figures_of(analysis):
                with styled():
                    return analysis.figures[name](self)
        raise InputError(f"This study has no figure {name}. It has: {', '.join(self.figures)}.")

    def _figures_of(self, analysis: Analysis) -> list[str]:
        return [n for n in analysis.figures if analysis.has_figure(n, self.settings, self.has)]


def load(folder: str | Path) -> Study:
    """Open the results of a run, whichever release wrote them.

    Parameters
    ----------
    folder
        What the run had as ``results``. Its files are read when asked for, and never written to.

    Returns
    -------
    Study
        Its tables, arrays and figures.
    """
    folder = Path(folder).expanduser().absolute()
    config, results = recorded_settings(folder), stored_results(folder)
    # Stored results may come from anyone, so the plugins that they name are never imported.
    stored = [path for path in results.paths if path.partition("/")[2] == DESCRIPTION]
    model = settings_class([described_plugin(results.metadata(path)) for path in stored])
    config = {key: value for key, value in config.items() if key in model.model_fields}
    if "analyses" in config:
        choices = {each.name for each in model.DECLARED if each.can_be_named}
        config["analyses"] = [name for name in config["analyses"] if name in choices]
    return Study(results, model.model_validate(config))
