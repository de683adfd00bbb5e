"""The rule for verdicts: on made-up features, on artefacts and switching, and in a whole study."""

from functools import partial

import made_up_dynamics as made_up
import numpy as np
import pandas as pd
import pytest
from made_up_verdicts import families, measured, rate, two_groups, visits
from made_up_verdicts import verdicts_of as made_up_verdicts
from rosters import make_roster, noise, study_of, with_visits
from scipy import stats

import dynconn
from dynconn.core.scans.loading import ScanSeries
from dynconn.numerics.artefacts import INDICES, artefact_indices
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.statistics import verdicts as rule
from dynconn.statistics.regression import fdr


def verdicts_of(comparisons, observed, phase, indices=None, draws=8):
    names = {"method": "any", "family": "any"}
    primary = comparisons.test(observed).assign(draws=draws, **names)
    primary["q_primary"] = fdr(primary["p"].to_numpy(float))
    indices = observed[[]].assign(drift=0.0) if indices is None else indices
    return rule.verdicts(
        primary,
        rule.surrogate_tests(comparisons, observed, phase).assign(**names),
        rule.artefact_tests(comparisons, indices).assign(**names),
    )


def five_features(variable):
    roster = with_visits(make_roster(90))
    is_raised = roster[variable].isin(["patient", "post"])
    observed = noise(roster, 5) + np.outer(is_raised, [3, 3, 3, 3, 0])
    phase = noise(roster, 5, 2) * [1, 1, 1, 30, 1] + np.outer(is_raised, [1.2, 3, 6, 1.5, 3])
    return roster, is_raised, observed, phase


@pytest.mark.parametrize("variable", ["group", "visit"])
def test_each_finding_gets_its_verdict_and_other_tests_get_none(variable):
    roster, _, observed, phase = five_features(variable)
    found = verdicts_of(study_of(roster, variable=variable), observed, phase)
    expected = [rule.BEYOND, rule.REPRODUCED, rule.OVERSHOT, rule.UNDECIDED]
    assert found["verdict"].tolist()[:4] == expected
    assert found.loc[4, ["verdict", "q_excess", "is_close"]].isna().all()
    assert found.at[0, "share_low"] < 0.4 < found.at[0, "share_high"] < 1
    assert found["artefacts"].isna().all() and not found.at[0, "is_close"]


def test_an_artefact_is_named_in_every_finding_and_leaves_none_green():
    roster, is_raised, observed, phase = five_features("group")
    indices = pd.DataFrame({"amplitude": 0.2, "drift": 0.004, "global signal": -0.1}, roster.index)
    indices = indices.mul(is_raised, axis=0) + 0.001 * noise(roster, 3, 5).to_numpy()
    found = verdicts_of(study_of(roster), observed, phase, indices)[:4]
    assert set(found["artefacts"]) == {"amplitude, global signal"}
    expected = [rule.ARTEFACT, rule.REPRODUCED, rule.REPRODUCED, rule.ARTEFACT]
    assert found["verdict"].tolist() == expected


@pytest.mark.parametrize("unit", [1, 1000])
def test_an_artefact_that_goes_with_a_score_counts_whatever_the_scores_unit(unit):
    roster = make_roster(90)
    age = (roster["age"] - 40) / 10
    observed = noise(roster, 1).add(2 * age, axis=0)
    indices = pd.DataFrame({"amplitude": 0.1 * age, "smoothness": 0.003 * age})
    indices += 0.001 * noise(roster, 2, 5).to_numpy()
    comparisons = study_of(roster.assign(age=unit * roster["age"]), variable="age")
    found = verdicts_of(comparisons, observed, noise(roster, 1, 2), indices)
    assert found.loc[0, ["verdict", "artefacts"]].tolist() == [rule.ARTEFACT, "amplitude"]


def test_the_ends_of_the_shares_interval_are_where_the_test_turns():
    roster = with_visits(make_roster(15))
    comparisons = study_of(roster, variable="visit", covariates=[])
    observed = noise(roster, 1).add(4 * (roster["visit"] == "post"), axis=0)
    phase = observed / 2 + noise(roster, 1, 2)
    for share in verdicts_of(comparisons, observed, phase).loc[0, ["share_low", "share_high"]]:
        p = comparisons.test(phase - share * observed).at[0, "p"]
        assert p == pytest.approx(0.05, rel=1e-3)


