import json
from pathlib import Path

import pandas as pd
import pytest

from dynconn.cohort.inputs.series import read_series

IMAGES = {"images": {"atlas": "atlas.nii.gz"}}
MNI = "MNI152NLin2009cAsym"


@pytest.fixture
def tree(data, write, tmp_path):
    """A pipeline's output as its list names it: empty files, and a TR for each image."""

    def tree(layout):
        for name in (data / f"layouts/{layout}_outputs.txt").read_text().split():
            if "/func/" in name and "." in name:
                sidecar = {"RepetitionTime": 0.8} if name.endswith("_bold.json") else {}
                write(name, json.dumps(sidecar) if name.endswith(".json") else "")
        return tmp_path

    return tree


def test_halfpipe(data, find, problems_of):
    folder = data / "halfpipe/derivatives/halfpipe"
    (problem,) = problems_of(folder)
    assert "corrMatrix1, corrMatrix2" in problem and "select: {feature: " in problem
    choices = {
        "select": {"feature": "corrMatrix1"},
        "columns": {"group": "diagnosis", "sex": "gender"},
    }
    scans = find(folder, **choices)
    people = pd.read_csv(data / "halfpipe/participants.tsv", sep="\t", index_col=0)
    assert [scan.subject for scan in scans] == ["sub-10159", "sub-10171", "sub-10189", "sub-10206"]
    for scan in scans:
        person = people.loc[scan.subject]
        assert (scan.group, scan.age, scan.sex) == ("control", person.age, person.gender)
        assert scan.source.tr == 2 and read_series(scan.source).values.shape == (152, 434)
    assert scans[0].mean_fd == pytest.approx(0.162117, abs=1e-6)
    assert find(data / "halfpipe", **choices) == scans


def test_giga_connectome(data, find):
    scans = find(data / "giga_connectome")
    assert [scan.name for scan in scans] == [
        f"sub-1_ses-timepoint{session}_task-probabilisticclassification_run-0{run}"
        for session in (1, 2)
        for run in (1, 2)
    ]
    assert {(scan.subject, scan.group, scan.source.tr) for scan in scans} == {("sub-1", None, 2)}
    assert read_series(scans[0].source).values.shape == (180, 100)
    assert find(data / "giga_connectome", select={"session": "timepoint2", "run": 1}) == scans[2:3]


@pytest.mark.parametrize(
    ("layout", "runs"),
    [("ds005_partial", 1), ("ds005_partial_fasttrack", 1), ("ds054", 2), ("ds210", 1)],
)
def test_fmriprep_volumes(layout, runs, tree, find):
    scans = find(tree(f"fmriprep/{layout}"), select={"space": MNI}, **IMAGES)
    assert len(scans) == runs
    for scan in scans:
        source = scan.source
        assert (source.is_image, source.is_raw, source.tr) == (True, True, 0.8)
        assert f"_space-{MNI}_" in source.path
        assert Path(source.confounds).name == f"{scan.name}_desc-confounds_timeseries.tsv"
        assert source.mask == source.path.replace("preproc_bold", "brain_mask")


def test_fmriprep_spaces_are_a_choice(tree, find, problems_of):
    folder = tree("fmriprep/ds005_partial")
    (problem,) = problems_of(folder, **IMAGES)
    assert f"more than one space: {MNI}, MNI152NLin6Asym" in problem
    source = find(folder, select={"space": "fsLR"}, **IMAGES)[0].source
    assert source.path.endswith(".dtseries.nii") and source.is_raw and source.mask is None


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("ds001419_cifti", ["sub-01_task-imagery_run-01", "sub-01_task-imagery_run-02"]),
        ("fmriprep_without_freesurfer", [f"sub-01_task-mixedgamblestask_run-{n}" for n in (1, 2)]),
        ("nibabies", ["sub-01_ses-1mo_task-rest_acq-PA_run-001"]),
        ("pnc_cifti", ["sub-1648798153_ses-PNC1_task-rest_acq-singleband"]),
        ("pnc_cifti_t2wonly", ["sub-1648798153_ses-PNC1_task-idemo"]),
        ("ukbiobank", ["sub-0000001_ses-01_task-rest"]),
    ],
)
def test_xcp_d_gives_each_run_once(layout, names, tree, find):
    folder = tree(f"xcp_d/test_{layout}")
    atlas = min(folder.rglob("*_timeseries.tsv")).name.split("_atlas-")[1].split("_")[0]
    scans = find(folder, select={"atlas": atlas})
    assert [scan.name for scan in scans] == names
    for source in (scan.source for scan in scans):
        assert source.path.endswith(".tsv") and source.tr == 0.8
        outliers = source.path.partition("_space-")[0] + "_outliers.tsv"
        # That run of XCP-D censored nothing.
        assert source.outliers == (None if layout == "nibabies" else outliers)


def test_xcp_d_without_tables_gives_its_denoised_images(tree, find, problems_of):
    folder = tree("xcp_d/test_ds001419_nifti")
    tasks, variants = problems_of(folder, **IMAGES)
    assert "imagery, rest" in tasks and "denoised, denoisedSmoothed" in variants
    scans = find(folder, select={"task": ["imagery", "rest"], "desc": "denoised"}, **IMAGES)
    assert len(scans) == 3
    assert all(s.source.is_image and s.source.outliers and not s.source.is_raw for s in scans)


