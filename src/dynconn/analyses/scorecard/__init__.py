"""Which measures to trust on the cohort at hand."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import FEATURES, ROSTER, Step

with deferred_imports():
    from . import figures, steps

ANALYSIS = Analysis(
    name="scorecard",
    title="Scorecard",
    description="How far each method's summaries can be trusted on this cohort.",
    when=lambda settings: bool(settings.methods),
    tables=("statistics/scorecard",),
    steps=(
        Step(
            run=steps.score_methods,
            about="Gather how far each primary measure can be trusted.",
            reads=(
                *(ROSTER, FEATURES, "*/checks", "*/edges.npy"),
                *("statistics/reliability", "statistics/retest", "conditions/decoding"),
                *("regressors/summary", "regressors/values", "synchrony/summary"),
            ),
            writes=("statistics/scorecard",),
        ),
    ),
    figures=by_name(figures.scorecard),
)
