"""The product of M = D^-½ A D^-½ with a vector, which is most of what Lanczos iteration costs.

A binary graph is packed into bits. The sums of all subsets of a few entries of the vector then turn
as many additions into one look-up.
"""

import numpy as np

from dynconn.numerics.arrays import Floats, Graph
from dynconn.numerics.compiled import inner_kernel, inner_summing_kernel
from dynconn.numerics.compiled.vectors import (
    HAS_AVX512,
    LANES,
    aligned_zeros,
    load,
    look_up,
    spread,
    store,
)

#: D^-½; A as weights or as packed bits, with the other empty; and scratch rows.
Operator = tuple[Floats, Floats, Graph, Floats]
#: Rows that are summed together. Packed graphs and the product are padded to a multiple of this.
ROWS_AT_ONCE = 32
#: For each of four bits, which of the numbers 0 to 15 have it.
HAS_BIT = (np.arange(16) >> np.arange(4)[:, None] & 1).astype(float)


def make_operator(graph: Graph) -> Operator:
    """M of a graph. Isolated nodes get a scale of 0."""
    if graph.dtype == np.uint8:
        weights, packed = np.empty((0, 0)), _packed(graph)
        degree = np.bitwise_count(packed).sum(axis=0)[: len(graph)]
    else:
        weights, packed, degree = graph, np.empty((0, 0), np.uint64), graph.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degree > 0, degree, np.inf))
    # A scratch row holds the sums of either product: 16 for every 4 nodes, or 8 tables and 32 more.
    return scale, weights, packed, aligned_zeros(3, max(4 * len(graph) + 256, 8 * 256 + 32))


def _packed(graph: Graph) -> Graph:
    """Each 64 rows of a binary graph as one row of 64-bit words."""
    nodes = len(graph)
    octets = np.zeros((nodes + -nodes % ROWS_AT_ONCE, -(-nodes // 64) * 8), np.uint8)
    octets[:nodes, : -(-nodes // 8)] = np.packbits(graph, axis=1, bitorder="little")
    return octets.view(np.uint64).T.copy()


@inner_kernel
def multiply(operator: Operator, x: Floats, y: Floats) -> None:
    """y = M x."""
    scale, weights, packed, scratch = operator
    scaled, product = scratch[0], scratch[1]
    for i in range(len(x)):
        scaled[i] = scale[i] * x[i]
    if len(weights):
        _weighted_product(weights, scaled, product)
    else:
        _binary_product(packed, len(x), scaled, product, scratch[2])
    for i in range(len(x)):
        y[i] = scale[i] * product[i]


@inner_summing_kernel
def _weighted_product(weights: Floats, x: Floats, y: Floats) -> None:
    """y = A x, reading only the lower triangle."""
    for i in range(len(weights)):
        total, own = 0.0, x[i]
        for j in range(i):
            total += weights[i, j] * x[j]
            y[j] += weights[i, j] * own
        y[i] = total


@inner_kernel
def _sum_subsets(x: Floats, first: int, sums: Floats, at: int) -> None:
    """Fill ``sums[at : at + 16]`` with the sums of the subsets of ``x[first : first + 4]``."""
    for j in range(0, 16, LANES):
        total = spread(0.0)
        for bit in range(4):
            total = total + spread(x[np.uintp(first + bit)]) * load(HAS_BIT, (bit, j))
        store(sums, at + j, total)


@inner_kernel
def _product_by_registers(packed: Graph, nodes: int, x: Floats, y: Floats, sums: Floats) -> None:
    """y = A x. Two registers hold 16 sums, and eight rows look theirs up at once."""
    for first in range(0, nodes, 4):
        _sum_subsets(x, first, sums, 4 * first)
    for top in range(0, nodes, ROWS_AT_ONCE):
        a = b = c = d = spread(0.0)
        for word in range(len(packed)):
            of_a, of_b = load(packed, (word, top)), load(packed, (word, top + 8))
            of_c, of_d = load(packed, (word, top + 16)), load(packed, (word, top + 24))
            for bit in range(0, 64, 4):
                low, high = load(sums, 256 * word + 4 * bit), load(sums, 256 * word + 4 * bit + 8)
                a, b = a + look_up(low, high, of_a, bit), b + look_up(low, high, of_b, bit)
                c, d = c + look_up(low, high, of_c, bit), d + look_up(low, high, of_d, bit)
        store(y, top, a)
        store(y, top + 8, b)
        store(y, top + 16, c)
        store(y, top + 24, d)


@inner_kernel
def _product_by_tables(packed: Graph, nodes: int, x: Floats, y: Floats, sums: Floats) -> None:
    """y = A x. Each byte of a word has a table of 256 sums."""
    for i in range(nodes):
        y[i] = 0.0
    for word in range(len(packed)):
        for byte in range(min(8, -(-(nodes - 64 * word) // 8))):
            _sum_subsets(x, 64 * word + 8 * byte, sums, 2048)
            _sum_subsets(x, 64 * word + 8 * byte + 4, sums, 2064)
            for high in range(16):
                upper = spread(sums[2064 + high])
                for j in range(0, 16, LANES):
                    store(sums, 256 * byte + 16 * high + j, load(sums, 2048 + j) + upper)
        for i in range(nodes):
            bits, even, odd = packed[word, i], y[i], 0.0
            for byte in range(0, 8, 2):
                even += sums[256 * byte + np.uint8(bits >> np.uint64(8 * byte))]
                odd += sums[256 * byte + 256 + np.uint8(bits >> np.uint64(8 * byte + 8))]
            y[i] = even + odd


_binary_product = _product_by_registers if HAS_AVX512 else _product_by_tables
