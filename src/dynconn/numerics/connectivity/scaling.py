"""Two changes of scale: regions to z-scores, and correlations to Fisher's z."""

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.windows import present_frames

#: Keeps Fisher's z finite, in single precision too, where two regions are copies of each other.
LARGEST_R = 1 - 1e-6


def fisher_z(correlations: Floats, out: Floats | None = None) -> Floats:
    return np.arctanh(np.clip(correlations, -LARGEST_R, LARGEST_R, out=out), out=out)


def z_scores(series: Floats) -> Floats:
    """The present frames, with each region at mean 0 and SD 1, or at 0 if it is constant."""
    frames = series[present_frames(series)]
    standardise(frames)
    return frames


def standardise(values: Floats) -> Floats:
    """Bring the columns to mean 0 and SD 1 in place. Returns the SDs that they had."""
    # Taking the first row off makes a constant column exactly zero.
    values -= values[:1].copy()
    values -= values.mean(axis=0)
    spread = np.sqrt(np.einsum("tr,tr->r", values, values) / len(values))
    values /= np.where(spread > 0, spread, 1)
    return spread
