import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dynconn.cohort.images.cleaning import clean_series
from dynconn.cohort.images.errors import UnusableScan
from dynconn.core.settings.images import CleaningSettings
from dynconn.errors import InputError

FRAMES = 200
NONE_CENSORED = np.zeros(FRAMES, bool)
NO_REGRESSORS = np.empty((FRAMES, 0))
TIME = np.linspace(0, 1, FRAMES)[:, None]


def clean(series, regressors=NO_REGRESSORS, censored=NONE_CENSORED, tr=2, **settings):
    return clean_series(series, regressors, censored, tr, CleaningSettings(**settings))


def noise(columns, seed=0):
    return np.random.default_rng(seed).normal(size=(FRAMES, columns))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_filter_and_regression_equal_nilearns():
    from nilearn import signal

    series, regressors = noise(3) + 50 * TIME**3, noise(4, seed=1)
    confounds = np.hstack([regressors, TIME, TIME**2, TIME**3])
    expected = signal.clean(
        series, confounds=confounds, detrend=False, standardize=None, low_pass=0.15, t_r=2
    )
    assert_allclose(clean(series, regressors, despike=None), expected - expected.mean(0), atol=1e-8)


def test_regression_does_not_put_filtered_frequencies_back():
    regressors = noise(6, seed=1)
    cleaned = clean(noise(1) + 5 * regressors[:, :1], regressors)[:, 0]
    power = np.abs(np.fft.rfft(cleaned * np.hanning(FRAMES))) ** 2
    assert power[np.fft.rfftfreq(FRAMES, 2) > 0.19].sum() < 1e-4 * power.sum()


def test_there_is_no_filter_at_or_above_nyquist():
    assert_allclose(clean(noise(2), tr=4, low_pass=0.125), clean(noise(2), low_pass=None))


def test_a_spike_is_clipped_at_four_robust_sds():
    series = noise(1).clip(-2.5, 2.5)
    spiked = series + 30 * TIME**2
    spiked[100] += 15
    cleaned = clean(spiked, low_pass=None)[:, 0]
    assert cleaned[100] == pytest.approx(4, abs=0.5)
    assert np.corrcoef(np.delete(cleaned, 100), np.delete(series, 100))[0, 1] > 0.98


@given(st.sets(st.integers(0, FRAMES - 1), min_size=1, max_size=60))
def test_censored_frames_stay_in_place_and_leak_nowhere(frames):
    censored = np.isin(np.arange(FRAMES), list(frames))
    series, regressors, jolt = noise(2), noise(3, seed=1), 1e3 * censored[:, None]
    cleaned = clean(series, regressors, censored)
    assert (np.isnan(cleaned) == censored[:, None]).all()
    assert_allclose(clean(series + jolt, regressors + jolt, censored), cleaned, atol=1e-7)
    assert_allclose(clean(np.where(jolt, np.nan, series), regressors), cleaned, atol=1e-7)


@given(st.floats(-1e5, 1e5), st.floats(1e-2, 1e3))
def test_offset_and_scale_change_only_the_scale(offset, scale):
    series, regressors = noise(2), noise(3, seed=1)
    moved = clean(offset + scale * series, offset + scale * regressors)
    assert_allclose(moved / scale, clean(series, regressors), atol=1e-5)


def test_a_dead_region_stays_dead():
    series = np.column_stack([noise(1), np.full(FRAMES, 1e4), np.full(FRAMES, np.nan)])
    cleaned = clean(series, np.zeros((FRAMES, 2)))
    assert np.isnan(cleaned[:, 1:]).all()
    assert_allclose(cleaned[:, :1], clean(noise(1)), atol=1e-9)


def test_a_filter_that_leaves_nothing_for_the_signal_is_refused():
    with pytest.raises(UnusableScan, match="too few"):
        clean(noise(2), noise(30), tr=0.5)


