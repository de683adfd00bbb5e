"""The user's features in the report."""

from collections.abc import Iterator

from dynconn.analyses.features import FAMILY, TABLE
from dynconn.core.blocks import Block, Figure, Notice, Paragraph, code
from dynconn.core.formatting import count, first_few, listed
from dynconn.core.study import Study
from dynconn.report.findings import Findings
from dynconn.report.group_tests import tests_table

MOST_NAMED = 12


def section(study: Study) -> Iterator[Block]:
    about = study.metadata(TABLE)
    if lacking := about["scans_without_a_row"]:
        yield Notice(
            f"Your table has no row for {count(lacking, 'included scan')}, such as "
            f"{listed(about['examples']['scans'])}. Your features are tested without them.",
            beside_findings=True,
        )
    if unknown := about["rows_without_a_scan"]:
        yield Notice(
            f"Your table has {count(unknown, 'row')} for no scan of the sheet, such as "
            f"{listed(about['examples']['rows'])}."
        )
    if unused := about["unused_columns"]:
        names = first_few([code(name) for name in unused], MOST_NAMED)
        yield Paragraph(f"These columns are labels or do not vary, and are not tested: {names}.")
    yield Figure("feature_effects")
    findings = Findings(study)
    own = findings.tests[findings.tests["family"] == FAMILY].sort_values("p", kind="stable")
    yield tests_table("The tests of your features", findings, own)


def methods_text(study: Study) -> Iterator[str]:
    features = count(len(study.metadata(TABLE)["columns"]) - 1, "further feature")
    yield f"We also tested {features} from a table of our own, as one family under the same model."
