"""Connectograms: edges as arcs in a ring of the regions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from dynconn.figures.marks import key, spread
from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import (
    BLUE,
    GREY,
    HALF_WIDTH,
    PAGE_HEIGHT,
    SMALL_FONT,
    VERMILION,
    WIDTH,
    legend,
    panels,
    wrap,
)
from dynconn.numerics.arrays import Floats, Ints

MAX_LINKS, NAMED_HUBS = 150, 8
#: In inches: a character's width, a line's height, and the largest ring.
CHARACTER, LINE, LARGEST = 0.6 * SMALL_FONT / 72, 1.25 * SMALL_FONT / 72, 2.2
#: The names stand this far from the centre, in radii.
NAMES_AT = 1.14
SIGNS = {1: ("Positive effect", VERMILION), -1: ("Negative effect", BLUE)}
SIGNS[0] = ("Omnibus test", GREY)


def key_to_signs(figure: Figure, edges: pd.DataFrame) -> None:
    drawn = (each for sign, each in SIGNS.items() if (edges["sign"] == sign).any())
    legend(figure, {name: key(colour, "", "-") for name, colour in drawn})


class Ring(RegionAxis):
    """On its left and right, a ring names the domains, or else the regions with the most arcs."""

    def __init__(self, regions: pd.DataFrame) -> None:
        super().__init__(regions)
        count = len(self.domains) or NAMED_HUBS
        letters, lines = (16, 2) if count <= 12 else (20, 1)
        self.captions = [wrap(name, letters, lines) for name in self.domains or self.labels]
        split = [caption.split("\n") for caption in self.captions]
        self.name_width = CHARACTER * max(len(line) for each in split for line in each)
        self.name_height = LINE * max(map(len, split))
        self.least_height = count * self.name_height
        self.columns = 3 if self.name_width < 0.3 else 2

    def radius(self, width: float) -> float:
        """In inches, in a panel of this width."""
        return min((0.95 * width / 2 - self.name_width) / NAMES_AT, LARGEST / 2)

    def height(self, width: float) -> float:
        return max(2 * NAMES_AT * self.radius(width), self.least_height)

    def panels(self, wanted: int, heading: float) -> tuple[Figure, list[Axes], float]:
        """As many of the wanted panels as fit a page, with their width. ``heading`` is the height
        of a title."""
        columns = min(wanted, self.columns)
        width = WIDTH / columns if columns > 1 else HALF_WIDTH
        height = self.height(width) + heading + 0.1
        return *panels(min(wanted, columns * int(PAGE_HEIGHT / height)), columns, height), width

    def draw(self, ax: Axes, edges: pd.DataFrame, width: float) -> None:
        """``edges`` has ``region_1``, ``region_2`` and ``sign``, from the strongest down."""
        edges, places = edges[::-1], pd.Index(self.names)
        ends = np.array([places.get_indexer(edges[f"region_{n}"].astype(str)) for n in (1, 2)])
        ring, along = self._on_ring(np.arange(self.count)), np.linspace(0, 1, 16)[:, None]
        arcs = list((1 - along) ** 2 * ring[ends[0], None] + along**2 * ring[ends[1], None])
        signs = [SIGNS[sign][1] for sign in edges["sign"].fillna(0)]
        ax.add_collection(LineCollection(arcs, colors=signs, lw=0.6, alpha=0.75), autolim=False)
        for code, colour in enumerate(self.colours or [GREY]):
            x, y = ring[self.codes[self.order] == code].T
            ax.plot(x, y, "o", c=colour, ms=np.clip(300 / self.count, 2, 6) ** 0.5, mew=0)
            if self.domains:
                span = np.linspace(self.bounds[code], self.bounds[code + 1], 30)
                x, y = 1.04 * self._on_ring(span).T
                ax.plot(x, y, c=colour, lw=1.2, solid_capstyle="butt")
        radius = self.radius(width)
        across, up = 0.95 * width / 2 / radius, self.height(width) / 2 / radius
        ax.set(xlim=(-across, across), ylim=(-up, up), aspect=1)
        ax.set_axis_off()
        if self.domains:
            names = pd.DataFrame({"text": self.captions, "c": self.colours}, self.middles)
        else:
            links = np.bincount(ends.ravel())
            hubs = np.argsort(-links, kind="stable")[: min(NAMED_HUBS, np.count_nonzero(links))]
            names = pd.DataFrame({"text": np.array(self.captions)[hubs], "c": "black"}, hubs)
        self._write(ax, names, self.name_height / radius, up)

    def _on_ring(self, places: Floats | Ints) -> Floats:
        angles = np.pi / 2 - 2 * np.pi * (places + 0.5) / self.count
        return np.column_stack([np.cos(angles), np.sin(angles)])

    def _write(self, ax: Axes, names: pd.DataFrame, gap: float, up: float) -> None:
        """Each name at about the height of its place on the ring, with a line to it."""
        x, y = 1.04 * self._on_ring(names.index.to_numpy()).T
        names, lines = names.assign(x=x, y=y, side=np.where(x < 0, -1, 1)).sort_values("y"), []
        for side, own in names.groupby("side"):
            heights = spread(NAMES_AT * own["y"].to_numpy(), gap, gap / 2 - up, up - gap / 2)
            style = {"ha": "left" if side > 0 else "right", "va": "center", "size": SMALL_FONT}
            for name, height in zip(own.itertuples(), heights, strict=True):
                ax.text(side * NAMES_AT, height, name.text, style, c=name.c, in_layout=False)
                bend = side * np.sqrt(max(1.08**2 - height**2, name.x**2))
                lines.append([(name.x, name.y), (bend, height), (side * 1.12, height)])
        ax.add_collection(LineCollection(lines, colors=GREY, lw=0.3), autolim=False)
