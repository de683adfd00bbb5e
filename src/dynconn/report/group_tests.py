"""Every group test on the page, and the checks of the findings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Paragraph, Table
from dynconn.core.formatting import count
from dynconn.core.study import Study
from dynconn.report.findings import CORRECTIONS, Findings
from dynconn.report.names import variable_name

EFFECT = ["n", "n_paired", "effect", "effect_low", "effect_high", "d", "t", "f", "p"]
# What a reader wants first comes first, since a narrow screen shows only that.
TEST = [
    *("feature", "contrast", "effect", "effect_low", "effect_high", "unit", "p", "q_primary", "q"),
    *("p_familywise", "d", "t", "f", "df", "n", "n_paired", "detectable_d", "t_plain", "p_plain"),
    "why not tested",
]


def section(study: Study, findings: Findings) -> Iterator[Block]:
    yield Figure("summaries")
    if findings.contrasts:
        yield from _tests(findings)
        yield Folded("The surrogate check", list(_surrogate_check()))
        if study.roster["site"].nunique() > 1:
            columns = ["contrast", "method", "feature", "site", *EFFECT]
            sites = Table("The primary tests by site", "statistics/sites", columns=columns)
            yield Folded("Does each site agree?", [Figure("sites"), sites])
        if len(covariates := findings.rows("models", kind="covariate")):
            # A method is named only where the methods' models differ.
            statuses = covariates.groupby(["contrast", "name"])["status"].transform("nunique")
            rows = covariates.assign(
                covariate=covariates["name"].map(variable_name),
                method=covariates["method"].where(statuses > 1),
            ).drop_duplicates(["contrast", "name", "method"])
            columns = ["contrast", "covariate", "method", "status", "reason"]
            yield Folded("The models", [Table("Covariates", "statistics/models", rows, columns)])
    yield Folded("What else moves the measures?", list(_confounds(findings)))
    split_half = "Agreement of a scan's first half with its second, within site. Chance is 0."
    yield Folded(
        "Are the measures reliable?",
        [
            Table(split_half, "statistics/reliability"),
            Table("Agreement between a subject's sessions. Chance is 0.", "statistics/retest"),
        ],
    )


def tests_table(title: str, findings: Findings, tests: pd.DataFrame, *more: str) -> Table:
    """Rows of ``findings.tests``, with each one's unit and method, and why any has no result."""
    names = findings.names
    keys = list(zip(tests["family"], tests["feature"], strict=True))
    units = {key: names.measure(*key).unit or None for key in set(keys)}
    # A test has a number of subjects as soon as a model could be made for its measure.
    reasons = np.where(
        tests["n"].isna(),
        "too few subjects have this measure",
        "the measure does not vary beyond what the model fits exactly",
    )
    rows = tests.assign(unit=[units[key] for key in keys])
    rows["method"] = tests["family"].map(names.method_of)
    rows["why not tested"] = pd.Series(reasons, tests.index).where(tests["p"].isna())
    return Table(title, "statistics/tests", rows, [*TEST, *more])


def counts_table(counts: pd.DataFrame) -> Table:
    headings = {key: f"{name} < {SIGNIFICANT}" for key, name in CORRECTIONS.items()}
    rows = counts.drop(columns="subjects").rename(columns=headings)
    return Table("Tests in each family, and how many pass", None, rows)


def _tests(findings: Findings) -> Iterator[Block]:
    tests = findings.tests
    families = count(findings.exploratory["family"].nunique(), "family", "families")
    yield Paragraph(
        "Primary tests come first, and only they have a q, on which findings rest. The exploratory "
        f"tests of {families} follow by rising p. A family q is corrected within one family and "
        "not across them, so a hit in one family of many can be chance. Plain tests have no "
        "covariates."
    )
    ordered = tests.assign(rest=tests["q_primary"].isna()).sort_values(["rest", "p"], kind="stable")
    title = "Every test but those of single edges"
    yield tests_table(title, findings, ordered, "method", "family")
    yield Folded("The families of tests", [counts_table(findings.counts)])


def _surrogate_check() -> Iterator[Block]:
    yield Figure("surrogate_check")
    columns = ["contrast", "method", "feature", "series", *EFFECT, "t_plain", "p_plain"]
    yield Table("The primary tests on the surrogates", "statistics/surrogates", columns=columns)
    yield Table("The tests for artefacts, each less its surrogates' mean", "statistics/artefacts")


def _confounds(findings: Findings) -> Iterator[Block]:
    if len(confounds := findings.rows("confounds")):
        named = confounds.assign(confound=confounds["confound"].map(variable_name))
        wide = named.pivot_table("r", ["method", "feature"], "confound", sort=False).reset_index()
        title = "Each summary's correlation r; with site and repetition time, its correlation ratio"
        yield Table(title, "statistics/confounds", wide)
