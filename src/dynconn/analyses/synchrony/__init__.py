"""Whether people who share a film or a story change together."""

from collections import UserDict
from dataclasses import replace
from typing import TYPE_CHECKING

from dynconn.core.contract import Analysis, Family, Measure, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.registry import METHODS
from dynconn.core.steps import ROSTER, SELECTION, Step, courses_of, model_of

if TYPE_CHECKING:
    from pandas import DataFrame

with deferred_imports():
    from dynconn.analyses.synchrony.figures import synchrony, synchrony_moments, synchrony_states
    from dynconn.analyses.synchrony.report import findings, methods_text, results_text, section
    from dynconn.analyses.synchrony.steps import check_stimuli, measure_synchrony

MEASURED = tuple(
    f"synchrony/{name}" for name in ("summary", "values", "scans", "timeline", "moments", "states")
)
AGREEMENT = Measure(
    "Agreement with the others (*)", "Mean correlation over time with the other people", "r"
)


class _Agreements(UserDict[str, Measure]):
    """Labels each method's agreement by its title. Plugins register late, so it is looked up."""

    def __contains__(self, name: object) -> bool:
        return name in METHODS or name in self.data

    def __missing__(self, name: str) -> Measure:
        return replace(AGREEMENT, label=AGREEMENT.label.replace("*", METHODS[name].title))


def _by_method(table: "DataFrame") -> "DataFrame":
    return table.pivot(columns="method", values="tested")


ANALYSIS = Analysis(
    name="synchrony",
    package=__name__,
    title="Agreement between people",
    description="How far each method's values agree between people who shared a stimulus.",
    builds_on="*",
    tables=(*MEASURED, "synchrony/stimuli"),
    families={
        "synchrony": Family(
            "Agreement with the others",
            "synchrony/scans",
            _Agreements({"*": AGREEMENT}),
            _by_method,
            is_by_method=True,
        )
    },
    steps=(
        Step(
            name="check_stimuli",
            about="Find who shared a stimulus. If nobody did, the run stops here.",
            run=check_stimuli,
            reads=(ROSTER,),
            writes=("synchrony/stimuli",),
            is_check=True,
        ),
        Step(
            name="compare_viewers",
            about="Correlate each method's values between people, as they are and shifted.",
            run=measure_synchrony,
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
