"""The benchmark on synthetic graphs whose changes are known."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import Step
from dynconn.methods.thermodynamics.synthetic.grid import grid_batches
from dynconn.methods.thermodynamics.synthetic.settings import SyntheticSettings

with deferred_imports():
    from . import benchmark, figures, report

TABLES = ("synthetic/auroc", "synthetic/variants", "synthetic/series")

ANALYSIS = Analysis(
    name="synthetic",
    title="Synthetic graphs",
    description="A check of the scores on graphs whose changes are known, without the cohort.",
    is_default=True,
    settings=SyntheticSettings,
    tables=TABLES,
    steps=(
        Step(
            about="Score synthetic graphs whose changes are known.",
            run=benchmark.sweep_synthetic,
            writes=("work/synthetic/{batch}.zip",),
            batches=lambda run: grid_batches(run.settings.of(SyntheticSettings)),
            minutes=lambda size: 60,
        ),
        Step(
            about="Publish those scores.",
            run=benchmark.gather_synthetic,
            reads=("work/synthetic/{batch}.zip",),
            writes=TABLES,
        ),
    ),
    section=report.section,
    figures=by_name(figures.synthetic),
)
