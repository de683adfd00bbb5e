"""The real examples of docs/reproduction.md, each run through the workflow.

Usage: python benchmarks/reproduction.py [thermodynamics] [states] [hypotheses] [designs] [seeds]
"""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import yaml
from timing import DATA, REPOSITORY, show

import dynconn

TESTS = ["contrast", "feature", "n", "d", "d_low", "d_high", "t_plain", "t", "p", "q_primary"]
VERDICTS = ["feature", "share", "q_excess", "artefacts", "draws", "is_close", "verdict"]
RETEST = {
    "statistics": {"variable": "task", "reference": {"task": "rest"}},
    "cohort": {"match_on": "task"},
}
DESIGNS = {
    "psilocybin": {"statistics": {"variable": "drug:phase"}},
    "propofol": {
        "statistics": {"variable": "condition", "reference": {"condition": "awake"}, "pairs": "all"}
    },
    "retest": RETEST,
}
SEEDS = 5


def config_in(path):
    return yaml.safe_load((REPOSITORY / path).read_text())


@contextmanager
def runner(sheet):
    """A function that makes some tables for a config. Its runs share their results."""
    with tempfile.TemporaryDirectory() as folder:

        def run(config, *tables):
            config = config | {"scans": str(DATA / sheet)}
            if "images" in config:
                config["images"] = {"labels": str((DATA / sheet).with_name("labels.tsv"))}
            Path(folder, "config.yaml").write_text(yaml.safe_dump(config))
            command = [Path(sys.executable).with_name("dynconn"), "run", "--cores", "1"]
            targets = [f"results/{table}.tsv" for table in tables]
            done = subprocess.run([*command, *targets], cwd=folder, capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stdout + done.stderr)
            return dynconn.load(Path(folder, "results"))

        yield run


def primary_tests(study):
    return study.table("statistics/tests").dropna(subset="q_primary")


def findings(study):
    return study.table("statistics/verdicts").dropna(subset="verdict")[VERDICTS]


def thermodynamics():
    paper = config_in("config/presets/thermodynamics-paper.yaml")
    # Only the rows that the manual has.
    paper["sensitivity"] |= {"thresholds": [0.5], "alphas": [20], "alignment_alphas": [20, 100]}
    tables = {
        "events/summary": "quantile == 0.07 and site == 'all' and group != 'all'",
        "events/lag_rules": "rule == rule",
        "sensitivity/summary": "quantile == 0.07 and score == 'temperature' and group != 'all'",
        "sensitivity/alignment_summary": "window_frames == 5 and group != 'all'",
        "statistics/distributions": "p == p",
        "synthetic/variants": "n > 0",
    }
    with runner("abide/nyu.tsv") as run:
        study = run(paper, *tables)
        for name, rows in tables.items():
            show(f"NYU: {name}", study.table(name).query(rows))
    with runner("abide/scans.tsv") as run:
        config = {"analyses": ["thermodynamics", "events"]}
        study = run(config, "events/summary", "statistics/top_regions")
        rows = "quantile == 0.07 and site == 'UM_1' and score == 'temperature'"
        show("UM_1", study.table("events/summary").query(rows))
        show("Top regions", study.table("statistics/top_regions"))


def states():
    with runner("abide53/scans.tsv") as run:
        config = {"analyses": ["states"]}
        study = run(config, "statistics/surrogates", "statistics/reliability")
        show("Default covariates", primary_tests(study)[TESTS])
        tests = study.table("statistics/surrogates")
        show("Surrogates", tests[["series", "feature", "t_plain", "t"]])
        show("Reliability", study.table("statistics/reliability"))
        config["statistics"] = {"covariates": ["site", "age", "sex"]}
        show("Site, age and sex", primary_tests(run(config, "statistics/tests"))[TESTS])
        paper = config_in("config/presets/states-paper.yaml")
        show("The paper's settings", primary_tests(run(paper, "statistics/tests"))[TESTS])


def hypotheses():
    for name in ("psilocybin", "propofol", "pain"):
        with runner(f"{name}/scans.tsv") as run:
            study = run(config_in(f"examples/studies/{name}.yaml"), "statistics/verdicts")
            show(name, study.table("statistics/hypotheses"))
            more = ["detectable_d_primary", "replication_n"]
            show("Their tests", primary_tests(study)[[*TESTS, *more]])
            show("Verdicts", findings(study))


def designs():
    for name, config in DESIGNS.items():
        with runner(f"{name}/scans.tsv") as run:
            study = run(config, "statistics/verdicts", "statistics/retest")
            show(name, primary_tests(study).nsmallest(5, "q_primary")[TESTS])
            show("Verdicts", findings(study))
            show("Across sessions", study.table("statistics/retest"))


def seeds():
    with runner("retest/scans.tsv") as run:
        studies = (run(RETEST | {"seed": seed}, "statistics/verdicts") for seed in range(SEEDS))
        found = pd.concat(findings(each).assign(seed=seed) for seed, each in enumerate(studies))
    show("retest under other seeds", found.sort_values("feature", kind="stable"))


if __name__ == "__main__":
    parts = {each.__name__: each for each in (thermodynamics, states, hypotheses, designs, seeds)}
    for part in sys.argv[1:] or parts:
        parts[part]()
