"""The search of constrained ICA, for all sources at once.

A source is linear in its weights. So the data are read twice for each move, to find the gradient
and the source that it points to, and every trial step along it is a blend of two known sources.
"""

from typing import Any

import numpy as np

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled import kernel
from dynconn.numerics.compiled.matrices import add_dots, dot, fill_combined
from dynconn.numerics.compiled.vectors import aligned_zeros
from dynconn.numerics.ica.contrast import fill_tanh, sum_log_cosh

GAUSSIAN_LOG_COSH = 0.3745672075
MAX_TRIALS = 100
SUFFICIENT_GAIN = 0.02
CONVERGED_STEP = 1e-5
#: Steps only shrink, so the trials that remain could not move a source whose step is this small.
SMALLEST_STEP = 1e-7
# tan(π/2 · similarity) has a pole at 1, which data with as many rows as samples reach.
MAX_SIMILARITY = 1 - 1e-9
TINY = 1e-30

#: The state of one source's search: how far it is from Gaussian (ν), the weight of that in the
#: objective (c), the step size (μ), and the number of trial steps so far.
PROGRESS = np.dtype([("nu", float), ("balance", float), ("step", float), ("trials", int)])
#: Weights on the white rows, and the samples that they give.
Signal = tuple[Floats, Floats]


def search(
    centred: Floats, samples: int, whitener: Floats, targets: Floats
) -> tuple[Floats, Floats]:
    """Unit weights on the white rows, k × rank, and their sources, k × samples.

    The white rows are ``whitener @ centred``, and ``targets`` holds each prior's correlation with
    each of them. Any columns of ``centred`` beyond its ``samples`` are zero.
    """
    weights = targets / np.sqrt(np.vecdot(targets, targets) + TINY)[:, None]
    room = aligned_zeros(2 * len(targets), centred.shape[1], centred.dtype)
    sources, spare = np.split(np.ascontiguousarray(room[:, : centred.shape[1]]), 2)
    _climb(centred, samples, whitener, targets, weights, sources, spare)
    return weights, sources[:, :samples]


@kernel
def _climb(
    centred: Floats,
    samples: int,
    whitener: Floats,
    targets: Floats,
    weights: Floats,
    sources: Floats,
    spare: Floats,
) -> None:
    _fill_sources(weights, whitener, centred, sources)
    progress: Any = np.zeros(len(targets), PROGRESS)
    for k, at in enumerate(progress):
        at.nu = sum_log_cosh(1.0, sources[k], 0.0, sources[k]) / samples - GAUSSIAN_LOG_COSH
        start = min(dot(weights[k], targets[k]), MAX_SIMILARITY)
        at.balance, at.step = np.tan(np.pi / 2 * start) / (at.nu**2 + TINY), 1.0
    active = list(range(len(targets)))
    while active:
        count = len(active)
        for row, k in enumerate(active):
            fill_tanh(sources[k], spare[row])
        products, slopes = np.zeros((count, len(centred))), np.zeros((count, len(whitener)))
        add_dots(spare[:count], centred, products, False)
        add_dots(products / samples, whitener, slopes, False)
        gradients = np.empty_like(slopes)
        for row, k in enumerate(active):
            nu, balance = progress[k].nu, progress[k].balance
            factor = 2 * balance * nu / (np.pi * (1 + (balance * nu**2) ** 2))
            for i in range(len(whitener)):
                gradients[row, i] = factor * slopes[row, i] + targets[k, i] / 2
        _fill_sources(gradients, whitener, centred, spare[:count])
        active = [
            k
            for row, k in enumerate(active)
            if _move(
                progress[k],
                (weights[k], sources[k]),
                (gradients[row], spare[row]),
                targets[k],
                slopes[row],
                samples,
            )
        ]


@kernel
def _fill_sources(weights: Floats, whitener: Floats, centred: Floats, sources: Floats) -> None:
    unmixing = np.empty((len(weights), len(centred)))
    fill_combined(weights, whitener, unmixing)
    fill_combined(unmixing.astype(centred.dtype), centred, sources)


@kernel
def _blend(a: float, x: Floats, b: float, y: Floats) -> None:
    for i in range(len(x)):
        x[i] = a * x[i] + b * y[i]


@kernel
def _objective(balance: float, nu: float, similarity: float) -> float:
    return np.arctan(balance * nu**2) / np.pi + similarity / 2


@kernel
def _move(
    at: Any, present: Signal, gradient: Signal, target: Floats, slope: Floats, samples: int
) -> bool:
    """Halve one source's step until it gains enough, and take it. Returns whether to go on.

    ``at`` is its progress, and ``slope`` the gradient of its ν.
    """
    (w, source), (g, ascent) = present, gradient
    length, outward = np.sqrt(dot(g, g) + TINY), dot(w, g)
    w_target, g_target, w_nu, g_nu = dot(w, target), dot(g, target), dot(w, slope), dot(g, slope)
    value, nu, gained = _objective(at.balance, at.nu, w_target), at.nu, False
    a, b, distance = 1.0, 0.0, 0.0
    while not gained and at.trials < MAX_TRIALS and at.step > SMALLEST_STEP:
        # The trial is a w + b g, and `distance` is its squared distance from w.
        a = 1 / np.sqrt(max(1 + 2 * at.step * outward / length + at.step**2, TINY))
        b = a * at.step / length
        distance, similarity = 2 * (1 - a - b * outward), a * w_target + b * g_target
        needed = value + SUFFICIENT_GAIN * at.step * length
        # The second derivative of log cosh lies between 0 and 1, which bounds the new ν. That
        # often rules out a trial without a pass over the samples.
        least = at.nu + (a - 1) * w_nu + b * g_nu
        if _objective(at.balance, max(-least, least + distance / 2), similarity) >= needed:
            nu = sum_log_cosh(a, source, b, ascent) / samples - GAUSSIAN_LOG_COSH
            gained = _objective(at.balance, nu, similarity) >= needed
        at.trials += 1
        if not gained:
            at.step /= 2
    # The last trial is the result, whether or not it gained.
    _blend(a, w, b, g)
    _blend(a, source, b, ascent)
    at.nu = nu
    return bool(gained and distance >= CONVERGED_STEP and at.trials < MAX_TRIALS)
