import numpy as np
import pytest
import textbook
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import block_diag

import dynconn
from dynconn.methods.thermodynamics import entropy, products
from dynconn.methods.thermodynamics.stacks import chosen_graphs, stacked, window_stacks

seeds = st.integers(0, 2**32 - 1)


def random_graph(rng, nodes, density, weighted=False):
    upper = np.triu(rng.random((nodes, nodes)) < density, 1).astype(float)
    upper *= rng.lognormal(size=upper.shape) if weighted else 1
    return upper + upper.T


def ring(nodes, *reaches):
    forward = sum(np.roll(np.eye(nodes), reach, axis=1) for reach in reaches)
    return forward + forward.T


def window_graphs(series, window, starts, threshold, weighted):
    stacks = window_stacks(series, window, np.array(starts), threshold, weighted)
    return chosen_graphs(stacks, np.ones(len(starts), bool))


def full_spectra(graphs, dtype=np.float64):
    return entropy.full_spectra(stacked(graphs), len(graphs), dtype)


def assert_exact(graph, alpha=20):
    """By the solver for one graph, and by that for a series of them."""
    found = dynconn.spectral_core_entropy(graph, alpha)
    assert found == pytest.approx(textbook.entropy(graph, alpha), abs=1e-9, rel=0)
    expected = textbook.laplacian_spectrum(graph)
    assert np.abs(full_spectra([graph]) - expected).max() < 1e-12
    assert np.abs(full_spectra([graph], np.float32) - expected).max() < 1e-5


@settings(max_examples=150)
@given(seeds, st.integers(2, 170), st.floats(0, 1), st.integers(1, 40), st.booleans())
def test_random_graphs(seed, nodes, density, alpha, weighted):
    assert_exact(random_graph(np.random.default_rng(seed), nodes, density**2, weighted), alpha)


@given(seeds, st.integers(2, 4), st.booleans())
def test_copies_of_one_component(seed, copies, weighted):
    rng = np.random.default_rng(seed)
    part = random_graph(rng, rng.integers(3, 50), 0.3, weighted)
    assert_exact(block_diag(*[part] * copies, random_graph(rng, 90, 0.2), np.zeros((3, 3))))


@given(seeds, st.integers(3, 8), st.integers(1, 12))
def test_twin_nodes(seed, twins, links):
    rng = np.random.default_rng(seed)
    graph = block_diag(random_graph(rng, 130, 0.5), 1 - np.eye(twins))
    graph[130:, :links] = graph[:links, 130:] = 1
    assert_exact(graph)


@given(seeds, st.integers(-13, -2))
def test_eigenvalues_that_nearly_repeat(seed, exponent):
    rng = np.random.default_rng(seed)
    part = random_graph(rng, 70, 0.2, weighted=True)
    nudged = part * (1 + 10.0**exponent * random_graph(rng, 70, 0.5))
    assert_exact(block_diag(part, nudged), alpha=int(rng.integers(5, 21)))


@pytest.mark.parametrize(
    "graph",
    [
        ring(120, 1),
        ring(211, 1, 5, 17, 40),
        np.kron(ring(11, 1), np.eye(13)) + np.kron(np.eye(11), ring(13, 1)),
        1 - np.eye(100),
        np.kron(1 - np.eye(2), np.ones((50, 50))),
        np.kron(np.eye(50), 1 - np.eye(2)),
        np.zeros((80, 80)),
        np.zeros((1, 1)),
    ],
    ids=["ring", "circulant", "torus", "complete", "bipartite", "pairs", "empty", "one node"],
)
@pytest.mark.parametrize("alpha", [1, 20, 1000])
def test_symmetric_graphs(graph, alpha):
    assert_exact(graph, alpha)


def test_an_eigenvalue_that_the_first_run_has_only_begun_to_see():
    """The start vector all but lacks one eigenvector, so its eigenvalue turns up late."""
    rng = np.random.default_rng(0)
    graph = next(window_graphs(rng.standard_normal((5, 250)), 5, [0], 0.5, False))
    degree = graph.sum(axis=1).astype(float)
    values, vectors = np.linalg.eigh(graph / np.sqrt(np.outer(degree, degree)))
    operator = entropy.make_operator(graph)
    for hidden in (vectors[:, 12], vectors[:, 17], vectors[:, 19]):
        for share in 10.0 ** np.arange(-14, -1, 0.5):
            starts = rng.standard_normal((2, 250))
            starts[0] += (share - starts[0] @ hidden) * hidden
            found = entropy.lowest_eigenvalues(operator, starts, 20, 1e-8)
            assert found.size == 0 or found == pytest.approx(values[:20], abs=1e-8, rel=0)


