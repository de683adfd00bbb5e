"""Left is left, the front is up, and a colour means one value."""

from types import SimpleNamespace

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from matplotlib import colormaps

import dynconn
from dynconn.cohort.images.atlases import read_atlas
from dynconn.cohort.images.files import Image
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.region_image import region_image
from dynconn.cohort.images.views import Slicer
from dynconn.core.settings.model import Settings
from dynconn.figures.brain import brain_picture, draw_on_brain
from dynconn.figures.style import DIVERGING, description_of
from dynconn.methods.thermodynamics.figures import node_energy_brain

VALUES = pd.Series({"1": -3.0, "2": 3.0})
BLUEST, REDDEST = colormaps[DIVERGING]([0.0, 1.0])


def study(regions, **images):
    table = pd.DataFrame(regions)
    settings, in_file_order = Settings(images=images), table.sort_values("region")
    return SimpleNamespace(
        regions=table, settings=settings, table=lambda _: in_file_order, paths=[]
    )


def drawn(toy, panels, signed):
    return draw_on_brain(brain_picture(toy), pd.DataFrame(panels, toy.regions["region"]), signed)


@pytest.mark.parametrize("kind", ["atlas", "template"])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_left_front_region_is_painted_left_and_up(tmp_path, flipped, kind):
    labels = np.zeros((12, 12, 12), np.float32)
    labels[1:4, 8:11, 1:11], labels[8:11, 1:4, 1:11] = 2, 17
    maps = (labels[..., None] == [2, 17]).astype(np.float32)
    image = nib.Nifti1Image(labels if kind == "atlas" else maps, np.diag([4.0, 4, 4, 1]))
    nib.save(image.slicer[::-1] if flipped else image, tmp_path / "regions.nii")
    # The columns 1 and 2 are the atlas's values 2 and 17, and the study has them in another order.
    toy = study({"region": ["2", "1"]}, **{kind: str(tmp_path / "regions.nii")})

    picture = drawn(toy, {"effect": VALUES}, signed={"effect"}).axes[0].images[0]

    first_slice = np.hsplit(np.asarray(picture.get_array()) / 255, 7)[0]
    (front, left), (back, right) = (
        np.argwhere(np.isclose(first_slice, colour[:3], atol=0.01).all(axis=2)).mean(axis=0)
        for colour in (BLUEST, REDDEST)
    )
    assert picture.origin == "lower" and left < right and front > back


def test_coordinates_are_drawn_in_their_own_hemisphere_and_inside_the_outline():
    toy = study({"region": ["1", "2"], "x": [-40, 40], "y": [40, -70], "z": [10, 10]})
    outlines, dots, _ = drawn(toy, {"a": VALUES}, signed={"a"}).axes[0].collections
    views = [path.get_extents() for path in outlines.get_paths()]
    seen = {
        (view, bool(np.allclose(colour, BLUEST))): point - views[view].get_points().mean(axis=0)
        for point, colour in zip(dots.get_offsets(), dots.get_facecolors(), strict=True)
        for view in range(3)
        if views[view].contains(*point)
    }
    assert set(seen) == {(0, True), (1, True), (1, False), (2, False)}
    # From the left the front is on the left; from the right, the back is.
    assert seen[0, True][0] < 0 and seen[2, False][0] < 0
    assert list(np.sign(seen[1, True])) == [-1, 1] and list(np.sign(seen[1, False])) == [1, -1]


def test_panels_of_one_kind_share_their_scale():
    toy = study({"region": ["1", "2"], "x": [-40, 40], "y": 0, "z": 0})
    panels = {"a": VALUES + 4, "b": VALUES + 6, "effect": VALUES.clip(upper=1)}
    bars = drawn(toy, panels, signed={"effect"}).axes[3:]
    assert [bar.get_ylim() for bar in bars] == [(1, 9), (1, 9), (-3, 3)]


def test_without_geometry_a_notice_names_the_remedy():
    figure = node_energy_brain(study({"region": ["1", "2"]}))
    assert "images.atlas" in figure.get_label()


def test_a_dlabel_is_drawn_on_the_right_side_of_the_right_hemisphere(data):
    path = next(data.glob("atlases/glasser360/*.dlabel.nii"))
    names = read_atlas(str(path), None).names
    toy = study({"region": names}, atlas=str(path))
    values = pd.Series(0.0, names)
    values[["L_V1_ROI", "R_44_ROI"]] = -3, 3
    ax = drawn(toy, {"a": values}, signed={"a"}).axes[0]
    assert [t.get_text() for t in ax.texts] == ["L lateral", "L medial", "R medial", "R lateral"]
    red, _, blue = np.moveaxis(np.asarray(ax.images[0].get_array(), float), 2, 0)
    v1, broca = (np.nonzero(a > b + 30)[1] / red.shape[1] for a, b in ((blue, red), (red, blue)))
    # V1 is at the back of the left medial view, and area 44 at the front of the right lateral one.
    assert 0.25 < np.median(v1) < 0.33 and 0.88 < np.median(broca) < 0.97


def test_an_mni_atlas_lies_on_the_anatomy_and_another_does_not(data):
    image = Image(str(next(data.glob("atlases/cc200/*.nii*"))))
    labelled = next(image.frames()) > 0
    small = VoxelGrid(image.grid.shape, np.diag([0.1, 0.1, 0.1, 1]) @ image.grid.affine)
    greys = [np.unique(Slicer(grid, labelled).axial(3).underlay) for grid in (image.grid, small)]
    assert len(greys[0]) > 100 and len(greys[1]) == 2


def test_a_dropped_network_hides_no_other(tmp_path):
    maps = np.zeros((6, 6, 6, 2), np.float32)
    maps[1:5, 1:5, 1:5] = 0.8, 1
    maps[2, 2, 2, 0] = 1
    nib.save(nib.Nifti1Image(maps, np.eye(4)), tmp_path / "networks.nii")
    toy = study({"region": ["1", "2"]}, template=str(tmp_path / "networks.nii"))
    toy.regions = toy.regions[:1]
    assert region_image(toy).fill(np.array([[7.0]])).sum() == 7 * 4**3


def test_the_caption_of_node_energy_says_which_side_is_left(tmp_path):
    labels = np.repeat(np.arange(1, 7, dtype=np.int16), 2) * np.ones((12, 12, 1), np.int16)
    nib.save(nib.Nifti1Image(labels, np.diag([4.0, 4, 4, 1])), tmp_path / "atlas.nii")
    rng, scans = np.random.default_rng(0), pd.DataFrame({"scan": list("abc"), "tr": 2.0})
    found = dynconn.analyse(
        {scan: rng.normal(size=(60, 6)) for scan in scans["scan"]},
        scans,
        analyses=["thermodynamics"],
        images={"atlas": tmp_path / "atlas.nii"},
    )
    caption = description_of(found.figure("node_energy_brain")).caption
    assert "left hemisphere (L) on the left" in caption
