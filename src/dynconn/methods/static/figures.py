"""Figures of static connectivity."""

from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.cells import draw_cells
from dynconn.figures.edge_means import draw_edge_means


def static_connectivity(study: Study) -> Figure:
    caption = "Static connectivity. (a) Each edge's mean over all scans; red is positive."
    return draw_edge_means(study, "static", "mean_connectivity", "Fisher z", caption)


def static_cells(study: Study) -> Figure:
    title = "Effects on each edge's static connectivity."
    return draw_cells(study.cells("static_cells"), study.regions, ["Static connectivity"], title)
