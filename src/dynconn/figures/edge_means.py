"""A measure of every edge: its mean over the scans, beside each scan's mean over the edges."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.groups import Groups
from dynconn.figures.matrices import RegionOrder, edge_table
from dynconn.figures.style import SEQUENTIAL, described, letter, new_figure


def draw_edge_means(
    study: Study, method: str, column: str, unit: str, caption: str, is_signed: bool = True
) -> Figure:
    """From the method's ``mean``, and a column of its ``metrics``. The caption is up to panel b."""
    mean, order = study.array(f"{method}/mean"), RegionOrder(study.regions)
    figure, ((matrix, strips),) = new_figure(1, 2, height=3.2, width_ratios=[1.2, 1])
    image = order.draw_matrix(matrix, mean, mean, float(np.quantile(abs(mean), 0.995)) or 1)
    if not is_signed:
        image.set(cmap=SEQUENTIAL, clim=np.quantile(mean, [0.005, 0.995]))
    order.label(matrix, "x", inches=2.4)
    order.label(matrix, "y", inches=2.4)
    matrix.set(xlabel=order.title, ylabel=order.title)
    figure.colorbar(image, ax=matrix, label=f"Mean over scans ({unit})", shrink=0.7, extend="both")
    scans = study.table(f"{method}/metrics")[["scan", column]]
    Groups.of(study).strips(strips, scans, column)
    strips.set_ylabel(f"Mean over edges ({unit})")
    letter([matrix, strips])
    edges = edge_table(study.regions).assign(panel="a", mean=mean)
    return described(
        figure,
        pd.concat([edges, scans.assign(panel="b")], ignore_index=True),
        caption,
        "(b) Each scan's mean over all edges. Dots are scans, and the black cross gives the "
        "median and the quartiles.",
    )