@pytest.mark.parametrize("kept", [1, 0.97])
def test_a_measure_that_surrogates_keep_exactly_or_nearly_is_reproduced(kept):
    roster = make_roster()
    observed = noise(roster, 1).add(3 * (roster["group"] == "patient"), axis=0)
    found = verdicts_of(study_of(roster), observed, kept * observed).iloc[0]
    assert found["verdict"] == rule.REPRODUCED
    assert found[["share", "share_low", "share_high"]].to_list() == pytest.approx([kept] * 3)


def test_a_verdict_that_is_not_close_is_the_one_that_endless_draws_give():
    roster, rng = make_roster(60), np.random.default_rng(0)
    comparisons, is_patient = study_of(roster, covariates=[]), roster["group"] == "patient"
    outcomes = []
    for excess in np.linspace(0, 2, 12):
        expected = noise(roster, 1).add(4 * is_patient, axis=0)
        observed = expected.add(excess * is_patient + rng.normal(size=60), axis=0)
        drawn = expected + rng.normal(size=(60, 1)) / 2
        few = verdicts_of(comparisons, observed, drawn, draws=4).iloc[0]
        endless = verdicts_of(comparisons, observed, expected, draws=10**9).iloc[0]
        outcomes.append((few["is_close"], few["verdict"] == endless["verdict"]))
    assert all(is_same for is_close, is_same in outcomes if not is_close)
    assert 1 <= sum(is_close for is_close, _ in outcomes) <= 8


@pytest.mark.parametrize("name", ["global signal", "bad frames"])
@pytest.mark.parametrize(("noise_sd", "verdict"), [(0.0001, rule.ARTEFACT), (0.003, rule.BEYOND)])
def test_a_small_artefact_counts_if_it_is_clearer_than_the_excess(name, noise_sd, verdict):
    roster, is_raised, observed, phase = five_features("group")
    indices = (noise_sd * noise(roster, 1, 5)).add(0.002 * is_raised, axis=0)
    indices.columns = [name]
    assert study_of(roster).test(indices).at[0, "p"] < 0.005
    assert verdicts_of(study_of(roster), observed, phase, indices).at[0, "verdict"] == verdict


@pytest.mark.parametrize(
    ("sign", "trade_off", "noise_sd", "verdict"),
    [
        (1, 0.3, 0.01, rule.BEYOND),
        (-1, -0.3, 0.01, rule.BEYOND),
        (1, -0.3, 0.01, rule.ARTEFACT),
        (1, 0.1, 0.01, rule.ARTEFACT),
        (1, 0.3, 3, rule.ARTEFACT),
    ],
)
def test_only_a_clear_trade_off_in_the_same_level_explains_the_global_signal(
    sign, trade_off, noise_sd, verdict
):
    roster, is_raised, observed, phase = five_features("group")
    indices = pd.DataFrame({"global signal": 0.1 * sign, "trade-off": trade_off}, roster.index)
    indices = indices.mul(is_raised, axis=0) + noise(roster, 2, 5).to_numpy() * [0.01, noise_sd]
    assert verdicts_of(study_of(roster), observed, phase, indices).at[0, "verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "size", "verdict"),
    [
        ("bad frames", 0.1, rule.BEYOND),
        ("bad frames", 0.2, rule.ARTEFACT),
        ("drift", 0.02, rule.ARTEFACT),
    ],
)
def test_a_trade_off_explains_only_what_connectivity_can_move(name, size, verdict):
    roster, is_raised, observed, phase = five_features("group")
    indices = pd.DataFrame({name: size, "trade-off": 0.3}, roster.index)
    indices = indices.mul(is_raised, axis=0) + 0.01 * noise(roster, 2, 5).to_numpy()
    assert verdicts_of(study_of(roster), observed, phase, indices).at[0, "verdict"] == verdict


