"""Whether people who share a film or a story change together."""

from dynconn.core.contract import Analysis, Family, Measure, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SELECTION, Step, courses_of, model_of

with deferred_imports():
    from dynconn.analyses.synchrony.figures import synchrony, synchrony_moments, synchrony_states
    from dynconn.analyses.synchrony.report import findings, methods_text, results_text, section
    from dynconn.analyses.synchrony.steps import check_stimuli, compare_viewers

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
    package=__name__,
    title="Agreement between people",
    description="How far each method's values agree between people who shared a stimulus.",
    builds_on="*",
    tables=(*MEASURED, "synchrony/stimuli"),
    families={"synchrony": FAMILY},
    steps=(
        Step(
            run=check_stimuli,
            about="Find who shared a stimulus. If nobody did, the run stops here.",
            reads=(ROSTER,),
            writes=("synchrony/stimuli",),
            is_check=True,
        ),
        Step(
            run=compare_viewers,
            about="Correlate each method's values between people, as they are and shifted.",
            reads=("synchrony/stimuli", ROSTER, SELECTION, model_of("*"), courses_of("*")),
            writes=MEASURED,
        ),
    ),
    section=section,
    methods_text=methods_text,
    results_text=results_text,
    findings=findings,
    figures=by_name(synchrony, synchrony_states, synchrony_moments),
)
