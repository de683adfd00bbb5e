"""Static connectivity in the report."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure
from dynconn.core.study import Study


def section(study: Study) -> Iterator[Block]:
    yield Figure("static_connectivity")
    yield Figure("static_cells")


def methods_text(study: Study) -> Iterator[str]:
    has_domains = len(study.metadata("static/domains")["columns"]) > 1
    by_domain = ", and their means within and between network domains" if has_domains else ""
    yield (
        "As a baseline, static connectivity was taken as Fisher's z of the Pearson correlation "
        "between each pair of regions, over all retained frames."
    )
    chosen = "chosen " if study.settings.statistics.edges else ""
    yield f"We tested each {chosen}edge, as well as the mean of all edges{by_domain}."
