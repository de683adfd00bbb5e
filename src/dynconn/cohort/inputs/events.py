"""BIDS events tables: what a subject was doing, and when."""

from pathlib import Path
from typing import NamedTuple

from dynconn.cohort.inputs.cells import read_rows
from dynconn.cohort.inputs.checks import check_bytes
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import Columns
from dynconn.cohort.inputs.tables import Table, read_table
from dynconn.cohort.inputs.values import heading_key, to_number, without_unit
from dynconn.cohort.inputs.variables import Variables
from dynconn.errors import InputError, listing

TIMES = ("onset", "duration")
#: The units that a heading may give, as in ``Onset (s)``.
SECONDS = ("", "s", "sec", "secs", "seconds")
ONE_TABLE = (
    "Write one table for all conditions, with a row for each event and the headings `onset`, "
    "`duration` (both in seconds) and `trial_type` (the condition's name)."
)


class Event(NamedTuple):
    #: Seconds from the run's first stored frame.
    onset: float
    duration: float
    trial_type: str


def read_events(path: str | Path, column: str = "trial_type") -> list[Event]:
    """A table's events in order of onset, each condition in one spelling.

    ``column`` names the conditions. A row whose condition or onset is n/a is left out, and a
    duration of n/a is 0. Converters give resting runs a table without rows, which has no events.
    """
    if Path(path).suffix.lower() == ".mat":
        raise InputError(
            f"{path} is a MATLAB file and no events table; SPM's onsets may count scans or "
            f"seconds. {ONE_TABLE}"
        )
    if not (rows := read_rows(path, spaces=True)):
        return []
    if all(to_number(cell) is not None for cell in rows[0].cells):
        raise InputError(
            f"{path} has no header and names no condition, like FSL's files of onset, duration "
            f"and weight. {ONE_TABLE}"
        )
    table = read_table(path, ["onset"], ONE_TABLE)
    columns = Columns({}, {"onset": frozenset()})
    variables = Variables.of_table(table, columns)
    if table.entries:
        _check_headings(table, variables, column)
    onsets, durations = variables.amounts("onset", signed=True), variables.amounts("duration")
    events = []
    for row, onset, duration, kind in zip(
        table.entries, onsets, durations, variables.categories(column), strict=True
    ):
        if kind and not row.cells[table.key]:
            columns.problems.append(f"{row.where} has no onset. Give it in seconds, or write n/a.")
        elif kind and onset is not None:
            events.append(Event(onset, duration or 0.0, kind))
    columns.problems += check_bytes(variables.records, columns.used)
    raise_any(columns.problems + table.repeats(columns.used))
    return sorted(events)


def _check_headings(table: Table, variables: Variables, column: str) -> None:
    if not variables.has("duration"):
        raise InputError(f"{table.path} has no column `duration`. {ONE_TABLE}")
    times = [heading for heading in table.headings if heading_key(without_unit(heading)) in TIMES]
    if not variables.has(column):
        others = [heading for heading in table.headings if heading not in times]
        choose = f"Set `conditions.column` to the one that names the conditions: {listing(others)}."
        raise InputError(
            f"{table.path} has no column `{column}`. {choose if others else ONE_TABLE}"
        )
    if not any(variables.columns.cell(entry, column) for entry in table.entries):
        raise InputError(
            f"{table.path}: the column `{column}` is empty. Name each event's condition, set "
            "`conditions.column` to another column, or write n/a for a run without conditions."
        )
    for heading in times:
        if heading_key(heading.removeprefix(without_unit(heading))) not in SECONDS:
            raise InputError(f"{table.path} has the column `{heading}`. Give its times in seconds.")
