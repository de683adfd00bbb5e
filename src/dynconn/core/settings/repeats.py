"""Keys that a config file gives twice. YAML readers keep the last and drop the first in silence."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from dynconn.core.settings.model import Settings


def overridden_keys(path: Path) -> list[str]:
    """A problem for each key that is given twice, unless its first value is only the default."""
    root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    return [
        f"{path} gives `{key}` on line {first} and again on line {second}. Keep only one of them."
        for key, first, second in _repeats(root, Settings().model_dump(mode="json"))
    ]


def _repeats(node: yaml.Node | None, defaults: Any) -> Iterator[tuple[str, int, int]]:
    if not isinstance(node, yaml.MappingNode) or not isinstance(defaults, dict):
        return
    earlier: dict[str, tuple[int, yaml.Node]] = {}
    for key, value in node.value:
        line, default = key.start_mark.line + 1, defaults.get(key.value)
        if key.value in earlier:
            first, lost = earlier[key.value]
            if yaml.safe_load(yaml.serialize(lost)) != default:
                yield key.value, first, line
        earlier[key.value] = line, value
        yield from _repeats(value, default)
