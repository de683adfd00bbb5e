"""Tries a user's method on made-up scans, and says what is wrong with it."""

import inspect
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dynconn.cohort.simulation.roster import simulated_scans
from dynconn.cohort.simulation.series import simulate_scan
from dynconn.core.contract import Courses, Method, Model
from dynconn.core.deferred import DeferredFunction
from dynconn.core.plugins import load_plugins
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.errors import InputError
from dynconn.report.page import render_report
from dynconn.running.in_memory import analyse

COHORT = {"scans_per_group": 6, "regions": 20, "frames": 150}
#: What each of a method's functions is called with.
ARGUMENTS = {
    "windows": "settings",
    "fit": "scans, settings",
    "transform": "scan, model, settings",
    "summarise": "courses, model, settings",
    "write": "results, courses, model, settings",
    "read_model": "results",
    "values_over_time": "courses, model",
    "score_changes": "courses, settings",
    "edge_maps": "scan, courses, model, settings",
    "section": "study",
}
#: Fields of a declaration that work only with another.
NEEDS = {
    "fit": "read_model",
    "over_time": "values_over_time",
    "change_scores": "score_changes",
    "cells": "edge_maps",
}


def check_method(plugin: str | os.PathLike[str], **settings: Any) -> None:
    """Check a plugin, from its declaration to its section of the report.

    Parameters
    ----------
    plugin
        Its folder, or the name of its package, as in the setting ``plugins``.
    **settings
        Any settings that it cannot run without.

    Raises
    ------
    ValueError
        With a line for each fault, and what to change.
    """
    (method,) = load_plugins([os.fspath(plugin)])
    config = settings | {"plugins": [os.fspath(plugin)], "analyses": [method.name]}
    checked = load_settings(config | {"simulation": COHORT})
    listed = simulated_scans(checked)
    scans = [
        ScanSeries(each.name, simulate_scan(each, checked.simulation, 0).series, 2, 0.8)
        for each in listed
    ]
    sheet = pd.DataFrame({"scan": each.name, "group": each.group, "tr": 2} for each in listed)
    with _reporting(method) as faults:
        faults += _declaration_faults(method)
    with _reporting(method) as faults:
        faults += _scan_faults(method, scans, checked)
    with _reporting(method):
        study = analyse({scan.name: scan.values for scan in scans}, sheet, 1, **config)
        for name in set(method.figures) & set(study.figures):
            study.figure(name)
        render_report(study)


@contextmanager
def _reporting(method: Method) -> Iterator[list[str]]:
    """Raises the faults that are added to the list, or says where in the plugin an error arose."""
    faults: list[str] = []
    try:
        yield faults
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.filename.startswith(str(method.folder))]
        where = f" in `{own[-1].name}` ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        raise InputError(f"Method {method.name} failed{where}: {error!r}") from error
    if faults:
        raise InputError(*(f"Method {method.name}: {fault}" for fault in dict.fromkeys(faults)))


def _declaration_faults(method: Method) -> Iterator[str]:
    for field, arguments in ARGUMENTS.items():
        if (function := getattr(method, field)) is not None:
            function = function.load() if isinstance(function, DeferredFunction) else function
            try:
                inspect.signature(function).bind(*arguments.split(", "))
            except TypeError:
                yield f"`{field}` should take ({arguments})."
    for field, other in NEEDS.items():
        if getattr(method, field) and not getattr(method, other):
            yield f"it has `{field}`, and so needs `{other}` too."
    if not method.write and method.tables != (method.summary_family.table,):
        yield "it has more tables than its summary's, and so needs `write`."


def _scan_faults(method: Method, scans: list[ScanSeries], settings: Settings) -> Iterator[str]:
    model = _stored(method.fit(lambda: scans, settings)) if method.fit else {}
    censored = replace(scans[0], values=scans[0].values.copy())
    censored.values[[0, 40, 41, 42, 90]] = np.nan
    for scan, kind in ((scans[0], "a whole scan"), (censored, "a scan with missing frames")):
        before = scan.values.copy()
        courses = method.transform(scan, model, settings)
        if not np.array_equal(scan.values, before, equal_nan=True):
            yield "`transform` changes `scan.values`. Work on a copy."
            return
        if not isinstance(courses, dict):
            yield "`transform` should return a dictionary of arrays."
            return
        if (method.splits_courses or method.over_time) and "window" not in courses:
            yield "`transform` should return `window`, the first frame of each row of values."
        found = _summary(method, courses, model, settings)
        if unknown := [name for name in found if not method.summary_family.measure(name)]:
            yield f"`summarise` gives `{unknown[0]}`, which its summary family does not declare."
        if lacking := [n for n in method.measures if n not in found and not {"#", "*"} & {*n}]:
            yield f"`summarise` does not give `{lacking[0]}`, which its summary family declares."
        if undefined := [name for name, value in found.items() if not np.isfinite(value)]:
            yield f"`{undefined[0]}` is not finite in {kind}. Missing frames are rows of NaN."
        again = _summary(method, method.transform(scan, model, settings), model, settings)
        if not np.array_equal([*found.values()], [*again.values()], equal_nan=True):
            yield "the same scan gives different values. Seed random draws with `settings.seed`."


def _summary(
    method: Method, courses: Courses, model: Model, settings: Settings
) -> dict[str, float]:
    return dict(method.summarise(_stored(courses), model, settings))


def _stored(fields: dict[str, Any]) -> dict[str, Any]:
    """As it comes back from the file that passes between jobs."""
    results = Results()
    results.write_batch("check", "1", [("scan", fields)])
    return results.by_scan("check")["scan"]