@pytest.mark.parametrize(
    "settings", [{"select": {"desc": "denoised"}, **IMAGES}, {"images": {"template": "t.nii"}}]
)
def test_xcp_d_images_can_be_chosen_over_its_tables(settings, write, find, tmp_path):
    table = write("sub-1/func/sub-1_task-rest_space-X_seg-A_stat-mean_timeseries.tsv")
    image = write("sub-1/func/sub-1_task-rest_space-X_desc-denoised_bold.nii.gz")
    assert find(tmp_path, tr=2, **IMAGES)[0].source.path == str(table)
    assert find(tmp_path, tr=2, **settings)[0].source.path == str(image)


def test_xcp_d_motion_and_joined_directions(write, find, tmp_path):
    for run in ("_dir-AP_run-1", "_dir-PA_run-1", ""):
        start = f"sub-1/func/sub-1_task-rest{run}"
        write(f"{start}_seg-A_stat-mean_timeseries.ptseries.nii")
        write(f"{start}_seg-A_stat-mean_timeseries.json", '{"SamplingFrequency": "TR"}')
        write(f"{start}_outliers.tsv")
        write(f"{start}_motion.tsv", "rot_x\tframewise_displacement\n9\tn/a\n9\t0.25\n9\t0.75\n")
    write(
        "sub-1/func/sub-1_task-rest_dir-PA_run-1_space-X_desc-linc_qc.tsv", "sub\tmean_fd\n1\t0.1\n"
    )
    assert [(scan.mean_fd, scan.source.tr) for scan in find(tmp_path, tr=3)] == [(0.5, 3), (0.1, 3)]


def table_of(subject, session=1):
    return (
        f"sub-{subject}/ses-{session}/func/sub-{subject}_ses-{session}_task-rest_seg-A_timeseries"
    )


def test_sidecars_are_inherited_and_the_nearest_wins(write, find, tmp_path):
    for subject in (1, 2, 3):
        write(f"{table_of(subject)}.tsv")
    write("task-rest_timeseries.json", '{"RepetitionTime": 1}')
    write("task-other_timeseries.json", '{"RepetitionTime": 9}')
    write("sub-2/sub-2_timeseries.json", '{"RepetitionTime": 2}')
    write(f"{table_of(3)}.json", '{"RepetitionTime": 3}')
    assert [scan.source.tr for scan in find(tmp_path, tr=5)] == [1, 2, 3]


def test_only_giga_connectomes_frequency_is_trusted(write, find, problems_of, tmp_path):
    write(f"{table_of(1)}.tsv")
    sidecar = {"SamplingFrequency": 2, "NumberOfVolumesDiscardedByMotionScrubbing": 7}
    write(f"{table_of(1)}.json", json.dumps(sidecar))
    assert "has no TR" in problems_of(tmp_path)[0]
    sidecar["NumberOfVolumesDiscardedByNonsteadyStatesDetector"] = 0
    write(f"{table_of(1)}.json", json.dumps(sidecar))
    source = find(tmp_path)[0].source
    assert source.tr == 0.5 and "7 scrubbed frames" in source.fault


def test_participants_may_have_a_row_for_each_session(write, find, tmp_path):
    for session in (1, 2):
        write(f"{table_of(1, session)}.tsv")
    write(
        "participants.tsv",
        "participant_id\tsession_id\tage\nsub-1\tses-02\t12\nsub-1\tses-01\t10\n",
    )
    assert [scan.age for scan in find(tmp_path, tr=2)] == [10, 12]


def test_a_folders_problems_come_at_once(write, problems_of, tmp_path):
    image = "sub-1/func/sub-1_task-rest_space-MNI_desc-preproc_bold"
    write(f"{image}.nii.gz")
    write(f"{image}.json", "{")
    write("participants.tsv", "participant_id\nsub-2\n")
    causes = ("not valid JSON", "no row for sub-1", "desc-confounds", "images.atlas", "no TR")
    assert all(c in problem for c, problem in zip(causes, problems_of(tmp_path), strict=True))


def test_several_pipelines_are_a_choice_and_raw_data_is_none(write, find, problems_of, tmp_path):
    write("sub-1/func/sub-1_task-rest_bold.nii.gz")
    assert "holds no output of fMRIPrep" in problems_of(tmp_path)[0]
    _, second = (write(f"derivatives/{name}/{table_of(1)}.tsv") for name in ("a", "b"))
    assert "more than one pipeline: a, b" in problems_of(tmp_path)[0]
    assert find(tmp_path, select={"pipeline": "b"}, tr=2)[0].source.path == str(second)


def test_each_visit_may_have_its_own_template(write, find, problems_of, tmp_path):
    name = "sub-1/ses-{0}/func/sub-1_ses-{0}_task-a_space-MNIInfant_cohort-{1}_seg-A_timeseries.tsv"
    write(name.format("3mo", 2))
    write(name.format("12mo", 5))
    assert len(find(tmp_path, tr=2)) == 2
    write(name.format("3mo", 5))
    assert "more than one cohort" in problems_of(tmp_path, tr=2)[0]


def test_surfaces_alone_are_named_as_such(write, problems_of, tmp_path):
    path = write("sub-1/func/sub-1_task-a_hemi-L_space-fsaverage5_bold.func.gii")
    for scans in (tmp_path, write("scans.csv", f"path\n{path}\n")):
        assert "only GIFTI surfaces" in problems_of(scans, tr=2)[0]
