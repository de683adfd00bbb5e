"""The report's section on the synthetic benchmark. It adds nothing to the methods text."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure, Folded, Paragraph, Table, cite
from dynconn.core.study import Study
from dynconn.methods.thermodynamics.events import SCORE_LABELS


def section(study: Study) -> Iterator[Block]:
    yield Paragraph(
        f"This repeats a check of the scores {cite('qin2026')}, and does not use the cohort. "
        f"NetLSD {cite('tsitsulin2018')} is a distance between graphs, shown for comparison."
    )
    yield Figure("synthetic")
    rows = study.table("synthetic/variants").replace({"score": SCORE_LABELS})
    title = "Area under the receiver operating characteristic curve. Chance is 0.5."
    yield Folded("Scores by regime", [Table(title, "synthetic/variants", rows)])
