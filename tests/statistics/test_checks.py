"""Reliability, and the descriptions beside the tests."""

import numpy as np
import pandas as pd
import pytest
from rosters import make_roster, noise, study_of, with_visits
from scipy import stats

from dynconn.statistics import diagnostics, reliability


def test_the_icc_is_shrout_and_fleisss():
    roster = with_visits(make_roster(20, site="a"), "abc").rename(columns={"visit": "session"})
    y = noise(roster, 1, shared_by="subject").add(5 * (roster["session"] == "b"), axis=0)
    table = y["f0"].to_numpy().reshape(3, 20)
    residuals = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    f = 3 * table.mean(axis=0).var(ddof=1) / (np.sum(residuals**2) / 38)
    ratios = np.array([f, f / stats.f.ppf(0.975, 19, 38), f * stats.f.ppf(0.975, 38, 19)])
    (found,) = reliability.retest_rows(study_of(roster), y)
    expected = [20, 60, *(ratios - 1) / (ratios + 2)]
    assert list(found.values())[1:] == pytest.approx(expected)


def test_the_icc_allows_missing_sessions_and_does_not_count_the_site():
    roster = with_visits(make_roster(600), "abc", 0.3).rename(columns={"visit": "session"})
    y = noise(roster, 2).assign(f0=noise(roster, 1, 3, "subject")["f0"])
    rows = reliability.retest_rows(study_of(roster), y.add(9 * (roster["site"] == "a"), axis=0))
    assert [row["icc"] for row in rows] == pytest.approx([4 / 6, 0], abs=0.07)


def test_without_sessions_there_is_no_icc():
    roster = with_visits(make_roster()).assign(session=None)
    assert not list(reliability.retest_rows(study_of(roster), noise(roster)))


def test_reliability_does_not_count_what_the_site_explains():
    roster = make_roster(400)
    trait, site = noise(roster, 1, 1)["f0"], 9 * (roster["site"] == "a")
    halves = {
        half: pd.DataFrame({"trait": trait, "site": site}) + noise(roster, 2, seed).to_numpy()
        for seed, half in enumerate(("first_half", "second_half"), 2)
    }
    found = [row["r"] for row in reliability.reliability_rows(study_of(roster), halves)]
    assert found == pytest.approx([0.5, 0], abs=0.15)


def test_means_are_those_of_each_cell_of_the_design():
    roster = with_visits(make_roster(), missing=0.1)
    y = noise(roster, 1)
    found = pd.DataFrame(diagnostics.mean_rows(study_of(roster, variable="group:visit"), y))
    expected = y["f0"].groupby([roster["group"], roster["visit"]]).agg(["count", "mean", "std"])
    by_cell = found.set_index(["level", "by_level"]).loc[expected.index, ["n", "mean", "sd"]]
    assert by_cell.to_numpy() == pytest.approx(expected.to_numpy())


def test_balance_and_confounds_have_scipys_tests():
    roster = with_visits(make_roster())
    first = roster[roster["visit"] == "pre"]
    study, y = study_of(first), noise(first, 1)["f0"]
    balance = {row["covariate"]: row["p"] for row in diagnostics.balance_rows(study)}
    ages = (group for _, group in first.groupby("group")["age"])
    assert balance["age"] == pytest.approx(stats.ttest_ind(*ages, equal_var=False).pvalue)
    for name in ("sex", "site"):
        counts = pd.crosstab(first[name], first["group"])
        assert balance[name] == pytest.approx(stats.chi2_contingency(counts).pvalue)

    rows = diagnostics.confound_rows(study, y.to_frame())
    confounds = {row["confound"]: row["p"] for row in rows}
    assert confounds["mean_fd"] == pytest.approx(stats.pearsonr(first["mean_fd"], y).pvalue)
    by_site = (group for _, group in y.groupby(first["site"]))
    assert confounds["site"] == pytest.approx(stats.f_oneway(*by_site).pvalue)

    rows = diagnostics.balance_rows(study_of(roster, variable="visit"))
    motion = (group.to_numpy() for _, group in roster.groupby("visit")["mean_fd"])
    paired = {row["covariate"]: row["p"] for row in rows}
    assert paired["mean_fd"] == pytest.approx(stats.ttest_rel(*motion).pvalue)


def test_a_covariate_may_be_named_like_the_counts_of_windows():
    roster = make_roster().rename(columns={"age": "windows_open"}).assign(age=np.nan)
    rows = diagnostics.balance_rows(study_of(roster, covariates=["windows_open"]))
    assert "windows_open" in {row["covariate"] for row in rows}
