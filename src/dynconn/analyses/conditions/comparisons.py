"""Tests of each method's values between the conditions, within subjects."""

from dynconn.core.job import Job
from dynconn.core.storage.tables import as_described
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.factors import chosen_scans

#: With more conditions, each is compared only with the first by name.
MAX_CONDITIONS_IN_PAIRS = 8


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
