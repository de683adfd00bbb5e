"""Signs that a scan changes over time in other ways than in its connectivity.

A change in how regions correlate moves them little. None means anything by itself: each is compared
with its value on the scan's stationary surrogates.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.numerics.connectivity.windows import frames_in, present_frames

INDICES = ("amplitude", "spikes", "smoothness", "bad frames", "drift", "global signal")
#: Local variances are taken over four blocks of this length, and move on by one block.
BLOCK_SECONDS = 8
#: A local variance below this share of the region's whole counts as this, before its logarithm.
LEAST_VARIANCE = 1e-3
#: Squared steps are capped at this multiple of their mean: an abrupt switch is one large step.
LARGEST_STEP = 3
#: A running minimum over this many frames ignores the two that an abrupt switch makes rough.
ROUGH_FRAMES = 3
MAIN_COMPONENTS = 12
#: Added to a frame's roughness, which is 1 on average, before its logarithm.
LEAST_ROUGHNESS = 0.01


def artefact_indices(series: Floats, tr: float) -> dict[str, float]:
    """The indices of a series of frames × regions, with NaN in missing frames.

    ``amplitude`` is the variance over time of a region's log local variance, and ``smoothness``
    that of the log ratio of its squared steps to its local variance. ``spikes`` is its log
    kurtosis, and ``drift`` the share of its variance in a linear trend. The other two are
    explained at their functions.
    """
    frames, z = np.flatnonzero(present_frames(series)), z_scores(series)
    z = z[:, z.any(axis=0)]
    if not z.size:
        return dict.fromkeys(INDICES, 0.0)
    block = max(frames_in(BLOCK_SECONDS, tr), 2)
    time = frames - frames.mean()
    squares, means = z**2, _local_means(z, block)
    log_variances = np.log(np.maximum(_local_means(squares, block) - means**2, LEAST_VARIANCE))
    # A step across a gap would be too large, so it counts as one of the usual size.
    steps, is_adjacent = np.diff(z, axis=0, prepend=0) ** 2, np.diff(frames, prepend=-2) == 1
    usual = is_adjacent @ steps / max(is_adjacent.sum(), 1)
    steps[~is_adjacent] = usual
    np.minimum(steps, LARGEST_STEP * usual, out=steps)
    log_steps = np.log(_local_means(steps, block) + LEAST_VARIANCE * usual + 1e-12)
    return {
        "amplitude": log_variances.var(axis=0).mean(),
        "spikes": np.log((squares**2).mean(axis=0)).mean(),
        "smoothness": (log_steps - log_variances).var(axis=0).mean(),
        "bad frames": _spread_of_roughness(z, frames),
        "drift": np.mean((time @ z) ** 2) / (time @ time) / len(z),
        "global signal": _global_bursts(z, means, block),
    }


def _spread_of_roughness(z: Floats, frames: Ints) -> float:
    """The SD over time of the log roughness of all regions together.

    Noisy frames lie far from the line between their neighbours, and interpolated ones on it. The
    main components of that distance are left out, since they rise and fall with connectivity.
    """
    bends = np.diff(z, 2, axis=0)[frames[2:] - frames[:-2] == 2].astype(np.float32)
    if len(bends) < ROUGH_FRAMES:
        return 0.0
    bends /= np.maximum(bends.std(axis=0), 1e-12)
    courses, sizes, _ = np.linalg.svd(bends, full_matrices=False)
    main = min(MAIN_COMPONENTS, len(sizes) // 4)
    roughness = courses[:, main:] ** 2 @ sizes[main:] ** 2
    runs = sliding_window_view(roughness / max(roughness.mean(), 1e-12), ROUGH_FRAMES)
    return float(np.log(runs.min(axis=1) + LEAST_ROUGHNESS).std())


def _global_bursts(z: Floats, means: Floats, block: int) -> float:
    """The SD over time of the global signal's local variance, as far as most regions share in it.

    That SD is a mean of one part for each region. The largest third of the parts is left out, since
    a single network that couples and uncouples is no global signal.
    """
    products = _local_means(z * z.mean(axis=1, keepdims=True), block)
    covariances = products - means * means.mean(axis=1, keepdims=True)
    swings = covariances.mean(axis=1) - covariances.mean()
    parts = np.sort(swings @ covariances) / len(swings) / max(swings.std(), 1e-12)
    return float(parts[: len(parts) - len(parts) // 3].mean())


def _local_means(values: Floats, block: int) -> Floats:
    """The means over every run of four blocks of rows, or over all rows if they are fewer."""
    count = max(len(values) // block, 1)
    edges = np.arange(count + 1) * len(values) // count
    totals = np.zeros((count + 1, values.shape[1]))
    np.cumsum(np.add.reduceat(values, edges[:-1]), axis=0, out=totals[1:])
    run = min(4, count)
    return (totals[run:] - totals[:-run]) / (edges[run:] - edges[:-run])[:, None]
