"""The network-based statistic (Zalesky et al., 2010), under any design.

Edges whose |t| passes a threshold are joined where they share a region. A subnetwork's p is how
often chance gives one with as many edges, in any of the family's maps.
"""

import numpy as np
from scipy.special import fdtri, stdtr

from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.statistics.comparisons import Fit
from dynconn.statistics.flips import SignFlips, share_reaching


class Subnetworks:
    """The subnetworks of all draws, which grow as edges come in, so that no draw's map is kept.

    Parameters
    ----------
    ends
        2 × edges: the regions of each tested edge. A cell is one edge of one map.
    """

    def __init__(self, ends: Ints, maps: int, flips: SignFlips, threshold: float) -> None:
        regions = int(ends.max()) + 1
        # Each map has nodes of its own, so no subnetwork spans two maps.
        self.nodes = (ends[:, None] + regions * np.arange(maps)[:, None]).reshape(2, -1)
        self.flips, self.threshold = flips, threshold
        self.parents = np.tile(np.arange(maps * regions, dtype=np.int32), (len(flips.signs), 1))
        self.sizes = np.zeros_like(self.parents)
        self.passes: Bools = np.zeros(self.nodes.shape[1], bool)

    def add(self, fit: Fit, cells: Ints, explained: Floats) -> None:
        """``explained`` is draws × cells: the share of a cell's variance that a draw explains."""
        count, df = fit.design.tested.shape[1], fit.design.error_df
        # An omnibus test takes the F that is as rare as the threshold's t.
        rare = 2 * stdtr(df, -self.threshold)
        squares = count / fdtri(df, count, rare)
        limits = np.float32(squares / (squares + df)) / self.flips.gains(fit)
        draws, own = np.divmod(np.flatnonzero(explained > limits[:, None]), len(cells))
        links = np.array([draws, *self.nodes[:, cells[own]], np.ones_like(own)], np.int32)
        self.merge(links, cells[own[draws == 0]])

    def links(self) -> Ints:
        """The subnetworks so far. Each column is a draw, two joined nodes and a count of edges."""
        is_root = self.parents == np.arange(self.parents.shape[1])
        draws, nodes = used = np.nonzero(~is_root | (self.sizes > 0))
        edges = self.sizes[used] * is_root[used]
        return np.array([draws, self.parents[used], nodes, edges], np.int32)

    def merge(self, links: Ints, passing: Ints) -> None:
        """Take in ``links``, and the cells that passed the threshold in the observed data."""
        self.passes[passing] = True
        _join(links, self.parents, self.sizes)

    def result(self) -> tuple[Ints, Floats]:
        """Each cell's subnetwork, numbered from the largest, and its p; 0 and NaN outside any."""
        roots = self.parents[0]
        while (roots != roots[roots]).any():
            roots = roots[roots]
        found, own = np.unique(roots[self.nodes[0, self.passes]], return_inverse=True)
        sizes = self.sizes[0, found]
        numbers, p = np.zeros(len(self.passes), np.int32), np.full(len(self.passes), np.nan)
        numbers[self.passes] = 1 + np.argsort(np.argsort(-sizes, kind="stable"))[own]
        p[self.passes] = share_reaching(self.sizes.max(axis=1).astype(float), sizes[own] * 1.0)
        return numbers, p


@kernel
def _join(links: Ints, parents: Ints, sizes: Ints) -> None:
    """Union–find in every draw. A root's size is the number of edges in its subnetwork."""
    for link in range(links.shape[1]):
        draw = links[0, link]
        one, other = _root(parents, draw, links[1, link]), _root(parents, draw, links[2, link])
        if one != other:
            parents[draw, other] = one
            sizes[draw, one] += sizes[draw, other]
        sizes[draw, one] += links[3, link]


@inner_kernel
def _root(parents: Ints, draw: int, node: int) -> int:
    while parents[draw, node] != node:
        parents[draw, node] = parents[draw, parents[draw, node]]
        node = parents[draw, node]
    return node
