"""The classic methods in a whole study: their tables, tests, stored models and report."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from figure_faults import faults_of
from planted import planted_cohort, scan_of

import dynconn
from dynconn.core.blocks import Notice
from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings
from dynconn.numerics.connectivity.domains import domain_means, domain_pairs

SEQUENCED = ["discrete", "hmm", "caps", "leida"]
COUNTS = {"states": {"discrete_count": 3}} | {name: {"count": 3} for name in SEQUENCED[1:]}
QUICK = {"permutations": 0, "surrogate_draws": 1}


def names_of(method):
    return import_module(Settings().method(method).package).NAMES


def analyse(scans, **settings):
    groups = ["control", "patient"] * (len(scans) // 2)
    sheet = pd.DataFrame({"scan": [scan.name for scan in scans], "tr": 2.0, "group": groups})
    series = {scan.name: scan.values for scan in scans}
    return dynconn.analyse(series, sheet, control="control", statistics=QUICK, **settings)


@pytest.fixture(scope="module")
def scans():
    return planted_cohort("covariance", 3, scans=24, frames=150, regions=9, dwell=50)[0]


@pytest.fixture(scope="module")
def study(scans):
    return analyse(scans, analyses=[*SEQUENCED, "static"], **COUNTS)


@pytest.mark.parametrize("method", SEQUENCED)
def test_the_tables_follow_from_the_labels(study, method):
    names = names_of(method)
    labels, metrics = (study.table(names.result(name)) for name in ("labels", "metrics"))
    shares = pd.crosstab(labels["scan"], labels["state"], normalize="index")
    assert list(labels) == ["scan", "window" if method == "discrete" else "frame", "state"]
    assert shares.columns.tolist() == [1, 2, 3]
    assert np.allclose(metrics.filter(like="fraction_"), shares)
    assert (metrics.filter(like="dwell_").isna().to_numpy() == (shares == 0)).all(axis=None)
    stability = study.table(names.result("stability"))
    for column, end in (("at_start", "first"), ("at_end", "last")):
        states = labels.groupby("scan")["state"].agg(end)
        assert np.allclose(stability[column], [(states == n).mean() for n in (1, 2, 3)])
    tests = study.table("statistics/tests").query(f"family == '{method}_summary'")
    assert tests["feature"].tolist() == ["fraction_1", "fraction_2", "fraction_3", "transitions"]


@pytest.mark.parametrize("method", SEQUENCED)
def test_a_stored_model_gives_the_same_labels(study, scans, method):
    declared = Settings().method(method)
    found = declared.transform(scans[0], declared.read_model(study), study.settings)
    labels = study.table(names_of(method).result("labels"))
    assert (found["state"] + 1 == labels.loc[labels["scan"] == scans[0].name, "state"]).all()
    assert study.metadata(names_of(method).result("model"))["format_version"] == 1


def test_static_connectivity_is_fishers_z(study, scans):
    edges = np.arctanh([np.corrcoef(scan.values.T)[np.triu_indices(9, 1)] for scan in scans])
    assert np.allclose(study.table("static/metrics")["mean_connectivity"], edges.mean(axis=1))
    assert np.allclose(study.array("static/mean"), edges.mean(axis=0), atol=1e-6)
    difference = edges[1::2].mean(axis=0) - edges[::2].mean(axis=0)
    assert np.allclose(study.table("statistics/static_cells")["effect"], difference, atol=1e-5)


def test_domain_means_leave_out_regions_without_a_domain():
    domains = ["visual", None, "motor", "visual", "visual"]
    matrix = np.corrcoef(np.random.default_rng(0).standard_normal((5, 9)))
    assert domain_pairs(domains) == ["visual × visual", "visual × motor"]
    expected = [matrix[[0, 0, 3], [3, 4, 4]].mean(), matrix[2, [0, 3, 4]].mean()]
    assert np.allclose(domain_means(matrix[np.triu_indices(5, 1)][None], domains), [expected])
    assert domain_pairs([None] * 5) == domain_pairs(["cortex"] * 5) == domain_pairs([]) == []


def test_a_states_connectivity_is_the_median_of_ten_windows_or_more(scans):
    scan, settings = replace(scans[0], domains=["a"] * 4 + ["b"] * 5), load_settings({})
    edges = dynconn.windowed_connectivity(scan.values, 23)
    centroids = np.array([edges[0], edges[-1], np.full(36, 9)], np.float32)
    code, model = Settings().method("discrete"), {"centroids": centroids}
    courses = code.transform(scan, model, settings)
    medians = [np.median(np.arctanh(edges[courses["state"] == state]), axis=0) for state in (0, 1)]
    assert np.allclose(code.edge_maps(scan, courses, model, settings)[:2], medians, atol=1e-3)
    assert np.allclose(courses["domains"][:2], domain_means(medians, scan.domains), atol=1e-3)
    seldom = courses | {"state": np.repeat([0, 1, 2], [10, 9, len(edges) - 19])}
    missing = np.isnan(code.edge_maps(scan, seldom, model, settings)).all(axis=1)
    assert missing.tolist() == [False, True, False]


def test_the_report_says_when_states_are_people(study):
    rng = np.random.default_rng(0)
    mixing = rng.standard_normal((2, 6, 6))
    still = [scan_of(rng.standard_normal((90, 6)) @ mixing[n // 6], f"s{n}") for n in range(12)]
    people = analyse(still, analyses=["discrete"], states={"discrete_count": 2})

    def says_so(found):
        blocks = Settings().method("discrete").section(found)
        return any(isinstance(block, Notice) and "people" in block.text for block in blocks)

    assert people.metadata("states/discrete_stability")["always_in_one_state"] == 1
    assert says_so(people)
    assert not says_so(study)


def test_the_first_releases_discrete_states_stay_but_for_unvisited_dwell_times(data):
    folder = data.parent / "stored" / "v1"
    if not folder.is_dir():
        pytest.skip(f"the stored study is not in {folder}")
    sheet, stored = pd.read_table(folder / "scans.tsv"), dynconn.load(folder / "results")
    series = {scan: np.load(folder / path) for scan, path in sheet[["scan", "path"]].to_numpy()}
    settings = {"analyses": ["discrete"], "states": {"discrete_count": 3}, "statistics": QUICK}
    study = dynconn.analyse(series, sheet.drop(columns="path"), **settings)
    expected = stored.table("states/discrete")
    dwell = expected.filter(like="dwell_")
    expected[dwell.columns] = dwell.where(dwell > 0)
    pd.testing.assert_frame_equal(study.table("states/discrete"), expected)
    earlier, own = (Settings().method("discrete").read_model(each) for each in (stored, study))
    assert np.allclose(own["centroids"], earlier["centroids"], atol=1e-5)


@pytest.mark.parametrize("method", ["static", "discrete", "hmm"])
def test_too_many_regions_are_refused(method):
    rng = np.random.default_rng(0)
    wide = [scan_of(rng.standard_normal((60, 1201)), name) for name in "ab"]
    with pytest.raises(ValueError, match=f"`{method}` is limited to 1,200"):
        analyse(wide, analyses=[method])


@pytest.mark.parametrize("name", ["static_connectivity", "hmm_sequences", "discrete_sequences"])
def test_no_text_of_a_figure_collides(study, name):
    assert not faults_of(study.figure(name))
