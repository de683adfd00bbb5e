"""Reading an earlier run's folder, and what a cohort needs if its models are to be applied."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from dynconn.core.contract import Method
from dynconn.core.settings.recorded import has_results, result_places
from dynconn.core.storage.results import Results
from dynconn.core.trace import depends_on
from dynconn.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
REMEDY = "Use the discovery cohort's atlas and labels, or unset `discovery`."


def stored_results(folder: str | Path) -> Results:
    """The published files. A job that opens one is done again when that file changes."""
    places = result_places(folder)
    depends_on(*(place for place in places if not place.suffix))
    found = sorted(path for place in places for path in (place, *place.rglob("*")))
    return Results({p.relative_to(folder).as_posix(): p for p in found if p.is_file()})


def earlier_results(folder: str | None, method: Method) -> Results | None:
    """The discovery run's results, if there is such a run and it had this method."""
    return stored_results(folder) if folder and has_results(folder, method) else None


def read_regions(results: Results) -> tuple["pd.DataFrame", list[int]]:
    """A run's table of all regions, and the rows of those kept, in the order of its arrays."""
    table = results.table("cohort/regions")
    included = table.index[table["status"] == "included"].tolist()
    return table, results.metadata("cohort/regions").get("kept", included)


@dataclass(frozen=True)
class EarlierModel:
    source: str
    """The file or folder that holds it."""
    remedy: str
    edges: int
    regions: list[str] | None = None
    """The names of the regions that it was fitted on, where it records them."""
    kept: list[int] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    """The whole atlas as the scans' files named it; ``kept`` are the regions' places in it."""
    fewest_windows: dict[str, int] = field(default_factory=dict)
    """By method, where the model decides this and the settings do not."""

    def kept_among(self, columns: list[str], names: list[str]) -> list[int] | None:
        """The places of the model's regions among a cohort's, in the model's order."""
        if self.regions is None:
            return None
        own_columns = [self.columns[index] for index in self.kept]
        if len(columns) == len(self.columns):
            # Regions are matched by column only if one of the two runs has no table of labels.
            one_unnamed = names == columns or self.regions == own_columns
            if set(self.regions) <= set(names):
                return [names.index(region) for region in self.regions]
            if one_unnamed and set(columns) == set(self.columns):
                return [columns.index(column) for column in own_columns]
        raise InputError(
            f"{self.source} was fitted on another atlas: it has {len(self.columns)} regions such "
            f"as {self.regions[0]}, and the scans have {len(columns)} such as {names[0]}. "
            f"{self.remedy}"
        )

    def require_width(self, regions: int) -> None:
        if self.edges != math.comb(regions, 2):
            raise InputError(
                f"{self.source} has {self.edges} edges, and the cohort's {regions} live regions "
                f"have {math.comb(regions, 2)}. {self.remedy}"
            )


def discovered_model(folder: str) -> EarlierModel:
    """The discovery run's models need its regions, in its order."""
    results = stored_results(folder)
    table, kept = read_regions(results)
    names = table["region"].tolist()
    columns = results.metadata("cohort/regions").get("atlas_columns", names)
    regions = [names[index] for index in kept]
    return EarlierModel(folder, REMEDY, math.comb(len(kept), 2), regions, kept, columns)
