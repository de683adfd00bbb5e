"""The figures and the methods text of static connectivity."""

from collections.abc import Iterator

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


def methods_text(study: Study) -> Iterator[str]:
    has_domains = len(study.metadata("static/domains")["columns"]) > 1
    by_domain = ", and their means within and between network domains" if has_domains else ""
    yield (
        "As a baseline, static connectivity was taken as Fisher's z of the Pearson correlation "
        "between each pair of regions, over all retained frames."
    )
    chosen = "chosen " if study.settings.statistics.edges else ""
    yield f"We tested each {chosen}edge, as well as the mean of all edges{by_domain}."
