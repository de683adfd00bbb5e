"""Every method on real scans whose states are known: which task it is, and when it switched.

Usage: python benchmarks/known_states.py [multitask] [music]
"""

import sys

import numpy as np
import pandas as pd
from timing import DATA, show

import dynconn
from dynconn.analyses.conditions.summary import row_label

ANALYSES = ["thermodynamics", "states", "hmm", "caps", "leida", "changes", "conditions"]
CONDITIONS = {
    "multitask": {"ignore": ["instruction"]},
    # Its onsets already allow for the delay of blood flow.
    "music": {"ignore": ["discard"], "delay_seconds": 0},
}


def analysed(cohort):
    scans = pd.read_csv(DATA / cohort / "scans.tsv", sep="\t")
    series = {scan.scan: np.load(DATA / cohort / scan.path) for scan in scans.itertuples()}
    conditions = CONDITIONS[cohort] | {"events": str(DATA / cohort / "events.tsv")}
    sheet = scans.drop(columns=["path", "events"])
    return dynconn.analyse(series, sheet, analyses=ANALYSES, conditions=conditions)


def report(cohort, study):
    summary = study.table("conditions/summary")
    methods = map(study.settings.method, summary["method"])
    summary["method"] = list(map(row_label, methods, summary["score"]))
    show(f"{cohort}: each method against the known states", summary.drop(columns=["score", "p"]))

    # All scans of these cohorts have one schedule.
    stretches = study.table("conditions/schedule").drop(columns="scan").drop_duplicates()
    condition, start, end = stretches.to_numpy().T
    boundaries = ((end[:-1] + start[1:]) / 2)[condition[:-1] != condition[1:]].astype(float)
    points, scores = (study.table(f"changes/{name}") for name in ("points", "scores"))

    def near(table):
        seconds = table["frame"] * table["scan"].map(study.roster["tr"])
        return abs(seconds.to_numpy(float)[:, None] - boundaries).min(axis=1) <= 30

    found = {
        "scored share": study.table("changes/metrics")["scored_share"].mean(),
        "switches": len(boundaries) * len(study.roster),
        "change points": len(points),
        "within 30 s of one": near(points).sum(),
        "share by chance": near(scores).mean(),
    }
    show(f"{cohort}: change points", [found])


if __name__ == "__main__":
    for name in sys.argv[1:] or CONDITIONS:
        report(name, analysed(name))
