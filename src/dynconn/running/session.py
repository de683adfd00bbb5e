"""The words that the rules are written in, and what happens around a run of Snakemake."""

import atexit
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from dynconn.core.settings.loading import load_settings
from dynconn.core.steps import SELECTION, JobSize
from dynconn.core.storage.files import read_json
from dynconn.core.storage.names import files_of
from dynconn.errors import REFUSAL_MARK, InputError, refusal
from dynconn.running.engine import Workflow, WorkflowError, ancient, report
from dynconn.running.pipeline.digests import digest
from dynconn.running.pipeline.folder import Folder
from dynconn.running.pipeline.launcher import server
from dynconn.running.pipeline.ledger import Ledger
from dynconn.running.pipeline.locations import PACKAGE, ROOT, require_posix
from dynconn.running.pipeline.safety import lock, plan_run, refuse_other_cohort
from dynconn.running.plan import VARIANT, JobId, Plan

ENVIRONMENT, SCRIPT = str(ROOT / "envs" / "dynconn.yaml"), str(ROOT / "scripts" / "run_step.py")
FAR_FUTURE = 2**33
COHORT_CHECK = JobId("check_cohort")


@contextmanager
def refusing() -> Iterator[None]:
    """Snakemake shows its own kind of error without a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        problems = getattr(error, "problems", [f"{error}."])
        raise WorkflowError(refusal(InputError(*problems))) from None


class Session:
    def __init__(self, workflow: Any, config: dict[str, Any], checkpoints: Any) -> None:
        self.workflow, self.checkpoints, self.started = Workflow(workflow), checkpoints, time.time()
        with refusing():
            require_posix()
            self.plan = self._plan(config)
        self.folder = Folder(self.plan.settings.results)
        self.plugins = [each for each in self.plan.settings.DECLARED if each.is_plugin]
        self._variant = VARIANT if self.plan.variants else ""
        self._ends, self._awaits_check = ExitStack(), False
        self._selection: dict[str, Any] = {}

    def _plan(self, config: dict[str, Any]) -> Plan:
        """A cluster job takes its run's plan, since finding thousands of scans again is slow."""
        if self.workflow.is_cluster_job:
            # There is none if dynconn is a module of a workflow that has not used it yet.
            with suppress(FileNotFoundError, ValueError):
                return Folder(load_settings(config).results).read_plan()
        return plan_run(config, self.workflow.config_files)

    def reads(self, *results: str, step: str) -> Callable[[Any], list[Any]]:
        """A rule's ``input``: the files behind these names, for the job at hand."""

        def inputs(wildcards: Any) -> list[Any]:
            job = _job_of(step, wildcards)
            if step != COHORT_CHECK.step and not self.plan.steps[step].prepares_series:
                self._await_cohort_check()
            with refusing():
                paths, forcing = self._needed(self.plan.inputs(job, results)), list[str]()
                if self._ledger and job not in self._ledger.done:
                    paths += self.plan.waits_for(job)
                    if self.workflow.is_trial:
                        forcing = [self._newer_than_all.name]
                    elif job not in self._ledger.wanted and self._ledger.want(job):
                        self.workflow.forget_files()
            return [*(ancient(self._path(path)) for path in paths), *forcing]

        return inputs

    def writes(self, *results: str, step: str) -> list[str]:
        """A rule's ``output``: the files of those results that this run has a use for."""
        own, analysis = self.plan.steps[step], self.plan.owners[step]
        paths = files_of(*(result for result in results if result in self.plan.writes[step]))
        paths = paths if own.wildcard else self.plan.outputs(JobId(step))
        return [_shown(self._path(self._variant + path), analysis.title) for path in paths]

    def log_of(self, step: str) -> str:
        # A step that this run has no use for has no outputs, and so no wildcards.
        if not self.plan.writes[step]:
            return str(self.folder.log_of(JobId(step)))
        wildcard = self.plan.steps[step].wildcard
        name = f"{step}/{{{wildcard}}}" if wildcard else step
        return self._path(f"{self._variant}logs/{name}.log")

    def resources_of(self, step: str) -> dict[str, Callable[..., int]]:
        """Memory and run time, which grow with a job's input and again with each retry."""

        def scaled(estimate: Callable[[JobSize], float]) -> Callable[..., int]:
            return lambda wildcards, attempt: round(attempt * estimate(self._size(step, wildcards)))

        own = self.plan.steps[step]
        return {"mem_mb": scaled(own.memory), "runtime": scaled(own.minutes)}

    def results_of(self, analysis: str) -> Callable[[Any], list[str]]:
        """The ``input`` of the rule that builds an analysis by its name."""

        def inputs(wildcards: Any) -> list[str]:
            self._await_cohort_check()
            return [*map(self._path, self._needed(self.plan.target(analysis)))]

        return inputs

    @property
    def command(self) -> str:
        """With this Python, or with that of the rule's conda environment and only this package."""
        python = [sys.executable, "-S"]
        if self.workflow.in_conda:
            link = Path(".snakemake", "links", digest(str(PACKAGE)), PACKAGE.name).absolute()
            link.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError):
                link.symlink_to(PACKAGE)
            python = ["env", f"PYTHONPATH={link.parent}", "python"]
        line = shlex.join([*python, SCRIPT, str(self.folder.root)])
        return line.replace("{", "{{").replace("}", "}}") + " {log:q}"

    def start(self) -> None:
        if self.workflow.is_local and not self.workflow.in_conda and sys.platform == "linux":
            self._ends.enter_context(server([sys.executable, SCRIPT]))

    def finish(self) -> None:
        with refusing():
            self._ends.close()

    def refusals(self) -> list[str]:
        """Why this run's jobs refused their input."""
        logs = map(self.folder.log_of, self._ledger.wanted if self._ledger else ())
        recent = [log for log in logs if log.is_file() and log.stat().st_mtime >= self.started]
        reasons = (log.read_text("utf-8").partition(REFUSAL_MARK)[2] for log in recent)
        return [f"\n{REFUSAL_MARK}{reason}" for reason in dict.fromkeys(reasons) if reason]

    @cached_property
    def _ledger(self) -> Ledger | None:
        """Made on first use: only then does Snakemake know whether this is a real run."""
        if self.workflow.is_cluster_job:
            return None
        with refusing():
            if self.workflow.is_trial:
                return Ledger(self.plan, self.folder)
            self._ends.enter_context(lock(self.folder))
            # Unlike `onsuccess`, this also runs in a module.
            atexit.register(self.finish)
            ledger = Ledger(self.plan, self.folder)
            refuse_other_cohort(self.plan, self.folder, ledger.records.values())
            ledger.begin()
        self._ends.callback(ledger.finish)
        self._awaits_check = COHORT_CHECK in ledger.records.keys() - ledger.done
        self.workflow.set_checkpoint(self.checkpoints.check_cohort, self._awaits_check)
        self.workflow.forget_files()
        return ledger

    def _await_cohort_check(self) -> None:
        """Most edits to a sheet change little in the check's results. Planning goes on only when
        they are there, so that the jobs which they do not affect are not even started."""
        if self._ledger and self._awaits_check:
            self.checkpoints.check_cohort.get(variant="")
            self._awaits_check = False
            with refusing():
                self._ledger.reconsider()
            self.workflow.forget_files()

    @cached_property
    def _newer_than_all(self) -> Any:
        """A trial moves no file. This input makes it list a job whose outputs are outdated."""
        file = tempfile.NamedTemporaryFile(prefix="dynconn-outdated-")  # noqa: SIM115
        os.utime(file.name, (FAR_FUTURE, FAR_FUTURE))
        return file

    def _needed(self, writers: Mapping[str, JobId]) -> list[str]:
        """A job's outputs appear together, so on one machine Snakemake need wait for only one of
        them. Its work grows with the product of a job's inputs and outputs."""
        if self.workflow.is_local and not self.workflow.is_trial:
            return [*{writer: path for path, writer in writers.items()}.values()]
        return [*writers]

    def _path(self, path: str) -> str:
        return str(self.folder.root / path)

    def _size(self, step: str, wildcards: Any) -> JobSize:
        plan, job, root = self.plan, _job_of(step, wildcards), self.folder.root
        if not self._selection and (root / SELECTION).is_file():
            self._selection = read_json(root / SELECTION)
        scans, chosen = plan.scans_of(job), self._selection.get("scans", {})
        lengths = (max(chosen[n]["frames"].values()) for n in scans or chosen if n in chosen)
        is_first = plan.steps[step].prepares_series
        sources = [plan.source_of(name) for name in scans or ()] if is_first else []
        return JobSize(
            plan.settings_of(job.variant),
            frames=max(lengths, default=2),
            regions=len(self._selection.get("kept", "ab")),
            input_mb=sum(_megabytes(f"{root}/{path}") for path in plan.inputs(job)),
            source_mb=max(map(_megabytes, sources), default=0),
        )


def _job_of(step: str, wildcards: Any) -> JobId:
    part = wildcards.get("batch") or wildcards.get("scan") or ""
    return JobId(step, part, wildcards.get("variant") or "")


def _shown(path: str, category: str) -> Any:
    """Snakemake's own report shows the cohort's figures too."""
    is_shown = path.endswith(".png") and "{scan}" not in path
    return report(path, category=category, labels={"figure": Path(path).stem}) if is_shown else path


def _megabytes(path: str) -> float:
    try:
        return os.stat(path).st_size / 2**20  # noqa: PTH116
    except OSError:
        return 0
