"""Result tables: tidy TSV, each with a JSON sidecar that describes it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import IO, Any

import numpy as np
import pandas as pd
from isal.igzip import GzipFile
from pydantic import ConfigDict, TypeAdapter

from dynconn.core.contract import Analysis
from dynconn.core.storage.catalogue import entry_for
from dynconn.core.storage.files import FORMAT_VERSION

MISSING = "n/a"
# A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.
FORMULA_START = re.compile(r"[=+\-@'\t\r]")
NEEDS_QUOTES = re.compile(r'["\t\r\n]')
CELLS_AT_ONCE, SCANS_AT_ONCE = 200_000, 250
DOUBLES = TypeAdapter(list[float], config=ConfigDict(ser_json_inf_nan="constants"))


def described_columns(table: str) -> list[str]:
    """A table's headings, which it has even when it has no rows."""
    return list(entry_for(table)["columns"])


def as_described(name: str, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The parts as one table with its described columns, even if there are no parts."""
    whole = pd.concat([pd.DataFrame(), *parts], ignore_index=True)
    return whole.reindex(columns=described_columns(name))


def describe_table(
    name: str, table: pd.DataFrame, declared: Sequence[Analysis] = ()
) -> dict[str, Any]:
    """The start of a table's sidecar. ``declared`` holds the plugin whose table it may be."""
    entry = entry_for(name, declared)
    known = {"scan": "The scan's identifier", **entry["columns"]}
    columns = {key: _describe(str(key), known, dtype) for key, dtype in table.dtypes.items()}
    return {
        "format_version": FORMAT_VERSION,
        "description": entry["description"],
        "columns": columns,
    }


def write_table(
    file: IO[bytes],
    table: pd.DataFrame,
    compressed: bool = False,
    more: Iterable[pd.DataFrame] = (),
) -> None:
    """Write TSV with pandas' quoting. Its own writer takes four times as long over numbers."""
    step = 1 + CELLS_AT_ONCE // (1 + table.shape[1])
    with GzipFile("", "wb", 1, file, mtime=0) if compressed else nullcontext(file) as target:
        target.write(_lines([map(_cell, table.columns)]))
        for rows in chain([table], more):
            for first in range(0, len(rows), step):
                columns = [_cells(each) for _, each in rows.iloc[first : first + step].items()]
                target.write(_lines(zip(*columns, strict=True)))


def read_table(
    file: IO[bytes], columns: Mapping[str, Any], compressed: bool, types: Mapping[str, str] | None
) -> pd.DataFrame:
    """``columns`` are the sidecar's. With ``types``, only those are read, each as its type."""
    texts = [name for name in types or columns if columns[name]["type"] == "text"]
    table = pd.read_csv(
        GzipFile(fileobj=file, mode="rb") if compressed else file,
        sep="\t",
        header=0,
        names=list(columns),
        usecols=list(types) if types else None,
        dtype={**dict.fromkeys(texts, "str"), **(types or {})},
        na_values=[MISSING],
        keep_default_na=False,
    )
    for name in texts:
        if any(text.startswith("'") for text in table[name].dropna().unique()):
            table[name] = table[name].map(lambda text: text.removeprefix("'"), na_action="ignore")
    return table


def stack_scans(scans: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """One long table from each scan's equally long columns."""
    fields = next(iter(scans.values()), {})
    columns = {name: np.concatenate([scan[name] for scan in scans.values()]) for name in fields}
    lengths = [len(next(iter(scan.values()))) for scan in scans.values()]
    return pd.DataFrame({"scan": np.repeat(np.array(list(scans), object), lengths), **columns})


def stack_in_runs(scans: Mapping[str, Mapping[str, Any]]) -> Iterator[pd.DataFrame]:
    """The same a few hundred scans at a time, for ``write_table`` to write without holding it."""
    names = list(scans)
    for first in range(0, len(names), SCANS_AT_ONCE):
        yield stack_scans({name: scans[name] for name in names[first : first + SCANS_AT_ONCE]})


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}_{number}" for number in range(1, count + 1)]


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    # A row of one empty cell must not pass for a blank line.
    return "\n".join([*(line or '""' for line in map("\t".join, rows)), ""]).encode()


def _cells(column: pd.Series) -> list[str]:
    if column.dtype == np.float64:
        # Like `repr`, this finds the fewest digits that give each number back.
        listed = DOUBLES.dump_json(column.tolist()).decode()[1:-1]
        if not np.isfinite(column.to_numpy()).all():
            listed = listed.replace("NaN", MISSING).replace("Infinity", "inf")
        return listed.split(",")
    if column.dtype == object:
        # These may be of mixed kinds, and `factorize` takes True for 1.
        return [MISSING if pd.isna(value) else _cell(value) for value in column]
    places, values = pd.factorize(column)
    # A missing value has the place -1.
    return np.array([*map(_cell, np.asarray(values)), MISSING], object)[places].tolist()


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return str(value)
    text = f"'{value}" if FORMULA_START.match(value) else value
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def _describe(name: str, known: Mapping[str, str], dtype: Any) -> dict[str, str]:
    """A column's entry: by its name, by its name with numbers as `#`, or the table's `*`."""
    text = known.get(name) or known.get(re.sub(r"\d+", "#", name)) or known["*"]
    description, _, units = text.partition(" [")
    about = {"description": description, "type": "number" if dtype.kind in "biuf" else "text"}
    return about | {"units": units.removesuffix("]")} if units else about
