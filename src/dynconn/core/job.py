"""What a step is handed, whether a rule runs it or ``dynconn.analyse`` does."""

import logging
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from dynconn.core.contract import Method
from dynconn.core.scans.loading import ScanSeries, load_scans, read_selection
from dynconn.core.scans.selection import Selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

PROGRESS_SECONDS = 20
WHOLE_COHORT = "1of1"

Item = TypeVar("Item")
logger = logging.getLogger("dynconn")


@dataclass(frozen=True)
class Job:
    settings: Settings
    results: Results
    """Only those that the step reads and writes."""
    analysis: str = ""
    """The method whose scans the step reads, if it serves one method."""
    batch: str = WHOLE_COHORT
    scan: str = ""
    """The scan's name, in a step that is about one."""
    sheet: Callable[..., dict[str, dict[str, Any]]] = lambda *fields: {}
    """``sheet(*fields)`` gives those fields of each of the job's scans, as the sheet lists them.
    The job then depends on the files that they name. ``sheet()`` gives all fields, and no files."""
    owner: str = ""
    """The analysis that the step belongs to."""

    @property
    def method(self) -> Method:
        return self.settings.method(self.analysis)

    @cached_property
    def selection(self) -> Selection:
        return read_selection(self.results, self.analysis)

    @cached_property
    def roster(self) -> "pd.DataFrame":
        """The included scans and what is known of them, indexed by scan."""
        from dynconn.core.scans.roster import read_roster

        return read_roster(self.results)

    def scans(self, only: Container[str] | None = None, method: str = "") -> Iterator[ScanSeries]:
        """The included scans among the job's series, cut to the length that a method reads."""
        method = method or self.analysis or self.settings.methods[0]
        return self.progress(load_scans(self.results, self.selection, method, only))

    def requested_scan(self) -> ScanSeries:
        for scan in self.scans(only={self.scan}):
            return scan
        raise InputError(f"Scan {self.scan} was excluded. The reason is in cohort/scans.tsv.")

    def analyse_scans(self, stage: str, analyse: Callable[[ScanSeries], Mapping[str, Any]]) -> None:
        """Store what ``analyse`` finds in each of the job's scans as its batch of a stage."""

        def findings() -> Iterator[tuple[str, Mapping[str, Any]]]:
            for scan in self.scans():
                try:
                    yield scan.name, analyse(scan)
                except InputError as error:
                    raise InputError(f"Scan {scan.name}: {error}") from None

        self.results.write_batch(stage, self.batch, findings())

    def progress(self, items: Iterable[Item], unit: str = "scans") -> Iterator[Item]:
        """Pass the items on, and log now and then how far a long job has come."""
        last = time.monotonic()
        for done, item in enumerate(items):
            if time.monotonic() - last > PROGRESS_SECONDS:
                logger.info("%s: %d %s done", self.analysis or "dynconn", done, unit)
                last = time.monotonic()
            yield item
