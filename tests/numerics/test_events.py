import numpy as np
import pandas as pd
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats
from sklearn import metrics as reference
from sklearn.cluster import KMeans

import dynconn
from dynconn.cohort.simulation.roster import simulated_scans
from dynconn.cohort.simulation.series import simulate_scan
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.methods.thermodynamics.events.baselines import cluster_windows, products_from_frames
from dynconn.methods.thermodynamics.events.scoring import (
    Timeline,
    evaluate_scores,
    find_events,
    find_spikes,
)
from dynconn.methods.thermodynamics.sensitivity.sweep import Spectra
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.methods.thermodynamics.synthetic.benchmark import (
    change_scores,
    draw_series,
    score_series,
)
from dynconn.methods.thermodynamics.synthetic.grid import Cell, grid_cells
from dynconn.methods.thermodynamics.synthetic.settings import SyntheticSettings
from dynconn.numerics import detection
from dynconn.numerics.clustering.products import kmeans_of_products


@given(st.integers(0, 2**32 - 1), st.integers(2, 50))
def test_metrics_match_scikit_learn_and_plain_shifting(seed, levels):
    rng = np.random.default_rng(seed)
    score, labels = rng.integers(0, levels, 60).astype(float), rng.permutation(60) < 15
    spikes = rng.permutation(60) < 9
    assert detection.auroc(score, labels) == pytest.approx(reference.roc_auc_score(labels, score))
    precision = reference.average_precision_score(labels, score)
    order = np.argsort(score)
    assert detection.ranking_metrics(score[order], labels[order])[1] == pytest.approx(precision)
    mcc, p = detection.spike_metrics(spikes, labels)
    assert mcc == pytest.approx(reference.matthews_corrcoef(labels, spikes))
    shifted = np.array([np.corrcoef(np.roll(spikes, shift), labels)[0, 1] for shift in range(60)])
    assert p == (shifted >= shifted[0] - 1e-12).mean()


def test_shuffles_match_fishers_exact_test():
    spikes, labels = np.arange(100) < 10, (np.arange(100) + 25) % 100 < 30
    exact = stats.fisher_exact(pd.crosstab(spikes, labels), "greater").pvalue
    found = detection.shuffle_p_value(spikes, labels, 50_000, np.random.default_rng(0))
    assert found == pytest.approx(exact, abs=0.01)


def test_the_permutation_test_holds_its_level_on_autocorrelated_series():
    rng, timeline = np.random.default_rng(0), Timeline(np.arange(170), 1)
    shifts, shuffles = [], []
    for ssim, score in signal.lfilter([1], [1, -0.9], rng.standard_normal((2000, 2, 170))):
        score, labels = timeline.apply_lag(score, find_events(ssim, 0.07), 2, "widen")
        spikes = find_spikes("temperature", score, 0.07)
        shifts.append(detection.spike_metrics(spikes, labels)[1] <= 0.05)
        shuffles.append(detection.shuffle_p_value(spikes, labels, 200, rng) <= 0.05)
    assert 0.02 < np.mean(shifts) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 2000)
    assert np.mean(shuffles) > 0.1, "shuffling ignores autocorrelation, and is no default"


def test_lag_counts_in_real_time():
    timeline = Timeline(np.array([0, 1, 2, 3, 5, 9, 10]), 1)
    score, events = np.array([np.nan, 1, 2, 3, 9, 5, 6]), timeline.starts == 3
    assert timeline.apply_lag(score, events, 2, "widen")[1].tolist() == [1, 1, 1, 1, 0, 0]
    pooled, labels = timeline.apply_lag(score, events, 2, "pool")
    assert (pooled.tolist(), labels.tolist()) == ([3, 3, 9, 9, 6, 6], [0, 0, 1, 0, 0, 0])


def test_only_the_one_sided_lag_rule_lifts_a_random_score():
    rng, timeline = np.random.default_rng(0), Timeline(np.arange(50_000), 1)
    score, events = rng.random(50_000), rng.random(50_000) < 0.07
    for rule, expected in {"widen": 0.5, "pool": 0.5, "events_only": 5 / 6}.items():
        found = detection.auroc(*timeline.apply_lag(score, events, 2, rule))
        assert found == pytest.approx(expected, abs=0.02)


