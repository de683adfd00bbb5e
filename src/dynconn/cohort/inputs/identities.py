"""The names of a sheet's scans and subjects, where its columns leave them open."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from dynconn.cohort.inputs.files import split_name
from dynconn.cohort.inputs.participants import session_of
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.values import ERROR_VALUE, category_key, is_missing

#: File names of GIFT and CONN. They number people within one analysis, and so within one folder.
NUMBERED_BY_TOOL = (
    re.compile(r"(?P<person>.*_sub[0-9]+)_timecourses_ica_s(?P<session>[0-9]+)_"),
    re.compile(r"(?P<person>.*_ica_c[0-9]+)-(?P<session>[0-9]+)"),
    re.compile(r"(?P<person>ROI_Subject[0-9]+)_(Condition|Session)[0-9]+"),
)


def name_scans(records: list[Record]) -> None:
    """By the file's name; where files share it, by the parts of their paths that differ."""
    unnamed = [record for record in records if not record.name]
    paths = [
        [*record.source.path.split("/")[:-1], split_name(record.source.path)[0]]
        for record in unnamed
    ]
    files = {record.source.path: path[-1] for record, path in zip(unnamed, paths, strict=True)}
    is_shared = len(set(files.values())) < len(files)
    common = set(paths[0]).intersection(*paths) if is_shared else set()
    for record, path in zip(unnamed, paths, strict=True):
        own = [part for part in path if part not in common] if is_shared else []
        record.name = "_".join(own or path[-1:])
        if record.source.slice:
            record.name += f"_{record.source.slice}"
    names = Counter(record.name for record in records)
    for record in records:
        source, is_repeated = record.source, names[record.name] > 1
        record.name = record.subject = unicodedata.normalize("NFC", record.name)
        if source.is_part and is_repeated:
            record.name += f"_{source.first_frame}-{source.last_frame or 'end'}"


def name_subjects(records: list[Record], columns: Columns) -> None:
    """By the subject column or, without one, by what the files' names say."""
    cells = [columns.cell(record.entries[0], "subject") or "" for record in records]
    _group_by_file_names(records, sets_subject=not any(cells))
    if not any(cells):
        columns.problems += _shared_between_sites(records, columns)
        return
    counts = Counter(cell.lower() for cell in cells)
    for record, cell in zip(records, cells, strict=True):
        # One NA may be a person's initials. Several would make one person of all who lack a name.
        is_mark = is_missing(cell) and cell.lower() != "n/a" and counts[cell.lower()] > 1
        if not cell or is_mark or cell.upper() == "#N/A" or ERROR_VALUE.fullmatch(cell):
            columns.problems.append(
                f"{record.where} has no subject. Fill it in; write n/a for a person's only scan."
            )
        elif cell.lower() != "n/a":
            record.subject = unicodedata.normalize("NFC", cell)


def _shared_between_sites(records: list[Record], columns: Columns) -> Iterator[str]:
    """Each site may have its own sub-01, whom file names alone would make one person."""
    first: dict[tuple[str, str | None], tuple[str, Record]] = {}
    for record in records:
        if is_missing(site := columns.cell(record.entries[0], "site") or ""):
            continue
        visit = record.subject, session_of(record, columns)
        earlier_site, earlier = first.setdefault(visit, (site, record))
        if category_key(site) != category_key(earlier_site):
            yield (
                f"{record.where} is at the site {site!r} and {earlier.where} at {earlier_site!r}, "
                f"but both files are named for {record.subject}. Add a column `subject` to say "
                "whether they are one person or two."
            )


def _group_by_file_names(records: list[Record], *, sets_subject: bool) -> None:
    """Scans are one person's if BIDS, GIFT or CONN name them so, or if they are parts of a file."""
    people: dict[tuple[str, ...], list[tuple[Record, str | None]]] = defaultdict(list)
    for record in records:
        folder, stem = record.source.path.rpartition("/")[0], split_name(record.source.path)[0]
        match = next(filter(None, (form.fullmatch(stem) for form in NUMBERED_BY_TOOL)), None)
        if label := record.entities.get("sub"):
            people[(f"sub-{label}",)].append((record, None))
        elif match:
            people[match["person"], folder].append((record, match.groupdict().get("session")))
        else:
            people["", record.source.path, str(record.source.slice)].append((record, None))
    if len(people) == len(records):
        return
    folders = Counter(name for name, *_ in people)
    for (name, *_), scans in people.items():
        subject = name if name and folders[name] == 1 else scans[0][0].subject
        for record, session in scans:
            if sets_subject and len(scans) > 1:
                record.subject = subject
            if session:
                record.facts["session"] = session
