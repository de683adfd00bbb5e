"""What a method, or any other analysis, declares about itself.

A declaration is read whenever a run is planned, so it imports no NumPy. It names its functions
through ``deferred_imports``.
"""

import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dynconn.core.settings.section import Section
from dynconn.core.steps import RESULTS, JobSize, Step

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from dynconn.core.anatomy import EdgeStates, RegionStates
    from dynconn.core.blocks import Block
    from dynconn.core.earlier import EarlierModel
    from dynconn.core.job import Job
    from dynconn.core.scans.loading import ScanSeries
    from dynconn.core.settings.model import Settings
    from dynconn.core.storage.results import Results
    from dynconn.core.study import Study
    from dynconn.numerics.arrays import Floats

#: What was fitted to the cohort: arrays, numbers and text by name.
Model = dict[str, Any]
#: A scan's time courses, and whatever else a method finds in it, as arrays by name.
#: ``window`` holds the first frame of each row of values.
Courses = dict[str, Any]
#: Each call reads all scans again, one at a time and always in the same order.
ScanStream = Callable[[], Iterable["ScanSeries"]]
CourseStream = Callable[[], Iterator[tuple[str, Courses]]]
Drawing = Callable[["Study"], "Figure"]
Sentences = Callable[["Study"], Iterable[str]]

#: In the order of the report. ``running/built_in.py`` fills it, since the core names no analysis.
#: Only a run's ``Settings`` know its plugins.
BUILT_IN: list["Analysis"] = []

MAX_REGIONS = 1200
MAX_WINDOWS = 10_000
MAX_WINDOW_VALUES = 10**9


@dataclass(frozen=True)
class Measure:
    """A feature in words. Each ``#`` in the label stands for a number in the feature's name."""

    label: str
    meaning: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Family:
    """Features that are tested together, with the false discovery rate controlled among them."""

    label: str
    table: str
    measures: Mapping[str, Measure]
    """The tested columns, with ``#`` for a number and ``*`` for any column."""
    reshape: Callable[["DataFrame"], "DataFrame"] | None = None
    """Turns the table, indexed by scan, into scans × features where it is not so already."""
    is_by_method: bool = False
    """Its features are named after methods, whose titles stand for ``*`` in a label."""

    def measure(self, feature: str) -> Measure | None:
        """The measure that a column of the table is, if it is tested."""
        return measure_among(self.measures, feature)


def measure_among(known: Mapping[str, Measure], name: str) -> Measure | None:
    """The measure of this name, or of its form with ``#`` for each number, or else ``*``."""
    if name in known:
        return known[name]
    if found := known.get(re.sub(r"\d+", "#", name)):
        numbers = iter(re.findall(r"\d+", name))
        return replace(found, label=re.sub("#", lambda _: next(numbers), found.label))
    found = known.get("*")
    return found and replace(found, label=found.label.replace("*", name))


@dataclass(frozen=True)
class Windowing:
    """How a method cuts a scan into windows. By default each frame is a window."""

    fewest: int
    """A scan with fewer usable windows is excluded."""
    frames: int = 1
    seconds: float | None = None
    """The window's length, where it is not the same number of ``frames`` at every TR."""
    step: int = 1
    most: int | None = None
    """A scan is read no further than this many windows."""
    setting: str | None = None
    """The setting that gives the length, to name in messages."""


