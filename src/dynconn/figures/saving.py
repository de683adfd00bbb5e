"""A figure's files: a picture for the screen, one for print, and the table of what it plots."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core.storage.results import Results
from dynconn.core.study import Study
from dynconn.figures.rendering import render
from dynconn.figures.style import description_of
from dynconn.statistics.cells import rounded

#: What a table with a row for each scan always says about that scan, where it is known.
ABOUT_SCANS = ("subject", "group", "site", "age", "sex", "mean_fd")
#: A longer table, such as one with a row for every edge, keeps only so many digits.
LONG_TABLE, DIGITS = 1000, 6


def save_figure(results: Results, study: Study, name: str, figure: Figure) -> None:
    """Write ``figures/<name>`` as .png, .pdf and .tsv. The table's sidecar holds the caption."""
    for suffix, content in render(figure).items():
        results.write_file(f"figures/{name}{suffix}", content)
    description = description_of(figure)
    results.write_table(
        f"figures/{name}",
        with_covariates(_compact(description.table), study),
        caption=description.caption,
    )


def with_covariates(table: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A table of scans or of subjects gains their groups, tested variables and covariates."""
    key = next((name for name in ("scan", "subject") if name in table), None)
    if key is None:
        return table
    roster = study.roster
    wanted = dict.fromkeys([*ABOUT_SCANS, *study.settings.statistics.named_columns])
    known = roster[[name for name in wanted if name in roster and name not in table]]
    if key == "subject":
        # What changes from one of a subject's scans to the next has no single value.
        by_subject = known.groupby(roster["subject"])
        known = by_subject.first().where(by_subject.nunique() < 2)
    return table.join(known.dropna(axis="columns", how="all"), on=key)


def _compact(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) <= LONG_TABLE:
        return table
    values = table.select_dtypes([np.float32, np.float64]).astype(float)
    return table.assign(**{name: rounded(each.to_numpy(), DIGITS) for name, each in values.items()})
