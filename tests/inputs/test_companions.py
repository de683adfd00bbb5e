"""What the files beside a scan say of it, above all of frames that are gone."""

import json

import numpy as np
import pandas as pd
import pytest

from dynconn.cohort.inputs.series import read_series
from dynconn.errors import InputError

RUN = "sub-1/func/sub-1_task-rest"
TABLE = "seg-A_stat-mean_timeseries.tsv"


@pytest.fixture
def series(write, bold):
    def series(name, frames=40):
        table = pd.DataFrame(bold(frames, 3), columns=[f"{n}_hash-1a" for n in "abc"])
        return write(name, table.to_csv(sep="\t", index=False))

    return series


def flags(frames=40, **columns):
    marks = {name: np.isin(range(frames), at).astype(int) for name, at in columns.items()}
    return pd.DataFrame(marks).to_csv(sep="\t", index=False)


def missing(scan):
    return np.flatnonzero(np.isnan(read_series(scan.source).values).all(axis=1)).tolist()


@pytest.mark.parametrize("run", [RUN, f"{RUN}_echo-2", "sub-1/func/sub-1_hash-1a_task-rest"])
@pytest.mark.parametrize("frames", [40, 37])
def test_all_of_xcp_ds_outliers_become_gaps(run, frames, series, write, find, tmp_path):
    series(f"{run}_{TABLE}", frames)
    write(
        f"{run}_outliers.tsv", flags(framewise_displacement=[4, 6], censor_between=[5], exact_9=[1])
    )
    (scan,) = find(tmp_path, tr=2)
    assert missing(scan) == [4, 5, 6] and read_series(scan.source).names == list("abc")


@pytest.mark.parametrize(
    "name",
    [f"{RUN}_outliers.tsv", f"{RUN}_motion.tsv", f"{RUN}_timeseries.json", "participants.tsv"],
)
def test_a_link_that_was_not_fetched_stops_the_run(name, series, problems_of, tmp_path):
    series(f"{RUN}_{TABLE}")
    (tmp_path / name).symlink_to("annex/object")
    (problem,) = problems_of(tmp_path, tr=2)
    assert name in problem and "datalad get" in problem


def test_a_raw_cifti_in_a_sheet_is_raw_without_its_confounds(write, find, problems_of, tmp_path):
    write(f"{RUN}_space-fsLR_bold.dtseries.nii")
    sheet = write("scans.tsv", f"path\n{RUN}_space-fsLR_bold.dtseries.nii")
    settings = {"tr": 2, "images": {"atlas": "a.dlabel.nii"}}
    assert find(sheet, **settings)[0].source.is_raw
    (tmp_path / f"{RUN}_desc-confounds_timeseries.tsv").symlink_to("annex/object")
    assert "datalad get" in problems_of(sheet, **settings)[0]


def test_each_echo_has_its_own_confounds(write, find, tmp_path):
    write(f"{RUN}_echo-2_space-X_desc-preproc_bold.nii.gz")
    tables = [write(f"{RUN}_echo-{echo}_desc-confounds_timeseries.tsv") for echo in (1, 2)]
    assert find(tmp_path, tr=2, images={"atlas": "a.nii"})[0].source.confounds == str(tables[1])


def test_joined_runs_are_passed_over_or_excluded(series, write, find, tmp_path):
    for run in ("_run-1", "_run-2", ""):
        series(f"{RUN}{run}_{TABLE}")
        write(f"{RUN}{run}_desc-filtered_motion.tsv")
    assert [scan.name[-5:] for scan in find(tmp_path, tr=2)] == ["run-1", "run-2"]
    assert "joins several" in find(write("scans.tsv", f"path\n{RUN}_{TABLE}"), tr=2)[0].source.fault
    parts = [f"{RUN}_run-{run}_{TABLE}" for run in (1, 2)]
    for part in parts:
        (tmp_path / part).unlink()
    write(f"{RUN}_timeseries.json", json.dumps({"Sources": [f"bids::{part}" for part in parts]}))
    assert "joins several" in find(tmp_path, tr=2)[0].source.fault


def test_old_giga_connectome_gives_its_tr_and_its_scrubbing_away(series, write, find, tmp_path):
    for strategy in ("Simple", "Scrubbing.5", "Scrubbing.5+gsr"):
        series(f"{RUN}_atlas-A_desc-100Parcels{strategy}_timeseries.tsv")
    write(f"{RUN}_atlas-A_timeseries.json", '{"SamplingFrequency": 0.5}')
    (whole,) = find(tmp_path, select={"desc": "100ParcelsSimple"})
    (scrubbed,) = find(tmp_path, select={"desc": "100ParcelsScrubbing.5+gsr"})
    assert (whole.source.tr, missing(whole)) == (2, [])
    with pytest.raises(InputError, match="was scrubbed"):
        read_series(scrubbed.source)


