"""What keeps a run from harming the user's inputs, another run or another cohort's results."""

import csv
import errno
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from dynconn.cohort.inputs.fetch import ensure_fetched
from dynconn.cohort.inputs.finding import find_scans
from dynconn.cohort.simulation.roster import simulated_scans
from dynconn.core.settings.loading import load_settings, overridden_keys
from dynconn.core.settings.recorded import result_places
from dynconn.core.storage.files import read_json
from dynconn.core.storage.names import sidecar_of
from dynconn.errors import InputError
from dynconn.running.pipeline.digests import FileDigests, code_digest
from dynconn.running.pipeline.folder import Folder
from dynconn.running.pipeline.records import Record, files_named_in
from dynconn.running.plan import Plan

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
#: How many scans are read to see whether a sheet under a new name is the same cohort.
COMPARED_SCANS = 10


def plan_run(config: dict[str, Any], config_files: Iterable[Any]) -> Plan:
    """Check the settings and find the scans, listing everything that is wrong with either."""
    written = {Path(file) for file in config_files if Path(file).suffix != ".json"}
    if repeats := [problem for path in written for problem in overridden_keys(path)]:
        raise InputError(*repeats)
    settings = load_settings(config)
    problems = settings.missing_files()
    try:
        ensure_fetched(settings)
        scans = simulated_scans(settings) if settings.scans is None else find_scans(settings)
    except InputError as error:
        raise InputError(*problems, *error.problems) from None
    plan = Plan.of(settings, scans, code_digest())
    if problems := problems + _inputs_among_results(plan):
        raise InputError(*problems)
    return plan


def lock(folder: Folder) -> TextIO:
    """Keep a second run out. Unlike Snakemake's lock, this one ends with a killed process."""
    import fcntl  # Windows lacks it, and is refused before this.

    folder.partial.mkdir(parents=True, exist_ok=True)
    file = folder.partial.with_name("lock").open("w")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        problem = f"Another run is writing to {folder.root}. Wait, or set other `results`."
        raise InputError(problem) from None
    except OSError as error:
        # Even without a lock, only the latest run's jobs keep their outputs.
        if error.errno not in NO_LOCKS:
            raise
    return file


def _inputs_among_results(plan: Plan) -> list[str]:
    """A result is removed before it is made again, so no input may be one, even by a link."""
    settings = plan.settings
    paths = [*settings.named_files.values(), *filter(None, (settings.scans, settings.participants))]
    paths += [sidecar_of(path) for path in paths if path.endswith(".npy")]
    paths += [f"{settings.discovery}/cohort/scans.json"] if settings.discovery else []
    paths += [p for row in plan.rows.values() if settings.scans for p in files_named_in(row)]
    names = {*(each.name for each in result_places(settings.results)), *settings.declared_methods}
    ours = tuple(f"{Path(settings.results, name).resolve()}/" for name in (*names, "logs", "work"))
    real_folder, clashes = cache(os.path.realpath), {}
    for path in paths:
        folder, name = os.path.split(path)
        target = os.path.realpath(path) if os.path.islink(path) else ""
        if any(f"{each}/".startswith(ours) for each in (f"{real_folder(folder)}/{name}", target)):
            clashes[folder] = path
    return [
        f"{path} lies among this run's results and could be overwritten. "
        "Set `results` to another folder."
        for path in clashes.values()
    ]


def earlier_cohort(folder: Folder) -> tuple[list[str], str | None]:
    """The scans whose results the folder holds, and their `scans`: None if they are simulated."""
    names, sheet = list[str](), ""
    for place in (folder.held / "cohort", folder.root / "cohort"):
        with suppress(FileNotFoundError):
            lines = (place / "scans.tsv").read_text("utf-8", "replace").splitlines(keepends=True)
            names = [row[0].removeprefix("'") for row in csv.reader(lines[1:], "excel-tab") if row]
        with suppress(OSError, ValueError, LookupError):
            sheet = read_json(place / "scans.json")["settings"]["scans"]
    return names, sheet


def refuse_other_cohort(plan: Plan, folder: Folder, records: Iterable[Record]) -> None:
    """Scans may come and go, but another cohort's results are replaced only on request."""
    (earlier, sheet), settings = earlier_cohort(folder), plan.settings
    if settings.replace_cohort or not earlier or sheet is None:
        return
    shared = [name for name in earlier if name in plan.rows]
    is_same = bool(settings.scans) and 2 * len(shared) >= min(len(earlier), plan.scan_count)
    # Names can mislead: scans are renamed, and many cohorts have a sub-01. Then the files tell.
    read = (record.facts.items() for record in records if "sheet source" in record.facts)
    known = {key: own for facts in read for key, own in facts if key.startswith("file ") and own}
    if known and settings.scans and not (is_same and sheet == settings.scans):
        paths = [plan.source_of(name) for name in (shared or [*plan.rows])[:COMPARED_SCANS]]
        is_same = any(f"file {p}" in known or FileDigests().of(p) in known.values() for p in paths)
    if not is_same:
        own = settings.scans or "the simulated cohort, since no config sets `scans`"
        raise InputError(
            f"{folder.root} holds the results of another cohort, with {len(earlier):,} scans such "
            f"as {earlier[0]}, and this run is of {own}. Name that cohort's `--configfile`, or set "
            "other `results`. To replace them, add `--config replace_cohort=true`."
        )
