"""The paragraph of the methods text that says how the group tests were done."""

from collections import defaultdict
from collections.abc import Iterator

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import cite
from dynconn.core.formatting import count, in_sentence, listed, number
from dynconn.report.claims import WordedContrast
from dynconn.report.findings import Findings
from dynconn.report.flow import left_out_of_models
from dynconn.report.hypotheses import hypotheses_of
from dynconn.report.names import variable_name
from dynconn.report.sentences import unknown_covariates
from dynconn.statistics.design import SMALL_MODEL

COVARIATES = {
    "mean_fd": "head motion was the mean framewise displacement",
    "windows": "scan length was the logarithm of the number of windows",
}


def methods_text(findings: Findings) -> Iterator[str]:
    if findings.contrasts:
        for part in (_models, _design, _errors, _multiplicity, _power, _reliability):
            yield from part(findings)


def _models(findings: Findings) -> Iterator[str]:
    if subset := findings.study.settings.statistics.subset:
        chosen = (
            f"{column} was {listed(value if isinstance(value, list) else [value], 'or')}"
            for column, value in subset.items()
        )
        yield f"The tests were restricted to scans whose {listed(chosen)}."
    by_covariates, further = defaultdict(list), defaultdict(list)
    for contrast in findings.contrasts:
        shared = findings.covariates(contrast)
        by_covariates[tuple(shared)].append(f"{contrast.question} ({findings.sample(contrast)})")
        for method, own in findings.models(contrast).items():
            if extra := tuple(name for name in own if name not in shared):
                further[method, extra].append(contrast.question)
    for names, questions in by_covariates.items():
        adjusted = f"adjusted for {listed(map(variable_name, names))}"
        model = adjusted if names else "without covariates"
        yield f"By least squares {model}, we tested {listed(questions)}."
    for (method, extra), questions in further.items():
        yield (
            f"For {in_sentence(findings.names.analysis(method))}, the model also had "
            f"{listed(map(variable_name, extra))} in {listed(questions)}."
        )
    yield from unknown_covariates(findings, past=True)
    used = findings.used_covariates
    terms = [text for name, text in COVARIATES.items() if name in used]
    visits = (each for each in findings.contrasts if each.is_within and each.kind != "slope")
    if any("age" in findings.covariates(each) for each in visits):
        terms.append("age, in comparisons of visits, was the age at the first one")
    if terms:
        yield f"Here {listed(terms)}."
    if len(left_out := findings.rows("models", kind="subject")):
        subjects, *reasons = left_out_of_models(left_out)
        yield f"We left {subjects} out of at least one model ({'; '.join(reasons)})."


def _design(findings: Findings) -> Iterator[str]:
    roster, contrasts = findings.study.roster, findings.contrasts
    if roster["subject"].duplicated().any() and not all(each.is_within for each in contrasts):
        yield "For comparisons between subjects, a subject's scans were averaged."
    if any(each.by for each in contrasts):
        yield "A model with an interaction also held its main effects."
    if any(each.trend for each in contrasts):
        yield "For a trend, the ordered levels were scored in equal steps."
    if any(each.is_within for each in contrasts):
        yield (
            "A variable that changed between a subject's scans was split into the subject's mean "
            "and the deviation from it, and the deviation was tested."
        )
    has_groups = any(each.column == "group" and each.level for each in contrasts)
    if has_groups and roster["site"].nunique() > 1:
        yield "Each group was compared with the reference subjects of its own sites."
    if any(each.kind == "omnibus" for each in contrasts):
        yield "All levels of a variable were compared at once by a Wald F test."


