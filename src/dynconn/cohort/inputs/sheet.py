"""The scan sheet: one row a scan."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from dynconn.cohort.inputs.cells import Row
from dynconn.cohort.inputs.companions import add_companions, image_source
from dynconn.cohort.inputs.description import describe_scans, join_and_select
from dynconn.cohort.inputs.entities import parse_entities
from dynconn.cohort.inputs.files import is_listed, split_name
from dynconn.cohort.inputs.identities import name_scans, name_subjects
from dynconn.cohort.inputs.participants import add_personal_values, session_in
from dynconn.cohort.inputs.paths import PathPattern, holds_time_courses, locate
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Scan, Source
from dynconn.cohort.inputs.selection import select_by_entity
from dynconn.cohort.inputs.sidecars import Sidecars
from dynconn.cohort.inputs.tables import Entry, Table, as_table, read_table
from dynconn.cohort.inputs.values import is_missing, to_index
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError

#: Such as 201-400, MATLAB's 201:400, or 11- for all from frame 11 on.
FRAMES = re.compile(r"([0-9]{1,9}) *(?:[-–—:]|\.\.|to) *([0-9]{1,9}|end|)")


def read_sheet(path: Path, settings: Settings, columns: Columns) -> list[Record]:
    """The sheet's scans, with what lies beside their files."""
    pattern = PathPattern(settings.path_pattern) if settings.path_pattern else None
    anchor = pattern.fields[0] if pattern else "path"
    remedy = (
        "Correct `path_pattern`."
        if pattern
        else "Head the column of file names `path`, set `columns: {path: YOUR_HEADING}`, or build "
        "the paths from other columns with `path_pattern`."
    )
    table = columns.add(read_table(path, [columns.heading(anchor)], remedy))
    folder, records, pathless = Path(settings.paths_from or path.parent), [], []
    for entry in table.entries:
        cell, name = pattern.fill(entry, columns) if pattern else (entry.cells[table.key], "")
        if cell is not None and is_missing(cell):
            pathless.append(entry)
        elif cell is not None:
            records.append(record := _record(entry, cell, folder, settings, columns))
            record.name = record.name or name
    if pattern:
        _mark_absent(records)
    if pattern or pathless:
        # A table may list visits at which nobody was scanned, such as enrolment.
        found = (record.entries[0] for record in records if not record.source.fault)
        scanned = {None, *(session_in(entry, columns) for entry in found)}
        records = [each for each in records if session_in(each.entries[0], columns) in scanned]
        columns.problems += [
            f"{entry.where} has no path. Name the scan's file, or delete the row."
            for entry in pathless
            if not records or session_in(entry, columns) in scanned
        ]
    if not records:
        raise InputError(f"{path} lists no scans. Add a row for each below the header.")
    _add_slices(records, settings, columns)
    _add_frames(records, columns)
    name_scans(records)
    name_subjects(records, columns)
    _share_within_subjects(records, table, columns)
    sidecars = Sidecars()
    for record in records:
        add_companions(record, columns, sidecars)
    return records


def scans_from_rows(
    headings: Sequence[str], rows: Iterable[Sequence[str]], settings: Settings
) -> list[Scan]:
    """The scans of a sheet that is held in memory and names no series files.

    ``rows`` are text cells under ``headings``, with n/a or nothing for what is missing. Each scan
    is named by its cell ``scan``, which is also its ``source.path``. Raises one ``InputError``
    with every problem found.
    """
    columns = Columns.of(settings)
    lines = [Row(at, [cell.strip() for cell in row]) for at, row in enumerate([headings, *rows])]
    remedy = "Add one with each scan's key in `series`."
    table = columns.add(as_table("`scans`", lines, [columns.heading("scan")], remedy))
    if not table.entries:
        raise InputError(*columns.problems, "`scans` has no rows. Add one for each scan.")
    records = []
    for entry in table.entries:
        name = entry.cells[table.key]
        record = Record(entry.where, name, name, Source(name), parse_entities(name), [entry])
        records.append(_with_own_tables(record, Path(), columns))
    _add_frames(records, columns)
    name_subjects(records, columns)
    _share_within_subjects(records, table, columns)
    records, by_column = select_by_entity(records, settings.select)
    records = join_and_select(records, settings.participants, by_column, columns)
    return describe_scans(records, columns, settings)


