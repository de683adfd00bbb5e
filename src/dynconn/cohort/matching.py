"""Makes the levels of one sheet column alike in scan length and in censoring.

Measures of dynamics depend on how many frames they see and on how those are spread, and not in a
straight line. A covariate therefore removes the dependence only where the levels overlap.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import betainc

from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.connectivity.windows import frames_in
from dynconn.numerics.seeding import random_stream

SCORE_LEVELS = 4
MIN_LEVEL_SIZE = 3
#: Scans are cut to the shortest one, ignoring any under this share of the shortest level's median.
ODDLY_SHORT = 0.75
#: Censoring differs when it explains this share of the variance between two levels, at this p.
#: On real scans, covariates alone still sufficed at three times the share.
UNEQUAL_SHARE, UNEQUAL_P = 0.1, 0.01
#: Gaps are compared by the windows that they leave, of these two typical lengths. The analyses'
#: own windows would make one method's results depend on which others are run.
SHORT_FRAMES, LONG_SECONDS = 5, 45
#: The cost of a mismatch in the counts of short windows, long windows and unbroken stretches.
#: It is higher for the counts that vary less between scans.
WEIGHTS = (4, 1, 8)
TRIES = 256


@dataclass(frozen=True)
class Levels:
    """The scans that have a value in the column. They are compared within site and TR."""

    scans: list[str]
    tr: Floats
    level: Ints
    stratum: Ints
    subject: Ints

    def pairs(self) -> Iterator[tuple[Bools, Floats]]:
        """For each two levels: their scans, and which of those are of the second."""
        large = np.flatnonzero(np.bincount(self.level) >= MIN_LEVEL_SIZE)
        for first, second in combinations(large, 2):
            members = (self.level == first) | (self.level == second)
            yield members, (self.level[members] == second).astype(float)


def levels_of(roster: pd.DataFrame, column: str) -> Levels:
    """The column's categories, or the quarters of a score. ``roster`` is indexed by scan."""
    known = roster[roster[column].notna()].sort_index()
    strata = known.groupby([known["site"].fillna(""), known["tr"].map("{:.3g}".format)]).ngroup()
    values = known[column]
    if values.dtype.kind in "iuf" and values.nunique() > SCORE_LEVELS:
        values = np.ceil(SCORE_LEVELS * values.groupby(strata).rank(pct=True))
    level, subject = values.factorize()[0], known["subject"].factorize()[0]
    return Levels(list(known.index), known["tr"].to_numpy(float), level, strata.to_numpy(), subject)


def common_length(
    levels: Levels, frames: Mapping[str, int], limit: float
) -> tuple[int, float] | None:
    """The frames to which scans must be cut, and the share of the variance that length explained.

    ``frames`` counts missing frames too: a cut to equal numbers of usable windows would leave them
    adjacent in one level and spread out in the other. There is no cut unless the share between
    some two levels is above ``limit``.
    """
    lengths = pd.Series([frames[scan] for scan in levels.scans], dtype=float)
    medians = lengths.groupby([levels.stratum, levels.level]).transform("median")
    # Lengths are clipped, so that one unusual scan cannot hide that the levels differ.
    typical = lengths.clip(
        *(medians.groupby(levels.stratum).transform(end) for end in ("min", "max"))
    )
    logs = np.log(typical.to_numpy())[:, None]
    shares = [_explained(second, logs[of], levels.stratum[of])[0] for of, second in levels.pairs()]
    if max(shares, default=0) <= limit:
        return None
    by_level = lengths.groupby(levels.level).agg(["median", "size"])
    shortest = by_level["median"][by_level["size"] >= MIN_LEVEL_SIZE].min()
    return int(lengths[lengths >= ODDLY_SHORT * shortest].min()), max(shares)


def borrowed_gaps(
    levels: Levels,
    present: Mapping[str, Bools],
    coverage: float,
    is_usable: Callable[[str, Bools], bool],
    seed: int,
) -> dict[str, list[int]]:
    """The further frames to blank in each scan, where censoring differs between the levels.

    A scan's partners are the scans of its own rank of censoring in the other levels. It takes gaps
    from the most censored until it lacks as many frames. If the levels then still differ, their
    gaps are of different kinds, and each scan takes all of its partners' gaps instead. No scan
    takes so many that ``is_usable(scan, present)`` turns false.
    """
    own = [present[scan] for scan in levels.scans]
    if not censoring_differs(levels, own, coverage):
        return {}
    streams = [random_stream(seed, "gaps", scan) for scan in levels.scans]
    partners = _partners(levels, own, streams)
    for take_all in (False, True):
        borrowed, masks = {}, []
        for scan, tr, mask, theirs, rng in zip(
            levels.scans, levels.tr, own, partners, streams, strict=True
        ):
            lender = np.all(theirs, axis=0) if take_all else min(theirs, key=np.count_nonzero)
            frames = _frames_to_take(mask, lender, take_all, tr, coverage, rng)
            borrowed[scan] = _while_still_usable(scan, mask, frames, is_usable)
            masks.append(without_frames(mask, borrowed[scan]))
        if not censoring_differs(levels, masks, coverage):
            break
    return {scan: sorted(frames.tolist()) for scan, frames in borrowed.items() if frames.size}


