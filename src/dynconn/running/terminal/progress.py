"""How far a run has come: a bar in a terminal, and a few lines in a log."""

import time
from collections import Counter
from collections.abc import Callable, Mapping

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

from dynconn.running.terminal.screen import say

#: The stages in their order, each with how its rules' names start. The longest match decides.
STAGES = {
    "Reading the scans": (
        *("simulate_", "read_", "extract_", "check_quality", "check_cohort", "plan_tests"),
    ),
    "Fitting models": ("fit_",),
    "Analysing the scans": ("",),
    "Testing": (
        *("compare_", "permute_", "predict_", "examine_", "combine_", "score_methods", "judge_"),
        *("check_measures", "plan_for_", "draw_for_", "gather_features", "gather_robustness"),
    ),
    "Drawing figures": ("draw_",),
    "Writing the report": ("write_report",),
}
STARTS = {start: stage for stage, starts in STAGES.items() for start in starts}
#: A log gets a line at each new stage, and whenever another such share of the jobs is done,
#: but never for fewer jobs than this.
LOGGED_SHARE, FEWEST_LOGGED = 0.1, 8
#: Fewer jobs than this are a poor guide to the pace.
JOBS_FOR_PACE = 3


def stage_of(rule: str) -> str | None:
    """A target, whose name is one word, only gathers and belongs to no stage."""
    return STARTS[max(filter(rule.startswith, STARTS), key=len)] if "_" in rule else None


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


class Meter:
    """Counts the jobs of a run. Stages overlap, so it names the earliest that has jobs left."""

    def __init__(self, console: Console, clock: Callable[[], float] = time.monotonic) -> None:
        self.console, self.clock, self.began = console, clock, clock()
        self.done = self.total = 0
        self.waiting: Counter[str | None] = Counter()
        self.running: dict[int, str | None] = {}
        self.logged: set[str] = set()
        self.bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description:<19}"),
            BarColumn(bar_width=20),
            TextColumn("{task.fields[status]}"),
            console=console,
            transient=True,
            refresh_per_second=4,
        )
        self.task = self.bar.add_task("", status="")

    def plan(self, jobs: Mapping[str, int]) -> None:
        """``jobs`` counts each rule's. More may come once the cohort has been checked."""
        self.began, self.total = self.clock(), sum(jobs.values())
        for rule, count in jobs.items():
            self.waiting[stage_of(rule)] += count

    def start(self, job: int, rule: str) -> None:
        self.running[job] = stage_of(rule)
        self.waiting[self.running[job]] -= 1
        self._show()
        if self.console.is_interactive and not self.bar.live.is_started:
            self.bar.start()
            # A run that is killed could not bring a hidden cursor back.
            self.console.show_cursor()

    def end(self, job: int) -> None:
        self.running.pop(job, None)

    def count(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self._show()

    def stop(self) -> None:
        if self.console.is_interactive:
            self.bar.stop()

    def _show(self) -> None:
        unfinished = {*self.running.values(), *+self.waiting}
        stage = next((stage for stage in STAGES if stage in unfinished), None)
        if stage is None:
            return
        status = f"{self.done:,} of {self.total:,} jobs"
        if JOBS_FOR_PACE <= self.done < self.total:
            left = (self.clock() - self.began) * (self.total / self.done - 1)
            status += f", about {duration(left)} left"
        self.bar.update(
            self.task, description=stage, status=status, completed=self.done, total=self.total
        )
        step = int(self.done / max(self.total * LOGGED_SHARE, FEWEST_LOGGED))
        news = {stage, str(step)} - self.logged
        if news and not self.console.is_interactive:
            self.logged |= news
            say(self.console, f"{stage}: {status}")
