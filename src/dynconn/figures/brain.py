"""A value for each region, on slices, on the cortex, or as dots in a glass brain."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D
from scipy import ndimage

from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.region_image import RegionImage, region_image
from dynconn.cohort.images.views import View, overview
from dynconn.core.study import Study
from dynconn.figures.style import (
    BLUE,
    DIVERGING,
    GREY,
    SEQUENTIAL,
    SMALL_FONT,
    VERMILION,
    new_figure,
    wrap,
)
from dynconn.numerics.arrays import Floats

NO_GEOMETRY = (
    "A brain picture needs an image of these regions in `images.atlas`, "
    "or their x, y and z in the table of labels."
)
SLICES_CAPTION = "The brain is cut in axial slices, with the left hemisphere (L) on the left."
SURFACE_CAPTION = "The left (L) and right (R) hemispheres are shown on the inflated cortex."
EXCLUDED = "#BBBBBB"
NOTE = {"color": GREY, "fontsize": SMALL_FONT}
#: A connection to draw: its two regions' places, and its value.
Link = tuple[int, int, float]


def brain_picture(study: Study, slices: int = 7) -> "Picture | None":
    """From the atlas or the networks' maps, else from the regions' x, y and z, else None."""
    if found := region_image(study):
        view = overview(found.geometry, found.labelled, slices)
        if view is not None:
            return Parcellation(view, found)
    positions = study.regions.reindex(columns=["x", "y", "z"]).to_numpy(float)
    return GlassBrain(positions) if np.isfinite(positions).all(axis=1).any() else None


def colour_scale(values: Floats, is_signed: bool) -> ScalarMappable:
    """Colours that span these values: diverging about zero, or from the least to the greatest."""
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    reach = np.abs(known).max() or 1
    span = Normalize(-reach, reach) if is_signed else Normalize(known.min(), known.max())
    return ScalarMappable(
        span, colormaps[DIVERGING if is_signed else SEQUENTIAL].with_extremes(bad=EXCLUDED)
    )


def paint(
    picture: "Picture", ax: Axes, values: Floats, scale: ScalarMappable, links: Sequence[Link] = ()
) -> None:
    """Colour each region by its value. Its weight, from 0 to 1, says how much it matters."""
    low, high = scale.get_clim()
    weights = np.abs(values) / high if low == -high != 0 else (values - low) / (high - low or 1)
    picture.draw(ax, scale.to_rgba(values), np.clip(np.nan_to_num(weights), 0, 1), links)


def draw_on_brain(picture: "Picture", values: pd.DataFrame, signed: Collection[str] = ()) -> Figure:
    """A row of pictures for each column of ``values``, which has a row a region.

    Columns named in ``signed`` diverge about zero, and columns of one kind share their scale.
    """
    figure, axes = new_figure(values.shape[1], height=min(1.5, 9 / values.shape[1]))
    figure.set_layout_engine("compressed")
    for ax, heading in zip(axes[:, 0], values, strict=True):
        alike = [name for name in values if (name in signed) == (heading in signed)]
        scale = colour_scale(values[alike].to_numpy(float), heading in signed)
        paint(picture, ax, values[heading].to_numpy(float), scale)
        ax.set_title(wrap(heading, 80, lines=1))
        figure.colorbar(scale, ax=ax, pad=0.015, shrink=0.85, aspect=12)
    picture.name_views(axes[-1, 0])
    return figure


def show(ax: Axes, view: View, colours: Floats) -> None:
    """``colours`` is rows × columns × RGBA, and the anatomy shows where they are transparent."""
    opacity = colours[..., 3:]
    pixels = opacity * colours[..., :3] + (1 - opacity) * view.underlay[..., None]
    lit = np.rint(255 * pixels * view.light[..., None]).astype(np.uint8)
    ax.imshow(lit, origin="lower", interpolation="none")
    ax.set_axis_off()


def name_parts(ax: Axes, view: View) -> None:
    """Write under a view what each part shows. Slices also get their left and right."""
    places, names = zip(*view.names, strict=True)
    _write_under(ax, np.array(places), names)
    for side, place, end in (("L", 0, "right"), ("R", 1, "left")) if names[0][0] == "z" else ():
        ax.text(place, 0.5, side, NOTE, ha=end, va="center", transform=ax.transAxes)


class Parcellation:
    """Regions on axial slices, or on the inflated cortex."""

    def __init__(self, view: View, regions: RegionImage) -> None:
        self.view = view
        self.shown = np.where(view.places >= 0, regions.labelled[view.places], False)
        self.regions = regions.places[view.places]
        is_volume = isinstance(regions.geometry, VoxelGrid)
        self.caption = SLICES_CAPTION if is_volume else SURFACE_CAPTION

    def draw(self, ax: Axes, colours: Floats, weights: Floats, links: Sequence[Link] = ()) -> None:
        pixels = np.vstack([colours, to_rgba(EXCLUDED)])[self.regions]
        pixels[..., 3] = self.shown
        # Without a rim, a value near zero would pass for background.
        rim = ndimage.binary_dilation(self.shown) & ~self.shown & (self.view.underlay == 1)
        pixels[rim] = to_rgba("#999999")
        show(ax, self.view, pixels)

    def name_views(self, ax: Axes) -> None:
        name_parts(ax, self.view)


class GlassBrain:
    """Dots in the outline of the MNI brain: from the left, from above and from the right."""

    caption = (
        "Each dot is the centre of a region, in the left hemisphere, in the brain from above and "
        "in the right hemisphere."
    )

    #: For each view: its name, nilearn's code, its two axes, and its place in the picture.
    VIEWS = (
        ("Left", "l", [1, 2], Affine2D().scale(-1, 1).translate(-190, -5)),
        ("Above", "z", [0, 1], Affine2D().translate(0, 17)),
        ("Right", "r", [1, 2], Affine2D().translate(190, -5)),
    )

    def __init__(self, positions: Floats) -> None:
        self.points = [move.transform(positions[:, axes]) for *_, axes, move in self.VIEWS]
        known = np.isfinite(positions.sum(axis=1))
        self.visible = [known & (positions[:, 0] <= 0), known, known & (positions[:, 0] >= 0)]
        self.outlines = [move.transform_path(_outline(view)) for _, view, _, move in self.VIEWS]

    def draw(self, ax: Axes, colours: Floats, weights: Floats, links: Sequence[Link] = ()) -> None:
        outlines = PathCollection(self.outlines, fc="none", ec="#BBBBBB", lw=0.3, zorder=0)
        ax.add_collection(outlines, autolim=False)
        views = list(zip(self.points, self.visible, strict=True))
        regions = np.concatenate([np.flatnonzero(seen) for _, seen in views])
        points = np.vstack([view[seen] for view, seen in views])
        order = np.argsort(weights[regions], kind="stable")
        inches = ax.bbox.height / ax.figure.dpi
        sizes = (
            inches**2 * min(1500 / len(weights), 20) * (0.15 + 1.6 * weights[regions[order]] ** 2)
        )
        ax.scatter(points[order, 0], points[order, 1], sizes, colours[regions[order]], lw=0)
        drawn = [
            (view[[a, b]], VERMILION if value > 0 else BLUE)
            for view, seen in views
            for a, b, value in links
            if seen[a] and seen[b]
        ]
        lines = LineCollection([ends for ends, _ in drawn], colors=[c for _, c in drawn], lw=0.6)
        ax.add_collection(lines, autolim=False)
        reach = np.maximum([272, 92], np.abs(points).max(axis=0) + 4)
        ax.set(xlim=(-reach[0], reach[0]), ylim=(-reach[1], reach[1]), aspect=1)
        ax.set_axis_off()

    def name_views(self, ax: Axes) -> None:
        _write_under(ax, np.array([0.18, 0.5, 0.82]), [name for name, *_ in self.VIEWS])


Picture = Parcellation | GlassBrain


@cache
def _outline(view: str) -> Outline:
    """Nilearn's drawing of one view as a single path, which is quick to draw many times."""
    from nilearn.plotting.glass_brain import plot_brain_schematics  # Slow to import.

    ax = Figure().add_subplot()
    plot_brain_schematics(ax, view)
    strokes = [(p.get_transform() - ax.transData).transform_path(p.get_path()) for p in ax.patches]
    return Outline.make_compound_path(*strokes)


def _write_under(ax: Axes, places: Floats, names: Sequence[str]) -> None:
    for place, name in zip(places, names, strict=True):
        ax.text(place, -0.03, name, NOTE, ha="center", va="top", transform=ax.transAxes)
