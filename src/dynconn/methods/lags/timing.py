"""Which of two regions leads, and how slowly each region changes.

Both come from the difference and the mean of successive frames. For two sinusoids, the lag is the
sine of their phase difference and the time scale is 1 / (2π × frequency), whatever the TR.
"""

from dataclasses import dataclass

import numpy as np

from dynconn.numerics.connectivity.scaling import standardise
from dynconn.plugin import Floats, present_frames


@dataclass(frozen=True)
class Timing:
    lags: Floats
    """Regions × regions, antisymmetric: positive where the row's region follows the column's."""
    time_scales: Floats
    """Each region's, in seconds; NaN for a region that does not vary."""

    @property
    def leads(self) -> Floats:
        """Each region's mean lead over the others."""
        return self.lags.sum(axis=0) / (len(self.lags) - 1)


def measure_timing(series: Floats, tr: float) -> Timing:
    """``series`` is frames × regions. Only pairs of successive frames without NaN are used."""
    present = present_frames(series)
    pairs = np.flatnonzero(present[:-1] & present[1:])
    earlier, later = series[pairs], series[pairs + 1]
    differences, means = later - earlier, (later + earlier) / 2
    difference_sd, mean_sd = standardise(differences), standardise(means)
    products = differences.T @ means / len(pairs)
    # The angle through which a sinusoid with these two SDs turns in one frame.
    angle = 2 * np.arctan2(difference_sd, 2 * mean_sd)
    return Timing((products - products.T) / 2, tr / np.where(angle > 0, angle, np.nan))
