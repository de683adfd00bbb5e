"""Each method's values over time against each continuous measure, head motion among them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from dynconn.analyses.regressors.following import (
    Moments,
    held_out_r,
    moments_by_person,
    window_means,
)
from dynconn.analyses.regressors.shifts import circles_of, shifted_together
from dynconn.analyses.timelines import (
    against_null,
    is_inside,
    mean_from,
    q_within,
    timed_methods,
    timelines_of,
)
from dynconn.cohort.inputs.scan import Scan, Source
from dynconn.cohort.regressors import regressors_by_scan
from dynconn.core.contract import Method
from dynconn.core.job import Job
from dynconn.core.scans.loading import window_length
from dynconn.core.storage.tables import as_described
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

STAGE = "regressors/series"
MAX_REGRESSORS = 50
MIN_PEOPLE = 3


def read_regressors(job: Job) -> None:
    """Read every table by frame, so that a faulty one stops the run before any long work."""
    scans = [
        Scan(name, Source(**row.pop("source")), subject="", **row)
        for name, row in job.sheet("source", "regressors", "displacement").items()
    ]
    found = dict(regressors_by_scan(scans, job.selection, job.settings))
    names = list(dict.fromkeys(name for own in found.values() for name in own))
    if len(names) > MAX_REGRESSORS:
        raise InputError(
            f"The tables in the sheet's column `regressors` have {len(names)} different columns, "
            f"such as {names[-1]}, and the limit is {MAX_REGRESSORS}. Keep those of interest."
        )
    job.results.write_batch(STAGE, "all", found.items())


def compare_regressors(job: Job) -> None:
    by_name: dict[str, dict[str, Floats]] = defaultdict(dict)
    for scan, own in job.results.by_scan(STAGE).items():
        for name, series in own.items():
            by_name[name][scan] = series
    roster = pd.DataFrame.from_dict(job.sheet("subject", "stimulus"), orient="index")
    roster["tr"] = pd.Series({name: scan["tr"] for name, scan in job.selection.scans.items()})
    parts = defaultdict(list)
    for regressor, by_scan in job.progress(by_name.items(), "regressors"):
        groups = shifted_together(roster, by_scan, job.settings.seed)
        for method in timed_methods(job):
            durations = {scan: _duration(job, method, scan, own) for scan, own in by_scan.items()}
            circles = circles_of(pd.Series(durations), groups)
            scans = groups.to_frame("group").assign(circle=circles, subject=roster["subject"])
            timelines = timelines_of(job, method, by_scan)
            people = moments_by_person(timelines, by_scan, scans, job.settings.seed)
            for name, table in _tables(method, people):
                parts[name].append(table.assign(regressor=regressor, method=method.name))
    for name in ("summary", "values", "people"):
        table = as_described(f"regressors/{name}", parts[name])
        if "q" in table:
            table["q"] = q_within(table, "regressor")
        job.results.write_table(f"regressors/{name}", table)


def _duration(job: Job, method: Method, scan: str, regressor: Floats) -> float:
    """The seconds from the first to the last of the method's windows with a known regressor."""
    windows, known = job.selection.windowing(method.name), job.selection.scans[scan]
    length = window_length(windows, known["tr"])
    starts = np.arange(0, frames := known["frames"][method.name], windows.step)
    starts = starts[is_inside(starts, length, frames, known["tr"])]
    starts = starts[~np.isnan(window_means(regressor, starts, length))]
    return float(known["tr"] * (np.ptp(starts) + windows.step)) if len(starts) else np.nan


def _tables(method: Method, by_person: Mapping[str, Moments]) -> Iterator[tuple[str, pd.DataFrame]]:
    people = list(by_person.values())
    if len(people) < MIN_PEOPLE:
        yield "summary", pd.DataFrame({"people": [len(people)]})
        return
    each = held_out_r(people)
    r = each.mean(axis=0)[:, None]
    yield "summary", pd.DataFrame({"people": len(people), "r": r[0]} | against_null(r[0], r[1:]))
    yield "people", pd.DataFrame({"subject": list(by_person), "r": each[:, 0]})
    counts = np.sum([person.varies for person in people], axis=0)
    r = mean_from(np.asarray(sum(person.with_regressor.astype(float) for person in people)), counts)
    columns = {"value": method.value_names(len(counts)), "people": counts, "r": r[0]}
    yield "values", pd.DataFrame(columns | against_null(r[0], r[1:], two_sided=True))
