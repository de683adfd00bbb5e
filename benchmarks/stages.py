"""From files to the report, beside the last release. Name cohorts to run only those.

The ratio is of CPU time, for the same `analyses` under each version's own defaults.
"""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd
from scale import ANALYSES, write_cohort
from timing import DATA, REPOSITORY, jobs_of, run_workflow, show

RELEASE = "995540b"
COHORTS = ("abide", "abide53", "5805")
#: A small study that calls the same compiled code, so that no timed run has to compile it.
WARM_UP = {"simulation": {"scans_per_group": 6, "regions": 110}, "analyses": ANALYSES}


def measure(config, **version):
    """What the run used, and its CPU seconds by rule."""
    with tempfile.TemporaryDirectory() as name:
        wall, cpu, memory = run_workflow(Path(name), **version, **config)
        rules = jobs_of(Path(name, "results")).groupby("rule")["seconds"].sum()
        again, _, _ = run_workflow(Path(name), **version, **config)
    rules["outside the jobs"] = cpu - rules.sum()
    return {"wall s": wall, "CPU s": cpu, "MB": memory, "rerun s": again}, rules


def main(cohorts, folder):
    archive = subprocess.check_output(["git", "-C", REPOSITORY, "archive", RELEASE])
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder / RELEASE, filter="data")
    # An installed package has its bytecode, so both versions get theirs.
    for source in (folder / RELEASE / "src", REPOSITORY / "src"):
        compileall.compile_dir(source, quiet=1)
    environment = os.environ | {"PYTHONPATH": str(folder / RELEASE / "src")}
    versions = {RELEASE: {"environment": environment, "module": "dynconn.cli"}, "today": {}}
    for version in versions.values():
        measure(WARM_UP, **version)
    for cohort in cohorts:
        sheet = (
            write_cohort(folder, int(cohort)) if cohort.isdigit() else DATA / cohort / "scans.tsv"
        )
        config = {"scans": str(sheet), "analyses": ANALYSES}
        runs = {name: measure(config, **version) for name, version in versions.items()}
        table = pd.DataFrame({name: used for name, (used, _) in runs.items()}).T
        table["share"] = table["CPU s"] / table.loc[RELEASE, "CPU s"]
        show(f"From files to the report: {cohort}", table.reset_index(names="version"))
        show("Today's CPU seconds", runs["today"][1].nlargest(15).reset_index())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1:] or COHORTS, Path(temporary))
