"""Tables that name an atlas's regions or a template's networks."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from dynconn.cohort.inputs.cells import Row, read_rows
from dynconn.cohort.inputs.files import BAD_BYTE, NOT_UTF8, read_text
from dynconn.cohort.inputs.label_columns import find_columns, unpacked
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.values import (
    ERROR_VALUE,
    heading_key,
    in_usual_spelling,
    is_missing,
    to_index,
    to_number,
)
from dynconn.errors import InputError, listing

BACKGROUND = re.compile(
    r".*(background|unknown|unlabel|unassigned|medialwall|outside|clearlabel).*|none|null|bg|0|"
)


@dataclass(frozen=True)
class Label:
    #: The region's value in the atlas, or the network's place in the template counted from 1.
    index: int
    name: str
    domain: str | None = None
    #: The region's centre, as x, y and z in millimetres.
    position: tuple[float, ...] | None = None
    #: Whether the table gave the index. Otherwise it is the row's place.
    is_numbered: bool = field(default=True, compare=False)
    #: A second number, where a table gives both the region's place and its value in the atlas.
    code: int | None = field(default=None, compare=False)


def read_labels(path: str | Path) -> list[Label]:
    """A table's labels in order of index, without the background. Names are unique."""
    rows = [row for row in read_rows(path) if not _is_comment(row.cells)]
    words = re.split(r"[\s,;]+", " ".join(rows[0].cells).strip()) if len(rows) == 1 else []
    if len(words) > 2 and None not in map(to_index, words):
        # The numbers of an ICA's good components, on one line.
        rows = [Row(rows[0].number, [word]) for word in words]
    rows = unpacked(rows)
    if all(len(row.cells) == 1 for row in rows):
        rows = _from_workbench(rows) or _split_at_spaces(rows)
    if rows and all(_lists_a_domain(row.cells) for row in rows):
        labels = _domain_lists(path, rows)
    else:
        labels = _one_a_row(path, *(find_columns(path, rows) or _names_alone(path, rows)))
    labels = [label for label in labels if label.index or not _is_background(label.name)]
    if not labels:
        raise InputError(f"{path} holds no labels. It needs the columns `index` and `name`.")
    indices = Counter(label.index for label in labels)
    if repeated := [str(index) for index, count in indices.items() if count > 1]:
        raise InputError(f"{path} lists the index {listing(repeated)} twice. Keep one of each.")
    labels.sort(key=lambda label: label.index)
    domains = in_usual_spelling([label.domain for label in labels])
    labels = [replace(label, domain=own) for label, own in zip(labels, domains, strict=True)]
    return with_unique_names(labels)


def _is_comment(cells: list[str]) -> bool:
    """Before other cells, a lone ``#`` is a heading, and ``#REF!`` is a formula that failed."""
    is_cell = cells[0] == "#" or is_missing(cells[0]) or ERROR_VALUE.fullmatch(cells[0])
    return cells[0].startswith("#") and not (is_cell and any(cells[1:]))


def _from_workbench(rows: list[Row]) -> list[Row]:
    """Connectome Workbench's list: a line with the name, then the index and four of colour."""
    numbers = [row.cells[0].split() for row in rows[1::2]]
    is_list = all(len(words) == 5 and None not in map(to_index, words) for words in numbers)
    if len(rows) % 2 or not is_list:
        return []
    pairs = zip(rows[::2], numbers, strict=True)
    return [Row(row.number, [words[0], row.cells[0]]) for row, words in pairs]


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """Lines of an index and a name that may have spaces, with a colour before or after it."""
    lines = [row.cells[0].split() for row in rows]
    if lines and all(map(_lists_a_domain, lines)) and any(len(words) > 2 for words in lines):
        return [Row(row.number, words) for row, words in zip(rows, lines, strict=True)]
    numbered = [words for words in lines if to_index(words[0]) is not None]
    if 2 * len(numbered) <= len(lines) or all(len(words) == 1 for words in numbered):
        return rows
    before = min(_count_numbers(words[1:-1]) for words in numbered)
    after = min(_count_numbers(words[: before + 1 : -1]) for words in numbered)
    names = (words[1 + before : max(2, len(words) - after)] for words in lines)
    return [
        Row(row.number, [words[0], " ".join(name).strip('"'), words[-1] * (after == 1)])
        for row, words, name in zip(rows, lines, names, strict=True)
    ]


