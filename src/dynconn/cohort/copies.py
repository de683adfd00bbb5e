"""Finding a scan that is listed twice, even if it was rescaled, rounded or saved another way."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial import KDTree

#: Copies agree to this share of the signature's SD in every sampled frame. Two real scans, even of
#: one person watching one film, differ by about a whole SD in some.
TOLERANCE = 0.01


def find_copies(signatures: Mapping[str, list[float]]) -> list[tuple[str, str]]:
    """Each scan that repeats an earlier one, after the first scan that it repeats."""
    names = [name for name, own in signatures.items() if own]
    if len(names) < 2:
        return []
    points = np.array([signatures[name] for name in names])
    tree, originals = KDTree(points), dict[int, int]()
    to_nearest = tree.query(points, [2], p=np.inf, distance_upper_bound=2 * TOLERANCE)[0]
    for at in np.flatnonzero(np.isfinite(to_nearest)).tolist():
        if at not in originals:
            alike = tree.query_ball_point(points[at], TOLERANCE, p=np.inf)
            originals |= {other: at for other in alike if other > at}
    return [(names[first], names[copy]) for copy, first in sorted(originals.items())]
