"""A run's results by name, whether they lie in a folder or in memory."""

import io
import json
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from dynconn.core.contract import Analysis
from dynconn.core.storage.batches import Fields, read_batch, write_batch
from dynconn.core.storage.files import COLUMNS, part_of
from dynconn.core.storage.names import sidecar_of
from dynconn.core.trace import depends_on
from dynconn.errors import InputError, did_you_mean, listing

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".tsv", ".tsv.gz", ".npy", ".npz", ".png")
#: A result's file on disk, or its content.
Stored = Path | bytes


class Results:
    """A *path* is a file's place under ``results/``, and a *name* lacks the suffix.

    What is written here stays in memory. Only a job of the workflow writes to disk.
    """

    #: A folder for large temporary files, if there is a better one than the system's.
    scratch: Path | None = None
    #: The run's analyses, whose plugins describe their own tables.
    declared: Sequence[Analysis] = ()

    def __init__(self, files: Mapping[str, Stored] | None = None) -> None:
        self.files = dict(files or {})
        self.paths: Collection[str] = self.files

    def stored(self, path: str) -> Stored:
        if isinstance(stored := self.files[path], Path):
            depends_on(stored)
        return stored

    def open(self, path: str) -> IO[bytes]:
        return opened(self.stored(path))

    @contextmanager
    def create(self, path: str) -> Iterator[IO[bytes]]:
        yield (file := io.BytesIO())
        self.files[path] = file.getvalue()

    def settings_used(self) -> Mapping[str, Any]:
        """What a sidecar records as the settings behind its table."""
        return {}

    def location(self, path: str) -> Path:
        """Where a file is on disk, for a library that cannot read from a stream."""
        if isinstance(stored := self.stored(path), Path):
            return stored
        raise InputError(f"{path} is not on disk. This step needs the workflow.")

    def part(self, path: str, key: str) -> Any:
        """A part of a JSON file. A job depends on that part, and not on the rest of the file."""
        return part_of(self.metadata(path), key)

    def scans_in(self, path: str) -> Collection[str] | None:
        """The scans that a batch's file can hold, if that is known without opening it."""
        return None

    def has(self, name: str) -> bool:
        return any(name + suffix in self.paths for suffix in ("", *SUFFIXES))

    def path_of(self, name: str, *suffixes: str) -> str:
        for path in (name + suffix for suffix in (*suffixes, "")):
            if path in self.paths:
                return path
        known = [path for path in self.paths if path.endswith(suffixes) and "work/" not in path]
        names = sorted(path.partition(".")[0] for path in known)
        others = f"Of its kind there are: {listing(names, 80) or 'none'}."
        raise InputError(f"There is no result {name}. {did_you_mean(name, names) or others}")

    def file(self, path: str) -> bytes:
        with self.open(self.path_of(path)) as file:
            return file.read()

    def size(self, path: str) -> int:
        """In bytes; 0 for a file that is absent."""
        if path not in self.paths:
            return 0
        with self.open(path) as file:
            return file.seek(0, io.SEEK_END)

    def write_file(self, path: str, content: bytes) -> None:
        with self.create(path) as file:
            file.write(content)

    def metadata(self, name: str) -> Any:
        """A JSON file, such as a table's sidecar."""
        return json.loads(self.file(self.path_of(name, ".json")))

    def write_metadata(self, name: str, value: Any) -> None:
        # Indenting takes five times as long, and nobody reads the files in work/.
        indent = None if name.startswith("work/") else 1
        text = json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False)
        self.write_file(f"{name.removesuffix('.json')}.json", f"{text}\n".encode())

    def array(self, name: str) -> Any:
        """An .npy file's array, or an .npz file's arrays by name."""
        with self.open(self.path_of(name, ".npy", ".npz")) as file:
            loaded = np.load(file, allow_pickle=False)
            return loaded if isinstance(loaded, np.ndarray) else dict(loaded)

    def write_array(self, name: str, array: ArrayLike) -> None:
        with self.create(f"{name}.npy") as file:
            np.save(file, array, allow_pickle=False)

    # These two import on use: most per-scan jobs touch no table, and pandas is slow to load.
    def table(self, name: str, types: Mapping[str, str] | None = None) -> "pd.DataFrame":
        """A table. With ``types``, such as ``{"window": "int32"}``, only those of its columns."""
        from dynconn.core.storage.tables import read_table

        path = self.path_of(name, ".tsv", ".tsv.gz")
        with self.open(path) as file:
            columns = self.part(sidecar_of(path), COLUMNS)
            return read_table(file, columns, path.endswith(".gz"), types)

    def write_table(
        self,
        name: str,
        table: "pd.DataFrame | Iterator[pd.DataFrame]",
        /,
        compressed: bool = False,
        **metadata: Any,
    ) -> None:
        """Write a table, whole or in runs of rows. Its sidecar also records ``metadata``."""
        from dynconn.core.storage.tables import describe_table, write_table

        first, rest = (next(table), table) if isinstance(table, Iterator) else (table, iter(()))
        described = describe_table(name, first, self.declared)
        self.write_metadata(name, {**described, "settings": self.settings_used(), **metadata})
        with self.create(f"{name}.tsv.gz" if compressed else f"{name}.tsv") as file:
            write_table(file, first, compressed, rest)

    def batches(
        self, stage: str, only: Container[str] | None = None
    ) -> Iterator[tuple[str, Fields]]:
        """Each scan's name and arrays, from all of a stage's batches that are at hand."""
        for path in [path for path in self.paths if path.startswith(f"work/{stage}/")]:
            held = self.scans_in(path)
            is_wanted = only is None or held is None or any(name in only for name in held)
            if path.endswith(".zip") and is_wanted:
                with self.open(path) as file:
                    yield from read_batch(file, only)

    def by_scan(self, stage: str) -> dict[str, Fields]:
        """The same all at once, in the order of the scans' names."""
        return dict(sorted(self.batches(stage), key=lambda item: item[0]))

    def write_batch(
        self, stage: str, batch: str, scans: Iterable[tuple[str, Mapping[str, Any]]]
    ) -> None:
        with self.create(f"work/{stage}/{batch}.zip") as file:
            write_batch(file, scans)


def opened(stored: Stored) -> IO[bytes]:
    return stored.open("rb") if isinstance(stored, Path) else io.BytesIO(stored)
