"""A run's jobs, and the results that each reads and writes. It imports no NumPy."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, reduce
from operator import getitem
from typing import Any, NamedTuple, Self

from dynconn.cohort.inputs.scan import FILE_FIELDS, Scan
from dynconn.core import steps as groups
from dynconn.core.contract import Analysis, Method
from dynconn.core.settings.model import Settings
from dynconn.core.settings.section import Section
from dynconn.core.settings.variants import variants_of
from dynconn.core.steps import Step
from dynconn.core.storage.names import file_stem, files_of
from dynconn.errors import InputError
from dynconn.methods.stages import stages_of
from dynconn.running.pipeline.batches import assign_batches

VARIANT = "{variant}"


class JobId(NamedTuple):
    step: str
    part: str = ""
    """Its batch, or its scan's file stem."""
    variant: str = ""
    """The folder of its variant of ``robustness``."""


def steps_of(analysis: Analysis, declared: Iterable[Analysis]) -> Iterator[Step]:
    """A method's stages, the analysis's own steps, and those that others add to it."""
    yield from stages_of(analysis) if isinstance(analysis, Method) else ()
    yield from analysis.steps
    yield from (step for other in declared for step in other.steps_for(analysis))


@dataclass
class Plan:
    settings: Settings
    rows: Mapping[str, str]
    """Each scan's fields as JSON, which a job decodes only for its own scans."""
    batches: Mapping[str, list[str]]
    extracted: Mapping[str, str]
    """By file stem, the paths of the scans whose series must first be extracted or cleaned."""
    columns: list[str]

    @classmethod
    def of(cls, settings: Settings, scans: list[Scan]) -> Self:
        rows, columns = {}, set[str]()
        for scan in sorted(scans, key=lambda scan: scan.name):
            source = {key: value for key, value in vars(scan.source).items() if value is not None}
            files = {name: [getattr(scan, name)] for name in FILE_FIELDS if getattr(scan, name)}
            row = vars(scan) | {"source": source, "files": files | {"source": scan.source.files}}
            columns |= {key for key, value in row.items() if value is not None}
            columns |= {f"source.{key}" for key in source}
            rows[scan.name] = json.dumps(row)
        images = (scan for scan in scans if scan.source.is_image or scan.source.is_raw)
        extracted = dict(sorted((file_stem(scan.name), scan.source.path) for scan in images))
        batches = assign_batches(rows, settings.scans_per_job)
        return cls(settings, rows, batches, extracted, sorted(columns))

    def __post_init__(self) -> None:
        declared = self.settings.declared.values()
        self.steps = {s.name: (s, each) for each in declared for s in steps_of(each, declared)}
        self.running = {analysis.name for analysis in self.settings.running}
        self.variants = variants_of(self.settings)
        self._values: dict[str, dict[str, Any]] = {}
        self._resolved: dict[tuple[str, str, bool], list[tuple[str, str]]] = {}

    @property
    def scan_count(self) -> int:
        return len(self.rows)

    @property
    def images(self) -> list[str]:
        return list(self.extracted.values())

    def has(self, result: str) -> bool:
        return any(
            result in step.writes and owner.name in self.running and self._writes(step, result)
            for step, owner in self.steps.values()
        )

    def writes(self, name: str) -> list[str]:
        """The results that a step writes in this run: none if the run has no use for the step."""
        step = self.steps[name][0]
        return [result for result in step.writes if self._writes(step, result)]

    def _writes(self, step: Step, result: str) -> bool:
        return bool(step.when(self) and step.writes_when.get(result, bool)(self))

    def settings_of(self, job: JobId) -> Settings:
        return self.variants[job.variant].settings if job.variant else self.settings

    def values_of(self, job: JobId) -> dict[str, Any]:
        """The job's settings as JSON has them, by their dotted names."""
        if job.variant not in self._values:
            settings = self.settings_of(job)
            config = settings.model_dump(mode="json")
            self._values[job.variant] = {
                name: reduce(getitem, name.split("."), config)
                for name, value in settings.walk()
                if not isinstance(value, Section)
            }
        return self._values[job.variant]

    @cached_property
    def places(self) -> dict[str, tuple[str, str]]:
        """For each scan's file stem, its name and its batch."""
        return {file_stem(n): (n, batch) for batch, names in self.batches.items() for n in names}

    def parts_of(self, name: str) -> list[str]:
        """The batches or scans for which a step runs when another needs all of its results."""
        step = self.steps[name][0]
        if step.wildcard == "batch":
            return list(step.batches(self) if step.batches else self.batches)
        return list(self.extracted) if step.wildcard else [""]

    def source_of(self, scan: str) -> str:
        """The path of the scan's own file."""
        return json.loads(self.rows[scan])["source"]["path"]

    def has_job(self, job: JobId) -> bool:
        if job.step not in self.steps or job.variant not in ("", *self.variants):
            return False
        is_scan = self.steps[job.step][0].wildcard == "scan"
        parts = self.places if is_scan else self.parts_of(job.step)
        return job.part in parts and bool(self.writes(job.step))

    def scans_of(self, job: JobId) -> list[str] | None:
        """The job's own scans; None if it is about the whole cohort."""
        step = self.steps[job.step][0]
        if step.wildcard != "scan":
            return self.batches[job.part] if step.wildcard and not step.batches else None
        if job.part not in self.places:
            raise InputError(f"There is no scan {job.part}. The names are in cohort/scans.tsv.")
        return [self.places[job.part][0]]

    def outputs(self, job: JobId) -> list[str]:
        """Paths from the results folder."""
        return [path for result in self.writes(job.step) for path in self._paths(result, job)]

    def _paths(self, result: str, job: JobId, reader: JobId | None = None) -> list[str]:
        stems = [job.part]
        if "{scan}" in result and not job.part:
            own = reader and self.scans_of(reader)
            stems = [file_stem(name) for name in own] if own else list(self.places)
        paths = files_of(result.replace("{batch}", job.part))
        return [job.variant + path.replace("{scan}", stem) for stem in stems for path in paths]

    def inputs(self, job: JobId, reads: Iterable[str] | None = None) -> dict[str, JobId]:
        """Each path that the job reads, and the job that writes it."""
        step, owner = self.steps[job.step]
        found: dict[str, JobId] = {}
        always = step.reads if reads is None else reads
        for pattern in (*always, *step.also_reads(self.settings_of(job))):
            variants = ["", *self.variants] if pattern.startswith(VARIANT) else [job.variant]
            sources = self.resolve(pattern.removeprefix(VARIANT), owner, bool(job.variant))
            for name, result in (each for each in sources if each[0] != job.step):
                for variant in variants:
                    for part in self._parts_read(job, name):
                        writer = JobId(name, part, self._variant_of(name, variant))
                        found |= dict.fromkeys(self._paths(result, writer, job), writer)
        return found

    def waits_for(self, job: JobId) -> dict[str, JobId]:
        """Results that must be there first, although the job does not read them.

        A mistake in the design should stop a run before any long work. And a variant's job waits
        for the main run's, whose results it takes over where its setting makes no difference.
        """
        step, first = self.steps[job.step][0], []
        if job.variant:
            first = [job._replace(variant="")]
        elif groups.SCANS[1] in step.reads and not step.is_check:
            first = self.checks
        return {self.outputs(each)[0]: each for each in first}

    @cached_property
    def checks(self) -> list[JobId]:
        running = (
            n for n, (s, own) in self.steps.items() if s.is_check and own.name in self.running
        )
        return [JobId(n, part) for n in running if self.writes(n) for part in self.parts_of(n)]

    def target(self, analysis: Analysis) -> dict[str, JobId]:
        """What building an analysis by its name gives."""
        companions = self.settings.declared_methods.values()
        tables = [t for each in companions if each.comes_with == analysis.name for t in each.tables]
        found = {self.outputs(job)[0]: job for job in self.checks if analysis.name == "cohort"}
        for pattern in (*analysis.tables, *tables, *analysis.also_builds):
            for name, result in self.resolve(pattern, analysis):
                found |= dict.fromkeys(self._paths(result, JobId(name)), JobId(name))
        return found

    def resolve(
        self, pattern: str, reader: Analysis, in_variant: bool = False
    ) -> list[tuple[str, str]]:
        """The steps and results that a name, a pattern or a group such as ``<features>`` means."""
        key = pattern, reader.name, in_variant
        if key not in self._resolved:
            own = {reader.name, reader.builds_on or reader.name}
            own |= {m.name for m in self.settings.declared_methods.values() if m.comes_with in own}
            written = self._written(self.running | own)
            self._resolved[key] = [
                (name, result)
                for member in self._members(pattern, written, in_variant)
                for result, name in written.items()
                if result == member or ("*" in member and fnmatchcase(result, member))
            ]
        return self._resolved[key]

    def _written(self, analyses: set[str]) -> dict[str, str]:
        steps = self.steps.items()
        return {r: n for n, (_, own) in steps if own.name in analyses for r in self._all_writes[n]}

    @cached_property
    def _all_writes(self) -> dict[str, list[str]]:
        return {name: self.writes(name) for name in self.steps}

    def _members(self, pattern: str, written: Iterable[str], in_variant: bool) -> list[str]:
        settings, methods = self.settings, self.settings.declared_methods
        if pattern == groups.FEATURES:
            # A variant repeats the methods, and not the extras that build on one of them.
            extras = [a for a in settings.running if in_variant and a.builds_on in methods]
            left_out = {name for analysis in extras for name in analysis.families}
            return [f.table for name, (f, _) in settings.families.items() if name not in left_out]
        if pattern == groups.METHOD_TABLES:
            return [table for name in settings.methods for table in methods[name].tables]
        if pattern not in (groups.RESULTS, groups.FIGURES):
            return [pattern]
        public = (r for r in written if not r.startswith(("work/", "report.")) and "{" not in r)
        return [r for r in public if r.startswith("figures/") == (pattern == groups.FIGURES)]

    def _parts_read(self, job: JobId, name: str) -> list[str]:
        own, writer = self.steps[job.step][0], self.steps[name][0]
        if not (own.wildcard and writer.wildcard) or own.batches != writer.batches:
            return self.parts_of(name)
        if own.wildcard == writer.wildcard:
            return [job.part]
        stems = [file_stem(scan) for scan in self.scans_of(job) or ()]
        if writer.wildcard == "batch":
            return [self.places[stem][1] for stem in stems]
        return [stem for stem in stems if stem in self.extracted]

    def _variant_of(self, name: str, variant: str) -> str:
        is_shared = variant and self.steps[name][0].prepares_series
        return "" if is_shared and not self.variants[variant].has_own_series else variant
