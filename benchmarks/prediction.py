"""Prediction against nilearn, at scale, and with the blind steps fitted to training subjects only.

python benchmarks/prediction.py peer FOLDER     # abide53, with its scans.tsv
python benchmarks/prediction.py blind FOLDER
python benchmarks/prediction.py scale SUBJECTS REGIONS SITES
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from nilearn.connectome import ConnectivityMeasure
from prediction_calibration import people
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from timing import jobs_of, run_workflow, show

import dynconn
from dynconn.analyses.prediction import steps, tangent
from dynconn.core.job import Job

QUICK = {"permutations": 0, "surrogate_draws": 1}


def read(folder: str) -> tuple[dict[str, Any], pd.DataFrame]:
    scans = pd.read_csv(Path(folder, "scans.tsv"), sep="\t").set_index("scan")
    return {
        str(name): np.load(Path(folder, path)) for name, path in scans.pop("path").items()
    }, scans


def peer(folder: str) -> None:
    """The CPU time of tangent space and prediction, leaving one site out."""
    series, scans = read(folder)
    seconds = []

    def timed(step: Callable[[Job], None], job: Job) -> None:
        start = time.process_time()
        step(job)
        seconds.append(time.process_time() - start)

    for module, name in (
        (steps, "predict"),
        (tangent, "find_reference"),
        (tangent, "transform_tangent"),
    ):
        setattr(module, name, partial(timed, getattr(module, name)))
    study = dynconn.analyse(series, scans, analyses=["static", "prediction"], statistics=QUICK)
    area = study.table("prediction/performance")["value"].iloc[0]
    print(f"dynconn: AUROC {area:.3f} in {sum(seconds):.1f} s", flush=True)

    scans, areas, start = scans.loc[study.roster.index], {}, time.process_time()
    for site, held_out in scans.groupby("site"):
        training = scans.drop(held_out.index)
        measure = ConnectivityMeasure(kind="tangent", vectorize=True, discard_diagonal=True)
        features = measure.fit_transform([series[name] for name in training.index])
        model = LogisticRegression(max_iter=1000).fit(features, training["group"] != "control")
        scores = model.decision_function(measure.transform([series[n] for n in held_out.index]))
        areas[site] = roc_auc_score(held_out["group"] != "control", scores)
    area = scans["site"].map(areas).mean()
    print(f"nilearn: AUROC {area:.3f} in {time.process_time() - start:.1f} s")


def blind(folder: str) -> None:
    """Train on every other site and predict the rest, which the blind steps do or do not see."""
    series, scans = read(folder)
    training = sorted(set(scans["site"]))[::2]
    is_training, found = scans["site"].isin(training), []

    def run(rows: pd.DataFrame, subset: dict[str, Any], **settings: Any) -> dynconn.Study:
        settings |= {"analyses": ["lags", "caps", "prediction"], "caps": {"count": 5}}
        own = {name: series[name] for name in rows.index}
        return dynconn.analyse(own, rows, statistics=QUICK | {"subset": subset}, **settings)

    for seen in (scans, scans[is_training]):
        first = run(seen, {"site": training})
        with tempfile.TemporaryDirectory() as results:
            for path in first.paths:
                Path(results, path).parent.mkdir(parents=True, exist_ok=True)
                Path(results, path).write_bytes(first.file(path))
            second = run(scans[~is_training], {}, discovery=results)
        found.append(second.table("prediction/external_scores")["prediction"])
        areas = second.table("prediction/external").set_index("features")["value"].round(3)
        print(f"The blind steps saw {len(seen)} scans:", areas.to_dict(), flush=True)
    print(f"The two sets of predictions correlate at {found[0].corr(found[1]):.4f}")


def scale(subjects: str, regions: str, sites: str, *options: str) -> None:
    """The workflow's jobs for two groups and 100 frames a scan. ``options`` go to the command."""
    rng, roster = (
        np.random.default_rng(0),
        people(np.random.default_rng(1), int(subjects), int(sites)),
    )
    roster["group"] = rng.choice(["control", "patient"], len(roster))
    networks, effect = rng.normal(0, 0.4, (2, 12, int(regions)))
    with tempfile.TemporaryDirectory() as name:
        for scan, group in roster["group"].items():
            own = (
                networks + rng.normal(0, 0.2, networks.shape) + 0.03 * effect * (group != "control")
            )
            values = rng.standard_normal((100, 12)) @ own + rng.standard_normal((100, int(regions)))
            np.save(Path(name, f"{scan}.npy"), values.astype(np.float32))
        sheet = roster.drop(columns="windows_static").assign(path=roster.index + ".npy")
        sheet.to_csv(Path(name, "scans.tsv"), sep="\t")
        config = {"scans": "scans.tsv", "analyses": ["static", "prediction"]}
        run_workflow(Path(name), *options, "prediction", layout="frames_by_regions", **config)
        jobs = jobs_of(Path(name, "results")).groupby("rule", as_index=False)
        longest = {"longest": ("seconds", "max"), "MB": ("MB", "max")}
        show("CPU seconds", jobs.agg(jobs=("MB", "size"), total=("seconds", "sum"), **longest))
        show("Held out", pd.read_table(Path(name, "results/prediction/auroc.tsv")))


if __name__ == "__main__":
    modes: dict[str, Any] = {"peer": peer, "blind": blind, "scale": scale}
    modes[sys.argv[1]](*sys.argv[2:])
