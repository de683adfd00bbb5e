"""Digests of values, of files and of the package's code."""

import hashlib
import json
import os
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

from dynconn.running.pipeline.locations import PACKAGE

#: A file that changed this recently could change again within one tick of the clock.
SETTLED_NS = 2 * 10**9


def digest(value: Any) -> str:
    """Of bytes, or of anything that JSON can hold."""
    content = value if isinstance(value, bytes) else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:32]


def code_digest() -> str:
    files = sorted(path for path in PACKAGE.rglob("*.*") if "__pycache__" not in path.parts)
    return digest([digest(path.read_bytes()) for path in files if path.is_file()])


@lru_cache(maxsize=8)
def parsed(path: Path, its_digest: str | None) -> Any:
    """A JSON file, which is parsed again only when its digest changes."""
    return json.loads(path.read_bytes())


class FileDigests(dict[str, list[Any]]):
    """Digests by path, each with the state of the file from which it was taken.

    The state holds the inode and the time of the last change of any kind. No program can set that
    time, so a file that was swapped, restored or edited is always read again.
    """

    def of(self, path: str | Path) -> str | None:
        """None if there is no such file. For a folder, the digest of the names in it."""
        try:
            found = os.stat(path := os.fspath(path))
            state = [found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns]
            if (known := self.get(path)) and known[1:] == state:
                return known[0]
            with open(path, "rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        except IsADirectoryError:
            return digest(sorted(set(os.listdir(path)) - {"__pycache__"}))
        except (FileNotFoundError, NotADirectoryError):
            return None
        if time.time_ns() - found.st_ctime_ns > SETTLED_NS:
            self[path] = [content, *state]
        return content
