"""From files to the report for thousands of scans of 137 frames and 53 regions.

The scans are phase surrogates of real ones, in five groups. Name counts to run only those.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import DATA, jobs_of, run_workflow, show

from dynconn.numerics.connectivity.surrogates import phase_surrogate

ANALYSES = ["thermodynamics", "events", "states", "static", "prediction"]
GROUPS = {"control": 3135, "SCZ": 1302, "ASD": 796, "BPD": 294, "MDD": 278}
FRAMES = 115 + 22


def write_cohort(folder, count, frames=FRAMES):
    """Returns the path of its sheet. Longer scans are made from several real ones."""
    rng = np.random.default_rng(0)
    real = pd.read_table(DATA / "abide53" / "scans.tsv").query("tr == 2")
    series = {path: np.load(DATA / "abide53" / path)[:FRAMES] for path in real["path"]}
    sheet = real[[len(series[path]) == FRAMES for path in real["path"]]].sample(
        count, replace=True, random_state=0
    )
    sources = [series[path] for path in sheet["path"]]
    for number in range(count):
        joined = np.vstack([sources[number - k] for k in range(-(-frames // FRAMES))])[:frames]
        np.save(folder / f"{number}.npy", phase_surrogate(joined, rng).astype(np.float32))
    groups = rng.choice(list(GROUPS), count, p=np.array(list(GROUPS.values())) / 5805)
    sheet = sheet.assign(scan=range(count), path=[f"{n}.npy" for n in range(count)], group=groups)
    sheet.to_csv(folder / "scans.tsv", sep="\t", index=False)
    return folder / "scans.tsv"


def megabytes(paths):
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


def measure(count):
    with tempfile.TemporaryDirectory() as name:
        folder, results = Path(name), Path(name, "results")
        config = {"scans": write_cohort(folder, count).name, "analyses": ANALYSES}
        wall, cpu, memory = run_workflow(folder, **config)
        again, _, _ = run_workflow(folder, **config)
        jobs, work = jobs_of(results), megabytes(results.glob("work/**/*"))
        sizes = {"input MB": megabytes(folder.glob("*.npy")), "work MB": work}
        sizes["other results MB"] = megabytes(results.rglob("*")) - work
    is_split = jobs.duplicated("rule", keep=False)
    show(f"The longest single jobs of {count} scans", jobs[~is_split].nlargest(12, "seconds"))
    show("The largest processes", jobs.nlargest(3, "MB"))
    used = {"wall s": wall, "CPU s": cpu, "in batches s": jobs.loc[is_split, "seconds"].sum()}
    used["for findings s"] = jobs.loc[jobs["rule"].str.startswith("draw_for_"), "seconds"].sum()
    return {"scans": count} | used | {"MB": memory, "rerun s": again} | sizes


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [2000, 20_000]
    show("From files to the report", [measure(count) for count in counts])
