"""Whether the scans predict a group, a condition or a score, and what dynamics add to that."""

from dynconn.analyses.prediction.settings import PredictionSettings
from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import FEATURES, ROSTER, SCANS, SELECTION, JobSize, Step, courses_of

with deferred_imports():
    from dynconn.analyses.prediction.figures import (
        prediction,
        prediction_external,
        prediction_learning,
        prediction_patterns,
        prediction_scores,
        prediction_sites,
    )
    from dynconn.analyses.prediction.report import findings, methods_text, results_text, section
    from dynconn.analyses.prediction.steps import fit_part, predict, validate_externally
    from dynconn.analyses.prediction.tangent import (
        find_reference,
        transform_like_discovery,
        transform_tangent,
    )

#: Folders under work/.
TANGENT, DISCOVERY_TANGENT, FITS = "tangent/edges", "prediction/tangent", "prediction/fits"
WHITENING = "work/tangent/whitening"
#: The jobs that share a large cohort's models.
PARTS = [f"{part}of8" for part in range(1, 9)]

READS_STATIC = (*SCANS, courses_of("static"))
READS = (SELECTION, ROSTER, FEATURES, "*/edges.npy")
HELD_OUT = tuple(
    f"prediction/{name}"
    for name in (
        *("auroc", "performance", "scores", "sites", "learning", "refused"),
        *("patterns.tsv.gz", "stability", "predictor.npz"),
    )
)
EXTERNAL = ("prediction/external", "prediction/external_scores")


def _batches(stage: str) -> str:
    return f"work/{stage}/{{batch}}.zip"


def _memory(size: JobSize) -> float:
    return min(1500 + 8 * size.input_mb, 4000)


TANGENT_STEPS = (
    Step(
        name="find_tangent_reference",
        about="Find the mean covariance, at which tangent space is taken.",
        run=find_reference,
        reads=(*READS_STATIC, ROSTER),
        writes=(f"{WHITENING}.npy",),
        memory=lambda size: 1000,
    ),
    Step(
        run=transform_tangent,
        about="Take each scan's static connectivity into tangent space.",
        reads=(*READS_STATIC, f"{WHITENING}.npy"),
        writes=(_batches(TANGENT),),
    ),
)

ANALYSIS = Analysis(
    name="prediction",
    title="Prediction",
    description="How well held-out subjects are predicted, and what adds to static connectivity.",
    builds_on="*",
    settings=PredictionSettings,
    tables=(*HELD_OUT, *EXTERNAL),
    # The tests of patterns use tangent space too, and they run in every study.
    steps_for=lambda other: TANGENT_STEPS if other.name == "patterns" else (),
    steps=(
        Step(
            name="predict_in_parts",
            about="Fit one part of a large cohort's models.",
            run=fit_part,
            reads=(*READS, _batches(TANGENT)),
            writes=(_batches(FITS),),
            when=lambda run: (
                run.scan_count >= run.settings.of(PredictionSettings).parallel_from_scans
            ),
            batches=lambda settings: PARTS,
            memory=_memory,
            minutes=lambda size: 20 + 0.2 * size.input_mb,
        ),
        Step(
            name="predict_groups",
            about="Predict each contrast in held-out subjects, from each set of features.",
            run=predict,
            reads=(*READS, _batches(TANGENT), f"{WHITENING}.npy", _batches(FITS)),
            writes=HELD_OUT,
            memory=_memory,
            minutes=lambda size: 20 + 0.2 * size.input_mb,
        ),
        Step(
            name="transform_discovery_tangent",
            about="Take each scan into the tangent space of the discovery run.",
            run=transform_like_discovery,
            reads=READS_STATIC,
            writes=(_batches(DISCOVERY_TANGENT),),
            when=lambda run: run.settings.discovery,
        ),
        Step(
            name="predict_externally",
            about="Apply the discovery run's predictor to this cohort.",
            run=validate_externally,
            reads=(*READS, _batches(DISCOVERY_TANGENT)),
            writes=EXTERNAL,
            when=lambda run: run.settings.discovery,
            memory=lambda size: 2000,
        ),
    ),
    section=section,
    methods_text=methods_text,
    results_text=results_text,
    findings=findings,
    figures=by_name(
        *(prediction, prediction_scores, prediction_sites, prediction_learning),
        *(prediction_patterns, prediction_external),
    ),
    figure_needs={
        "prediction_scores": "prediction/scores",
        "prediction_sites": "prediction/sites",
        "prediction_learning": "prediction/learning",
        "prediction_patterns": "prediction/stability",
        "prediction_external": "prediction/external",
    },
)