def test_a_scan_without_events_has_no_scores():
    timeline, scores = Timeline(np.arange(20), 1), {"energy": np.arange(20.0)}
    found = evaluate_scores(timeline, scores, np.ones(20), Settings().events, None)
    assert found.shape == (3, 1, 5)
    assert np.isnan(found).all()


@pytest.mark.parametrize("rule", ["widen", "pool"])
@pytest.mark.parametrize("shuffles", [None, 20_000])
def test_scores_are_evaluated_on_their_own_windows_as_scikit_learn_would(rule, shuffles):
    rng, timeline = np.random.default_rng(0), Timeline(np.delete(np.arange(120), [30, 70, 71]), 1)
    ssim, scores = (
        rng.random(117),
        {"energy": rng.random(117), "kmeans": 1.0 * (rng.random(117) < 0.1)},
    )
    scores["energy"][[0, 50]] = np.nan
    settings = Settings(events={"rule": rule, "shuffles": shuffles}).events
    found = evaluate_scores(timeline, scores, ssim, settings, rng)
    for quantile, rows in zip(settings.quantiles, found, strict=True):
        for (name, raw), (area, precision, mcc, p, chance) in zip(
            scores.items(), rows, strict=True
        ):
            score, labels = timeline.apply_lag(raw, ssim < np.quantile(ssim, quantile), 2, rule)
            spikes = score > (0 if name == "kmeans" else np.quantile(score, 1 - quantile))
            assert area == pytest.approx(reference.roc_auc_score(labels, score))
            assert precision == pytest.approx(reference.average_precision_score(labels, score))
            assert mcc == pytest.approx(reference.matthews_corrcoef(labels, spikes))
            assert chance == pytest.approx(labels.mean())
            if shuffles:
                hits, sizes = (spikes & labels).sum(), (len(labels), labels.sum(), spikes.sum())
                assert p == pytest.approx(stats.hypergeom.sf(hits - 1, *sizes), abs=0.015)


