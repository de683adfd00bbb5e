"""The record of what a job read and wrote, and whether it still holds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from dynconn.cohort.inputs.scan import FILE_FIELDS, Source
from dynconn.core.plugins import PLUGIN_DIGESTS
from dynconn.core.storage.files import part_of
from dynconn.running.pipeline.digests import FileDigests, digest
from dynconn.running.plan import JobId, Plan


@dataclass
class Record:
    """``inputs`` and ``outputs`` give each result's digest, by its path within its variant."""

    facts: dict[str, Any] = field(default_factory=dict)
    """All that it read but results, such as ``setting seed``. ``Task.fact`` lists the kinds."""
    inputs: dict[str, str | None] = field(default_factory=dict)
    parts: dict[str, dict[str, str]] = field(default_factory=dict)
    """For the inputs of which it read only parts, the digest of each part."""
    outputs: dict[str, str | None] = field(default_factory=dict)
    known_files: dict[str, list[Any]] = field(default_factory=dict)
    """Its ``FileDigests``, which spare later runs from reading large files again."""


class Task:
    """What a job reads and writes under the present plan, to compare with its record."""

    def __init__(self, plan: Plan, job: JobId, digests: FileDigests) -> None:
        self.plan, self.job, self.digests, self.scans = plan, job, digests, plan.scans_of(job)
        #: The path from the results folder, for each name that the step knows an input by.
        self.inputs = {path.removeprefix(job.variant): path for path in plan.inputs(job)}
        self.outputs = dict.fromkeys(path.removeprefix(job.variant) for path in plan.outputs(job))

    def fact(self, key: str) -> Any:
        """The present value of something that a job can read."""
        kind, _, name = key.partition(" ")
        match kind:
            case "setting":
                return self.plan.values_of(self.job.variant).get(name, "no such setting")
            case "sheet":
                return digest(self.sheet(*name.split()))
            case "file":
                return self.digests.of(name)
            case "plugin":
                return PLUGIN_DIGESTS.get(name)
        return digest([self.plan.code, sorted(self.inputs), list(self.outputs)])

    def sheet(self, *fields: str) -> dict[str, dict[str, Any]]:
        """The job's scans with those fields, or with all."""
        rows = {name: self.plan.rows[name] for name in self.scans or self.plan.rows}
        return {name: {key: row[key] for key in fields or row} for name, row in rows.items()}

    def holds(
        self, record: Record, digest_of: Callable[[str], str | None], read: Callable[[str], Any]
    ) -> bool:
        """Whether running the job now would give what the record says.

        ``digest_of`` gives an input's digest and ``read`` its JSON, each by the input's path.
        """

        def is_unchanged(name: str) -> bool:
            path, parts = self.inputs[name], record.parts.get(name, {})
            alike = (digest(part_of(read(path), key, self.scans)) == parts[key] for key in parts)
            return digest_of(path) == record.inputs[name] or (bool(parts) and all(alike))

        for path, state in record.known_files.items():
            self.digests.setdefault(path, state)
        facts = (self.fact(key) == before for key, before in record.facts.items())
        return "step" in record.facts and all(facts) and all(map(is_unchanged, record.inputs))


def files_named_in(row: dict[str, Any]) -> list[str]:
    """The user's files that these fields of a scan name."""
    source = Source(**row["source"]).files if "source" in row else []
    return [*source, *filter(None, map(row.get, FILE_FIELDS))]
