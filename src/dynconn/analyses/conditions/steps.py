"""Decodes, locates and compares the conditions, in the scans and in their surrogates."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.conditions import EVALUATION
from dynconn.analyses.conditions.decoding import Decoder
from dynconn.analyses.conditions.events import schedules_of
from dynconn.analyses.conditions.schedule import Schedule
from dynconn.analyses.conditions.settings import ConditionsSettings
from dynconn.analyses.conditions.summary import summarise
from dynconn.core.contract import Courses, Method
from dynconn.core.job import Job
from dynconn.core.scans.loading import window_length
from dynconn.core.storage.tables import as_described, described_columns
from dynconn.methods.steps import fitted_model
from dynconn.methods.surrogates import surrogates_of
from dynconn.numerics.arrays import Floats
from dynconn.numerics.detection import auroc
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.factors import chosen_scans

Row = dict[str, Any]
#: With more conditions, each is compared only with the first by name.
MAX_CONDITIONS_IN_PAIRS = 8


def evaluate_methods(job: Job) -> None:
    schedules = schedules_of(job)
    decoding: list[Row] = []
    boundaries: list[Row] = []
    values = []
    for name in job.settings.methods:
        tested = MethodUnderTest(job, job.settings.method(name), schedules)
        if tested.method.over_time:
            decoding += tested.decoding_rows()
            values.append(tested.values())
        if tested.method.change_scores:
            boundaries += tested.boundary_rows()

    by_subject = _mean_over_draws("decoding", decoding, "method", "series", "subject")
    by_scan = _mean_over_draws("boundaries", boundaries, "method", "score", "series", "scan")
    subjects = by_scan["scan"].map(job.roster["subject"])
    summary = summarise(by_subject, by_scan.assign(subject=subjects))
    for name, parts in zip(EVALUATION, ([by_subject], [by_scan], [summary], values), strict=True):
        job.results.write_table(name, as_described(name, parts))


def _mean_over_draws(table: str, rows: list[Row], *keys: str) -> pd.DataFrame:
    found = pd.DataFrame(rows, columns=described_columns(f"conditions/{table}"))
    order = {name: place for place, name in enumerate(found["method"].unique())}
    means = found.groupby(list(keys), as_index=False).mean()
    return means.sort_values("method", key=lambda names: names.map(order), kind="stable")


class MethodUnderTest:
    """One method's time courses, in the scans that have a schedule."""

    def __init__(self, job: Job, method: Method, schedules: dict[str, Schedule]) -> None:
        self.job, self.method, self.schedules = job, method, schedules
        self.model = fitted_model(job.results, method)

    def versions(self) -> Iterator[tuple[str, tuple[str, int], Courses]]:
        """Each scan's time courses and then its surrogates', labelled by kind and by draw."""
        for scan, own, surrogates in surrogates_of(self.job.results, self.method.name):
            if scan in self.schedules:
                yield scan, ("observed", 0), own
                yield from ((scan, ("phase", n), each) for n, each in enumerate(surrogates))

    def window_frames(self, scan: str) -> int:
        windows = self.job.selection.windowing(self.method.name)
        return window_length(windows, self.schedules[scan].tr)

    def by_condition(self, scan: str, courses: Courses) -> dict[str, Floats]:
        """Windows × values for each condition, of the windows that lie wholly in it."""
        assert self.method.values_over_time
        values = np.asarray(self.method.values_over_time(courses, self.model), float)
        known = np.isfinite(values).all(axis=1)
        starts, values = courses["window"][known], values[known]
        windows = self.schedules[scan].windows_by_condition(starts, self.window_frames(scan))
        return {condition: values[places] for condition, places in windows.items()}

    def decoding_rows(self) -> Iterator[Row]:
        """A surrogate cohort is decoded as the real one is, by a classifier of its own."""
        conditions = sorted({name for each in self.schedules.values() for name in each.conditions})
        decoders: dict[tuple[str, int], Decoder] = defaultdict(lambda: Decoder(conditions))
        for action in (Decoder.learn, Decoder.test):
            for scan, version, courses in self.versions():
                subject = self.job.selection.scans[scan]["subject"]
                action(decoders[version], subject, self.by_condition(scan, courses))
        for (series, _), decoder in decoders.items():
            for subject, (accuracy, chance, windows) in decoder.accuracies().items():
                row = {"method": self.method.name, "series": series, "subject": subject}
                yield row | {"accuracy": accuracy, "chance": chance, "windows": windows}

    def values(self) -> pd.DataFrame:
        """The mean of each value in each scan's conditions."""
        means = defaultdict(list)
        for scan, (series, _), courses in self.versions():
            for condition, values in self.by_condition(scan, courses).items():
                means[series, scan, condition, len(values)].append(values.mean(axis=0))
        if not means:
            return pd.DataFrame()
        keys = pd.MultiIndex.from_tuples(means, names=["series", "scan", "condition", "windows"])
        wide = pd.DataFrame([np.mean(drawn, axis=0) for drawn in means.values()], keys)
        wide.columns = pd.Index(self.method.value_names(wide.shape[1]), name="feature")
        return wide.sort_index().stack().reset_index(name="value").assign(method=self.method.name)

    def boundary_rows(self) -> Iterator[Row]:
        tolerance = self.job.settings.of(ConditionsSettings).tolerance_seconds
        for scan, (series, _), courses in self.versions():
            middles = courses["window"] + self.window_frames(scan) // 2
            is_near = self.schedules[scan].near_boundary(middles, tolerance)
            frames = self.job.selection.scans[scan]["frames"][self.method.name]
            assert self.method.score_changes
            for name, score in self.method.score_changes(courses, self.job.settings).items():
                scored = np.isfinite(score)
                if np.isfinite(found := auroc(score[scored], is_near[scored])):
                    row = {"method": self.method.name, "score": name, "series": series}
                    share = scored.sum() / frames
                    yield row | {"scan": scan, "auroc": found, "chance": 0.5, "scored_share": share}


def compare_conditions(job: Job) -> None:
    tables, refused = [], {}
    values = job.results.table("conditions/values")
    values = values[values["scan"].isin(chosen_scans(job.roster, job.settings).index)]
    for (method, series), own in values.groupby(["method", "series"], sort=False):
        features = own.pivot(index=["scan", "condition"], columns="feature", values="value")
        scans, conditions = (features.index.get_level_values(level) for level in (0, 1))
        if conditions.nunique() < 2:
            refused[method] = [
                "Its windows fit wholly into only one condition of the tested scans."
            ]
            continue
        # The group tests get one row for each condition of a scan, as if it were a scan itself.
        roster = job.roster.loc[scans].assign(trial_type=conditions).reset_index(drop=True)
        features = features[own["feature"].unique()].reset_index(drop=True)
        pairs = "all" if conditions.nunique() <= MAX_CONDITIONS_IN_PAIRS else "reference"
        # The levels that the settings name are those of the whole cohort, and may be absent here.
        own_design = {"variable": "trial_type", "pairs": pairs}
        design = job.settings.statistics.model_copy(
            update=own_design | {"reference": {}, "levels": {}, "subset": {}}
        )
        tests = Comparisons(roster, job.settings.model_copy(update={"statistics": design}), method)
        tables.append(tests.test(features).assign(method=method, series=series))
        if tests.refused:
            refused[method] = sorted(set(tests.refused.values()))
    table = as_described("conditions/tests", tables)
    job.results.write_table("conditions/tests", table, refused=refused)
