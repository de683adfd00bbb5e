"""Infomax ICA, by the Picard algorithm (Ablin, Cardoso and Gramfort, 2018).

The library python-picard takes the same path, and the tests compare with it. This version makes one
pass over the data for each step, in the data's own precision, which images need to be quick.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.linalg import polar
from scipy.optimize import linear_sum_assignment

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled import summing_kernel
from dynconn.numerics.compiled.matrices import combine_rows, dot_rows
from dynconn.numerics.ica.contrast import FACTORS_AT_ONCE

MAX_ITERATIONS = 1000
REMEMBERED_STEPS = 7
MAX_HALVINGS = 10
LEAST_CURVATURE = 0.01
WARM_UP_STEPS, SCALING_STEPS = 12, 4
#: So many values stay in the processor's cache while they are worked on.
VALUES_AT_ONCE = 2**16
#: Two runs found the same solution if every source correlates so well with its match.
SAME_SOLUTION = 0.99
#: The runs that found one solution must outnumber all others by this share of a round.
CLEAR_LEAD = 0.6


@dataclass(frozen=True)
class _Estimate:
    """An unmixing matrix W, and how its loss changes when W becomes (I + step) W."""

    unmixing: Floats
    loss: float
    gradient: Floats
    curvature: Floats

    @property
    def unit_rows(self) -> Floats:
        return self.unmixing / np.linalg.norm(self.unmixing, axis=1, keepdims=True)


def infomax(
    white: Floats, rng: np.random.Generator, tolerance: float, is_sparse: bool = False
) -> Floats:
    """Unit-length rows that unmix white signals × samples, from a random start.

    ``is_sparse`` says that each source is near zero in most samples, as a network's map is.
    """
    return _fit(white, rng, tolerance, is_sparse).unit_rows


def _fit(white: Floats, rng: np.random.Generator, tolerance: float, is_sparse: bool) -> _Estimate:
    blocks = np.array_split(white, min(white.size // VALUES_AT_ONCE + 1, white.shape[1]), axis=1)
    blocks = [np.ascontiguousarray(block) for block in blocks]
    start = np.linalg.qr(rng.standard_normal((len(white), len(white))))[0]
    current = _evaluate(_warmed_up(start, white) if is_sparse else start, blocks)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=REMEMBERED_STEPS)
    for _ in range(MAX_ITERATIONS):
        if np.abs(current.gradient).max() < tolerance:
            break
        moved = _descend(current, _direction(current, history), blocks)
        if moved is None:
            history.clear()
            moved = _descend(current, -current.gradient, blocks)
        if moved is None:
            break
        better, step = moved
        if np.vdot(step, change := better.gradient - current.gradient) > 0:
            history.append((step, change))
        current = better
    return current


def restarted_infomax(
    white: Floats,
    starts: Iterable[np.random.Generator],
    tolerance: float,
    is_sparse: bool = False,
    round_size: int | None = None,
) -> tuple[Floats, Floats]:
    """The unmixing that agrees best with those from the other starts, and that agreement.

    The agreement is other starts × sources: each source's |r| with its match there.

    With ``round_size``, the starts are used so many at a time, until most runs clearly agree. If
    they never do, chance would decide which is the most central, so the likeliest is kept.
    """
    fits: list[_Estimate] = []
    starts = iter(starts)
    while more := list(islice(starts, round_size)):
        fits += [_fit(white, rng, tolerance, is_sparse) for rng in more]
        runs = [fit.unit_rows for fit in fits]
        # The signals are white, so sources correlate as their unit-length unmixing rows do.
        agreement = np.array([[best_pairs(run @ other.T)[1] for other in runs] for run in runs])
        kept = int(np.argmax(agreement.mean(axis=(1, 2))))
        same = np.count_nonzero(agreement[kept].min(axis=1) > SAME_SOLUTION)
        if round_size is None or 2 * same - len(runs) >= CLEAR_LEAD * round_size:
            break
    else:
        kept = int(np.argmin([fit.loss for fit in fits]))
    return runs[kept], np.delete(agreement[kept], kept, axis=0)


def best_pairs(correlations: Floats) -> tuple[Ints, Floats]:
    """Each row's partner under the best one-to-one pairing, and its |r| with that partner."""
    size = np.minimum(np.abs(correlations), 1)
    rows, partners = linear_sum_assignment(size, maximize=True)
    return partners, size[rows, partners]


