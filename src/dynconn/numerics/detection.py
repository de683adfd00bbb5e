"""How well a score or a spike train matches binary labels.

These agree with scikit-learn, whose input checks cost more than a scan's whole analysis.
"""

import numpy as np

from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.compiled import kernel


def auroc(score: Floats, labels: Bools) -> float:
    """NaN where the labels are all alike."""
    if labels.all() or not labels.any():
        return np.nan
    order = np.argsort(score)
    return float(ranking_metrics(score[order].astype(float), labels[order])[0])


@kernel
def sorted_quantile(ascending: Floats, quantile: float) -> float:
    """``numpy.quantile`` of values that are in order."""
    if not len(ascending):
        return np.nan
    place = (len(ascending) - 1) * quantile
    below, part = int(place), place - int(place)
    low, high = ascending[below], ascending[min(below + 1, len(ascending) - 1)]
    return low + (high - low) * part if part < 0.5 else high - (high - low) * (1 - part)


@kernel
def ranking_metrics(ascending: Floats, labels: Bools) -> tuple[float, float]:
    """AUROC and average precision of a score that is in order. Both kinds of label must occur."""
    count, positives = len(labels), np.count_nonzero(labels)
    area = precision = 0.0
    first = positives_below = 0
    while first < count:
        last = first + 1
        while last < count and ascending[last] == ascending[first]:
            last += 1
        tied = int(np.count_nonzero(labels[first:last]))
        area += tied * (first - positives_below + (last - first - tied) / 2)
        precision += tied * (positives - positives_below) / (count - first)
        first, positives_below = last, positives_below + tied
    return area / positives / (count - positives), precision / positives


@kernel
def spike_metrics(spikes: Bools, labels: Bools) -> tuple[float, float]:
    """Matthews's correlation, and the share of the spikes' circular shifts that reach it.

    The correlation is 0 where the spikes are all alike, and the shifts include that by 0.
    """
    count, called, true = len(labels), np.count_nonzero(spikes), np.count_nonzero(labels)
    # Moving the spikes keeps their number, so MCC rises and falls with the hits, which are exact.
    twice, hits = np.concatenate((labels, labels)), np.zeros(count, np.int32)
    for spike in np.flatnonzero(spikes):
        shifted = twice[spike:]
        for shift in range(count):
            hits[shift] += shifted[shift]
    spread = float(called) * (count - called) * true * (count - true)
    mcc = (count * hits[0] - called * true) / spread**0.5 if spread else 0.0
    return mcc, np.count_nonzero(hits >= hits[0]) / count


def shuffle_p_value(spikes: Bools, labels: Bools, shuffles: int, rng: np.random.Generator) -> float:
    """The same share for random shuffles, whose hits are hypergeometric."""
    hits = rng.hypergeometric(labels.sum(), (~labels).sum(), spikes.sum(), shuffles)
    return float((1 + (hits >= (spikes & labels).sum()).sum()) / (1 + shuffles))
