"""How far different people's values agree over time, and how far they would by chance.

Agreement is the mean product of two people's standardised values, over all pairs of people and
all times that both have. With nothing missing, that is their mean correlation. A value that never
changes in a scan has no correlation, and the scan is then in none of that value's pairs.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from dynconn.analyses.timelines import mean_from, standardised
from dynconn.numerics.arrays import Floats, Ints

#: How many draws × times × values are shifted at once: few enough to stay in the cache.
VALUES_AT_ONCE = 100_000
#: In a larger audience, a sample of people shows how much its pairs have in common.
MAX_PAIRED_SCANS = 1000


@dataclass(frozen=True)
class Pairs:
    """The pairs among an audience's scans."""

    scans: list[str]
    subjects: Ints
    correlations: Floats
    """Scans × scans, averaged over the values."""
    shares: Floats
    """How much each pair counts toward the agreement of its row's scan."""


class Audience:
    """The scans of one stimulus.

    Parameters
    ----------
    values
        Scans × times × values, with NaN at the times that a scan lacks.
    subjects
        Each scan's subject, numbered from 0. A person's own scans are never paired.
    """

    def __init__(self, values: Floats, subjects: Ints) -> None:
        self.values, self.subjects = values, subjects
        self.present = ~np.isnan(values[..., 0])
        self.scores = np.zeros_like(values)
        for scores, own, present in zip(self.scores, values, self.present, strict=True):
            if present.any():
                scores[present] = standardised(own[present])
        self.varies = np.asarray(self.scores.any(axis=1))
        """Scans × values."""
        order = np.argsort(subjects, kind="stable")
        self._people = np.split(order, np.flatnonzero(np.diff(subjects[order])) + 1)

    def _counts(self, scans: Ints) -> Floats:
        """Times × values: how many of these scans can be paired."""
        return self.present[scans].T.astype(float) @ self.varies[scans]

    @cached_property
    def pairs(self) -> Floats:
        """Times × values."""
        return _pair_products(map(self._counts, self._people))

    def summarise(self, products: Floats) -> tuple[Floats, Floats]:
        """From … × times × values: each value's agreement, and a z-like score for each time."""
        with np.errstate(invalid="ignore"):
            by_value = np.einsum("...tv->...v", products) / self.pairs.sum(axis=0)
        by_time = np.einsum("...tv->...t", products) / np.sqrt(self.pairs.sum(axis=1).clip(1))
        return by_value, by_time

    def observed(self) -> tuple[Floats, Floats]:
        return self.summarise(_pair_products(self.scores[s].sum(axis=0) for s in self._people))

    def shifted(
        self, draws: int, rng: np.random.Generator, keep_drift: bool = True
    ) -> tuple[Floats, Floats]:
        """Draws × values of agreement, and each draw's highest score of any time.

        Each scan's values are rotated through the times that it has. Its gaps stay where they
        are, so every draw has the same pairs as the real data. So does its drift, unless
        ``keep_drift`` is false: people drift alike over a scan even without a stimulus.
        """
        shares, step = rng.random((len(self._people), draws)), 1 + VALUES_AT_ONCE // self.pairs.size
        places, lengths = self.present.cumsum(axis=1) - 1, self.present.sum(axis=1)

        def rotated(first: int) -> Iterator[Floats]:
            for scans, share in zip(self._people, shares[:, first : first + step], strict=True):
                total = np.zeros((len(share), *self.pairs.shape), np.float32)
                for scan in scans[lengths[scans] > 0]:
                    own = self.scores[scan, self.present[scan]]
                    rows = places[scan] + (share[:, None] * len(own)).astype(int)
                    padded = np.vstack([own, own, np.zeros_like(own[:1])])
                    moved = padded.take(np.where(self.present[scan], rows, -1), axis=0)
                    total += self._with_own_drift(moved, scan) if keep_drift else moved
                yield total

        found = [self.summarise(_pair_products(rotated(first))) for first in range(0, draws, step)]
        highest = [by_time.max(axis=1) for _, by_time in found]
        return np.vstack([by_value for by_value, _ in found]), np.concatenate(highest)

    @cached_property
    def _drifts(self) -> tuple[Floats, Floats]:
        """Scans × times: a straight line of unit length. Scans × values: the slopes along it."""
        times, counts = self.present * np.arange(self.present.shape[1]), self.present.sum(axis=1)
        lines = times - self.present * (times.sum(axis=1) / counts.clip(1))[:, None]
        lines = (lines / np.linalg.norm(lines, axis=1, keepdims=True).clip(0.5)).astype(np.float32)
        return lines, (lines[:, None] @ self.scores)[:, 0]

    def _with_own_drift(self, moved: Floats, scan: int) -> Floats:
        """Draws × times × values, with the scan's real slopes and still of unit variance."""
        line, slopes = (each[scan] for each in self._drifts)
        moved_slopes, squares = line @ moved, float(self.present[scan].sum())
        gain = np.sqrt((squares - slopes**2).clip(1e-3) / (squares - moved_slopes**2).clip(1e-3))
        moved *= gain[:, None]
        moved += line[:, None] * (slopes - gain * moved_slopes)[:, None]
        return moved

    def paired(self, scans: Sequence[str], rng: np.random.Generator) -> Pairs:
        """The pairs of these scans, which are named in the order of the values."""
        order = np.concatenate([self._people[n] for n in rng.permutation(len(self._people))])
        rows = np.sort(order[:MAX_PAIRED_SCANS])
        scores, subjects = self.scores[rows].reshape(len(rows), -1), self.subjects[rows]
        present, varies = (each[rows].astype(np.float32) for each in (self.present, self.varies))
        counts = (present @ present.T) * (varies @ varies.T) * (subjects[:, None] != subjects)
        return Pairs(
            [scans[row] for row in rows],
            np.unique(subjects, return_inverse=True)[1],
            scores @ scores.T / counts.clip(1),
            counts / counts.sum(axis=1, keepdims=True).clip(1),
        )

    @cached_property
    def by_scan(self) -> Floats:
        """Each scan's agreement with the other people, averaged over its values."""
        total, everyone = self.scores.sum(axis=0, dtype=float), np.arange(len(self.scores))
        counts, found = self._counts(everyone), np.empty(self.varies.shape)
        for scans in self._people:
            others = total - self.scores[scans].sum(axis=0)
            pairs = self.present[scans] @ (counts - self._counts(scans)) * self.varies[scans]
            found[scans] = mean_from((self.scores[scans] * others).sum(axis=1), pairs)
        return mean_of_known(found)

    @property
    def people(self) -> int:
        """Those whose agreement with the others is known."""
        return len(np.unique(self.subjects[~np.isnan(self.by_scan)]))

    def margin(self) -> float:
        """Half of the 95% interval of the agreement, by the jackknife over people."""
        known = ~np.isnan(self.by_scan)
        if self.people < 3:
            return np.nan
        subjects = np.unique(self.subjects[known], return_inverse=True)[1]
        means = np.bincount(subjects, self.by_scan[known]) / np.bincount(subjects)
        error = jackknife_factor(self.people) * means.std(ddof=1) / np.sqrt(self.people)
        return float(stdtrit(self.people - 1, 0.975) * error)

    def same_state(self) -> tuple[float, float]:
        """The share of time that two people are in one state, and its mean under shifts.

        NaN unless the values mark at most one state at each time. Being in none is a state too.
        """
        marks = self.values[self.present]
        if not np.isin(marks, (0, 1)).all() or marks.sum(axis=1).max() > 1:
            return np.nan, np.nan
        in_none = 1 - self.values.sum(axis=2, keepdims=True)
        states = np.nan_to_num(np.dstack([self.values, in_none]))
        present = self.present.astype(float)
        fractions = states.sum(axis=1) / present.sum(axis=1, keepdims=True).clip(1)
        pairs = _pair_products(present[s].sum(axis=0) for s in self._people).sum()
        same = _pair_products(states[s].sum(axis=0, dtype=float) for s in self._people).sum()
        chance = _pair_products(present[s].T @ fractions[s] for s in self._people).sum()
        return same / pairs, chance / pairs


def _pair_products(people: Iterable[Floats]) -> Floats:
    """The sum of a × b over all pairs of the arrays, in one pass."""
    arrays = iter(people)
    total = np.array(next(arrays))
    products = np.zeros_like(total)
    for own in arrays:
        products += own * total
        total += own
    return products


def mean_of_known(values: Floats) -> Floats:
    """The mean along the last axis without NaN, and NaN where nothing is known."""
    return mean_from(np.nansum(values, axis=-1), (~np.isnan(values)).sum(axis=-1))


def jackknife_factor(people: int) -> float:
    """How much more a person moves the mean agreement than their own departure from it says.

    Each person is also one of the others with whom everyone else is compared.
    """
    return 2 * (people - 1) / (people - 2) if people > 2 else np.nan
