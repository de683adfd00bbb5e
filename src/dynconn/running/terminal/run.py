"""One run of the workflow, from the command's arguments to its last words."""

import logging
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Literal

from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings
from dynconn.errors import REFUSAL_MARK
from dynconn.running import engine
from dynconn.running.terminal.failures import STOPPED, explain
from dynconn.running.terminal.listener import Listener
from dynconn.running.terminal.progress import duration
from dynconn.running.terminal.screen import new_console, say, say_rows

REPORT = "report.html"
SIMULATED = "This cohort is simulated, with planted effects. Set `scans` to analyse your own."
INTERRUPTED = 128 + signal.SIGINT


def run_workflow(arguments: list[str], is_verbose: bool) -> int:
    """Run Snakemake in this process, so that signals reach it. Returns the exit code."""
    try:
        command = engine.Command(arguments)
        if is_verbose or command.speaks_for_itself:
            return 0 if command.run() else 1
        return Run(command).watch()
    except engine.REFUSALS as error:
        say(new_console(stderr=True), f"{REFUSAL_MARK} {error}", "red")
        return 1


class Run:
    def __init__(self, command: engine.Command) -> None:
        self.command = command
        self.console = new_console()
        self.listener = Listener(self.console, lambda: self._summarise("cohort"))
        self.is_interrupted = self.has_shown_cohort = False
        self.began = time.monotonic()

    @cached_property
    def results(self) -> Path:
        named = {key: value for key, value in self.command.config.items() if key == "results"}
        return self.command.directory / Settings(**named).results

    def _summarise(self, part: Literal["cohort", "closing"]) -> None:
        # These bring in pandas, which a dry run and a run that stops early do without.
        from dynconn.core.earlier import stored_results
        from dynconn.core.study import Study
        from dynconn.running.terminal import summary

        self.has_shown_cohort |= part == "cohort"
        # The settings are this run's, as the folder may still hold an earlier run's sidecars.
        with chdir(self.command.directory):
            study = Study(stored_results(self.results), load_settings(self.command.config))
        if study.settings.scans is None:
            say(self.console, SIMULATED, "yellow")
        say_rows(self.console, getattr(summary, part)(study))

    def watch(self) -> int:
        # On a full disk, each line that Snakemake fails to log would print a traceback.
        logging.raiseExceptions = False
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        succeeded = False
        with tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as jobs_output:
            try:
                with _stderr_of_jobs_to(jobs_output), suppress(KeyboardInterrupt):
                    succeeded = self.command.run(self.listener.hear)
            finally:
                self.listener.meter.stop()
            jobs_output.seek(0)
            stray = jobs_output.read()
        self._keep(stray)
        if not succeeded:
            self._show_failure(stray)
            return INTERRUPTED if self.is_interrupted else 1
        if self.listener.has_begun or self.listener.is_up_to_date:
            self._show_success()
        else:
            self._replay()
        return 0

    def _interrupt(self, *_: Any) -> None:
        self.is_interrupted = True
        raise KeyboardInterrupt

    def _keep(self, stray: str) -> None:
        """Add what the jobs wrote to Snakemake's log, if there is still room for it."""
        if stray and self.listener.log:
            with suppress(OSError), self.listener.log.open("a", encoding="utf-8") as log:
                log.write(f"\nWhat the jobs wrote:\n{stray}")

    def _replay(self) -> None:
        for text in filter(None, self.listener.preamble):
            say(new_console(stderr=True), text)

    def _show_failure(self, stray: str) -> None:
        heard, console = self.listener, new_console(stderr=True)
        if self.is_interrupted:
            say(console, STOPPED)
        elif not heard.has_begun and not heard.errors:
            self._replay()
        else:
            reasons = explain(list(heard.failed.values()), heard.errors, stray)
            say(console, "\n".join(reasons), "red")
            if heard.log:
                say(console, f"Snakemake's log is {heard.log}", "dim")

    def _show_success(self) -> None:
        heard, targets = self.listener, self.command.targets
        took = f"Finished in {duration(time.monotonic() - self.began)}."
        if not self.has_shown_cohort and "cohort" in targets:
            self._summarise("cohort")
        # A report that this run was not asked for may be of other settings.
        is_whole = targets <= {"all", "report"} and not self.command.stops_early
        has_report = (self.results / REPORT).is_file() and (REPORT in heard.written or is_whole)
        say(self.console, "Nothing to be done: all is up to date." if heard.is_up_to_date else took)
        if has_report:
            self._summarise("closing")
            say(self.console, f"The report is {(self.results / REPORT).resolve()}", "bold")
        else:
            say(self.console, f"The results are in {self.results.resolve()}", "bold")


@contextmanager
def _stderr_of_jobs_to(file: IO[str]) -> Iterator[None]:
    """Child processes write their errors to ``file``; this process still reaches the user."""
    sys.stderr.flush()
    with os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace") as user:
        os.dup2(file.fileno(), 2)
        try:
            with redirect_stderr(user):
                yield
        finally:
            os.dup2(user.fileno(), 2)
