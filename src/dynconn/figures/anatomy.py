"""What each state is made of: a picture of it, and its strongest parts by name."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from dynconn.core.anatomy import EdgeStates, States, strongest_places
from dynconn.core.formatting import decimals, in_sentence
from dynconn.core.study import Study
from dynconn.figures.brain import GlassBrain, Link, brain_picture, colour_scale, paint
from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import (
    BLUE,
    FONT,
    GREY,
    PAGE_HEIGHT,
    PALE,
    SMALL_FONT,
    VERMILION,
    WIDTH,
    add_axes,
    described,
    shorten,
    wrap,
)
from dynconn.numerics.arrays import Floats

# The figure is a table, laid out in inches.
LINE, HEADING = 0.1, 0.2
PICTURE_LEFT, PICTURE_WIDTH, TEXT_LEFT = 0.9, 2.2, 3.2
NUMBER_WIDTH, CHARACTER = 0.35, 0.54 * SMALL_FONT / 72
#: A list of very long names may claim no more than this, so that it cannot crowd out the others.
WIDEST = 2.4
DRAWN_LINKS = 15
OVERLAP = "Overlap"
#: For states of regions, and for states of edges.
OVERLAP_CAPTION = (
    "The overlap with a network is the state's correlation with belonging to that network.",
    "The overlap is the state's correlation with the connections between two networks, or in one.",
)


@dataclass(frozen=True)
class Listing:
    """A column of the table. For each state it has a few values, each with one or two names."""

    heading: str
    values: list[list[float]]
    names: list[list[list[str]]]

    @property
    def width(self) -> float:
        """What it takes to print every name in full."""
        longest = max(len(" – ".join(names)) for state in self.names for names in state)
        return NUMBER_WIDTH + max(longest + 2, len(self.heading)) * CHARACTER


def draw_anatomy(states: States, study: Study) -> Figure:
    """A row a state. Without an atlas or coordinates, its picture is a bar for each region."""
    picture, count = brain_picture(study, slices=5), len(states.values)
    order, values = RegionAxis(states.regions), states.region_values
    lines = int(np.clip(PAGE_HEIGHT / count / LINE - 1, 4, 6 if picture else 5))
    row, bottom = LINE * (lines + 1.2), 0.5 if picture else 0.3 + order.name_points / 72
    figure = Figure(figsize=(WIDTH, HEADING + count * row + bottom))
    tops = bottom + row * np.arange(count, 0, -1)
    occupancy = None if states.shares is None else states.occupancy(study.roster["subject"])
    for at, (y, title) in enumerate(zip(tops, states.titles, strict=True)):
        rule = Line2D([0.05, WIDTH - 0.05], [y, y], lw=0.5, transform=figure.dpi_scale_trans)
        figure.add_artist(rule).set(color=PALE)
        name = wrap("\u00a0".join(title.rsplit(" ", 1)), 13)
        _write(figure, 0.05, y - 0.04, name, size=FONT - 0.5, va="top")
        if occupancy is not None:
            share, visitors, _, people = occupancy.iloc[at]
            visits = f"{share:.0%} of the time\n{visitors:.0f}/{people:.0f} people"
            _write(figure, 0.05, y - row + 0.04, visits, va="bottom", c=GREY)
    listings = _that_fit(_listings(states, lines, order.shared_start))
    _write_listings(figure, listings, tops)

    has_edges = isinstance(states, EdgeStates)
    scale = colour_scale(values, is_signed=not has_edges)
    for y, each, links in zip(tops, values, _links(states), strict=True):
        ax = add_axes(figure, PICTURE_LEFT, y - row + 0.02, PICTURE_WIDTH, row - 0.05)
        if picture:
            paint(picture, ax, each, scale, links)
        else:
            _draw_bars(ax, each[order.order], scale)
    unit = f"Mean |{states.ranked_unit}|" if has_edges else states.ranked_unit
    middle = PICTURE_LEFT + PICTURE_WIDTH / 2
    _write(figure, middle, tops[0] + 0.05, unit, size=FONT - 0.5, ha="center")
    if picture:
        picture.name_views(ax)
        bar = add_axes(figure, PICTURE_LEFT + 0.3, 0.28, PICTURE_WIDTH - 0.6, 0.06)
        figure.colorbar(scale, bar, orientation="horizontal", ticks=MaxNLocator(4))
    else:
        ax.xaxis.set_visible(True)
        order.label(ax, "x", PICTURE_WIDTH)
        ax.set_xlabel(order.title, fontsize=FONT - 1)
    parts = {"region": states.regions["region"]} | dict(zip(states.titles, values, strict=True))
    written = [
        {"list": each.heading, "region": " – ".join(names), title: value}
        for each in listings
        for title, *own in zip(states.titles, each.names, each.values, strict=True)
        for names, value in zip(*own, strict=True)
    ]
    return described(
        figure,
        pd.concat([pd.DataFrame(parts), pd.DataFrame(written)]),
        f"What each {in_sentence(states.name)} is made of.",
        "All values are departures from the mean state." * (states.relative and count > 1),
        "A region's value is the mean size of its connections' values." * has_edges,
        picture.caption if picture else "Each bar is a region, and all rows have one scale.",
        "Lines are the strongest connections: red if positive, blue if negative."
        * (has_edges and isinstance(picture, GlassBrain)),
        OVERLAP_CAPTION[has_edges] * bool(order.domains),
        "On the left are the state's share of the average person's time, and how many people "
        "ever visit it." * (occupancy is not None),
    )


def _write(figure: Figure, x: float, y: float, text: str, **style: Any) -> None:
    figure.text(x, y, text, {"size": SMALL_FONT} | style, transform=figure.dpi_scale_trans)


def _draw_bars(ax: Axes, values: Floats, scale: ScalarMappable) -> None:
    low, high = scale.get_clim()
    # One outline for all bars of a sign is far quicker to draw than a shape for each bar.
    x = (np.arange(len(values))[:, None] + [-0.4, -0.4, 0.4, 0.4]).ravel()
    y = (np.nan_to_num(values)[:, None] * [0, 1, 1, 0]).ravel()
    shades = {VERMILION: y.clip(0), BLUE: y.clip(None, 0)} if low < 0 else {"#555555": y}
    for colour, heights in shades.items():
        ax.add_artist(Polygon(np.column_stack([x, heights]), color=colour, lw=0, snap=False))
    ax.axhline(0, color=GREY, lw=0.3)
    ax.set(xlim=(-0.5, len(values) - 0.5), ylim=(min(low, 0), high or 1), frame_on=False)
    ax.xaxis.set_visible(False)
    ax.yaxis.set_visible(False)


def _that_fit(listings: list[Listing]) -> list[Listing]:
    """Long names leave no room for three lists, and the picture shows the strongest regions too."""
    is_crowded = len(listings) == 3 and sum(each.width for each in listings) > WIDTH - TEXT_LEFT
    return [each for each in listings if not is_crowded or each.heading != "Regions"]


def _write_listings(figure: Figure, listings: list[Listing], tops: Floats) -> None:
    left, room = TEXT_LEFT, WIDTH - TEXT_LEFT
    needed = sum(min(listing.width, WIDEST) for listing in listings)
    spacing = {"linespacing": 72 * LINE / SMALL_FONT}
    for listing in listings:
        width = min(listing.width, WIDEST) * room / needed
        characters = int((width - NUMBER_WIDTH) / CHARACTER) - 1
        _write(figure, left + NUMBER_WIDTH, tops[0] + 0.05, listing.heading, size=FONT - 0.5)
        places = 2 if max(abs(value) for each in listing.values for value in each) >= 0.2 else 3
        for top, values, names in zip(tops, listing.values, listing.names, strict=True):
            y = top - 0.03 - LINE * len(values)
            numbers = "\n".join(decimals(value, places) for value in values)
            text = "\n".join(_joined(parts, characters) for parts in names)
            _write(figure, left + NUMBER_WIDTH - 0.06, y, numbers, ha="right", c=GREY, **spacing)
            _write(figure, left + NUMBER_WIDTH, y, text, **spacing)
        left += width


def _listings(states: States, count: int, shared_start: str) -> list[Listing]:
    if isinstance(states, EdgeStates):
        tables = {
            "Regions": states.top_regions(count),
            "Connections": states.top_connections(count),
        }
    else:
        every = states.top_regions(len(states.regions)).sort_values("value", ascending=False)
        tables = {"Highest regions": every, "Lowest regions": every[::-1]}
    if len(summary := states.domain_summary()):
        overlaps = summary.assign(value=summary["overlap"])
        tables[OVERLAP] = overlaps.sort_values("value", key=abs, ascending=False)
    return [_listing(heading, table, count, shared_start) for heading, table in tables.items()]


def _listing(heading: str, table: pd.DataFrame, count: int, shared_start: str) -> Listing:
    kind = "region" if "region" in table else "domain"
    names = table.filter([kind, f"other_{kind}"]).map(lambda n: str(n).removeprefix(shared_start))
    # A bare number would pass for one more value.
    names = names.replace(r"^(\d+)$", rf"{kind} \1", regex=True)
    states = [rows.index[:count] for _, rows in table.groupby("state")]
    return Listing(
        heading,
        [table.loc[rows, "value"].tolist() for rows in states],
        [names.loc[rows].to_numpy().tolist() for rows in states],
    )


def _links(states: States) -> list[list[Link]]:
    if not isinstance(states, EdgeStates):
        return [[] for _ in states.values]
    (first, second), strongest = states.ends, strongest_places(states.ranked, DRAWN_LINKS)
    return [
        list(zip(first[edges], second[edges], values[edges], strict=True))
        for values, edges in zip(states.ranked, strongest, strict=True)
    ]


def _joined(names: list[str], room: int) -> str:
    """One name, or two with a dash between them, in about ``room`` characters."""
    if len(whole := " – ".join(names)) <= room:
        return whole
    each = (room + 3) // len(names) - 3
    # A short name leaves its room to the other.
    spare = max(0, each - min(map(len, names)))
    return " – ".join(shorten(name, each + spare) for name in names)
