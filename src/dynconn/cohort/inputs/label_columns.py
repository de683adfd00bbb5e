"""Which columns of a table of labels hold the index, the name, the domain and the position."""

import re
from pathlib import Path

from dynconn.cohort.inputs.cells import Row
from dynconn.cohort.inputs.tables import MAX_TITLE_ROWS
from dynconn.cohort.inputs.values import heading_key, to_index, to_number, without_unit
from dynconn.errors import InputError

REGION = "(roi|region|parcel|label|area|node|structure|component|comp|ic|atlas)"
#: Patterns of headings, in order of preference.
INDEX = ("index", f"{REGION}?(index|idx|id|number|num|no|nr|value|code|key|intensity)")
NAME = (
    "name",
    "label",
    f"({REGION}|full|long|short)?(name|label)s?",
    f"{REGION}|regions|rois|description",
)
DOMAIN = ("domain", "network", "(network|domain)(label|name)", "community(yeo)?", "system")
AXES = ("{}", "mni{}", "{}mni", "(coord|cog|centroid|center|centre){}", "{}(cog|coord)")
#: The heading of a centre that stands in one cell, as in "(-39.6;-85.4;1.4)".
CENTRE = re.compile(
    r"(mni|peak)?(cent(er|re|roid)(of(mass|gravity))?|coord(inate)?s?|xyz)(mni)?|mni"
)
SIGNED_NUMBER = re.compile(r"[-+−]?[0-9]+(?:\.[0-9]+)?")
#: The structures that a region overlaps, the largest first: ["Angular_L": 0.49]["Temporal…
OVERLAP = re.compile(r'\[ ?"([^"]+)": ?[0-9.]+\]')


def unpacked(rows: list[Row]) -> list[Row]:
    """The table with a column for each axis of a centre, and a name from a list of overlaps."""
    keys = [heading_key(without_unit(cell)) for cell in rows[0].cells] if rows else []
    centre = next((at for at, key in enumerate(keys) if CENTRE.fullmatch(key)), None)
    has_overlaps = any(OVERLAP.match(cell) for row in rows[1:2] for cell in row.cells)
    if (centre is None and not has_overlaps) or not _places(keys, INDEX + NAME):
        return rows
    # Of the atlases that Craddock's tables compare with, AAL has the shortest names.
    atlases = sorted(range(len(keys)), key=lambda at: (keys[at] != "aal", keys[at] == "dosenbach"))
    table = [Row(rows[0].number, [*rows[0].cells, *"xyz", *["name"] * has_overlaps])]
    for number, row in rows[1:]:
        cells = (row + [""] * len(keys))[: len(keys)]
        axes = [] if centre is None else SIGNED_NUMBER.findall(cells[centre])
        cells += axes if len(axes) == 3 else [""] * 3
        if has_overlaps:
            names = (name for at in atlases for name in OVERLAP.findall(cells[at]))
            name = next((name for name in names if name.lower() != "none"), "")
            cells.append(f"{name} {cells[0]}".strip())
        table.append(Row(number, cells))
    return table


def find_columns(path: str | Path, rows: list[Row]) -> tuple[list[Row], list[int | None]] | None:
    """The rows of labels, and in them the places of the index, name, domain, x, y and z.

    None where there are neither known headings nor indices.
    """
    filled = [row.filled for row in rows[:MAX_TITLE_ROWS]]
    is_list = 2 * sum(count == 1 for count in filled) > len(filled) > 3
    # In a plain list of names, only the first line can be a header: "Area" may be a region.
    for start, row in enumerate(rows[: 1 if is_list else MAX_TITLE_ROWS]):
        if to_index(row.cells[0]) is not None and _holds_indices(rows[start:], 0):
            if start and filled[start - 1] > 2:
                raise InputError(
                    f"{path}, row {rows[start - 1].number}: no heading tells which column holds "
                    "the names. Head the columns `index`, `name` and, if wanted, `domain`."
                )
            return rows[start:], [0, _first_text_column(rows[start:]), None]
        is_title = filled[start] == 1 < max(filled) and bool(row.cells[0]) and not is_list
        keys = [heading_key(without_unit(cell)) for cell in row.cells]
        if not is_title and _places(keys, INDEX + NAME):
            return rows[start + 1 :], _by_headings(keys, rows[start + 1 :])
    if rows and all(len(row.cells) > 1 for row in rows) and _holds_indices(rows, -1):
        # AAL's own table: an abbreviation, the name and the code.
        last = len(rows[0].cells) - 1
        if not _holds_indices(rows, last - 1):
            return rows[to_index(rows[0].cells[-1]) is None :], [last, last - 1, None]
    return None


def _by_headings(keys: list[str], body: list[Row]) -> list[int | None]:
    # Numbers under a heading such as `label` are the index; pandas's row numbers are not.
    is_row_count = not keys[0] and bool(body) and to_index(body[0].cells[0]) == 0
    candidates = [*_places(keys, INDEX + NAME), *([] if is_row_count else [0])]
    index = next((at for at in candidates if _holds_indices(body, at)), None)
    if index is None:
        index = next(iter(_places(keys, INDEX[:1])), None)
    name = next((at for at in _places(keys, NAME) if not _holds_indices(body, at)), None)
    domain = next(iter(_places(keys, DOMAIN)), None)
    if name is None and index is not None and domain is None:
        # If only one other column holds anything, it has the names, whatever its heading.
        others = {at for row in body for at, cell in enumerate(row.cells) if cell} - {index}
        name = others.pop() if len(others) == 1 else None
    if name is None and index is None:
        name = _places(keys, INDEX)[0]
    axes = [_places(keys, tuple(form.format(axis) for form in AXES)) for axis in "xyz"]
    if not all(axes):
        # Right, anterior and superior, as Schaefer's centroids have them.
        axes = [_places(keys, (axis,)) for axis in "ras"]
    return [index, name, domain, *(places[0] for places in axes if all(axes))]


def _places(keys: list[str], patterns: tuple[str, ...]) -> list[int]:
    return [at for form in patterns for at, key in enumerate(keys) if re.fullmatch(form, key)]


def _holds_indices(rows: list[Row], at: int) -> bool:
    cells = (row.cells[at] for row in rows if at < len(row.cells))
    return 2 * sum(to_index(cell) is not None for cell in cells) > len(rows)


def _first_text_column(rows: list[Row]) -> int | None:
    cells = ((at, cell) for row in rows for at, cell in enumerate(row.cells))
    return min((at for at, cell in cells if at and cell and to_number(cell) is None), default=None)
