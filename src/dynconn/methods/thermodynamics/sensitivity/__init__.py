"""How the event scores move with the window, the threshold and α."""

from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, SCANS, Step
from dynconn.methods.thermodynamics.sensitivity.settings import SensitivitySettings

with deferred_imports():
    from . import figures, report, sweep

TABLES = tuple(
    f"sensitivity/{name}" for name in ("scores", "summary", "alignment", "alignment_summary")
)

ANALYSIS = Analysis(
    name="sensitivity",
    title="Sensitivity of the event scores",
    description="How the event scores move with the window, the threshold and α.",
    builds_on="thermodynamics",
    settings=SensitivitySettings,
    tables=TABLES,
    steps=(
        Step(
            about="Score each scan's events under other windows, thresholds and α.",
            run=sweep.sweep_settings,
            reads=SCANS,
            writes=("work/sensitivity/{batch}.zip",),
            minutes=lambda size: 10 + size.input_mb,
        ),
        Step(
            about="Publish those scores.",
            run=sweep.gather_sensitivity,
            reads=(ROSTER, "work/sensitivity/{batch}.zip"),
            writes=TABLES,
            memory=lambda size: 600 + 6 * size.input_mb,
        ),
    ),
    recorded=("events",),
    section=report.section,
    methods_text=report.methods_text,
    figures=by_name(figures.sensitivity),
)
