"""Family-wise p-values, of families and of edge-by-edge maps."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from rosters import make_roster, noise, study_of, with_visits
from scipy import stats
from small_designs import DESIGNS

from dynconn.statistics import cells, permutation
from dynconn.statistics.design import residualise
from dynconn.statistics.regression import regress


def cell_tests(study, features, maps=1, permutations=99):
    stream = ((name, row.to_numpy().reshape(maps, -1)) for name, row in features.iterrows())
    ends = np.array(np.triu_indices(6, 1))[:, : features.shape[1] // maps]
    found = cells.compare_cells(study, stream, cells.EdgeOptions(ends, permutations, 2.0, seed=0))
    return {contrast: each.cells for contrast, each in found.items()}


@pytest.mark.parametrize("count", [60, 300])
def test_max_t_is_freedman_and_lanes_procedure_within_site(count):
    roster = make_roster(count)
    study, features = study_of(roster), noise(roster)
    design, sites = study.designs["patient-control"], pd.factorize(roster["site"])[0]
    orders = permutation.within_sites(np.random.default_rng(0).random((3, count)), sites)
    assert (sites[orders] == sites).all()
    reduced = "site + age + sex + mean_fd + np.log(windows_states)"
    fits = {name: smf.ols(f"{name} ~ {reduced}", roster.join(features)).fit() for name in features}
    residuals = residualise(features.to_numpy(), design.nuisance)
    for order, found in zip(orders, permutation.largest_t(design, residuals, orders), strict=True):
        moved = {
            n: fit.fittedvalues + fit.resid.to_numpy()[np.argsort(order)] for n, fit in fits.items()
        }
        refitted = regress(design, pd.DataFrame(moved).to_numpy())
        assert found == pytest.approx(np.abs(refitted.smaller_t).max(), rel=1e-5)


def test_max_t_with_visits_flips_whole_subjects_and_tests_again():
    roster = with_visits(make_roster(30), missing=0.2).sort_values(["subject", "visit"])
    study, features = study_of(roster, variable="group:visit"), noise(roster)
    (design,) = study.designs.values()
    signs = np.random.default_rng(0).choice([-1, 1], (3, roster["subject"].nunique()))
    residuals = residualise(features.to_numpy(), design.nuisance)
    found = permutation.largest_flipped_t(design, residuals, signs)
    for flips, largest in zip(signs[:, pd.factorize(roster["subject"])[0]], found, strict=True):
        flipped = features - residuals + flips[:, None] * residuals
        assert largest == pytest.approx(study.test(flipped)["t"].abs().max())


def test_max_t_of_complete_pairs_is_that_of_every_flip_of_their_differences():
    roster = with_visits(make_roster(9))
    y = noise(roster, 5, shared_by="subject").add(1.5 * (roster["visit"] == "post"), axis=0)
    study = study_of(roster, variable="visit", covariates=[])
    differences = y.to_numpy()[9:] - y.to_numpy()[:9]
    signs = np.array(list(product([1, -1], repeat=9)))[..., None]
    t = np.abs(stats.ttest_1samp(signs * differences, 0, axis=1).statistic)
    exact = (t.max(axis=1)[:, None] >= t[0]).mean(axis=0)
    found = permutation.familywise_p(study, study.contrasts[0], y, 20_000, np.random.default_rng(0))
    assert found.to_numpy() == pytest.approx(exact, rel=0.06, abs=0.01)
    of_cells = cell_tests(study, y, permutations=20_000)["post-pre"]["p_familywise"]
    assert of_cells[0] == pytest.approx(exact, rel=0.06, abs=0.01)


def test_max_t_claims_no_more_than_the_robust_test_when_one_score_is_far_out():
    roster = make_roster(score=np.r_[40, np.linspace(-1, 1, 59)])
    study, features = study_of(roster, variable="score", covariates=[]), noise(roster)
    features.iloc[0, 0] = 60
    rng, tests = np.random.default_rng(0), study.test(features)
    found = permutation.familywise_p(study, study.contrasts[0], features, 199, rng)
    assert (found.to_numpy() >= tests["q"]).all()


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("design", DESIGNS)
def test_max_t_holds_its_level_and_finds_an_effect(design, refit):
    roster, statistics, shared_by = DESIGNS[design]
    study, rng = study_of(roster, **statistics), np.random.default_rng(0)
    contrast = study.contrasts[-1]

    def p_values(values):
        null, (fit,) = permutation.MaxT(contrast, 99, rng, refit), study.fits(contrast, values)
        return null.p_values(null.add(fit), fit.estimates.p)

    # The omnibus test errs on the safe side, so its few false findings need more draws to show.
    count = 1500 if contrast.kind == "omnibus" else 300
    families = np.hsplit(contrast.rows.of_scans(noise(roster, 10 * count, 0, shared_by)), count)
    assert 0.005 < np.mean([p_values(values).min() <= 0.05 for values in families]) < 0.085
    assert p_values(families[0] + 8 * contrast.tested[:, :1] * np.eye(10)[0])[0] < 0.05


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("design", DESIGNS)
def test_stopping_early_changes_no_significant_p_and_makes_none(design, refit):
    roster, statistics, shared_by = DESIGNS[design]
    study, made = study_of(roster, **statistics), []
    contrast = study.contrasts[-1]
    for seed, size in enumerate(np.r_[np.zeros(4), np.linspace(0.3, 4, 8)]):
        values = contrast.rows.of_scans(noise(roster, 6, seed, shared_by))
        (fit,) = study.fits(contrast, values + size * contrast.tested[:, :1] * np.eye(6)[0])
        early, whole = (
            permutation.MaxT(contrast, 1000, np.random.default_rng(seed), refit, may_stop)
            for may_stop in (True, False)
        )
        observed, no_floor = early.add(fit), np.zeros(6)
        early.finish(lambda fit=fit: [fit])
        whole.add(fit)
        of_all = (1 + (whole.strongest[:, None] >= observed).sum(axis=0)) / 1001
        found = early.p_values(observed, no_floor)
        assert np.array_equal(found, whole.p_values(observed, no_floor))
        assert np.array_equal(found <= 0.05, of_all <= 0.05)
        assert found[of_all <= 0.05] == pytest.approx(of_all[of_all <= 0.05])
        assert found == pytest.approx(of_all, rel=0.45)
        made.append(len(early.strongest))
    assert min(made) < 300 and max(made) == 1000


def test_a_p_that_stops_early_is_uniform_by_chance():
    roster, rng = make_roster(), np.random.default_rng(0)
    null, p = permutation.MaxT(study_of(roster).contrasts[0], 1000, rng), []
    for _ in range(4000):
        null.strongest = rng.random(1000)
        p.append(null.p_values(rng.random(1), np.zeros(1))[0])
    levels = np.array([0.01, 0.05, 0.06, 0.1, 0.3, 0.5, 0.8])
    rates = (np.array(p)[:, None] <= levels).mean(axis=0)
    assert (
        np.abs(rates - levels) < 3 * np.sqrt(levels * (1 - levels) / 4000) + 0.01 * levels
    ).all()


@pytest.mark.parametrize("design", DESIGNS)
def test_cells_equal_the_tests_of_the_stacked_maps_however_they_are_stored(design, monkeypatch):
    roster, statistics, shared_by = DESIGNS[design]
    features = noise(roster, 12, 0, shared_by).astype(np.float32).sample(frac=1, random_state=0)
    features.iloc[:4, 6:] = np.nan
    study = study_of(roster, **statistics)
    at_once = cell_tests(study, features, 2)
    for name, value in {
        "BYTES_IN_MEMORY": 300,
        "VALUES_AT_ONCE": 1,
        "MIN_CELLS_AT_ONCE": 5,
    }.items():
        monkeypatch.setattr(cells, name, value)
    in_parts = cell_tests(study, features, 2)
    for contrast, expected in study.test(features).groupby("contrast"):
        for name, found in in_parts[contrast].items():
            # A subnetwork's p allows for the noise in the first part of the cells.
            if name != "p_subnetwork":
                assert found == pytest.approx(
                    at_once[contrast][name], rel=2e-5, abs=1e-6, nan_ok=True
                )
            if name in expected:
                column = expected[name].to_numpy(float, na_value=np.nan)
                assert found.ravel() == pytest.approx(column, rel=1e-5, abs=1e-6, nan_ok=True)


def test_cells_that_differ_only_by_rounding_get_no_test():
    roster = make_roster()
    found = cell_tests(study_of(roster), 1 + 1e-7 * noise(roster, 6))["patient-control"]
    assert np.isnan([found["p"], found["p_familywise"]]).all()
