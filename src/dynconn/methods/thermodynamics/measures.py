"""Energy, entropy, temperature and SSIM along a series of graphs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from dynconn.errors import InputError
from dynconn.methods.thermodynamics import CURVES
from dynconn.methods.thermodynamics.energy import degrees, node_energies
from dynconn.methods.thermodynamics.entropy import entropy_series
from dynconn.methods.thermodynamics.similarity import similarities
from dynconn.methods.thermodynamics.stacks import (
    STACKED,
    Stack,
    Stacks,
    graphs_before,
    window_stacks,
)
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.connectivity.windows import (
    DEFAULT_COVERAGE,
    as_series,
    changes,
    every_and_used_starts,
    follows_previous,
    with_gaps,
)

NO_CHANGE = 1e-12


@dataclass(frozen=True)
class Thermodynamics:
    window: Ints
    """Each window's first frame."""
    energy: Floats
    """The edge count, or the total weight."""
    entropy: Floats
    temperature: Floats
    """ΔU / ΔS. It is 0 in the first window, and NaN after a gap or where only U changes."""
    ssim: Floats
    """Similarity to the window before; NaN in the first window and after a gap."""
    node_energy: Floats
    """For each region, the mean over the windows."""


def compute_thermodynamics(
    series: ArrayLike,
    window: int = 5,
    threshold: float = 0.5,
    alpha: int = 20,
    *,
    step: int = 1,
    weighted: bool = False,
    ssim: Literal["local", "global"] = "local",
    coverage: float = DEFAULT_COVERAGE,
) -> Thermodynamics:
    """Graph thermodynamics of a scan (Qin, Chen and Kuruoglu, Entropy 28, 567, 2026).

    Parameters
    ----------
    series
        Frames × regions, with NaN in missing frames.
    window, step
        The window's length, and the distance between windows, in frames.
    threshold
        In each window, two regions share an edge where their Pearson's r is above this.
    alpha
        How many of the largest Laplacian eigenvalues enter the entropy.
    weighted
        Whether an edge keeps its r as its weight.
    ssim
        ``"local"`` is scikit-image's 7 × 7 SSIM, and ``"global"`` the paper's formula 14.
    coverage
        A window with less than this share of its frames has NaN in every curve.

    Returns
    -------
    Energy in edges, entropy in nats, temperature and SSIM, each with one value a window, and each
    region's mean energy.
    """
    values = as_series(series)
    if alpha < 1 or not 0 <= threshold < 1:
        raise InputError(f"Need alpha ≥ 1 and 0 ≤ threshold < 1; got {alpha} and {threshold}.")
    if ssim not in ("local", "global"):
        raise InputError(f"ssim is 'local' or 'global'; got {ssim!r}.")
    every, used = every_and_used_starts(values, window, step, coverage)
    stacks = partial(window_stacks, values, window, used, threshold, weighted)
    found = measure_graphs(stacks, used, step, alpha, ssim)
    curves = {name: with_gaps(getattr(found, name), used, every) for name in CURVES}
    return replace(found, window=every, **curves)


class GraphMeasures:
    """The energy and SSIM of a stream of stacks, of which only two are held at a time."""

    def __init__(self, follows: Bools, ssim: str | None) -> None:
        self.follows, self.kind = follows, ssim
        self.energy, self.ssim = np.full((2, len(follows)), np.nan)
        self.summed_node_energy = np.zeros(1)

    def record(self, stacks: Iterable[Stack]) -> Iterator[Stack]:
        previous = None
        for first, stack in zip(range(0, len(self.follows), STACKED), stacks, strict=True):
            own, degree = slice(first, first + STACKED), degrees(stack)
            count = len(self.follows[own])
            self.energy[own] = degree.sum(axis=0)[:count] / 2
            self.summed_node_energy = self.summed_node_energy + node_energies(stack, degree)
            if self.kind:
                before = graphs_before(stack, stack if previous is None else previous)
                self.ssim[own] = similarities(before, stack, self.kind)[:count]
            previous = stack
            yield stack
        self.ssim[~self.follows] = np.nan


def measure_graphs(
    stacks: Stacks,
    starts: Ints,
    step: int,
    alpha: int,
    ssim: str | None = "local",
    dtype: DTypeLike = np.float64,
) -> Thermodynamics:
    """Measure the graphs of the windows at ``starts``.

    A ``dtype`` of single precision is faster, and gives the entropy to about 1e-6 or better.
    """
    if not starts.size:
        raise InputError("No window has enough of its frames present.")
    follows = follows_previous(starts, step)
    measures = GraphMeasures(follows, ssim)
    entropy = entropy_series(measures.record(stacks()), stacks, follows, alpha, dtype)
    temperature = temperature_of(measures.energy, entropy, follows)
    node_energy = measures.summed_node_energy.sum(axis=1) / len(starts)
    return Thermodynamics(starts, measures.energy, entropy, temperature, measures.ssim, node_energy)


def temperature_of(energy: Floats, entropy: Floats, follows: Bools) -> Floats:
    d_energy, d_entropy = changes(energy, follows), changes(entropy, follows)
    temperature = np.where(d_energy == 0, 0.0, np.nan)
    np.divide(d_energy, d_entropy, out=temperature, where=np.abs(d_entropy) > NO_CHANGE)
    temperature[0] = 0.0
    return temperature
