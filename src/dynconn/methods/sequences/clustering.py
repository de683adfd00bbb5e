"""k-means states of a cohort's sample, with their number and their stability."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dynconn.core.contract import Model, ScanStream
from dynconn.errors import InputError
from dynconn.methods.sequences.measures import by_falling_fraction
from dynconn.methods.sequences.sampling import Length, Rows, Sample, draw_sample, spread_over
from dynconn.methods.sequences.stability import choose_count, state_stability
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.distances import Distance, nearest
from dynconn.numerics.clustering.kmeans import random_starts, refine
from dynconn.numerics.seeding import random_stream

HALF_STARTS = 4
SILHOUETTE_ROWS = 1200
#: Frames that are clustered, and those on which the starts are tried.
SAMPLED_FRAMES, TRIAL_FRAMES = 300_000, 8_000


@dataclass(frozen=True)
class Recipe:
    count: int | Literal["auto"]
    setting: str
    """The name of the setting that gave ``count``, for messages."""
    distance: Distance
    starts: int
    seed: int


def cluster_frames(scans: ScanStream, length: Length, rows: Rows, recipe: Recipe) -> Model:
    """``cluster_sample`` for a method whose rows are single frames."""
    rng = random_stream(recipe.seed, "frames", recipe.setting)
    sample = draw_sample(scans, length, rows, SAMPLED_FRAMES, rng)
    trial_rows = sample.rows[spread_over(np.arange(len(sample.rows)), TRIAL_FRAMES)]
    return cluster_sample(sample, trial_rows, recipe)


def cluster_sample(sample: Sample, trial_rows: Floats, recipe: Recipe) -> Model:
    """A k-means model: `centroids`, the commonest first, their stability, and `count_curve`.

    The starts run on ``trial_rows``. Unless these are the whole sample, the best start is then
    continued on the sample.
    """
    rows, distance, seed = sample.rows, recipe.distance, recipe.seed
    most = _rows_per_half(rows.shape[1])
    compared = rows[spread_over(np.arange(len(rows)), 2 * most)]

    def refit(subjects: Ints, count: int) -> Ints | None:
        own = spread_over(np.flatnonzero(np.isin(sample.subjects, subjects)), most)
        if len(own) < count:
            return None
        best = random_starts(rows[own], count, distance, HALF_STARTS, seed)[0]
        return nearest(compared, best.centroids, distance)

    apart = _silhouette(compared, distance) if recipe.count == "auto" else None
    count, curve = choose_count(recipe.count, refit, sample.subjects, recipe.setting, seed, apart)
    if len(rows) < count:
        raise InputError(
            f"The cohort has {len(rows)} windows or frames to cluster, too few for {count} states. "
            f"Lower `{recipe.setting}`."
        )
    if len(trial_rows) < count:
        trial_rows = rows
    best, *others = random_starts(trial_rows, count, distance, recipe.starts, seed)
    if trial_rows is not rows:
        best = refine(rows, best.centroids, distance)
    centroids = best.centroids[by_falling_fraction(best.labels, count)]
    labels = nearest(compared, centroids, distance)
    restarts = [nearest(compared, other.centroids, distance) for other in others]
    stability = state_stability(labels, restarts, refit, sample.subjects, count, seed)
    return {"centroids": centroids, "count_curve": curve, "fitted_steps": len(rows)} | stability


def _rows_per_half(width: int) -> int:
    """The refits must stay cheap: thousands of frames, or about a thousand windows or fewer."""
    return max(400_000 // width, min(1200, 8_000_000 // width), 50)


def _silhouette(rows: Floats, distance: Distance) -> Callable[[Ints], float]:
    """Scores labels of these rows."""
    # Imported here, because it takes longer than most jobs and only `auto` needs it.
    from sklearn.metrics import pairwise_distances, silhouette_score

    used = spread_over(np.arange(len(rows)), SILHOUETTE_ROWS)
    distances = pairwise_distances(rows[used], metric=distance)

    def score(labels: Ints) -> float:
        if not 1 < len(np.unique(labels[used])) < len(used):
            return 0.0
        return silhouette_score(distances, labels[used], metric="precomputed")

    return score
