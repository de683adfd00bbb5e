"""Whether people who share a film or a story change together."""

from dynconn.core.contract import Analysis, Family, Measure, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SELECTION, Step, courses_of, model_of

with deferred_imports():
    from . import figures, report, steps

MEASURED = tuple(
    f"synchrony/{name}" for name in ("summary", "values", "scans", "timeline", "moments", "states")
)
AGREEMENT = Measure(
    "Agreement with the others (*)", "Mean correlation over time with the other people", "r"
)


FAMILY = Family(
    "Agreement with the others",
    "synchrony/scans",
    {"*": AGREEMENT},
    reshape=lambda table: table.pivot(columns="method", values="tested"),
    is_by_method=True,
)

ANALYSIS = Analysis(
    name="synchrony",
    title="Agreement between people",
    description="How far each method's values agree between people who shared a stimulus.",
    builds_on="*",
    tables=(*MEASURED, "synchrony/stimuli"),
    families={"synchrony": FAMILY},
    steps=(
        Step(
            run=steps.check_stimuli,
            about="Find who shared a stimulus. If nobody did, the run stops here.",
            reads=(ROSTER,),
            writes=("synchrony/stimuli",),
            is_check=True,
        ),
        Step(
            run=steps.compare_viewers,
            about="Correlate each method's values between people, as they are and shifted.",
            reads=("synchrony/stimuli", ROSTER, SELECTION, model_of("*"), courses_of("*")),
            writes=MEASURED,
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.findings,
    figures=by_name(figures.synchrony, figures.synchrony_states, figures.synchrony_moments),
)
