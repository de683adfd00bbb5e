"""An axis of regions, ordered by network domain and named."""

import math
import re
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import ScaledTranslation

from dynconn.core.anatomy import domain_codes
from dynconn.figures.marks import spread
from dynconn.figures.style import SMALL_FONT, shorten
from dynconn.numerics.arrays import Ints

#: Dark enough to write in, and unlike their neighbours.
DOMAIN_COLOURS = (
    *("#332288", "#117733", "#CC6677", "#0077BB", "#997700", "#882255", "#009988", "#CC3311"),
    *("#555555", "#AA4499"),
)
#: Beyond this, the names of domains do not fit an axis.
MAX_DOMAINS = 24
NAME_WIDTH = 18
MAX_NAMES = 60
ROUND_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)


def _shared_start(names: list[str]) -> str:
    """The first word, where long names all have the same and more than a number follows."""
    first = re.match(r"[^\W_]+[\W_]+(?=[^\W\d])", names[0])
    is_shared = first and all(name.startswith(first[0]) for name in names)
    return first[0] if first and is_shared and max(map(len, names)) > NAME_WIDTH else ""


class RegionAxis:
    """Regions grouped by domain, with the domains in their order of first appearance."""

    def __init__(self, regions: pd.DataFrame) -> None:
        self.codes, self.domains = domain_codes(regions)
        if len(self.domains) > MAX_DOMAINS:
            self.codes, self.domains = np.zeros_like(self.codes), []
        self.count = len(regions)
        #: The regions as they stand on the axis, and each region's place there.
        self.order = np.argsort(self.codes, kind="stable")
        self.places = np.argsort(self.order)
        self.names = [str(name) for name in regions["region"].to_numpy()[self.order]]
        #: What all names start with, such as "7Networks_", which labels do without.
        self.shared_start = _shared_start(self.names)
        self.labels = [name.removeprefix(self.shared_start) for name in self.names]
        #: Where each domain begins, and where the last ends.
        self.bounds = np.concatenate([[0], np.cumsum(np.bincount(self.codes))]) - 0.5
        self.middles = (self.bounds[:-1] + self.bounds[1:]) / 2
        self.colours = [DOMAIN_COLOURS[i % len(DOMAIN_COLOURS)] for i in range(len(self.domains))]

    @property
    def title(self) -> str:
        return "Regions, by domain" if self.domains else "Region"

    @property
    def name_points(self) -> float:
        """About how long the longest name on the axis is, in points."""
        return 0.56 * SMALL_FONT * min(max(map(len, self.domains or self.labels)), NAME_WIDTH)

    def label(self, ax: Axes, side: Literal["x", "y"], inches: float) -> None:
        """Name an axis about ``inches`` long: by domain, or by as many regions as fit."""
        axis, room = getattr(ax, f"{side}axis"), 72 * inches / (SMALL_FONT + 0.7)
        if self.domains:
            size = SMALL_FONT * min(1, room / len(self.domains))
            ticks = spread(self.middles, self.count / room, 0, self.count - 1)
            names = self.domains
        else:
            places = self._named_places(room)
            size, ticks = SMALL_FONT, places.astype(float)
            names = [self.labels[at] for at in places]
        axis.set_ticks(ticks, [shorten(name, NAME_WIDTH) for name in names], fontsize=size)
        widths = np.array([min(len(name), NAME_WIDTH) + 1 for name in names]) * 0.7 * size / 72
        side_by_side = np.diff(ticks) * inches / self.count >= (widths[1:] + widths[:-1]) / 2
        if side == "x" and not side_by_side.all():
            ax.tick_params("x", rotation=90)
        ax.tick_params(side, **({"length": 0, "pad": 5} if self.domains else {"length": 1.5}))
        if self.domains:
            for tick, colour in zip(axis.get_major_ticks(), self.colours, strict=True):
                tick.label1.set_color(colour)
            self._draw_strip(ax, side)

    def _named_places(self, room: float) -> Ints:
        """The regions to name on an axis that has room for so many lines of text."""
        if all(name.isdecimal() for name in self.names):
            step = next(each for each in ROUND_STEPS if self.count / each <= max(room / 2.6, 2))
            is_round = [int(name) % step == 0 for name in self.names]
            places = np.flatnonzero(is_round)
            is_even = len(places) > 1 and np.diff(places).min() >= 0.7 * step
            return places if is_even else np.arange(step - 1, self.count, step)
        # Many atlases alternate left and right, so an even step would name one hemisphere only.
        step = math.ceil(self.count / min(room, MAX_NAMES))
        return np.arange(0, self.count, step + (step % 2 == 0))

    def _draw_strip(self, ax: Axes, side: Literal["x", "y"]) -> None:
        """A bar beside the axis that spans each domain in the colour of its name."""
        spans = np.column_stack([self.bounds[:-1], self.bounds[1:]])
        points, shift = np.stack([spans, np.zeros_like(spans)], axis=2), np.array([0, -2.2 / 72])
        if side == "y":
            points, shift = points[..., ::-1], shift[::-1]
        along = ax.get_xaxis_transform() if side == "x" else ax.get_yaxis_transform()
        beside = along + ScaledTranslation(shift[0], shift[1], ax.figure.dpi_scale_trans)
        strip = LineCollection(list(points), colors=self.colours, lw=2.5, transform=beside)
        strip.set(clip_on=False, in_layout=False, capstyle="butt")
        ax.add_collection(strip, autolim=False)
