"""Replication: an earlier run's models applied to this cohort, and both cohorts' effects."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import METHOD_TABLES, Step

with deferred_imports():
    from . import figures, report, steps

ANALYSIS = Analysis(
    name="replication",
    title="Replication",
    description="The discovery cohort's effects beside this cohort's, under the same models.",
    when=lambda settings: bool(settings.discovery and settings.methods),
    tables=("statistics/replication",),
    steps=(
        Step(
            run=steps.compare_cohorts,
            about="Set this cohort's effects beside the discovery cohort's.",
            reads=("statistics/tests", METHOD_TABLES),
            writes=("statistics/replication",),
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.results_text,
    figures=by_name(figures.replication),
)
