"""Users' own methods: importing them, and describing them so that results open without them."""

import fnmatch
import hashlib
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from pydantic import ConfigDict, create_model

from dynconn.core.contract import BUILT_IN, Analysis, Family, Measure, Method, Windowing
from dynconn.core.deferred import import_declaration
from dynconn.core.settings.section import Section
from dynconn.core.steps import GROUPS, courses_of, model_of
from dynconn.core.storage.catalogue import entry_for
from dynconn.errors import InputError, did_you_mean

#: The file beside a plugin's tables that holds these fields of its declaration.
DESCRIPTION = "method.json"
DESCRIBED = (
    "name",
    "title",
    "description",
    "tables",
    "summary",
    "cells",
    "change_scores",
    "is_baseline",
    "is_timing",
)
#: For each imported package: its folder, and the digest of its files at that time.
_imported: dict[str, tuple[Path, str]] = {}
#: That digest, by the method's name.
PLUGIN_DIGESTS: dict[str, str] = {}


def load_plugins(entries: Iterable[str]) -> list[Method]:
    """Import and check the methods that the setting ``plugins`` names."""
    methods: list[Method] = []
    for entry in entries:
        method = _import(entry)
        if method in methods:
            continue
        if faults := list(_faults_of_names(method, [*BUILT_IN, *methods])):
            raise InputError(*(f"Plugin {entry}: {fault}" for fault in faults))
        methods.append(method)
    for method in methods:
        if faults := list(_unknown_results(method, [*BUILT_IN, *methods])):
            raise InputError(*(f"Plugin {method.name}: {fault}" for fault in faults))
    return methods


def _faults_of_names(method: Method, others: list[Analysis]) -> Iterable[str]:
    name, taken = method.name, {key for other in others for key in other.families}
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        yield f"the name {name!r} should be lower-case letters, digits and underscores."
    if name in {*(other.name for other in others), "all", "default", "figures", "logs", "work"}:
        yield f"the name `{name}` is taken. Choose another."
    for family in sorted(taken & set(method.families)):
        yield f"the family `{family}` is taken. Start its name with `{name}_`."
    if method.summary not in method.families:
        yield f"`summary` is {method.summary!r}, which is not among its `families`."
    if not method.tables:
        yield "`tables` is empty. List the table of each family."
    for table in (table for table in method.tables if not table.startswith(f"{name}/")):
        yield f"the table `{table}` should lie in the method's own folder, `{name}/`."
    for table in sorted({each.table for each in method.families.values()} - {*method.tables}):
        yield f"a family is read from `{table}`, which is not among its `tables`."


def _unknown_results(plugin: Method, declared: list[Analysis]) -> Iterable[str]:
    """A misspelt result would pass for that of an analysis which does not run, and be left out."""
    steps = [step for each in declared for step in each.steps]
    steps += [step for each in declared for other in declared for step in each.steps_for(other)]
    written = [result for step in steps for result in step.writes]
    for each in (each for each in declared if isinstance(each, Method)):
        written += [*each.tables, courses_of(each.name), *[model_of(each.name)] * bool(each.fit)]
    own = [*plugin.steps, *(step for other in declared for step in plugin.steps_for(other))]
    named = [name.removeprefix("{variant}") for step in own for name in step.reads]
    named += [*plugin.fit_reads, *plugin.figure_reads, *plugin.also_builds]
    named += [need for need in plugin.figure_needs.values() if isinstance(need, str)]
    for name in dict.fromkeys(named):
        if name not in GROUPS and not fnmatch.filter(written, name):
            yield f"no step writes `{name}`. {did_you_mean(name, [*written, *GROUPS])}".strip()
    for name in sorted(plugin.figure_needs.keys() - plugin.figures.keys()):
        yield f"`figure_needs` has `{name}`, which is not among its `figures`."
    for table in {*plugin.tables} - {family.table for family in plugin.families.values()}:
        if "." not in table:
            entry_for(table, [plugin])


def _files_in(folder: Path) -> list[Path]:
    """The files of a package and of the packages within it, but for hidden ones."""
    found = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    inner = [path for path in found if (path / "__init__.py").is_file()]
    return [p for p in found if p.is_file()] + [p for each in inner for p in _files_in(each)]


def _import(entry: str) -> Method:
    folder = _folder_of(entry)
    package = folder.name if Path(entry).is_dir() else entry
    digests = [hashlib.sha256(path.read_bytes()).digest() for path in _files_in(folder)]
    state = folder, hashlib.sha256(b"".join(digests)).hexdigest()
    if package in _imported and _imported[package] != state:
        for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
            del sys.modules[name]
    if Path(entry).is_dir() and not package.isidentifier():
        raise InputError(f"Plugin {entry}: name the folder with letters, digits and underscores.")
    # Last on the path, so that the plugin's neighbours cannot hide a library of the same name.
    sys.path.append(str(folder.parent))
    try:
        invalidate_caches()
        spec = find_spec(package)
        if spec is None or Path(spec.origin or "").resolve().parent != folder:
            raise InputError(f"Plugin {entry}: another module is called {package}. Rename it.")
        method = import_declaration(package)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Plugin {entry} failed to import: {error!r}") from error
    finally:
        sys.path.pop()
    _imported[package] = state
    if not isinstance(method, Method):
        raise InputError(f"Plugin {entry}: its __init__.py should set `ANALYSIS = Method(...)`.")
    PLUGIN_DIGESTS[method.name] = state[1]
    return method


def _folder_of(entry: str) -> Path:
    folder = Path(entry)
    if not folder.is_dir() and all(part.isidentifier() for part in entry.split(".")):
        try:
            spec = find_spec(entry)
        except ImportError:
            spec = None
        folder = (
            Path(spec.origin).parent
            if spec and spec.submodule_search_locations and spec.origin
            else folder
        )
    if not (folder / "__init__.py").is_file():
        raise InputError(
            f"Setting `plugins`: {entry} is neither a folder with an __init__.py nor an installed "
            "package. Paths start at the working directory."
        )
    return folder.resolve()


def describe_plugin(method: Method) -> dict[str, Any]:
    """The names and labels of a declaration, without any of its code."""
    families = {
        name: {"label": each.label, "table": each.table, "measures": _plain(each.measures)}
        for name, each in method.families.items()
    }
    flags = {name: getattr(method, name) for name in DESCRIBED}
    return flags | {"families": families, "over_time": _plain(method.over_time)}


def described_plugin(described: dict[str, Any]) -> Method:
    """A method that can label a plugin's stored results, but compute nothing."""
    families = {
        name: Family(each["label"], each["table"], _measures(each["measures"]))
        for name, each in described["families"].items()
    }
    return Method(
        **{name: described[name] for name in DESCRIBED if name != "tables"},
        tables=tuple(described["tables"]),
        families=families,
        over_time=_measures(described["over_time"]),
        settings=create_model("StoredSettings", __base__=_AnySettings),
        windows=lambda settings: Windowing(fewest=1),
        transform=_no_code,
        summarise=_no_code,
    )


class _AnySettings(Section):
    model_config = ConfigDict(extra="allow")


def _no_code(*_: Any) -> NoReturn:
    raise InputError("Stored results hold no plugin's code. Name the plugin in `plugins`.")


def _plain(measures: Any) -> dict[str, Any]:
    return {name: asdict(measure) for name, measure in measures.items()}


def _measures(plain: dict[str, Any]) -> dict[str, Measure]:
    return {name: Measure(**fields) for name, fields in plain.items()}
