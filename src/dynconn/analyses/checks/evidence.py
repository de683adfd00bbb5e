"""Which findings need further surrogates, and the verdicts that all the surrogates give."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from dynconn.analyses.checks import CLOSE, FINDINGS
from dynconn.analyses.checks.drawing import Plan
from dynconn.analyses.group_tests.steps import comparisons_of, write_statistics
from dynconn.core import SIGNIFICANT
from dynconn.core.contract import Method
from dynconn.core.features import family_values
from dynconn.core.job import Job
from dynconn.core.settings.model import Settings
from dynconn.core.storage.tables import described_columns
from dynconn.numerics.arrays import Floats
from dynconn.numerics.artefacts import INDICES
from dynconn.statistics.checks import versions_of
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.verdicts import TIMING, artefact_tests, surrogate_tests, verdicts

#: Further surrogates for every finding.
FEWEST_FURTHER = 6


def plan_for_findings(job: Job) -> None:
    statistics, tests = job.settings.statistics, _tests_to_check(job)
    first = statistics.surrogate_draws
    stop = first + min(max(FEWEST_FURTHER, first), statistics.finding_draws)
    plan: Plan = {}
    for (name, family), rows in tests.dropna(subset="q_primary").groupby(["method", "family"]):
        method = _method_of(job.settings, family)
        if method and _has_surrogates(method, family) and rows["q_primary"].min() < SIGNIFICANT:
            features = list(dict.fromkeys(tests.loc[tests["family"] == family, "feature"]))
            own = plan.setdefault(name, {"first": first, "stop": stop, "families": {}})
            own["families"][family] = features
    job.results.write_metadata(f"work/{FINDINGS}", plan)


def plan_for_close_verdicts(job: Job) -> None:
    """A method with a close verdict gets all the surrogates that the settings allow."""
    most, plan = job.settings.statistics.finding_draws, {}
    if earlier := job.results.metadata(f"work/{FINDINGS}"):
        found = SurrogateEvidence(job, [FINDINGS]).verdicts()
        for name, own in earlier.items():
            stop = own["first"] + most
            if stop > own["stop"] and found.loc[found["method"] == name, "is_close"].any():
                plan[name] = own | {"first": own["stop"], "stop": stop}
    job.results.write_metadata(f"work/{CLOSE}", plan)


def judge_findings(job: Job) -> None:
    evidence = SurrogateEvidence(job, [FINDINGS, CLOSE])
    write_statistics(job, "surrogates", evidence.surrogate_tests)
    write_statistics(job, "artefacts", evidence.artefact_tests)
    write_statistics(job, "verdicts", evidence.verdicts())


class SurrogateEvidence:
    """The tests on every surrogate so far: those that all scans get, and these further rounds."""

    def __init__(self, job: Job, rounds: list[str]) -> None:
        self.job, self.tests = job, _tests_to_check(job)
        self.comparisons = comparisons_of(job)
        self.features: dict[str, list[str]] = {}
        """The features that the further rounds measured, by family."""
        self.drawn: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
        """By family and scan, each further draw's features."""
        self.excess: dict[str, dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
        """By method and scan, its artefact indices less each further draw's."""
        self.edges: dict[str, dict[str, Floats]] = defaultdict(dict)
        """By family and scan, the scan's own values of single edges."""
        for further in rounds:
            for own in job.results.metadata(f"work/{further}").values():
                self.features |= own["families"]
            for scan, by_method in job.results.batches(further):
                for method, found in by_method.items():
                    self.excess[method][scan].append(found["artefacts"])
                    for family, values in found["families"].items():
                        self.drawn[family][scan].append(values)
                    for family, values in found["observed"].items():
                        self.edges[family][scan] = values

    def verdicts(self) -> pd.DataFrame:
        primary = self.tests.dropna(subset="q_primary")
        draws = primary["family"].map(self._draws).astype(int)
        found = verdicts(primary.assign(draws=draws), self.surrogate_tests, self.artefact_tests)
        timing = [name for name, m in self.job.settings.declared_methods.items() if m.is_timing]
        found.loc[found["method"].isin(timing) & found["verdict"].notna(), "verdict"] = TIMING
        return found

    @cached_property
    def surrogate_tests(self) -> pd.DataFrame:
        tables = []
        for (method, family), tests in self.tests.groupby(["method", "family"], sort=False):
            tables.append(tests.assign(series="observed"))
            if self._draws(family):
                phase = self._phase(method, family).filter(tests["feature"].unique())
                found = surrogate_tests(self._comparisons_of(method), self._observed(family), phase)
                found = tests[["method", "family", "contrast", "feature"]].merge(found)
                tables.append(found.sort_values("series", ascending=False, kind="stable"))
        return _stacked(tables, "surrogates")

    @cached_property
    def artefact_tests(self) -> pd.DataFrame:
        tables = [
            artefact_tests(self._comparisons_of(method), _by_scan(excess, list(INDICES))[0]).assign(
                method=method
            )
            for method, excess in self.excess.items()
        ]
        return _stacked(tables, "artefacts")

    def _comparisons_of(self, method: str) -> Comparisons:
        """A method that only comes with another is tested under that one's model."""
        other = self.job.settings.declared_methods[method].comes_with
        return self.comparisons[method if method in self.comparisons else str(other)]

    def _observed(self, family: str) -> pd.DataFrame:
        if family in self.edges:
            return pd.DataFrame(self.edges[family], self.features[family]).T.astype(float)
        return family_values(self.job.results, self.job.settings.families[family][0]).astype(float)

    def _first_draws(self, family: str) -> int:
        """The surrogates that every scan gets measure only the tested methods' summaries."""
        settings = self.job.settings
        method = _method_of(settings, family)
        if method and method.name in settings.tested_methods and family == method.summary:
            return settings.statistics.surrogate_draws * _has_surrogates(method, family)
        return 0

    def _draws(self, family: str) -> int:
        further = next(iter(self.drawn.get(family, {}).values()), [])
        return self._first_draws(family) + sum(map(len, further))

    def _phase(self, method: str, family: str) -> pd.DataFrame:
        """Scans × features: the mean over all the surrogates that have a value."""
        first = self._first_draws(family)
        early = versions_of(self.job.results.table(f"{method}/checks"))["phase"] if first else None
        if family not in self.drawn:
            return early
        means, counts = _by_scan(self.drawn[family], self.features[family])
        if early is None:
            return means
        early = early.reindex_like(means)
        total = first * early.fillna(0) + counts * means.fillna(0)
        return total / (first * early.notna() + counts)


def _tests_to_check(job: Job) -> pd.DataFrame:
    """The primary tests and those of the tested methods' summaries, each with its ``method``."""
    settings, tests = job.settings, job.results.table("statistics/tests")
    summaries = [settings.declared_methods[name].summary for name in settings.tested_methods]
    tests = tests[tests["family"].isin(summaries) | tests["q_primary"].notna()]
    methods = {
        family: own.name if (own := _method_of(settings, family)) else settings.families[family][1]
        for family in set(tests["family"])
    }
    return tests.assign(method=tests["family"].map(methods))


def _method_of(settings: Settings, family: str) -> Method | None:
    methods = settings.declared_methods.values()
    return next((each for each in methods if family in (*each.families, each.cells)), None)


def _has_surrogates(method: Method, family: str) -> bool:
    if method.is_baseline or method.is_timing:
        return False
    if family in (method.summary, method.cells):
        return True
    return bool(method.write) and method.families[family].table in method.tables


def _by_scan(
    drawn: dict[str, list[Floats]], columns: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each scan's mean over the draws that have a value, and their number."""
    values = np.array([np.vstack(rounds) for rounds in drawn.values()], float)
    totals = pd.DataFrame(np.nansum(values, axis=1), list(drawn), columns)
    counts = pd.DataFrame(np.isfinite(values).sum(axis=1), list(drawn), columns)
    return totals / counts, counts


def _stacked(tables: list[pd.DataFrame], name: str) -> pd.DataFrame:
    columns = described_columns(f"statistics/{name}")
    filled = [table.filter(columns).dropna(axis=1, how="all") for table in tables if len(table)]
    whole = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    return whole.reindex(columns=columns)
