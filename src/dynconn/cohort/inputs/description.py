"""From the rows that were found to scans with checked groups and covariates."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dynconn.cohort.inputs import checks
from dynconn.cohort.inputs.participants import join_participants, session_of
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import KNOWN_COLUMNS, Columns, Record
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.inputs.selection import Select, select_by_column
from dynconn.cohort.inputs.values import heading_key
from dynconn.cohort.inputs.variables import Variables
from dynconn.core.settings.model import Settings
from dynconn.errors import listing

COVARIATES: dict[str, Callable[[Variables, str], list[Any]]] = {
    "site": Variables.categories, "sex": Variables.sexes,
    "age": Variables.numbers, "mean_fd": Variables.numbers,
}  # fmt: skip
#: Under these headings, numbers name categories.
CODED = re.compile(
    r"(scanner|site|cent(er|re)|cohort|batch|study|protocol|race|ethnicity|family|fam|diagnosis|dx"
    r"|group|subtype|condition|gender)(id|code|group|number|no)?"
)


def join_and_select(
    records: list[Record], participants: str | Path | None, by_column: Select, columns: Columns
) -> list[Record]:
    """Give the scans their participants' rows, and keep those that ``select`` chooses."""
    for record in records:
        record.session = session_of(record, columns)
    unlisted = join_participants(Path(participants), records, columns) if participants else set()
    records = select_by_column(records, by_column, columns)
    if names := dict.fromkeys(_visit(record, columns) for record in records if record in unlisted):
        columns.problems.append(
            f"{participants} has no row for {listing(names)}. Add the rows, or leave the scans out."
        )
    return records


def _visit(record: Record, columns: Columns) -> str:
    session = columns.lookup(record, "session")[0] or record.entities.get("ses")
    return f"{record.subject} ses-{session.removeprefix('ses-')}" if session else record.subject


def describe_scans(records: list[Record], columns: Columns, settings: Settings) -> list[Scan]:
    """The scans. Raises one ``InputError`` with the problems found before, and those found here."""
    columns.problems += checks.check_identifiers(records)
    variables = Variables(records, columns)
    variables.set_repetition_times(settings.tr)
    groups = variables.groups(settings.control, needs_control=settings.statistics.needs_control)
    columns.problems += checks.check_one_group_each(records, groups)
    fields: dict[str, list[Any]] = {"group": groups, "session": variables.sessions()}
    extra, modelled = _named_columns(variables, settings), _modelled_columns(settings, groups)
    for column in COVARIATES:
        fields[column] = _covariate(variables, column, is_modelled=column in modelled)
    fields["stimulus"] = variables.categories("stimulus")
    columns.problems += [
        *checks.check_columns(columns),
        *checks.check_used_columns(records, columns),
    ]
    raise_any(columns.problems)
    subjects: dict[str, str] = {}
    unused = columns.unused
    return [
        Scan(
            name=record.name,
            source=record.source,
            subject=subjects.setdefault(record.subject.casefold(), record.subject),
            **{field: values[row] for field, values in fields.items()},
            extra={column: values[row] for column, values in extra.items()},
            events=record.events,
            events_start=_events_start(record),
            regressors=record.regressors,
            displacement=record.displacement,
            other_cells={name: columns.lookup(record, name)[0] or "" for name in unused},
        )
        for row, record in enumerate(records)
    ]


def _events_start(record: Record) -> float:
    """The time of the scan's first frame on its events table's clock.

    A table beside the file counts from the file's first frame, and any other from the scan's.
    """
    skipped = record.source.first_frame - 1
    if skipped and not record.has_file_events:
        # The frames that the pipeline dropped came before an earlier part of the file.
        skipped = -record.source.dropped_frames
    return record.start_time + skipped * (record.source.tr or 0)


def _modelled_columns(settings: Settings, groups: list[str | None]) -> set[str]:
    tests = settings.statistics
    has_tests = any(groups) or tests.tested_columns != ["group"]
    is_auto = has_tests and "auto" in tests.listed_covariates
    return {*settings.named_columns, *(COVARIATES if is_auto else ())}


def _covariate(variables: Variables, column: str, *, is_modelled: bool) -> list[Any]:
    """A standard column's values. If no model uses it, a bad cell only makes it unknown."""
    if is_modelled:
        return COVARIATES[column](variables, column)
    trial = replace(variables.columns, used=set(), problems=[])
    values = COVARIATES[column](Variables(variables.records, trial), column)
    if trial.problems or any(checks.check_used_columns(variables.records, trial)):
        return [None] * len(values)
    variables.columns.used |= trial.used
    return values


def _named_columns(variables: Variables, settings: Settings) -> dict[str, list[Any]]:
    """The columns that the settings name and that a ``Scan`` has no field for."""
    tests, columns = settings.statistics, variables.columns
    # These need no column, since a setting or the files can give them.
    optional = {"tr"}
    if ("group",) in tests.terms or "group" not in tests.named_columns:
        optional.add("group")
    # A preset may name these for any cohort. The report says where they were not known.
    optional |= {"site", "age", "sex"} - {*tests.tested_columns, *tests.subset, tests.cluster}
    if any(record.source.confounds for record in variables.records):
        optional.add("mean_fd")
    if any("ses" in record.entities for record in variables.records):
        optional.add("session")
    categories = [*settings.categories, *tests.reference, *tests.levels, tests.cluster or ""]
    coded = set(map(heading_key, categories))
    extra: dict[str, list[Any]] = {}
    for column in settings.named_columns:
        key = heading_key(column)
        if column not in optional and not variables.has(column):
            setting = "cohort.match_on" if column == settings.cohort.match_on else "statistics"
            columns.problems.append(checks.absent_column(setting, column, columns))
        elif column in KNOWN_COLUMNS and column not in ("stimulus", "frames", "regressors"):
            continue
        elif key in coded or CODED.fullmatch(key) or not variables.is_numeric(column):
            extra[column] = variables.categories(column)
        else:
            extra[column] = variables.amounts(column, signed=True)
    return extra
