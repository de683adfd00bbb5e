import nibabel as nib
import numpy as np
import pytest
from numpy.testing import assert_allclose

from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.masks import Mask, mask_correlations
from dynconn.cohort.images.quality import ImageRecord, quality_table
from dynconn.core.settings.images import QualitySettings

LIMITS = QualitySettings()
AFFINE = np.diag([3, 3, 3, 1.0])
HEIGHTS = np.indices((30, 30, 40))[2]


def brain(seed, shift=0):
    """An ellipsoid with a ragged edge that spans all 40 slices."""
    places = np.moveaxis(np.indices(HEIGHTS.shape), 0, -1) - (14.5 + shift, 14.5, 19.5)
    edge = np.random.default_rng(seed).normal(1, 0.02, HEIGHTS.shape)
    return np.linalg.norm(places / (12, 13, 21), axis=-1) < edge


def mask(volume, affine=AFFINE):
    return Mask.of(volume.ravel(order="F"), VoxelGrid(volume.shape, affine))


def judge(masks):
    return quality_table({str(n): ImageRecord(mask=each) for n, each in enumerate(masks)}, LIMITS)


def test_mask_correlations_follow_the_papers_rule():
    brains = [brain(seed) for seed in range(12)]
    group = np.mean(brains, axis=0) > 0.9
    expected = [
        [
            np.corrcoef(own[at], group[at])[0, 1]
            for at in (HEIGHTS >= 30, HEIGHTS < 10, HEIGHTS >= 0)
        ]
        for own in brains
    ]
    assert_allclose(mask_correlations([mask(each) for each in brains], LIMITS), expected)


def test_bad_scans_of_a_small_cohort_do_not_condemn_the_good():
    bad = [brain(5) & (HEIGHTS < 30), brain(6) & (HEIGHTS > 9), brain(7, shift=8)]
    table = judge(mask(each) for each in [*map(brain, range(5)), *bad])
    assert table["passed"].tolist() == [True] * 5 + [False] * 3
    for reason, place in zip(table["reason"][5:], ("top", "bottom", "whole"), strict=True):
        assert place in reason


def test_empty_slices_and_other_grids_condemn_no_scan():
    padded = [mask(np.pad(brain(seed), [(0, 0), (0, 0), (0, 15)])) for seed in range(3)]
    upside_down = nib.affines.from_matvec(np.diag([3, 3, -3]), [0, 0, 117])
    coarse = mask(brain(4)[::2, ::2, ::2], np.diag([6, 6, 6, 1.0]))
    table = judge([*padded, mask(brain(3)[..., ::-1], upside_down), coarse])
    assert table["passed"].all() and table["mask_top"].notna().all()


def test_two_scans_are_not_compared():
    table = judge([mask(brain(0)), mask(brain(1, shift=8))])
    assert table["passed"].all() and table["mask_whole"].isna().all()


@pytest.mark.parametrize("offset", [0, 100])
def test_a_demeaned_image_has_no_mask_to_be_judged_by(studio, offset):
    bold = studio.bold() + (studio.labels > 0)[..., None] * studio.rng.normal(0, 50, 60)
    assert (studio.extract(bold).record.mask.voxels == (studio.labels > 0).ravel("F")).all()
    record = studio.extract(bold - bold.mean(axis=3, keepdims=True) + offset).record
    assert record.mask is None and record.fault is None


def test_the_real_coarse_scans_all_pass(studio, data):
    atlas = {"atlas": data / "atlases/cc200/CC200.nii.gz"}
    scans = sorted(data.glob("images/scans/*.nii"))
    table = judge(studio.extract(scan, atlas).record.mask for scan in scans)
    assert len(table) == 12 and table["passed"].all()
    assert table[["mask_top", "mask_bottom", "mask_whole"]].notna().all(axis=None)


@pytest.mark.parametrize(
    ("column", "size", "reason"),
    [(1, -2.9, None), (2, -3.1, "moved 3.10 mm"), (3, 0.05, None), (5, 0.06, "turned 3.44°")],
)
def test_motion_limits_are_in_millimetres_and_degrees_from_the_start(studio, column, size, reason):
    motion = np.full((60, 6), 5.0)
    motion[:, column] += np.linspace(0, size, 60)
    record = studio.extract(studio.bold(), confounds=studio.confounds(motion)).record
    (row,) = quality_table({"scan": record}, LIMITS).itertuples()
    assert row.passed if reason is None else (not row.passed and reason in row.reason)
    unlimited = QualitySettings(max_translation=None, max_rotation=None)
    assert quality_table({"scan": record}, unlimited)["passed"].all()
