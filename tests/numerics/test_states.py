import json
import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.signal import butter, filtfilt
from scipy.stats import skew

import dynconn
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.loading import load_settings
from dynconn.core.steps import JobSize
from dynconn.methods.states import ANALYSIS, courses, measures, principal
from dynconn.methods.states.fitting import fit_template, start_search
from dynconn.methods.states.reconstruction import dynamic_part, reconstruct
from dynconn.numerics.ica.constrained import decompose
from dynconn.numerics.ica.infomax import restarted_infomax

seeds = st.integers(0, 2**32 - 1)


def paired_r(first, second):
    return np.diag(np.corrcoef(first, second)[: len(first), len(first) :])


@pytest.mark.parametrize("scan", ["NYU_0050952", "NYU_0051036", "NYU_0051038"])
def test_constrained_ica_agrees_with_gift(data, scan):
    gift = np.load(data / "expected" / f"gift_{scan}.npz")
    edges = dynconn.windowed_connectivity(np.load(data / "abide53" / "series" / f"{scan}.npy"), 23)
    template = np.load(data / "expected" / "template53.npy")
    sources, courses = dynconn.constrained_ica(edges - edges.mean(axis=0), template)
    assert paired_r(sources, gift["sources"]).min() >= 0.999
    assert paired_r(courses.T, gift["time_courses"].T).min() >= 0.999


@given(seeds)
def test_reconstruction_agrees_with_the_textbook(seed):
    rng = np.random.default_rng(seed)
    series, template = rng.standard_normal((50, 24)), rng.laplace(size=(4, 276))
    states, loadings = dynconn.reconstruct_states(series, template, 12)
    expected_states, expected_loadings = textbook.reconstruct_states(series, template, 12)
    assert paired_r(states, expected_states).min() >= 0.999
    assert states.std(axis=1) == pytest.approx(1)
    assert loadings == pytest.approx(expected_loadings, abs=0.03 * abs(loadings).max())


@pytest.mark.parametrize(
    ("rows", "samples", "weakest"),
    [(30, 400, 1e-3), (30, 400, 1e-9), (90, 40, 0.1), (50, 40, 1e-6), (1000, 1500, 1e-8)],
)
def test_only_the_directions_below_the_rank_tolerance_are_dropped(rows, samples, weakest):
    rng, rank = np.random.default_rng(0), min(rows, samples) * 2 // 3
    left, right = rng.standard_normal((rows, rank)), rng.laplace(size=(samples, rank))
    left, right = np.linalg.qr(left)[0], np.linalg.qr(right - right.mean(axis=0))[0]
    spreads, priors = np.geomspace(1, weakest, rank), rng.laplace(size=(3, samples))
    data = left * spreads @ right.T
    found, (sources, courses) = decompose(data, priors), textbook.constrained_ica(data, priors)
    assert found.rank == np.count_nonzero(spreads**2 > 1e-10)
    assert paired_r(found.sources, sources).min() > 0.99999
    assert found.time_courses == pytest.approx(courses, abs=1e-3 * abs(courses).max())
    assert found.unmixing @ data == pytest.approx(found.sources, abs=1e-7)


def test_the_search_takes_the_textbooks_path_on_a_real_scan(data):
    series = np.load(data / "abide53" / "series" / "NYU_0050952.npy").astype(float)
    template = np.load(data / "expected" / "template53.npy").astype(float)
    expected = textbook.reconstruct_states(series, template, 23)[1]
    assert np.abs(dynconn.reconstruct_states(series, template)[1] - expected).max() < 1e-6


@pytest.mark.parametrize(("smoothing", "used"), [(0.5, np.float32), (8, np.float64)])
def test_single_precision_is_used_only_where_it_gives_the_same_states(smoothing, used):
    rng = np.random.default_rng(0)
    series = ndimage.gaussian_filter1d(rng.standard_normal((200, 40)), smoothing, axis=0)
    starts, template = np.delete(np.arange(170), [50, 51]), rng.laplace(size=(6, 780))
    double, single = (reconstruct(series, 30, starts, template, None, d) for d in ("f8", "f4"))
    assert single.found.sources.dtype == used
    assert single.loadings == pytest.approx(double.loadings, abs=1e-3 * double.loadings.std())
    assert single.explained_variance == pytest.approx(double.explained_variance, rel=1e-4)
    assert single.levels == pytest.approx(double.levels, abs=1e-3)
    assert single.found.rank == double.found.rank


def test_a_taper_reaches_the_scans_states():
    rng = np.random.default_rng(0)
    scan, template = ScanSeries("a", rng.standard_normal((60, 15)), 2, 0.8), rng.random((3, 105))
    settings = load_settings({"states": {"taper_seconds": 6}})
    edges = dynconn.windowed_connectivity(scan.values, 23, taper=3)
    expected, _ = textbook.constrained_ica(edges - edges.mean(axis=0), template)
    found = courses.transform(scan, {"states": template}, settings)
    assert courses.edge_maps(scan, found, {}, settings) == pytest.approx(expected, abs=1e-4)


