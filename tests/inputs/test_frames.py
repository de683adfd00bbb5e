"""The sheet's columns `frames`, `stimulus` and `regressors`, and the user's tables of numbers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dynconn
from dynconn.cohort.check import CohortCheck
from dynconn.cohort.inputs.numeric_tables import read_features, read_regressors
from dynconn.cohort.inputs.series import read_series
from dynconn.cohort.regressors import DISPLACEMENT, regressors_by_scan
from dynconn.cohort.survey import survey_series
from dynconn.core.settings.loading import load_settings
from dynconn.errors import InputError

SETTINGS = load_settings({"analyses": ["static"]})


def tsv(values, **more):
    return pd.DataFrame(values).add_prefix("roi").assign(**more).to_csv(sep="\t", index=False)


def regressors_of(scans):
    surveys = {scan.name: survey_series(**vars(read_series(scan.source))) for scan in scans}
    dropped = {scan.name: scan.source.dropped_frames for scan in scans}
    selection = CohortCheck(scans, surveys, SETTINGS, {}, None, dropped).run().selection
    return dict(regressors_by_scan(scans, selection, SETTINGS))


@pytest.mark.parametrize("cells", [("1-80", "81-160"), ("1:80", "81-"), ("1 – 80", "81:end")])
def test_joined_runs_are_one_persons_scans(write, find, bold, cells):
    runs = bold(seed=1), bold(seed=2) + 50
    write("a.tsv", tsv(np.vstack(runs), frame=[*range(80)] * 2))
    scans = find(write("scans.csv", "path,frames\na.tsv,{}\na.tsv,{}\n".format(*cells)), tr=2)
    assert [scan.subject for scan in scans] == ["a", "a"] and scans[0].name == "a_1-80"
    for scan, run in zip(scans, runs, strict=True):
        assert_allclose(read_series(scan.source).values, run)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("80-160", "shares frames"),
        ("0-40", "counted from 1"),
        ("Jan-80", "as text"),
        ("9", "as in"),
    ],
)
def test_a_faulty_range_is_named(write, problems_of, cell, cause):
    write("a.tsv")
    sheet = write("scans.csv", f"scan,path,frames\nx,a.tsv,1-80\ny,a.tsv,{cell}\n")
    assert cause in problems_of(sheet, tr=2)[0]


def test_a_range_past_the_end_is_refused_and_a_count_is_no_range(write, find, bold):
    write("a.tsv", tsv(bold()))
    (scan,) = find(write("scans.csv", "path,frames\na.tsv,41-81\n"), tr=2)
    with pytest.raises(InputError, match="has 80 frames"):
        read_series(scan.source)
    (scan,) = find(write("scans.csv", "path,frames\na.tsv,80\n"), tr=2)
    assert not scan.source.is_part and list(scan.other_cells) == ["frames"]


def test_frames_and_stimulus_work_on_arrays(bold):
    sheet = pd.DataFrame({"scan": [*"ab"], "frames": ["11-70", None], "stimulus": ["film", None]})
    whole = {"a": bold(seed=1), "b": bold(seed=2)}
    cut = dynconn.analyse(whole, sheet, tr=2, analyses=["static"])
    by_hand = whole | {"a": whole["a"][10:70]}
    expected = dynconn.analyse(by_hand, sheet[["scan"]], tr=2, analyses=["static"])
    pd.testing.assert_frame_equal(cut.table("static/metrics"), expected.table("static/metrics"))
    assert cut.roster["stimulus"].fillna("none").tolist() == ["film", "none"]


def test_regressors_follow_the_scans_own_frames(write, find, bold):
    write("a.tsv", tsv(bold(160)))
    write("own.tsv", "Pupil\n" + "".join(f"{n / 2}\n" for n in range(80)))
    write("whole.tsv", "time\tpupil\tFD\n" + "".join(f"{n}\t{n}.5\t0.1\n" for n in range(160)))
    text = "scan,path,frames,regressors\nx,a.tsv,1-80,own.tsv\ny,a.tsv,81-160,whole.tsv\n"
    found = regressors_of(find(write("scans.csv", text), tr=2))
    assert_array_equal(found["x"]["Pupil"], np.arange(80) / 2)
    assert_array_equal(found["y"]["Pupil"], np.arange(80, 160) + 0.5)
    assert list(found["y"]) == ["Pupil", DISPLACEMENT]
    write("own.tsv", "pupil\n" + "1\n" * 79)
    with pytest.raises(InputError, match=r"own.tsv has 79 rows .* has 80 frames"):
        regressors_of(find(write("scans.csv", text), tr=2))


def test_displacement_comes_from_fmriprep_without_the_dropped_frames(write, find, bold, tmp_path):
    name = "halfpipe/sub-1/func/task-a/sub-1_task-a_run-1_dir-AP_feature-c_atlas-A_timeseries"
    write(f"{name}.tsv", tsv(bold()))
    write(f"{name}.json", '{"RepetitionTime": 2, "DummyScans": 3}')
    moves = "csf\tframewise_displacement\n0\tn/a\n" + "".join(f"0\t{n}\n" for n in range(1, 83))
    confounds = "sub-1_task-a_dir-AP_run-01_desc-confounds_timeseries.tsv"
    table = write(f"fmriprep/sub-1/func/{confounds}", moves)
    (scan,) = find(tmp_path / "halfpipe")
    assert scan.regressor_files == [str(table)]
    assert_array_equal(regressors_of([scan])[scan.name][DISPLACEMENT], np.arange(3, 83))


@pytest.mark.parametrize(
    "text",
    [
        "pupil size\n0.5\nn/a\n2\n",
        "pupil size\r\n0,5\r\nNA\r\n2\r\n",
        ",pupil size\n0,0.5\n1,\n2,2\n",
        "Eye tracker\nTime (s);pupil size;note\n0;0,5;open\n2;NaN;blink\n4;2;open\n",
    ],
)
def test_regressors_are_read_however_they_were_saved(write, text):
    table = read_regressors(write("pupil.csv", text), SETTINGS)
    pd.testing.assert_frame_equal(table, pd.DataFrame({"pupil size": [0.5, np.nan, 2]}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5\n1\n", "needs a header"),
        ("pupil,pulse\nmm,Hz\n1,2\n3,4\n", "row 2: pupil is 'mm'"),
        ("pupil\n1\nblink\n2\n", "row 3"),
        (",".join(f"c{n}" for n in range(101)) + "\n" + "1," * 100 + "1\n", "limit is 100"),
    ],
)
def test_faulty_regressors_are_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        read_regressors(write("pupil.csv", text), SETTINGS)


def test_features_are_read_like_a_sheet(write):
    path = write("features.csv", "Mine\nScan;site;r1_12;r11_2\n007;Oslo;0,5;1\n008;Rome;;2\n")
    expected = {"r1_12": {"007": 0.5, "008": np.nan}, "r11_2": {"007": 1.0, "008": 2.0}}
    found = read_features(path, SETTINGS)
    pd.testing.assert_frame_equal(found, pd.DataFrame(expected).rename_axis("scan"))
    with pytest.raises(InputError, match="lists a again"):
        read_features(write("features.csv", "scan,x\na,1\na,2\n"), SETTINGS)


@pytest.mark.parametrize(("volume", "is_read"), [([1, 2, 3, 4], False), ([0.3, 0.5, 2, 1], True)])
def test_a_column_volume_is_a_regressor_unless_it_counts_the_frames(write, volume, is_read):
    path = write("r.csv", pd.DataFrame({"Volume": volume, "faces": 1.5}).to_csv(index=False))
    assert ("Volume" in read_regressors(path, SETTINGS)) == is_read
