"""How a large cohort's edge tests are split into jobs. Planning reads this, so it needs no NumPy.

The regions are cut into groups, and a job tests the edges between two of the groups. It therefore
computes its maps from those regions alone, and no scan's maps are ever stored.
"""

import math
from itertools import combinations

#: Every job reads all scans, so a cohort gets only one more group for this many of them.
SCANS_FOR_A_GROUP = 3000
MOST_GROUPS = 16
#: With fewer regions in a group, a job would spend its time on reading.
FEWEST_REGIONS_IN_GROUP = 22


def block_jobs(scans: int) -> list[str]:
    """The jobs' names. There are none if one job will do."""
    count = math.comb(min(1 + scans // SCANS_FOR_A_GROUP, MOST_GROUPS), 2)
    return [f"{number}of{count}" for number in range(1, count + 1)] if count > 1 else []


def block_of(job: str, regions: int) -> list[tuple[range, range]]:
    """The pairs of groups of regions whose edges a job tests.

    The jobs are planned before the regions are known. With few regions, some or all get nothing.
    """
    number, count = map(int, job.split("of"))
    groups = min(1 + math.isqrt(2 * count), regions // FEWEST_REGIONS_IN_GROUP)
    pairs = list(combinations(range(groups), 2))
    if len(pairs) < 2 or number > len(pairs):
        return []
    first, second = pairs[number - 1]
    one, other = (
        range(n * regions // groups, (n + 1) * regions // groups) for n in (first, second)
    )
    # The edges within a group go to its job with the next group, or for the last with the first.
    within = [(one, one)] * (second == first + 1) + [(other, other)] * (
        second - first == groups - 1
    )
    return [(one, other), *within]
