"""Reading an earlier run's folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from dynconn.core.contract import Method
from dynconn.core.settings.recorded import has_results, result_places
from dynconn.core.storage.results import Results, StoredResults
from dynconn.core.trace import depends_on

if TYPE_CHECKING:
    import pandas as pd


def stored_results(folder: str | Path) -> StoredResults:
    """The published files. A job that opens one is done again when that file changes."""
    places = result_places(folder)
    depends_on(*(place for place in places if not place.suffix))
    found = sorted(path for place in places for path in (place, *place.rglob("*")))
    return StoredResults({p.relative_to(folder).as_posix(): p for p in found if p.is_file()})


def earlier_results(folder: str | None, method: Method) -> StoredResults | None:
    """The discovery run's results, if there is such a run and it had this method."""
    return stored_results(folder) if folder and has_results(folder, method) else None


def read_regions(results: Results) -> tuple["pd.DataFrame", list[int]]:
    """A run's table of all regions, and the rows of those kept, in the order of its arrays."""
    table = results.table("cohort/regions")
    included = table.index[table["status"] == "included"].tolist()
    return table, results.metadata("cohort/regions").get("kept", included)
