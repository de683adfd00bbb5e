"""The analyses that come with the package, in the order in which they are reported."""

from dynconn.core.contract import BUILT_IN
from dynconn.core.deferred import import_declaration

FOLDERS = (
    "analyses.cohort",
    "analyses.networks",
    "methods.thermodynamics",
    "methods.thermodynamics.events",
    "methods.thermodynamics.sensitivity",
    "methods.states",
    "methods.discrete",
    "methods.hmm",
    "methods.caps",
    "methods.leida",
    "methods.variability",
    "methods.changes",
    "methods.lags",
    "methods.thermodynamics.synthetic",
    "methods.static",
    "analyses.features",
    "analyses.group_tests",
    "analyses.checks",
    "analyses.patterns",
    "analyses.prediction",
    "analyses.conditions",
    "analyses.synchrony",
    "analyses.regressors",
    "analyses.scorecard",
    "analyses.discovery",
    "analyses.robustness",
    "analyses.report",
)


def register_built_in() -> None:
    for folder in FOLDERS:
        BUILT_IN.append(import_declaration(f"dynconn.{folder}"))
