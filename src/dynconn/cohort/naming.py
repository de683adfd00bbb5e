"""Which of a table's labels belongs to each column of the series, or to each value of an atlas."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from dynconn.cohort.inputs.labels import Label
from dynconn.cohort.inputs.values import heading_key
from dynconn.core.scans.alignment import are_positions, numbers_in
from dynconn.errors import InputError

SOURCE = "each scan"
# Published tables miss a label or two. Past this share, the table is another atlas's.
MAX_UNMATCHED_SHARE = 0.1


def own_labels(columns: list[str]) -> list[Label]:
    """The columns under their own names, numbered as their headings are, or else from 1."""
    numbers = numbers_in(columns) or range(1, len(columns) + 1)
    return [Label(number, name) for number, name in zip(numbers, columns, strict=True)]


def match_labels(
    columns: list[str], labels: Sequence[Label], path: str | None
) -> Sequence[Label | None]:
    """Each column's label, or None where the table leaves it out. A misfit is an ``InputError``."""
    if not labels:
        return own_labels(columns)
    table, numbers = str(path), numbers_in(columns)
    shares_names = not set(columns).isdisjoint(label.name for label in labels)
    if not numbers or (shares_names and not columns[0].isdecimal()):
        return _by_name(columns, labels, table)
    if are_positions(columns):
        numbers = [number - min(numbers) + 1 for number in numbers]
        # Whatever it is called, one label too many with the index 0 is the background.
        for listed in (labels, [label for label in labels if label.index]):
            if len(listed) == len(columns):
                return [listed[number - 1] for number in numbers]
        if beyond := [label for label in labels if label.index > len(columns)]:
            raise InputError(_misfit(table, labels, SOURCE, len(columns), beyond[0].name))
    found = labels_by_value(numbers, labels, table, SOURCE)
    return [found.get(number) for number in numbers]


def _by_name(columns: list[str], labels: Sequence[Label], table: str) -> Sequence[Label | None]:
    """R and MATLAB change the punctuation of names, so it counts only where it tells two apart."""
    names = [label.name for label in labels]
    keys = columns
    if all(len(set(map(heading_key, each))) == len(each) for each in (columns, names)):
        keys, names = (list(map(heading_key, each)) for each in (columns, names))
    by_name = dict(zip(names, labels, strict=True))
    found = [
        replace(by_name[key], name=column) if key in by_name else None
        for key, column in zip(keys, columns, strict=True)
    ]
    absent = [by_name[name].name for name in sorted(by_name.keys() - set(keys))]
    if None in found and absent:
        if len(absent) > max(MAX_UNMATCHED_SHARE * len(labels), 1) or not any(found):
            raise InputError(_misfit(table, labels, SOURCE, len(columns), absent[0]))
        if len(labels) == len(columns):
            # The table is whole, and spells a few names in another way.
            return [label or own for label, own in zip(found, own_labels(columns), strict=True)]
    return found


def labels_by_value(
    values: Collection[int], labels: Sequence[Label], table: str, source: str
) -> dict[int, Label]:
    """The label of each value that the table lists; ``table`` and ``source`` are for messages.

    The table may list a selection of the values, and a look-up table may list many more. One that
    may be another atlas's, or may be shifted by one, raises ``InputError``.
    """
    found = {label.index: label for label in labels}
    by_code = {label.code: replace(label, index=label.code) for label in labels if label.code}
    # AAL's tables count their rows, and give the atlas's own values in a further column.
    is_coded = len(by_code) == len(labels) and set(values) - {0} <= by_code.keys()
    if is_coded and not set(values) - {0} <= found.keys():
        found = by_code
    present, listed = set(values) - {0}, set(found) - {0}
    if not labels[0].is_numbered:
        if len(labels) == len(values):
            return dict(zip(sorted(values), labels, strict=True))
        if len(labels) != max(values):
            raise InputError(
                f"{table} lists {len(labels)} names without numbers, from {labels[0].name} on, "
                f"and {source} has {len(values)} regions. Give each region one line, without a "
                "heading or a background, or add a column `index`."
            )
    if 0 not in values and len(present & {index + 1 for index in found}) > len(present & listed):
        raise InputError(
            f"{table} numbers the regions one lower than {source} does, which would give each its "
            "neighbour's name. Add 1 to the table's indices."
        )
    # A table that lists only the first regions may belong to a smaller atlas.
    is_start = _counts_from_one(listed) and len(listed) + 1 in present
    is_look_up = (
        present <= listed and not _counts_from_one(present) and not _counts_from_one(listed)
    )
    if is_start or (len(listed - present) > MAX_UNMATCHED_SHARE * len(listed) and not is_look_up):
        raise InputError(_misfit(table, labels, source, len(values), str(min(listed ^ present))))
    return {value: found[value] for value in values if value in found}


def _misfit(table: str, labels: Sequence[Label], source: str, count: int, example: str) -> str:
    return (
        f"{table} has {len(labels)} labels, which do not fit the {count} regions of {source}: "
        f"{example} is in only one of them. Set `images.labels` to this atlas's own table, whole; "
        "`regions.keep` then chooses among its regions."
    )


def _counts_from_one(numbers: set[int]) -> bool:
    return len(numbers) == max(numbers, default=0)
