"""Agreement between people, and the following of regressors, on made-up values over time."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosters import make_roster, study_of
from scipy.ndimage import gaussian_filter1d
from scipy.stats import pearsonr, zscore

from dynconn.analyses.regressors.following import (
    SHRINKAGE,
    held_out_r,
    moments_by_person,
    scan_moments,
    window_means,
)
from dynconn.analyses.regressors.shifts import circles_of, shifted_together
from dynconn.analyses.synchrony.agreement import Audience
from dynconn.analyses.synchrony.tested import across_stimuli, widened
from dynconn.analyses.timelines import Timeline, on_one_clock, share_as_high
from dynconn.core.settings.model import Settings

SEEDS = st.integers(0, 10**6)


def slow(rng, *shape):
    """… × frames × values."""
    return zscore(gaussian_filter1d(rng.standard_normal(shape), 4, axis=-2, mode="wrap"), axis=-2)


@given(SEEDS)
def test_agreement_is_the_mean_correlation_between_different_people(seed):
    rng, subjects = np.random.default_rng(seed), np.array([2, 0, 1, 0, 3])
    values = rng.standard_normal((5, 30, 2)) + rng.standard_normal((30, 2))
    values[4, :, 1] = 0.3
    pairs = pd.DataFrame(
        (i, j, v, pearsonr(values[i, :, v], values[j, :, v])[0])
        for i, j in combinations(range(5), 2)
        for v in range(2)
        if subjects[i] != subjects[j] and (j, v) != (4, 1)
    ).set_axis(["i", "j", "value", "r"], axis=1)
    audience = Audience(values, subjects)
    assert audience.observed()[0] == pytest.approx(pairs.groupby("value")["r"].mean())
    own = [pairs.query(f"i == {n} or j == {n}").groupby("value")["r"].mean() for n in range(5)]
    assert audience.by_scan == pytest.approx([each.mean() for each in own])


def test_a_shift_keeps_each_persons_own_course_and_gaps():
    rng = np.random.default_rng(0)
    values = rng.standard_normal((2, 12, 1))
    values[:, 3:6] = np.nan
    first, second = (zscore(each[~np.isnan(each)]) for each in values)
    possible = {round(np.mean(first * np.roll(second, lag)), 4) for lag in range(9)}
    null, _ = Audience(values, np.arange(2)).shifted(300, rng, keep_drift=False)
    assert set(null[:, 0].round(4)) == possible


def test_a_shift_leaves_each_persons_drift_in_place():
    rng, times = np.random.default_rng(0), np.r_[0:3, 6:10]
    values = np.full((2, 10, 1), np.nan)
    values[:, times, 0] = rng.standard_normal((2, 7)) + times / 3

    def drift(course):
        return np.polyval(np.polyfit(times, course, 1), times)

    def shifts(course):
        for moved in (np.roll(course, lag) for lag in range(7)):
            yield drift(course) + zscore(moved - drift(moved)) * np.std(course - drift(course))

    first, second = (np.array([*shifts(zscore(each[times, 0]))]) for each in values)
    null, _ = Audience(values, np.arange(2)).shifted(600, rng)
    apart = np.abs(null - (first @ second.T).ravel() / 7)
    assert apart.min(axis=0).max() < 1e-5 and apart.min(axis=1).max() < 1e-5


def test_drifting_alike_is_no_agreement_and_hides_none():
    rng = np.random.default_rng(0)

    def agree(values):
        audience = Audience(values + np.linspace(-1, 1, 100)[:, None], np.arange(12))
        null = audience.shifted(39, rng)[0].mean(axis=1)
        return share_as_high(audience.observed()[0].mean(), null) <= 0.05

    assert sum(agree(slow(rng, 12, 100, 3)) for _ in range(40)) <= 5
    assert all(agree(slow(rng, 12, 100, 3) + slow(rng, 100, 3) / 2) for _ in range(5))


def test_the_interval_is_the_jackknifes():
    rng = np.random.default_rng(0)
    values = slow(rng, 8, 100, 2) + rng.random((8, 1, 1)) * slow(rng, 100, 2)
    without = [
        Audience(np.delete(values, n, 0), np.arange(7)).observed()[0].mean() for n in range(8)
    ]
    assert Audience(values, np.arange(8)).margin() == pytest.approx(
        2.3646 * np.std(without) * 7**0.5, 1e-4
    )


def test_someone_who_never_changes_state_counts_only_toward_the_share_of_time():
    states = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 0, 0, 0]])
    audience = Audience(np.eye(2)[states], np.arange(3))
    assert audience.observed()[0] == pytest.approx([1, 1])
    assert audience.by_scan == pytest.approx([1, 1, np.nan], nan_ok=True)
    assert audience.people == 2
    assert audience.same_state() == pytest.approx((2 / 3, 1 / 2))


def test_one_clock_joins_other_trs_dropped_frames_gaps_and_lengths():
    def watching(frames, tr, length, dropped=0):
        middles = (frames + dropped + (length - 1) / 2) * tr
        return Timeline("", middles[:, None], frames, tr, length, 1, dropped)

    timelines = [
        watching(np.arange(100), 1.0, 11),
        watching(np.r_[0:20, 30:40], 2.0, 5, dropped=4),
        watching(np.arange(300), 0.5, 21),
    ]
    seconds, values = on_one_clock(timelines)
    assert seconds[[0, -1]].tolist() == [5, 104]
    assert (np.nanmax(np.abs(values[..., 0] - seconds), axis=1) <= [0, 1, 0]).all()
    assert seconds[~np.isnan(values[1, :, 0])].tolist() == [*range(11, 52), *range(71, 92)]


def test_a_shared_moment_is_found_where_it_was_planted():
    rng = np.random.default_rng(0)
    values = slow(rng, 10, 400, 2)
    values[:, 200:215] += 2.5
    audience = Audience(values, np.arange(10))
    p = share_as_high(audience.observed()[1], audience.shifted(199, rng)[1][:, None])
    assert len(found := np.flatnonzero(p < 0.05)) > 10 and set(found) <= set(range(200, 215))


@pytest.mark.parametrize(("column", "spread", "gap"), [("group", 1, 0), ("task", 3, 0.2)])
def test_the_stimulis_means_count_only_where_they_are_the_question(column, spread, gap):
    roster = pd.DataFrame({"subject": list("abcdabcd"), "stimulus": list("xxxxyyyy")})
    roster = roster.assign(group=list("ppccppcc"), task=roster["stimulus"])
    departures = np.tile([0.02, -0.02, 0.01, -0.01], 2)
    scans = roster.assign(
        scan=roster.index, method="hmm", agreement=departures + np.repeat([0.1, 0.3], 4)
    )
    tested = across_stimuli(scans, roster, [column])
    assert list(tested) == pytest.approx(0.2 + np.repeat([-gap, gap], 4) / 2 + spread * departures)


def plain_and_widened(values, roster, tests):
    audience = Audience(values, pd.factorize(roster["subject"])[0])
    plain = pd.Series(audience.by_scan, roster.index)
    pairs = audience.paired(list(roster.index), np.random.default_rng(0))
    return tests.test(pd.DataFrame({"plain": plain, "wide": widened(plain, [pairs], tests)}))


@pytest.mark.parametrize("case", ["slower values", "a response each", "one response"])
def test_a_group_differences_error_is_its_spread_over_cohorts(case):
    rng, roster = np.random.default_rng(0), make_roster(30)
    tests, is_patient = study_of(roster, covariates=[]), (roster["group"] == "patient").to_numpy()
    stories = slow(rng, 2, 200, 3)[is_patient * int(case == "a response each")]
    found = []
    for _ in range(100):
        values = rng.standard_normal((30, 200, 3))
        if case == "slower values":
            values[is_patient] = slow(rng, 10, 200, 3)
        else:
            values += rng.random((30, 1, 1)) * stories
        found.append(plain_and_widened(values, roster, tests)[["effect", "se"]].to_numpy())
    effects, errors = np.array(found).T
    plain, wide = np.sqrt(np.mean(errors**2, axis=1)) / effects.std(axis=1)
    assert 0.9 < wide < 1.35
    assert wide < 1.05 * plain if case == "one response" else plain < 0.87


def test_widening_changes_no_effect_whatever_the_design():
    rng = np.random.default_rng(0)
    people = make_roster(36, group=np.resize(["control", "patient", "sibling"], 36))
    roster = pd.concat([people, people[:5].rename(index="{}_again".format)])
    stories = rng.standard_normal((3, 100, 8))[pd.factorize(roster["group"])[0]]
    values = rng.standard_normal((41, 100, 8)) + rng.random((41, 1, 1)) * stories
    values[7], values[8, 60:], roster.loc["s009", "age"] = 1, np.nan, np.nan
    tests = plain_and_widened(values, roster, study_of(roster, variable=["group", "age"]))
    plain, wide = (rows for _, rows in tests.dropna(subset="se").groupby("feature"))
    assert len(plain) == 3
    for column in ("effect", "effect_plain"):
        assert list(wide[column]) == pytest.approx(list(plain[column]))
    assert (wide["se"].to_numpy() > 1.2 * plain["se"].to_numpy()).all()


def test_a_methods_agreement_is_labelled_by_its_title():
    describe = Settings().describe
    assert describe("synchrony", "states").label == "Agreement with the others (Overlapping states)"
    assert describe("synchrony", "gone").label == "Agreement with the others (gone)"


def test_a_regressor_is_averaged_over_the_known_frames_of_each_window():
    regressor = np.array([np.nan, np.nan, np.nan, 1, 2, 6, np.nan, 4])
    expected = [np.nan, 1.5, 3, 3, 4]
    assert window_means(regressor, np.arange(5), 4) == pytest.approx(expected, nan_ok=True)


@given(SEEDS)
def test_held_out_correlations_are_those_of_a_model_fitted_to_the_others(seed):
    rng, shifts = np.random.default_rng(seed), np.array([7.0, -12.0])
    values, regressors = slow(rng, 4, 60, 3), slow(rng, 4, 60, 1)[..., 0]
    people = [
        scan_moments(Timeline("", own, np.arange(60), 1.0), regressor, 60, shifts)
        for own, regressor in zip(values, regressors, strict=True)
    ]
    for (person, draw), found in np.ndenumerate(held_out_r(people)):
        shifted = np.roll(regressors, [0, 7, -12][draw], axis=1)
        x, y = np.delete(values, person, 0).reshape(-1, 3), np.delete(shifted, person, 0).ravel()
        weights = np.linalg.solve(x.T @ x + SHRINKAGE * len(x) * np.eye(3), x.T @ y)
        assert found == pytest.approx(
            pearsonr(values[person] @ weights, shifted[person])[0], abs=1e-4
        )


def followed(values, regressors, stimulus=None, together=True):
    by_scan = {str(number): own for number, own in enumerate(regressors)}
    roster = pd.DataFrame(
        {"subject": list(by_scan), "tr": 1.0, "stimulus": stimulus}, list(by_scan)
    )
    groups = shifted_together(roster, by_scan, 0) if together else roster["subject"]
    frames = np.arange(values.shape[1])
    timelines = [
        Timeline(name, own, frames, 1.0) for name, own in zip(by_scan, values, strict=True)
    ]
    scans = roster.assign(group=groups, circle=len(frames))
    r = held_out_r(list(moments_by_person(timelines, by_scan, scans, 0).values())).mean(axis=0)
    return share_as_high(r[0], r[1:]) < 0.05


@pytest.mark.parametrize("stimulus", ["film", None])
def test_a_rating_that_everyone_shares_is_not_followed_just_because_brains_agree(stimulus):
    rng = np.random.default_rng(0)
    draws = [
        (
            slow(rng, 8, 150, 3) + slow(rng, 150, 3),
            (slow(rng, 8, 150, 1) + slow(rng, 150, 1))[..., 0],
        )
        for _ in range(40)
    ]
    assert sum(followed(*draw, stimulus) for draw in draws) <= 5
    assert sum(followed(*draw, together=False) for draw in draws) >= 10
    values, regressors = draws[0]
    assert followed(values, regressors + 2 * values[..., 1], stimulus)


def test_one_long_scan_does_not_make_the_shifts_miss_the_others():
    durations = pd.Series([100.0, 110, 120, 900])
    assert list(circles_of(durations, pd.Series("film", durations.index))) == [120] * 4
    rng = np.random.default_rng(0)
    timeline = Timeline("", slow(rng, 40, 1), np.arange(40), 1.0)
    moments = scan_moments(timeline, slow(rng, 40, 1)[:, 0], 120, np.arange(-60.0, 60))
    assert np.abs(moments.with_regressor).min() > 1e-6
