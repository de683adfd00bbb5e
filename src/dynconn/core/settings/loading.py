"""From a user's configuration to checked settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from dynconn.core.plugins import load_plugins
from dynconn.core.settings.model import Settings, settings_class
from dynconn.core.settings.recorded import with_earlier_settings
from dynconn.core.settings.variants import Variant
from dynconn.errors import InputError, did_you_mean


def load_settings(config: Mapping[str, Any]) -> Settings:
    """Check a configuration, listing everything that is wrong with it."""
    named = _validated(settings_class(), {"plugins": config.get("plugins") or []}).plugins
    model = settings_class(load_plugins(named))
    settings = _validated(model, {**config, "plugins": named})
    if settings.discovery:
        settings = _validated(model, with_earlier_settings(settings))
    problems = [p for pair in settings.variations for p in _faults_of_variation(settings, *pair)]
    if problems := problems or [p for each in settings.running for p in each.problems(settings)]:
        raise InputError(*dict.fromkeys(problems))
    return settings


def _faults_of_variation(settings: Settings, name: str, value: Any) -> list[str]:
    head, known = "Setting `robustness`:", [name for name, _ in settings.walk()]
    if name not in known:
        return [f"{head} there is no setting `{name}`. {_suggestion(name, known)}"]
    try:
        refusal = Variant(settings, name, value).refusal()
    except ValidationError as error:
        return [f"{head} for `{name}`, {_explain(error.errors()[0], known)[1]}"]
    return [f"{head} {refusal}"] if refusal else []


def _validated(model: type[Settings], config: Mapping[str, Any]) -> Settings:
    # A heading with nothing under it is null in YAML, and means "as the defaults".
    nests = [n for n, f in model.model_fields.items() if isinstance(f.default, BaseModel | dict)]
    given = {key: value for key, value in config.items() if value is not None or key not in nests}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # A setting that may take several forms fails once for each of them.
        known, problems = [name for name, _ in model().walk()], dict[str, list[str]]()
        for key, text in (_explain(detail, known) for detail in error.errors()):
            problems.setdefault(key, []).append(text)
        lines = [
            f"Setting `{key}`: {' Or '.join(dict.fromkeys(texts))}"
            for key, texts in problems.items()
        ]
        raise InputError(*lines) from None


def _explain(detail: Mapping[str, Any], known: list[str]) -> tuple[str, str]:
    """The setting that is at fault, and what is wrong with it."""
    path, kind, value = [str(part) for part in detail["loc"]], detail["type"], detail["input"]
    key = ".".join(path[:2]) if ".".join(path[:2]) in known else ".".join(path[:1])
    entries = [f"entry {part + 1}" for part in detail["loc"][:-1] if isinstance(part, int)]
    if entries and kind in ("extra_forbidden", "missing"):
        fault = "lacks" if kind == "missing" else "has the unknown key"
        return key, f"{entries[0]} {fault} `{path[-1]}`."
    if kind in ("extra_forbidden", "invalid_key"):
        return ".".join(path), f"no such setting. {_suggestion('.'.join(path), known)}"
    expected = detail["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if kind == "model_type":
        expected = "it should hold settings of its own, indented below it"
    if isinstance(value, dict):
        return key, f"{expected}."
    if isinstance(value, list) and kind in ("int_type", "float_type", "bool_type", "literal_error"):
        return key, f"it takes one value. To try several, write `robustness: {{{key}: {value}}}`."
    if isinstance(value, bool) and kind == "string_type":
        expected += "; put words such as no, on or true in quotes"
    return key, f"{expected}, but it is {value!r}."


def _suggestion(name: str, known: list[str]) -> str:
    """A known name that is nearly the given one. The right word under a wrong heading counts."""
    word = name.lower().rpartition(".")[2]
    words = {setting: setting.rpartition(".")[2] for setting in known}
    alike = [k for k, own in words.items() if word in own.split("_") or did_you_mean(word, [own])]
    return (
        did_you_mean(name, alike, 0) or "`dynconn init` writes a config that lists every setting."
    )


def overridden_keys(path: Path) -> list[str]:
    """A problem for each key that a config gives twice, unless its first value is the default.

    YAML readers keep the last and drop the first in silence.
    """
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
