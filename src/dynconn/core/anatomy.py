"""What a state is, in the names of its regions, connections and network domains."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dynconn.core.formatting import listed
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.domains import block_means

NO_DOMAIN = "other"


def domain_codes(regions: pd.DataFrame) -> tuple[Ints, list[str]]:
    """Each region's domain as a number, and the domains' names in their order of appearance.

    There are no names, and every code is 0, unless the regions fall into two domains or more.
    """
    codes, names = pd.factorize(regions["domain"].astype(object).fillna(NO_DOMAIN))
    return codes, [str(name) for name in names] if len(names) > 1 else []


def shares_at_ends(sequences: Iterable[Ints], count: int) -> dict[str, Floats]:
    """For each state, the shares of the scans that start and that end in it.

    Each scan has a sequence of states, counted from 0.
    """
    ends = np.array([states[[0, -1]] for states in sequences])
    at_start, at_end = (ends.T[..., None] == np.arange(count)).mean(axis=1)
    return {"at_start": at_start, "at_end": at_end}


@dataclass(frozen=True, eq=False)
class States(ABC):
    """A method's states, with the regions that they are made of."""

    values: Floats
    regions: pd.DataFrame
    """One row a region, with the columns ``region`` and ``domain``."""
    name: str
    """What one state is called, such as "HMM state". No two methods share a name."""
    unit: str
    relative: bool = False
    """Rank by each state's departure from the mean state. Centroids of correlations need this:
    their strongest connections are those of static connectivity, the same in all of them."""
    shares: pd.DataFrame | None = None
    """Scans × states, indexed by scan: the share of each scan's time that each state takes."""
    at_ends: pd.DataFrame | None = None
    """A row a state, with the columns that ``shares_at_ends`` gives."""

    @property
    def ranked_unit(self) -> str:
        return f"{self.unit} minus the mean state" if self.relative else self.unit

    @property
    def titles(self) -> list[str]:
        return [f"{self.name} {number + 1}" for number in range(len(self.values))]

    @cached_property
    def ranked(self) -> Floats:
        """The values that the tables rank and report."""
        is_relative = self.relative and len(self.values) > 1
        return self.values - self.values.mean(axis=0) if is_relative else self.values

    @property
    @abstractmethod
    def region_values(self) -> Floats:
        """States × regions: how much of each state lies in each region."""

    @abstractmethod
    def domain_summary(self) -> pd.DataFrame:
        """Each state's mean by domain, and its `overlap`: its correlation with being in the domain.

        It has no rows where the regions have no domains.
        """

    @abstractmethod
    def describe(self) -> list[str]:
        """One sentence a state."""

    def top_regions(self, count: int = 10) -> pd.DataFrame:
        """Each state's regions of largest absolute value."""
        return self._top(self.region_values, (np.arange(len(self.regions)),), count)

    def _top(self, values: Floats, ends: tuple[Ints, ...], count: int) -> pd.DataFrame:
        """Each state's largest absolute values. ``ends`` has each value's one or two regions."""
        rows = [
            (state, rank, place, own[place])
            for state, own in enumerate(values, 1)
            for rank, place in enumerate(pd.Series(abs(own)).nlargest(count).index, 1)
        ]
        table = pd.DataFrame(rows, columns=["state", "rank", "place", "value"])
        named = {
            prefix + name: self._column(name, end[table["place"]])
            for name in ("region", "domain")
            for prefix, end in zip(("", "other_"), ends, strict=False)
        }
        return table.assign(**named)[["state", "rank", *named, "value"]]

    def _with_overlap(self, means: pd.DataFrame) -> pd.DataFrame:
        """A correlation with a yes-or-no variable follows from the mean and the share of yes."""
        share, states = means.pop("share"), means["state"].to_numpy(int) - 1
        centre, spread = self.ranked.mean(axis=1)[states], self.ranked.std(axis=1)[states]
        z = (means["value"] - centre) / np.where(spread > 0, spread, np.nan)
        return means.assign(overlap=z * (share / (1 - share)) ** 0.5)

    def table(self) -> pd.DataFrame:
        """One row a region or an edge, and one column of ``values`` a state."""
        return self.places().assign(**dict(zip(self.titles, self.values, strict=True)))

    def places(self) -> pd.DataFrame:
        return self.regions[["region", "domain"]]

    def _column(self, name: str, places: Ints) -> Any:
        return self.regions[name].to_numpy()[places]


