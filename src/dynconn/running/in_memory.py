"""``analyse``: the workflow's steps on arrays, with their results held in memory."""

import os
import tempfile
from collections.abc import Callable, Container, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from graphlib import TopologicalSorter
from multiprocessing import get_context
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.inputs.series import array_series
from dynconn.cohort.inputs.sheet import scans_from_rows
from dynconn.cohort.reading import store_series
from dynconn.core.job import Job
from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings
from dynconn.core.steps import RESULTS
from dynconn.core.storage.results import Results, Stored
from dynconn.core.study import Study
from dynconn.errors import InputError
from dynconn.running.pipeline.digests import FileDigests
from dynconn.running.pipeline.execution import JobResults
from dynconn.running.pipeline.records import Record, Task
from dynconn.running.plan import JobId, Plan

#: A job's record, and the content of each file that it wrote.
Outcome = tuple[Record, Mapping[str, Any]]
_FORKS_PLAN: list[Plan] = []
#: A run on arrays has no use for these, and to take them in silence would mislead.
ABOUT_FILES = ("results", "paths_from", "path_pattern", "fetch", "cleaning", "simulation")


def analyse(
    series: Mapping[str, ArrayLike], scans: pd.DataFrame, /, cores: int = 1, **settings: Any
) -> Study:
    """Analyse a cohort's arrays. It gives the workflow's tables, and writes no file.

    Parameters
    ----------
    series
        For each scan's name, its cleaned series: frames × regions, with NaN or zeros in censored
        frames. The columns of a DataFrame name the regions.
    scans
        One row a scan, like the sheet without paths: ``scan`` (a column or the index), ``tr`` in
        seconds, and ``subject``, ``group`` and covariates as far as they are known.
    cores
        How many processes share the work. The results do not depend on it.
    **settings
        The config's settings, such as ``analyses=["states"]`` or ``states={"count": 8}``.

    Returns
    -------
    Study
        Its tables and arrays, and its figures, which are drawn when asked for.

    Raises
    ------
    ValueError
        For settings or data that cannot be used. The message says why, and what to change.
    """
    if unusable := [name for name in ABOUT_FILES if name in settings]:
        raise InputError(
            f"`{unusable[0]}` is about files, and `analyse` takes arrays. Leave it out."
        )
    if not isinstance(cores, int) or cores < 1:
        raise InputError(f"`cores` should be a whole number from 1 up, but it is {cores!r}.")
    if isinstance(table := settings.get("features"), pd.DataFrame):
        # Through a file, so that it is read exactly as the workflow would read it.
        with tempfile.NamedTemporaryFile(prefix="features-", suffix=".tsv") as file:
            table.reset_index(drop="scan" in table).to_csv(file.name, sep="\t", index=False)
            return analyse(series, scans, cores, **settings | {"features": file.name})
    checked = load_settings(_paths_as_text(settings) | {"scans": "arrays in Python"})
    if problems := checked.missing_files():
        raise InputError(*problems)
    listed = _listed_scans(series, scans, checked)
    plan, stored = Plan.of(checked, listed.values()), Results()
    arrays = {str(name): values for name, values in series.items()}
    for batch, names in plan.batches.items():
        read = ((n, array_series(listed[n].source, arrays[n], checked.layout)) for n in names)
        store_series(Job(checked, stored, batch=batch), read)
    if varied := [each.setting for each in plan.variants.values() if each.has_own_series]:
        raise InputError(f"`{varied[0]}` is about files, so `analyse` cannot vary it.")
    _run_all(plan, stored.files, cores)
    public = {path: each for path, each in stored.files.items() if not path.startswith("work/")}
    return Study(Results(public), checked)


def _paths_as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _paths_as_text(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_paths_as_text(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _listed_scans(
    series: Mapping[str, ArrayLike], table: pd.DataFrame, settings: Settings
) -> dict[str, Scan]:
    if not isinstance(series, Mapping) or not isinstance(table, pd.DataFrame):
        raise InputError(
            "`series` must be a dictionary from each scan's name to its array, "
            "and `scans` a DataFrame with one row a scan."
        )
    table = table.reset_index(drop=table.index.name in (None, *table.columns))
    cells = table.astype(object).where(table.notna(), "").map(str).to_numpy().tolist()
    listed = scans_from_rows([str(name) for name in table.columns], cells, settings)
    if lacking := sorted({scan.name for scan in listed} - set(map(str, series))):
        raise InputError(
            f"`series` has no array for {len(lacking)} of `scans`, such as {lacking[0]}."
        )
    if unlisted := sorted(set(map(str, series)) - {cell.strip() for row in cells for cell in row}):
        raise InputError(
            f"`scans` has no row for {len(unlisted)} of `series`, such as {unlisted[0]}."
        )
    return {scan.name: scan for scan in listed}


def _run_all(plan: Plan, files: dict[str, Stored], cores: int) -> None:
    """Run each job as soon as its inputs are among the files, and add its outputs to them."""
    order, records = TopologicalSorter(_needed(plan, files)), dict[JobId, Record]()
    order.prepare()
    running: dict[Future[Outcome], JobId] = {}
    with _workers(plan, cores) as submit:
        while order.is_active():
            for job in order.get_ready():
                main = job._replace(variant="")
                paths = [*plan.inputs(job), *(plan.outputs(main) if job.variant else ())]
                running[submit(job, {path: files[path] for path in paths}, records.get(main))] = job
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(finished)
                records[job], written = finished.result()
                files |= {job.variant + name: each for name, each in written.items()}
                order.done(job)


def _needed(plan: Plan, files: Container[str]) -> dict[JobId, set[JobId]]:
    """Each job that the report's results still need, and those that must run before it."""
    before: dict[JobId, set[JobId]] = {}
    waiting = list(plan.inputs(JobId("write_report"), (RESULTS,)).values())
    while waiting:
        if (job := waiting.pop()) not in before:
            needs = {**plan.inputs(job), **plan.waits_for(job)}
            before[job] = {writer for path, writer in needs.items() if path not in files}
            waiting += before[job]
    return before


@contextmanager
def _workers(plan: Plan, cores: int) -> Iterator[Callable[..., Future[Outcome]]]:
    """The function that starts a job. With one core, it runs the job before it returns."""

    def at_once(*arguments: Any) -> Future[Outcome]:
        finished = Future[Outcome]()
        finished.set_result(_run_job(plan, *arguments))
        return finished

    if cores == 1:
        yield at_once
        return
    # Forks inherit the plan with its plugins, and the libraries that are loaded already.
    with ProcessPoolExecutor(cores, get_context("fork"), _FORKS_PLAN.append, (plan,)) as pool:
        try:
            yield partial(pool.submit, _run_in_fork)
        finally:
            pool.shutdown(cancel_futures=True)


def _run_in_fork(*arguments: Any) -> Outcome:
    return _run_job(_FORKS_PLAN[0], *arguments)


def _run_job(plan: Plan, job: JobId, inputs: dict[str, Stored], main: Record | None) -> Outcome:
    """A variant's job takes over the main run's results where its setting makes no difference."""
    results = JobResults(Task(plan, job, FileDigests()), inputs, None)
    if not (main and results.take_over(main, inputs)):
        # Sums must be taken in one order for the results to equal the workflow's.
        with threadpool_limits(1):
            results.run()
    return results.record, results.files
