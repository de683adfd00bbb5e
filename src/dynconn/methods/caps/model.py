"""Co-activation patterns: k-means of z-scored frames, either all or those with an active seed."""

import numpy as np

from dynconn.methods.caps.settings import CapsSettings
from dynconn.methods.sequences.clustering import Recipe, cluster_frames
from dynconn.methods.sequences.measures import NO_STATE, sequence_courses
from dynconn.numerics.arrays import Bools
from dynconn.numerics.clustering.distances import nearest
from dynconn.numerics.connectivity.domains import regions_called
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.plugin import Courses, Floats, Model, ScanSeries, ScanStream, Settings, present_frames


def fit(scans: ScanStream, settings: Settings) -> Model:
    own = settings.of(CapsSettings)

    def clustered(scan: ScanSeries) -> Floats:
        frames = z_scores(scan.values)
        return frames[_seed_is_active(frames, scan, own)]

    return cluster_frames(
        scans,
        lambda scan: len(clustered(scan)) if own.seed else int(present_frames(scan.values).sum()),
        lambda scan, drawn: clustered(scan)[drawn],
        Recipe(own.count, "caps.count", own.distance, own.restarts, settings.seed),
    )


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    own, frames = settings.of(CapsSettings), z_scores(scan.values)
    states = nearest(frames, model["centroids"], own.distance)
    states[~_seed_is_active(frames, scan, own)] = NO_STATE
    times = np.flatnonzero(present_frames(scan.values))
    return sequence_courses(states, times, scan.tr, len(model["centroids"]))


def _seed_is_active(frames: Floats, scan: ScanSeries, own: CapsSettings) -> Bools:
    """For each z-scored frame. Without a seed, every frame counts as active."""
    if not own.seed:
        return np.ones(len(frames), bool)
    parts = [regions_called(name, scan.regions, scan.domains, "caps.seed") for name in own.seed]
    signal = frames[:, np.any(parts, axis=0)].mean(axis=1)
    return signal > own.threshold * signal.std()
