"""From the rows that were found to scans with checked groups and covariates."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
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

COVARIATES = ("site", "age", "sex", "mean_fd")
#: Under these headings, numbers name categories.
CODED = re.compile(
    r"(scanner|site|cent(er|re)|cohort|batch|study|protocol|race|ethnicity|family|fam|diagnosis|dx"
    r"|group|subtype|condition|gender)(id|code|group|number|no)?"
)


def join_and_select(
    records: list[Record],
    participants: str | Path | None,
    by_column: Select,
    columns: Columns,
    problems: list[str],
) -> list[Record]:
    """Give the scans their participants' rows, and keep those that ``select`` chooses."""
    for record in records:
        record.session = session_of(record, columns)
    unlisted = []
    if participants:
        unlisted = join_participants(Path(participants), records, columns, problems)
    records = select_by_column(records, by_column, columns)
    kept = {id(record) for record in records}
    names = dict.fromkeys(_visit(record, columns) for record in unlisted if id(record) in kept)
    if names:
        problems.append(
            f"{participants} has no row for {listing(names)}. Add the rows, or leave the scans out."
        )
    return records


def _visit(record: Record, columns: Columns) -> str:
    session = columns.lookup(record, "session")[0] or record.entities.get("ses")
    return f"{record.subject} ses-{session.removeprefix('ses-')}" if session else record.subject


def describe_scans(
    records: list[Record], columns: Columns, settings: Settings, problems: list[str]
) -> list[Scan]:
    """The scans. Raises one ``InputError`` with ``problems`` and all that are found here."""
    problems += checks.check_identifiers(records)
    variables = Variables(records, columns, problems)
    times = variables.repetition_times(settings.tr)
    groups = variables.groups(settings.control, needs_control=settings.statistics.needs_control)
    problems += checks.check_one_group_each(records, groups)
    sessions, extra = variables.sessions(), _named_columns(variables, settings)
    modelled = _modelled_columns(settings, has_groups=any(groups))
    sites = _covariate(variables, "site", Variables.categories, modelled)
    sexes = _covariate(variables, "sex", Variables.sexes, modelled)
    ages = _covariate(variables, "age", Variables.numbers, modelled)
    motion = _covariate(variables, "mean_fd", Variables.numbers, modelled)
    stimuli = variables.categories("stimulus")
    problems += [*checks.check_columns(columns), *checks.check_bytes(records, columns)]
    raise_any(problems)
    subjects: dict[str, str] = {}
    unused = columns.unused
    return [
        Scan(
            name=record.name,
            source=replace(record.source, tr=times[row]),
            subject=subjects.setdefault(record.subject.casefold(), record.subject),
            group=groups[row],
            site=sites[row],
            age=ages[row],
            sex=sexes[row],
            mean_fd=motion[row],
            extra={column: values[row] for column, values in extra.items()},
            session=sessions[row],
            events=record.events,
            events_start=_events_start(record, times[row] or 0),
            stimulus=stimuli[row],
            regressors=record.regressors,
            displacement=record.displacement,
            other_cells={name: columns.lookup(record, name)[0] or "" for name in unused},
        )
        for row, record in enumerate(records)
    ]


def _events_start(record: Record, tr: float) -> float:
    """The time of the scan's first frame on its events table's clock.

    A table beside the file counts from the file's first frame, and any other from the scan's.
    """
    skipped = record.source.first_frame - 1
    if skipped and not record.has_file_events:
        # The frames that the pipeline dropped came before an earlier part of the file.
        skipped = -record.source.dropped_frames
    return record.start_time + skipped * tr


def _modelled_columns(settings: Settings, *, has_groups: bool) -> set[str]:
    tests = settings.statistics
    is_auto = "auto" in tests.listed_covariates and (
        has_groups or tests.tested_columns != ["group"]
    )
    return {*settings.named_columns, *(COVARIATES if is_auto else ())}


def _covariate(
    variables: Variables,
    column: str,
    read: Callable[[Variables, str], list[Any]],
    modelled: set[str],
) -> list[Any]:
    """A standard column's values. If no model uses it, a bad cell only makes it unknown."""
    if column in modelled:
        return read(variables, column)
    trial = Variables(variables.records, replace(variables.columns, used=set()), [])
    values = read(trial, column)
    faults = chain(
        checks.check_repeats(trial.columns), checks.check_bytes(trial.records, trial.columns)
    )
    if trial.problems or any(faults):
        return [None] * len(values)
    variables.columns.used |= trial.columns.used
    return values


def _named_columns(variables: Variables, settings: Settings) -> dict[str, list[Any]]:
    """The columns that the settings name and that a ``Scan`` has no field for."""
    tests = settings.statistics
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
        if column not in optional and not variables.has(column):
            setting = "cohort.match_on" if column == settings.cohort.match_on else "statistics"
            variables.problems.append(checks.absent_column(setting, column, variables.columns))
        elif column in KNOWN_COLUMNS and column not in ("stimulus", "frames", "regressors"):
            continue
        elif heading_key(column) in coded or CODED.fullmatch(heading_key(column)):
            extra[column] = variables.categories(column)
        else:
            extra[column] = variables.numbers_or_categories(column)
    return extra
