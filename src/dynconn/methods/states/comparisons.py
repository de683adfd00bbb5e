"""The checks that are particular to the overlapping states."""

import numpy as np
import pandas as pd

from dynconn.core.job import Job
from dynconn.methods.states.measures import Thresholds, summary_measures
from dynconn.methods.states.settings import StatesSettings
from dynconn.methods.steps import courses_of
from dynconn.methods.surrogates import surrogates_of
from dynconn.statistics.checks import sweep_tests
from dynconn.statistics.comparisons import Comparisons


def compare_states(job: Job) -> None:
    """Test the summaries at other thresholds, and the distances bin by bin."""
    results, rows = job.results, []
    used = results.metadata("states/metrics")["thresholds"]
    for name, courses in courses_of(results, "states"):
        for factor in dict.fromkeys(job.settings.of(StatesSettings).sweep):
            scaled = Thresholds(**{key: factor * value for key, value in used.items()})
            found = summary_measures(courses["loadings"], scaled)
            rows.append({"scan": name, "factor": factor} | found)
    sweep = pd.DataFrame(rows).sort_values("scan", kind="stable")
    comparisons = Comparisons(job.roster, job.settings, "states")
    distances = results.table("states/distances").set_index("scan")
    results.write_table("states/sweep", sweep, thresholds=used)
    results.write_table("statistics/sweep", sweep_tests(comparisons, sweep, used))
    results.write_table("statistics/distances", comparisons.test(distances))


def compare_similarity(job: Job) -> None:
    """How like the template the scans' own states are, beside their surrogates' states."""
    # Without the copy, each scan's other arrays would stay in memory too.
    by_scan = [
        [courses["similarity"].copy(), np.mean([each["similarity"] for each in surrogates], axis=0)]
        for _, courses, surrogates in surrogates_of(job.results, "states")
    ]
    observed, phase = np.mean(by_scan, axis=0)
    by_state = {"state": np.arange(len(phase)) + 1, "observed": observed, "phase": phase}
    job.results.write_table("states/similarity", pd.DataFrame(by_state))
