"""Sign flips, the test of a whole pattern, and the network-based statistic."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from rosters import make_roster, noise, study_of, with_visits
from scipy import linalg, stats
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform
from small_designs import DESIGNS

from dynconn.statistics import edges
from dynconn.statistics.cells import EdgeOptions, compare_cells
from dynconn.statistics.flips import (
    SignFlips,
    null_residuals,
    scaled_residuals,
    unit_residuals,
)
from dynconn.statistics.patterns import PatternTest, pattern_flips, pattern_p, pattern_q
from dynconn.statistics.signed_sums import signed_sums, table_places
from dynconn.statistics.subnetworks import Subnetworks


def fit_of(study, features):
    contrast = study.contrasts[-1]
    (fit,) = study.fits(contrast, contrast.rows.of_scans(features))
    return fit, SignFlips(contrast, 199, np.random.default_rng(0))


def t_maps(flips, fit):
    """Draws × features: the size of the ordinary t, or the root of F."""
    shares = flips.explained(fit.design, unit_residuals(fit)) * flips.gains(fit)[:, None]
    ratios = shares / np.maximum(1 - shares, 1e-5)
    return np.sqrt(ratios * fit.design.error_df / fit.design.tested.shape[1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("units", "columns"), [(1, 1), (5, 16), (48, 33), (101, 7)])
def test_signed_sums_are_the_matrix_product(units, columns, dtype):
    rng = np.random.default_rng(units)
    signs, sizes = rng.choice([-1, 1], (70, units)), rng.integers(0, 4, units) + (units == 1)
    weights, values = rng.normal(size=sizes.sum()), rng.normal(size=(sizes.sum(), columns))
    bounds = np.r_[0, sizes.cumsum()]
    found = signed_sums(table_places(signs), bounds, weights, values.astype(dtype))
    expected = (signs.repeat(sizes, axis=1) * weights) @ values
    assert found == pytest.approx(expected, abs=500 * float(np.finfo(dtype).eps))


@pytest.mark.parametrize("design", DESIGNS)
def test_each_draw_explains_what_its_flipped_regressors_do_in_least_squares(design):
    roster, statistics, shared_by = DESIGNS[design]
    fit, flips = fit_of(study_of(roster, **statistics), noise(roster, 3, 0, shared_by))
    model, residuals = fit.design, null_residuals(fit)
    units = np.searchsorted(flips.units, model.contrast.clusters)
    covariance = (residuals @ residuals.T) * (units[:, None] == units)
    found = flips.explained(model, residuals), flips.expected(model, covariance @ model.basis)
    for signs, explained, expected in zip(flips.signs[:20, units], *found, strict=False):
        flipped = signs[:, None] * model.directions
        basis = linalg.orth(flipped - model.nuisance @ (model.nuisance.T @ flipped))
        assert explained == pytest.approx(np.square(basis.T @ residuals).sum(axis=0))
        assert expected == pytest.approx(np.trace(basis.T @ covariance @ basis))


def test_each_draw_is_the_t_test_of_the_flipped_regressor():
    roster = make_roster()
    features = noise(roster)
    fit, flips = fit_of(study_of(roster, covariates=["age", "site"]), features)
    table = roster.join(features).assign(x=(roster["group"] == "patient") * 1.0)
    tested = smf.ols("x ~ age + site", table).fit().resid
    plain = np.flatnonzero(flips.gains(fit) == 1)[:3]
    assert plain[0] == 0 and len(plain) == 3
    for signs, found in zip(flips.signs[plain], t_maps(flips, fit)[plain], strict=True):
        fitted = smf.ols("f2 ~ age + site + x", table.assign(x=tested * signs)).fit()
        assert found[2] == pytest.approx(abs(fitted.tvalues["x"]), abs=1e-4)


def test_with_pairs_each_draw_is_the_paired_t_test_of_flipped_differences():
    roster = with_visits(make_roster(9))
    features = noise(roster, shared_by="subject")
    fit, flips = fit_of(study_of(roster, variable="visit", covariates=[]), features)
    differences = features.to_numpy()[9:] - features.to_numpy()[:9]
    expected = stats.ttest_1samp(flips.signs[..., None] * differences, 0, axis=1).statistic
    assert t_maps(flips, fit) == pytest.approx(np.abs(expected), abs=1e-4)


def pattern_of(study, features):
    contrast = study.contrasts[-1]
    test = PatternTest(SignFlips(contrast, 199, np.random.default_rng(0)))
    for fit in study.fits(contrast, contrast.rows.of_scans(features)):
        test.add(fit)
    return test.result()


def test_the_pattern_statistic_is_the_squared_effects_over_their_variances():
    roster = make_roster(family=np.arange(60) // 3)
    features = noise(roster, 5, shared_by="family")
    study = study_of(roster, variable="age", covariates=["mean_fd"], cluster="family")
    nuisance = np.column_stack([np.ones(60), roster["mean_fd"]])
    annihilator = np.eye(60) - nuisance @ np.linalg.pinv(nuisance)
    x, residuals = annihilator @ roster["age"].to_numpy(), annihilator @ features.to_numpy()
    residuals /= np.linalg.norm(residuals, axis=0)
    blocks = np.kron(np.eye(20), np.ones((3, 3)))
    inverse, products = linalg.inv(blocks * annihilator), blocks * (residuals @ residuals.T)
    first = linalg.sqrtm(inverse) @ products @ linalg.sqrtm(inverse)
    second = first + inverse @ (products - blocks * (annihilator @ first @ annihilator)) @ inverse
    expected = np.sum((x @ residuals) ** 2) / (x @ second @ x)
    assert pattern_of(study, features).ratios[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_pattern_holds_its_level_and_finds_a_thin_effect(design):
    roster, statistics, shared_by = DESIGNS[design]
    study = study_of(roster, **statistics)
    p = [pattern_p([pattern_of(study, noise(roster, 40, seed, shared_by))]) for seed in range(120)]
    assert np.mean(np.array(p) <= 0.05) < 0.1 and 0.4 < np.mean(p) < 0.6

    contrast = study.contrasts[-1]
    effect = pd.Series(contrast.tested[:, 0], contrast.rows.scans.index)
    features = noise(roster, 400, 0, shared_by).add(
        0.5 * effect * (1 + (shared_by == "family")), axis=0
    )
    assert pattern_p([pattern_of(study, features)]) <= 0.01


@pytest.mark.parametrize(("patients", "controls"), [(15, 15), (10, 20), (12, 80)])
def test_a_noisier_group_is_not_taken_for_a_different_one(patients, controls):
    groups = np.repeat(["patient", "control"], [patients, controls])
    roster, spread = make_roster(len(groups), group=groups), 1 + (groups == "patient")
    study, p = study_of(roster), []
    for seed in range(60):
        fit, flips = fit_of(study, noise(roster, 1225, seed).mul(spread, axis=0))
        pattern = PatternTest(flips, share_units=True)
        subnetworks = Subnetworks(np.array(np.triu_indices(50, 1)), 1, flips, 3.0)
        for run, explained in pattern.add_in_runs(fit, *scaled_residuals(fit)):
            subnetworks.add(fit, fit.columns[run], explained)
        p.append([pattern_p([pattern.result()]), np.nanmin([1, *subnetworks.result()[1]])])
    assert np.mean(np.array(p) <= 0.05, axis=0).max() < 0.12 and np.mean(p, axis=0).min() > 0.38


def test_a_small_family_counts_as_much_as_a_large_one():
    roster = make_roster()
    study, small = (
        study_of(roster),
        noise(roster, 2).add(3.0 * (roster["group"] == "patient"), axis=0),
    )
    large = noise(roster, 5000, 2)
    assert pattern_p([pattern_of(study, small), pattern_of(study, large)]) <= 0.01
    assert pattern_p([pattern_of(study, small.add_prefix("x").join(large))]) > 0.05


def subnetworks_of(study, features, regions, maps=1, threshold=2.0):
    options = EdgeOptions(np.array(np.triu_indices(regions, 1)), 1000, threshold, seed=0)
    stream = ((name, row.to_numpy().reshape(maps, -1)) for name, row in features.iterrows())
    return compare_cells(study, stream, options)[study.contrasts[-1].name].cells


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("is_paired", [False, True])
def test_subnetworks_are_bctpys(is_paired):
    bct = pytest.importorskip("bct")
    roster = with_visits(make_roster(20)) if is_paired else make_roster(40)
    variable = "visit" if is_paired else "group"
    is_second = roster[variable].isin(["post", "patient"])
    features = noise(roster, 66, 3).add(np.outer(is_second, np.arange(66) < 4) * 0.9)
    found = subnetworks_of(study_of(roster, variable=variable, covariates=[]), features, 12)
    groups = [np.dstack([*map(squareform, features[is_second == g].to_numpy())]) for g in (0, 1)]
    p, joined, _ = bct.nbs_bct(*groups, 2.0, k=300, paired=is_paired, seed=0)
    theirs, ours = squareform(joined).astype(int), found["subnetwork"][0]
    assert np.array_equal(theirs[:, None] == theirs, ours[:, None] == ours)
    assert found["p_subnetwork"][0, theirs > 0] == pytest.approx(
        p[theirs[theirs > 0] - 1], abs=0.08
    )


@pytest.mark.parametrize("design", DESIGNS)
def test_subnetworks_are_the_components_of_each_draws_maps(design):
    roster, statistics, shared_by = DESIGNS[design]
    study, features = study_of(roster, **statistics), noise(roster, 90, 0, shared_by)
    found = subnetworks_of(study, features, 10, maps=2)
    fit, _ = fit_of(study, features.astype(np.float32))
    count, df = fit.design.tested.shape[1], fit.design.error_df
    limit = stats.f.isf(2 * stats.t.sf(2.0, df), count, df) ** 0.5

    def sizes(t):
        labels = connected_components(squareform(np.abs(t) > limit))[1][np.triu_indices(10, 1)[0]]
        return np.bincount(labels, np.abs(t) > limit)[labels] * (np.abs(t) > limit)

    t = t_maps(pattern_flips(study.contrasts[-1], 1000, 0), fit).reshape(-1, 45)
    every = np.array([sizes(each) for each in t]).reshape(-1, 90)
    p = (every.max(axis=1)[:, None] >= every[0]).mean(axis=0)
    expected = np.where(every[0] > 0, p, np.nan)
    assert every[0].any()
    assert found["p_subnetwork"].ravel() == pytest.approx(expected, abs=0.003, nan_ok=True)


REGIONS, DOMAINS = (
    ["PCC", "mPFC", "V1", "V2", "x"],
    ["Default", "Default", "Visual", "Visual", None],
)


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("pcc", "01 02 03 04"),
        (["Default"], "01 02 03 04 12 13 14"),
        (["Visual × Default"], "02 03 12 13"),
        (["Visual x Visual", "x × PCC"], "04 23"),
        (None, "01 02 03 04 12 13 14 23 24 34"),
    ],
)
def test_chosen_edges(setting, expected):
    places, ends = edges.chosen_edges(setting, REGIONS, DOMAINS)
    assert " ".join(f"{one}{other}" for one, other in ends.T) == expected
    assert np.array_equal(np.array(np.triu_indices(5, 1))[:, places], ends)


@pytest.mark.parametrize(
    ("name", "clue"),
    [
        ("Defualt", "mean `Default`"),
        ("Motor", "Choose from"),
        ("V1 × V1", "no edge"),
        ("", "called"),
    ],
)
def test_edges_that_name_nothing_are_refused(name, clue):
    with pytest.raises(ValueError, match=clue):
        edges.chosen_edges([name], REGIONS, DOMAINS)


def test_more_methods_do_not_cost_the_baseline_its_finding():
    p = np.array([0.002, 0.002, *[0.5] * 28])
    q = pattern_q(p, np.arange(30) == 0, beside_primary_tests=True)
    assert q[:3] == pytest.approx([0.024, 0.12, 1])
