"""A step of a run: its function, and the results that it reads and writes.

The order of the steps follows from those results alone. Snakemake's rules are generated from these
declarations, and ``dynconn.analyse`` runs the same ones.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from dynconn.core.job import Job
    from dynconn.core.settings.model import Settings

SELECTION = "work/cohort/selection.json"
ROSTER = "cohort/roster"
#: What ``Job.scans`` needs.
SCANS = (SELECTION, "work/series/{batch}.zip")

#: The table of every tested family.
FEATURES = "<features>"
#: The tables and models that the running methods publish.
METHOD_TABLES = "<method tables>"
#: All that the running analyses publish, but for figures and single scans' files.
RESULTS = "<results>"
FIGURES = "<figures>"
GROUPS = (FEATURES, METHOD_TABLES, RESULTS, FIGURES)


def model_of(method: str) -> str:
    return f"work/{method}/model/model.zip"


def courses_of(method: str) -> str:
    return f"work/{method}/courses/{{batch}}.zip"


class Outline(Protocol):
    """What is known of a run before any scan is read."""

    settings: "Settings"
    scan_count: int
    images: Collection[str]
    """The paths of the scans whose series must first be extracted, or cleaned."""
    columns: set[str]
    """The fields that any scan has a value for, such as ``events`` or ``source.confounds``."""

    def has(self, result: str) -> bool:
        """Whether a step of a running analysis writes this result."""


@dataclass(frozen=True)
class JobSize:
    """What a job's memory and run time are estimated from."""

    settings: "Settings"
    frames: int
    """Of its longest scan."""
    regions: int
    input_mb: float
    """All the results that it reads."""
    source_mb: float
    """The largest of its scans' own files."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """Results are named by their path under ``results``; a name without a suffix is a table.

    A step runs once for each batch of scans if every name that it writes holds ``{batch}``, and
    once for each scan if every name holds ``{scan}``. In what a step reads, these stand for the
    job's own batch or scan, and for all of them in a step that runs once. ``*`` matches any text.
    A result is left out of what is read if its analysis does not run.
    """

    run: Callable[["Job"], None]
    name: str = ""
    """Also the name of its rule. By default it is that of its function."""
    about: str
    reads: tuple[str, ...] = ()
    """``{variant}`` before a name means the main run's result and each of ``robustness``'s."""
    also_reads: Callable[["Settings"], Iterable[str]] = lambda settings: ()
    """What it reads only under some settings."""
    writes: tuple[str, ...]
    when: Callable[[Outline], Any] = lambda run: True
    writes_when: Mapping[str, Callable[[Outline], Any]] = field(default_factory=dict)
    """For each result that is not always written, the condition for writing it."""
    batches: Callable[[Outline], Iterable[str]] | None = None
    """The values of ``{batch}``, if its work is not split by scans."""
    is_check: bool = False
    """It is quick and may refuse the run, so the steps that analyse scans wait for it."""
    prepares_series: bool = False
    """It comes before the cohort check. Most variants of ``robustness`` reuse its results, and its
    sidecars record only the settings that it reads."""
    memory: Callable[[JobSize], float] = lambda size: 600 + 4 * size.input_mb
    """In MB."""
    minutes: Callable[[JobSize], float] = lambda size: 10 + 0.05 * size.input_mb

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name or self.run.__name__)

    @property
    def wildcard(self) -> str | None:
        """``batch`` or ``scan`` if the step has a job for each."""
        for name in ("batch", "scan"):
            if all(f"{{{name}}}" in result for result in self.writes):
                return name
        return None
