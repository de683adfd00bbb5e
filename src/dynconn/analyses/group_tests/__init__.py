"""Group tests: one engine for every design and every family of features."""

from dynconn.analyses.group_tests.naming import needed_results
from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import FEATURES, ROSTER, SELECTION, Step

with deferred_imports():
    from . import figures, steps

PLANS = ("statistics/contrasts", "statistics/refused", "statistics/models")

ANALYSIS = Analysis(
    name="statistics",
    title="Group tests",
    description="The tests of every family of features, and the checks of the primary ones.",
    when=lambda settings: settings.methods,
    tables=("statistics/tests", "statistics/hypotheses", *PLANS),
    also_builds=(
        *("statistics/*_cells.tsv.gz", "statistics/distributions", "statistics/top_regions"),
        *("statistics/sweep", "statistics/distances", "statistics/patterns", "features"),
    ),
    steps=(
        Step(
            run=steps.plan_tests,
            about="Settle each contrast's model. A mistake in the design stops the run here.",
            reads=(ROSTER, SELECTION),
            writes=PLANS,
            is_check=True,
        ),
        Step(
            run=steps.compare_groups,
            about="Test every family of features, and the hypotheses.",
            reads=(ROSTER, SELECTION, FEATURES),
            also_reads=needed_results,
            writes=("statistics/tests", "statistics/hypotheses"),
        ),
        Step(
            run=steps.permute_groups,
            about="Find family-wise p-values by permutation.",
            reads=(ROSTER, FEATURES),
            writes=("statistics/familywise",),
            memory=lambda size: 1000 + 4 * size.input_mb,
            minutes=lambda size: 10 + 0.2 * size.input_mb,
        ),
    ),
    figures=by_name(figures.summaries, figures.surrogate_check, figures.sites),
)
