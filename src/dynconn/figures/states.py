"""Any method's states, as matrices or patterns on named axes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core.anatomy import EdgeStates, States
from dynconn.core.formatting import in_sentence
from dynconn.figures.matrices import MatrixGrid, RegionOrder
from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import (
    DIVERGING,
    GREY,
    SMALL_FONT,
    described,
    new_figure,
    shorten,
    wrap,
)
from dynconn.numerics.connectivity.domains import block_means


def draw_states(states: States, meaning: str = "") -> Figure:
    """Matrices of edges, or patterns of regions. The caption ends with their ``meaning``."""
    if isinstance(states, EdgeStates):
        return _draw_matrices(states, meaning)
    return _draw_patterns(states, meaning)


def _draw_matrices(states: EdgeStates, meaning: str) -> Figure:
    order, count = RegionOrder(states.regions), len(states.values)
    grid = MatrixGrid(order, count)
    figure, axes = grid.new_figure(states.titles)
    limit = float(np.nanquantile(np.abs(states.values), 0.995)) or 1
    blocks = tuple(order.codes[end] for end in states.ends)
    pairs = np.triu_indices(len(order.domains))
    first, second = (np.array(order.domains)[end] for end in pairs)
    means = pd.DataFrame({"domain": first, "other_domain": second})
    for ax, title, edges in zip(axes, states.titles, states.values, strict=True):
        lower = edges
        if order.domains:
            by_domain = block_means(edges, order.codes)
            lower, means[title] = by_domain[blocks], by_domain[pairs]
        image = order.draw_matrix(ax, edges, lower, limit)
    grid.add_colour_bar(image, axes, states.unit)
    return described(
        figure,
        pd.concat([states.table(), *[means] * bool(order.domains)]),
        f"Each {in_sentence(states.name)} as a matrix of connections.",
        "Above the diagonal are single connections, and below it their means by domain."
        * bool(order.domains),
        meaning,
    )


def _draw_patterns(states: States, meaning: str) -> Figure:
    order, count = RegionAxis(states.regions), len(states.values)
    widths = [5, max(0.7, 0.11 * len(order.domains))] if order.domains else [1]
    height = 0.5 + order.name_points / 72 + max(0.22 * count, 1)
    figure, axes = new_figure(1, len(widths), height, width_ratios=widths, sharey=True)
    limit = float(np.nanmax(np.abs(states.values))) or 1
    style = {"vmin": -limit, "vmax": limit, "aspect": "auto", "interpolation": "none"}
    regions = axes[0, 0]
    image = regions.imshow(states.values[:, order.order], DIVERGING, **style)
    order.label(regions, "x", 5.6 * widths[0] / sum(widths))
    for bound in order.bounds[1:-1]:
        regions.axvline(bound, color=GREY, lw=0.4)
    regions.set_yticks(range(count), states.titles)
    regions.set_xlabel(order.title)
    table = states.table()
    if order.domains:
        means = table[states.titles].groupby(order.codes).mean()
        table = pd.concat([table, means.assign(domain=order.domains)])
        axes[0, 1].imshow(means.T, DIVERGING, **style)
        names = [shorten(name, 18) for name in order.domains]
        axes[0, 1].set_xticks(range(len(names)), names, rotation=90, fontsize=SMALL_FONT)
        axes[0, 1].set_xlabel("Domain's mean")
    for ax in axes[0]:
        ax.hlines(np.arange(1, count) - 0.5, *ax.get_xlim(), "white", lw=1.5)
        ax.tick_params("y", length=0)
        ax.set_frame_on(False)
    figure.colorbar(image, ax=axes, label=wrap(states.unit, 22), pad=0.015, aspect=12)
    return described(
        figure,
        table,
        f"Each {in_sentence(states.name)} as a pattern over the regions.",
        "The panel on the right has its mean in each domain." * bool(order.domains),
        meaning,
    )