def test_the_indices_equal_their_plain_formulas_whatever_the_offset_and_scale():
    z = z_scores(np.random.default_rng(0).standard_t(5, (80, 6)).cumsum(axis=0))
    windows = [slice(start, start + 16) for start in range(0, 65, 4)]
    local = np.array([z[window].var(axis=0) for window in windows])
    steps = np.diff(z, axis=0) ** 2
    steps = np.minimum(np.vstack([steps.mean(axis=0), steps]), 3 * steps.mean(axis=0))
    roughness = np.array([steps[window].mean(axis=0) for window in windows]) / local
    # A region's local covariance with the global signal is the mean of its row.
    shared = np.array([np.cov(z[window].T, bias=True).mean(axis=1) for window in windows])
    whole = [z[window].mean(axis=1).var() for window in windows]
    parts = [stats.linregress(whole, each).slope * np.std(whole) for each in shared.T]
    mean = z.mean(axis=1, keepdims=True)
    components = (z - mean) @ np.linalg.eigh(np.cov((z - mean).T))[1]
    main, minor = components[:, -1:], components[:, :-1]
    bends = minor[2:] - 2 * minor[1:-1] + minor[:-2]
    rest = np.square(bends).sum(axis=1) / np.square(minor[1:-1]).sum(axis=1)
    lowest = pd.Series(rest / rest.mean()).rolling(3).min()
    logs = np.log([[x[w].var(axis=0).sum() for w in windows] for x in (mean, main, minor)])
    expected = {
        "amplitude": np.log(local).var(axis=0).mean(),
        "spikes": np.log(stats.kurtosis(z, fisher=False)).mean(),
        "smoothness": np.log(roughness).var(axis=0).mean(),
        "bad frames": np.log(lowest + 0.01).std(ddof=0),
        "drift": np.mean([stats.linregress(np.arange(80), x).rvalue ** 2 for x in z.T]),
        "global signal": np.sort(parts)[:4].mean(),
        "trade-off": -np.corrcoef(logs)[0, 1:].min(),
    }
    found = artefact_indices(np.vstack([1e4 + z * np.arange(1, 7), np.full(6, np.nan)]), tr=2)
    assert tuple(found) == INDICES == (*rule.ARTEFACTS, "trade-off")
    assert found == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (6, 40), (60, 1), (60, 2)])
def test_the_indices_are_finite_for_the_smallest_scans(shape):
    series = np.random.default_rng(0).normal(size=shape)
    assert np.isfinite([*artefact_indices(series, tr=2).values()]).all()


def stationary_scans(count, rng, regions=16):
    mixing = rng.normal(size=(count, regions, regions)) * 0.25 + np.eye(regions)
    series = rng.normal(size=(count, 260, regions)) @ mixing
    return [z_scores(made_up.band_passed(scan)[40:220]) for scan in series]


def window_features(scan):
    short, long = (dynconn.windowed_connectivity(scan, window, step=2) for window in (5, 23))
    return {"energy": (short > 0.5).sum(axis=1).std(), "variability": long.std(axis=0).mean()}


def pool_of(addition, seed=0):
    rng = np.random.default_rng(seed)
    scans = stationary_scans(60, rng)
    scans = [addition(scan, scans[i - 1], rng) for i, scan in enumerate(scans)]
    return measured(scans, window_features, made_up.TR, 3, rng)


def unchanged(scan, other, rng):
    return scan


def test_artefacts_are_not_green_and_switching_is():
    artefacts = ("spikes", "gain", "transient", "global_bursts", "noise_bursts", "heavy_tails")
    artefacts += ("uneven_bursts",)
    switching = ["soft_switches", "whole_brain_coupling"]
    pool = {name: pool_of(getattr(made_up, name)) for name in (*artefacts, *switching)}
    pool["interpolated"] = pool_of(partial(made_up.interpolated_frames, count=2, length_seconds=8))
    pool["frozen"] = pool_of(made_up.frozen_frames)
    artefacts += ("interpolated", "frozen")
    pool["nothing"], rng = pool_of(unchanged), np.random.default_rng(0)
    found = made_up_verdicts((two_groups(pool, 30, rng) for _ in range(20)), rng)
    green = rate(found, found["verdict"] == rule.BEYOND)
    assert green[switching].min() >= 0.9 and green.drop(switching).max() <= 0.1
    # The check matters: by their excess alone, the artefacts would pass.
    assert rate(found, found["q_excess"].astype(float) < 0.05)[list(artefacts)].mean() > 0.5


