"""The scorecard, robustness and replication."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from runs import SMALL_STATES, Project
from scipy import stats
from statsmodels.stats.meta_analysis import combine_effects

import dynconn
from dynconn.analyses.discovery.steps import pool_effects
from dynconn.analyses.scorecard.steps import score_summary
from dynconn.cohort.simulation.roster import simulated_scans
from dynconn.cohort.simulation.series import simulate_scan
from dynconn.core.settings.loading import load_settings
from dynconn.core.settings.model import Settings

SETTINGS = {"analyses": ["thermodynamics", "states"], "states": SMALL_STATES}
STATIC = {"analyses": ["static"]}
VARIED = {
    "states.density_threshold": [0.1],
    "states.window_seconds": [30, 45],
    "statistics.covariates": [[]],
}


def test_the_scorecards_figures_are_scipys():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        rng.normal(size=(30, 4)), columns=["observed", "phase", "motion", "static"]
    )
    people.loc[0, "motion"] = np.nan
    found, known = score_summary(people), people.dropna()
    paired = stats.ttest_rel(people["observed"], people["phase"])
    assert found["surrogate_d"] == pytest.approx(paired.statistic / 30**0.5)
    assert found["surrogate_p"] == pytest.approx(paired.pvalue)
    assert found["motion_r"] == pytest.approx(stats.pearsonr(known["observed"], known["motion"])[0])


def test_the_scorecard_shows_a_planted_confound_and_no_dynamics_in_noise():
    rng = np.random.default_rng(0)
    shared = rng.uniform(0, 1, 40)
    series = {
        f"s{i}": rng.normal(size=(120, 15)) + w * rng.normal(size=(120, 1))
        for i, w in enumerate(shared)
    }
    scans = pd.DataFrame({"scan": list(series), "tr": 2, "mean_fd": shared})
    card = dynconn.analyse(series, scans, analyses=["thermodynamics"]).table("statistics/scorecard")
    energy = card.set_index("feature").loc["energy_sd"]
    assert min(energy[["motion_r", "static_r", "halves_r", "surrogate_r"]]) > 0.8
    assert card["surrogate_d"].abs().max() < 3 / 40**0.5


def test_a_variant_is_the_run_with_that_setting(tmp_path):
    project = Project(tmp_path, **SETTINGS, robustness=VARIED, scans_per_job=100)
    sheet = project.write_scans()
    project.use_sheet(sheet)
    project.run("robustness")

    series = {row.scan: np.load(tmp_path / row.path) for row in sheet.itertuples()}
    scans, stored = sheet.drop(columns="path"), dynconn.load(project.results)
    in_memory = dynconn.analyse(series, scans, **SETTINGS, robustness=VARIED)
    for name in ("robustness/tests", "robustness/followed"):
        pd.testing.assert_frame_equal(in_memory.table(name), stored.table(name))
    found, followed = stored.table("robustness/tests"), stored.table("robustness/followed")
    changed = followed.query("status == 'changed' and setting == 'states.density_threshold'")
    assert set(changed["feature"]) == {"density"}
    assert followed.query("setting == 'states.window_seconds'")["match_r"].max() > 0.8
    assert list(found["setting"].unique()) == ["main run", *VARIED]
    assert len(in_memory.figure("specification_curve").axes) == 2 * 5
    for setting, (value, *_) in VARIED.items():
        section, key = setting.split(".")
        changed = SETTINGS | {section: SETTINGS.get(section, {}) | {key: value}}
        alone = dynconn.analyse(series, scans, **changed).table("statistics/tests")
        expected = alone.dropna(subset="q_primary")[["t", "q_primary"]].to_numpy()
        rows = found[found["setting"] == setting]
        assert rows[["t", "q_primary"]].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("robustness", "clue"),
    [
        ({"states.window_second": [30]}, "`states.window_seconds`?"),
        ({"states.count": [1]}, "greater than or equal to 2"),
        ({"scans": ["other.tsv"]}, "cannot be varied"),
        ({"hmm.count": [4]}, "cannot be varied"),
    ],
)
def test_a_variation_that_could_show_nothing_is_refused(robustness, clue):
    with pytest.raises(ValueError, match=re.escape(clue)):
        load_settings({"robustness": robustness})


def made_up_tests(rng, count, subjects, effect=0.0):
    values = rng.normal(effect, 1, (subjects, count))
    test = stats.ttest_1samp(values, 0)
    table = pd.DataFrame({"contrast": "a-b", "family": "f", "feature": range(count), "n": subjects})
    return table.assign(
        effect=values.mean(axis=0),
        se=stats.sem(values),
        df=subjects - 1,
        t=test.statistic,
        p=test.pvalue,
        q=stats.false_discovery_control(test.pvalue),
        effect_low=np.nan,
        effect_high=np.nan,
    )


def test_pooling_agrees_with_statsmodels_and_holds_its_rate():
    rng = np.random.default_rng(0)
    first, second = made_up_tests(rng, 4000, 12), made_up_tests(rng, 4000, 20)
    pooled = pool_effects(first, second)
    effects, errors = (np.array([first[name][0], second[name][0]]) for name in ("effect", "se"))
    assert pooled["pooled_effect"][0] == pytest.approx(
        combine_effects(effects, errors**2).mean_effect_fe
    )
    for column in ("pooled_p", "p_difference"):
        assert 0.03 < (pooled[column] < 0.05).mean() < 0.06


def test_pooling_keeps_the_pairs_of_each_cohort_that_counted_them():
    tests = made_up_tests(np.random.default_rng(0), 3, 12)
    pooled = pool_effects(tests, tests.assign(n_paired=9))
    assert pooled["discovery_n_paired"].isna().all()
    assert pooled["replication_n_paired"].tolist() == [9, 9, 9]


def test_a_selected_finding_gets_no_pooled_test_and_lifts_no_other():
    rng = np.random.default_rng(0)
    first, second = made_up_tests(rng, 400, 100), made_up_tests(rng, 400, 20)
    is_picked = first["p"] < 0.1
    pooled = pool_effects(first.assign(q=np.where(is_picked, 0.01, 1)), second)
    assert (
        pooled.loc[is_picked, ["pooled_p", "pooled_q", "pooled_effect_low"]].isna().all(axis=None)
    )
    expected = stats.false_discovery_control(pooled["pooled_p"].fillna(1))
    assert pooled["pooled_q"][~is_picked].to_numpy() == pytest.approx(expected[~is_picked])


@pytest.mark.parametrize(
    ("has_groups", "clue"), [(True, "target `statistics`"), (False, "nothing was tested")]
)
def test_a_discovery_run_without_tests_is_refused(tmp_path, has_groups, clue):
    series = dict(enumerate(np.random.default_rng(0).normal(size=(12, 40, 5))))
    scans = pd.DataFrame({"scan": list(series), "tr": 2, "group": ["control", "patient"] * 6})
    first = dynconn.analyse(series, scans if has_groups else scans[["scan", "tr"]], **STATIC)
    for path in first.paths:
        if not (has_groups and path.startswith("statistics/")):
            (tmp_path / path).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / path).write_bytes(first.file(path))
    with pytest.raises(ValueError, match=clue):
        dynconn.analyse(series, scans, **STATIC, discovery=str(tmp_path))


def test_only_a_finding_in_its_own_direction_replicates():
    rng = np.random.default_rng(0)
    found = made_up_tests(rng, 20, 50, effect=1)
    for effect, share in ((1, 1), (-1, 0)):
        assert (
            pool_effects(found, made_up_tests(rng, 20, 50, effect))["q_replicated"] < 0.05
        ).mean() == share


def test_a_primary_test_is_a_finding_only_by_its_primary_q():
    rng = np.random.default_rng(0)
    found = made_up_tests(rng, 2, 50, effect=1).assign(q_primary=[0.06, np.nan])
    pooled = pool_effects(found, made_up_tests(rng, 2, 50, effect=1))
    assert pooled["q_replicated"].notna().tolist() == [False, True]


def test_discovery_keeps_every_methods_states_and_replicates_a_planted_effect(tmp_path):
    methods = ["states", "discrete", "hmm", "caps", "leida"]
    first = Project(tmp_path / "first", analyses=methods, states=SMALL_STATES, scans_per_job=100)
    first.config |= {"simulation": {"scans_per_group": 12, "regions": 20}, "hmm": {"count": 3}}
    first.run("results/statistics/tests.tsv")
    settings = Settings(simulation={"scans_per_group": 24, "regions": 20})
    others = simulated_scans(settings)
    sheet = pd.DataFrame(
        {"scan": f"new_{s.name}", "group": s.group, "tr": s.source.tr} for s in others
    )
    second = Project(
        tmp_path / "second", analyses=methods, discovery=str(first.results), scans_per_job=100
    )
    for scan in others:
        renamed = replace(scan, name=f"new_{scan.name}")
        np.save(
            second.folder / f"{renamed.name}.npy",
            simulate_scan(renamed, settings.simulation, 0).series,
        )
    second.use_sheet(sheet.assign(path=sheet["scan"] + ".npy"))
    second.run("results/figures/replication.png")

    earlier, study = dynconn.load(first.results), dynconn.load(second.results)
    for name in (
        "states/template",
        "states/discrete_centroids",
        "caps/centroids",
        "leida/centroids",
    ):
        assert np.array_equal(study.array(name), earlier.array(name))
    assert all(
        np.array_equal(study.array("hmm/model")[k], v)
        for k, v in earlier.array("hmm/model").items()
    )
    both = study.table("statistics/replication").query("family == 'state_summary'")
    assert len(both) == 3 and both["q_replicated"].max(skipna=False) < 0.05

    second.config["states"] = {"window_seconds": 30}
    assert "`discovery` brings 45" in second.run("cohort", succeeds=False)
