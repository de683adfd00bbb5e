"""Where the HMM's fits begin. States may differ in mean or in covariance, so both are tried."""

from itertools import cycle

import numpy as np

from dynconn.methods.hmm.estimation import from_labels, improve
from dynconn.methods.hmm.gaussian import GaussianHmm, Observations
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.kmeans import random_starts

#: The starts take turns to cluster stretches of this many frames; single frames are not squared.
STRETCHES = (12, 1, 6, 24)
START_ITERATIONS = 30
START_TOLERANCE = 1e-3
KMEANS_STARTS = 3


def short_fits(
    observed: Observations, scales: Floats, count: int, starts: int, seed: int
) -> list[GaussianHmm]:
    """A briefly fitted model from each start, the most likely first.

    ``scales`` are the SDs that the dimensions had before they were whitened.
    """
    values = observed.frames[observed.present, :-1] * scales.astype(observed.frames.dtype)
    fits = []
    for start, stretch in zip(range(starts), cycle(STRETCHES)):
        labels = np.zeros(len(observed.frames), np.intp)
        stretch = min(stretch, len(values) // count)
        labels[observed.present] = _cluster(values, stretch, count, (seed + start) % 2**32)
        first = from_labels(observed, labels, count)
        fits.append(improve(first, observed, START_ITERATIONS, START_TOLERANCE))
    return [model for model, _, _ in sorted(fits, key=lambda fit: -fit[1])]


def _cluster(values: Floats, stretch: int, count: int, seed: int) -> Ints:
    """Each frame's k-means cluster: its own, or that of the covariance of its stretch of frames."""
    if stretch == 1:
        return random_starts(values, count, "euclidean", 1, seed)[0].labels
    stretches = values[: len(values) // stretch * stretch].reshape(-1, stretch, values.shape[1])
    rows, columns = np.triu_indices(values.shape[1])
    products = np.ascontiguousarray((stretches.mT @ stretches)[:, rows, columns])
    # At unit length, stretches are grouped by their pattern and not by a few large frames.
    products /= np.maximum(np.linalg.norm(products, axis=1, keepdims=True), 1e-30)
    labels = random_starts(products, count, "cosine", KMEANS_STARTS, seed)[0].labels
    return np.pad(labels.repeat(stretch), (0, len(values) % stretch), mode="edge")
