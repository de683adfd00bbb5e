"""The figures and the methods text of the lags."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.plugin import (
    Groups,
    RegionOrder,
    Study,
    described,
    draw_cells,
    legend,
    letter,
    new_figure,
)


def lags(study: Study) -> Figure:
    figure, ((matrix, leads, scales),) = new_figure(1, 3, height=3.2, width_ratios=[2.6, 1, 1])
    mean, order, groups = study.array("lags/mean"), RegionOrder(study.regions), Groups.of(study)
    first, second = np.triu_indices(order.count, 1)
    # Ordering by domain can put an edge's second region first, which reverses its sign.
    upper = np.where(order.places[first] < order.places[second], mean, -mean)
    image = order.draw_matrix(matrix, upper, -upper, float(np.quantile(abs(mean), 0.995)) or 1)
    order.label(matrix, "x", inches=2.2)
    order.label(matrix, "y", inches=2.2)
    matrix.set(xlabel=order.title, ylabel=order.title, aspect="auto")
    figure.colorbar(
        image, ax=matrix, label="Lag of row behind column (r)", shrink=0.7, extend="both"
    )
    names = study.regions["region"].to_numpy()
    plotted = [
        pd.DataFrame({"panel": "a", "region": names[first], "behind": names[second], "value": mean})
    ]
    for panel, ax, table, label in (
        ("b", leads, "lags/leads", "Mean lead (r)"),
        ("c", scales, "lags/time_scales", "Time scale (s)"),
    ):
        for group, colour, rows in groups.split(study.table(table)):
            means = rows.iloc[:, 1:].mean().to_numpy(float)
            ax.plot(means, order.places, "o", color=colour, ms=2, mew=0)
            drawn = {"panel": panel, "region": names, "group": group, "value": means}
            plotted.append(pd.DataFrame(drawn))
        ax.hlines(order.bounds[1:-1], 0, 1, "0.8", lw=0.3, transform=ax.get_yaxis_transform())
        ax.set(xlabel=label, ylim=matrix.get_ylim(), yticks=[])
        ax.locator_params(axis="x", nbins=3, min_n_ticks=2, steps=[1, 2, 5, 10])
    leads.axvline(0, color="0.5", lw=0.6, ls="--")
    letter([matrix, leads, scales])
    legend(figure, groups.key)
    return described(
        figure,
        pd.concat(plotted, ignore_index=True),
        "Which regions lead, and how slowly they change.",
        "(a) Each edge's mean lag over all scans: red where the row's region follows the column's, "
        "and blue where it leads.",
        "(b) Each region's mean lead over the others, and (c) its time scale, in the rows of (a).",
        f"Dots are means over {'the scans of each group' if groups.key else 'all scans'}.",
    )


def lags_cells(study: Study) -> Figure:
    # An edge's sign depends on which of its regions comes first, so the atlas's order is kept.
    regions = study.regions.assign(domain=None)
    title = (
        "Effects on each edge's lag, which is that of the region listed first behind the one "
        "listed later."
    )
    return draw_cells(study.cells("lags_cells"), regions, ["Lag"], title)


def methods_text(study: Study) -> Iterator[str]:
    yield (
        "To measure timing, we took the difference and the mean of each pair of successive "
        "retained frames. The lag between two regions was the antisymmetric part of the "
        "correlation between one region's differences and the other's means."
    )
    yield (
        "A region's lead was the mean of the other regions' lags behind it, and its time scale was "
        "the repetition time divided by the arccosine of the correlation of successive frames. "
        "Each scan was summarised by the root mean square of its lags and its mean time scale."
    )
    yield "Phase randomisation preserves these measures, so they had no surrogate check."
