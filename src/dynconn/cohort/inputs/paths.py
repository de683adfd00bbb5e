"""From a sheet's cells to the files that they mean."""

import re
import struct
import unicodedata
from pathlib import Path

from dynconn.cohort.inputs.checks import absent_column
from dynconn.cohort.inputs.files import exists, read_bytes
from dynconn.cohort.inputs.records import Columns
from dynconn.cohort.inputs.tables import Entry
from dynconn.cohort.inputs.values import category_key, is_missing
from dynconn.errors import InputError

NIFTI1_HEADER_BYTES = 348
#: A heading in braces. ``{ID:07}`` pads with zeros to seven places.
FIELD = re.compile(r"\{([^{}]+?)(?::0([0-9]{1,2})d?)?\}")


class PathPattern:
    """The setting ``path_pattern``. It is only ever filled with text, never evaluated."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.fields = list(dict.fromkeys(match[1] for match in FIELD.finditer(pattern)))
        if not self.fields:
            raise InputError(
                f"`path_pattern` is {pattern}, which names no column. Put headings in braces, as "
                "in `series/{subject}.tsv`."
            )

    def fill(self, entry: Entry, columns: Columns) -> tuple[str | None, str]:
        """A row's path and a name for its scan. The path is None where a cell says n/a."""
        cells = {}
        for field in self.fields:
            if (cell := columns.cell(entry, field)) is None:
                raise InputError(absent_column("path_pattern", field, columns))
            if is_missing(cell) or category_key(cell) in columns.codes(field):
                # An empty cell may be a merged one. It gives an empty path, which is reported.
                return None if cell else "", ""
            cells[field] = cell
        path = FIELD.sub(lambda match: cells[match[1]].zfill(int(match[2] or 0)), self.pattern)
        return path, "_".join(cells.values())


def locate(folder: Path, cell: str) -> str:
    """A path relative to the sheet, also as Windows or macOS would have spelled it."""
    if cell.isascii() and "\\" not in cell and not cell.startswith("~/"):
        return str(folder / cell)
    plain = cell.replace("\\", "/")
    if plain.startswith("~/"):
        plain = str(Path.home() / plain[2:])
    spellings = [cell, plain, *(unicodedata.normalize(form, plain) for form in ("NFC", "NFD"))]
    return str(folder / next((name for name in spellings if exists(folder / name)), plain))


def holds_time_courses(path: str, stem: str, expects_images: bool) -> bool:
    """GIFT stores frames × components as a NIfTI with two dimensions."""
    if "_timecourses_" in stem:
        return True
    if expects_images:
        return False
    try:
        header = read_bytes(path, NIFTI1_HEADER_BYTES, head_only=True)
    except InputError:
        return False
    for order in "<>":
        if len(header) >= 56 and struct.unpack_from(f"{order}i", header)[0] == NIFTI1_HEADER_BYTES:
            rank, *sizes = struct.unpack_from(f"{order}8h", header, 40)
            return sum(size > 1 for size in sizes[:rank]) == 2
    return False
