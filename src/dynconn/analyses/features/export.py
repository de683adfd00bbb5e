"""features.tsv: everything that is known of each scan, for those who go on in R or elsewhere."""

from collections import Counter

import numpy as np
import pandas as pd

from dynconn.cohort.inputs.values import is_missing, to_number
from dynconn.core.features import features_in
from dynconn.core.job import Job
from dynconn.statistics.cells import rounded

#: Of the methods' features. The user's own keep all of theirs.
DIGITS = 8


def gather_features(job: Job) -> None:
    roster, settings = job.roster, job.settings
    analyses = {family: each.name for each in settings.running for family in each.families}
    families = list(features_in(job.results, settings))
    uses = Counter((analyses[each.family], name) for each in families for name in each.values)
    unused = [f"windows_{name}" for name in settings.declared if name not in settings.methods]
    tables = [roster.drop(columns=unused, errors="ignore"), _other_columns(job)]
    for each in families:
        analysis = analyses[each.family]
        names = [f"{each.family if uses[analysis, n] > 1 else analysis}.{n}" for n in each.values]
        values = each.values.reindex(roster.index).to_numpy(float, na_value=np.nan)
        values = values if analysis == "features" else rounded(values, DIGITS)
        tables.append(pd.DataFrame(values, roster.index, names))
    job.results.write_table("features", pd.concat(tables, axis=1).copy().reset_index())


def _other_columns(job: Job) -> pd.DataFrame:
    """The sheet's columns that no setting names: numbers where all cells are, and else as typed."""
    sheet, scans = job.sheet("other_cells"), job.roster.index
    cells = pd.DataFrame([sheet[scan]["other_cells"] for scan in scans], scans)
    columns = {}
    for name in cells.columns.difference([*job.roster.columns, "scan"], sort=False):
        text = cells[name].fillna("").map(lambda cell: None if is_missing(cell) else cell)
        numbers = text.map(to_number, na_action="ignore").astype(float)
        # Leading zeros mark an identifier, and 1,234 could be either of two numbers.
        is_text = text.dropna().astype(str).str.match(r"0\d|[-+]?[1-9]\d{0,2},\d{3}$").any()
        columns[name] = text if is_text or numbers.count() < text.count() else numbers
    return pd.DataFrame(columns, scans)
