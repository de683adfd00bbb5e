"""The included scans as a table, and the people behind them."""

import numpy as np
import pandas as pd

from dynconn.core.storage.results import Results

EVERYONE = "all"
AND = " + "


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


def subjects_of(roster: pd.DataFrame, method: str) -> pd.DataFrame:
    """One row a subject. Numbers are averaged; a category that varies lists each scan's level.

    The column ``windows`` is the mean log of the method's window count.
    """
    scans = roster.drop(columns=[name for name in roster if name.startswith("windows_")])
    scans["tr"] = [f"{tr:.3g}" for tr in roster["tr"]]
    scans["windows"] = np.log(roster[f"windows_{method}"].clip(lower=1))
    by_subject = scans.groupby("subject")
    subjects = by_subject.first()
    if len(subjects) < len(scans):
        for name, column in subjects.items():
            is_number = column.dtype.kind in "iuf"
            subjects[name] = by_subject[name].agg("mean" if is_number else _all_levels)
    return subjects


def _all_levels(values: pd.Series) -> str | None:
    levels = sorted(values.dropna())
    return AND.join(levels if len(set(levels)) > 1 else levels[:1]) or None