def test_halfpipes_flattened_frames_become_gaps(data, find):
    for scan in find(data / "halfpipe/derivatives/halfpipe", select={"feature": "corrMatrix2"}):
        stored = np.genfromtxt(scan.source.path)
        stored = stored[:, np.isfinite(stored).all(axis=0)]
        spread = ((stored - stored.mean(axis=0)) / stored.std(axis=0)).std(axis=1)
        assert missing(scan) == np.flatnonzero(spread < 0.3).tolist() != []


def test_halfpipes_spikes_need_the_confounds(series, write, find, tmp_path):
    start = "halfpipe/sub-1/func/task-rest/sub-1_task-rest_feature-a_atlas-A_timeseries"
    series(f"{start}.tsv")
    setting = {"ConfoundsRemoval": ["motion_outlier[0-9]+"]}
    write(f"{start}.json", json.dumps({"DummyScans": 2, "Setting": setting}))
    assert "flattened" in find(tmp_path / "halfpipe", tr=2)[0].source.fault
    confounds = flags(42, motion_outlier00=[9], non_steady_state_outlier00=[3])
    write(f"fmriprep/{RUN}_desc-confounds_timeseries.tsv", confounds)
    assert missing(find(tmp_path / "halfpipe", tr=2)[0]) == [7]


def test_c_pac_gives_its_tables_and_its_cleaned_images(bold, write, find, tmp_path):
    rows = "".join(",".join(map(str, row)) + "\n" for row in bold(40, 2))
    write(f"{RUN}_atlas-A_space-X_reg-36_desc-Mean_timeseries.1D", f"#Mean_1  ,Mean_2  \n{rows}")
    write(f"{RUN}_space-X_reg-36_desc-preproc_bold.nii.gz")
    write(f"{RUN}_space-X_reg-36_desc-preproc_bold.json", '{"RepetitionTime": 0.8}')
    write(f"{RUN}_desc-FDPower_motion.1D", "0.25\n" * 40)
    (scan,) = find(tmp_path)
    assert (scan.source.tr, scan.mean_fd, missing(scan)) == (0.8, 0.25, [])
    assert not find(tmp_path, images={"template": "t.nii"})[0].source.is_raw
    write(f"{RUN}_desc-FDPower_motion.1D", "0.25\n" * 45)
    with pytest.raises(InputError, match="5 frames fewer"):
        read_series(find(tmp_path)[0].source)


def test_a_reconstruction_is_a_choice_only_within_a_run(write, find, problems_of, tmp_path):
    write(f"{RUN}_rec-norm_{TABLE}")
    write(f"sub-2/func/sub-2_task-rest_{TABLE}")
    assert len(find(tmp_path, tr=2)) == 2
    write(f"{RUN}_{TABLE}")
    assert "more than one rec" in problems_of(tmp_path, tr=2)[0]


def test_sessions_have_their_own_rows_and_events(write, find, problems_of, tmp_path):
    folder = tmp_path / "derivatives/xcp_d"
    for session in ("01", "02"):
        write(f"{folder}/sub-1/ses-{session}/func/sub-1_ses-{session}_task-a_{TABLE}")
    write("sub-1/sub-1_sessions.tsv", "session_id\tage\nses-02\t13\nses-01\t10\n")
    write("participants.tsv", "participant_id\tage\nsub-1\t9\n")
    shared = write("task-a_events.tsv")
    own = write("sub-1/ses-02/func/sub-1_ses-02_task-a_events.tsv")
    assert [(scan.session, scan.age, scan.events) for scan in find(folder, tr=2)] == [
        ("01", 10, str(shared)),
        ("02", 13, str(own)),
    ]
    write("participants.tsv", "participant_id\tsession_id\nsub-1\tses-01\n")
    assert "no row for sub-1 ses-02" in problems_of(folder, tr=2)[0]


def test_two_different_rows_for_one_session_are_refused(write, problems_of, tmp_path):
    write(f"sub-1/ses-01/func/sub-1_ses-01_task-a_{TABLE}")
    write("sub-1/sub-1_sessions.tsv", "session_id\tage\nses-01\t13\nses-1\t10\n")
    assert "row 3 lists a session again" in problems_of(tmp_path, tr=2)[0]
