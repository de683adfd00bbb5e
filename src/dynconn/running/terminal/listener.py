"""Follows a run through Snakemake's logger interface."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rich.console import Console
from snakemake_interface_logger_plugins.common import LogEvent

from dynconn.running import engine
from dynconn.running.terminal.failures import FailedJob
from dynconn.running.terminal.progress import Meter
from dynconn.running.terminal.screen import say

COHORT_RULE = "check_cohort"
MAX_WARNINGS = 5


class Listener:
    """Moves the meter, and keeps what the closing lines need."""

    def __init__(self, console: Console, on_cohort: Callable[[], None]) -> None:
        """``on_cohort`` is called once the cohort has been checked, now or by an earlier run."""
        self.console, self.on_cohort, self.meter = console, on_cohort, Meter(console)
        self.has_begun = self.is_up_to_date = False
        #: All that Snakemake said before any job began. For ``--lint`` and its kin, that is all.
        self.preamble: list[str] = []
        self.warnings: list[str] = []
        self.errors: list[str] = []
        self.failed: dict[int, FailedJob] = {}
        self.written: set[str] = set()
        self.log: Path | None = None
        self._jobs: dict[int, dict[str, Any]] = {}

    def hear(self, record: logging.LogRecord, text: str) -> None:
        """``text`` is the record as Snakemake would print it."""
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                self.has_begun, self.log = True, engine.log_file()
                jobs = {rule: count for rule, count in fields["stats"].items() if rule != "total"}
                self.meter.plan(jobs)
                if "write_report" in jobs and COHORT_RULE not in jobs:
                    self.on_cohort()
            case LogEvent.JOB_INFO:
                self._jobs[fields["jobid"]] = fields
                self.meter.start(fields["jobid"], fields["rule_name"])
            case LogEvent.JOB_FINISHED:
                self._finish(fields["job_id"])
            case LogEvent.PROGRESS:
                self.meter.count(fields["done"], fields["total"])
            case LogEvent.JOB_ERROR:
                log = Path(fields["log"][0]).absolute() if fields["log"] else None
                self.failed[fields["jobid"]] = fields["rule_name"], log
                self.meter.end(fields["jobid"])
                self.errors.append(fields["rule_msg"] or "")
            case _:
                self._note(record, text)

    def _finish(self, number: int) -> None:
        job = self._jobs.pop(number, {})
        self.failed.pop(number, None)  # It went well on a retry.
        self.written.update(Path(path).name for path in job.get("output", ()))
        self.meter.end(number)
        # The runs of `robustness` check their cohorts too, each under a wildcard.
        if job.get("rule_name") == COHORT_RULE and not any(job["wildcards"].values()):
            self.on_cohort()

    def _note(self, record: logging.LogRecord, text: str) -> None:
        self.is_up_to_date |= engine.says_up_to_date(record)
        if record.levelno >= logging.ERROR:
            self.errors.append(text)
        elif not self.has_begun:
            self.preamble.append(text)
        elif record.levelno >= logging.WARNING and text not in self.warnings:
            self.warnings.append(text)
            if len(self.warnings) <= MAX_WARNINGS:
                say(self.console, text.strip().partition("\n")[0], "yellow")
