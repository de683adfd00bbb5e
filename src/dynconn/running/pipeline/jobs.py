"""One job of the workflow, from its command to its results, record and log."""

import logging
import resource
import shlex
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from dynconn.errors import TERMINATED, InputError, refusal
from dynconn.running.pipeline.digests import FileDigests
from dynconn.running.pipeline.execution import JobResults
from dynconn.running.pipeline.folder import Folder, move, read_records
from dynconn.running.pipeline.records import Task
from dynconn.running.plan import JobId, Plan

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
AGAIN = "run the same command again: the run goes on where it stopped."


logger = logging.getLogger("dynconn")


def main(command: list[str], is_replay: bool = False) -> int:
    """Run the job that a command of scripts/run_step.py names, and return its exit code."""
    folder, log = Folder(command[1]), Path(command[2])
    job = folder.job_logged_in(log)
    # Under a debugger, an error must not be caught nor the prompt sent to the log.
    if is_replay:
        run_job(folder, job)
        return 0
    try:
        with logged(log, shlex.join([sys.executable, *command])):
            run_job(folder, job)
    except (Exception, KeyboardInterrupt, SystemExit):
        return 1
    return 0


@cache
def planned(root: Path) -> tuple[Plan, int, FileDigests]:
    """The folder's plan, the time at which it was made, and the digests known to this process."""
    made_at = Folder(root).plan_file.stat().st_mtime_ns
    return Folder(root).read_plan(), made_at, FileDigests()


def run_job(folder: Folder, job: JobId) -> None:
    plan, planned_at, digests = planned(folder.root)
    inputs = {path: folder.root / path for path in plan.inputs(job)}
    folder.partial.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.partial, ignore_cleanup_errors=True) as scratch:
        results = JobResults(Task(plan, job, digests), inputs, Path(scratch))
        # The job's own earlier outputs may still do, and in a variant so may the main run's.
        places = {job._replace(variant=""): folder.root, job: folder.held / job.variant}
        if any(
            results.take_over(record, {name: places[earlier] / name for name in record.outputs})
            for earlier, record in read_records(*map(folder.record_file, places)).items()
        ):
            print("Its inputs are the same as before, so nothing was computed.")
        else:
            results.run()
        # A job outlives a Snakemake that is killed, and must not overwrite what the next run makes.
        if folder.plan_file.stat().st_mtime_ns != planned_at:
            raise InputError("Another run has this folder now, so this job's work was dropped.")
        folder.write_json(folder.record_file(job), {"job": job, **vars(results.record)})
        for name, written in results.written.items():
            assert isinstance(written, Path)
            move(written, folder.root / job.variant / name)


@contextmanager
def logged(path: Path, heading: str) -> Iterator[None]:
    """Send all that a job prints to its log. Its errors and its progress reach the terminal too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    with path.open("w", encoding="utf-8") as log, redirect_stdout(log):
        print(heading, flush=True)
        logging.basicConfig(stream=log, format="%(message)s")
        logging.captureWarnings(True)
        logger.setLevel(logging.INFO)
        logger.addHandler(logging.StreamHandler())
        signal.signal(signal.SIGTERM, _stop)
        try:
            yield
        except InputError as error:
            logger.error("%s", refusal(error))
            raise
        except MemoryError:
            problem = f"The step {path.stem} ran out of memory. Use fewer `--cores`, and {AGAIN}"
            logger.error("%s", refusal(InputError(problem)))
            raise
        except OSError as error:
            where = f" at {error.filename}" if error.filename else ""
            problem = f"{error.strerror or error}{where}. Mend that, and {AGAIN}"
            logger.error("%s", refusal(InputError(problem)))
            raise
        except Exception:
            logger.exception("%s failed", path.stem)
            raise
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB
        print(f"{time.process_time():.2f} s of CPU, {megabytes:.0f} MB")


def _stop(number: int, frame: Any) -> None:
    logger.error(TERMINATED)
    sys.exit(128 + number)
