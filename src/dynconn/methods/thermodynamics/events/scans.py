"""Each scan's events, and how well each score finds them."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from dynconn.core.contract import Courses
from dynconn.core.job import Job
from dynconn.core.settings.model import Settings
from dynconn.core.storage.batches import Fields
from dynconn.methods.surrogates import surrogates_of
from dynconn.methods.thermodynamics.events.scoring import (
    Timeline,
    evaluate_scores,
    find_events,
    find_spikes,
)
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.detection import auroc
from dynconn.numerics.seeding import random_stream

SERIES = ("observed", "edge_count", "phase")
LAG_RULES, COMPARED = ("widen", "pool", "events_only"), ("temperature", "entropy", "random")


def score_events(job: Job) -> None:
    both = surrogates_of(job.results, "thermodynamics"), job.results.batches("events/baselines")
    scored = (
        (name, _score_scan(name, curves, phase, baselines, job.settings))
        for (name, curves, phase), (_, baselines) in job.progress(zip(*both, strict=True))
    )
    job.results.write_batch("events/scores", job.batch, scored)


def _score_scan(
    name: str, curves: Courses, phase: Sequence[Courses], baselines: Fields, settings: Settings
) -> Fields:
    """``metrics`` are ``SERIES`` × quantiles × scores × metrics, each a mean over the draws."""
    own, rng = settings.of(EventsSettings), random_stream(settings.seed, "events", name)
    timeline = Timeline(curves["window"], settings.of(ThermodynamicsSettings).step)
    ssim, (clusters, *drawn_clusters) = curves["ssim"], baselines["clusters"]
    scores = timeline.scores(curves, clusters)
    # Random graphs have no correlations to cluster.
    unscored = {"kmeans": np.full(len(ssim), np.nan)}
    phase_draws = zip([*phase, *baselines["phase"].values()], drawn_clusters, strict=False)
    versions = (
        [(scores, ssim)],
        [(timeline.scores(draw) | unscored, ssim) for draw in baselines["scrambled"].values()],
        [(timeline.scores(draw, labels), draw["ssim"]) for draw, labels in phase_draws],
    )
    evaluate = partial(evaluate_scores, timeline, settings=own, rng=rng)
    metrics = [np.mean([evaluate(*draw) for draw in draws], axis=0) for draws in versions]
    noise = np.where(np.isfinite(scores["temperature"]), rng.random(len(ssim)), np.nan)
    return {
        "metrics": metrics,
        "marks": _marks(timeline, scores, ssim, own.quantiles),
        "lag_rules": _lag_rules(timeline, scores | {"random": noise}, ssim, own),
    }


def _marks(
    timeline: Timeline, scores: Mapping[str, Floats], ssim: Floats, quantiles: list[float]
) -> Ints:
    """Three rows: each mark's quantile from 0, its score from 1 (0 is an event), and its window."""
    is_marked = [
        [find_events(ssim, quantile)]
        + [find_spikes(name, score, quantile) for name, score in scores.items()]
        for quantile in quantiles
    ]
    *places, windows = np.nonzero(is_marked)
    marks = np.array([*places, timeline.starts[windows]])
    return marks.astype(np.min_scalar_type(marks.max(initial=0)))


def _lag_rules(
    timeline: Timeline, scores: Mapping[str, Floats], ssim: Floats, own: EventsSettings
) -> list[list[float]]:
    """``LAG_RULES`` × ``COMPARED``: AUROC under each way of allowing for lag."""
    events = find_events(ssim, own.main_quantile)
    return [
        [auroc(*timeline.apply_lag(scores[name], events, own.lag, rule)) for name in COMPARED]
        for rule in LAG_RULES
    ]
