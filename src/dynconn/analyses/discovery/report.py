"""Replication in the report."""

from collections.abc import Iterator

from dynconn.analyses.discovery.steps import primary_rows
from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Notice, Paragraph, Table, see_figure
from dynconn.core.formatting import count, in_sentence, listed, span
from dynconn.core.study import Study
from dynconn.report.findings import Findings

TABLE = "statistics/replication"
OF_EACH = ("n", "n_paired", "effect", "effect_low", "effect_high", "q")
COLUMNS = [
    *("contrast", "family", "feature", "role"),
    *(f"discovery_{name}" for name in OF_EACH),
    *(f"replication_{name}" for name in OF_EACH),
    *("q_replicated", "p_difference", "pooled_effect", "pooled_effect_low", "pooled_effect_high"),
]


def section(study: Study) -> Iterator[Block]:
    metadata = study.metadata(TABLE)
    if shared := metadata["shared_scans"]:
        yield Notice(
            f"The discovery cohort holds {count(shared, 'scan')} of this one, so this is no "
            "independent replication, and the cohorts are not tested together.",
            beside_findings=True,
        )
    if names := metadata["unmatched_contrasts"]:
        yield Notice(
            f"Only one of the cohorts has {listed(names)}. Contrasts are matched by name, so give "
            "the groups the same names in both sheets.",
            beside_findings=study.table(TABLE).empty,
        )
    if own := _titles(study, metadata["fitted_here"]):
        yield Paragraph(
            f"The discovery run lacks these, so their states are this cohort's own: {own}."
        )
    yield Figure("replication")
    yield Table(
        "The primary tests in both cohorts", TABLE, primary_rows(study.table(TABLE)), COLUMNS
    )
    yield Folded("Every test in both cohorts", [Table("Tests", TABLE, columns=COLUMNS)])


def methods_text(study: Study) -> Iterator[str]:
    if applied := _titles(study, study.metadata(TABLE)["applied"]):
        yield f"The models and thresholds of {applied} were those fitted to a discovery cohort."
    yield (
        "Each finding of the discovery cohort was tested in this cohort in its own direction, with "
        "the false discovery rate controlled over the findings of its family. The two effects "
        "were pooled with inverse-variance weights. The pooled effect of a finding was not tested, "
        "since its first estimate had been selected for its size."
    )


def results_text(study: Study) -> Iterator[str]:
    if study.metadata(TABLE)["shared_scans"]:
        return
    rows = primary_rows(study.table(TABLE))
    if rows.empty:
        yield "The two cohorts have no primary test in common, so nothing could be replicated."
        return
    findings = rows.dropna(subset="q_replicated")
    if findings.empty:
        tests = count(len(rows), "shared primary test")
        yield f"The discovery cohort had no finding to replicate among {tests}."
        return
    here, tested = Findings(study), set(findings["contrast"])
    samples = dict.fromkeys(here.sample(each) for each in here.contrasts if each.contrast in tested)
    same_sign = findings["discovery_effect"] * findings["replication_effect"] > 0
    paired = findings.reindex(columns=["discovery_n_paired"])["discovery_n_paired"]
    earlier = span(paired.fillna(findings["discovery_n"]).astype(int))
    whom = "subjects compared with themselves" if paired.notna().all() else "subjects"
    yield (
        f"Of the discovery cohort's {count(len(findings), 'primary finding')} ({earlier} {whom}), "
        f"{(findings['q_replicated'] < SIGNIFICANT).sum()} replicated in this cohort and "
        f"{same_sign.sum()} had the same sign ({'; '.join(samples)})"
        f"{see_figure('replication')}."
    )


def _titles(study: Study, names: list[str]) -> str:
    return listed(in_sentence(each.title) for each in study.methods if each.name in names)