def test_planted_change_points_score_above_chance():
    """Every 30 frames, the regions fall into step with one another or out of it."""
    rng, frames = np.random.default_rng(0), np.arange(180)
    found = []
    for _ in range(20):
        shared = 3 * (frames // 30 % 2)[:, None] * rng.standard_normal((180, 1))
        result = dynconn.compute_thermodynamics(shared + rng.standard_normal((180, 60)))
        timeline, changed = Timeline(result.window, 1), np.isin(result.window + 2, frames[30::30])
        scores = timeline.scores(vars(result))
        lagged = {name: timeline.apply_lag(s, changed, 2, "widen") for name, s in scores.items()}
        found.append({name: detection.auroc(*pair) for name, pair in lagged.items()})
    for name, areas in pd.DataFrame(found).items():
        assert stats.ttest_1samp(areas, 0.5, alternative="greater").pvalue < 0.01, name


def test_the_simulated_cohorts_change_points_lower_ssim():
    settings, areas = Settings(), []
    for scan in simulated_scans(settings):
        simulated = simulate_scan(scan, settings.simulation, settings.seed)
        result = dynconn.compute_thermodynamics(simulated.series, window=10, step=10)
        # The first window that lies mostly after a change.
        changed = np.isin(result.window, 10 * np.rint(simulated.change_points / 10))
        areas.append(detection.auroc(1 - result.ssim[1:], changed[1:]))
    assert stats.ttest_1samp(areas, 0.5, alternative="greater").pvalue < 0.01


def test_k_means_finds_two_regimes():
    rng = np.random.default_rng(0)
    signs = np.repeat([[1] * 20, [1, -1] * 10], 40, axis=0)
    series = signs * rng.standard_normal((80, 1)) + 0.3 * rng.standard_normal((80, 20))
    clusters = cluster_windows(ScanSeries("a", series, 2.0, 0.8), 8, 1, 2, 0)
    assert {*clusters[:33]} | {*clusters[40:]} == {0, 1}
    assert len({*clusters[:33]}) == len({*clusters[40:]}) == 1


@given(st.integers(0, 2**32 - 1), st.integers(2, 8), st.integers(12, 120))
def test_k_means_of_products_gives_scikit_learns_clusters(seed, clusters, count):
    points = np.random.default_rng(seed).standard_normal((count, count)).cumsum(axis=0)
    found = kmeans_of_products(points @ points.T, clusters, 5, seed)
    expected = KMeans(clusters, n_init=5, random_state=seed).fit_predict(points)
    assert reference.adjusted_rand_score(found, expected) == 1


def test_k_means_of_identical_points_finds_no_change():
    assert not np.ptp(kmeans_of_products(np.ones((20, 20)), 4, 5, 0))


@pytest.mark.parametrize("window", [3, 5, 8])
def test_products_from_frames_are_those_of_the_edges(window):
    series = 1e4 + np.random.default_rng(0).standard_normal((150, 30))
    series[40:60, 3], series[[70, 100, 101]] = 7, np.nan
    starts = ScanSeries("a", series, 2.0, 0.7).starts(window)
    edges = dynconn.windowed_connectivity(series, window, coverage=0.7)[starts]
    assert np.abs(products_from_frames(series, window, starts) - edges @ edges.T).max() < 1e-3


@given(st.integers(0, 2**32 - 1), st.integers(2, 200), st.floats(0, 1))
def test_events_are_below_numpys_quantile(seed, count, quantile):
    ssim = np.append(np.nan, np.random.default_rng(seed).integers(0, 30, count) / 7)
    assert np.array_equal(find_events(ssim, quantile), ssim < np.nanquantile(ssim, quantile))


def test_one_spectrum_serves_every_alpha():
    series = np.random.default_rng(0).standard_normal((40, 50))
    spectra = Spectra(ScanSeries("a", series, 2.0, 0.8), ThermodynamicsSettings())
    core, whole = (textbook.thermodynamics(series, alpha=alpha) for alpha in (10, 50))
    assert spectra.scores(10)["temperature"][1:] == pytest.approx(abs(core["temperature"][1:]))
    expected = stats.spearmanr(np.diff(core["entropy"]), np.diff(whole["entropy"])).statistic
    assert spectra.alignment(10, renormalised=False) == pytest.approx(expected)


def test_each_regime_has_the_papers_winner():
    settings, rng = SyntheticSettings(), np.random.default_rng(0)
    rows = [
        vars(cell) | row
        for cell in list(grid_cells(settings).values()) * 4
        for row in score_series(draw_series(cell, settings, rng), settings)
    ]
    median = pd.DataFrame(rows).groupby(["regime", "wiring", "score"])["auroc"].median()
    assert median["R1", "fresh", "entropy"] > median["R1", "fresh", "temperature"] + 0.1
    for wiring in ("fresh", "fixed"):
        assert median["R2", wiring, "temperature"] > median["R2", wiring, "entropy"] + 0.05


def test_the_regimes_change_what_they_should():
    settings, rng = SyntheticSettings(), np.random.default_rng(0)
    rewired = draw_series(Cell("R1", "fresh", 0.45, 0.15, 1), settings, rng)
    weight, edges = rewired.sum(axis=(1, 2)), np.count_nonzero(rewired, axis=(1, 2))
    assert weight.std() / weight.mean() == pytest.approx(0.01, abs=0.004)
    assert edges[15:30].min() > 1.5 * edges[:15].max()
    scaled = draw_series(Cell("R2", "fixed", 0.3, 0.05, 2), settings, rng)
    assert ((scaled > 0) == (scaled[0] > 0)).all()
    assert scaled[15].sum() / scaled[14].sum() == pytest.approx(2, rel=0.02)


def test_netlsd_is_the_distance_between_heat_traces():
    graphs = draw_series(
        Cell("R3", "fresh", 0.25, 0.1, 1.5), SyntheticSettings(), np.random.default_rng(0)
    )[:2]
    spectra = [textbook.laplacian_spectrum(graph) for graph in graphs]
    gaps = [
        np.exp(-t * spectra[1]).sum() - np.exp(-t * spectra[0]).sum()
        for t in np.geomspace(0.01, 100, 250)
    ]
    assert change_scores(graphs, 20)["netlsd"][1] == pytest.approx(np.linalg.norm(gaps))
