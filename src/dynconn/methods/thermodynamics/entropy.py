"""Spectral core entropy, from the largest eigenvalues of the normalised Laplacian."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dynconn.errors import InputError
from dynconn.methods.thermodynamics.householder import tridiagonalise
from dynconn.methods.thermodynamics.lanczos import lowest_eigenvalues
from dynconn.methods.thermodynamics.products import make_operator
from dynconn.methods.thermodynamics.ql import eigenvalues_of
from dynconn.methods.thermodynamics.stacks import STACKED, Stack, Stacks, chosen_graphs, stacked
from dynconn.numerics.arrays import Bools, Floats, Graph
from dynconn.numerics.connectivity.windows import changes

#: With fewer nodes than this for each wanted eigenvalue, Lanczos iteration gains nothing.
NODES_PER_EIGENVALUE = 3
#: On a series of graphs, the dense solver is faster than Lanczos iteration up to so many nodes.
DENSE_NODES, DENSE_SINGLE_NODES, DENSE_WEIGHTED_NODES = 240, 330, 400
DENSE_NODES_PER_EIGENVALUE = 10
#: Temperature divides by the change of entropy, so a change below this needs the exact solver.
SMALL_CHANGE = 1e-5
#: For each node, the error allowed in the eigenvalues' sum. It keeps the entropy within 5e-10.
TOLERANCE = 8e-11


def spectral_core_entropy(
    adjacency: ArrayLike, alpha: int = 20, renormalised: bool = False
) -> float:
    """−Σ p ln p over the ``alpha`` largest eigenvalues λ of a graph's normalised Laplacian.

    This is the spectral core entropy of Qin, Chen and Kuruoglu (Entropy 28, 567, 2026).

    Parameters
    ----------
    adjacency
        Nodes × nodes, symmetric, binary or with non-negative weights. Its diagonal is ignored.
    alpha
        How many eigenvalues enter. Repeated ones count as often as they occur, and ``alpha`` ≥
        nodes gives the von Neumann entropy.
    renormalised
        Whether p is λ over the sum of those eigenvalues, in place of λ / nodes.

    Returns
    -------
    The entropy in nats, to within 1e-9.
    """
    graph = _as_graph(adjacency)
    if alpha < 1:
        raise InputError(f"alpha must be at least 1; got {alpha}.")
    spectrum = lanczos_spectrum(graph, alpha)
    if np.isnan(spectrum).any():
        spectrum = lapack_spectrum(graph)[:alpha]
    return float(entropy_of(spectrum, len(graph), renormalised))


def entropy_of(eigenvalues: Floats, nodes: int, renormalised: bool = False) -> Floats:
    """The entropy of the eigenvalues along the last axis."""
    total = np.maximum(eigenvalues.sum(axis=-1, keepdims=True), 1e-300) if renormalised else nodes
    shares = eigenvalues / total
    return 0.0 - np.vecdot(shares, np.log(np.maximum(shares, 1e-300)))


def entropy_series(
    stacks: Iterable[Stack], again: Stacks, follows: Bools, alpha: int, dtype: DTypeLike
) -> Floats:
    """The entropy of each graph, exact enough for temperature, which divides by its change.

    The fastest solver goes first, which may be the dense one in the precision ``dtype``. Where its
    result is in doubt, the graph is taken from ``again`` and solved densely in double precision.
    ``follows`` says which graphs come straight after another.
    """
    first = next(remaining := iter(stacks))
    stacks, nodes, count = chain([first], remaining), len(first), len(follows)
    if nodes <= max(
        DENSE_NODES if dtype == np.float64 else DENSE_SINGLE_NODES,
        DENSE_WEIGHTED_NODES * (first.dtype != np.uint8),
        DENSE_NODES_PER_EIGENVALUE * alpha,
    ):
        entropy = entropy_of(full_spectra(stacks, count, dtype)[:, :alpha], nodes)
        if dtype == np.float64:
            return entropy
    else:
        graphs = chosen_graphs(stacks, np.ones(count, bool))
        spectra = [lanczos_spectrum(graph, alpha, DENSE_NODES) for graph in graphs]
        entropy = entropy_of(np.array(spectra), nodes)
    is_exact = np.zeros(count, bool)
    while True:
        is_small = np.abs(changes(entropy, follows)) < SMALL_CHANGE
        in_doubt = (np.isnan(entropy) | is_small | np.roll(is_small, -1)) & ~is_exact
        if not (places := np.flatnonzero(in_doubt)).size:
            return entropy
        graphs = map(_linked_part, islice(chosen_graphs(again(), in_doubt), len(places)))
        for number, stack in enumerate(stacked(graphs)):
            own = places[number * STACKED :][:STACKED]
            entropy[own] = entropy_of(full_spectra([stack], len(own))[:, :alpha], nodes)
        is_exact |= in_doubt


def full_spectra(stacks: Iterable[Stack], count: int, dtype: DTypeLike = np.float64) -> Floats:
    """Graphs × nodes: all eigenvalues of ``count`` Laplacians, descending, by the dense solver."""
    reduced = [
        tridiagonalise(stack, count - number * STACKED, np.dtype(dtype))
        for number, stack in enumerate(stacks)
    ]
    values = eigenvalues_of(np.concatenate(reduced, axis=-1)[..., :count].copy())
    values.sort()
    return np.maximum(1 - values, 0)


def lapack_spectrum(graph: Graph) -> Floats:
    """The same for one graph, which would leave most of a stack empty."""
    linked = _linked_part(graph)
    scale = 1 / np.sqrt(linked.sum(axis=1))
    return np.maximum(1 - np.linalg.eigvalsh(scale[:, None] * linked * scale), 0)


def lanczos_spectrum(graph: Graph, alpha: int, fewest_linked: int = 0) -> Floats:
    """The ``alpha`` largest eigenvalues of the Laplacian, descending.

    They are NaN if the iteration fails, or if so few nodes have edges that it would gain nothing.
    """
    operator, starts = make_operator(graph), _start_vectors(len(graph))
    if np.count_nonzero(operator[0]) >= max(NODES_PER_EIGENVALUE * alpha, fewest_linked):
        lowest = lowest_eigenvalues(operator, starts, alpha, TOLERANCE * min(len(graph), 400))
        if lowest.size:
            return 1 - lowest
    return np.full(alpha, np.nan)


def _linked_part(graph: Graph) -> Graph:
    """Without its isolated nodes, whose eigenvalues of 0 add nothing to the entropy."""
    is_linked = graph.any(axis=1)
    return graph[is_linked].compress(is_linked, axis=1)


@lru_cache(maxsize=8)
def _start_vectors(nodes: int) -> Floats:
    return np.random.default_rng(0).standard_normal((2, nodes))


def _as_graph(adjacency: ArrayLike) -> Graph:
    weights = np.array(adjacency, np.float64, order="C")
    if weights.ndim != 2 or weights.shape[0] != weights.shape[1] or not weights.size:
        raise InputError(f"An adjacency matrix is nodes × nodes; got shape {weights.shape}.")
    np.fill_diagonal(weights, 0)
    if not (weights.min() >= 0 and weights.max() < np.inf):
        raise InputError("An adjacency matrix has finite weights of 0 or more. Threshold it first.")
    links = (weights > 0).view(np.uint8)
    graph = links if np.array_equal(links, weights) else weights
    if np.array_equal(graph, graph.T):
        return graph
    if np.abs(weights - weights.T).max() > 1e-6 * weights.max():
        raise InputError("An adjacency matrix must be symmetric: the graph is undirected.")
    return (weights + weights.T) / 2
