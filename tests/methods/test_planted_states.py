"""Each method finds planted states of its own kind, through gaps, and `auto` finds their number."""

from dataclasses import replace

import numpy as np
import pytest
from planted import planted_cohort, recovery

from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings
from dynconn.methods.discrete.fitting import exemplars

PLANTED = {
    "caps": {"kind": "activity"},
    "leida": {"kind": "antiphase", "dwell": 30},
    "hmm": {"kind": "covariance", "scans": 8, "regions": 9},
    "discrete": {"kind": "covariance", "dwell": 80, "frames": 400},
}
GIFT = {
    "taper_seconds": 6,
    "discrete_distance": "cityblock",
    "discrete_fisher_z": True,
    "discrete_exemplars": True,
}


def fit_and_label(method, scans, count, **more):
    own = {"states": {"discrete_count": count, **more}, method: {"count": count, **more}}
    settings = load_settings(
        {key: own[key] for key in ["states" if method == "discrete" else method]}
    )
    model = Settings().method(method).fit(lambda: scans, settings)
    transform = Settings().method(method).transform
    return model, {scan.name: transform(scan, model, settings) for scan in scans}


def with_gaps(scan, rng):
    values = scan.values.copy()
    values[rng.random(len(values)) < 0.05] = np.nan
    return replace(scan, values=values)


@pytest.mark.parametrize(
    ("method", "more"),
    [
        *((method, {}) for method in PLANTED),
        ("discrete", GIFT),
        ("caps", {"distance": "euclidean"}),
        ("leida", {"distance": "cityblock"}),
        ("leida", {"distance": "euclidean"}),
    ],
)
def test_planted_states_are_found_in_censored_scans(method, more):
    scans, truth = planted_cohort(count=4, **PLANTED[method])
    rng = np.random.default_rng(0)
    scans = [with_gaps(scan, rng) for scan in scans]
    model, courses = fit_and_label(method, scans, 4, **more)
    assert recovery(courses, truth, offset=11 if method == "discrete" else 0) > 0.8
    assert model["half_agreement"].min() > 0.9
    sizes = np.bincount(np.concatenate([each["state"] for each in courses.values()]))
    assert (np.diff(sizes) <= 0).all()
    if method != "discrete":
        assert all(np.isfinite(scan.values[courses[scan.name]["window"]]).all() for scan in scans)


@pytest.mark.parametrize(
    ("method", "count"),
    [
        ("caps", 2),
        ("caps", 5),
        ("leida", 2),
        ("leida", 4),
        ("discrete", 2),
        ("discrete", 4),
        ("hmm", 3),
    ],
)
def test_auto_finds_the_planted_count(method, count):
    scans, _ = planted_cohort(count=count, seed=1, **PLANTED[method])
    model, _ = fit_and_label(method, scans, "auto")
    assert len(model["half_agreement"]) == count
    assert model["count_curve"][:, 0].tolist() == list(range(2, 11))


def test_exemplars_are_peaks_of_the_spread_with_a_neighbour_on_each_side():
    edges = np.outer([1, 3, 2, 1, 5, 4, 6, 2, 9], [-1, 1])
    assert exemplars(edges, np.array([0, 1, 2, 3, 4, 8, 9, 10, 11])).tolist() == [1, 6]
