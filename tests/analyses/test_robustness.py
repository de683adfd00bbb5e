"""Following states and findings through the variants of `robustness`."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import dynconn
from dynconn.analyses.robustness.following import Matches, follow, followed_features
from dynconn.analyses.robustness.matching import StatesOverTime, match_states
from dynconn.analyses.robustness.report import results_text
from dynconn.core.settings.model import Settings
from dynconn.figures.style import description_of


def test_states_are_matched_across_numbers_windows_and_signs():
    rng = np.random.default_rng(0)
    labels, frames = rng.integers(3, size=60).repeat(5), np.arange(300.0)
    merged = StatesOverTime(frames[4:-4], np.eye(2)[np.array([1, 0, 1])[labels[4:-4]]])
    partners, likeness = match_states([(StatesOverTime(frames, np.eye(3)[labels]), merged)])
    assert partners.tolist() == [1, 0, 1]
    assert likeness[1] > 0.98 and likeness[0] < 0.7

    loadings = rng.normal(size=(300, 3))
    partners, _ = match_states(
        [(StatesOverTime(frames, loadings), StatesOverTime(frames, -loadings[:, ::-1]))]
    )
    assert partners.tolist() == [2, 1, 0]


def test_a_hypothesis_follows_its_state_and_not_its_number():
    keys = {
        "contrast": "b-a",
        "family": "f",
        "feature": ["fraction_1", "fraction_2", "from_1_to_2"],
    }
    main = pd.DataFrame(keys).assign(
        p=0.01, t=3.0, q_primary=[0.01, np.nan, 0.01], direction=["greater", None, "less"]
    )
    variant = main.assign(p=[0.5, 0.04, 0.01], t=[-1, 2.0, 3])
    followed = followed_features(main, [SimpleNamespace(name="caps", families=["f"])])
    found = follow(followed, variant, {"caps": Matches(2, np.array([1, 0]), [0.9, 0.3], True)})
    assert found["status"].tolist() == ["changed", "no match", "no match"]
    assert found["q_primary"][0] == pytest.approx(0.02)


def test_a_planted_state_is_followed_across_numbers_of_states():
    rng = np.random.default_rng(0)
    patterns, series = 2 * rng.normal(size=(3, 10)), {}
    for number in range(24):
        shares = [0.5, 0.35, 0.15] if number % 2 else [0.4, 0.3, 0.3]
        series[f"s{number}"] = patterns[rng.choice(3, 200, p=shares)] + rng.normal(size=(200, 10))
    scans = pd.DataFrame({"scan": list(series), "tr": 2, "group": ["control", "patient"] * 12})
    study = dynconn.analyse(
        series,
        scans,
        analyses=["caps"],
        caps={"count": 3, "restarts": 2},
        robustness={"caps.count": [2, 4], "statistics.permutations": [10]},
    )
    rarest = study.table("robustness/followed").query("feature == 'fraction_3'")
    assert rarest["states"].tolist() == [3, 2, 4, 3]
    assert rarest["status"].tolist()[2:] == ["changed", "unchanged"]
    assert rarest["match_r"].iloc[2] > 0.6 and rarest["d"].iloc[2] < -1
    plotted = description_of(study.figure("effect_by_state_count")).table
    assert plotted.query("feature == 'fraction_3'")["states"].tolist() == [2, 3, 4]
    assert "bear on 4 of 4 primary tests" in " ".join(results_text(study))


def test_the_sentences_count_reversals_lost_states_and_other_people():
    columns = ["setting", "feature", "status", "effect", "q_primary", "n"]
    rows = [
        ("main run", "found", "unchanged", 1, 0.01, 14),
        ("a", "found", "changed", 1, 0.01, 14),
        ("b", "found", "changed", -1, 0.01, 11),
        ("c", "found", "no match", np.nan, np.nan, np.nan),
        ("main run", "null", "unchanged", 1, 0.5, 14),
        ("a", "null", "changed", -1, 0.01, 14),
        ("main run", "untouched", "unchanged", 1, 0.5, 14),
        ("a", "untouched", "unchanged", 1, 0.5, 14),
    ]
    table = pd.DataFrame(rows, columns=columns).assign(
        value="1", contrast="b-a", family="f", role="primary", n_paired=np.nan, p=0.1, d=1.0
    )
    with_new_state = pd.concat([table, table[1:2].assign(feature="fraction_9")])
    tables = {"robustness/followed": table, "robustness/tests": with_new_state}
    text = " ".join(results_text(SimpleNamespace(has=bool, table=tables.get, settings=Settings())))
    for clue in (
        "bear on 2 of 3 primary tests",
        "1 of 2 settings that bear on it, reversed under 1 (significantly under 1) and could not",
        "Of the 2 primary tests that showed nothing in the main run, 1 became significant",
        "also had 1 significant test without a counterpart",
        "n = 11 against 14",
    ):
        assert clue in text
