"""Keeps a results folder true to the plan: only results whose records hold stay in place.

Snakemake runs a job only if one of its outputs is missing, since every input is marked as ancient.
So results that may be outdated are taken out before a run. Afterwards, those that turn out to hold
are put back, and the others are archived.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from dynconn.core.storage.files import read_json
from dynconn.core.storage.names import file_stem, files_of
from dynconn.errors import InputError
from dynconn.running.pipeline.archive import archive
from dynconn.running.pipeline.digests import FileDigests, parsed
from dynconn.running.pipeline.folder import Folder, move, read_records
from dynconn.running.pipeline.records import Task
from dynconn.running.pipeline.safety import earlier_cohort
from dynconn.running.plan import JobId, Plan


class Ledger:
    def __init__(self, plan: Plan, folder: Folder) -> None:
        self.plan, self.folder, self.digests = plan, folder, FileDigests()
        with suppress(OSError, ValueError, TypeError):
            self.digests.update(read_json(folder.digests_file))
        self.records = self._earlier = read_records(*folder.records.rglob("*.json"))
        #: The jobs that need not run, and those of the rest that Snakemake has asked for.
        self.done, self.wanted = self._with_all_writers(self._is_done), set[JobId]()
        self._taken, self._began = list[str](), 0.0

    def begin(self) -> None:
        """Publish the plan for the jobs, and take out whatever may be outdated."""
        shutil.rmtree(self.folder.partial, ignore_errors=True)
        self.folder.write_plan(self.plan)
        self._began = self.folder.plan_file.stat().st_mtime
        kept, written = self._outputs(self.done), self._outputs(self.records)
        doubtful = [path for path in [*written, *self._publishable()] if path not in kept]
        self._take_out(doubtful, {} if self.plan.settings.replace_cohort else written)
        self._keep(kept)

    def want(self, job: JobId) -> bool:
        """Clear the way for a job that is not done. Says whether any file was in the way."""
        self.wanted.add(job)
        return self._take_out(self.plan.outputs(job), {})

    def reconsider(self) -> None:
        """Put back the results that hold, now that more jobs have run."""
        self._put_back_what_holds()
        self.done = self._with_all_writers(self._is_done)

    def finish(self) -> None:
        """Settle what was taken out. Raises if this run's own results are outdated already."""
        holding = self._put_back_what_holds() if self.wanted or self._taken else self.done
        fresh = {job for job, record in self.records.items() if record != self._earlier.get(job)}
        if not self.wanted <= holding and all(map(_is_work, self._outputs(fresh))):
            # The run stopped before it published anything, so the folder stays as it was.
            self._keep(self._taken)
        elif self.wanted or self._taken:
            self._settle(holding)
        with suppress(OSError):
            self.folder.write_json(self.folder.digests_file, self.digests)
        if (fresh & self.wanted) - holding:
            raise InputError("An input changed while the run went on. Run the same command again.")

    def _with_all_writers(self, test: Callable[[JobId], bool]) -> set[JobId]:
        """The recorded jobs that pass a test, as do all the jobs that they read from."""

        @cache
        def passes(job: JobId) -> bool:
            is_known = job in self.records and self.plan.has_job(job)
            with suppress(OSError):
                return is_known and all(map(passes, self.plan.inputs(job).values())) and test(job)
            return False

        return set(filter(passes, self.records))

    def _holds(self, job: JobId) -> bool:
        """The inputs' digests come from their writers' records, since users may delete work/."""
        writers = self.plan.inputs(job)

        def recorded(path: str) -> str | None:
            return self.records[writers[path]].outputs[path.removeprefix(writers[path].variant)]

        def read(path: str) -> Any:
            for file in (self.folder.root / path, self.folder.held / path):
                if self.digests.of(file) == recorded(path):
                    return parsed(file, recorded(path))
            raise FileNotFoundError(path)

        return Task(self.plan, job, self.digests).holds(self.records[job], recorded, read)

    def _is_done(self, job: JobId) -> bool:
        root, outputs = self.folder.root, self._outputs([job]).items()
        return self._holds(job) and all(self.digests.of(root / p) == own for p, own in outputs)

    def _put_back_what_holds(self) -> set[JobId]:
        self.records = read_records(*self.folder.records.rglob("*.json"))
        holding = self._with_all_writers(self._holds)
        outputs, held = self._outputs(holding).items(), self.folder.held
        self._keep(path for path, own in outputs if self.digests.of(held / path) == own)
        return holding

    def _settle(self, holding: set[JobId]) -> None:
        folder, kept, written = self.folder, self._outputs(holding), self._outputs(self.records)
        self._take_out([path for path in written if path not in kept], written)
        held = {str(p.relative_to(folder.held)): p for p in folder.held.rglob("*") if p.is_file()}
        gone = (path for path in held if not (_is_work(path) or (folder.root / path).exists()))
        archive({path: held[path] for path in gone}, folder.root, self.digests)
        # What a job of this plan may yet take over stays, so that undoing an edit costs nothing.
        possible = set(filter(self.plan.has_job, self.records))
        for path in held.keys() - self._outputs(possible - holding).keys():
            held[path].unlink()
        for job in self.records.keys() - possible:
            folder.record_file(job).unlink(missing_ok=True)
        for emptied in sorted({(folder.root / path).parent for path in self._taken}, reverse=True):
            with suppress(OSError):
                emptied.rmdir()

    def _take_out(self, paths: list[str], written: dict[str, str | None]) -> bool:
        """Move results to held/. Any that is not as a job wrote it is archived at once."""
        root = self.folder.root
        present = {path: root / path for path in paths if (root / path).is_file()}
        public = (path for path in present if not _is_work(path))
        edited = (path for path in public if self.digests.of(root / path) != written.get(path))
        archive({path: root / path for path in edited}, root, self.digests)
        for path, file in present.items():
            move(file, self.folder.held / path)
        self._taken += present
        return bool(present)

    def _keep(self, paths: Iterable[str]) -> None:
        """Have these results in their places, if need be from held/."""
        for path in paths:
            place = self.folder.root / path
            with suppress(FileNotFoundError):
                if not place.exists():
                    move(self.folder.held / path, place)
                # Snakemake refuses an output older than its input, so future dates are reset.
                if place.stat().st_mtime > self._began:
                    os.utime(place)

    def _publishable(self) -> Iterator[str]:
        """Every file that a step could publish, for a folder whose records are gone."""
        stems = [] if self.records else [*map(file_stem, earlier_cohort(self.folder)[0])]
        declared = {result for step in self.plan.steps.values() for result in step.writes}
        for path in sorted(files_of(*(name for name in declared if not _is_work(name)))):
            yield from [path.replace("{scan}", s) for s in stems] if "{" in path else [path]

    def _outputs(self, jobs: Iterable[JobId]) -> dict[str, str | None]:
        """The recorded digests, by the path from the results folder."""
        outputs = ((job, self.records[job].outputs) for job in jobs)
        return {job.variant + name: own for job, each in outputs for name, own in each.items()}


def _is_work(path: str) -> bool:
    return path.startswith("work/")
