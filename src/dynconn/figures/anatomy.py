"""What each state is made of: a picture of it, and its strongest parts by name."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from dynconn.core.anatomy import EdgeStates, States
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
#: For states of regions, and for states of edges.
OVERLAP_CAPTION = (
    "The overlap with a network is the state's correlation with belonging to that network.",
    "The overlap is the state's correlation with the connections between two networks, or in one.",
)


def draw_anatomy(states: States, study: Study) -> Figure:
    """A row a state. Without an atlas or coordinates, its picture is a bar for each region."""
    picture, count = brain_picture(study, slices=5), len(states.values)
    order, values = RegionAxis(states.regions), states.region_values
    lines = int(np.clip(PAGE_HEIGHT / count / LINE - 1, 4, 6 if picture else 5))
    row, bottom = LINE * (lines + 1.2), 0.5 if picture else 0.3 + order.name_points / 72
    figure = Figure(figsize=(WIDTH, HEADING + count * row + bottom))
    tops = bottom + row * np.arange(count, 0, -1)
    for at, (y, title) in enumerate(zip(tops, states.titles, strict=True)):
        rule = Line2D([0.05, WIDTH - 0.05], [y, y], lw=0.5, transform=figure.dpi_scale_trans)
        figure.add_artist(rule).set(color=PALE)
        name = wrap("\u00a0".join(title.rsplit(" ", 1)), 13)
        _write(figure, 0.05, y - 0.04, name, size=FONT - 0.5, va="top")
        if states.shares is not None:
            people = states.shares.iloc[:, at].groupby(study.roster["subject"]).mean().dropna()
            visits = f"{people.mean():.0%} of the time\n{(people > 0).sum()}/{len(people)} people"
            _write(figure, 0.05, y - row + 0.04, visits, va="bottom", c=GREY)
    listings = _listings(states, lines, order.shared_start)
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
        {"list": heading, "region": " – ".join(names), states.titles[state - 1]: value}
        for heading, rows in listings.items()
        for state, value, names in rows.itertuples(index=False)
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
        "ever visit it." * (states.shares is not None),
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


def _write_listings(figure: Figure, listings: dict[str, pd.DataFrame], tops: Floats) -> None:
    left, room = TEXT_LEFT, WIDTH - TEXT_LEFT
    wanted = {heading: min(_width(heading, rows), WIDEST) for heading, rows in listings.items()}
    spacing = {"linespacing": 72 * LINE / SMALL_FONT}
    for heading, rows in listings.items():
        width = wanted[heading] * room / sum(wanted.values())
        characters = int((width - NUMBER_WIDTH) / CHARACTER) - 1
        _write(figure, left + NUMBER_WIDTH, tops[0] + 0.05, heading, size=FONT - 0.5)
        places = 2 if rows["value"].abs().max() >= 0.2 else 3
        for top, (_, own) in zip(tops, rows.groupby("state"), strict=True):
            y = top - 0.03 - LINE * len(own)
            numbers = "\n".join(decimals(value, places) for value in own["value"])
            text = "\n".join(_joined(names, characters) for names in own["names"])
            _write(figure, left + NUMBER_WIDTH - 0.06, y, numbers, ha="right", c=GREY, **spacing)
            _write(figure, left + NUMBER_WIDTH, y, text, **spacing)
        left += width


def _listings(states: States, count: int, shared_start: str) -> dict[str, pd.DataFrame]:
    """The table's columns of text, by their headings."""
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
        tables["Overlap"] = overlaps.sort_values("value", key=abs, ascending=False)
    listings = {heading: _listing(rows, count, shared_start) for heading, rows in tables.items()}
    # Long names leave no room for three lists, and the picture shows the strongest regions too.
    if len(listings) == 3 and sum(map(_width, listings, listings.values())) > WIDTH - TEXT_LEFT:
        listings.pop("Regions", None)
    return listings


def _listing(table: pd.DataFrame, count: int, shared_start: str) -> pd.DataFrame:
    """Each state's first rows, as ``state``, ``value`` and a list of one or two ``names``."""
    rows = table.groupby("state").head(count).sort_values("state", kind="stable")
    kind = "region" if "region" in rows else "domain"
    names = rows.filter([kind, f"other_{kind}"]).map(lambda n: str(n).removeprefix(shared_start))
    # A bare number would pass for one more value.
    names = names.replace(r"^(\d+)$", rf"{kind} \1", regex=True)
    return rows[["state", "value"]].assign(names=names.to_numpy().tolist())


def _width(heading: str, listing: pd.DataFrame) -> float:
    """What it takes to print every name in full."""
    longest = max(len(" – ".join(names)) for names in listing["names"])
    return NUMBER_WIDTH + max(longest + 2, len(heading)) * CHARACTER


def _links(states: States) -> list[list[Link]]:
    if not isinstance(states, EdgeStates):
        return [[] for _ in states.values]
    place = pd.Index(states.regions["region"]).get_loc
    return [
        [(place(edge.region), place(edge.other_region), edge.value) for edge in own.itertuples()]
        for _, own in states.top_connections(DRAWN_LINKS).groupby("state")
    ]


def _joined(names: list[str], room: int) -> str:
    """One name, or two with a dash between them, in about ``room`` characters."""
    if len(whole := " – ".join(names)) <= room:
        return whole
    each = (room + 3) // len(names) - 3
    # A short name leaves its room to the other.
    spare = max(0, each - min(map(len, names)))
    return " – ".join(shorten(name, each + spare) for name in names)
