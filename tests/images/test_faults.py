"""A fault of one scan is recorded; a fault of the set-up is raised."""

import gzip
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest

from dynconn.errors import InputError

DAMAGE = {
    "empty": lambda whole: b"",
    "text": lambda whole: b"version https://git-lfs.github.com/spec/v1\n" * 20,
    "cut in the header": lambda whole: whole[:100],
    "cut in the frames": lambda whole: whole[: len(whole) // 2],
    "a byte short": lambda whole: whole[:-1],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["bold.nii", "bold.nii.gz"])
def test_a_damaged_image_gives_a_reason_and_no_rows(studio, name, damage):
    scan = Path(studio.save(name, studio.bold()))
    scan.write_bytes(DAMAGE[damage](scan.read_bytes()))
    found = studio.extract(scan)
    assert f"{scan} cannot be read" in found.record.fault
    assert found.series.shape == (0, 4)


def test_a_flipped_bit_in_a_compressed_image_is_noticed(studio):
    packed = bytearray(gzip.compress(Path(studio.save("b.nii", studio.bold())).read_bytes(), 0))
    packed[5000] ^= 1
    (studio.folder / "b.nii.gz").write_bytes(packed)
    assert "CRC" in studio.extract(studio.folder / "b.nii.gz").record.fault


def test_images_without_a_series_are_excluded(studio):
    bold = studio.bold()
    for array, reason in (
        (bold[..., 0], "single volume"),
        (bold[..., [0, 0, 0]], "no signal"),
        (bold * 0, "no signal"),
        (bold * np.nan, "no signal"),
        (bold.astype(np.complex64), "real numbers"),
        (np.roll(bold, 5, axis=0), "lies on the brain"),
    ):
        assert reason in studio.extract(array).record.fault


def test_an_image_without_orientation_is_excluded(studio):
    nib.Nifti1Image(studio.bold(), None).to_filename(studio.folder / "b.nii")
    assert "left and right are unknown" in studio.extract(studio.folder / "b.nii").record.fault


def test_an_absurd_size_is_refused_before_any_frame_is_read(studio):
    header = nib.Nifti1Header()
    header.set_data_shape((30000, 30000, 30000, 2))
    (studio.folder / "b.nii").write_bytes(header.binaryblock + bytes(4))
    assert "past the limit" in studio.extract(studio.folder / "b.nii").record.fault


def test_an_atlas_elsewhere_stops_the_run(studio):
    far = nib.affines.from_matvec(3 * np.eye(3), [90, 0, 0])
    with pytest.raises(InputError, match="different spaces"):
        studio.extract(studio.bold(), {"atlas": studio.save("far.nii", studio.labels, far)})


def test_spaces_are_compared_by_name_unless_the_user_states_one(studio):
    own, other = (
        studio.save(f"a_space-{space}_bold.nii", studio.bold())
        for space in ("T1w", "MNI152NLin2009cAsym")
    )
    named = {"atlas": studio.save("tpl-MNI152NLin6Asym_dseg.nii", studio.labels)}
    with pytest.raises(InputError, match="one person's space"):
        studio.extract(own)
    with pytest.raises(InputError, match="MNI152NLin6Asym, but"):
        studio.extract(other, named)
    stated = named | {"space": "MNI152NLin2009cAsym"}
    assert len(studio.extract(other, stated).series) == 60


def test_a_bad_atlas_template_or_mask_stops_the_run(studio):
    bold, junk = studio.bold(), studio.folder / "junk.nii"
    junk.write_text("junk")
    for images, message in (
        ({"atlas": junk}, "cannot be read"),
        ({"mask": junk}, "cannot be read"),
        ({"mask": studio.save("empty.nii", studio.labels * 0)}, "is empty"),
        ({"atlas": studio.save("blurred.nii", studio.labels / 3)}, "whole numbers"),
        ({"atlas": studio.save("maps.nii", bold)}, "images.template"),
        ({"template": studio.atlas}, "images.atlas"),
    ):
        with pytest.raises(InputError, match=message):
            studio.extract(bold, images)
    assert "cannot be read" in studio.extract(bold, mask=str(junk)).record.fault