def _record(entry: Entry, cell: str, folder: Path, settings: Settings, columns: Columns) -> Record:
    """The scan whose file is ``cell``, as yet without a name unless the sheet gives one."""
    stem, suffix = split_name(path := locate(folder, cell))
    is_image = suffix == ".dtseries.nii" or (
        suffix == ".nii" and not holds_time_courses(path, stem, settings.images.gives_regions)
    )
    source = image_source(path) if is_image else Source(path)
    source.confounds = _file_in(entry, "confounds", folder, columns)
    source.mask = _file_in(entry, "mask", folder, columns)
    source.is_raw |= source.confounds is not None
    name = columns.cell(entry, "scan") or ""
    name = "" if name.lower() == "n/a" else name
    record = Record(entry.where, name, "", source, parse_entities(stem), [entry])
    return _with_own_tables(record, folder, columns)


def _with_own_tables(record: Record, folder: Path, columns: Columns) -> Record:
    record.events = _file_in(record.entries[0], "events", folder, columns)
    record.regressors = _file_in(record.entries[0], "regressors", folder, columns)
    return record


def _file_in(entry: Entry, column: str, folder: Path, columns: Columns) -> str | None:
    cell = columns.cell(entry, column) or ""
    return None if is_missing(cell) else locate(folder, cell)


def _mark_absent(records: list[Record]) -> None:
    """A published table may list people without a scan."""
    absent = [record for record in records if not is_listed(record.source.path)]
    # If all are absent the pattern is wrong, which the check of the files reports.
    for record in absent if len(absent) < len(records) else ():
        path = record.source.path
        record.source = Source(path, fault=f"There is no file {path}.")


def _share_within_subjects(records: list[Record], table: Table, columns: Columns) -> None:
    rows: dict[str, list[Entry]] = defaultdict(list)
    subjects = {record.entries[0].where: record.subject for record in records}
    for entry in table.entries:
        subject = subjects.get(entry.where) or columns.cell(entry, "subject") or ""
        rows[subject.casefold()].append(entry)
    visits = [(record, record.entries[0], rows[record.subject.casefold()]) for record in records]
    add_personal_values(visits, columns)


def _add_slices(records: list[Record], settings: Settings, columns: Columns) -> None:
    of_file: dict[str, list[tuple[Record, int]]] = defaultdict(list)
    for record in records:
        cell = columns.cell(record.entries[0], "slice") or ""
        if is_missing(cell):
            continue
        if (place := to_index(cell)) and split_name(record.source.path)[1] in (".npy", ".mat"):
            of_file[record.source.path].append((record, place))
        else:
            columns.problems.append(
                f"{record.where}: slice is {cell[:60]!r}. Write the scan's place in a .npy or .mat "
                "file, counted from 1."
            )
    for listed in of_file.values():
        count = len(listed) if max(place for _, place in listed) == len(listed) else None
        for record, place in listed:
            source = record.source
            source.slice, source.slice_count, source.slice_axis = place, count, settings.slice_axis


def _add_frames(records: list[Record], columns: Columns) -> None:
    cells = [columns.cell(record.entries[0], "frames") or "" for record in records]
    if all(is_missing(cell) or to_index(cell) is not None for cell in cells):
        # Many sheets, and cohort/scans.tsv, give each scan's length under this heading.
        columns.used.discard(columns.key("frames"))
        return
    for record, cell in zip(records, cells, strict=True):
        if is_missing(cell) or cell.lower() == "all":
            continue
        ends = FRAMES.fullmatch(cell.lower())
        first, last = (int(ends[1]), to_index(ends[2])) if ends else (0, None)
        if first < 1 or (last is not None and last <= first):
            columns.problems.append(
                f"{record.where}: frames is {cell[:60]!r}. Write the first and the last frame, "
                "counted from 1, as in 1201-2400; in a spreadsheet, format the column as text."
            )
        else:
            record.source.first_frame, record.source.last_frame = first, last
