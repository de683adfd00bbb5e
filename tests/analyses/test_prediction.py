"""Prediction's models, folds and scores, on made-up features."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosters import make_roster, noise, with_visits
from scipy import sparse, stats
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from dynconn.analyses.prediction import matrix
from dynconn.analyses.prediction.confounds import level_basis
from dynconn.analyses.prediction.features import edge_block, table_block
from dynconn.analyses.prediction.folds import inner_folds
from dynconn.analyses.prediction.models import Models, fit_portions, portions_of
from dynconn.analyses.prediction.performance import learning_rows, performance_rows, site_rows
from dynconn.analyses.prediction.ridge import Products, TrainingSets, fit_ridge
from dynconn.analyses.prediction.scoring import SHARED_TRAINING, Scorer
from dynconn.analyses.prediction.targets import targets_of
from dynconn.analyses.prediction.validation import Splits
from dynconn.core.settings.model import Settings
from dynconn.statistics.comparisons import Comparisons


def targets(roster, **statistics):
    return targets_of(Comparisons(roster, Settings(statistics=statistics), "states"), roster.index)


def fit_models(blocks, splits):
    return Models(splits, list(fit_portions(blocks, splits, portions_of(splits))))


def fitted(roster, static, dynamic=None, **statistics):
    tables = {"static": static} | ({} if dynamic is None else {"states": dynamic})
    blocks = [table_block(f"{name}/tables", [table]) for name, table in tables.items()]
    return fit_models(blocks, Splits(targets(roster, **statistics)[0][-1], 5, 0))


def performance(models):
    splits = models.splits
    rows = performance_rows(splits.target, splits.scorers, models.held_out(), SHARED_TRAINING)
    return pd.DataFrame(rows).set_index("features")


def carrying(roster, signal, count=20, seed=1, size=1.0):
    signal = np.asarray(signal, float)
    loadings = np.random.default_rng(seed).normal(0, size, count)
    return noise(roster, count, seed) + np.outer(stats.zscore(signal), loadings)


@given(st.integers(0, 10**6), st.integers(1, 80), st.integers(1, 3))
def test_the_solver_is_scikit_learns_ridge_after_removing_the_covariates(seed, count, sites):
    rng = np.random.default_rng(seed)
    x, y = rng.standard_normal((40, count)) / np.sqrt(count), rng.standard_normal(40) + 100
    covariates = level_basis(np.arange(40) % sites, rng.standard_normal((40, 1)) / 6)
    members, penalties = rng.random((2, 40)) < 0.7, np.array([[0.1, 3], [50, 0.5]])
    sets = TrainingSets(covariates, members)
    primal = Products.of(x.astype("f"))
    dual = Products(lambda v: primal.to_rows(primal.to_features(v)), primal.to_features, True)
    for form in (primal, dual):
        weights, inner = (fit_ridge(form, sets, y, penalties, each) for each in (False, True))
        for (row, number), penalty in np.ndenumerate(penalties):
            z, rows = covariates[members[number]], members[number]
            left = [each - z @ np.linalg.lstsq(z, each)[0] for each in (x[rows], y[rows])]
            expected = Ridge(penalty, fit_intercept=False).fit(*left).predict(x)
            assert x @ form.coefficients(weights[row, number]) == pytest.approx(expected, abs=3e-3)
            assert np.std(inner[row, number] - expected) < 0.02 / penalty


@pytest.mark.parametrize(("count", "memory"), [(5, 10**9), (5, 0), (60, 10**9), (60, 0)])
@pytest.mark.parametrize("uses", [1, 1000])
def test_the_products_are_the_same_whatever_fits_in_memory(count, memory, uses, monkeypatch):
    monkeypatch.setattr(matrix, "CHUNK_BYTES", 28 * count)
    monkeypatch.setattr(matrix, "MEMORY_BYTES", memory)
    rng = np.random.default_rng(0)
    values, vectors = 1e3 + rng.standard_t(2, (30, count)), rng.standard_normal((3, 20), "f")
    values[:, 0], values[3, 1], values[4, 2] = 7.1, np.nan, np.inf
    features = matrix.FeatureMatrix(30, count)
    for scan in rng.permutation(30):
        features.put(scan, values[scan])
    features.standardise(matrix.Scaling(*features.mean_and_sd(), np.full(count, count**-0.5)))
    known = pd.DataFrame(values[:, 1:]).replace(np.inf, np.nan)
    x = ((known - known.mean()) / known.std(ddof=0)).fillna(0).clip(-4, 4).to_numpy()
    averaging = rng.permutation((np.eye(30) + np.eye(30, k=9))[:20] / 2)
    products, rows = features.products(sparse.csr_array(averaging), uses), averaging @ x
    found = products.to_rows(vectors if products.is_dual else products.to_features(vectors))
    assert found == pytest.approx(vectors @ rows @ rows.T / count, abs=2e-3)


def scaled_edges(values):
    edges = matrix.FeatureMatrix(*values.shape)
    edges.put(0, values)
    return edge_block("static/edges", edges).matrix.sum_scans(np.eye(len(values)))


@given(st.integers(0, 10**6), st.integers(1, 30), st.sampled_from([1e-3, 1, 50]))
def test_an_edge_is_scaled_by_its_own_variance_pooled_with_that_of_all_edges(seed, count, unit):
    rng = np.random.default_rng(seed)
    values = unit * (0.3 + rng.uniform(-1, 1, (16, count)) * rng.uniform(0.05, 1, count))
    expected = (values - values.mean(0)) / np.sqrt((values.var(0) + values.var(0).mean()) / 2)
    assert scaled_edges(values) == pytest.approx(expected / expected.var(0).sum() ** 0.5, abs=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("constant", [1, 5])
def test_edges_that_do_not_vary_become_zero_and_spoil_no_others(constant):
    values = np.random.default_rng(0).standard_normal((20, 5))
    values[:, :constant] = [0, 0.4, np.nan, 0, 0][:constant]
    found = scaled_edges(values)
    assert not found[:, :constant].any()
    assert (found[:, constant:].std(axis=0) > 0.2).all()


@given(st.integers(0, 10**6))
def test_the_metrics_are_the_usual_ones_within_each_stratum(seed):
    rng = np.random.default_rng(seed)
    strata, predictions = np.repeat([0, 1, 2], [10, 20, 30]), rng.normal(size=60).round(1)
    labels = (rng.random(60) < 0.3) * 1.0
    labels[[0, 10, 30]], labels[[1, 11, 31]] = 0, 1
    for metric, target, usual in (
        ("auroc", labels, roc_auc_score),
        ("r", rng.normal(size=60) + strata, lambda *pair: stats.pearsonr(*pair)[0]),
    ):
        each = [usual(target[strata == n], predictions[strata == n]) for n in range(3)]
        score = Scorer(metric, target, strata, np.arange(60), None).score(predictions)
        assert score.value == pytest.approx(np.average(each, weights=[10, 20, 30]))


def test_the_adjusted_r_is_the_partial_correlation():
    confound, a, b = np.random.default_rng(0).standard_normal((3, 50))
    target, predictions = confound + a, confound + a + b
    scorer = Scorer("r", target, np.zeros(50, int), np.arange(50), confound[:, None] / 7)
    inverse = np.linalg.inv(np.cov([target, predictions, confound]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert scorer.score(predictions).value == pytest.approx(partial)


@pytest.mark.parametrize(("subjects", "shift"), [(12, 0), (12, 2), (100, 0), (100, 1)])
def test_the_aurocs_interval_covers_the_truth_even_with_tiny_folds(subjects, shift):
    rng, truth = np.random.default_rng(0), stats.norm.cdf(shift / np.sqrt(2))
    rows = np.arange(subjects)
    scorer = Scorer("auroc", rows % 2 * 1.0, rows // 2 % 5, rows, None)
    draws = shift * (rows % 2) + rng.standard_normal((300, subjects))
    low, high = np.array([scorer.score(draw).interval(1) for draw in draws]).T
    assert ((low <= truth) & (truth <= high)).mean() > 0.92
    assert (high - low).mean() < 2.5 / np.sqrt(subjects)


def test_a_dozen_people_whose_conditions_are_all_told_apart_beat_chance():
    rows = np.arange(24)
    scorer = Scorer("auroc", rows % 2 * 1.0, rows // 2 % 5, rows // 2, None)
    score = scorer.score(rows % 2 + np.random.default_rng(0).random(24) / 2)
    assert score.interval(SHARED_TRAINING)[0] > 0.5
    assert score.gain_over(score, SHARED_TRAINING) == (0, -0.125, 0.125)


def test_the_interval_allows_for_shared_training_sets():
    """With one feature, a fold's model is right just where the others' are, and errors add up."""
    roster = make_roster(40, site="a", age=30, sex="F", mean_fd=0.1, windows_states=100)
    splits, misses = Splits(targets(roster)[0][0], 5, 0), {1: 0, SHARED_TRAINING: 0}
    centred = TrainingSets(splits.target.covariates(False), splits.training)
    for x in np.random.default_rng(0).standard_normal((500, 40)):
        slopes = centred.project(splits.target.values) @ x
        score = splits.scorers[False].score(slopes[None, splits.folds] * x)
        for inflation in misses:
            low, high = score.interval(inflation)
            misses[inflation] += not low <= 0.5 <= high
    assert misses[SHARED_TRAINING] < 0.05 * 500 < misses[1]


@pytest.mark.parametrize("variable", ["group", "score"])
@pytest.mark.parametrize(
    ("site", "scheme"), [("abc", "leave one site out"), ("a", "stratified folds")]
)
def test_a_gain_that_only_the_dynamics_carry_is_found(variable, site, scheme):
    roster = make_roster(160, site=np.resize(list(site), 160), group=["control", "patient"] * 80)
    roster["score"] = noise(roster, 1, seed=9)["f0"]
    signal = roster["score"] if variable == "score" else roster["group"] == "patient"
    models = fitted(roster, noise(roster, 200, seed=2), carrying(roster, signal), variable=variable)
    found = performance(models)
    assert models.splits.scheme == scheme
    assert found.loc["static", "low"] < found.loc["static", "chance"] < found.loc["static", "high"]
    assert (found.loc[["states", "dynamic", "all"], "gain_low"] > 0.15).all()


def test_dynamics_that_repeat_static_connectivity_gain_nothing():
    roster = make_roster(160)
    static = carrying(roster, roster["group"] == "patient", size=0.6)
    together = performance(fitted(roster, static, static + noise(roster, 20, seed=5))).loc["all"]
    assert together["value_adjusted_low"] > 0.6
    assert together["gain_low"] <= 0 <= together["gain_high"]


@pytest.mark.parametrize("lacking", [0, 0.3])
def test_motion_does_not_pass_for_brain_even_where_some_lack_it(lacking):
    roster, rng = make_roster(400), np.random.default_rng(3)
    motion = stats.zscore(np.log(roster["mean_fd"].to_numpy()))
    roster["group"] = np.where(2 * motion + rng.logistic(size=400) > 0, "patient", "control")
    dynamic = carrying(roster, np.tanh(2 * motion))
    roster["mean_fd"] = roster["mean_fd"].mask(rng.random(400) < lacking)
    found = performance(fitted(roster, noise(roster, 50, seed=2), dynamic))
    together = found.loc["all"]
    assert min(together["low"], found.loc["confounds", "low"]) > 0.65
    assert together["value_adjusted_low"] < 0.5 < together["value_adjusted_high"]
    assert together["gain_low"] < 0 < together["gain_high"]
    assert together["n_adjusted"] == roster["mean_fd"].count()


def families(count, size, seed=0):
    roster = make_roster(count * size, seed, site="a", family=np.arange(count * size) // size)
    return roster.assign(group=np.where(roster["family"] % 2, "patient", "control"))


def test_families_that_share_their_group_are_not_told_apart_through_the_confounds():
    found = []
    for seed in range(60):
        roster = families(24, 3, seed)
        roster = roster.join(confounds := noise(roster, 4, 199 + seed))
        statistics = {"cluster": "family", "covariates": list(confounds)}
        models = fitted(roster, noise(roster, 80, 99 + seed, "family"), **statistics)
        found.append(models.splits.scorers[True].score(models.held_out()["static", True]).value)
    assert np.mean(found) == pytest.approx(0.5, abs=0.04)


def test_too_few_families_for_the_confounds_get_no_adjusted_value():
    roster = families(10, 10)
    features = carrying(roster, roster["group"] == "patient")
    found = performance(fitted(roster, features, cluster="family"))
    assert found.loc["static", "value"] > 0.9 and "value_adjusted" not in found


def test_a_sites_share_of_patients_earns_nothing():
    roster, rng = make_roster(300), np.random.default_rng(0)
    share = roster["site"].map({"a": 0.15, "b": 0.85, "c": 0.5})
    roster["group"] = np.where(rng.random(300) < share, "patient", "control")
    found = performance(fitted(roster, carrying(roster, share, size=3))).loc["static"]
    assert found["low"] < 0.5 < found["high"]


def test_an_effect_that_differs_at_every_site_earns_no_weight():
    """Folds that mix the sites would find it, though it says nothing of a new site."""
    roster, rng = make_roster(300, site=np.resize(list("abcde"), 300)), np.random.default_rng(0)
    roster["score"] = rng.standard_normal(300)
    own_features = np.repeat(pd.get_dummies(roster["site"]).to_numpy(), 4, axis=1)
    dynamic = noise(roster, 20, seed=3) + own_features * roster[["score"]].to_numpy()
    static = carrying(roster, roster["score"], size=0.25)
    assert performance(fitted(roster, static, dynamic, variable="score")).loc["all", "gain"] > -0.02


def test_useless_blocks_do_not_win_back_what_their_penalty_took():
    roster = make_roster(90, site="a")
    blocks = [table_block("static/tables", [carrying(roster, roster["group"] == "patient")])]
    blocks += [table_block(f"m{n}/tables", [noise(roster, 80, seed=n)]) for n in range(2, 14)]
    models = fit_models(blocks, Splits(targets(roster)[0][0], 5, 0))
    static, *useless = models.whole[False].stacking["all"][0]
    assert max(useless) < 0.5 < static


def test_where_the_data_say_nothing_the_stack_stays_with_static_connectivity():
    roster = make_roster(60, site="a")
    weights = [
        fitted(roster, noise(roster, 80, seed=n), noise(roster, 80, seed=20 + n)).whole[False]
        for n in range(8)
    ]
    static, other = np.mean([each.stacking["all"][0] for each in weights], axis=0)
    assert other < 0.2 and static > 0.8


@pytest.mark.parametrize(
    ("sizes", "constant", "is_by_site"),
    [
        ([20, 18, 10], [], True),
        ([30, 4, 8, 6, 10, 12, 4, 20], [1], True),
        ([20, 20], [], False),
        ([40, 10, 10], [], False),
        ([20, 20, 20, 20], [0, 1], False),
    ],
)
def test_inner_folds_are_whole_sites_only_where_enough_is_left(sizes, constant, is_by_site):
    sites = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.arange(len(sites))
    values = np.where(np.isin(sites, constant), 0, rows % 2)
    parts = pd.Series(inner_folds(values, sites, rows, 5, np.random.default_rng(0)))
    assert (parts.groupby(sites).nunique() == 1).all() == is_by_site
    assert parts.nunique() == (min(len(sizes), 5) if is_by_site else 5)


@pytest.mark.parametrize("sites", ["abc", "abcde"])
def test_held_out_targets_have_no_say_in_their_own_predictions(sites):
    roster = make_roster(90, site=np.repeat(list(sites), 90 // len(sites)))
    features = carrying(roster, roster["group"] == "patient", size=0.4)
    swapped = roster["group"].map({"patient": "control", "control": "patient"})
    changed = roster.assign(group=roster["group"].where(roster["site"] != "a", swapped))
    before, after = (fitted(each, features, features**2).held_out() for each in (roster, changed))
    for key in before:
        is_same = np.isclose(before[key][0], after[key][0], rtol=0, atol=1e-6)
        assert np.array_equal(is_same, roster["site"] == "a"), key


@pytest.mark.parametrize("site", [["a", "b"], ["a"], list("abcde")])
def test_relatives_and_a_subjects_conditions_are_never_parted(site):
    people = make_roster(site=np.resize(site * 2 + ["a"], 60), family=np.arange(60) // 3)
    (target,), _ = targets(with_visits(people, missing=0.1), variable="visit", cluster="family")
    splits, families = Splits(target, 5, 0), target.rows["subject"].map(people["family"]).to_numpy()
    inner = [splits.divided(number, 5, inner_folds) for number in range(len(splits.training))]
    for parts in (splits.folds, *inner, splits.divided(len(inner) - 1, 2), *splits.smaller[0]):
        assert len(set(parts)) > 1
        assert (pd.Series(parts).groupby(families).nunique() == 1).all()


def test_conditions_are_predicted_and_not_who_the_person_is():
    roster = with_visits(make_roster(40, site="a"))
    people = noise(roster, 60, shared_by="subject")
    null = performance(fitted(roster, people, variable="visit")).loc["static"]
    assert null["low"] < 0.5 < null["high"]
    features = people + carrying(roster, roster["visit"] == "post", 60, seed=4)
    found = performance(fitted(roster, features, variable="visit")).loc["static"]
    assert found["value_adjusted_low"] > 0.7
    assert found["n"] == 40


def test_three_groups_are_each_told_from_the_rest():
    roster = make_roster(150, group=np.resize(["control", "x", "y"], 150))
    features = carrying(roster, roster["group"] == "x") + carrying(
        roster, roster["group"] == "y", seed=2
    )
    models = fitted(roster, features, pairs="all")
    assert list(models.splits.target.outcomes) == ["control", "x", "y"]
    assert performance(models).loc["static", "value_adjusted_low"] > 0.8


def test_a_site_with_most_of_the_cohort_is_not_left_out_whole():
    roster = make_roster(100, site=["a"] * 90 + ["b"] * 10)
    assert Splits(targets(roster)[0][0], 5, 0).scheme == "stratified folds"


def test_the_confounds_are_the_usual_ones_and_the_users_but_never_the_target():
    roster = make_roster(120)
    roster["iq"] = noise(roster, 1)["f0"] - 4 * (roster["group"] == "patient")
    models = fitted(roster, noise(roster, seed=2), covariates=["iq"])
    assert set(models.splits.target.confounds.names) == {"age", "sex", "mean_fd", "windows", "iq"}
    assert performance(models).loc["confounds", "value"] > 0.9
    assert "age" not in targets(roster, variable="age")[0][0].confounds.names


def test_what_cannot_be_predicted_is_refused_with_the_reason():
    roster = make_roster()
    found, refused = targets(roster, variable=["age", "group:age"])
    assert [target.contrast for target in found] == ["age"]
    assert "interaction" in refused["patient-control:age"]


def test_the_pattern_marks_the_signal_and_not_the_feature_that_cancels_noise():
    roster, rng = make_roster(300), np.random.default_rng(0)
    roster["score"], distractor = rng.standard_normal((2, 300))
    features = pd.DataFrame({"both": roster["score"] + distractor, "distractor": distractor})
    whole = fitted(roster, features, variable="score").whole[True]
    weights = whole.coefficients["static/tables"][0]
    assert weights[1] < -0.5 * weights[0] < 0
    assert whole.patterns["static/tables"][0, -3] == pytest.approx([np.sqrt(0.5), 0], abs=0.12)


@pytest.mark.parametrize("count", [2, 9])
def test_models_fitted_in_portions_equal_those_fitted_at_once(count):
    roster = make_roster(150, site=np.resize(list("abcde"), 150))
    blocks = [table_block("static/tables", [carrying(roster, roster["group"] == "patient")])]
    splits = Splits(targets(roster)[0][0], 5, 0)
    portions = [next(fit_portions(blocks, splits, [each])) for each in portions_of(splits, count)]
    shared, at_once = Models(splits, portions), fit_models(blocks, splits)
    assert len(portions) == 2 * min(count, 6)
    for size in range(len(splits.smaller) + 1):
        for key, expected in at_once.held_out(size).items():
            assert shared.held_out(size)[key] == pytest.approx(expected, abs=1e-3)


def test_more_subjects_teach_more():
    roster = make_roster(400)
    models = fitted(roster, carrying(roster, roster["group"] == "patient", 300, size=0.1))
    curve = pd.DataFrame(learning_rows(models)).query("features == 'static'")
    assert curve["trained_on"].to_numpy() / 256 == pytest.approx([1 / 8, 1 / 4, 1 / 2, 1], abs=0.01)
    assert curve["value"].iloc[-1] == performance(models).loc["static", "value"]
    assert curve["value"].iloc[-1] > curve["value"].iloc[0] + 0.08


def test_a_confound_that_barely_varies_within_sites_does_not_mislead_the_stack():
    """Its slope rests on a few subjects, and must not be extrapolated to the others."""
    roster, rng = make_roster(400, site=np.resize(list("abcde"), 400)), np.random.default_rng(0)
    roster["windows_states"] = roster["site"].map(
        dict(zip("abcde", range(100, 350, 50), strict=True))
    )
    roster.loc[roster.index[:12], "windows_states"] -= rng.geometric(0.1, 12)
    static = carrying(roster, roster["group"] == "patient", size=0.4, seed=2)
    found = performance(fitted(roster, static, noise(roster, 300, seed=3)))
    assert found.loc["all", "gain"] > -0.01
    assert found.loc["static", "value_adjusted"] > found.loc["static", "value"] - 0.02


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_a_tiny_ragged_cohort_gives_sound_intervals_or_none(seed):
    rng = np.random.default_rng(seed)
    count, variable = rng.integers(7, 20), ["group", "age", "visit"][seed % 3]
    roster = make_roster(count, seed, site=rng.choice(list("aaab" + "c" * (seed % 2)), count))
    roster = with_visits(roster, missing=0.2, seed=seed) if variable == "visit" else roster
    for target in targets(roster, variable=variable, covariates=[])[0]:
        if (splits := Splits(target, 5, 0)).scorers[False].is_possible:
            models = fit_models([table_block("static/tables", [noise(roster)])], splits)
            sites = pd.DataFrame(site_rows(splits, models.held_out()["all", False]))
            rows = pd.concat([performance(models), sites])
            assert rows.eval("-1 <= low <= value <= high <= 1").all()
            assert rows.eval("high - low > 0.2").all()