def _warmed_up(unmixing: Floats, white: Floats) -> Floats:
    """A few steps of FastICA on kurtosis, and then the scale at which Infomax holds each source.

    From a random start, Infomax wanders for hundreds of steps among sparse sources.
    """
    for _ in range(WARM_UP_STEPS):
        sources = combine_rows(unmixing, white)
        sources *= sources * sources
        unmixing = polar(dot_rows(sources, white) / white.shape[1] - 3 * unmixing)[0]
    for _ in range(SCALING_STEPS):
        sources = combine_rows(unmixing, white)
        unmixing = (
            unmixing / (np.vecdot(np.tanh(sources), sources)[:, None] / white.shape[1]) ** 0.7
        )
    return unmixing


def _evaluate(unmixing: Floats, blocks: list[Floats]) -> _Estimate:
    # The loss must be that of the rounded matrix, or its last small gains would drown in noise.
    unmixing = unmixing.astype(blocks[0].dtype).astype(float)
    loss, (gradient, curvature) = 0.0, np.zeros((2, *unmixing.shape))
    for block in blocks:
        sources = combine_rows(unmixing, block)
        score = np.tanh(sources)
        gradient += dot_rows(score, sources)
        loss += _square_in_place(sources.ravel(), score.ravel())
        curvature += dot_rows(score, sources)
    samples = sum(block.shape[1] for block in blocks)
    return _Estimate(
        unmixing,
        loss / samples - np.linalg.slogdet(unmixing)[1],
        gradient / samples - np.eye(len(unmixing)),
        curvature / samples,
    )


@summing_kernel
def _square_in_place(sources: Floats, score: Floats) -> float:
    """Turn s into s², and tanh(s) into its derivative. Returns the sum of log cosh(s)."""
    total = 0.0
    for first in range(0, len(score), FACTORS_AT_ONCE):
        product = 1.0
        for i in range(np.uintp(first), np.uintp(min(first + FACTORS_AT_ONCE, len(score)))):
            # log cosh(s) is |s| − log(1 + |tanh(s)|).
            total, product = total + abs(sources[i]), product * (1.0 + abs(score[i]))
            sources[i], score[i] = sources[i] * sources[i], 1 - score[i] * score[i]
        total -= np.log(product)
    return total


def _descend(
    current: _Estimate, step: Floats, blocks: list[Floats]
) -> tuple[_Estimate, Floats] | None:
    """Halve the step until it lowers the loss. Returns the new estimate and the step taken."""
    for _ in range(MAX_HALVINGS):
        trial = _evaluate(current.unmixing + step @ current.unmixing, blocks)
        if trial.loss < current.loss:
            return trial, step
        step = step / 2
    return None


def _direction(current: _Estimate, history: deque[tuple[Floats, Floats]]) -> Floats:
    """L-BFGS, from the earlier steps and the change that each made to the gradient."""
    direction, weights = current.gradient, []
    for step, change in reversed(history):
        weights.append(np.vdot(step, direction) / np.vdot(step, change))
        direction = direction - weights[-1] * change
    direction = _solve_pairs(current.curvature, direction)
    for (step, change), weight in zip(history, reversed(weights), strict=True):
        direction += (weight - np.vdot(change, direction) / np.vdot(step, change)) * step
    return -direction


def _solve_pairs(curvature: Floats, gradient: Floats) -> Floats:
    """Newton's step if the sources were independent, which leaves a 2 × 2 system for each pair."""
    smallest = (curvature + curvature.T - np.hypot(curvature - curvature.T, 2)) / 2
    raised = curvature + np.maximum(LEAST_CURVATURE - smallest, 0)
    solved = (raised.T * gradient - gradient.T) / (raised * raised.T - 1)
    np.fill_diagonal(solved, gradient.diagonal() / (curvature.diagonal() + 1))
    return solved
