"""Degrees, and the energy that each node takes from its edges, for a stack of graphs."""

import numpy as np

from dynconn.methods.thermodynamics.stacks import STACKED, Stack
from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import kernel
from dynconn.numerics.compiled.vectors import LANES, load, load_as, spread, store


@kernel
def degrees(stack: Stack) -> Floats:
    """Nodes × graphs."""
    degree, zero = np.empty((len(stack), STACKED)), spread(0.0)
    for i in range(len(stack)):
        low = high = zero
        for j in range(len(stack)):
            low = low + load_as(stack, (i, j, 0), zero)
            high = high + load_as(stack, (i, j, LANES), zero)
        store(degree, (i, 0), low)
        store(degree, (i, LANES), high)
    return degree


@kernel
def node_energies(stack: Stack, degree: Floats) -> Floats:
    """Uᵢ = Σⱼ Aᵢⱼ dᵢ / (dᵢ + dⱼ): the two ends share each edge in proportion to their degrees."""
    shares, zero = np.zeros_like(degree), spread(0.0)
    for i in range(len(stack)):
        for lane in range(0, STACKED, LANES):
            # The tiny addition spares two isolated nodes a division by zero.
            own, total = load(degree, (i, lane)) + spread(1e-300), zero
            for j in range(i):
                share = load_as(stack, (i, j, lane), zero) / (own + load(degree, (j, lane)))
                total = total + share
                store(shares, (j, lane), load(shares, (j, lane)) + share)
            store(shares, (i, lane), total)
    return degree * shares
