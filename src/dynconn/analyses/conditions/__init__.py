"""Tests each method against the known conditions in the scans' events tables."""

from dynconn.analyses.conditions.settings import ConditionsSettings
from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SELECTION, Step, courses_of, model_of

with deferred_imports():
    from . import events, figures, report, steps

EVALUATION = tuple(f"conditions/{name}" for name in ("decoding", "boundaries", "summary", "values"))

ANALYSIS = Analysis(
    name="conditions",
    title="Known conditions",
    description="Whether each method sees the changes of state that are known to have happened.",
    builds_on="*",
    settings=ConditionsSettings,
    tables=(*EVALUATION, "conditions/tests", "conditions/schedule"),
    steps=(
        Step(
            run=events.read_schedules,
            about="Read each scan's events. A fault in them stops the run here.",
            reads=(SELECTION, "simulated/events/{scan}.tsv"),
            writes=("conditions/schedule",),
            is_check=True,
        ),
        Step(
            run=steps.evaluate_methods,
            about="Decode the conditions from each method's values, and find their boundaries.",
            reads=(
                "conditions/schedule",
                ROSTER,
                SELECTION,
                model_of("*"),
                courses_of("*"),
                "work/*/surrogates/{batch}.zip",
            ),
            writes=EVALUATION,
            memory=lambda size: 2000,
        ),
        Step(
            run=steps.compare_conditions,
            about="Test each method's values between the conditions.",
            reads=("conditions/values", ROSTER),
            writes=("conditions/tests",),
            memory=lambda size: 1000 + 8 * size.input_mb,
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.results_text,
    figures=by_name(figures.conditions, figures.condition_values),
)