@pytest.mark.parametrize(
    ("regions", "window", "threshold", "alpha", "weighted"),
    [(100, 5, 0.9, 20, False), (100, 60, 0.5, 5, True), (200, 30, 0.8, 20, True)],
)
def test_sparse_real_graphs(data, regions, window, threshold, alpha, weighted):
    """Their many small components all but exhaust a run, and their close pairs stall it."""
    tables = sorted(data.glob("halfpipe/*/halfpipe/*/*/*/*Matrix1*_timeseries.tsv"))
    for path in tables if regions == 100 else sorted(data.glob("abide/cc200/NYU*"))[:4]:
        series = np.loadtxt(path)
        series = series[:, np.isfinite(series).all(axis=0)][:, :regions].copy()
        starts = range(0, len(series) - window, 3)
        for graph in window_graphs(series, window, starts, threshold, weighted):
            assert_exact(graph.astype(float), alpha)


def test_ordinary_graphs_do_not_fall_back_to_the_dense_solver(monkeypatch):
    monkeypatch.delattr(entropy, "lapack_spectrum")
    series = np.random.default_rng(0).standard_normal((12, 200))
    for graph in window_graphs(series, 5, range(8), 0.5, False):
        assert_exact(graph.astype(float))


@given(seeds, st.integers(2, 200), st.sampled_from(["alike", "unlike", "weighted"]))
def test_each_form_of_the_product_matches_the_matrix(seed, nodes, kind):
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, nodes, 0.5, kind == "weighted")
    if kind == "alike":
        graph = next(window_graphs(rng.standard_normal((4, nodes)), 4, [0], 0.5, False))
    degree, x, found = graph.sum(axis=1, dtype=float), rng.random(nodes), np.empty(nodes)
    operator = products.make_operator(graph.astype("u1") if kind == "unlike" else graph)
    products.multiply(operator, x, found)
    scale = (degree > 0) / np.sqrt(np.maximum(degree, 1e-300))
    assert found == pytest.approx(scale * (graph @ (scale * x)), abs=1e-13)


@given(seeds, st.integers(2, 200))
def test_the_product_of_processors_without_avx512_matches_the_matrix(seed, nodes):
    rng = np.random.default_rng(seed)
    graph = next(window_graphs(rng.standard_normal((4, nodes)), 4, [0], 0.5, False))
    x, found = np.append(rng.random(nodes), np.zeros(8)), np.empty(nodes)
    _, _, packed, scratch = products.make_operator(graph)
    products._product_by_tables(packed, nodes, x, found, scratch[2])
    assert found == pytest.approx(graph @ x[:nodes], abs=1e-11)


@given(seeds, st.integers(1, 30))
def test_a_spectrum_does_not_depend_on_the_graphs_beside_it(seed, nodes):
    rng = np.random.default_rng(seed)
    graphs = [random_graph(rng, nodes, density) for density in rng.random(40) ** 2]
    alone = np.vstack([full_spectra([graph]) for graph in graphs])
    assert np.array_equal(full_spectra(graphs), alone)
    assert np.abs(alone - [textbook.laplacian_spectrum(graph) for graph in graphs]).max() < 1e-13


def test_renormalised_entropy():
    graph = random_graph(np.random.default_rng(0), 90, 0.2)
    top = textbook.laplacian_spectrum(graph)[:20]
    expected = -(top / top.sum() * np.log(top / top.sum())).sum()
    assert dynconn.spectral_core_entropy(graph, 20, renormalised=True) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (np.ones((3, 4)), "nodes × nodes"),
        (np.triu(np.ones((4, 4))), "symmetric"),
        (-np.ones((4, 4)), "Threshold"),
        (np.full((4, 4), np.nan), "finite"),
    ],
)
def test_what_is_no_graph_is_refused(graph, message):
    with pytest.raises(ValueError, match=message):
        dynconn.spectral_core_entropy(graph)
