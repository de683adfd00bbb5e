"""Stationary noise that shares a scan's spectra and static connectivity."""

from typing import Any

import numpy as np
from numpy import fft
from numpy.typing import NDArray

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.connectivity.windows import present_frames

SPECTRUM_ROUNDS = 8
SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9
#: No frequency counts as weaker than this share of the mean, which keeps the solves well posed.
WEAKEST_POWER = 1e-3


class PhaseRandomiser:
    """Draws surrogates of a series, each with every region's Fourier phases turned alike.

    ``series`` is frames × regions with NaN in missing frames, and so is each surrogate, in the
    same precision.

    The transform needs values in the gaps. Straight lines are too smooth, and drawn noise adds
    chance correlations, so either biases the surrogate. Here a gap is filled with just what the
    turn then moves into it, counting only the part that the present frames do not predict. So
    nothing is added and nothing is lost, and stationary Gaussian noise keeps its distribution
    as far as its regions share one spectrum.
    """

    def __init__(self, series: Floats) -> None:
        present, self.frames = present_frames(series), len(series)
        self.gaps = np.flatnonzero(~present)
        self.lags = (self.gaps[:, None] - self.gaps) % self.frames
        # Taking out the first frame keeps a large offset from costing precision.
        self.offset = series[present.argmax()]
        self.values = np.where(present[:, None], series - self.offset, 0)
        self.spectrum = fft.rfft(self.values, axis=0)
        if self.gaps.size:
            self.precision = _fit_precision(self.values.astype(float), self.gaps, self.lags)

    def draw(self, rng: np.random.Generator) -> Floats:
        spectrum, frames, gaps = self.spectrum, self.frames, self.gaps
        angles = rng.uniform(0, 2 * np.pi, len(spectrum))
        angles[0] = 0
        if frames % 2 == 0:
            angles[-1] = 0
        turn = np.exp(1j * angles)
        if gaps.size:
            # This filter gives the unpredictable part after the turn, less that before it.
            change = self.precision * (turn - 1)
            self.values[gaps] = -np.linalg.solve(
                fft.irfft(change, frames)[self.lags], self._filtered(spectrum, change)[gaps]
            )
            spectrum = fft.rfft(self.values, axis=0)
        rotated = self._filtered(spectrum, turn)
        rotated[gaps] = np.nan
        rotated += self.offset
        return rotated

    def _filtered(self, spectrum: NDArray[Any], response: NDArray[Any]) -> Floats:
        return fft.irfft(spectrum * response[:, None].astype(spectrum.dtype), self.frames, axis=0)


def phase_surrogate(series: Floats, rng: np.random.Generator) -> Floats:
    """One surrogate. To draw several, keep a ``PhaseRandomiser``."""
    return PhaseRandomiser(series).draw(rng)


def _fit_precision(values: Floats, gaps: Ints, lags: Ints) -> Floats:
    """One over the regions' mean power at each frequency, by expectation–maximisation.

    It is 0 at frequency 0, which leaves each region's mean free.
    """
    frames, known = len(values), np.delete(values, gaps, axis=0)
    spread = known.std(axis=0)
    scaled = (values - known.mean(axis=0)) / np.where(spread > 0, spread, 1)
    spectrum = fft.rfft(scaled, axis=0)
    precision = np.minimum(np.arange(len(spectrum)), 1.0)
    for _ in range(SPECTRUM_ROUNDS):
        # Predict the gaps under the spectrum so far, and count their uncertainty as power.
        uncertainty = np.linalg.inv(fft.irfft(precision, frames)[lags])
        surprise = fft.irfft(spectrum * precision[:, None], frames, axis=0)
        scaled[gaps] -= uncertainty @ surprise[gaps]
        spectrum = fft.rfft(scaled, axis=0)
        power = (np.abs(spectrum) ** 2).mean(axis=1)
        power += fft.rfft(np.bincount(lags.ravel(), uncertainty.ravel(), frames)).real
        padded = np.pad(power[1:] / frames, len(SMOOTHING) // 2, mode="edge")
        precision[1:] = 1 / np.maximum(np.convolve(padded, SMOOTHING, "valid"), WEAKEST_POWER)
    return precision
