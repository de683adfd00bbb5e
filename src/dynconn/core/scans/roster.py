"""The included scans as a table."""

import pandas as pd

from dynconn.core.storage.results import Results

EVERYONE = "all"


def read_roster(results: Results) -> pd.DataFrame:
    """Indexed by scan: the sheet's known and named columns, and ``windows_<method>``."""
    if results.has("cohort/roster"):
        return as_roster(results.table("cohort/roster"))
    # The first results in format 1 have no roster, and their table of scans says as much.
    return as_roster(results.table("cohort/scans").query("status == 'included'"))


def as_roster(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype({"age": float, "mean_fd": float}).set_index("scan")


def group_labels(roster: pd.DataFrame) -> pd.Series:
    """Each scan's group, for descriptions that must also work without groups."""
    return roster["group"].fillna("no group" if roster["group"].notna().any() else EVERYONE)
