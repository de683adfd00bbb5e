"""How much each fitted state resembles a network. The subjects' groups play no part in this."""

import numpy as np

from dynconn.numerics.arrays import Bools, Floats


def resemblances(states: Floats, network: Bools) -> Floats:
    """For each state, from -1 to 1: its correlation with a map that is 1 in the network, else 0.

    A state of connectivity is taken less the mean state, and the network is the edges among its
    regions, or all the edges of a single region. A network of every region is the global state:
    there the cosine with a uniform map counts, and for a pattern over regions its size alone.

    Parameters
    ----------
    states
        States × regions, or states × edges.
    network
        For each region, whether it belongs to the network.
    """
    is_over_regions = states.shape[1] == len(network)
    if not is_over_regions:
        first, second = (network[end] for end in np.triu_indices(len(network), 1))
        network = first & second if network.sum() > 1 else first | second
        states = states - states.mean(axis=0)
    target = network.astype(float)
    if not network.all():
        states, target = states - states.mean(axis=1, keepdims=True), target - target.mean()
    lengths = np.linalg.norm(states, axis=1) * np.linalg.norm(target)
    found = states @ target / np.where(lengths > 0, lengths, np.inf)
    return np.abs(found) if network.all() and is_over_regions else found
