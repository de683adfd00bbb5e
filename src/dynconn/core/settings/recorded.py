"""The settings of an earlier run. A run that applies its models must use the same."""

from pathlib import Path
from typing import Any

from dynconn.core.contract import BUILT_IN, Method
from dynconn.core.plugins import DESCRIPTION
from dynconn.core.settings.model import Settings
from dynconn.core.storage.files import read_json, require_known_format
from dynconn.core.storage.names import files_of
from dynconn.core.trace import depends_on
from dynconn.errors import InputError


def result_places(folder: str | Path) -> list[Path]:
    """The files and folders in which a run publishes. The user may keep others beside them."""
    declared = [n for each in BUILT_IN for s in each.steps for n in s.writes]
    declared += [name for each in BUILT_IN for name in (*each.tables, f"{each.name}/")]
    names = {name.partition("/")[0] for name in files_of(*declared) if "/" in name or "." in name}
    names |= {"figures", *(path.parent.name for path in Path(folder).glob(f"*/{DESCRIPTION}"))}
    return [Path(folder, name) for name in sorted(names - {"work"})]


def recorded_settings(folder: str | Path) -> dict[str, Any]:
    """A run's config, as far as its tables depend on it."""
    if not Path(folder, "cohort", "scans.json").is_file():
        raise InputError(
            f"{folder} holds no results of dynconn: it lacks cohort/scans.json. "
            "Name the folder that an earlier run had as `results`."
        )
    config: dict[str, Any] = {}
    # The sidecars of figures and of single scans are many, and record no further setting.
    places = [each for each in result_places(folder) if each.name not in ("timeseries", "figures")]
    for path in (path for place in places for path in sorted(place.glob("*.json"))):
        if isinstance(sidecar := read_json(path), dict):
            require_known_format(sidecar, path)
            for key, value in sidecar.get("settings", {}).items():
                config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
    for section, heading in Settings().HEADINGS.items():
        if heading in config:
            config[heading] = section.UNRECORDED | config[heading]
    return config


def with_earlier_settings(settings: Settings) -> dict[str, Any]:
    """The config with the discovery run's value for each method's setting that is at its default.

    Any other value would give features that cannot be compared, and is refused.
    """
    assert settings.discovery
    config, defaults = settings.model_dump(mode="json"), type(settings)().model_dump(mode="json")
    recorded, problems = recorded_settings(settings.discovery), []
    methods = [
        m for m in map(settings.method, settings.methods) if has_results(settings.discovery, m)
    ]
    if settings.methods and not methods:
        raise InputError(
            f"{settings.discovery} has no results of {' or '.join(settings.methods)}, so there is "
            "nothing to apply. Run those analyses on the discovery cohort first."
        )
    sections = {m.heading or m.name for m in methods if m.settings}
    # The earlier run's model replaces any file that either run was given.
    before = settings.model_validate({key: recorded[key] for key in sections & set(recorded)})
    given = {*settings.named_files, *before.named_files}
    for section in sections:
        for key, default in defaults[section].items():
            name, own = f"{section}.{key}", config[section][key]
            earlier = None if name in given else recorded.get(section, {}).get(key, default)
            if own == default:
                config[section][key] = earlier
            elif own != earlier:
                problems.append(
                    f"Setting `{name}`: it is {own!r}, but `discovery` brings "
                    f"{'its own model' if name in given else repr(earlier)}. Leave it out."
                )
    config["images"] = settings.images.under_discovery(settings.discovery).model_dump(mode="json")
    if problems:
        raise InputError(*sorted(problems))
    return config


def has_results(folder: str, method: Method) -> bool:
    depends_on(path := Path(folder, f"{method.summary_family.table}.tsv"))
    return path.is_file()