def censoring_differs(levels: Levels, present: list[Bools], coverage: float) -> bool:
    """Whether the shares of frames and of windows that are left tell some two levels apart."""
    if all(mask.all() for mask in present):
        return False
    alike: dict[tuple[int, float], list[int]] = {}
    for index, mask in enumerate(present):
        alike.setdefault((len(mask), levels.tr[index]), []).append(index)
    left = np.empty((len(present), 3))
    for (frames, tr), members in alike.items():
        masks = np.array([present[index] for index in members])
        whole = _window_counts(np.ones(frames, bool), tr, coverage)
        left[members, 0] = masks.mean(axis=1)
        left[members, 1:] = _window_counts(masks, tr, coverage) / whole
    # A column that changes between a subject's scans is tested within subjects.
    found = [
        _explained(second, left[of], within[of])
        for of, second in levels.pairs()
        for within in (levels.stratum, levels.subject)
    ]
    return any(share > UNEQUAL_SHARE and p < UNEQUAL_P for share, p in found)


def _explained(values: Floats, by: Floats, strata: Ints) -> tuple[float, float]:
    """The share of the values' variance within strata that ``by`` explains, and its F-test's p."""
    _, strata, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    centred = np.column_stack(
        [x - (np.bincount(strata, x) / sizes)[strata] for x in (values, *by.T)]
    )
    values = centred[:, 0]
    directions, lengths, _ = np.linalg.svd(centred[:, 1:], full_matrices=False)
    directions = directions[:, lengths > 1e-9]
    rank = directions.shape[1]
    freedom = len(values) - len(sizes) - rank
    if not values.any() or not rank or freedom < 1:
        return 0.0, 1.0
    share = min(float(np.sum((values @ directions) ** 2) / (values @ values)), 1.0)
    return share, float(betainc(freedom / 2, rank / 2, 1 - share))


def _window_counts(present: Bools, tr: float, coverage: float) -> Floats:
    """One more than the numbers of usable short and long windows, for one mask or a stack."""
    seen = np.zeros((*present.shape[:-1], present.shape[-1] + 1), np.int32)
    np.cumsum(present, axis=-1, out=seen[..., 1:])
    counts = []
    for size in (SHORT_FRAMES, max(frames_in(LONG_SECONDS, tr), SHORT_FRAMES)):
        needed = math.ceil(max(coverage * size, SHORT_FRAMES))
        counts.append((seen[..., size:] - seen[..., :-size] >= needed).sum(axis=-1, dtype=np.int32))
    return np.transpose(counts) + 1.0


def _stretch_counts(masks: Bools) -> Floats:
    """Each mask's unbroken stretches, plus one. They matter because a gap ends a state's visit."""
    return np.count_nonzero(np.diff(masks, prepend=False) & masks, axis=1) + 1.0


def _partners(
    levels: Levels, present: list[Bools], streams: list[np.random.Generator]
) -> list[list[Bools]]:
    """For each scan, one mask at its own length from each level of its stratum, itself included."""
    ties, offsets = np.transpose([rng.random(2) for rng in streams])
    ranked: dict[int, dict[int, list[int]]] = {}
    for index in np.lexsort((ties, [np.count_nonzero(mask) / len(mask) for mask in present])):
        by_level = ranked.setdefault(levels.stratum[index], {})
        by_level.setdefault(levels.level[index], []).append(index)
    partners = {}
    for stratum in ranked.values():
        for members in stratum.values():
            for rank, index in enumerate(members):
                # A random quantile within this rank, so that a larger level's scans all get a turn.
                quantile = (rank + offsets[index]) / len(members)
                chosen = [others[int(quantile * len(others))] for others in stratum.values()]
                partners[index] = [np.resize(present[i], len(present[index])) for i in chosen]
    return [partners[index] for index in range(len(present))]


def _frames_to_take(
    own: Bools, lender: Bools, take_all: bool, tr: float, coverage: float, rng: np.random.Generator
) -> Ints:
    """The frames to blank: of many random choices among the lender's gaps, the most like it."""
    offered = np.flatnonzero(own & ~lender)
    wanted = len(offered) if take_all else np.count_nonzero(own) - np.count_nonzero(lender)
    if not 0 < wanted < len(offered):
        return offered[: max(wanted, 0)]
    # Whole gaps are taken at once: a gap's frames share a count of present frames before them.
    turns = rng.random((TRIES, len(own) + 1))[:, np.cumsum(lender)[offered]]
    # Half of the tries go frame by frame, which suits gaps that are scattered.
    turns[::2] = rng.random(turns[::2].shape)
    taken = offered[turns.argsort(axis=1, kind="stable")[:, :wanted]]
    tried = np.tile(own, (TRIES, 1))
    np.put_along_axis(tried, taken, False, axis=1)
    found, aim = (
        np.column_stack([_window_counts(masks, tr, coverage), _stretch_counts(masks)])
        for masks in (tried, lender[None])
    )
    best: Ints = taken[(np.square(np.log(found / aim)) @ WEIGHTS).argmin()]
    return best.copy()  # A view would keep all the tries in memory.


def _while_still_usable(
    scan: str, own: Bools, frames: Ints, is_usable: Callable[[str, Bools], bool]
) -> Ints:
    """As many of the first ``frames`` as can be blanked before the scan has too few windows."""

    def is_enough(spared: int) -> bool:
        return is_usable(scan, without_frames(own, frames[: len(frames) - spared]))

    if not frames.size or is_enough(0):
        return frames
    return frames[: len(frames) - bisect_left(range(len(frames)), True, key=is_enough)]


def without_frames(present: Bools, frames: Ints | list[int]) -> Bools:
    left = present.copy()
    left[frames] = False
    return left
