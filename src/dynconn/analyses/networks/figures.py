"""The contact sheet of the networks, and the clusters of the voxel-wise tests."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from dynconn.cohort.images.description import CORE_Z
from dynconn.cohort.images.files import Image, stored_image
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.spectra import LOW_FREQUENCY
from dynconn.cohort.images.views import Slicer, View, surface_view
from dynconn.core.formatting import probability
from dynconn.core.study import Study
from dynconn.figures.brain import SURFACE_CAPTION, name_parts, show
from dynconn.figures.style import (
    BLUE,
    DIVERGING,
    FONT,
    GREY,
    PALE,
    SMALL_FONT,
    WIDTH,
    add_axes,
    described,
    notice,
    panels,
    shorten,
    wrap,
)
from dynconn.numerics.arrays import Floats

MAX_DRAWN_CLUSTERS = 12
#: The contact sheet's colours end at this many SDs.
DARKEST_Z = 8
#: In inches: the contact sheet's heading of a network, and its margin for the colour bar.
HEADING, MARGIN = 0.24, 0.4
UNKNOWN_MESH = "The scans are on another mesh than fs_LR 32k. Open {} in a viewer."
SCORES = {
    "start_stability": "starts",
    "half_stability": "halves",
    "low_frequency_share": "slow",
    "grey_matter": "grey",
}


class Viewer:
    """Three slices through a point of a volume, or the whole cortex of a CIFTI file."""

    def __init__(self, study: Study) -> None:
        mask = _image(study, "networks/mask")
        self.mask, geometry = next(mask.frames()) > 0, mask.geometry
        self.slicer = Slicer(geometry, self.mask) if isinstance(geometry, VoxelGrid) else None
        self.surface = None if isinstance(geometry, VoxelGrid) else surface_view(geometry)
        self.can_draw = bool(self.slicer or self.surface)
        self.caption = (
            "Three slices pass through the peak, with the left hemisphere on the left."
            if self.slicer
            else SURFACE_CAPTION
        )

    def draw(self, ax: Axes, values: Floats, scale: ScalarMappable, peak: Floats) -> View:
        """Zeros are left out, so that the anatomy shows."""
        view = self.slicer.through(peak) if self.slicer else self.surface
        assert view
        shown = np.where(view.places >= 0, values[view.places], 0)
        colours = scale.to_rgba(shown)
        colours[..., 3] = shown != 0
        show(ax, view, colours)
        return view


def networks(study: Study) -> Figure:
    viewer, labels = Viewer(study), study.table("networks/labels")
    if not viewer.can_draw:
        return notice(UNKNOWN_MESH.format("networks/maps.dscalar.nii"))
    regions, spectra = study.table("cohort/regions"), study.table("networks/spectra")
    labels = labels.assign(name=regions["region"].to_numpy(), status=regions["status"].to_numpy())
    columns = 3 if len(labels) <= 30 or viewer.surface else 4
    width, rows = WIDTH / columns, math.ceil(len(labels) / columns)
    picture = 0.72 * width / (3.2 if viewer.slicer else 5)
    height = MARGIN + rows * (HEADING + picture)
    figure = Figure(figsize=(WIDTH, height))
    scale = ScalarMappable(Normalize(-DARKEST_Z, DARKEST_Z), DIVERGING)
    maps = _image(study, "networks/maps").frames()
    for at, (row, values) in enumerate(zip(labels.itertuples(), maps, strict=True)):
        left, low = at % columns * width, height - (at // columns + 1) * (HEADING + picture)
        inside = values[viewer.mask]
        z = viewer.mask * (values - inside.mean()) / (inside.std() or 1)
        ax = add_axes(figure, left + 0.02, low, 0.72 * width, picture)
        view = viewer.draw(ax, z * (abs(z) > CORE_Z), scale, np.array([row.x, row.y, row.z]))
        if viewer.surface and at == len(labels) - 1:
            name_parts(ax, view)
        for text, up, size, colour in _headings(row, int(22 * width)):
            where = left + 0.04, low + picture + up
            figure.text(*where, text, size=size, c=colour, transform=figure.dpi_scale_trans)
        ax = add_axes(figure, left + 0.76 * width, low + 0.02, 0.19 * width, 0.85 * picture)
        _draw_spectrum(ax, spectra[spectra["index"] == row.index], at >= len(labels) - columns)
    bar = figure.colorbar(scale, add_axes(figure, 0.9, 0.16, 1.5, 0.06), orientation="horizontal")
    bar.ax.set_ylabel("Weight (SDs)", rotation=0, ha="right", va="center")
    has = labels.notna().any()
    return described(
        figure,
        spectra.merge(labels, "right", on="index"),
        "The networks' maps and spectra.",
        f"Weights within {CORE_Z} SDs of the mean are left out.",
        viewer.caption,
        "The weights are in ``networks/maps``.",
        "Beside each map is the mean power spectrum of its time courses, before any cleaning.",
        f"“Slow” is the share of that power below {LOW_FREQUENCY} Hz, which is shaded."
        * bool(has["low_frequency_share"]),
        "“Starts” is the map's correlation between random starts." * bool(has["start_stability"]),
        "“Halves” is its correlation between halves of the cohort." * bool(has["half_stability"]),
        "“Grey” is its mean probability of being grey matter." * bool(has["grey_matter"]),
        "After ≈ is the reference's best match, with its correlation." * bool(has["match"]),
    )


def voxel_clusters(study: Study) -> Figure:
    viewer, clusters = Viewer(study), study.table("networks/clusters")
    if clusters.empty:
        return notice("No cluster of voxels survives the family-wise correction.")
    if not viewer.can_draw:
        return notice(UNKNOWN_MESH.format("networks/voxel_t.dscalar.nii"))
    drawn = clusters.sort_values(["p_familywise", "mass"], ascending=[True, False])
    drawn = drawn.head(MAX_DRAWN_CLUSTERS)
    figure, axes = panels(len(drawn), columns=2, height=1.4 if viewer.slicer else 1.1)
    # On a wider scale, the weakest cluster would be too pale to see.
    reach = drawn["peak_t"].abs().min()
    scale = ScalarMappable(Normalize(-reach, reach), DIVERGING)
    t, numbers = (_image(study, f"networks/voxel_{name}") for name in ("t", "clusters"))
    for ax, row in zip(axes, drawn.itertuples(), strict=True):
        volume = range(row.volume - 1, row.volume)
        values = next(t.frames(volume)) * (next(numbers.frames(volume)) == row.cluster)
        name_parts(ax, viewer.draw(ax, values, scale, np.array([row.x, row.y, row.z])))
        p = probability("p", row.p_familywise)
        ax.set_title(wrap(f"{row.network}, {row.contrast}: {p}", 50))
    figure.colorbar(scale, ax=axes, label="t", shrink=min(0.8, 2.5 / len(axes)), extend="both")
    return described(
        figure,
        drawn,
        "Where the networks' maps differ.",
        "Each panel is one cluster of voxels, with its family-wise p-value.",
        viewer.caption,
        f"These are the {len(drawn)} strongest of {len(clusters)}." * (len(drawn) < len(clusters)),
    )


def _image(study: Study, name: str) -> Image:
    image = stored_image(study, name)
    assert image
    return image


def _headings(row: Any, room: int) -> list[tuple[str, float, float, str]]:
    """Two lines above a network, each with its height in inches, its size and its colour."""
    is_used = row.status == "included"
    name = str(row.name) + ("" if is_used else " (left out)")
    if pd.notna(row.match):
        name = f"{name} ≈ {shorten(row.match, max(room - len(name) - 10, 6))} ({row.match_r:.2f})"
    scores = pd.Series({word: getattr(row, column) for column, word in SCORES.items()}).dropna()
    line = "  ".join(f"{word} {value:.2f}".replace(" 0.", " .") for word, value in scores.items())
    return [
        (shorten(name, room), 0.1, FONT - 1, "black" if is_used else GREY),
        (line, 0.01, SMALL_FONT - 0.5, GREY),
    ]


def _draw_spectrum(ax: Axes, spectrum: pd.DataFrame, has_axis: bool) -> None:
    if spectrum["power"].isna().all():
        ax.set_axis_off()
        return
    top = max(spectrum["frequency"].max(), 0.15)
    ax.axvspan(0, LOW_FREQUENCY, color=PALE, lw=0)
    ax.plot(spectrum["frequency"], spectrum["power"], color=BLUE, lw=0.7)
    ax.set(xlim=(0, top), ylim=(0, None), yticks=[])
    ax.set_xticks(*(([LOW_FREQUENCY], [f"{LOW_FREQUENCY} Hz"]) if has_axis else ([], [])))
    ax.spines["left"].set_visible(False)