class RegionStates(States):
    """States that are patterns over regions: ``values`` is states × regions."""

    @property
    def region_values(self) -> Floats:
        return self.ranked

    def domain_summary(self) -> pd.DataFrame:
        codes, names = domain_codes(self.regions)
        rows = [
            (state, name, pattern[codes == code].mean(), (codes == code).mean())
            for state, pattern in enumerate(self.ranked, 1)
            for code, name in enumerate(names)
        ]
        return self._with_overlap(pd.DataFrame(rows, columns=["state", "domain", "value", "share"]))

    def describe(self) -> list[str]:
        summary, sentences = self.domain_summary(), []
        for state, (title, pattern) in enumerate(zip(self.titles, self.ranked, strict=True), 1):
            order = np.argsort(-pattern, kind="stable")
            high, low = (listed(self._column("region", end[:3])) for end in (order, order[::-1]))
            sentence = f"{title} is highest in regions {high}, and lowest in {low}"
            if len(means := summary[summary["state"] == state].set_index("domain")["value"]):
                sentence += f"; by domain, highest in {means.idxmax()}, lowest in {means.idxmin()}"
            sentences.append(f"{sentence}.")
        return sentences


class EdgeStates(States):
    """States of connectivity: ``values`` is states × edges, the upper triangle row by row."""

    @cached_property
    def ends(self) -> tuple[Ints, ...]:
        """Each edge's two regions."""
        return np.triu_indices(len(self.regions), 1)

    @property
    def region_values(self) -> Floats:
        """The mean absolute value of each region's edges."""
        count = len(self.regions)
        sums = [sum(np.bincount(end, abs(row), count) for end in self.ends) for row in self.ranked]
        return np.array(sums) / (count - 1)

    def places(self) -> pd.DataFrame:
        first, second = (self._column("region", end) for end in self.ends)
        return pd.DataFrame({"region": first, "other_region": second})

    def top_connections(self, count: int = 10) -> pd.DataFrame:
        """Each state's edges of largest absolute value."""
        return self._top(self.ranked, self.ends, count)

    def domain_summary(self) -> pd.DataFrame:
        codes, names = domain_codes(self.regions)
        sizes = np.bincount(codes)
        edges = np.outer(sizes, sizes) - np.diag(sizes * (sizes + 1) // 2)
        shares = edges / self.values.shape[1]
        rows = [
            (state, names[first], names[second], means[first, second], shares[first, second])
            for state, means in enumerate((block_means(row, codes) for row in self.ranked), 1)
            for first, second in zip(*np.triu_indices(len(names)), strict=True)
        ]
        table = pd.DataFrame(rows, columns=["state", "domain", "other_domain", "value", "share"])
        return self._with_overlap(table.dropna(ignore_index=True))

    def describe(self) -> list[str]:
        summary, regions, sentences = self.domain_summary(), self.top_regions(3), []
        verb = "departs most from the mean state in" if self.relative else "weighs most on"
        for state, title in enumerate(self.titles, 1):
            names = listed(regions.loc[regions["state"] == state, "region"])
            sentence = f"{title} {verb} the connections of regions {names}"
            if len(blocks := summary[summary["state"] == state]):
                high, low = (
                    _block(blocks.iloc[i]) for i in blocks["value"].argsort().iloc[[-1, 0]]
                )
                sentence += f"; by domain, it is highest {high} and lowest {low}"
            sentences.append(f"{sentence}.")
        return sentences


def _block(row: pd.Series) -> str:
    first, second = row["domain"], row["other_domain"]
    return f"within {first}" if first == second else f"between {first} and {second}"