def test_planted_motion_is_removed_alike_from_an_image_and_a_table(studio):
    motion, signal = studio.motion(FRAMES), np.sin(np.arange(FRAMES) / 2)
    artefact = 300 * motion[:, 0] + 3e4 * np.diff(motion[:, 4], prepend=motion[0, 4])
    bold = studio.bold(FRAMES) + (studio.labels > 0)[..., None] * (10 * signal + artefact)
    np.savetxt(studio.folder / "rp_bold.txt", motion, fmt="%16.7e")
    np.savetxt(studio.folder / "series.tsv", studio.means(bold), delimiter="\t")

    image = studio.extract(bold, is_raw=True, confounds=studio.confounds(motion))
    table = studio.extract(
        studio.folder / "series.tsv",
        is_image=False,
        is_raw=True,
        confounds=str(studio.folder / "rp_bold.txt"),
        layout="frames_by_regions",
    )

    assert np.corrcoef(studio.means(bold)[:, 0], signal)[0, 1] < 0.5
    assert np.corrcoef(image.series[:, 0], signal)[0, 1] > 0.9
    assert_allclose(table.series, image.series, atol=1e-3)
    assert table.record.cleaning == image.record.cleaning


def test_a_scan_that_is_not_raw_is_never_cleaned(studio):
    bold, cleaning = studio.bold(), {"drop_frames": 10, "censor_fd": 0.01}
    found = studio.extract(bold, cleaning=cleaning, confounds=studio.confounds(studio.motion()))
    assert_allclose(found.series, studio.means(bold))
    assert found.record.cleaning == "none: taken as it is" and found.record.mean_fd > 0


@pytest.mark.parametrize(("asked", "dropped"), [(0, 2), (1, 2), (10, 10)])
def test_non_steady_frames_are_dropped_before_anything_is_measured(studio, asked, dropped):
    bold, motion = studio.bold(), studio.motion()
    bold[..., :2] *= 3
    motion[:2] += 9
    marks = {f"non_steady_state_outlier0{frame}": np.eye(60)[frame] for frame in (0, 1)}
    cleaning = {"drop_frames": asked, "regress_motion": False, "despike": None}
    confounds = studio.confounds(motion, **marks)
    found = studio.extract(bold, cleaning=cleaning, is_raw=True, confounds=confounds)
    assert (len(found.series), found.record.dropped_frames) == (60 - dropped, dropped)
    assert np.abs(found.series).max() < 10 and found.record.max_translation < 1


def test_real_confounds_give_fmripreps_displacement_and_its_further_columns(studio, data):
    path = next(data.glob("halfpipe/derivatives/fmriprep/sub-10189/func/*confounds_timeseries.tsv"))
    table = pd.read_csv(path, sep="\t")
    cleaning = {"censor_fd": 0.5, "low_pass": None, "regressors": ["csf", "csf_derivative1"]}
    found = studio.extract(studio.bold(152), cleaning=cleaning, is_raw=True, confounds=str(path))
    moved = table["framewise_displacement"].to_numpy() > 0.5
    assert found.record.mean_fd == pytest.approx(table["framewise_displacement"].mean())
    assert found.record.censored_frames == moved.sum() > 0
    assert (np.isnan(found.series[:, 0]) == moved).all()
    for name in ("csf", "rot_x", "trans_z_derivative1"):
        assert abs(table[name].corr(pd.Series(found.series[:, 0]))) < 0.02


def test_unfit_confounds_exclude_the_scan(studio):
    bold, motion = studio.bold(), studio.motion()
    np.savetxt(studio.folder / "mcparams.txt", motion)
    (studio.folder / "cut.tsv").write_text("a\tb\n1\t2\n3\t4\n5")
    holed = np.where(np.eye(60, 6, k=-30), np.nan, motion)
    for confounds, cleaning, reason in (
        (studio.confounds(motion, "text.tsv", rot_x=["rad", *motion[1:, 3]]), {}, "x in frame 0"),
        (None, {}, "lacks the confounds"),
        (studio.confounds(motion[10:], "short.tsv"), {}, "has 50"),
        (studio.confounds(holed, "holed.tsv"), {}, "trans_x in frame 30"),
        (studio.confounds(motion), {"regressors": ["csf"]}, "no column csf"),
        (studio.confounds(motion), {"drop_frames": 60}, "too few"),
        (studio.confounds(motion), {"censor_fd": 1e-6}, "too few"),
        (str(studio.folder / "mcparams.txt"), {}, "`cleaning.motion_format`"),
        (str(studio.folder / "cut.tsv"), {}, "cut short"),
    ):
        found = studio.extract(bold, cleaning=cleaning, is_raw=True, confounds=confounds)
        assert reason in found.record.fault


def test_a_missing_tr_stops_the_run(studio):
    with pytest.raises(InputError, match="without its TR"):
        studio.extract(studio.bold(), is_raw=True, tr=None)
