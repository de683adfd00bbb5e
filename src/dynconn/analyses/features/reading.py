"""Matching the rows of the user's table to the cohort's scans."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from dynconn.analyses.features import TABLE
from dynconn.cohort.inputs.numeric_tables import read_features
from dynconn.cohort.inputs.values import heading_key
from dynconn.core.job import Job
from dynconn.errors import InputError, listing

#: Numbers under these headings are labels, and no features.
LABELS = ("subject", "subjectid", "participantid", "session", "site", "group", "sex")
MOST_NAMED = 5


def read_table(job: Job) -> None:
    path, included = job.settings.features, job.roster.index
    assert path
    table = read_features(path, job.settings)
    listed = job.results.table("cohort/scans")["scan"].tolist()
    table.index = table.index.map(_sheet_names(list(table.index), listed))
    unknown, lacking = table.index.difference(listed), included.difference(table.index)
    if len(unknown) and 2 * len(lacking) > len(included):
        raise InputError(
            f"{path} has a row for only {len(included) - len(lacking)} of the {len(included)} "
            f"included scans. Its column `scan` has names such as {listing(unknown[:3])}, and it "
            f"lacks {listing(lacking[:3])}. Name the scans as cohort/scans.tsv does."
        )
    values = table.reindex(included)
    unused = [n for n, own in values.items() if heading_key(str(n)) in LABELS or own.nunique() < 2]
    if len(unused) == values.shape[1]:
        raise InputError(
            f"{path} has no feature that varies among the included scans. Add a row for each scan, "
            "and a column of numbers for each feature."
        )
    job.results.write_table(
        TABLE,
        values.drop(columns=unused).reset_index(),
        unused_columns=unused,
        scans_without_a_row=len(lacking),
        rows_without_a_scan=len(unknown),
        examples={"scans": list(lacking[:MOST_NAMED]), "rows": list(unknown[:MOST_NAMED])},
    )


def _sheet_names(rows: Sequence[str], scans: Sequence[str]) -> dict[str, str]:
    """Each row's scan. A name may differ in case or leading zeros, where that leaves no doubt."""
    exact, in_rows, in_sheet = set(scans), Counter(map(_key, rows)), Counter(map(_key, scans))
    by_key = {key: scan for scan in scans if in_sheet[key := _key(scan)] == 1 == in_rows[key]}
    return {row: row if row in exact else by_key.get(_key(row), row) for row in rows}


def _key(name: str) -> str:
    digits = name.removesuffix(".0")
    return digits.lstrip("0") if digits.isdigit() else unicodedata.normalize("NFC", name).casefold()
