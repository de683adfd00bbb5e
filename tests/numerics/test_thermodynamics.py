from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st

import dynconn
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.methods.thermodynamics.courses import transform
from dynconn.methods.thermodynamics.events.baselines import measure_scrambled
from dynconn.methods.thermodynamics.measures import temperature_of
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.methods.thermodynamics.similarity import similarities
from dynconn.methods.thermodynamics.stacks import stacked


def assert_agrees(result, expected):
    assert result.energy == pytest.approx(expected["energy"], abs=0, rel=1e-14)
    assert result.entropy == pytest.approx(expected["entropy"], abs=1e-9, rel=0)
    assert result.ssim == pytest.approx(expected["ssim"], abs=1e-6, nan_ok=True)
    divides = np.append(True, abs(np.diff(expected["entropy"])) > 1e-10)
    assert result.temperature[divides] == pytest.approx(expected["temperature"][divides], rel=1e-3)


@pytest.mark.parametrize(
    ("scan", "table"),
    [
        ("cc200/NYU_0051038_rois_cc200.1D.gz", "NYU_0051038_cc200"),
        ("ho/NYU_0050962_rois_ho.1D", "NYU_0050962_ho"),
    ],
)
def test_real_scans_give_the_expected_values(data, scan, table):
    expected = pd.read_table(data / "expected" / f"thermodynamics_{table}.tsv")
    result = dynconn.compute_thermodynamics(np.loadtxt(data / "abide" / scan))
    assert_agrees(result, {name: column.to_numpy() for name, column in expected.items()})
    assert np.array_equal(np.isnan(result.temperature), expected["temperature"].isna())


def test_a_real_scan_at_360_regions(data):
    """Its window 45 has two eigenvalues 2e-5 apart, one of which Lanczos iteration sees late."""
    path = next(data.glob("halfpipe/*/halfpipe/sub-10159/*/*/*corrMatrix1*_timeseries.tsv"))
    series = np.loadtxt(path)
    series = series[:70, np.isfinite(series).all(axis=0)][:, :360]
    assert_agrees(dynconn.compute_thermodynamics(series), textbook.thermodynamics(series))


@given(
    st.integers(0, 2**32 - 1),
    st.integers(7, 130),
    st.integers(3, 15),
    st.floats(0, 0.95),
    st.integers(1, 25),
    st.booleans(),
)
def test_any_settings_agree_with_the_textbook(seed, regions, window, threshold, alpha, weighted):
    series = np.random.default_rng(seed).standard_normal((window + 18, regions)).cumsum(axis=0)
    expected = textbook.thermodynamics(series, window, threshold, alpha, weighted)
    result = dynconn.compute_thermodynamics(series, window, threshold, alpha, weighted=weighted)
    assert_agrees(result, expected)
    assert result.node_energy == pytest.approx(expected["node_energy"])
    assert result.node_energy.sum() == pytest.approx(result.energy.mean())


@pytest.mark.parametrize(("regions", "alpha"), [(9, 1), (12, 20), (60, 20), (340, 20)])
def test_single_precision_keeps_the_temperatures_that_are_missing(regions, alpha):
    """Small graphs often share an eigenvalue, and rounding must not pass for a change."""
    scan = ScanSeries("a", np.random.default_rng(0).standard_normal((150, regions)), 2.0, 0.8)
    settings = Settings(thermodynamics={"alpha": alpha})
    single = transform(replace(scan, precision=np.float32), {}, settings)
    double = transform(scan, {}, settings)
    assert single["entropy"] == pytest.approx(double["entropy"], abs=3e-6, rel=0)
    assert single["temperature"] == pytest.approx(double["temperature"], rel=0.02, nan_ok=True)
    assert alpha > 1 or np.isnan(double["temperature"]).any()


@pytest.mark.parametrize("threshold", [0.96, 0.99999])
def test_graphs_on_which_lanczos_iteration_fails_are_solved_densely(threshold):
    series = np.random.default_rng(0).standard_normal((26, 250))
    expected = textbook.thermodynamics(series, threshold=threshold)
    assert_agrees(dynconn.compute_thermodynamics(series, threshold=threshold), expected)


def test_temperature_is_never_infinite():
    energy, entropy = np.array([5.0, 5, 7, 9]), np.array([1.0, 1, 1, 1.5])
    found = temperature_of(energy, entropy, np.array([False, True, True, True]))
    assert found == pytest.approx([0, 0, np.nan, 4], nan_ok=True)


def test_no_difference_is_taken_across_a_gap():
    series = np.random.default_rng(0).standard_normal((30, 20))
    whole = dynconn.compute_thermodynamics(series)
    series[12] = np.nan
    result = dynconn.compute_thermodynamics(series)
    assert np.flatnonzero(np.isnan(result.energy)).tolist() == [8, 9, 10, 11, 12]
    assert np.flatnonzero(np.isnan(result.temperature)).tolist() == [8, 9, 10, 11, 12, 13]
    assert np.isnan(result.ssim[13])
    assert result.temperature[14:] == pytest.approx(whole.temperature[14:])


def test_a_step_compares_the_windows_that_it_keeps():
    series = np.random.default_rng(0).standard_normal((30, 20))
    every, third = (dynconn.compute_thermodynamics(series, step=step) for step in (1, 3))
    assert np.array_equal(third.window, every.window[::3])
    expected = np.diff(every.energy[::3]) / np.diff(every.entropy[::3])
    assert third.temperature[1:] == pytest.approx(expected)


def test_global_ssim_is_the_papers_formula():
    a, b = (half + half.T for half in np.random.default_rng(0).random((2, 12, 12)) / 2)
    (va, cov), (_, vb) = np.cov(a.ravel(), b.ravel())
    luminance = (2 * a.mean() * b.mean() + 1e-4) / (a.mean() ** 2 + b.mean() ** 2 + 1e-4)
    found = similarities(next(stacked([a])), next(stacked([b])), "global")[0]
    assert found == pytest.approx(luminance * (2 * cov + 9e-4) / (va + vb + 9e-4))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_edge_count_surrogate_keeps_energy_and_nothing_else(weighted):
    scan = ScanSeries("a", np.random.default_rng(0).standard_normal((40, 30)), 2.0, 0.8)
    settings = ThermodynamicsSettings(weighted=weighted)
    real, scrambled = (
        dynconn.compute_thermodynamics(scan.values, weighted=weighted),
        measure_scrambled(scan, settings, 0, 0),
    )
    assert scrambled.energy == pytest.approx(real.energy)
    assert (abs(scrambled.entropy - real.entropy) > 1e-6).all()
    assert scrambled.node_energy == pytest.approx(real.node_energy.mean(), rel=0.25)
