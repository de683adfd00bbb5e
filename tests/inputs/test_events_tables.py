"""Which events table a scan gets, what is read from it, and where its clock starts."""

import pytest

from dynconn.cohort.inputs.events import read_events
from dynconn.errors import InputError

HEADER = "onset\tduration\ttrial_type\n"
RUN = "derivatives/{}/sub-1/func/sub-1_task-a_run-1_{}"
SERIES = RUN.format("xcp_d", "seg-A_stat-mean_timeseries.tsv")


@pytest.fixture
def own_events(write):
    write(SERIES)
    write(SERIES.replace(".tsv", ".json"), '{"RepetitionTime": 2}')
    write("task-a_events.tsv", HEADER)
    return write("sub-1/func/sub-1_task-a_run-01_events.tsv", HEADER)


def test_a_run_gets_its_own_table_however_its_number_is_padded(own_events, find, tmp_path):
    assert find(tmp_path)[0].events == str(own_events)


@pytest.mark.parametrize("has_summary", [True, False])
def test_dummy_volumes_and_slice_timing_move_the_first_frame(
    own_events, write, find, tmp_path, has_summary
):
    write(
        RUN.format("fmriprep", "desc-preproc_bold.json"), '{"RepetitionTime": 2, "StartTime": 0.97}'
    )
    write(
        RUN.format("fmriprep", "desc-confounds_timeseries.tsv"),
        "framewise_displacement\n" + "0\n" * 30,
    )
    write(RUN.format("xcp_d", "motion.tsv"), "framewise_displacement\n" + "0\n" * 20)
    if has_summary:
        write(RUN.format("xcp_d", "desc-linc_qc.tsv"), "mean_fd\tnum_dummy_volumes\n0.1\t10\n")
    (scan,) = find(tmp_path / "derivatives/xcp_d")
    assert (scan.source.dropped_frames, scan.events_start) == (10, 0.97)


def test_a_table_beside_the_file_counts_from_the_file_and_a_named_one_from_the_scan(
    own_events, write, find
):
    write("mine.tsv", HEADER)
    text = f"path,frames,events\n{SERIES},11-50,\n{SERIES},51-90,mine.tsv\n"
    assert [scan.events_start for scan in find(write("scans.csv", text))] == [20, 0]


@pytest.mark.parametrize("text", ["", HEADER, "onset\tduration\n", HEADER + "n/a\tn/a\tn/a\n"])
def test_a_resting_runs_table_has_no_events(write, text):
    assert read_events(write("events.tsv", text)) == []


def test_the_exact_heading_wins_and_an_onset_may_be_unknown(write):
    text = "TrialType,onset,Onset,duration,trial_type\n0,4,4000,2,A\n1,n/a,,2,B\n"
    path = write("events.csv", text)
    assert read_events(path) == [(4, 2, "A")]
    assert read_events(path, "TrialType") == [(4, 2, "0")]


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.tsv", "onset\tduration\tstim_type\n0\t1\tA\n", "`conditions.column`.*: stim_type"),
        ("a.tsv", HEADER + "0\t60\t\n60\t60\t\n", "`trial_type` is empty"),
        ("A.txt", "0 60 1\n120 60 1\n", "FSL.*one table for all conditions"),
        ("onsets.mat", b"MATLAB 5.0\0\xff", "SPM.*one table for all conditions"),
    ],
)
def test_other_forms_of_events_get_a_remedy(write, name, content, remedy):
    with pytest.raises(InputError, match=remedy):
        read_events(write(name, content))
