"""The baselines of each scan's event scores: k-means, and two kinds of surrogate."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import helmert

from dynconn.core.contract import Courses
from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.storage.batches import Fields
from dynconn.methods.thermodynamics import CURVES
from dynconn.methods.thermodynamics.courses import scan_graphs, transform
from dynconn.methods.thermodynamics.events import spares_edges
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.measures import Thermodynamics, measure_graphs
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.methods.thermodynamics.stacks import STACKED, Stack
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.kmeans import random_starts
from dynconn.numerics.clustering.products import kmeans_of_products
from dynconn.numerics.compiled import kernel
from dynconn.numerics.connectivity.correlation import correlate_windows
from dynconn.numerics.connectivity.kernels import unit_frames
from dynconn.numerics.connectivity.windows import present_frames
from dynconn.numerics.seeding import random_stream

RESTARTS = 5
WINDOWS_AT_ONCE = 64


def compute_event_baselines(job: Job) -> None:
    graphs, events = job.settings.of(ThermodynamicsSettings), job.settings.of(EventsSettings)
    seed, draws = job.settings.seed, range(events.surrogate_draws)

    def baselines(scan: ScanSeries) -> Fields:
        surrogates = [scan.surrogate(seed, draw) for draw in draws]
        clusters = [
            cluster_windows(version, graphs.window, graphs.step, events.clusters, seed)
            for version in (scan, *surrogates)
        ]
        # The first of these surrogates are measured anyway, for the check of findings.
        further = surrogates[job.settings.statistics.surrogate_draws :]
        return {
            "clusters": np.array(clusters, np.uint8),
            "phase": _by_draw(transform(each, {}, job.settings) for each in further),
            "scrambled": _by_draw(vars(measure_scrambled(scan, graphs, seed, n)) for n in draws),
        }

    job.analyse_scans("events/baselines", baselines)


def _by_draw(draws: Iterable[Courses]) -> Fields:
    return {str(n): {name: draw[name] for name in CURVES} for n, draw in enumerate(draws)}


def cluster_windows(scan: ScanSeries, window: int, step: int, clusters: int, seed: int) -> Ints:
    """Each used window's k-means cluster, as scikit-learn's ``KMeans`` finds it from the edges."""
    starts, regions = scan.starts(window, step), scan.values.shape[1]
    if spares_edges(window, len(starts), regions):
        products = products_from_frames(scan.values, window, starts)
        return kmeans_of_products(products, clusters, RESTARTS, seed)
    edges = correlate_windows(scan.values, window, starts, np.float32)
    edges -= edges.mean(axis=0)
    if edges.shape[1] > len(edges):
        return kmeans_of_products(edges @ edges.T, clusters, RESTARTS, seed)
    return random_starts(edges, clusters, "euclidean", RESTARTS, seed)[0].labels


def products_from_frames(series: Floats, window: int, starts: Ints) -> Floats:
    """Windows × windows: the inner products of the windows' edges, which are never formed.

    A window's correlations are UᵀU, for its scaled frames U. The inner product of two such
    matrices is the sum of the squares of U Vᵀ, and it counts each edge twice and the diagonal once.
    """
    present, regions = present_frames(series), series.shape[1]
    # Centred frames add up to zero, so one row fewer holds them.
    fewer, rank = helmert(window), window - 1
    frames = np.empty((len(starts), rank, regions), np.float32)
    for rows, start in zip(frames, starts, strict=True):
        unit = unit_frames(series, present, start, window)
        rows[:] = fewer[:, : len(unit)] @ unit
    varies = np.asarray(frames.any(axis=1), np.float32)
    products = varies @ varies.T
    for first in range(0, len(starts), WINDOWS_AT_ONCE):
        last = min(first + WINDOWS_AT_ONCE, len(starts))
        crossed = frames[:last].reshape(-1, regions) @ frames[first:last].reshape(-1, regions).T
        crossed *= crossed
        summed = crossed.reshape(last, rank, -1).sum(axis=1)
        block = sum(summed[:, k::rank] for k in range(rank)) - products[:last, first:last]
        products[:last, first:last] = block / 2
        products[first:last, :first] = products[:first, first:last].T
    return products


def measure_scrambled(
    scan: ScanSeries, settings: ThermodynamicsSettings, seed: int, draw: int
) -> Thermodynamics:
    """The edge-count surrogate: each window's edges, with their weights, placed at random."""
    starts, stacks = scan_graphs(scan, settings)

    def scrambled() -> Iterator[Stack]:
        rng = random_stream(seed, "edge count", scan.name, draw)
        # Each pair of nodes is one number, as shuffling them is bound by the size of the cache.
        rows, columns = np.triu_indices(scan.values.shape[1], 1)
        pairs = (rows << 16 | columns).astype(np.uint32)
        for stack in stacks():
            yield _scramble(stack, pairs, rng.random(np.count_nonzero(stack) // 2))

    return measure_graphs(scrambled, starts, settings.step, settings.alpha, None, np.float32)


@kernel
def _scramble(stack: Stack, pairs: Ints, uniforms: Floats) -> Stack:
    """Give each weight to a pair of nodes drawn without replacement; ``pairs`` is shuffled."""
    scrambled, weights = np.zeros_like(stack), np.empty(len(pairs) + 1, stack.dtype)
    for lane in range(STACKED):
        edges = np.uintp(0)
        for i in range(len(stack)):
            for j in range(i):
                weights[edges] = stack[i, j, lane]
                edges += np.uintp(stack[i, j, lane] > 0)
        for edge in range(edges):
            drawn = edge + np.uintp(uniforms[edge] * (len(pairs) - edge))
            pairs[edge], pairs[drawn] = pairs[drawn], pairs[edge]
        for edge in range(edges):
            a, b = np.uint16(pairs[edge] >> 16), np.uint16(pairs[edge])
            scrambled[a, b, lane] = scrambled[b, a, lane] = weights[edge]
        uniforms = uniforms[edges:]
    return scrambled
