"""Graphs side by side, so that one instruction does the same step for several of them.

A stack is nodes × nodes × ``STACKED``. A series of graphs is a stream of stacks, whose last one is
filled up with empty graphs.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from dynconn.numerics.arrays import Bools, Floats, Graph, Ints
from dynconn.numerics.compiled import kernel
from dynconn.numerics.compiled.vectors import LANES, aligned_zeros, load, spread, store
from dynconn.numerics.connectivity.kernels import unit_frames
from dynconn.numerics.connectivity.windows import present_frames

#: This fills one vector in single precision, and two in double.
STACKED = 2 * LANES

Stack = Graph
#: Gives the same series of graphs on every call.
Stacks = Callable[[], Iterator[Stack]]


def window_stacks(
    series: Floats, window: int, starts: Ints, threshold: float, weighted: bool
) -> Iterator[Stack]:
    """The graphs of the windows at ``starts``: their correlations above the threshold."""
    present, regions = present_frames(series), series.shape[1]
    for first in range(0, len(starts), STACKED):
        stack = np.empty((regions, regions, STACKED), np.float64 if weighted else np.uint8)
        own = starts[first : first + STACKED]
        _fill_stack(series, present, own, window, float(threshold), weighted, stack)
        yield stack


def stacked(graphs: Iterable[Graph]) -> Iterator[Stack]:
    """A graph that is smaller than others in its stack gains isolated nodes."""
    remaining = iter(graphs)
    while some := list(islice(remaining, STACKED)):
        nodes = max(1, *map(len, some))
        stack = np.zeros((nodes, nodes, STACKED), some[0].dtype)
        for lane, graph in enumerate(some):
            stack[: len(graph), : len(graph), lane] = graph
        yield stack


def chosen_graphs(stacks: Iterable[Stack], is_chosen: Bools) -> Iterator[Graph]:
    """Single graphs, where ``is_chosen`` has one entry for each graph of the series."""
    for number, stack in enumerate(stacks):
        if (lanes := np.flatnonzero(is_chosen[number * STACKED :][:STACKED])).size:
            yield from _unstack(stack, lanes)


@kernel
def _unstack(stack: Stack, lanes: Ints) -> Graph:
    """Row by row, so that the stack is read from memory only once."""
    graphs = np.empty((len(lanes), len(stack), len(stack)), stack.dtype)
    for i, row in enumerate(stack):
        for graph, lane in enumerate(lanes):
            for j in range(len(stack)):
                graphs[graph, i, j] = row[j, np.uintp(lane)]
    return graphs


def graphs_before(stack: Stack, previous: Stack) -> Stack:
    """For each graph of a stack, the one that comes before it in the series."""
    before = np.empty_like(stack)
    before.ravel()[1:], before[:, :, 0] = stack.ravel()[:-1], previous[:, :, -1]
    return before


@kernel
def _fill_stack(
    series: Floats,
    present: Bools,
    starts: Ints,
    window: int,
    threshold: float,
    weighted: bool,
    stack: Stack,
) -> None:
    regions, zero, least = len(stack), spread(0.0), spread(threshold)
    unit = aligned_zeros(regions * window, STACKED).reshape(regions, window, STACKED)
    for lane, start in enumerate(starts):
        frames = unit_frames(series, present, start, window)
        for region in range(regions):
            for t in range(len(frames)):
                unit[region, t, lane] = frames[t, region]
    for i in range(regions):
        for j in range(i):
            low = high = zero
            for t in range(window):
                low = low + load(unit, (i, t, 0)) * load(unit, (j, t, 0))
                high = high + load(unit, (i, t, LANES)) * load(unit, (j, t, LANES))
            for lane, r in ((0, low), (LANES, high)):
                link = (r > least) * r if weighted else r > least
                store(stack, (i, j, lane), link)
                store(stack, (j, i, lane), link)
        stack[i, i] = 0
