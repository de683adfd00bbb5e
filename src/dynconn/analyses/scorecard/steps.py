"""Each summary's reliability, its confounds, and its distance from stationary noise."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from dynconn.analyses.scorecard.identification import identification, repeated_scans
from dynconn.core.features import family_values
from dynconn.core.job import Job
from dynconn.core.storage.edge_array import read_edges
from dynconn.core.storage.tables import as_described
from dynconn.statistics.checks import versions_of
from dynconn.statistics.regression import fdr

MIN_SUBJECTS = 4
#: The correction for the draws' noise takes them to hold at least this share of signal.
LEAST_RELIABILITY = 0.5
#: The scorecard's columns, each with its name in the table that it comes from.
DECODING = {"decoding": "accuracy", "decoding_chance": "chance"}
RETEST = {"retest_icc": "icc", "retest_low": "icc_low", "retest_high": "icc_high"}
FOLLOWS_MOTION = {
    "within_motion_r": "r",
    "within_motion_chance_low": "chance_low",
    "within_motion_chance_high": "chance_high",
}


def score_methods(job: Job) -> None:
    card = pd.DataFrame([row for name in job.settings.tested_methods for row in _rows(job, name)])
    card["surrogate_q"] = fdr(card.pop("surrogate_p").to_numpy(float))
    job.results.write_table("statistics/scorecard", as_described("statistics/scorecard", [card]))


def _rows(job: Job, method: str) -> Iterator[dict[str, Any]]:
    results, roster, identified = job.results, job.roster, _identification(job, method)
    versions = versions_of(results.table(f"{method}/checks"))
    draw_variance = results.metadata(f"{method}/checks")["draw_variance"]
    own_rows = cache(lambda name: (table := results.table(name))[table["method"] == method])
    for feature, observed in versions["observed"].items():
        by_scan = {"observed": observed, "phase": versions["phase"][feature]}
        people = pd.DataFrame(by_scan | {"motion": roster["mean_fd"]}).groupby(roster["subject"])
        noise = draw_variance.get(feature, 0) * (1 / people.size()).mean()
        row = {"method": method, "feature": feature} | identified
        for name, where, columns in (each for each in _sources(feature) if results.has(each[0])):
            rows = own_rows(name)
            for column, value in where.items():
                rows = rows[rows[column] == value]
            if len(rows):
                row |= {new: rows[old].astype(float).mean() for new, old in columns.items()}
        yield row | score_summary(people.mean(), noise)


def _sources(feature: str) -> list[tuple[str, dict[str, str], dict[str, str]]]:
    """Other analyses' tables, which of a method's rows to average, and the columns to take."""
    own, motion = {"feature": feature}, {"regressor": "framewise_displacement"}
    return [
        ("synchrony/summary", {}, {"agreement": "agreement", "agreement_chance": "chance"}),
        ("conditions/decoding", {"series": "observed"}, DECODING),
        ("conditions/decoding", {"series": "phase"}, {"decoding_surrogate": "accuracy"}),
        ("statistics/reliability", own, {"split_half": "spearman_brown", "halves_r": "r"}),
        ("statistics/retest", own, RETEST),
        ("regressors/summary", motion, FOLLOWS_MOTION),
        # The SD of energy sums up energy over time, and a state's fraction its being on or off.
        ("regressors/values", motion | {"value": feature.removesuffix("_sd")}, FOLLOWS_MOTION),
    ]


def score_summary(people: pd.DataFrame, draw_variance: float = 0) -> dict[str, Any]:
    """From each subject's ``observed`` and ``phase`` summary, and ``motion``.

    ``draw_variance`` is the part of the variance of ``phase`` that more draws would remove.
    """
    gaps = (people["observed"] - people["phase"]).dropna()
    d = gaps.mean() / gaps.std() if len(gaps) >= MIN_SUBJECTS and gaps.std() > 0 else np.nan
    static_r = surrogate_r = _correlation(people, "phase")
    if np.isfinite(surrogate_r):
        reliability = max(1 - draw_variance / people["phase"].var(), LEAST_RELIABILITY)
        static_r = np.clip(surrogate_r / reliability**0.5, -1, 1)
    return {
        "n": people["observed"].count(),
        "motion_r": _correlation(people, "motion"),
        "static_r": static_r,
        "surrogate_r": surrogate_r,
        "surrogate_d": d,
        "surrogate_p": 2 * stdtr(len(gaps) - 1, -abs(d) * np.sqrt(len(gaps))),
    }


def _correlation(people: pd.DataFrame, other: str) -> float:
    pairs = people[["observed", other]].dropna()
    is_defined = len(pairs) >= MIN_SUBJECTS and (pairs.nunique() > 1).all()
    return pairs["observed"].corr(pairs[other]) if is_defined else np.nan


def _identification(job: Job, method: str) -> dict[str, float]:
    """From the method's edges if it has them, and otherwise from all its features."""
    scans, results = repeated_scans(job.roster, job.settings.seed), job.results
    if scans.empty:
        return {}
    if results.has(f"{method}/edges.npy"):
        rows = zip(job.roster.index, read_edges(results, method), strict=True)
        edges = {name: row for name, row in rows if name in scans.index}
        features = np.array([edges[name] for name in scans.index])
    else:
        families = job.settings.declared_methods[method].families.values()
        tables = [family_values(results, each) for each in families if results.has(each.table)]
        features = np.hstack([table.reindex(scans.index).to_numpy(float) for table in tables])
    rate, chance = identification(scans, features)
    return {"identification": rate, "identification_chance": chance}
