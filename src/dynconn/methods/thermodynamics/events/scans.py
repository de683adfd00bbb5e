"""One scan's events, and how well each score finds them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from dynconn.core.contract import Courses
from dynconn.methods.thermodynamics.events.scoring import (
    SCORES,
    Timeline,
    evaluate_scores,
    find_events,
    find_spikes,
    main_quantile,
)
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.detection import auroc

SERIES = ("observed", "edge_count", "phase")
#: Low SSIM marks the events, and each score its spikes.
MARKERS = ("ssim", *SCORES)
LAG_RULES, COMPARED = ("widen", "pool", "events_only"), ("temperature", "entropy", "random")


class ScanEvents:
    def __init__(
        self,
        observed: Courses,
        baselines: Mapping[str, Any],
        step: int,
        settings: EventsSettings,
        rng: np.random.Generator,
    ) -> None:
        self.ssim, self.baselines, self.settings, self.rng = (
            observed["ssim"],
            baselines,
            settings,
            rng,
        )
        self.timeline = Timeline(observed["window"], step)
        self.scores = self.timeline.scores(observed, baselines["clusters"][0])

    def metrics(self, phase: Sequence[Courses]) -> Floats:
        """``SERIES`` × quantiles × scores × metrics, as means over each surrogate's draws."""
        timeline, clusters = self.timeline, self.baselines["clusters"][1:]
        # Random graphs have no correlations to cluster.
        unscored = {"kmeans": np.full(len(self.ssim), np.nan)}
        versions = (
            [(self.scores, self.ssim)],
            [
                (timeline.scores(draw) | unscored, self.ssim)
                for draw in self.baselines["scrambled"].values()
            ],
            [
                (timeline.scores(draw, own), draw["ssim"])
                for draw, own in zip(phase, clusters, strict=False)
            ],
        )
        evaluate = partial(evaluate_scores, timeline, settings=self.settings, rng=self.rng)
        return np.array([np.mean([evaluate(*draw) for draw in draws], 0) for draws in versions])

    def marks(self) -> Bools:
        """Quantiles × ``MARKERS`` × windows."""
        return np.array(
            [
                [find_events(self.ssim, quantile)]
                + [find_spikes(name, score, quantile) for name, score in self.scores.items()]
                for quantile in self.settings.quantiles
            ]
        )

    def lag_rules(self) -> Floats:
        """``LAG_RULES`` × ``COMPARED``: AUROC under each way of allowing for lag."""
        events, lag = find_events(self.ssim, main_quantile(self.settings)), self.settings.lag
        noise = self.rng.random(len(events)) + 0 * self.scores["temperature"]
        scores = self.scores | {"random": noise}
        return np.array(
            [
                [
                    auroc(*self.timeline.apply_lag(scores[name], events, lag, rule))
                    for name in COMPARED
                ]
                for rule in LAG_RULES
            ]
        )
