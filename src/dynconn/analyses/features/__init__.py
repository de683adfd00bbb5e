"""The user's own table of features, which is tested like any method's."""

from dynconn.core.contract import Analysis, Family, Measure, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, Step

with deferred_imports():
    from . import figures, reading, report

FAMILY, TABLE = "user_features", "features/values"

ANALYSIS = Analysis(
    name="features",
    title="Your features",
    description="The columns of your own table, tested under the same model as everything else.",
    when=lambda settings: settings.features,
    tables=(TABLE,),
    also_builds=("statistics/tests", "statistics/patterns"),
    families={FAMILY: Family("Your features", TABLE, {"*": Measure("*")})},
    steps=(
        Step(
            name="read_features",
            about="Read your table of features. A mistake in it stops the run here.",
            run=reading.read_table,
            reads=(ROSTER, "cohort/scans"),
            writes=(TABLE,),
            is_check=True,
            memory=lambda size: 2000,
        ),
    ),
    section=report.section,
    methods_text=report.methods_text,
    figures=by_name(figures.feature_effects),
)
