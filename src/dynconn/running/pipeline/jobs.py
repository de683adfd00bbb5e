"""One job of the workflow, from its command to its results, record and log."""

import logging
import resource
import shlex
import signal
import sys
import tempfile
import time
import traceback
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

from dynconn.errors import TERMINATED, InputError, refusal
from dynconn.running.pipeline.digests import FileDigests
from dynconn.running.pipeline.execution import JobResults
from dynconn.running.pipeline.folder import Folder, move, read_records
from dynconn.running.pipeline.records import Task
from dynconn.running.plan import Plan

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
AGAIN = "run the same command again: the run goes on where it stopped."

logger = logging.getLogger("dynconn")


def main(command: list[str]) -> int:
    """Run a job, with all that it prints going to its log, and return its exit code."""
    log = Path(command[2])
    log.parent.mkdir(parents=True, exist_ok=True)
    log.unlink(missing_ok=True)
    with log.open("w", encoding="utf-8", buffering=1) as file, redirect_stdout(file):
        print(shlex.join([sys.executable, *command]))
        logging.basicConfig(stream=file, format="%(message)s")
        logging.captureWarnings(True)
        logger.setLevel(logging.INFO)
        # Its errors and its progress reach the terminal too.
        logger.addHandler(logging.StreamHandler())
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            run_job(*command[1:])
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            logger.error("%s", _explanation(error))
            return 1
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB
        print(f"{time.process_time():.2f} s of CPU, {megabytes:.0f} MB")
    return 0


def _explanation(error: BaseException) -> str:
    match error:
        case InputError():
            return refusal(error)
        case MemoryError():
            return refusal(
                InputError(f"A step ran out of memory. Use fewer `--cores`, and {AGAIN}")
            )
        case OSError():
            where = f" at {error.filename}" if error.filename else ""
            return refusal(InputError(f"{error.strerror or error}{where}. Mend that, and {AGAIN}"))
    return traceback.format_exc() if isinstance(error, Exception) else TERMINATED


@cache
def planned(root: str) -> tuple[Plan, int, FileDigests]:
    """The folder's plan, the time at which it was made, and the digests known to this process."""
    made_at = Folder(root).plan_file.stat().st_mtime_ns
    return Folder(root).read_plan(), made_at, FileDigests()


def run_job(root: str, log: str) -> None:
    folder = Folder(root)
    job, (plan, planned_at, digests) = folder.job_logged_in(log), planned(root)
    inputs = {path: folder.root / path for path in plan.inputs(job)}
    folder.partial.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.partial, ignore_cleanup_errors=True) as scratch:
        results = JobResults(Task(plan, job, digests), inputs, Path(scratch))
        # The job's earlier outputs may still be valid, and in a variant so may the main run's.
        places = {job._replace(variant=""): folder.root, job: folder.held / job.variant}
        try:
            if any(
                results.take_over(record, {name: places[earlier] / name for name in record.outputs})
                for earlier, record in read_records(*map(folder.record_file, places)).items()
            ):
                print("Its inputs are the same as before, so nothing was computed.")
            else:
                results.run()
        finally:
            # A job outlives a killed Snakemake, and must not overwrite what the next run makes.
            if folder.plan_file.stat().st_mtime_ns != planned_at:
                raise InputError("Another run has this folder now, so this job's work was dropped.")
        folder.write_json(folder.record_file(job), {"job": job, **vars(results.record)})
        for name, written in results.files.items():
            assert isinstance(written, Path)
            move(written, folder.root / job.variant / name)