def test_a_template_keeps_its_taper_and_refuses_another(tmp_path):
    rng = np.random.default_rng(0)
    series = {f"scan{number}": rng.standard_normal((60, 8)) for number in range(3)}
    sheet = pd.DataFrame({"scan": list(series), "tr": 2})

    def analyse(**states):
        return dynconn.analyse(series, sheet, analyses=["states"], states={"count": 3} | states)

    study, path = analyse(taper_seconds=6), tmp_path / "template.npy"
    np.save(path, study.array("states/template"))
    path.with_suffix(".json").write_text(json.dumps(study.metadata("states/template")))
    again = analyse(taper_seconds=6, template=str(path))
    pd.testing.assert_frame_equal(again.table("states/loadings"), study.table("states/loadings"))
    with pytest.raises(ValueError, match="is for windows with a taper of 6 s"):
        analyse(template=str(path))


@pytest.mark.parametrize(("frames", "regions"), [(900, 50), (60, 200)])
def test_a_scan_stays_within_its_declared_memory(frames, regions):
    rng = np.random.default_rng(0)
    smooth = filtfilt(*butter(2, 0.1), rng.standard_normal((frames, regions)), axis=0)
    template = rng.laplace(size=(15, regions * (regions - 1) // 2))
    dynconn.reconstruct_states(smooth[:40], template)
    tracemalloc.start()
    dynconn.reconstruct_states(smooth, template)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    declared, empty = (
        ANALYSIS.transform_memory(JobSize(None, *size, 0, 0))
        for size in ((frames, regions), (0, 0))
    )
    assert peak < declared - empty


def test_transposed_arrays_are_named_as_such():
    rng = np.random.default_rng(0)
    series, template = rng.standard_normal((50, 30)), rng.standard_normal((3, 435))
    with pytest.raises(ValueError, match="series is transposed"):
        dynconn.reconstruct_states(series.T, template)
    with pytest.raises(ValueError, match="template is transposed"):
        dynconn.reconstruct_states(series, template.T)
    by_region = pd.DataFrame(series.T, [f"region {number}" for number in range(30)])
    with pytest.raises(ValueError, match="looks transposed"):
        dynconn.compute_thermodynamics(by_region)
    with pytest.raises(ValueError, match="data look transposed"):
        dynconn.constrained_ica(series.T, template[:, :30])
    with pytest.raises(ValueError, match="priors look transposed"):
        dynconn.constrained_ica(series, template[:, :30].T)


def test_explained_variance_is_that_of_the_fit():
    rng = np.random.default_rng(0)
    series = rng.standard_normal((60, 20))
    result = reconstruct(series, 15, np.arange(46), rng.laplace(size=(5, 190)))
    windows = textbook.windowed_correlation(series, 15)
    windows -= windows.mean(axis=0)
    left = windows - result.loadings @ result.found.sources
    assert result.explained_variance == pytest.approx(1 - (left**2).sum() / (windows**2).sum())


def test_noise_reaches_the_stated_chance_similarity():
    rng = np.random.default_rng(0)
    noise = rng.standard_normal((150, 1400))
    found = decompose(noise - noise.mean(axis=1, keepdims=True), rng.laplace(size=(15, 1400)))
    assert found.similarity.mean() == pytest.approx(found.chance_similarity, rel=0.15)


@pytest.mark.parametrize(("frames", "regions"), [(400, 8), (13, 20), (11, 20)])
def test_more_windows_than_edges_or_fewer_than_states_stay_finite(frames, regions):
    rng = np.random.default_rng(0)
    template = rng.laplace(size=(15, regions * (regions - 1) // 2))
    states, loadings = dynconn.reconstruct_states(
        rng.standard_normal((frames, regions)), template, 10
    )
    assert np.isfinite(states).all()
    assert abs(loadings).max() < 10


def test_a_template_of_another_width_is_refused():
    with pytest.raises(ValueError, match="45 edges are not those of the series' 9 regions"):
        dynconn.reconstruct_states(np.ones((50, 9)), np.ones((3, 45)))


@pytest.mark.parametrize("exact_up_to", [0, 2500])
def test_streamed_directions_match_an_svd_of_the_stack(monkeypatch, exact_up_to):
    monkeypatch.setattr(principal, "MAX_EXACT_EDGES", exact_up_to)
    rng = np.random.default_rng(0)
    scans = [
        dynamic_part(series, 15, np.arange(36), np.float32).rows
        for series in rng.random((40, 50, 30))
    ]
    search = principal.Search.start(435, 15, rng)
    directions, shares = search.finish(lambda: scans)
    stack = np.vstack(scans)[:, :435].astype(float)
    variances = np.linalg.svd(stack, compute_uv=False) ** 2
    assert ((stack @ directions.T) ** 2).sum() > 0.999 * variances[:15].sum()
    assert shares == pytest.approx(variances[:15] / variances.sum(), rel=0.005)
    (first, a), (second, b) = search.sum_over(scans[:9]), search.sum_over(scans[9:])
    shared, _ = search.after_pass(first + second, a + b).finish(lambda: scans)
    assert shared == pytest.approx(directions, abs=1e-4)


@pytest.mark.parametrize("regions", [9, 72])
def test_a_template_whose_passes_are_shared_among_jobs_is_the_same(monkeypatch, regions):
    rng = np.random.default_rng(0)
    patterns = rng.laplace(size=(3, regions))
    series = {
        f"scan{n}": rng.standard_normal((60, regions)) + 2 * rng.random((60, 3)) @ patterns
        for n in range(5)
    }
    sheet, passes = pd.DataFrame({"scan": list(series), "tr": 2}), []
    quick = {"analyses": ["states"], "statistics": {"surrogate_draws": 1}}
    alone = dynconn.analyse(series, sheet, states={"count": 3}, **quick)
    sum_over = principal.Search.sum_over
    monkeypatch.setattr(
        principal.Search, "sum_over", lambda *given: passes.append(1) or sum_over(*given)
    )
    shared = dynconn.analyse(series, sheet, states={"count": 3, "parallel_from_scans": 5}, **quick)
    assert len(passes) >= 32
    assert np.allclose(shared.array("states/template"), alone.array("states/template"), atol=1e-3)


def test_the_template_recovers_planted_sources_in_order_and_sign():
    rng = np.random.default_rng(0)
    sources = rng.exponential(size=(4, 900)) ** 2
    sources = (sources - sources.mean(axis=1, keepdims=True)) / sources.std(axis=1, keepdims=True)
    strength = np.array([4, 3, 2, 1])
    scans = [(rng.standard_normal((80, 4)) * strength @ sources).astype("f4") for _ in range(20)]
    fitted = fit_template(start_search(900, 4, 0), lambda: scans, restarts=4, seed=0)
    assert paired_r(fitted["states"], sources).min() > 0.99
    assert (skew(fitted["states"], axis=1) > 0).all()
    quality = fitted["quality"]
    assert quality["explained_variance"] == pytest.approx(strength**2 / 30, rel=0.15)
    assert quality["lowest_agreement"].min() > 0.99
    starts = map(np.random.default_rng, range(30))
    assert restarted_infomax(fitted["states"], starts, 1e-6, round_size=3)[1].shape == (2, 4)


def test_the_template_does_not_turn_on_the_seed_where_restarts_disagree():
    rng = np.random.default_rng(1)
    # So few edges leave Infomax several optima.
    sources = rng.standard_t(8, (8, 120))
    scans = [(rng.standard_normal((80, 8)) @ sources).astype("f4") for _ in range(5)]
    fits = [fit_template(start_search(120, 8, n), lambda: scans, 10, n) for n in range(5)]
    assert fits[0]["quality"]["lowest_agreement"].min() < 0.9
    assert all(paired_r(fit["states"], fits[0]["states"]).min() > 0.999 for fit in fits)


@given(seeds, st.integers(2, 6))
def test_measures_match_plain_loops(seed, count):
    loadings = np.random.default_rng(seed).integers(-8, 9, (30, count)) / 64
    used = measures.Thresholds(epsilon=2 / 64, theta=6 / 64, density=4 / 64)
    apart = [[abs(row[i] - row[j]) for row in loadings] for i, j in combinations(range(count), 2)]
    convergence = [sum(d <= used.epsilon for d in pair) / 30 for pair in apart]
    divergence = [sum(d >= used.theta for d in pair) / 30 for pair in apart]
    strong = [sum(abs(value) > used.density for value in row) for row in loadings]
    winners = [max(range(count), key=lambda k, row=row: abs(row[k])) for row in loadings]
    assert np.array(measures.pair_shares(loadings, used)) == pytest.approx(
        np.array([convergence, divergence])
    )
    summary = [np.mean(convergence), np.mean(divergence), np.mean(strong)]
    assert list(measures.summary_measures(loadings, used).values()) == pytest.approx(summary)
    histogram = [strong.count(k) / 30 for k in range(count + 1)]
    assert measures.density_histogram(loadings, used.density) == pytest.approx(histogram)
    assert measures.occupancy(loadings) == pytest.approx(
        [winners.count(k) / 0.3 for k in range(count)]
    )


@given(seeds, st.sampled_from([1e-5, 0.04, 3]))
def test_streamed_quantiles_are_exact(seed, scale):
    rng = np.random.default_rng(seed)
    scans = [scale * rng.standard_normal((rng.integers(1, 60), 5)) for _ in range(6)]
    expected = np.quantile(measures.distances(np.vstack(scans)), [0.25, 0.75, 0.995])
    found = measures.streamed_quantiles(lambda: map(measures.distances, scans), [0.25, 0.75, 0.995])
    assert found == pytest.approx(expected, rel=1e-12)
