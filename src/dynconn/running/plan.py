"""A run's jobs, and the results that each reads and writes. It imports no NumPy."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property, reduce
from operator import getitem
from typing import Any, Literal, NamedTuple, Self

from dynconn.cohort.inputs.scan import Scan
from dynconn.core import steps as groups
from dynconn.core.contract import Analysis, Method
from dynconn.core.settings.model import Settings
from dynconn.core.settings.section import Section
from dynconn.core.settings.variants import variants_of
from dynconn.core.steps import Step
from dynconn.core.storage.names import HASH_BITS, file_stem, files_of, hash_of
from dynconn.errors import InputError
from dynconn.methods.stages import stages_of

VARIANT = "{variant}"
#: So that the largest cohorts can use a few hundred cores.
MOST_IN_BATCH = 250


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


def assign_batches(names: Iterable[str], per_job: int | Literal["auto"]) -> dict[str, list[str]]:
    """Split scans by the leading bits of a hash of their names.

    A scan keeps its batch when others are added, and the batches, read in turn, give the scans in
    one order whatever their number. Sums over the cohort therefore never depend on the batching.
    """
    ordered = sorted((hash_of(name), name) for name in names)
    if per_job == 1:
        return {f"{code:016x}": [name] for code, name in ordered}
    # The square root gives a small cohort enough jobs for the cores, and a large one not too many.
    automatic = max(math.sqrt(len(ordered)) / 4, len(ordered) / MOST_IN_BATCH, 2)
    wanted = automatic if per_job == "auto" else len(ordered) / per_job
    bits = math.ceil(math.log2(max(wanted, 1)))
    batches: dict[str, list[str]] = {}
    for code, name in ordered:
        batches.setdefault(f"{(code >> (HASH_BITS - bits)) + 1}of{2**bits}", []).append(name)
    return batches


@dataclass
class Plan:
    settings: Settings
    rows: Mapping[str, dict[str, Any]]
    """Each scan's fields, by its name."""
    code: str = ""
    """The digest of the package's code."""

    @classmethod
    def of(cls, settings: Settings, scans: Iterable[Scan], code: str = "") -> Self:
        rows = {}
        for scan in sorted(scans, key=lambda scan: scan.name):
            source = {key: value for key, value in vars(scan.source).items() if value is not None}
            rows[scan.name] = vars(scan) | {"source": source}
        return cls(settings, rows, code)

    def __post_init__(self) -> None:
        declared = self.settings.declared.values()
        owned = [(step, each) for each in declared for step in steps_of(each, declared)]
        #: By a step's name: the step, and the analysis that it belongs to.
        self.steps = {step.name: step for step, _ in owned}
        self.owners = {step.name: owner for step, owner in owned}
        self.running = {analysis.name for analysis in self.settings.running}
        self._running_steps = [step for step, owner in owned if owner.name in self.running]
        self.variants = variants_of(self.settings)
        self.scan_count = len(self.rows)
        self.batches = assign_batches(self.rows, self.settings.scans_per_job)
        sources = {name: row["source"] for name, row in self.rows.items()}
        raw = {name: each for name, each in sources.items() if each["is_image"] or each["is_raw"]}
        #: By file stem, the paths of the scans whose series must first be extracted or cleaned.
        self.extracted = dict(sorted((file_stem(name), each["path"]) for name, each in raw.items()))
        self.images: Collection[str] = self.extracted.values()
        self.columns = {f"source.{key}" for key in set().union(*sources.values())}
        self.columns |= {k for row in self.rows.values() for k in row if row[k] is not None}
        #: The results that each step writes in this run: none if the run has no use for the step.
        self.writes = {
            name: [result for result in step.writes if self._writes(step, result)]
            for name, step in self.steps.items()
        }
        # The answers never change, and a large run asks for them thousands of times.
        self.values_of, self.resolve = cache(self._values_of), cache(self._resolve)
        self._inputs_from = cache(self._find_inputs)

    def has(self, result: str) -> bool:
        return any(result in s.writes and self._writes(s, result) for s in self._running_steps)

    def _writes(self, step: Step, result: str) -> bool:
        return bool(step.when(self) and step.writes_when.get(result, bool)(self))

    def settings_of(self, variant: str) -> Settings:
        return self.variants[variant].settings if variant else self.settings

    def _values_of(self, variant: str) -> dict[str, Any]:
        """The settings as JSON has them, by their dotted names."""
        settings = self.settings_of(variant)
        config = settings.model_dump(mode="json")
        names = (name for name, value in settings.walk() if not isinstance(value, Section))
        return {name: reduce(getitem, name.split("."), config) for name in names}

    @cached_property
    def places(self) -> dict[str, tuple[str, str]]:
        """For each scan's file stem, its name and its batch."""
        return {file_stem(n): (n, batch) for batch, names in self.batches.items() for n in names}

    def parts_of(self, name: str) -> list[str]:
        """The batches or scans for which a step runs when another needs all of its results."""
        step = self.steps[name]
        if step.wildcard == "batch":
            return list(step.batches(self) if step.batches else self.batches)
        return list(self.extracted) if step.wildcard else [""]

    def source_of(self, scan: str) -> str:
        """The path of the scan's own file."""
        return self.rows[scan]["source"]["path"]

    def has_job(self, job: JobId) -> bool:
        if job.step not in self.steps or job.variant not in ("", *self.variants):
            return False
        is_scan = self.steps[job.step].wildcard == "scan"
        parts = self.places if is_scan else self.parts_of(job.step)
        return job.part in parts and bool(self.writes[job.step])

    def scans_of(self, job: JobId) -> list[str] | None:
        """The job's own scans; None if it is about the whole cohort."""
        step = self.steps[job.step]
        if step.wildcard != "scan":
            return self.batches[job.part] if step.wildcard and not step.batches else None
        if job.part not in self.places:
            raise InputError(f"There is no scan {job.part}. The names are in cohort/scans.tsv.")
        return [self.places[job.part][0]]

    def outputs(self, job: JobId) -> list[str]:
        """Paths from the results folder."""
        return [path for result in self.writes[job.step] for path in self._paths(result, job)]

    def _paths(self, result: str, job: JobId, reader: JobId | None = None) -> list[str]:
        stems = [job.part]
        if "{scan}" in result and not job.part:
            own = reader and self.scans_of(reader)
            stems = [file_stem(name) for name in own] if own else list(self.places)
        paths = files_of(result.replace("{batch}", job.part))
        return [job.variant + path.replace("{scan}", stem) for stem in stems for path in paths]

    def inputs(self, job: JobId, reads: tuple[str, ...] = ()) -> Mapping[str, JobId]:
        """Each path that the job reads, and the job that writes it."""
        return self._inputs_from(job, reads or self.steps[job.step].reads)

    def _find_inputs(self, job: JobId, reads: tuple[str, ...]) -> dict[str, JobId]:
        step, owner = self.steps[job.step], self.owners[job.step]
        found: dict[str, JobId] = {}
        for pattern in (*reads, *step.also_reads(self.settings_of(job.variant))):
            variants = ["", *self.variants] if pattern.startswith(VARIANT) else [job.variant]
            sources = self.resolve(pattern.removeprefix(VARIANT), owner.name, bool(job.variant))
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
        step, first = self.steps[job.step], []
        if job.variant:
            first = [job._replace(variant="")]
        elif groups.SCANS[1] in step.reads and not step.is_check:
            first = self.checks
        return {self.outputs(each)[0]: each for each in first}

    @cached_property
    def checks(self) -> list[JobId]:
        names = (step.name for step in self._running_steps if step.is_check)
        return [JobId(n, part) for n in names if self.writes[n] for part in self.parts_of(n)]

    def target(self, name: str) -> dict[str, JobId]:
        """What building an analysis by its name gives."""
        analysis, companions = self.settings.declared[name], self.settings.declared_methods.values()
        tables = [t for each in companions if each.comes_with == name for t in each.tables]
        found = {self.outputs(job)[0]: job for job in self.checks if name == "cohort"}
        for pattern in (*analysis.tables, *tables, *analysis.also_builds):
            for step, result in self.resolve(pattern, name, False):
                found |= dict.fromkeys(self._paths(result, JobId(step)), JobId(step))
        return found

    def _resolve(self, pattern: str, reader: str, in_variant: bool) -> list[tuple[str, str]]:
        """The steps and results that a name, a pattern or a group such as ``<features>`` means."""
        written = self._written_for(reader)
        return [
            (name, result)
            for member in self._members(pattern, written, in_variant)
            for result, name in written.items()
            if result == member or ("*" in member and fnmatchcase(result, member))
        ]

    def _written_for(self, reader: str) -> dict[str, str]:
        """The step behind each result that an analysis can read, whether or not it was chosen."""
        own = {reader, self.settings.declared[reader].builds_on or reader}
        own |= {m.name for m in self.settings.declared_methods.values() if m.comes_with in own}
        known = self.running | own
        steps = (name for name, owner in self.owners.items() if owner.name in known)
        return {result: name for name in steps for result in self.writes[name]}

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
        own, writer = self.steps[job.step], self.steps[name]
        if not (own.wildcard and writer.wildcard) or own.batches != writer.batches:
            return self.parts_of(name)
        if own.wildcard == writer.wildcard:
            return [job.part]
        stems = [file_stem(scan) for scan in self.scans_of(job) or ()]
        if writer.wildcard == "batch":
            return [self.places[stem][1] for stem in stems]
        return [stem for stem in stems if stem in self.extracted]

    def _variant_of(self, name: str, variant: str) -> str:
        is_shared = variant and self.steps[name].prepares_series
        return "" if is_shared and not self.variants[variant].has_own_series else variant
