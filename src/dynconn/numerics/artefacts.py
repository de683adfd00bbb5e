"""Signs that a scan changes over time in other ways than in its connectivity.

A change in how regions correlate moves them little. None means anything by itself: each is compared
with its value on the scan's stationary surrogates.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.numerics.connectivity.windows import frames_in, present_frames

#: The last is no artefact: it tells connectivity that rises and falls from an added global signal.
INDICES = ("amplitude", "spikes", "smoothness", "bad frames", "drift", "global signal", "trade-off")
#: Local variances are taken over four blocks of this length, and move on by one block.
BLOCK_SECONDS = 8
#: A local variance below this share of the region's whole counts as this, before its logarithm.
LEAST_VARIANCE = 1e-3
#: Squared steps are capped at this multiple of their mean: an abrupt switch is one large step.
LARGEST_STEP = 3
#: A running minimum over this many frames ignores the two that an abrupt switch makes rough.
ROUGH_FRAMES = 3
#: So many main components are left out of the roughness, and kept apart in the trade-off.
SMOOTH_COMPONENTS, TRADING_COMPONENTS = 12, 4
#: Added to a frame's roughness, which is 1 on average, before its logarithm.
LEAST_ROUGHNESS = 0.01


def artefact_indices(series: Floats, tr: float) -> dict[str, float]:
    """The indices of a series of frames × regions, with NaN in missing frames.

    ``amplitude`` is the variance over time of a region's log local variance, and ``smoothness``
    that of the log ratio of its squared steps to its local variance. ``spikes`` is its log
    kurtosis, and ``drift`` the share of its variance in a linear trend. The others are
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
    global_signal = z.mean(axis=1, keepdims=True)
    courses, sizes, _ = np.linalg.svd((z - global_signal).astype(np.float32), full_matrices=False)
    components = courses * sizes
    return {
        "amplitude": log_variances.var(axis=0).mean(),
        "spikes": np.log((squares**2).mean(axis=0)).mean(),
        "smoothness": (log_steps - log_variances).var(axis=0).mean(),
        "bad frames": _spread_of_roughness(components, frames),
        "drift": np.mean((time @ z) ** 2) / (time @ time) / len(z),
        "global signal": _global_bursts(z, means, block),
        "trade-off": _trade_off(np.hstack([global_signal, components]), block),
    }


def _spread_of_roughness(components: Floats, frames: Ints) -> float:
    """The SD over time of the log roughness of all regions together.

    Noisy frames lie far from the line between their neighbours, and interpolated ones on it. That
    distance is taken over the frame's own size, and without the main components, since both of
    those rise and fall with connectivity.
    """
    minor = components[:, min(SMOOTH_COMPONENTS, components.shape[1] // 4) :]
    bends, own = np.diff(minor, 2, axis=0), minor[1:-1]
    roughness = np.vecdot(bends, bends) / np.maximum(np.vecdot(own, own), 1e-12)
    roughness = roughness[frames[2:] - frames[:-2] == 2]
    if len(roughness) < ROUGH_FRAMES:
        return 0.0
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


def _trade_off(components: Floats, block: int) -> float:
    """How far the other components fall when the first, the global signal, rises.

    A signal that is added leaves them as they were, whereas regions that couple more closely take
    that variance from elsewhere. This is minus the correlation over time of the log local
    variances, for the main components or for the rest, whichever gives more.
    """
    variances = _local_means(components**2, block) - _local_means(components, block) ** 2
    parts = np.split(variances, [1, 1 + min(TRADING_COMPONENTS, components.shape[1] // 4)], axis=1)
    logs = z_scores(np.log(np.maximum([part.sum(axis=1) for part in parts], 1e-12)).T)
    return -float((logs[:, 0] @ logs[:, 1:]).min()) / len(logs)


def _local_means(values: Floats, block: int) -> Floats:
    """The means over every run of four blocks of rows, or over all rows if they are fewer."""
    count = max(len(values) // block, 1)
    edges = np.arange(count + 1) * len(values) // count
    totals = np.zeros((count + 1, values.shape[1]))
    np.cumsum(np.add.reduceat(values, edges[:-1]), axis=0, out=totals[1:])
    run = min(4, count)
    return (totals[run:] - totals[:-run]) / (edges[run:] - edges[:-run])[:, None]
