"""Edges drawn as matrices, with the regions ordered by network domain."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import (
    DIVERGING,
    FONT,
    GREY,
    PAGE_HEIGHT,
    SMALL_FONT,
    WIDTH,
)
from dynconn.numerics.arrays import Floats

COLUMNS, FEW_DOMAINS = 5, 12
BAR_WIDTH = 0.75
#: A larger matrix is stored at the page's resolution, not cell by cell.
MAX_STORED_REGIONS = 250


def edge_table(regions: pd.DataFrame) -> pd.DataFrame:
    """The two regions of each edge."""
    first, second = regions["region"].to_numpy()[np.array(np.triu_indices(len(regions), 1))]
    return pd.DataFrame({"region_1": first, "region_2": second})


class RegionOrder(RegionAxis):
    """The places of the edges, the upper triangle row by row, once the regions are ordered."""

    def __init__(self, regions: pd.DataFrame) -> None:
        super().__init__(regions)
        first, second = (self.places[end] for end in np.triu_indices(self.count, 1))
        self.rows, self.columns = np.minimum(first, second), np.maximum(first, second)

    def draw_matrix(self, ax: Axes, upper: Floats, lower: Floats, limit: float) -> AxesImage:
        """Two values of each edge, above and below the diagonal. ``label`` names the axes."""
        matrix = np.full((self.count, self.count), np.nan, np.float32)
        matrix[self.rows, self.columns], matrix[self.columns, self.rows] = upper, lower
        smoothing = "none" if self.count <= MAX_STORED_REGIONS else "nearest"
        image = ax.imshow(matrix, DIVERGING, vmin=-limit, vmax=limit, interpolation=smoothing)
        first, last = self.bounds[[0, -1]]
        across = [[(first, at), (last, at)] for at in self.bounds]
        down = [[(at, first), (at, last)] for at in self.bounds]
        diagonal = [(first, first), (last, last)]
        lines = LineCollection([*across, *down, diagonal], colors=GREY, lw=0.3, clip_on=False)
        lines.set_in_layout(False)
        ax.add_collection(lines, autolim=False)
        ax.set_frame_on(False)
        return image


class MatrixGrid:
    """A grid of matrices on one page, whose outer axes are named."""

    def __init__(self, order: RegionOrder, count: int, title_lines: int = 1) -> None:
        # Many domains need larger matrices to be named on.
        most = COLUMNS - (len(order.domains) > FEW_DOMAINS)
        self.order, self.rows = order, math.ceil(count / most)
        self.columns = math.ceil(count / self.rows)
        # In inches: what the names take, what a title takes, and the side of one matrix.
        self.margin, self.heading = 0.3 + order.name_points / 72, 0.12 * (1 + title_lines)
        across = (WIDTH - BAR_WIDTH - self.margin) / self.columns - 0.1
        self.side = min(across, (PAGE_HEIGHT - self.margin) / self.rows - self.heading, 2.4)

    def new_figure(self, titles: Sequence[str]) -> tuple[Figure, list[Axes]]:
        width = self.columns * (self.side + 0.1) + self.margin + BAR_WIDTH
        height = self.rows * (self.side + self.heading) + self.margin
        figure = Figure(figsize=(min(width, WIDTH), height), layout="compressed")
        grid = figure.add_gridspec(self.rows, self.columns)
        axes = [figure.add_subplot(grid[place]) for place in range(len(titles))]
        # Titles shrink with the matrices, which long names of regions leave less room.
        size = min(FONT, 72 * (self.side + 0.05) / (0.56 * 20))
        for place, (ax, title) in enumerate(zip(axes, titles, strict=True)):
            ax.set_title(title, fontsize=size)
            self._name(ax, "x", is_outer=place + self.columns >= len(axes))
            self._name(ax, "y", is_outer=place % self.columns == 0)
        return figure, axes

    def add_colour_bar(self, image: AxesImage, axes: list[Axes], label: str) -> None:
        shrink = min(0.9, 1.5 / self.rows)
        axes[0].figure.colorbar(
            image,
            ax=axes,
            label=label,
            shrink=shrink,
            pad=0.015,
            aspect=shrink * self.rows * self.side / 0.09,
            extend="both",
        )

    def _name(self, ax: Axes, side: Literal["x", "y"], is_outer: bool) -> None:
        axis = getattr(ax, f"{side}axis")
        axis.set_visible(is_outer)
        if is_outer:
            self.order.label(ax, side, self.side)
            axis.set_label_text(self.order.title, fontsize=SMALL_FONT + 0.5)
