"""A method applied to the few phase surrogates that every scan gets, and to its halves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dynconn.core.contract import Courses, Model
from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.storage.results import Results
from dynconn.methods.steps import courses_of, fitted_model, published_model

HALVES = ("first_half", "second_half")


def surrogates_of(results: Results, method: str) -> Iterator[tuple[str, Courses, list[Courses]]]:
    """Each scan's name, its time courses, and those of each of its phase surrogates."""
    first, second = (results.batches(f"{method}/{part}surrogates") for part in ("", "second/"))
    for (name, courses), (_, others) in zip(courses_of(results, method), first, strict=True):
        more = next(second, ("", {}))[1]
        yield name, courses, [*others["phase"].values(), *more.values()]


def transform_surrogates(job: Job) -> None:
    """Transform each scan's phase surrogates, and each half as if it were a scan of its own."""
    method, model = job.method, fitted_model(job.results, job.method)
    windows = job.selection.windowing(method.name)

    def others_of(scan: ScanSeries) -> Courses:
        middle = len(scan.values) // 2
        parts = () if method.splits_courses else (scan.values[:middle], scan.values[middle:])
        halves = {
            name: replace(scan, values=part, precision=np.float32)
            for name, part in zip(HALVES, parts, strict=False)
        }
        return {
            "phase": _surrogate_courses(job, model, scan, 0),
            "halves": {
                name: _kept_courses(job, model, half)
                for name, half in halves.items()
                if len(half.window_starts(windows)) >= windows.fewest
            },
        }

    job.analyse_scans(f"{method.name}/surrogates", others_of)


def transform_second_surrogates(job: Job) -> None:
    """As many surrogates again, for the known conditions, whose tests rest on them."""
    model, drawn = fitted_model(job.results, job.method), job.settings.statistics.surrogate_draws
    job.analyse_scans(
        f"{job.analysis}/second/surrogates", lambda s: _surrogate_courses(job, model, s, drawn)
    )


def _surrogate_courses(job: Job, model: Model, scan: ScanSeries, first: int) -> dict[str, Courses]:
    if job.method.is_baseline or job.method.is_timing:
        return {}
    seed, count = job.settings.seed, job.settings.statistics.surrogate_draws
    return {
        str(draw): _kept_courses(job, model, scan.surrogate(seed, draw))
        for draw in range(first, first + count)
    }


def _kept_courses(job: Job, model: Model, scan: ScanSeries) -> Courses:
    courses = job.method.transform(scan, model, job.settings)
    return {field: courses[field] for field in job.method.summary_fields or courses}


def check(job: Job) -> None:
    """Summarise each scan, its surrogates and its halves."""
    import pandas as pd

    method, results = job.method, job.results
    model, rows = published_model(results, method), []
    stored = results.batches(f"{method.name}/surrogates")
    for (scan, own), (_, others) in zip(courses_of(results, method.name), stored, strict=True):
        halves = _split(own) if method.splits_courses else others["halves"]
        versions = [("observed", own), *(("phase", each) for each in others["phase"].values())]
        rows += [
            {"scan": scan, "series": series, **method.summarise(courses, model, job.settings)}
            for series, courses in (*versions, *halves.items())
        ]
    found = pd.DataFrame(rows)
    by_version = found.groupby(["scan", "series"])
    every = pd.MultiIndex.from_product(
        [sorted(set(found["scan"])), ("observed", "phase", *HALVES)], names=["scan", "series"]
    )
    # How far the draws leave a scan's mean uncertain, which the scorecard allows for.
    draw_variance = (by_version.sem() ** 2).mean().dropna()
    results.write_table(
        f"{method.name}/checks",
        by_version.mean().reindex(every).reset_index(),
        draw_variance=draw_variance.to_dict(),
    )


def _split(courses: Courses) -> dict[str, Courses]:
    rows = len(courses["window"])
    over_time = {key: value for key, value in courses.items() if np.shape(value)[:1] == (rows,)}
    parts = slice(rows // 2), slice(rows // 2, None)
    return {
        name: courses | {key: value[part] for key, value in over_time.items()}
        for name, part in zip(HALVES, parts, strict=True)
    }
