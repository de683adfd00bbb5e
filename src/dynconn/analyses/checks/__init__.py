"""The checks that a finding has to survive: surrogates, artefacts, halves, sites and confounds."""

from collections.abc import Iterator

from dynconn.core.contract import Analysis, Method
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import (
    FEATURES,
    METHOD_TABLES,
    ROSTER,
    SCANS,
    JobSize,
    Step,
    courses_of,
    model_of,
)

with deferred_imports():
    from dynconn.analyses.checks.drawing import draw_for_close_verdicts, draw_for_findings
    from dynconn.analyses.checks.evidence import (
        judge_findings,
        plan_for_close_verdicts,
        plan_for_findings,
    )
    from dynconn.analyses.checks.measures import check_measures
    from dynconn.analyses.checks.report import methods_text
    from dynconn.methods.surrogates import check, transform_second_surrogates, transform_surrogates

#: The two rounds of further surrogates: for every finding, and for those whose verdict is close.
FINDINGS, CLOSE = "further/findings", "further/close"
CHECKS_OF_MEASURES = ("sites", "means", "balance", "confounds", "reliability", "retest")


def _minutes(size: JobSize, draws: int) -> float:
    return 10 + 0.2 * draws * size.input_mb


def _checks_of(method: Analysis) -> Iterator[Step]:
    if not isinstance(method, Method):
        return
    name = method.name
    surrogates = f"work/{name}/surrogates/{{batch}}.zip"
    scans_and_model = (*SCANS, *[model_of(name)] * bool(method.fit))
    yield Step(
        name=f"transform_surrogates_{name}",
        about="Apply the method to each scan's phase surrogates, and to its halves.",
        run=transform_surrogates,
        reads=scans_and_model,
        writes=(surrogates,),
        memory=method.transform_memory,
        minutes=lambda size: _minutes(size, 1 + size.settings.statistics.surrogate_draws),
    )
    if method.values_over_time or method.score_changes:
        yield Step(
            name=f"transform_second_surrogates_{name}",
            about="Apply the method to as many surrogates again, for the known conditions.",
            run=transform_second_surrogates,
            reads=scans_and_model,
            writes=(f"work/{name}/second/surrogates/{{batch}}.zip",),
            when=lambda run: "conditions" in run.settings.analyses,
            memory=method.transform_memory,
            minutes=lambda size: _minutes(size, size.settings.statistics.surrogate_draws),
        )
    yield Step(
        name=f"check_{name}",
        about="Summarise each scan, its surrogates and its halves.",
        run=check,
        reads=(courses_of(name), surrogates, *(method.tables if method.fit else ())),
        writes=(f"{name}/checks",),
        when=lambda run: name in run.settings.tested_methods,
    )


def _largest_memory(size: JobSize) -> float:
    methods = size.settings.declared_methods
    return 400 + max(methods[name].transform_memory(size) for name in size.settings.methods)


def _drawn(further: str) -> tuple[str, str]:
    return f"work/{further}.json", f"work/{further}/{{batch}}.zip"


_EVIDENCE = (ROSTER, FEATURES, "statistics/tests", "*/checks", *_drawn(FINDINGS))

ANALYSIS = Analysis(
    name="checks",
    title="Checks",
    description="The checks that a finding has to survive.",
    when=lambda settings: settings.methods,
    tables=("statistics/artefacts", "statistics/surrogates", "statistics/verdicts"),
    methods_text=methods_text,
    steps_for=_checks_of,
    steps=(
        Step(
            run=check_measures,
            about="Test the summaries site by site, against confounds and for reliability.",
            reads=(ROSTER, "*/checks"),
            writes=tuple(f"statistics/{name}" for name in CHECKS_OF_MEASURES),
        ),
        Step(
            run=plan_for_findings,
            about="List the methods that have a finding, and so need further surrogates.",
            reads=("statistics/tests",),
            writes=(f"work/{FINDINGS}.json",),
        ),
        Step(
            run=draw_for_findings,
            about="Measure further surrogates and signs of artefacts, where there is a finding.",
            reads=(*SCANS, METHOD_TABLES, f"work/{FINDINGS}.json"),
            writes=(f"work/{FINDINGS}/{{batch}}.zip",),
            memory=_largest_memory,
            minutes=lambda size: _minutes(size, 6 * len(size.settings.methods)),
        ),
        Step(
            run=plan_for_close_verdicts,
            about="List the methods with a verdict that other surrogates could change.",
            reads=_EVIDENCE,
            writes=(f"work/{CLOSE}.json",),
        ),
        Step(
            run=draw_for_close_verdicts,
            about="Measure still more surrogates, where a verdict is close.",
            reads=(*SCANS, METHOD_TABLES, f"work/{CLOSE}.json"),
            writes=(f"work/{CLOSE}/{{batch}}.zip",),
            memory=_largest_memory,
            minutes=lambda size: _minutes(size, size.settings.statistics.finding_draws),
        ),
        Step(
            run=judge_findings,
            about="Give each finding its verdict.",
            reads=(*_EVIDENCE, *_drawn(CLOSE)),
            writes=("statistics/surrogates", "statistics/artefacts", "statistics/verdicts"),
        ),
    ),
)
