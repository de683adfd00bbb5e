"""Which edges are tested: all, or those that ``statistics.edges`` names."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Ints
from dynconn.numerics.connectivity.domains import regions_called

BETWEEN = "×"


def chosen_edges(
    setting: str | Sequence[str] | None, regions: Sequence[str], domains: Sequence[str | None]
) -> tuple[Ints, Ints]:
    """The tested edges' places in the upper triangle, and their two regions as 2 × edges.

    A domain or region stands for every edge that has an end in it, and `A × B` for the edges
    between the two. `A × A` are those within A.
    """
    ends = np.array(np.triu_indices(len(regions), 1))
    chosen = np.full(ends.shape[1], not setting)
    for name in [setting] if isinstance(setting, str) else setting or []:
        one, other = _sides(name, regions, domains)
        own = one[ends[0]] & other[ends[1]] | one[ends[1]] & other[ends[0]]
        if not own.any():
            raise InputError(f"Setting `statistics.edges`: {name} has no edge. Name another.")
        chosen |= own
    return np.flatnonzero(chosen), ends[:, chosen]


def edge_places(ends: ArrayLike, regions: int) -> Ints:
    """Where edges stand in the upper triangle. ``ends`` is 2 × edges, in either order."""
    first, second = np.sort(ends, axis=0)
    return np.asarray(first * (2 * regions - first - 3) // 2 + second - 1)


def _sides(name: str, regions: Sequence[str], domains: Sequence[str | None]) -> list[Bools]:
    is_one_name = name in (*regions, *domains)
    parts = [name] if is_one_name else name.replace(" x ", BETWEEN).split(BETWEEN, 1)
    sides = [regions_called(part.strip(), regions, domains, "statistics.edges") for part in parts]
    return [*sides, np.ones(len(regions), bool)][:2]
