"""The cohort's hidden Markov model: principal components, several starts, the best continued."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

import numpy as np

from dynconn.core.contract import Model, ScanStream
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError
from dynconn.methods.hmm.courses import components_of
from dynconn.methods.hmm.estimation import improve
from dynconn.methods.hmm.gaussian import GaussianHmm, Observations
from dynconn.methods.hmm.settings import HmmSettings
from dynconn.methods.hmm.starts import STRETCHES, short_fits
from dynconn.methods.sequences.measures import by_falling_fraction
from dynconn.methods.sequences.stability import choose_count, state_stability
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.numerics.seeding import random_stream

#: About how many frames, in whole scans, are held for the fit, the starts and each half's refit.
FITTED_FRAMES, TRIAL_FRAMES, HALF_FRAMES = 400_000, 30_000, 20_000
MAX_ITERATIONS = 300
#: A component with this share of the largest one's variance is only rounding.
NO_VARIANCE = 1e-8


def fit(scans: ScanStream, settings: Settings) -> Model:
    own, seed = settings.of(HmmSettings), settings.seed
    pooled, lengths = _pooled_correlations(scans)
    variances, axes = _principal_components(pooled, own.components)
    scales = np.sqrt(variances)
    held = _hold(scans, lengths, axes / scales, seed)
    subjects = np.unique([scan.subject for scan in held], return_inverse=True)[1]
    trial = _observe(held, TRIAL_FRAMES)

    def refit(half: Ints, count: int) -> Ints | None:
        own_scans = [held[index] for index in np.flatnonzero(np.isin(subjects, half))]
        if not own_scans or not _suffices(observed := _observe(own_scans, HALF_FRAMES), count):
            return None
        return short_fits(observed, scales, count, len(STRETCHES), seed)[0].path(trial)

    count, curve = choose_count(own.count, refit, subjects, "hmm.count", seed)
    if not _suffices(trial, count):
        raise InputError(
            f"{trial.present.sum():,} frames are too few for {count} states with covariances of "
            f"{len(scales)} components. Lower `hmm.count` or `hmm.components`."
        )
    best, *others = short_fits(trial, scales, count, own.restarts, seed)
    everything = _observe(held, FITTED_FRAMES)
    hmm, _, converged = improve(best, everything, MAX_ITERATIONS)
    hmm = hmm.reordered(by_falling_fraction(hmm.path(everything), count))
    restarts = [other.path(trial) for other in others]
    return (
        asdict(hmm)
        | _in_regions(hmm, (axes * scales).T, pooled)
        | state_stability(hmm.path(trial), restarts, refit, subjects, count, seed)
        | {"projection": axes / scales, "count_curve": curve, "converged": converged}
        | {"explained_variance": variances.sum() / pooled.trace()}
        | {"fitted_steps": everything.present.sum()}
    )


def _pooled_correlations(scans: ScanStream) -> tuple[Floats, dict[str, int]]:
    """The regions' correlations over all scans' z-scored frames, and each scan's length."""
    products, lengths, total = np.zeros(()), {}, 0
    for scan in scans():
        frames = z_scores(scan.values)
        products, total = products + frames.T @ frames, total + len(frames)
        lengths[scan.name] = len(scan.values)
    return products / total, lengths


def _principal_components(pooled: Floats, most: int) -> tuple[Floats, Floats]:
    """The largest components' variances, and their axes as regions × components."""
    variances, axes = np.linalg.eigh(pooled)
    kept = np.flatnonzero(variances > NO_VARIANCE * variances[-1])[::-1][:most]
    return variances[kept], axes[:, kept]


def _hold(
    scans: ScanStream, lengths: dict[str, int], projection: Floats, seed: int
) -> list[ScanSeries]:
    """A sample of whole scans, as components. In random order, its beginning is a sample too."""
    names = random_stream(seed, "hmm scans").permutation(sorted(lengths)).tolist()
    drawn = names[: _reaching((lengths[name] for name in names), FITTED_FRAMES)]
    wanted = set(drawn)
    held = {
        scan.name: replace(scan, values=components_of(scan, projection).astype(np.float32))
        for scan in scans()
        if scan.name in wanted
    }
    return [held[name] for name in drawn]


def _observe(held: Sequence[ScanSeries], frames: int) -> Observations:
    first = held[: _reaching((len(scan.values) for scan in held), frames)]
    return Observations.join([scan.values for scan in first], [scan.tr for scan in first])


def _reaching(lengths: Iterable[int], frames: int) -> int:
    """How many of the first scans it takes to have this many frames."""
    return 1 + int(np.cumsum(list(lengths)).searchsorted(frames))


def _suffices(observed: Observations, count: int) -> bool:
    """A state's covariance takes more frames than it has dimensions."""
    return bool(observed.present.sum() >= count * observed.frames.shape[1])


def _in_regions(hmm: GaussianHmm, loadings: Floats, pooled: Floats) -> dict[str, Floats]:
    """Each state's mean activity and correlations. What the components omit is common to all."""
    covariances = pooled + loadings.T @ (hmm.covariances - np.eye(len(loadings))) @ loadings
    spread = np.sqrt(np.maximum(covariances.diagonal(axis1=1, axis2=2), NO_VARIANCE))
    rows, columns = np.triu_indices(len(pooled), 1)
    correlations = covariances[:, rows, columns] / (spread[:, rows] * spread[:, columns])
    return {"activity": hmm.means @ loadings, "connectivity": correlations}
