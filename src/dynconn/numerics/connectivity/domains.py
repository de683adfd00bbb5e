"""Means of edges within and between domains, such as the visual and default-mode networks."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dynconn.errors import InputError, suggestion
from dynconn.numerics.arrays import Bools, Floats, Ints

#: Each region's domain; None for a region without one.
Domains = Sequence[str | None]


def regions_called(name: str, regions: Sequence[str], domains: Domains, setting: str) -> Bools:
    """The region, or the regions of the domain, that a setting names in any case."""
    wanted = name.strip().casefold()
    members = [
        wanted in (region.casefold(), domain and domain.casefold())
        for region, domain in zip(regions, domains, strict=True)
    ]
    if any(members):
        return np.array(members)
    remedy = suggestion(name, [*filter(None, domains), *regions])
    raise InputError(
        f"Setting `{setting}`: no included region or domain is called `{name}`. {remedy}"
    )


def block_means(edges: Floats, codes: Ints) -> Floats:
    """Domains × domains: the mean of the edges within each domain and between each two.

    ``edges`` is the upper triangle, row by row, and ``codes`` numbers each region's domain from 0.
    A domain of one region has NaN within.
    """
    blocks, sizes = _blocks(tuple(codes.tolist()))
    sums = np.bincount(blocks, edges, sizes.size).reshape(sizes.shape)
    with np.errstate(invalid="ignore"):
        return (sums + sums.T) / (sizes + sizes.T)


def domain_means(maps: Floats, domains: Domains) -> Floats:
    """Maps × edges → maps × ``domain_pairs``."""
    _, codes, pairs = _pairing(tuple(domains))
    if not pairs:
        return np.empty((len(maps), 0))
    first, second = zip(*pairs, strict=True)
    return np.array([block_means(edges, codes)[first, second] for edges in maps])


def domain_pairs(domains: Domains) -> list[str]:
    """The pairs that have an edge, named like `Visual × Motor`; none unless domains differ."""
    names, _, pairs = _pairing(tuple(domains))
    return [f"{names[first]} × {names[second]}" for first, second in pairs]


def state_domain_pairs(count: int, domains: Domains) -> list[str]:
    """Headings for the flattened ``domain_means`` of this many states."""
    return [f"state {n}: {pair}" for n in range(1, count + 1) for pair in domain_pairs(domains)]


@lru_cache(maxsize=4)
def _blocks(codes: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Each edge's cell of the domains × domains matrix, and how many edges each cell has."""
    count = max(codes) + 1
    first, second = (np.array(codes)[end] for end in np.triu_indices(len(codes), 1))
    blocks = first * count + second
    return blocks, np.bincount(blocks, minlength=count**2).reshape(count, count)


@lru_cache(maxsize=4)
def _pairing(domains: tuple[str | None, ...]) -> tuple[list[str], Ints, list[tuple[int, int]]]:
    names = list(dict.fromkeys(domain for domain in domains if domain))
    # Regions without a domain share one more code, which is in no pair.
    codes = np.array([names.index(domain) if domain else len(names) for domain in domains], int)
    pairs = [
        (first, second)
        for first in range(len(names))
        for second in range(first, len(names))
        if first != second or domains.count(names[first]) > 1
    ]
    return names, codes, pairs if len(set(codes)) > 1 else []
