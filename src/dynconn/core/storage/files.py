"""The JSON files among the results: their format's version, and the parts of them.

A job can depend on a part of such a file without depending on the whole.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dynconn.errors import InputError

FORMAT_VERSION = 1
#: The part of a table's sidecar that is needed to read the table.
COLUMNS = "columns"
#: The part of the cohort check's selection that is about one method, or with no name about all.
SCANS_OF = "scans of "


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def require_known_format(sidecar: dict[str, Any], path: str | Path) -> None:
    if sidecar.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} was written by a later dynconn. Upgrade to read it.")


def part_of(content: Any, key: str, scans: Iterable[str] | None = None) -> Any:
    """``scans`` are the job's own, if it has only some."""
    if key == COLUMNS:
        return content[COLUMNS]
    listed, method = content["scans"], key.removeprefix(SCANS_OF)
    own = listed if scans is None else {name: listed[name] for name in scans if name in listed}
    if not method:
        return content | {"scans": own}
    own = {name: scan | {"frames": {method: scan["frames"][method]}} for name, scan in own.items()}
    return content | {"scans": own, "windows": {method: content["windows"][method]}}
