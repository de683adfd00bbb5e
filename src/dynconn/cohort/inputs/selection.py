"""The ``select`` setting, and the choices that a folder leaves open."""

from collections.abc import Mapping

from dynconn.cohort.inputs.entities import ACQUISITION, RECONSTRUCTION, SYNONYMS, TEMPLATE
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.values import category_key, is_missing
from dynconn.cohort.inputs.variables import SEXES
from dynconn.errors import InputError, listing

#: The setting `select`, or a part of it.
Select = Mapping[str, str | list[str]]

#: In `select`, this value chooses the scans that lack the entity, or whose cell is missing.
ABSENT = "none"


def wanted_values(values: str | list[str]) -> list[str]:
    return [values] if isinstance(values, str) else values


def select_by_entity(records: list[Record], select: Select) -> tuple[list[Record], Select]:
    """The chosen scans, and the keys that are no entities and so must be columns."""
    known = {entity for record in records for entity in record.entities}
    rest = {}
    for key, values in select.items():
        entity = SYNONYMS.get(key, key)
        if entity in known:
            found = [record.entities.get(entity, ABSENT) for record in records]
            wanted = [value.removeprefix(f"{entity}-") for value in wanted_values(values)]
            records = _keep(records, found, key, wanted)
        else:
            rest[key] = values
    return records, rest


def select_by_column(records: list[Record], select: Select, columns: Columns) -> list[Record]:
    for key, values in select.items():
        if key in ("scan", "subject"):
            cells: list[str | None] = [r.name if key == "scan" else r.subject for r in records]
        else:
            cells = [columns.lookup(record, key)[0] for record in records]
        if all(cell is None for cell in cells):
            known = {name for record in records for name in (*record.entities, *record.facts)}
            raise InputError(
                f"`select` names `{key}`, which is neither in the file names nor a column. "
                f"There are: {listing([*sorted(known), *columns.headings], 30)}."
            )
        found = [ABSENT if cell is None or is_missing(cell) else cell for cell in cells]
        wanted = wanted_values(values)
        if key == "sex":
            found, wanted = ([SEXES.get(x.lower(), x) for x in each] for each in (found, wanted))
        records = _keep(records, found, key, wanted)
    return records


def _keep(records: list[Record], found: list[str], key: str, wanted: list[str]) -> list[Record]:
    available = set(map(category_key, found))
    unmatched = [value for value in wanted if category_key(value) not in available]
    if unmatched or not wanted:
        raise InputError(
            f"`select` asks for {key} {listing(unmatched) or '[]'}, which no selected scan has. "
            f"Choose from: {listing(sorted(set(found)), 30)}."
        )
    keys = set(map(category_key, wanted))
    return [r for r, value in zip(records, found, strict=True) if category_key(value) in keys]


def check_one_variant(folder: str, records: list[Record], select: Select) -> None:
    """Stop where the scans come in several atlases, spaces, denoising variants or tasks."""
    # Entities that may vary among the scans. Tasks and XCP-D's hashes may only if `select` says so.
    settled = set(ACQUISITION) - {"task"} | ({"task", "hash"} & select.keys())
    are_tables = not any(record.source.is_image for record in records)
    for entity in RECONSTRUCTION + (TEMPLATE if are_tables else ()):
        of_runs = {(record.name, record.entities.get(entity)) for record in records}
        if len(of_runs) == len(dict(of_runs)):
            settled.add(entity)
    entities = dict.fromkeys(entity for record in records for entity in record.entities)
    problems = []
    combinations: list[tuple[str, ...]] = [()] * len(records)
    for entity in (entity for entity in entities if entity not in settled):
        values = [record.entities.get(entity, ABSENT) for record in records]
        finer = [(*earlier, value) for earlier, value in zip(combinations, values, strict=True)]
        # An entity that follows from earlier ones, as den does from space, is no further choice.
        if len(set(finer)) > len(set(combinations)):
            choices = sorted(set(values), key=lambda value: (value == ABSENT, value))
            problems.append(
                f"{folder} holds more than one {entity}: {listing(choices, 30)}. "
                f"Choose one, as in `select: {{{entity}: {choices[0]}}}`."
            )
        combinations = finer
        if problems and entity == "pipeline":
            break
    if problems:
        raise InputError(*problems)
