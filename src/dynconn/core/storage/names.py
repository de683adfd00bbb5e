"""The names of files: for a user's identifier, for a table, and for a sidecar."""

import hashlib
import re
from urllib.parse import quote

UNSAFE = re.compile(r"^\.|[^\w .+-]")
DESCRIBED = re.compile(r"\.(tsv|tsv\.gz|npy)$")
HASH_BITS = 64


def hash_of(scan: str) -> int:
    """A cohort's scans are stored and streamed in the order of these numbers."""
    return int.from_bytes(hashlib.sha256(scan.encode()).digest()[: HASH_BITS // 8])


def file_stem(identifier: str) -> str:
    """The identifier, with whatever a path or a shell could act on percent-encoded."""
    return UNSAFE.sub(lambda match: "%2E" if match[0] == "." else quote(match[0], ""), identifier)


def sidecar_of(path: str) -> str:
    return DESCRIBED.sub(".json", path)


def files_of(*results: str) -> list[str]:
    """The files of declared results. A name without a suffix is a table, which has a sidecar."""
    files = []
    for name in results:
        if "." not in name.rpartition("/")[2]:
            files += [f"{name}.tsv", f"{name}.json"]
        else:
            files += [name, sidecar_of(name)] if name.endswith(".tsv.gz") else [name]
    return files


def figure_files(*names: str) -> list[str]:
    """A picture for the screen, one for print, and the table of what they show."""
    return [f"figures/{name}{suffix}" for name in names for suffix in (".png", ".pdf", "")]
