"""The edge-count surrogate."""

from collections.abc import Iterator

import numpy as np

from dynconn.core.scans.loading import ScanSeries
from dynconn.methods.thermodynamics.courses import scan_graphs
from dynconn.methods.thermodynamics.measures import Thermodynamics, measure_graphs
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.methods.thermodynamics.stacks import STACKED, Stack
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled import kernel
from dynconn.numerics.seeding import random_stream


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
