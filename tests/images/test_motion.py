import numpy as np
import pytest
from numpy.testing import assert_allclose

from dynconn.cohort.images.confounds import read_confounds
from dynconn.cohort.images.spaces import check_space
from dynconn.errors import InputError


def as_afni(motion):
    """3dvolreg's order: roll (about z), pitch (x) and yaw (y) in degrees, then dS, dL and dP."""
    x, y, z, about_x, about_y, about_z = motion.T
    return np.column_stack([*np.degrees([about_z, about_x, about_y]), z, x, y])


def as_hcp(motion):
    six = np.hstack([motion[:, :3], np.degrees(motion[:, 3:])])
    return np.hstack([six, np.gradient(six, axis=0)])


def as_fsl(motion):
    return np.hstack([motion[:, 3:], motion[:, :3]])


@pytest.mark.parametrize(
    ("name", "header", "setting", "form"),
    [
        ("rp_bold.txt", "", "fsl", np.asarray),
        ("prefiltered_func_data_mcf.par", "", None, as_fsl),
        ("mcparams.txt", "", "fsl", as_fsl),
        ("dfile_rall.1D", "# 3dvolreg", None, as_afni),
        ("a.1D", "", "afni", lambda m: np.column_stack([np.arange(60), as_afni(m), m[:, :2]])),
        ("Movement_Regressors.txt", "", None, as_hcp),
        ("a.txt", "roll pitch yaw dS dL dP", None, as_afni),
        ("confounds.tsv", "X Y Z RotX RotY RotZ", None, np.asarray),
    ],
)
def test_each_tools_motion_comes_in_one_order_and_unit(name, header, setting, form, studio):
    motion, path = studio.motion(), studio.folder / name
    np.savetxt(path, form(motion), header=header, comments="")
    assert_allclose(read_confounds(str(path), setting).motion, motion)


def test_unknown_headings_are_named_with_their_file(studio):
    path = studio.folder / "own.txt"
    np.savetxt(path, studio.motion(), header="a b c d e f", comments="")
    fault = studio.extract(studio.bold(), is_raw=True, confounds=str(path)).record.fault
    assert "own.txt has no motion" in fault and "trans_x" in fault


def test_frames_that_are_zero_in_the_brain_alone_are_missing(studio):
    bold = studio.bold()
    bold[..., 7] = 0
    bold[0, 0, 0] = 5
    assert np.flatnonzero(np.isnan(studio.extract(bold).series).all(axis=1)).tolist() == [7]


@pytest.mark.parametrize("space", ["MNIInfant_cohort-2", "MNIInfant+2"])
def test_an_atlas_of_another_template_cohort_is_refused(space):
    scan = f"sub-1_space-{space}_bold.nii"
    check_space(scan, "tpl-MNIInfant_cohort-2_dseg.nii", None)
    check_space(scan, "tpl-MNIInfant_dseg.nii", None)
    with pytest.raises(InputError, match=r"MNIInfant\+4"):
        check_space(scan, "tpl-MNIInfant_cohort-4_dseg.nii", None)


def test_only_an_atlas_names_its_space_by_a_template():
    atlas = "tpl-MNI152NLin6Asym_dseg.nii"
    check_space("sub-1_tpl-study_bold.nii", atlas, None)
    with pytest.raises(InputError, match="is in study"):
        check_space("sub-1_space-study_bold.nii", atlas, None)
