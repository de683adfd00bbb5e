"""Cases in which a figure would mislead."""

import numpy as np
import pandas as pd
import pytest

import dynconn
from dynconn.analyses.features import FAMILY
from dynconn.analyses.features.figures import feature_effects
from dynconn.core.storage.results import Results
from dynconn.core.study import Study
from dynconn.figures import designs, style
from dynconn.figures.contrasts import Shown, clearest_rows
from dynconn.figures.effects import Panel, draw_effects
from dynconn.figures.groups import Groups
from dynconn.figures.marks import fit_axis
from dynconn.figures.regions import RegionAxis
from dynconn.figures.saving import save_figure

ORDER = ["well", "mild", "acute"]


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    scans = pd.DataFrame({"scan": [f"s{n}" for n in range(24)], "group": ORDER * 8, "tr": 2.0})
    scans["age"] = rng.uniform(20, 60, 24)
    design = {"variable": ["group", "age"], "levels": {"group": ORDER}}
    return dynconn.analyse(
        {scan: rng.normal(size=(40, 8)) for scan in scans["scan"]},
        scans,
        analyses=["thermodynamics"],
        statistics=design | {"permutations": 0, "surrogate_draws": 1, "finding_draws": 1},
    )


def copy_of(study):
    return Results({path: study.file(path) for path in study.paths})


def test_each_group_has_its_own_least_squares_line(study):
    (ax,) = (
        ax
        for ax in study.figure("summaries").axes
        if (ax.get_xlabel(), ax.get_title()) == ("age", "SD of energy")
    )
    scans = study.table("thermodynamics/summary").join(study.roster[["group", "age"]], on="scan")
    slopes = {line.get_color(): np.polyfit(*line.get_data(), 1) for line in ax.lines}
    for group, colour in Groups.of(study).colours.items():
        own = scans[scans["group"] == group]
        assert slopes[colour] == pytest.approx(np.polyfit(own["age"], own["energy_sd"], 1))


def test_levels_are_drawn_in_their_given_order(study):
    ticks = study.figure("summaries").axes[0].get_xticklabels()
    assert [tick.get_text() for tick in ticks] == list(Groups.of(study).colours) == ORDER


def test_a_saved_table_has_each_dots_group_and_covariates(study):
    results = copy_of(study)
    for name in ("summaries", "thermodynamic_scatter"):
        save_figure(results, study, name, study.figure(name))
        table = results.table(f"figures/{name}")
        expected = study.roster.set_index("subject").loc[table["subject"]]
        assert table["group"].tolist() == expected["group"].tolist()
        assert table["age"].tolist() == pytest.approx(expected["age"].tolist())


def test_a_long_table_keeps_six_digits_of_any_number(study):
    values = np.resize([np.pi, -np.e * 1e-40, 123456789.4, 0, np.nan, np.inf], 10_002)
    figure = style.described(style.new_figure()[0], pd.DataFrame({"value": values}), "Long.")
    save_figure(results := copy_of(study), study, "long", figure)
    saved = results.table("figures/long")["value"]
    assert saved[0] == 3.14159
    np.testing.assert_allclose(saved, values, rtol=1e-5)


@pytest.mark.parametrize(("q_primary", "marks"), [(0.2, set()), (0.01, {"*"}), (np.nan, {"(*)"})])
def test_a_star_goes_by_the_q_that_findings_rest_on(study, q_primary, marks):
    results = copy_of(study)
    tests = study.table("statistics/tests").assign(q=0.001, q_primary=q_primary)
    results.write_table("statistics/tests", tests)
    panel = Panel("thermodynamic_summary", "", "", "energy")
    figure = draw_effects(Study(results, study.settings), panel)
    assert {text.get_text() for ax in figure.axes for text in ax.texts} == marks
    assert ("star" in style.description_of(figure).caption) == bool(marks)


def test_the_main_contrast_is_shown_whatever_its_p():
    tests = pd.DataFrame({"contrast": list("abcd"), "p": [0.9, 0.5, 0.01, 0.02]})
    assert Shown(None, tests, limit=2).contrasts == ["a", "c"]


def test_no_variable_crowds_another_out_of_the_summaries(study, monkeypatch):
    results, tests = copy_of(study), study.table("statistics/tests")
    results.write_table(
        "statistics/tests", tests.assign(p=0.9 - 0.89 * tests.eval("contrast == 'age'"))
    )
    monkeypatch.setattr(designs, "MAX_PANELS", 2)
    figure = Study(results, study.settings).figure("summaries")
    assert [ax.get_xlabel() for ax in figure.axes] == ["group", "age"]


@pytest.mark.parametrize(("widest", "is_cut"), [(1.5, False), (500, True)])
def test_one_wide_interval_does_not_flatten_the_rest(widest, is_cut):
    effects, arms = np.array([1, -1, 2, 0.5]), np.array([1, 1, 1, widest])
    rows = pd.DataFrame({"d": effects, "d_low": effects - arms, "d_high": effects + arms})
    ax = style.new_figure()[1][0, 0]
    assert fit_axis(ax, "y", rows, "d") is is_cut
    assert -3 < ax.get_ylim()[0] <= -2 and 3 <= ax.get_ylim()[1] < 4


@pytest.mark.parametrize("inches", [0.8, 1.3, 2.4, 3.5])
def test_an_atlas_that_alternates_hemispheres_has_both_named(inches):
    names = [f"Area{number}_{side}" for number in range(45) for side in "LR"]
    ax = style.new_figure()[1][0, 0]
    RegionAxis(pd.DataFrame({"region": names, "domain": None})).label(ax, "y", inches)
    assert {label.get_text()[-1] for label in ax.get_yticklabels()} == {"L", "R"}


@pytest.mark.parametrize("width", range(13, 30))
def test_a_title_is_never_cut_within_a_word(width):
    title = "Rate of transitions between co-activation patterns of the seed"
    words = style.wrap(title, width).replace("…", " ").replace("-", " ").split()
    assert set(words) <= set(title.replace("-", " ").split())


def test_the_main_contrast_keeps_a_row_among_clearer_ones(study):
    tests = pd.DataFrame({"contrast": ["age"] * 3 + ["mild-well"] * 2})
    assert list(clearest_rows(study, tests, 3).index) == [0, 1, 3]


@pytest.mark.parametrize(
    ("q_primary", "words"),
    [(0.2, "No test survives"), (0.01, "dot marks a finding"), (np.nan, "square marks an explor")],
)
def test_the_users_features_are_marked_by_the_same_two_qs(study, q_primary, words):
    results, tests = copy_of(study), study.table("statistics/tests").head(2)
    results.write_table(
        "statistics/tests", tests.assign(family=FAMILY, q=0.001, q_primary=q_primary)
    )
    assert words in style.description_of(feature_effects(Study(results, study.settings))).caption


def test_the_cohorts_bars_are_named_for_what_they_count(study):
    design = study.settings.statistics.model_copy(update={"variable": ["dose"], "levels": {}})
    other = Study(study, study.settings.model_copy(update={"statistics": design}))
    other.roster = study.roster.assign(dose=["low", "high"] * 12)
    assert "count them by dose" in style.description_of(other.figure("cohort")).caption
