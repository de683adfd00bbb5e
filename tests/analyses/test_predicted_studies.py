"""Prediction, synchrony and regressors in whole studies, from series to sentences and figures."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from figure_faults import faults_of
from scipy.ndimage import gaussian_filter1d
from scipy.stats import zscore
from sklearn.covariance import ledoit_wolf
from sklearn.metrics import roc_auc_score

import dynconn
from dynconn.analyses.prediction.predictor import Predictor
from dynconn.analyses.shift_figures import draw_against_shifts
from dynconn.errors import InputError

QUICK = {"permutations": 0, "surrogate_draws": 1}
FRAMES, REGIONS = 150, 8


def cohort(seed, count=48):
    """Patients have one stronger edge, and the score goes with how long a pattern lasts."""
    rng, names = np.random.default_rng(seed), [f"s{seed}_{number:02d}" for number in range(count)]
    scans = pd.DataFrame({"scan": names, "tr": 2.0, "score": rng.uniform(0.5, 4, count)})
    scans["group"], scans["site"] = np.resize(["control", "patient"], count), "a"
    scans.loc[count // 2 :, "site"], scans["age"] = "b", rng.uniform(20, 60, count)
    series = {}
    for scan in scans.itertuples():
        values = rng.standard_normal((FRAMES, REGIONS))
        values[:, 0] += 0.6 * (scan.group == "patient") * values[:, 1]
        pattern = np.sign(gaussian_filter1d(rng.standard_normal(FRAMES), scan.score))
        series[scan.scan] = values + np.outer(pattern, [0, 0, 0, 0, 2, 2, -2, -2])
    return series, scans


def predicted(seed, **settings):
    statistics = QUICK | {"variable": ["group", "score", "group:score"]}
    methods = {"analyses": ["caps", "prediction"], "caps": {"count": 2}}
    return dynconn.analyse(*cohort(seed), statistics=statistics, **methods | settings)


def declared(study, name):
    return next(each for each in study.analyses if each.name == name)


def check_figures(study, name):
    analysis = declared(study, name)
    assert list(analysis.section(study)) and list(analysis.methods_text(study))
    for figure in set(analysis.figures) & set(study.figures):
        assert not faults_of(study.figure(figure)), figure


@pytest.fixture(scope="module")
def study():
    return predicted(0)


@pytest.fixture(scope="module")
def folder(study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("discovery")
    for path in study.paths:
        (folder / path).parent.mkdir(exist_ok=True, parents=True)
        (folder / path).write_bytes(study.file(path))
    return folder


def test_findings_claim_a_gain_only_where_the_dynamics_carry_the_target(study):
    group, score, refused = declared(study, "prediction").findings(study)
    assert "patient against control" in group and "no clear gain" in group
    assert "score" in score and "improved" in score
    assert "is above chance" in group and "is not clearly above chance" in score
    assert "could not predict" in refused and ": an interaction" in refused
    check_figures(study, "prediction")


def test_the_held_out_scores_give_the_performance_and_the_table_of_aurocs(study):
    scores = study.table("prediction/scores").query("contrast == 'patient-control'")
    assert scores["subject"].is_unique and scores["fold"].equals(scores["site"])
    by_fold = [
        roc_auc_score(s["observed"], s["prediction_caps"]) for _, s in scores.groupby("fold")
    ]
    areas = study.table("prediction/auroc").set_index("features")
    assert list(areas.index) == ["static", "caps", "confounds"]
    assert areas.loc["caps", "auroc"] == pytest.approx(np.mean(by_fold))
    assert areas.loc["static", "count"] == 2 * 28


def test_the_pattern_names_the_planted_edge_and_its_regions(study):
    patterns = study.table("prediction/patterns").query("contrast == 'patient-control'")
    strongest = patterns.query("method == 'static'").sort_values("strength", ascending=False)
    edge, planted = strongest.query("unit == 'edge'").iloc[0], list(study.regions["region"][:2])
    assert [edge["first"], edge["second"], edge["same_sign"]] == [*planted, 1]
    assert edge["pattern"] > 0.7
    assert set(strongest.query("unit == 'region'")["first"][:2]) == set(planted)


@pytest.mark.parametrize("has_equal_weights", [False, True])
def test_the_stored_predictor_is_applied_to_another_cohort_as_the_manual_describes(
    folder, tmp_path, has_equal_weights
):
    folder = shutil.copytree(folder, tmp_path / "discovery")
    stored = dict(np.load(folder / "prediction/predictor.npz"))
    if has_equal_weights:
        # Releases up to 0.4.0 stored these, and their predictions must not change.
        for block in ("static/edges", "static/tangent"):
            stored[f"{block}/weight"] = np.full(28, 28**-0.5)
        np.savez(folder / "prediction/predictor.npz", **stored)
    other = predicted(1, discovery=str(folder))
    external = other.table("prediction/external").set_index(["contrast", "features"])
    assert external.loc[("patient-control", "static"), "value_adjusted_low"] > 0.75
    assert external.loc[("score", "all"), "gain_low"] > 0
    assert "discovery cohort's predictor" in " ".join(declared(other, "prediction").findings(other))
    assert not faults_of(other.figure("prediction_external"))

    upper, by_hand = np.triu_indices(REGIONS, 1), []
    for values in cohort(1)[0].values():
        whitened = stored["whitening"] @ ledoit_wolf(zscore(values))[0] @ stored["whitening"]
        eigenvalues, vectors = np.linalg.eigh(whitened)
        tangent = (vectors * np.log(eigenvalues) @ vectors.T)[upper]
        total = stored["intercepts"][0, 0]
        for number, edges in enumerate([np.arctanh(np.corrcoef(values.T)[upper]), tangent]):
            parts = "mean", "sd", "weight", "coefficients"
            mean, sd, weight, slopes = (stored[f"{stored['blocks'][number]}/{p}"] for p in parts)
            scaled = weight * ((edges - mean) / sd).clip(-stored["clip"], stored["clip"])
            total += stored["stacking"][0, 0, 0, number] * scaled @ slopes[0, 0]
        by_hand.append(total)
    scores = other.table("prediction/external_scores").query("contrast == 'patient-control'")
    assert list(scores["prediction_static"]) == pytest.approx(by_hand, abs=1e-4)
    assert scores["prediction_static"].mean() == pytest.approx(0.5, abs=0.1)


def test_a_large_cohorts_jobs_give_the_same_tables_and_predictor(study):
    shared = predicted(0, prediction={"parallel_from_scans": 1})
    for name in ("performance", "scores", "learning", "patterns", "stability"):
        found, expected = (each.table(f"prediction/{name}") for each in (shared, study))
        pd.testing.assert_frame_equal(found, expected, atol=1e-3)
    found = shared.array("prediction/predictor")
    for name, expected in study.array("prediction/predictor").items():
        assert found[name].tolist() == expected.tolist() or np.allclose(
            found[name], expected, atol=1e-3
        )


def test_the_baseline_is_the_same_whether_or_not_static_is_among_the_analyses(study):
    with_static = predicted(0, analyses=["static", "caps", "prediction"])
    found, expected = (each.table("prediction/scores") for each in (with_static, study))
    assert list(found["prediction_static"]) == pytest.approx(list(expected["prediction_static"]))


def test_the_baseline_does_not_depend_on_the_order_of_the_frames(study):
    """Otherwise it could take the credit for dynamics, as prewhitened correlations would."""
    (series, scans), rng = cohort(0), np.random.default_rng(0)
    series = {name: rng.permutation(values) for name, values in series.items()}
    settings = {"analyses": ["static", "prediction"], "statistics": QUICK | {"variable": "score"}}
    shuffled = dynconn.analyse(series, scans, **settings)
    found, expected = (
        each.table("prediction/scores").query("contrast == 'score'")["prediction_static"]
        for each in (shuffled, study)
    )
    assert list(found) == pytest.approx(list(expected), abs=1e-3)


def test_the_users_table_is_a_set_of_features_but_for_its_copies_of_the_sheet(tmp_path):
    (series, scans), rng = cohort(3), np.random.default_rng(0)
    table = scans[["scan"]].assign(thickness=scans["score"] + rng.normal(0, 0.3, len(scans)))
    table["Age (years)"] = scans["age"]
    table[1:].to_csv(tmp_path / "own.csv", index=False)
    settings = {"analyses": ["static", "prediction"], "features": str(tmp_path / "own.csv")}
    statistics = QUICK | {"variable": ["score", "age"]}
    study = dynconn.analyse(series, scans, statistics=statistics, **settings)
    own = study.table("prediction/performance").query("features == 'features'")
    assert list(own["count"]) == [1, 1]
    assert own["value"].iloc[0] > 0.9 and own["low"].iloc[1] < 0
    assert "the supplied features improved" in next(declared(study, "prediction").findings(study))
    check_figures(study, "prediction")


def test_a_predictor_of_a_later_format_is_refused(study):
    arrays = dict(np.load(io.BytesIO(study.file("prediction/predictor.npz")), allow_pickle=False))
    with pytest.raises(InputError, match=r"there\.npz is in format 2"):
        Predictor(arrays | {"format_version": 2}, "there.npz")


def test_a_cohort_without_a_target_is_told_so():
    series, scans = cohort(2, 6)
    alone = dynconn.analyse(series, scans[["scan", "tr"]], analyses=["static", "prediction"])
    (notice,) = declared(alone, "prediction").section(alone)
    assert "nothing to predict" in notice.text
    assert not any(faults_of(alone.figure(name)) for name in alone.figures if "prediction" in name)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Eight people watch a film, rate it, and rest. Their scans have gaps and unequal lengths."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("ratings")
    series, rows = {}, []

    def scenes():
        return np.sign(gaussian_filter1d(rng.standard_normal(300), 3))

    story = scenes()
    for person in range(8):
        for stimulus, states in (("film", story), ("rest", scenes())):
            name, frames = f"{person}_{stimulus}", 300 - 10 * person
            values = rng.standard_normal((300, REGIONS)) + np.outer(states, [1, 1, -1, -1] * 2)
            values[:12] = 3 * np.array([1, 1, -1, -1] * 2) + values[:12]  # Every scan starts alike.
            values[20 * person + 5 : 20 * person + 9] = np.nan
            ratings = {"engagement": states + rng.standard_normal(300), "pupil": scenes()}
            pd.DataFrame(ratings)[:frames].to_csv(folder / f"{name}.tsv", sep="\t", index=False)
            series[name] = values[:frames]
            rows.append((name, f"p{person}", 1.0, stimulus, stimulus, str(folder / f"{name}.tsv")))
    scans = pd.DataFrame(rows, columns=["scan", "subject", "tr", "task", "stimulus", "regressors"])
    statistics = QUICK | {"variable": "task", "covariates": []}
    settings = {"analyses": ["caps", "synchrony"], "caps": {"count": 2}, "statistics": statistics}
    return dynconn.analyse(series, scans, **settings)


def test_the_film_shows_agreement_and_rest_does_not(film):
    summary = film.table("synchrony/summary").set_index("stimulus")
    assert summary.loc["film", "q"] < 0.01 < 0.05 < summary.loc["rest", "q"]
    assert summary.loc["film", "same_state"] > 0.9
    assert summary["same_state_chance"].between(0.45, 0.55).all()
    (test,) = film.table("statistics/tests").query("family == 'synchrony'").itertuples()
    assert test.p < 0.001
    assert test.effect == pytest.approx(summary["agreement"].diff()["rest"], abs=0.01)
    during_film, at_rest = declared(film, "synchrony").findings(film)
    assert "agreed over time" in during_film and "no method" in at_rest
    check_figures(film, "synchrony")


def test_a_strong_film_lends_nothing_to_another_stimulus(film):
    summary = film.table("synchrony/summary")
    assert film.table("synchrony/timeline")["seconds"].min() == 15
    assert summary["q"].equals(summary["p"])
    assert set(film.table("synchrony/moments")["stimulus"]) <= {"film"}


def test_panels_share_an_axis_that_holds_every_dot(film):
    rows = film.table("synchrony/summary").iloc[::-1].assign(name="CAPs")
    figure, _ = draw_against_shifts(rows, "stimulus", "agreement", "r")
    assert all(ax.get_xlim()[1] > rows["agreement"].max() for ax in figure.axes)


def test_the_rating_that_the_states_drive_is_followed_and_the_other_is_not(film):
    summary = film.table("regressors/summary").set_index("regressor")
    assert summary.loc["engagement", "r"] == pytest.approx(np.sqrt(0.5), abs=0.05)
    assert summary.loc["engagement", "q"] < 0.01 < 0.05 < summary.loc["pupil", "q"]
    check_figures(film, "regressors")


def test_synchrony_is_refused_without_a_shared_stimulus():
    series, scans = cohort(2, 6)
    for stimulus, cause in ((None, "no scan has one"), (list("abcdef"), "no two people")):
        with pytest.raises(InputError, match=cause):
            dynconn.analyse(series, scans.assign(stimulus=stimulus), analyses=["caps", "synchrony"])
