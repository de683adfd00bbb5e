"""The discrete states: k-means of the cohort's windows (Allen et al. 2014)."""

import numpy as np

from dynconn.core.contract import Model, ScanStream
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.methods.discrete.courses import window_edges, window_starts
from dynconn.methods.discrete.settings import DiscreteSettings
from dynconn.methods.sequences.clustering import Recipe, cluster_sample
from dynconn.methods.sequences.sampling import draw_sample
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.windows import follows_previous
from dynconn.numerics.seeding import random_stream

MAX_SAMPLED_WINDOWS = 20_000


def fit(scans: ScanStream, settings: Settings) -> Model:
    own, seed = settings.of(DiscreteSettings), settings.seed
    sample = draw_sample(
        scans,
        lambda scan: len(window_starts(scan, settings)),
        lambda scan, drawn: window_edges(scan, window_starts(scan, settings)[drawn], settings),
        MAX_SAMPLED_WINDOWS,
        random_stream(seed, "discrete states"),
    )
    trial_rows = _exemplar_rows(scans, settings) if own.discrete_exemplars else sample.rows
    recipe = Recipe(
        own.discrete_count,
        "states.discrete_count",
        own.discrete_distance,
        own.discrete_restarts,
        seed,
    )
    return cluster_sample(sample, trial_rows, recipe)


def exemplars(edges: Floats, starts: Ints) -> Ints:
    """The rows at which the SD over edges is above that of both adjacent windows."""
    rises, follows = np.diff(edges.std(axis=1)), follows_previous(starts, 1)[1:]
    return 1 + np.flatnonzero((rises[:-1] > 0) & (rises[1:] < 0) & follows[:-1] & follows[1:])


def _exemplar_rows(scans: ScanStream, settings: Settings) -> Floats:
    def peaks(scan: ScanSeries) -> Ints:
        starts = window_starts(scan, settings)
        return starts[exemplars(window_edges(scan, starts, settings), starts)]

    found = {scan.name: peaks(scan) for scan in scans()}
    return draw_sample(
        scans,
        lambda scan: len(found[scan.name]),
        lambda scan, drawn: window_edges(scan, found[scan.name][drawn], settings),
        MAX_SAMPLED_WINDOWS,
        random_stream(settings.seed, "discrete exemplars"),
    ).rows
