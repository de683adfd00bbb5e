"""Tables of participants and sessions: groups and covariates, one row a subject or a session."""

from collections import defaultdict
from pathlib import Path

from dynconn.cohort.inputs.records import SYNONYMS, Columns, Record
from dynconn.cohort.inputs.tables import Entry, read_table
from dynconn.cohort.inputs.values import category_key, is_missing, unpadded
from dynconn.errors import InputError


def join_participants(path: Path, records: list[Record], columns: Columns) -> set[Record]:
    """Give each scan its subject's row, and return the scans that have none."""
    anchors = [columns.heading("subject"), *SYNONYMS["subject"], columns.heading("scan")]
    remedy = "Head the identifiers `participant_id`, or set `columns: {subject: YOUR_HEADING}`."
    table = columns.add(read_table(path, anchors, remedy))
    labels = {_label(record.subject, "sub-") for record in records}
    exact: dict[str, list[Entry]] = defaultdict(list)
    # Spreadsheets drop the zeros of 0051038. A row that names a subject exactly is no other's.
    by_number: dict[str, list[Entry]] = defaultdict(list)
    for entry in table.entries:
        label = _label(entry.cells[table.key], "sub-")
        exact[label].append(entry)
        if label not in labels:
            by_number[unpadded(label)].append(entry)
    unlisted, visits = set(), []
    for record in records:
        own = record.name if table.key == columns.key("scan") else record.subject
        label = _label(own, "sub-")
        of_person = (
            exact.get(label)
            or by_number.get(unpadded(label))
            or exact.get(record.entities.get("sub", "/").casefold())
            or exact.get(record.name.casefold(), [])
        )
        if not (rows := _of_session(of_person, record.session, columns)):
            unlisted.add(record)
            continue
        if other := next((row for row in rows if row.cells != rows[0].cells), None):
            columns.problems.append(
                f"{other.where} lists {own} again, after {rows[0].where}. Keep one row, or name "
                "each row's visit, and each scan's, in a column `session`."
            )
        _check_same_group(record, rows[0], columns)
        record.entries.append(rows[0])
        visits.append((record, rows[0], of_person))
    add_personal_values(visits, columns)
    return unlisted


def add_personal_values(visits: list[tuple[Record, Entry, list[Entry]]], columns: Columns) -> None:
    """Fill in the values that a table with a row for each visit gives only once for a person.

    ``visits`` holds each scan with its own row and all its person's rows. Sex and group hold for
    the person. So do age and any column that no scan's row fills, unless they change over visits.
    Any other empty cell stays empty: a dose given at one visit was not given at the next.
    """
    people = list({id(rows[0]): rows for _, _, rows in visits if len(rows) > 1}.values())
    if not people:
        return
    first = people[0][0]
    age, sex, group = (columns.key_in(first, column) for column in ("age", "sex", "group"))
    keys = [key for key in (sex, group) if key]
    for key in first.cells.keys() - keys:
        is_unfilled = all(is_missing(own.cells[key]) for _, own, _ in visits)
        is_constant = (is_unfilled or key == age) and all(len(_values(r, key)) < 2 for r in people)
        # If no scan's own row has an age, the person's first age in the table is used.
        keys += [key] * (is_constant or (is_unfilled and key == age))
    for record, own, rows in visits:
        # A group of n/a leaves one scan out of the tests on purpose.
        lacking = [k for k in keys if not own.cells[k] or (k != group and is_missing(own.cells[k]))]
        lacking = [key for key in lacking if key == age or len(_values(rows, key)) == 1]
        for row in rows if lacking else ():
            if cells := {key: row.cells[key] for key in lacking if not is_missing(row.cells[key])}:
                record.entries.append(Entry(row.where, cells))


def _values(rows: list[Entry], key: str) -> set[str | float]:
    return {category_key(row.cells[key]) for row in rows if not is_missing(row.cells[key])}


def join_session(record: Record, path: str, columns: Columns) -> None:
    """Give a scan with a BIDS session its row of the subject's sessions.tsv."""
    remedy = "Head the column of sessions `session_id`."
    table = columns.tables.get(path) or columns.add(read_table(path, ["session_id"], remedy))
    subject, session = record.entities["sub"], unpadded(record.entities["ses"].casefold())
    rows = [
        row
        for row in table.entries
        if unpadded(_label(row.cells["sessionid"], "ses-")) == session
        and row.cells.get("participantid", subject).removeprefix("sub-") == subject
    ]
    if other := next((row for row in rows if row.cells != rows[0].cells), None):
        raise InputError(f"{other.where} lists a session again, after {rows[0].where}. Keep one.")
    record.entries += rows


def _label(identifier: str, prefix: str) -> str:
    return identifier.casefold().removeprefix(prefix)


def session_in(entry: Entry, columns: Columns) -> str | None:
    cell = columns.cell(entry, "session") or ""
    return None if is_missing(cell) else unpadded(_label(cell, "ses-"))


def session_of(record: Record, columns: Columns) -> str | None:
    listed = session_in(record.entries[0], columns) if record.entries else None
    in_name = record.entities.get("ses") or record.facts.get("session", "")
    return listed or unpadded(in_name.casefold()) or None


def _of_session(rows: list[Entry], session: str | None, columns: Columns) -> list[Entry]:
    """The rows of the scan's own session, or else those that name none."""
    if not session:
        return rows
    own = [row for row in rows if session_in(row, columns) == session]
    return own or [row for row in rows if session_in(row, columns) is None]


def _check_same_group(record: Record, row: Entry, columns: Columns) -> None:
    if not record.entries:
        return
    own, listed = (columns.cell(entry, "group") or "" for entry in (record.entries[0], row))
    if not is_missing(own) and not is_missing(listed) and category_key(own) != category_key(listed):
        columns.problems.append(
            f"{record.where} gives the group {own!r}, and {row.where} gives {listed!r}. "
            "Correct one of them."
        )
