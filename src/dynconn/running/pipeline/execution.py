"""Running a step's function while recording all that it reads, on disk or in memory."""

import json
import shutil
import uuid
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from dynconn.core.contract import Method
from dynconn.core.job import WHOLE_COHORT, Job
from dynconn.core.settings.model import ABOUT_THE_RUN
from dynconn.core.settings.section import Section
from dynconn.core.storage.files import part_of
from dynconn.core.storage.results import Results, Stored, opened
from dynconn.core.trace import CURRENT_TRACE, Trace, depends_on
from dynconn.errors import InputError
from dynconn.running.pipeline.digests import digest, parsed
from dynconn.running.pipeline.records import Record, Task, files_named_in


class JobResults(Results):
    """A job's own inputs and outputs. What it writes waits in ``files`` until it has finished."""

    def __init__(self, task: Task, inputs: Mapping[str, Stored], scratch: Path | None) -> None:
        """``inputs`` are by their paths from the results folder."""
        super().__init__()
        self.task, self.inputs, self.scratch = task, inputs, scratch
        self.paths = ChainMap[str, Any](self.files, task.inputs)
        self.record = Record(known_files=task.digests)
        self.step, self.analysis = task.plan.steps[task.job.step], task.plan.owners[task.job.step]
        self.settings = task.plan.settings_of(task.job.variant)
        # Taken before tracing starts, or the job would seem to read every setting.
        self.values, self.declared = task.plan.values_of(task.job.variant), self.settings.DECLARED
        sections = {id(s): f"{n}." for n, s in self.settings.walk() if isinstance(s, Section)}
        self.trace = Trace({id(self.settings): "", **sections}, lambda f: self._note(f"file {f}"))

    def stored(self, path: str) -> Stored:
        if path in self.files:
            return self.files[path]
        self._note_input(path)
        self.record.parts.pop(path, None)
        return self.inputs[self.task.inputs[path]]

    def part(self, path: str, key: str) -> Any:
        if path in self.files or path not in self.task.inputs:
            return super().part(path, key)
        found = part_of(self._json(self.task.inputs[path]), key, self.task.scans)
        if path in self.record.parts or path not in self.record.inputs:
            self._note_input(path)
            self.record.parts.setdefault(path, {})[key] = digest(found)
        return found

    def scans_in(self, path: str) -> Collection[str] | None:
        writer = self.task.plan.inputs(self.task.job).get(self.task.inputs.get(path, ""))
        return self.task.plan.scans_of(writer) if writer else None

    @contextmanager
    def create(self, path: str) -> Iterator[IO[bytes]]:
        if path not in self.task.outputs:
            raise InputError(f"The step {self.step.name} wrote {path}, which it does not declare.")
        if self.scratch:
            self.files[path] = partial = self.scratch / uuid.uuid4().hex
            with partial.open("wb") as file:
                yield file
        else:
            with super().create(path) as file:
                yield file

    def settings_used(self) -> dict[str, Any]:
        """The settings read so far, and the sections that the step's sidecars record whole."""
        own, values = self.analysis, self.values
        whole = {own.heading or own.name, own.builds_on, *own.recorded}
        # Recording a setting makes the job depend on it, and series are too slow to extract again.
        if not self.step.prepares_series:
            self.trace.settings |= {name for name in values if name.partition(".")[0] in whole}
        config: dict[str, Any] = {}
        for name in (n for n in values if n in self.trace.settings and n not in ABOUT_THE_RUN):
            *headings, key = name.split(".")
            section = config
            for heading in headings:
                section = section.setdefault(heading, {})
            section[key] = values[name]
        return config

    def take_over(self, record: Record, files: Mapping[str, Stored]) -> bool:
        """Copy an earlier job's outputs, if they are untouched and this job would repeat them."""
        if not self.task.holds(record, lambda path: self._digest(self.inputs[path]), self._json):
            return False
        if any(self._digest(files[name]) != own for name, own in record.outputs.items()):
            return False
        for name in record.outputs:
            with opened(files[name]) as source, self.create(name) as copy:
                shutil.copyfileobj(source, copy)
        self.record = record
        return True

    def run(self) -> None:
        """Run the step. Its outputs are then in ``files``, and what it read in ``record``."""
        plan, job, own = self.task.plan, self.task.job, self.analysis
        method = own.name if isinstance(own, Method) else (own.builds_on or "").strip("*")
        batch, scan = job.part or WHOLE_COHORT, ""
        if self.step.wildcard == "scan":
            batch, scan = plan.places[job.part][1], unquote(job.part)
        self._note("step")
        token = CURRENT_TRACE.set(self.trace)
        try:
            self.step.run(Job(self.settings, self, method, batch, scan, self._sheet, own.name))
        except InputError as error:
            if not (variant := plan.variants.get(job.variant)):
                raise
            context = f"Under `robustness`, with `{variant.setting}` at {variant.label}:"
            raise InputError(context, *error.problems) from error
        finally:
            CURRENT_TRACE.reset(token)
        if lacking := [path for path in self.task.outputs if path not in self.files]:
            raise InputError(f"The step {job.step} declares {lacking[0]}, and did not write it.")
        self._note(*(f"setting {name}" for name in sorted(self.trace.settings)))
        # A plugin's own jobs depend on its code, and so do those that go through all methods.
        used = self.declared if "plugins" in self.trace.settings else [own]
        self._note(*(f"plugin {each.name}" for each in used if each.is_plugin))
        self.record.outputs = {path: self._digest(self.files[path]) for path in self.task.outputs}

    def _note(self, *keys: str) -> None:
        facts = self.record.facts
        facts |= {key: self.task.fact(key) for key in keys if key not in facts}

    def _note_input(self, path: str) -> None:
        if path not in self.record.inputs:
            self.record.inputs[path] = self._digest(self.inputs[self.task.inputs[path]])

    def _sheet(self, *fields: str) -> dict[str, dict[str, Any]]:
        self._note(" ".join(["sheet", *fields]))
        rows = self.task.sheet(*fields)
        if fields:
            depends_on(*(path for row in rows.values() for path in files_named_in(row)))
        return rows

    def _digest(self, stored: Stored) -> str | None:
        return self.task.digests.of(stored) if isinstance(stored, Path) else digest(stored)

    def _json(self, path: str) -> Any:
        file = self.inputs[path]
        return parsed(file, self._digest(file)) if isinstance(file, Path) else json.loads(file)
