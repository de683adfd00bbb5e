"""The figures and the methods text of the variability of connectivity."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from dynconn.figures.edge_means import draw_edge_means
from dynconn.methods.variability.settings import VariabilitySettings
from dynconn.plugin import Study, draw_cells


def variability(study: Study) -> Figure:
    caption = (
        "Variability of connectivity. "
        "(a) Each edge's standard deviation (SD) over windows, averaged over all scans."
    )
    unit = "SD of Fisher z"
    return draw_edge_means(study, "variability", "variability", unit, caption, is_signed=False)


def variability_cells(study: Study) -> Figure:
    title = "Effects on each edge's variability."
    return draw_cells(study.cells("variability_cells"), study.regions, ["Variability"], title)


def methods_text(study: Study) -> Iterator[str]:
    yield (
        "The variability of an edge was the standard deviation of its Fisher-transformed Pearson "
        f"correlation over {study.settings.of(VariabilitySettings).in_words} in steps of one frame."
    )
    has_domains = len(study.metadata("variability/domains")["columns"]) > 1
    by_domain = " and of each pair of network domains" if has_domains else ""
    yield f"It was averaged over all edges, and over those of each region{by_domain}."
