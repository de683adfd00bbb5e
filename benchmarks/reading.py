"""Time finding 6,000 scans, and reading one series beside NumPy and pandas.

Run: python benchmarks/reading.py
"""

import json
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from dynconn.cohort.inputs.finding import find_scans
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series import read_series
from dynconn.core.settings.model import Settings

SCANS = 6_000


def report(what: str, work: Callable[[], object]) -> None:
    print(f"{what:<44}{1000 * min(timeit.repeat(work, number=1, repeat=3)):8.1f} ms")


def time_sheet(folder: Path) -> None:
    rows = ["scan\tpath\tgroup\ttr\tsite\tage\tsex\tmean_fd"]
    for scan in range(SCANS):
        (folder / f"{scan}.npy").touch()
        group = ("control", "patient")[scan % 2]
        rows.append(f"{scan:07}\t{scan}.npy\t{group}\t2\tsite {scan % 20}\t{scan / 100}\tF\t0.1")
    (folder / "scans.tsv").write_text("\n".join(rows))
    report(f"sheet of {SCANS} scans", lambda: find_scans(Settings(scans=str(folder / "scans.tsv"))))


def time_derivatives(folder: Path) -> None:
    for subject in range(SCANS):
        stem = folder / f"sub-{subject}/func/sub-{subject}_task-rest_seg-A_timeseries"
        stem.parent.mkdir(parents=True)
        stem.with_suffix(".tsv").touch()
        stem.with_suffix(".json").write_text(json.dumps({"RepetitionTime": 2, "FDMean": 0.1}))
    report(f"folder of {SCANS} scans", lambda: find_scans(Settings(scans=str(folder))))


def time_series(folder: Path, frames: int, regions: int) -> None:
    values = np.random.default_rng(0).normal(size=(frames, regions)).cumsum(axis=0)
    table = pd.DataFrame(values - values.mean(axis=0))
    tsv, csv, npy = (str(folder / f"series.{ending}") for ending in ("tsv", "csv", "npy"))
    table.to_csv(tsv, sep="\t", index=False, float_format="%.6f")
    table.to_csv(csv, sep=";", decimal=",", index=False, float_format="%.6f")
    np.save(npy, table)
    size = f"{frames} × {regions}"
    report(f"{size}, .npy", lambda: read_series(Source(npy)))
    report(f"{size}, .tsv", lambda: read_series(Source(tsv)))
    report(f"{size}, .tsv by numpy.loadtxt", lambda: np.loadtxt(tsv, skiprows=1))
    report(f"{size}, .tsv by pandas.read_csv", lambda: pd.read_csv(tsv, sep="\t"))
    report(f"{size}, .csv with decimal commas", lambda: read_series(Source(csv)))


if __name__ == "__main__":
    for find in (time_sheet, time_derivatives):
        with tempfile.TemporaryDirectory() as scratch:
            find(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        time_series(Path(scratch), 176, 200)
        time_series(Path(scratch), 1200, 360)
