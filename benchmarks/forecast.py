"""How long 50,000 scans of 490 frames and 53 regions would take on 200 cores.

Two smaller cohorts go to the report, and each rule's CPU time and memory are extended along the
line through the two. The estimate is Graham's bound for any scheduler that keeps the cores busy:
all work divided by the cores, plus the longest chain of jobs that wait for one another.
"""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
from scale import ANALYSES, write_cohort
from timing import jobs_of, run_workflow, show

from dynconn.running.pipeline.folder import Folder
from dynconn.running.plan import JobId

SCANS, FRAMES, CORES = 50_000, 490, 200
SMALL, LARGE = 500, 2000
#: An allowance for each cluster job to plan the workflow and load the libraries.
START_SECONDS = 15


def measure(count):
    """Each rule's CPU seconds and largest MB, and the run's plan."""
    with tempfile.TemporaryDirectory() as name:
        sheet = write_cohort(Path(name), count, FRAMES)
        # A chance finding in one of the two cohorts would bend the line, so it gets one draw.
        settings = {"states": {"parallel_from_scans": 1}, "statistics": {"finding_draws": 1}}
        run_workflow(Path(name), scans=sheet.name, analyses=ANALYSES, **settings)
        results = Path(name, "results")
        rules = jobs_of(results).groupby("rule").agg({"seconds": "sum", "MB": "max"})
        return rules, Folder(results).read_plan()


if __name__ == "__main__":
    (small, _), (large, plan) = measure(SMALL), measure(LARGE)
    rules = large + ((large - small) * (SCANS - LARGE) / (LARGE - SMALL)).clip(lower=0)
    row = next(iter(plan.rows.values()))
    whole = replace(plan, rows=dict.fromkeys(map(str, range(SCANS)), row))
    rules["jobs"] = [len(whole.parts_of(rule)) for rule in rules.index]
    rules["seconds a job"] = rules["seconds"] / rules["jobs"] + START_SECONDS

    @cache
    def chain(rule):
        """The longest chain that ends with a job of this rule."""
        job = JobId(rule, plan.parts_of(rule)[0])
        before = {each.step for each in (plan.inputs(job) | plan.waits_for(job)).values()}
        return (*max(map(chain, before), key=seconds, default=()), rule)

    def seconds(names):
        return rules.loc[list(names), "seconds a job"].sum()

    longest = max(map(chain, rules.index), key=seconds)
    work = (rules["seconds a job"] * rules["jobs"]).sum()
    show("The longest chain", rules.loc[list(longest)].drop(columns="MB").reset_index())
    single = rules.query("jobs == 1").nlargest(10, "seconds")
    show("The longest single jobs", single[["seconds", "MB"]].reset_index())
    minutes = {"work on each core": work / CORES / 60, "longest chain": seconds(longest) / 60}
    show("Minutes", pd.DataFrame([minutes | {"at most": sum(minutes.values())}]))
