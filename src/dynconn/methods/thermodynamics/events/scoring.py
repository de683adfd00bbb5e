"""Events are windows of low SSIM; a score is judged by how well it finds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.compiled import kernel
from dynconn.numerics.connectivity.windows import changes, follows_previous
from dynconn.numerics.detection import (
    ranking_metrics,
    shuffle_p_value,
    sorted_quantile,
    spike_metrics,
)

METRICS = ("auroc", "ap", "mcc", "p", "chance_ap")


@dataclass(frozen=True)
class Timeline:
    """The used windows of a scan, which may have gaps between them."""

    starts: Ints
    step: int

    def scores(self, curves: Mapping[str, Any], clusters: Ints | None = None) -> dict[str, Floats]:
        """|T|, |ΔS|, |ΔU| and a change of cluster. All are NaN in window 0 and where T is."""
        follows = follows_previous(self.starts, self.step) & np.isfinite(curves["temperature"])
        scores = {"temperature": np.where(follows, np.abs(curves["temperature"]), np.nan)}
        scores |= {name: np.abs(changes(curves[name], follows)) for name in ("entropy", "energy")}
        if clusters is not None:
            scores["kmeans"] = np.sign(np.abs(changes(clusters.astype(float), follows)))
        return scores

    def nearby_maximum(self, values: Floats, lag: int) -> Floats:
        """The maximum within ``lag`` windows in real time, passing over NaN."""
        if not lag:
            return values
        places = self.starts // self.step
        padded = np.full((*values.shape[:-1], places[-1] + 1 + 2 * lag), np.nan)
        padded[..., places + lag] = values
        return np.fmax.reduce(padded.take(places + np.arange(2 * lag + 1)[:, None], -1), -2)

    def apply_lag(self, score: Floats, events: Bools, lag: int, rule: str) -> tuple[Floats, Bools]:
        """The score and the labels that a lag rule compares, on the scored windows."""
        scored = np.isfinite(score)
        if rule == "widen":
            return score[scored], self.nearby_maximum(events.astype(float), lag)[scored] > 0
        pooled = self.nearby_maximum(score, lag)
        # `events_only` favours the positives, and is only ever shown beside a random score.
        lagged = np.where(events, pooled, score) if rule == "events_only" else pooled
        return lagged[scored], events[scored]


def find_events(ssim: Floats, quantile: float) -> Bools:
    return ssim < _quantile(ssim, quantile)


def find_spikes(name: str, score: Floats, quantile: float) -> Bools:
    return score > (0 if name == "kmeans" else _quantile(score, 1 - quantile))


def _quantile(values: Floats, quantile: float) -> float:
    return float(sorted_quantile(np.sort(values[np.isfinite(values)]), float(quantile)))


def evaluate_scores(
    timeline: Timeline,
    scores: Mapping[str, Floats],
    ssim: Floats,
    settings: EventsSettings,
    rng: np.random.Generator,
) -> Floats:
    """Quantiles × scores × ``METRICS``; NaN where the scored windows' labels are all alike."""
    labels = np.array([find_events(ssim, quantile) for quantile in settings.quantiles])
    lagged = np.array(list(scores.values()))
    if settings.rule == "widen":
        labels = timeline.nearby_maximum(labels.astype(float), settings.lag) > 0
    else:
        lagged = np.where(np.isnan(lagged), np.nan, timeline.nearby_maximum(lagged, settings.lag))
    is_binary = np.array([name == "kmeans" for name in scores])
    found: Floats = np.full((len(labels), len(lagged), len(METRICS)), np.nan)
    _evaluate(lagged, np.argsort(lagged), is_binary, labels, np.array(settings.quantiles), found)
    for at, of in np.argwhere(np.isfinite(found[..., 0])) if settings.shuffles else ():
        scored = np.isfinite(lagged[of])
        spikes = find_spikes(list(scores)[of], lagged[of, scored], settings.quantiles[at])
        p = shuffle_p_value(spikes, labels[at, scored], settings.shuffles or 0, rng)
        found[at, of, METRICS.index("p")] = p
    return found


@kernel
def _evaluate(
    scores: Floats, orders: Ints, is_binary: Bools, labels: Bools, quantiles: Floats, found: Floats
) -> None:
    """``orders`` sort the scores, with NaN last. A binary score has a spike wherever it is 1."""
    for of, score in enumerate(scores):
        scored = np.flatnonzero(np.isfinite(score))
        order = orders[of, : len(scored)]
        ascending = score[order]
        for at, quantile in enumerate(quantiles):
            own = labels[at][scored]
            positives = np.count_nonzero(own)
            if 0 < positives < len(own):
                least = 0.0 if is_binary[of] else sorted_quantile(ascending, 1 - quantile)
                row = found[at, of]
                row[0], row[1] = ranking_metrics(ascending, labels[at][order])
                row[2], row[3] = spike_metrics(score[scored] > least, own)
                row[4] = positives / len(own)
