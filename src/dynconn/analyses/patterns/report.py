"""Patterns and subnetworks in the report."""

from collections.abc import Iterator

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Paragraph, Table, cite, code
from dynconn.core.formatting import count, listed
from dynconn.core.study import Study

PATTERNS, SUBNETWORKS, EDGES = (
    f"statistics/{name}" for name in ("patterns", "subnetworks", "surviving_edges")
)


def section(study: Study) -> Iterator[Block]:
    tests = study.table(PATTERNS)
    if tests.empty:
        yield Paragraph("No contrast could be tested.")
        return
    yield Paragraph(
        "A pattern says that a method's features go with what is tested. It is not checked "
        "against surrogates, so it may reflect static connectivity. The ratio is the size of the "
        "squared effects, where chance gives 1."
    )
    # Chance has a strongest place too.
    tests["strongest in"] = tests.pop("where").where(tests["p"] < SIGNIFICANT)
    yield Table("Each method's whole pattern", PATTERNS, tests)
    yield Figure("pattern_places")
    yield Folded("Each family's pattern", [Table("Families", "patterns/families")])
    if study.metadata(SUBNETWORKS)["families"]:
        yield from _edges(study, study.table(SUBNETWORKS))


def _edges(study: Study, subnetworks: pd.DataFrame) -> Iterator[Block]:
    if study.settings.statistics.permutations:
        yield Figure("subnetworks")
    if len(found := subnetworks[subnetworks["p"] < SIGNIFICANT]):
        yield Table("Subnetworks that survive", SUBNETWORKS, found)
    if len(edges := study.table(EDGES)):
        title = f"{count(len(edges), 'edge')} by name, each surviving alone or in a subnetwork"
        headings = {name: name for name in edges} | {"q": "family q", "p_subnetwork": "its p"}
        about = "A subnetwork survives as a whole, which says nothing of each of its edges."
        yield Folded(title, [Table(about, EDGES, edges, headings)])


def methods_text(study: Study) -> Iterator[str]:
    about = study.metadata(PATTERNS)
    if study.table(PATTERNS).empty:
        return
    yield (
        "Each method's whole pattern was tested under the same model. For each family of features, "
        "the squared effects were summed and divided by their summed robust "
        "variances, and a method's families were combined with equal weight. The result was "
        f"compared with {about['draws']:,} random sign flips of the residuals of whole subjects "
        f"or clusters {cite('hemerik2020')}."
    )
    if about["static_space"] == "tangent":
        yield (
            "The pattern of static connectivity was tested in tangent space, from Ledoit–Wolf "
            "covariances at the cohort's log-Euclidean mean."
        )
    level = f"{SIGNIFICANT * about['share']:g}"
    reason = ", to leave room for the primary tests" if about["share"] < 1 else ""
    yield f"The false discovery rate over a contrast's patterns was held at {level}{reason}."
    if about["share"] < 1:
        yield (
            f"Their q is given multiplied by {1 / about['share']:g}, so that its threshold is "
            f"{SIGNIFICANT} too."
        )
    if about["static_space"] and study.table(PATTERNS)["method"].nunique() > 3:
        yield "Static connectivity's pattern also counted if its p was below a third of that rate."
    edges = study.metadata(SUBNETWORKS)
    if edges["families"] and (chosen := study.settings.statistics.edges):
        names = listed(map(code, [chosen] if isinstance(chosen, str) else chosen))
        yield f"Of all edges, only those of {names} were tested."
    if edges["families"] and study.settings.statistics.permutations:
        yield (
            f"Edges were also tested with the network-based statistic {cite('zalesky2010')}, "
            f"using the same flips, a threshold of |t| > {edges['threshold']:g} and the number of "
            "edges as a subnetwork's size."
        )
