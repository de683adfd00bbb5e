"""Change points: when a scan's connectivity changes by more than stationary noise would."""

from dynconn.core.contract import Family, Measure, Method, Windowing, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, Step
from dynconn.methods.changes.settings import ChangesSettings

with deferred_imports():
    from . import courses, figures, report, seams

SUMMARIES = {
    "change_score": Measure(
        "Mean change score", "How much connectivity changes; about 0 in stationary noise", "SD"
    ),
    "change_rate": Measure(
        "Rate of change points", "Change points in the scored time", "per minute"
    ),
}

ANALYSIS = Method(
    name="changes",
    title="Change points",
    description="When connectivity changes by more than in the scan's own stationary surrogates.",
    settings=ChangesSettings,
    # A scan that is too short for the window gets no score, but stays in the other analyses.
    windows=lambda settings: Windowing(fewest=2),
    change_scores={"changes": "Change score"},
    tables=("changes/scores", "changes/points", "changes/metrics"),
    also_builds=("changes/seams",),
    steps=(
        Step(
            run=seams.find_seams,
            about="Look for change points that scans share because their files join several runs.",
            reads=(ROSTER, "changes/points", "changes/metrics"),
            writes=("changes/seams",),
        ),
    ),
    families={"change_summary": Family("Change points", "changes/metrics", SUMMARIES)},
    transform=courses.transform,
    summarise=courses.summarise,
    write=courses.write,
    score_changes=courses.change_scores,
    section=report.section,
    findings=report.findings,
    methods_text=report.methods_text,
    results_text=report.results_text,
    figures=by_name(figures.changes),
)
