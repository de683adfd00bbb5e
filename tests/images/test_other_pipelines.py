"""Images that other tools wrote, joined runs, and brains that are not human."""

import nibabel as nib
import numpy as np
import pytest
from numpy.testing import assert_allclose

from dynconn.errors import InputError


def test_a_clean_image_still_loses_its_unsteady_frames_and_has_its_motion_judged(studio):
    bold, motion = studio.bold(), studio.motion()
    motion[40:, 0] += 6
    confounds = studio.confounds(motion, non_steady_state_outlier00=1 * (np.arange(60) < 3))
    whole = studio.extract(bold, confounds=confounds)
    # A pipeline that has dropped those frames already must not lose three more.
    trimmed = studio.extract(bold[..., 3:], confounds=confounds)
    for found in (whole, trimmed):
        assert_allclose(found.series, studio.means(bold)[3:])
        assert found.record.max_translation > 5
    assert whole.record.dropped_frames == 3


def test_an_image_that_says_it_is_smoothed_is_not_smoothed_again(studio):
    bold = studio.bold() + 100 * studio.blobs @ studio.rng.normal(size=(4, 60))
    images = {"template": studio.save("template.nii", studio.blobs)}
    raw = {"is_raw": True, "confounds": studio.confounds(studio.motion())}
    spm = nib.Nifti1Image(bold, studio.affine)
    spm.header["descrip"] = b"Warped - conv(6,6,6)"
    spm.to_filename(studio.folder / "swr.nii")
    for scan, is_smoothed_here in (
        (studio.folder / "swr.nii", False),
        (studio.save("sub-1_space-MNI_desc-smoothAROMAnonaggr_bold.nii", bold), False),
        (studio.save("sub-1_space-MNI_desc-unsmoothed_bold.nii", bold), True),
    ):
        assert (
            "smoothed" in studio.extract(scan, images, **raw).record.cleaning
        ) == is_smoothed_here


@pytest.mark.parametrize("desc", ["denoised", "optcom", "preproc"])
def test_a_derivative_that_names_no_space_is_native_unless_the_user_says_otherwise(studio, desc):
    scan = studio.save(f"sub-1_task-rest_desc-{desc}_bold.nii.gz", studio.bold())
    with pytest.raises(InputError, match=r"`images\.space: MNI152NLin6Asym`"):
        studio.extract(scan)
    assert len(studio.extract(scan, {"space": "MNI152NLin6Asym"}).series) == 60


def test_a_tiny_brain_is_refused_until_the_millimetres_fit_it(studio):
    studio.affine = np.diag([0.4, 0.4, 0.4, 1])
    bold = studio.bold() + 100 * studio.blobs @ studio.rng.normal(size=(4, 60))
    images = {"template": studio.save("template.nii", studio.blobs)}
    raw = {"is_raw": True, "confounds": studio.confounds(studio.motion())}
    for cleaning in ({}, {"smoothing": 0.6}, {"head_radius": 2}):
        with pytest.raises(InputError, match=r"cleaning\.smoothing.*cleaning\.head_radius"):
            studio.extract(bold, images, cleaning, **raw)
    assert len(studio.extract(bold, images, {"smoothing": 0.6, "head_radius": 2}, **raw).series)
    # Neither setting touches a scan that is clean already and has no motion file.
    assert len(studio.extract(bold, images).series)


@pytest.mark.parametrize("name", ["joined.nii", "joined.nii.gz"])
def test_a_part_of_an_image_gives_what_that_run_gives_alone(studio, name):
    bold, motion = studio.bold(180), studio.motion(180)
    joined, part = studio.save(name, bold), {"first_frame": 61, "last_frame": 120, "is_raw": True}
    own = studio.confounds(motion[60:120], "own.tsv")
    alone = studio.extract(bold[..., 60:120], is_raw=True, confounds=own)
    for confounds in (own, studio.confounds(motion, "joined.tsv")):
        found = studio.extract(joined, confounds=confounds, **part)
        assert_allclose(found.series, alone.series)
        assert found.record.metadata == alone.record.metadata
    assert "asks for frame 200" in studio.extract(joined, last_frame=200).record.fault


def test_frames_that_a_pipeline_removed_count_in_the_column_frames(studio):
    bold, removed = studio.bold(), np.isin(np.arange(60), [5, 33])
    outliers = studio.folder / "outliers.tsv"
    outliers.write_text("\n".join(["framewise_displacement", *map(str, 1 * removed)]))
    found = studio.extract(bold[..., ~removed], outliers=str(outliers), first_frame=31)
    assert_allclose(found.series, np.where(removed[:, None], np.nan, studio.means(bold))[30:])


def test_a_gifti_atlas_is_named_as_such(studio):
    with pytest.raises(InputError, match="is GIFTI"):
        studio.extract(studio.bold(), {"atlas": "atlas_hemi-L.label.gii"})
