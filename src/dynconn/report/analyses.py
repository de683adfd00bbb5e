"""Each analysis's own section: what its folder writes, and what every analysis gets."""

from collections.abc import Iterator

from dynconn.core.anatomy import EdgeStates
from dynconn.core.blocks import Block, Bullets, Figure, Folded, Heading, Table
from dynconn.core.contract import Analysis, Method
from dynconn.core.formatting import capital, in_sentence
from dynconn.report.findings import Findings
from dynconn.report.group_tests import counts_table, tests_table
from dynconn.report.written import Written

# These have their own places on the page.
PLACED_ELSEWHERE = ("cohort", "statistics", "checks", "scorecard")


def sections(findings: Findings) -> Iterator[tuple[Analysis, Iterator[Block]]]:
    for name, written in findings.written.items():
        if name not in PLACED_ELSEWHERE:
            yield written.analysis, _section(written, findings)


def _section(written: Written, findings: Findings) -> Iterator[Block]:
    yield from written.section
    # A figure that the section has placed already is not shown again.
    yield from (Figure(name) for name in written.analysis.figures)
    if states := written.states:
        parts = {"Each state's top regions": states.top_regions()}
        parts["Each state by domain"] = states.domain_summary()
        if isinstance(states, EdgeStates):
            parts["Each state's top connections"] = states.top_connections()
        unit = in_sentence(states.ranked_unit)
        tables = [Table(f"{title}: {unit}", None, rows) for title, rows in parts.items()]
        described = written.state_descriptions
        sentences = Bullets(list(described.values()), list(described))
        yield Folded("What each state is, by name", [sentences, *tables])
    if isinstance(written.analysis, Method):
        yield from _measures(written.analysis, findings)


def _measures(method: Method, findings: Findings) -> Iterator[Block]:
    yield Heading("Summary measures")
    yield Bullets(
        [
            capital(measure.label.replace("#", "k").replace("*", "…"))
            + (f" ({measure.unit})" if measure.unit else "")
            + (f": {in_sentence(measure.meaning).rstrip('.')}." if measure.meaning else "")
            for measure in method.measures.values()
        ]
    )
    if findings.contrasts:
        tests = findings.tests[findings.tests["family"] == method.summary]
        yield tests_table("Their group tests", findings, tests)
        counts = findings.counts
        yield counts_table(counts[counts["family"].isin([*method.families, method.cells])])