def _count_numbers(words: list[str]) -> int:
    return len(list(takewhile(lambda word: to_number(word) is not None, words)))


def _is_background(name: str) -> bool:
    return bool(BACKGROUND.fullmatch(heading_key(name)))


def _lists_a_domain(cells: list[str]) -> bool:
    members = [to_index(cell) for cell in cells[1:] if cell]
    return to_index(cells[0]) is None and bool(members) and None not in members


def _domain_lists(path: str | Path, rows: list[Row]) -> list[Label]:
    """GIFT's form: a domain, then the numbers of its networks."""
    members = [(row, cell) for row in rows for cell in row.cells[1:] if cell]
    is_one_each = len(members) == len(rows)
    table = []
    for (number, (first, *_)), index in members:
        cells = [index, first] if is_one_each else [index, f"{first} {to_index(index)}", first]
        table.append(Row(number, cells))
    return _one_a_row(path, table, [0, 1, 2])


def _names_alone(path: str | Path, rows: list[Row]) -> tuple[list[Row], list[int | None]]:
    """One name a line. A comma in it, as in "Cingulate Gyrus, anterior", divides nothing."""
    if Path(path).suffix.lower() != ".xlsx" and any(len(row.cells) > 1 for row in rows):
        lines = read_text(path).split("\n")
        rows = [Row(row.number, [lines[row.number - 1].strip('", \t')]) for row in rows]
    return rows, [None, 0, None]


def _one_a_row(path: str | Path, rows: list[Row], places: list[int | None]) -> list[Label]:
    """``places`` are the columns of the index, the name, the domain and, if any, x, y and z."""
    labels: list[Label] = []
    problems = []
    for number, cells in rows:
        index_cell, name, domain, *axes = (
            cells[at] if at is not None and at < len(cells) else "" for at in places
        )
        if places[0] is not None:
            index = to_index(index_cell)
        else:
            index = labels[-1].index + 1 if labels else int(not _is_background(name))
        numbers = [number for number in map(to_number, axes) if number is not None]
        if BAD_BYTE in name + domain:
            problems.append(f"{path}, row {number} {NOT_UTF8}")
        elif any(to_number(cell) is None and not is_missing(cell) for cell in axes):
            problems.append(
                f"{path}, row {number}: the position is {listing(axes)}. Write three plain "
                "numbers, or n/a."
            )
        elif index is None:
            problems.append(
                f"{path}, row {number}: the index is {index_cell[:60]!r}. Write a whole number."
            )
        else:
            name = " ".join(name.split()) if name.lower() not in ("", "n/a") else str(index)
            network = None if is_missing(domain) else " ".join(domain.split())
            position = tuple(numbers) if len(numbers) == 3 else None
            is_numbered, code = places[0] is not None, _code(cells, places)
            labels.append(Label(index, name, network, position, is_numbered, code))
    raise_any(problems)
    return labels


def _code(cells: list[str], places: list[int | None]) -> int | None:
    """The only other number in a row, as in AAL's "1 Precentral_L 2001"."""
    others = [to_index(cell) for at, cell in enumerate(cells) if at not in places]
    numbers = [number for number in others if number is not None]
    return numbers[0] if len(numbers) == 1 else None


def with_unique_names(labels: list[Label]) -> list[Label]:
    """A name that several regions share gets each one's index after it."""
    while True:
        counts = Counter(label.name for label in labels)
        if len(counts) == len(labels):
            return labels
        labels = [
            replace(label, name=f"{label.name} {label.index}") if counts[label.name] > 1 else label
            for label in labels
        ]
