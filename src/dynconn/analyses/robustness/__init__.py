"""The primary tests again, under other values of any settings."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import SELECTION, Step, courses_of, model_of

with deferred_imports():
    from . import figures, report, steps

ANALYSIS = Analysis(
    name="robustness",
    title="Robustness",
    description="The primary tests again, with one setting changed at a time.",
    when=lambda settings: bool(settings.variations and settings.methods),
    tables=("robustness/tests", "robustness/followed"),
    steps=(
        Step(
            run=steps.gather_robustness,
            about="Match each variant's states to the main run's, and compare their tests.",
            reads=tuple(
                f"{{variant}}{name}"
                for name in ("statistics/tests", SELECTION, model_of("*"), courses_of("*"))
            ),
            writes=("robustness/tests", "robustness/followed"),
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.results_text,
    figures=by_name(figures.specification_curve, figures.effect_by_state_count),
    figure_needs={"effect_by_state_count": "robustness/followed"},
)
