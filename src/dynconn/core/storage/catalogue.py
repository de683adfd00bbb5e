"""What every table and column means, gathered from the ``columns.yaml`` of each folder.

An entry's name may hold a ``*``. In a column's name, ``#`` stands for a number and ``*`` for any
other column. Units go in square brackets. ``like`` takes in the columns of another table.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from dynconn.core.contract import BUILT_IN, Analysis, Family, Method
from dynconn.errors import InputError, did_you_mean

Entries = dict[str, dict[str, Any]]
SERIES = "`observed`, `phase` (the mean over the surrogates), `first_half` or `second_half`"


@cache
def catalogue() -> Entries:
    """The built-in tables' entries, by the table's path without its suffix."""
    methods = [each for each in BUILT_IN if isinstance(each, Method)]
    files = sorted(Path(__file__).parents[2].rglob("columns.yaml"))
    return _with_files({f"{each.name}/checks": _checks_entry(each) for each in methods}, files)


def entry_for(table: str, declared: Sequence[Analysis] = ()) -> dict[str, Any]:
    """A plugin among ``declared`` describes the tables in its own folder, and no others."""
    entries, folder = catalogue(), table.partition("/")[0]
    for each in declared:
        if each.name == folder and isinstance(each, Method) and each.is_plugin:
            entries = _with_files(entries | _own_entries(each), each.folder.glob("columns.yaml"))
    fitting = [table] if table in entries else [n for n in entries if fnmatchcase(table, n)]
    if not fitting:
        remedy = did_you_mean(table, entries) or "Describe it there, or correct its name."
        raise InputError(f"No columns.yaml describes the table `{table}`. {remedy}")
    return entries[fitting[0]]


def _with_files(entries: Entries, files: Iterable[Path]) -> Entries:
    for file in files:
        entries = entries | yaml.load(file.read_bytes(), yaml.CSafeLoader)

    def columns(entry: dict[str, Any]) -> dict[str, str]:
        own = entry.get("columns", {}) | entry.get("more_columns", {})
        others = columns(entries[entry["like"]]) if "like" in entry else {}
        return own | {name: text for name, text in others.items() if name not in own}

    return {name: entry | {"columns": columns(entry)} for name, entry in entries.items()}


def _own_entries(plugin: Method) -> Entries:
    """A plugin need not describe its families' tables a second time."""
    entries = {f"{plugin.name}/checks": _checks_entry(plugin)}
    for family in plugin.families.values():
        entry = entries.setdefault(family.table, {"description": f"{family.label}.", "columns": {}})
        entry["columns"] |= _meanings(family)
    return entries


def _checks_entry(method: Method) -> dict[str, Any]:
    return {
        "description": "The summaries of each scan, of its phase surrogates and of its halves.",
        "columns": {"series": SERIES} | _meanings(method.summary_family),
    }


def _meanings(family: Family) -> dict[str, str]:
    return {
        feature: (measure.meaning or measure.label) + f" [{measure.unit}]" * bool(measure.unit)
        for feature, measure in family.measures.items()
    }