@dataclass(frozen=True)
class Size:
    """The cohort's regions, and the scan from which a method gets the most windows."""

    regions: int
    windows: int
    scan: str

    def too_many_regions(self, analysis: str) -> str | None:
        """The error message, if there are too many regions to keep a value for every edge."""
        if self.regions <= MAX_REGIONS:
            return None
        return (
            f"The scans have {self.regions:,} regions, and `{analysis}` is limited to "
            f"{MAX_REGIONS:,}. Use a coarser atlas, or take `{analysis}` out of `analyses`."
        )

    def too_large_to_hold(self, analysis: str, remedy: str) -> str | None:
        """The error message, if one scan's windows × edges are too many to hold in memory."""
        allowed = min(MAX_WINDOWS, MAX_WINDOW_VALUES // math.comb(self.regions, 2))
        if self.windows <= allowed:
            return None
        return (
            f"Scan {self.scan} has {self.windows:,} windows, and at {self.regions} regions "
            f"`{analysis}` is limited to {allowed:,}. {remedy}, or split the scan into runs."
        )


def by_name(*drawings: Drawing) -> dict[str, Drawing]:
    """Figures that are named after their functions."""
    return {drawing.__name__: drawing for drawing in drawings}


def _declaring_module() -> str:
    # The dataclass's `__init__` calls this, and the declaration calls that.
    return sys._getframe(2).f_globals["__name__"]


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """A part of a run, with its own settings, steps, figures and section of the report."""

    name: str
    package: str = field(default_factory=_declaring_module)
    """The folder's ``__name__``, if it is declared elsewhere. That folder's ``columns.yaml`` and
    ``references.yaml`` are read."""
    title: str
    description: str

    settings: type[Section] | None = None
    heading: str | None = None
    """The heading of its settings in a config, if that is not its name."""
    recorded: tuple[str, ...] = ()
    """Other headings whose settings its tables' sidecars record, because figures need them."""
    problems: Callable[["Settings"], Iterable[str]] = lambda settings: ()
    """What is wrong with the settings of a run that has it. Asked before any scan is read."""
    limit: Callable[["Settings", Size], str | None] = lambda settings, size: None
    """The error message, if the cohort is too large for it."""

    is_default: bool = False
    when: Callable[["Settings"], Any] | None = None
    """For an analysis that is not chosen in ``analyses``: whether these settings make it run."""
    is_also_named: bool = False
    """Naming it in ``analyses`` is allowed, although only ``when`` decides whether it runs."""
    builds_on: str | None = None
    """The method whose results it needs, or ``*`` for whichever methods are chosen."""
    steps: tuple[Step, ...] = ()
    steps_for: Callable[["Analysis"], Iterable[Step]] = lambda other: ()
    """The steps that it adds to each other analysis, such as a check of every method."""
    tables: tuple[str, ...] = ()
    """The tables that running it by name builds. The first shows that a folder has its results."""
    also_builds: tuple[str, ...] = ()
    """Any other results that running it by name builds, named as in ``Step.reads``."""
    families: Mapping[str, Family] = field(default_factory=dict)

    figures: Mapping[str, Drawing] = field(default_factory=dict)
    figure_needs: Mapping[str, Callable[["Settings"], Any] | str] = field(default_factory=dict)
    """For figures that are not always drawn: a condition, or the result that must be there."""
    figure_reads: tuple[str, ...] = (RESULTS,)
    """What its figures are drawn from, if they need not wait for all results."""
    section: Callable[["Study"], Iterable["Block"]] | None = None
    """Its part of the report. Figures that this does not place follow it."""
    methods_text: Sentences | None = None
    results_text: Sentences | None = None
    """Its paragraphs for a paper."""
    findings: Sentences | None = None
    """Its sentences among the findings at the top of the report."""
    anatomy: Callable[["Study"], "EdgeStates | RegionStates"] | None = None
    """Its states, to be described by their regions, connections and domains."""

    @property
    def can_be_named(self) -> bool:
        return self.when is None or self.is_also_named

    @property
    def is_plugin(self) -> bool:
        return not any(self is each for each in BUILT_IN)

    @property
    def folder(self) -> Path:
        return Path(str(sys.modules[self.package].__file__)).parent

    def has_figure(self, name: str, settings: "Settings", has: Callable[[str], bool]) -> bool:
        need = self.figure_needs.get(name, bool)
        return has(need) if isinstance(need, str) else bool(need(settings))


@dataclass(frozen=True, kw_only=True)
class Method(Analysis):
    """An analysis that turns each scan into values over time, and those into features."""

    windows: Callable[["Settings"], Windowing]
    fit: Callable[[ScanStream, "Settings"], Model] | None = None
    transform: Callable[["ScanSeries", Model, "Settings"], Courses]
    """One scan's time courses. It is also given the scan's surrogates and halves."""
    summarise: Callable[[Courses, Model, "Settings"], Mapping[str, float]]
    """The scan's primary features."""
    summary: str = ""
    """The family that ``summarise`` gives, by default the first. It is primary, and checked on
    surrogates and halves."""
    summary_fields: tuple[str, ...] | None = None
    """The arrays that ``summarise`` needs, if not all. Only these are kept of each surrogate."""
    write: Callable[["Results", CourseStream, Model, "Settings"], None] | None = None
    """Publishes ``tables``. Without it, the summary family's table is the only one."""
    read_model: Callable[["Results"], Model] | None = None
    """The model in a run's published files, with whatever ``write`` added, such as thresholds."""
    model_file: Callable[["Settings"], str | None] = lambda settings: None
    """The file that its model comes from, if a setting can name one."""
    given_model: Callable[["Settings"], "EarlierModel"] | None = None
    """The regions and windows that a cohort needs if that file's model is to be applied."""
    fit_reads: tuple[str, ...] = ()
    fit_step: Callable[["Job"], Model] | None = None
    """Replaces ``fit`` where other steps do part of the fitting and write ``fit_reads``."""

    is_baseline: bool = False
    """It is only there for comparison: its tests are not primary, and it has no surrogates."""
    is_timing: bool = False
    """Surrogates keep what it measures, so it has none, and it is never called dynamics."""
    comes_with: str | None = None
    """Choosing that method runs this one too, without its checks. Both have the same windows."""
    families_that_come: tuple[str, ...] = ()
    """The families to test when this method runs only because ``comes_with`` was chosen."""
    splits_courses: bool = False
    """Each window is computed by itself, so a half scan's values are cut from the whole scan's."""

    over_time: Mapping[str, Measure] = field(default_factory=dict)
    """The columns of ``values_over_time``, in order, with ``#`` numbering all of them."""
    values_over_time: Callable[[Courses, Model], "Floats"] | None = None
    """Windows × values, for known conditions, films and continuous measures."""
    change_scores: Mapping[str, str] = field(default_factory=dict)
    """The label of each score that ``score_changes`` gives."""
    score_changes: Callable[[Courses, "Settings"], Mapping[str, "Floats"]] | None = None
    cells: str | None = None
    """The name of its table of edge-by-edge tests, under ``statistics/``."""
    edge_maps: Callable[["ScanSeries", Courses, Model, "Settings"], "Floats"] | None = None
    """A scan's maps × edges, for those tests."""
    maps_are_by_edge: bool = False
    """Given the time courses, an edge's values depend on its two regions alone. ``edge_maps`` may
    then be handed a scan with only some of its regions, so a large cohort's tests can be split."""
    state_count: Callable[["Settings"], int | None] | None = None
    """How many states it will have, or None if only fitting tells."""
    state_maps: Callable[[Model], "Floats"] | None = None
    """States × regions, or states × edges."""
    scan_figure: Callable[["ScanSeries", Courses, "Settings"], "Figure"] | None = None
    fit_memory: Callable[[JobSize], float] = lambda size: 1500
    transform_memory: Callable[[JobSize], float] = lambda size: 600
    """Peak memory in MB."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", self.summary or next(iter(self.families), ""))

    @property
    def summary_family(self) -> Family:
        return self.families[self.summary]

    @property
    def measures(self) -> Mapping[str, Measure]:
        return self.summary_family.measures

    def is_given(self, settings: "Settings") -> bool:
        """Whether its model comes from a file, in place of being fitted to this cohort."""
        return bool(self.model_file(settings))

    def value_names(self, count: int) -> list[str]:
        """The names of its ``count`` values over time or, if it has none, of its change scores."""
        numbered = count - len(self.over_time) + 1
        return [
            name.replace("#", str(number + 1))
            for name in self.over_time or self.change_scores
            for number in range(numbered if "#" in name else 1)
        ]
