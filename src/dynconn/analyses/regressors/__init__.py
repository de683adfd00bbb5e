"""Whether each method's values follow a continuous measure, such as engagement or head motion."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import SELECTION, Outline, Step, courses_of, model_of

with deferred_imports():
    from . import figures, report, steps

TABLES = ("regressors/summary", "regressors/values", "regressors/people")
SERIES = "work/regressors/series/all.zip"


def _has_regressors(run: Outline) -> bool:
    """Whether any scan has a table of them, or a pipeline's table of head motion."""
    return not {"regressors", "displacement", "source.confounds"}.isdisjoint(run.columns)


ANALYSIS = Analysis(
    name="regressors",
    title="Continuous measures",
    description="How far each method's values follow head motion and other measures within a scan.",
    when=lambda settings: any(
        method.over_time or method.change_scores
        for method in map(settings.method, settings.tested_methods)
    ),
    is_also_named=True,
    tables=TABLES,
    steps=(
        Step(
            run=steps.read_regressors,
            about="Read each scan's values by frame. A fault in them stops the run here.",
            reads=(SELECTION,),
            writes=(SERIES,),
            when=_has_regressors,
            is_check=True,
        ),
        Step(
            run=steps.compare_regressors,
            about="Predict each regressor from each method's values, in held-out people.",
            reads=(SERIES, SELECTION, model_of("*"), courses_of("*")),
            writes=TABLES,
            when=_has_regressors,
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.findings,
    figures=by_name(figures.regressors, figures.regressor_values),
    figure_needs={"regressors": TABLES[0], "regressor_values": TABLES[1]},
)
