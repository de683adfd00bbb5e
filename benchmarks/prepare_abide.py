"""Downloads ABIDE, and lays it out as the benchmarks read it. See docs/benchmark-data.md.

Usage: python benchmarks/prepare_abide.py FOLDER
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering

import dynconn
from dynconn.cohort.inputs.fetch import ensure_fetched
from dynconn.cohort.inputs.finding import find_scans
from dynconn.core.settings.model import Settings

CLUSTERS = 53
TIMED_SCANS = 124
#: The sizes of the thermodynamics paper's groups, at its main site and its second.
SIZES = {("NYU", "ASD"): 35, ("NYU", "control"): 40, ("UM_1", "ASD"): 15, ("UM_1", "control"): 15}


def downloaded_scans(folder):
    settings = Settings(scans=str(folder), fetch="abide")
    ensure_fetched(settings)
    return pd.DataFrame(
        {"scan": scan.name, "path": scan.source.path, "tr": scan.source.tr}
        | {name: getattr(scan, name) for name in ("group", "site", "age", "sex", "mean_fd")}
        for scan in find_scans(settings)
    )


def write_200_regions(scans, folder):
    """The people at two sites who moved least, and others at random to fill the timed cohort."""
    by_motion = scans.sort_values("mean_fd")
    stillest = [
        by_motion[(by_motion["site"] == site) & (by_motion["group"] == group)].head(count)
        for (site, group), count in SIZES.items()
    ]
    others = scans[~scans["site"].isin([site for site, _ in SIZES])].sample(frac=1, random_state=0)
    chosen = pd.concat([*stillest, others]).head(TIMED_SCANS).sort_values("scan")
    (folder / "cc200").mkdir(parents=True)
    for path in chosen["path"]:
        shutil.copy(path, folder / "cc200")
    chosen["path"] = [f"cc200/{Path(path).name}" for path in chosen["path"]]
    chosen.to_csv(folder / "scans.tsv", sep="\t", index=False)
    chosen.query("site == 'NYU'").to_csv(folder / "nyu.tsv", sep="\t", index=False)


def write_53_regions(scans, folder):
    """Averages regions whose mean connectivity is alike, by Ward's clustering."""
    series = {scan.scan: np.loadtxt(scan.path) for scan in scans.itertuples()}
    series = {name: values for name, values in series.items() if values.std(axis=0).all()}
    mean = sum(np.corrcoef(values.T) for values in series.values()) / len(series)
    members = np.eye(CLUSTERS)[AgglomerativeClustering(CLUSTERS).fit_predict(mean)]
    series = {name: values @ members / members.sum(axis=0) for name, values in series.items()}
    (folder / "series").mkdir(parents=True)
    for name, values in series.items():
        np.save(folder / "series" / f"{name}.npy", values.astype(np.float32))
    kept = scans[scans["scan"].isin(series)]
    kept = kept.assign(path="series/" + kept["scan"] + ".npy")
    kept.to_csv(folder / "scans.tsv", sep="\t", index=False)
    return series, kept[["scan", "tr"]]


def prepare(folder):
    if taken := [name for name in ("abide", "abide53", "expected") if (folder / name).exists()]:
        sys.exit(f"{folder / taken[0]} already exists. Name another folder.")
    scans = downloaded_scans(folder / "download")
    write_200_regions(scans, folder / "abide")
    study = dynconn.analyse(*write_53_regions(scans, folder / "abide53"), analyses=["states"])
    (folder / "expected").mkdir()
    np.save(folder / "expected" / "template53.npy", study.array("states/template"))


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1]:
        sys.exit(__doc__)
    prepare(Path(sys.argv[1]))
