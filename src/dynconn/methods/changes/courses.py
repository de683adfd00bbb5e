"""Each scan's change score and change points, and the cohort's tables of them."""

import numpy as np
import pandas as pd

from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.core.storage.tables import stack_scans
from dynconn.methods.changes.points import find_changes
from dynconn.methods.changes.settings import ChangesSettings
from dynconn.numerics.arrays import Floats
from dynconn.numerics.seeding import random_stream


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    own, rng = settings.of(ChangesSettings), random_stream(settings.seed, "changes", scan.name)
    found = find_changes(
        scan.values, scan.tr, own.window_seconds, draws=own.draws, level=own.level, seed=rng
    )
    scored = np.flatnonzero(np.isfinite(found.score))
    return {
        "window": scored,
        "score": found.score[scored],
        "points": {
            "frame": found.points,
            "seconds": (found.points + scan.dropped_frames) * scan.tr,
            "p": found.point_p,
        },
        "p": found.p,
        "tr": scan.tr,
        "frames": len(scan.values),
    }


def summarise(courses: Courses, model: Model, settings: Settings) -> dict[str, float]:
    minutes = len(courses["window"]) * courses["tr"] / 60
    return {
        "change_score": courses["score"].mean() if minutes else np.nan,
        "change_rate": len(courses["points"]["frame"]) / minutes if minutes else np.nan,
    }


def change_scores(courses: Courses, settings: Settings) -> dict[str, Floats]:
    return {"changes": courses["score"]}


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    scans = dict(sorted(courses(), key=lambda item: item[0]))
    scores = {
        name: {"frame": scan["window"], "score": scan["score"].round(4)}
        for name, scan in scans.items()
    }
    points = {name: scan["points"] for name, scan in scans.items()}
    metrics = [
        {"scan": name}
        | summarise(scan, model, settings)
        | {
            "points": len(scan["points"]["frame"]),
            "p": scan["p"],
            "scored_frames": len(scan["window"]),
            "scored_share": len(scan["window"]) / scan["frames"],
        }
        for name, scan in scans.items()
    ]
    results.write_table("changes/scores", stack_scans(scores))
    results.write_table("changes/points", stack_scans(points))
    results.write_table("changes/metrics", pd.DataFrame(metrics))
