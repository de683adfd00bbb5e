"""What can be checked of a list of scans without opening them."""

import math
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from urllib.parse import quote

from dynconn.cohort.inputs.files import (
    BAD_BYTE,
    NOT_UTF8,
    ONLY_GIFTI,
    UNFETCHED,
    UNKNOWN_FORMAT,
    exists,
    is_dangling,
    split_name,
)
from dynconn.cohort.inputs.records import KNOWN_COLUMNS, Columns, Record
from dynconn.cohort.inputs.tables import exact_key, keys_of
from dynconn.cohort.inputs.values import heading_key
from dynconn.core.settings.images import ImagesSettings
from dynconn.errors import listing, suggestion

# File systems allow 255 bytes, and a result's name needs room for its endings.
MAX_ENCODED_NAME = 200
CONN_WHOLE_RUN = re.compile(r"ROI_Subject[0-9]+_Condition000\.mat$")


def check_files(records: list[Record]) -> Iterator[str]:
    real_folder = cache(os.path.realpath)
    readers: dict[tuple[str, str, int | None], list[Record]] = defaultdict(list)
    for record in records:
        source = record.source
        for path in source.files:
            if not exists(path):
                absent = (
                    f"there is no file {path}. Correct the path (in a sheet it starts from the "
                    "sheet's folder, or from `paths_from`), or fetch the file."
                )
                yield f"{record.where}: {f'{path} {UNFETCHED}' if is_dangling(path) else absent}"
        if split_name(source.path)[1] is None and exists(source.path):
            is_gifti = source.path.lower().endswith(".gii")
            yield f"{record.where}: {source.path} {ONLY_GIFTI if is_gifti else UNKNOWN_FORMAT}"
        if CONN_WHOLE_RUN.search(source.path) and exists(first := source.path[:-5] + "1.mat"):
            yield (
                f"{record.where}: {source.path} does not say which frames CONN scrubbed, and "
                f"{first} does. Name the files of a condition, from Condition001 on."
            )
        folder, name = os.path.split(source.path)
        readers[real_folder(folder), name, source.slice].append(record)
    for sharing in readers.values():
        for earlier, record in pairwise(sorted(sharing, key=lambda r: r.source.first_frame)):
            if (earlier.source.last_frame or math.inf) < record.source.first_frame:
                continue
            if record.source.is_part:
                yield (
                    f"{record.where} shares frames with {earlier.where}. Give each scan its own "
                    "part of the file, as in 1-200 and 201-400."
                )
            else:
                yield (
                    f"{record.where} names the same file as {earlier.where}. Keep one of them. If "
                    "the file joins several runs, give each one's part in a column `frames`; if "
                    "it holds a whole cohort, give each scan's place, from 1, in a column `slice`."
                )


def check_identifiers(records: list[Record]) -> Iterator[str]:
    first: dict[str, Record] = {}
    for record in records:
        name = record.name
        # NFKC turns other kinds of space into plain ones, which count as printable.
        is_printable = unicodedata.normalize("NFKC", name + record.subject).isprintable()
        if not is_printable or not name.strip("."):
            yield (
                f"{record.where}: the scan {name!r} or its subject is only dots, or has a control "
                "character such as a line break. Use another identifier."
            )
        elif len(quote(name, safe="", errors="replace")) > MAX_ENCODED_NAME:
            yield (
                f"{record.where}: the scan {name[:40]!r}… is too long to name a file. Shorten it "
                f"to {MAX_ENCODED_NAME} plain letters and digits, or fewer of other characters."
            )
        # Some file systems ignore case, and would give two scans one result file.
        earlier = first.setdefault(name.casefold(), record)
        if earlier is not record:
            yield (
                f"{record.where}: the scan {name!r} is a duplicate of {earlier.name!r} in "
                f"{earlier.where}. Give each its own name, in a sheet's column `scan`; "
                "upper and lower case count as the same."
            )


def check_one_group_each(records: list[Record], groups: list[str | None]) -> Iterator[str]:
    first: dict[str, tuple[str, Record]] = {}
    for record, group in zip(records, groups, strict=True):
        if group is None:
            continue
        earlier_group, earlier = first.setdefault(record.subject.casefold(), (group, record))
        if group != earlier_group:
            yield (
                f"{record.where}: the subject {record.subject!r} is in the group {group!r}, and in "
                f"{earlier_group!r} in {earlier.where}. Keep each subject in one group. To "
                "compare a subject's visits, put them in another column, such as `condition`, and "
                "set `statistics.variable` to it."
            )


def check_images(records: list[Record], images: ImagesSettings) -> Iterator[str]:
    found = [record for record in records if record.source.is_image]
    if found and not images.gives_regions:
        yield (
            f"{found[0].where} is an image ({len(found)} of the scans are). Set `images.atlas` "
            "for region means, `images.template` for known networks, or `images.components` to "
            "find networks in these scans."
        )


def check_bytes(records: list[Record], keys: set[str]) -> Iterator[str]:
    for entry in (entry for record in records for entry in record.entries):
        if any(BAD_BYTE in entry.cells.get(key, "") for key in keys):
            yield f"{entry.where} {NOT_UTF8}"


def check_columns(columns: Columns) -> Iterator[str]:
    """That the setting `columns` renames known columns to headings that exist."""
    keys = {key for heading in columns.headings for key in keys_of(heading)}
    for column, heading in columns.renamed.items():
        if column not in KNOWN_COLUMNS:
            yield (
                f"`columns` renames `{column}`, which is none of {listing(KNOWN_COLUMNS)}. "
                "Write the known name first and yours second, as in `{group: diagnosis}`."
            )
        elif heading_key(heading) not in keys:
            yield absent_column("columns", heading, columns)


def check_used_columns(records: list[Record], columns: Columns) -> Iterator[str]:
    """That each column that was read is there only once, and holds UTF-8."""
    for table in columns.tables.values():
        # In a sheet, `group` beside `Group` is more likely a mistake than two variables.
        spellings = Counter(heading.casefold() for heading in table.headings)
        twins = (h for h in table.headings if spellings[h.casefold()] > 1)
        doubtful = {heading_key(h) for h in twins if exact_key(h) in columns.used}
        yield from table.repeats(columns.used | doubtful)
    yield from check_bytes(records, columns.used)


def absent_column(setting: str, heading: str, columns: Columns) -> str:
    start = f"`{setting}` names the column `{heading}`"
    if not columns.tables:
        return f"{start}, but there is no table. Set `participants` to one that has it."
    parts = [name for name in columns.headings if heading_key(heading) in heading_key(name)]
    if len(parts) > 1:
        remedy = (
            f"Choose one of {listing(parts)} or, if each is a visit's, give every scan its visit "
            "in a column `session`, spelled as these headings end."
        )
    else:
        remedy = suggestion(heading, columns.headings)
    return f"{start}, which is not in {' or '.join(list(columns.tables)[-2:])}. {remedy}"
