"""Finding a state again in another fit: by when it is present, whatever its number there.

Time courses can be compared between any two fits of any method, even with other windows. They say
nothing about groups, so the choice of a match cannot favour an effect.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from dynconn.numerics.arrays import Floats, Ints


@dataclass(frozen=True)
class StatesOverTime:
    """One scan's states over time in one fit."""

    times: Floats
    """The middle of each window, in frames and rising."""
    values: Floats
    """Windows × states."""

    def at(self, times: Floats) -> tuple[Ints, Floats]:
        """Those of the times that have a window within a frame of them, and its values."""
        after = np.minimum(np.searchsorted(self.times, times - 0.5), len(self.times) - 1)
        near = np.flatnonzero(np.abs(self.times[after] - times) <= 1)
        return near, self.values[after[near]]


def match_states(scans: Iterable[tuple[StatesOverTime, StatesOverTime]]) -> tuple[Ints, Floats]:
    """For each state of the first fit: the likest of the second, from 0, and their correlation.

    Several states may have the same match, as when fewer states merge them.
    """
    pairs = []
    for first, second in scans:
        near, values = second.at(first.times)
        pairs.append((first.values[near], values))
    ours, theirs = (np.concatenate(side, dtype=float) for side in zip(*pairs, strict=True))
    # A loading's sign is arbitrary, whereas being absent from a state is not being in it.
    is_signed = ours.min(initial=0) < 0
    correlations = _unit_columns(ours).T @ _unit_columns(theirs)
    likeness = np.abs(correlations) if is_signed else correlations
    return likeness.argmax(axis=1), likeness.max(axis=1)


def _unit_columns(values: Floats) -> Floats:
    centred = values - values.sum(axis=0) / max(len(values), 1)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)
