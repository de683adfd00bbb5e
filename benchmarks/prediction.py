"""Prediction against nilearn, at scale, and with the blind steps fitted to training subjects only.

python benchmarks/prediction.py peer FOLDER     # abide53, with its scans.tsv
python benchmarks/prediction.py blind FOLDER
python benchmarks/prediction.py scale SUBJECTS REGIONS SITES
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from nilearn.connectome import ConnectivityMeasure
from prediction_calibration import people
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import dynconn
from dynconn.analyses.prediction import steps
from dynconn.analyses.prediction.features import edge_block
from dynconn.analyses.prediction.matrix import FeatureMatrix
from dynconn.analyses.prediction.models import fit_models
from dynconn.analyses.prediction.targets import targets_of
from dynconn.analyses.prediction.validation import Splits
from dynconn.core.job import Job
from dynconn.core.settings.model import Settings
from dynconn.statistics.comparisons import Comparisons

QUICK = {"permutations": 0, "surrogate_draws": 1}


def read(folder: str) -> tuple[dict[str, Any], pd.DataFrame]:
    scans = pd.read_csv(Path(folder, "scans.tsv"), sep="\t").set_index("scan")
    return {
        str(name): np.load(Path(folder, path)) for name, path in scans.pop("path").items()
    }, scans


def peer(folder: str) -> None:
    """The CPU time from series to held-out AUROC, leaving one site out."""
    series, scans = read(folder)
    predict, seconds = steps.predict, []

    def timed(job: Job) -> None:
        start = time.process_time()
        predict(job)
        seconds.append(time.process_time() - start)

    steps.predict = timed
    study = dynconn.analyse(series, scans, analyses=["static", "prediction"], statistics=QUICK)
    area = study.table("prediction/performance")["value"].iloc[0]
    print(f"dynconn: AUROC {area:.3f} in {seconds[0]:.1f} s", flush=True)

    scans, areas, start = scans.loc[study.roster.index], {}, time.process_time()
    for site, held_out in scans.groupby("site"):
        training = scans.drop(held_out.index)
        tangent = ConnectivityMeasure(kind="tangent", vectorize=True, discard_diagonal=True)
        features = tangent.fit_transform([series[name] for name in training.index])
        model = LogisticRegression(max_iter=1000).fit(features, training["group"] != "control")
        scores = model.decision_function(tangent.transform([series[n] for n in held_out.index]))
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


def scale(subjects: str, regions: str, sites: str) -> None:
    """The CPU time and peak memory of one block of edges, made of 50 shared factors and noise."""
    rng, edges = np.random.default_rng(0), int(regions) * (int(regions) - 1) // 2
    roster = people(rng, int(subjects), int(sites))
    factors = rng.standard_normal((len(roster), 50), np.float32)
    loadings = rng.standard_normal((50, edges), np.float32) / np.arange(2, 52, dtype="f")[:, None]
    roster["group"] = np.where(factors[:, 5] + rng.logistic(size=len(roster)) > 0, "x", "control")
    matrix = FeatureMatrix(len(roster), edges)
    for scan, own in enumerate(factors):
        matrix.put(scan, own @ loadings + rng.standard_normal(edges, np.float32))
    start = time.process_time()
    (target,), _ = targets_of(Comparisons(roster, Settings(), "static"), roster.index)
    (models,) = fit_models([edge_block("static/edges", matrix)], [Splits(target, 5, 0)])
    area = models.splits.scorers[False].score(models.held_out()["static", False]).value
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"AUROC {area:.3f} in {time.process_time() - start:.0f} s and {gigabytes:.1f} GB")


if __name__ == "__main__":
    modes: dict[str, Any] = {"peer": peer, "blind": blind, "scale": scale}
    modes[sys.argv[1]](*sys.argv[2:])