def test_faint_noise_moves_the_index_of_bad_frames_and_modules_that_wax_and_wane_do_not():
    rng = np.random.default_rng(0)
    scans = stationary_scans(12, rng, regions=53)

    def excess(addition):
        changed = [addition(scan, scans[i - 1], rng) for i, scan in enumerate(scans)]
        pool = measured(changed, lambda scan: {}, made_up.TR, 1, rng)
        return np.mean(pool[:, 0] - pool[:, 1], axis=0)[INDICES.index("bad frames")]

    faint = excess(partial(made_up.noise_bursts, size=0.22))
    assert abs(excess(made_up.waxing_modules)) < faint / 3


def test_the_excess_is_calibrated_under_visits_and_families():
    pools = [pool_of(each, seed) for each in (unchanged, made_up.two_matrices) for seed in (1, 2)]
    rng = np.random.default_rng(0)
    studies = [visits(pools, 20, rng) for _ in range(30)]
    studies += [families(pools, 20, rng) for _ in range(30)]
    found = made_up_verdicts(studies, rng)
    assert found["verdict"].notna().mean() > 0.9
    assert rate(found, found["q_excess"].astype(float) < 0.05).item() <= 7 / 60


def test_findings_of_any_family_get_further_surrogates_and_other_tests_do_not():
    rng, names = np.random.default_rng(0), [f"s{number:02d}" for number in range(32)]
    scans = stationary_scans(32, rng)
    scans[16:] = [made_up.global_bursts(scan, None, rng, size=3) for scan in scans[16:]]
    sheet = pd.DataFrame({"scan": names, "group": np.repeat(["control", "ill"], 16), "tr": 2})
    hypotheses = [
        {"feature": "thermodynamics.energy_sd", "direction": "greater"},
        {"feature": "thermodynamics.c", "direction": "greater"},
        {"feature": "static.mean_connectivity", "direction": "greater"},
        {"feature": "variability.b × d", "direction": "greater"},
        {"feature": "changes.change_score", "direction": "less"},
    ]
    study = dynconn.analyse(
        {
            n: pd.DataFrame(x, columns=list("abcdefghijklmnop"))
            for n, x in zip(names, scans, strict=True)
        },
        sheet,
        analyses=["thermodynamics", "changes", "variability", "static"],
        changes={"draws": 2, "level": 0.5},
        statistics={"permutations": 0, "finding_draws": 6, "hypotheses": hypotheses},
    )
    found = study.table("statistics/verdicts").set_index("feature")
    assert found.at["energy_sd", "verdict"] in (rule.ARTEFACT, rule.REPRODUCED)
    assert "global signal" in found.at["c", "artefacts"]
    assert found.at["mean_connectivity", "verdict"] == rule.UNCHECKED
    assert pd.isna(found.at["change_score", "verdict"])
    draws = {"energy_sd": 8, "c": 6, "b × d": 6, "change_score": 2, "mean_connectivity": 0}
    assert found["draws"].to_dict() == draws
    assert set(study.table("statistics/artefacts")["method"]) == {"thermodynamics", "variability"}

    def means_of(name, values):
        scan = ScanSeries(name, values, 2.0, 0.8)
        drawn = [dynconn.compute_thermodynamics(scan.surrogate(0, n).values) for n in range(8)]
        energy_sd = np.mean([each.energy.std(ddof=1) for each in drawn])
        pairs = [scan.surrogate(0, n).values[:, [1, 3]] for n in range(2, 8)]
        edge = np.mean([np.arctanh(dynconn.windowed_connectivity(x)).std(ddof=1) for x in pairs])
        return energy_sd, np.mean([each.node_energy[2] for each in drawn[2:]]), edge

    means = np.array(list(map(means_of, names, scans)))
    phase = study.table("statistics/surrogates").query("series == 'phase'").set_index("feature")
    expected = means[16:].mean(axis=0) - means[:16].mean(axis=0)
    assert phase.loc[["energy_sd", "c", "b × d"], "effect"].tolist() == pytest.approx(
        expected, rel=1e-4
    )
