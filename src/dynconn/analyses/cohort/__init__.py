"""The cohort check: which scans and regions are analysed."""

from dynconn.cohort.images.stages import IMAGE_STEPS
from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SELECTION, Step

with deferred_imports():
    from dynconn.analyses.cohort.figures import cohort, quality
    from dynconn.cohort.reading import read_batch
    from dynconn.cohort.simulation.steps import simulate_cohort
    from dynconn.cohort.steps import check_cohort

TABLES = ("cohort/scans", "cohort/regions", ROSTER, "cohort/table_one")
SIMULATED = ("simulated/series/{scan}.npy", "simulated/events/{scan}.tsv")

ANALYSIS = Analysis(
    name="cohort",
    title="Cohort",
    description="Who was analysed, and who was left out and why.",
    when=lambda settings: True,
    recorded=("scans", "control", "analyses", "discovery", "seed", "regions", "images"),
    tables=TABLES,
    steps=(
        Step(
            run=simulate_cohort,
            about="Write a simulated cohort, as if it were a user's files.",
            writes=(
                "simulated/scans",
                "simulated/change_points",
                "simulated/states.npy",
                *SIMULATED,
            ),
            when=lambda run: run.settings.scans is None,
            prepares_series=True,
        ),
        *IMAGE_STEPS,
        Step(
            name="read_series",
            about="Read each scan's series, and note its missing frames and dead regions.",
            run=read_batch,
            reads=(SIMULATED[0], "timeseries/{scan}"),
            writes=("work/series/{batch}.zip", "work/series/{batch}.json"),
            prepares_series=True,
            memory=lambda size: 1000 + 4 * size.source_mb,
            minutes=lambda size: 30,
        ),
        Step(
            run=check_cohort,
            about="Decide which scans and regions are analysed.",
            reads=("work/series/{batch}.json", "cohort/quality", "networks/labels"),
            writes=(*TABLES, SELECTION),
            memory=lambda size: 600 + 20 * size.input_mb,
        ),
    ),
    figures=by_name(cohort, quality),
    figure_needs={"quality": "cohort/quality"},
)