def _errors(findings: Findings) -> Iterator[str]:
    study = findings.study
    clustered = [each for each in findings.contrasts if each.is_within or each.cluster]
    independent = [each for each in findings.contrasts if each not in clustered]

    def sentence(some: list[WordedContrast], text: str) -> str:
        scope = f"For {listed(each.question for each in some)}, "
        return scope + in_sentence(text) if clustered and independent else text

    if independent:
        yield sentence(
            independent,
            "Each effect was tested with the classical standard error and with a "
            "heteroskedasticity-consistent (HC2) one with Satterthwaite degrees of freedom "
            f"{cite('mackinnon1985', 'bell2002')}, and the larger p is reported.",
        )
    if clustered:
        units = listed(dict.fromkeys(each.cluster or "subject" for each in clustered))
        yield sentence(
            clustered,
            f"Standard errors were cluster-robust by {units}, with the bias-reduced (CR2) "
            "correction and Satterthwaite degrees of freedom "
            f"{cite('bell2002', 'pustejovsky2018')}.",
        )
    of_levels = [each.contrast for each in findings.contrasts if _compares_levels(each)]
    adjusted = findings.tests.dropna(subset="covariates")
    if (adjusted.loc[adjusted["contrast"].isin(of_levels), "df"] < SMALL_MODEL).any():
        yield (
            f"In comparisons of levels with fewer than {SMALL_MODEL} residual degrees of freedom, "
            "the robust error weighted the subjects as a model without covariates does."
        )
    if findings.tests["p_familywise"].notna().any():
        within = " within site" if study.roster["site"].nunique() > 1 else ""
        draws = [f"permutations{within} {cite('freedman1983', 'winkler2014')}"] * bool(independent)
        draws += ["sign flips of whole subjects or clusters"] * bool(clustered)
        yield (
            "Family-wise p-values came from the largest statistic of a family in up to "
            f"{number(study.settings.statistics.permutations)} {listed(draws, 'or')}. Drawing "
            f"stopped early where a p-value could no longer fall below 0.05 {cite('besag1991')}."
        )


def _compares_levels(contrast: WordedContrast) -> bool:
    has_score = contrast.kind == "slope" or (contrast.per_unit and not contrast.trend)
    return not (has_score or contrast.cluster or contrast.kind == "omnibus")


def _multiplicity(findings: Findings) -> Iterator[str]:
    primary = findings.tests.dropna(subset="q_primary")
    rate = f"false discovery rate {cite('benjamini1995')}"
    if hypotheses := hypotheses_of(findings):
        yield (
            "The only primary tests were the hypotheses named in the settings: "
            f"{'; '.join(each.as_given for each in hypotheses)}. Each was tested in its stated "
            f"direction, and the {rate} was held at q < {SIGNIFICANT} over all of them together."
        )
    elif len(primary):
        families = (
            f"{in_sentence(findings.names.analysis(method))} "
            f"({count(rows['feature'].nunique(), 'measure')})"
            for family, rows in primary.groupby("family", sort=False)
            if (method := findings.names.method_of(family))
        )
        yield (
            f"The primary tests were those of the methods' summaries: {listed(families)}. Tests "
            f"were two-sided, and the {rate} was held at q < {SIGNIFICANT} over all of a "
            "contrast's primary tests together."
        )
    if others := findings.exploratory["family"].nunique():
        yield (
            f"In {count(others, 'exploratory family', 'exploratory families')}, the "
            f"{'rate' if len(primary) else rate} was controlled within each family (family q)."
        )


def _power(findings: Findings) -> Iterator[str]:
    if findings.tests["detectable_d_primary"].notna().any():
        yield (
            "For tests that were not significant, we give the standardised effect d that they had "
            "80% power to find, after correction."
        )
    if findings.tests["d_corrected"].notna().any():
        yield (
            "To size a replication, a finding's d was first shrunk for having been selected "
            f"{cite('ghosh2008')}."
        )


def _reliability(findings: Findings) -> Iterator[str]:
    if len(findings.rows("reliability")):
        yield (
            "Split-half reliability was the correlation between the halves of a scan, with the "
            "Spearman–Brown correction."
        )
    if len(findings.rows("retest")):
        yield f"Test–retest reliability was the intraclass correlation {cite('shrout1979')}."
