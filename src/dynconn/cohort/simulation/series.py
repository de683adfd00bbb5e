"""BOLD-like series in which known, overlapping states switch on and off."""

from dataclasses import dataclass

import numpy as np

from dynconn.cohort.inputs.scan import Scan
from dynconn.core.settings.inputs import SimulationSettings
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.seeding import random_stream

STATE_COUNT = 5
NETWORK_COUNT = 4
STATE_GAIN = 1.3
NETWORK_GAIN = 0.5
SHARE_OF_TIME_ON = 0.35
SEGMENT_SECONDS = (40, 80)
BOLD_BAND_HZ = (0.01, 0.1)
HUBS = slice(-4, None)


@dataclass(frozen=True)
class SimulatedScan:
    series: Floats
    change_points: Ints
    active: Bools
    """Frames × planted states: which are on."""


def state_members(regions: int, seed: int) -> Floats:
    """States × regions: +1 or −1 for the regions that move together in a state, else 0."""
    rng = random_stream(seed, "planted states")
    size, order = regions // 4, rng.permutation(regions)
    members = np.zeros((STATE_COUNT, regions))
    for state, row in enumerate(members):
        # Each state shares a few regions with the next.
        chosen = np.roll(order, -state * regions // STATE_COUNT)[:size]
        row[chosen] = np.where(np.arange(size) % 5 == 4, -1, 1)
    return members


def planted_states(regions: int, seed: int) -> Floats:
    """States × edges: the connectivity that each planted state adds."""
    rows, columns = np.triu_indices(regions, 1)
    members = state_members(regions, seed)
    return members[:, rows] * members[:, columns]


def simulate_scan(scan: Scan, settings: SimulationSettings, seed: int) -> SimulatedScan:
    assert scan.source.tr is not None
    frames, regions, tr = settings.frames, settings.regions, scan.source.tr
    rng = random_stream(seed, "simulated series", scan.name)
    members = state_members(regions, seed)
    networks = np.eye(NETWORK_COUNT)[:, np.arange(regions) * NETWORK_COUNT // regions]
    gain = STATE_GAIN * rng.lognormal(sigma=0.08)
    match scan.group:
        case "patient":
            gain *= 1 - 0.45 * settings.effect
        case "patient_2":
            members[0] *= 1 + settings.effect
        case "patient_3":
            networks[:, HUBS] += 2.5 * settings.effect
        case "patient_4":
            members[1, np.flatnonzero(members[1] == 0)[:4]] = settings.effect

    ends = np.cumsum(rng.uniform(*SEGMENT_SECONDS, frames) / tr).astype(int)
    segment = np.searchsorted(ends, np.arange(frames), side="right")
    active = (rng.random((frames, STATE_COUNT)) < SHARE_OF_TIME_ON)[segment]
    series = (
        gain * (active * bold_noise(frames, STATE_COUNT, tr, rng)) @ members
        + NETWORK_GAIN * bold_noise(frames, NETWORK_COUNT, tr, rng) @ networks
        + bold_noise(frames, regions, tr, rng)
    )
    # A state should change correlations alone, and not make its regions louder while it is on.
    series /= np.sqrt(
        gain**2 * active @ members**2 + NETWORK_GAIN**2 * (networks**2).sum(axis=0) + 1
    )
    change_points = 1 + np.flatnonzero(np.diff(active, axis=0).any(axis=1))
    return SimulatedScan(series, change_points, active)


def bold_noise(frames: int, count: int, tr: float, rng: np.random.Generator) -> Floats:
    """Independent columns at unit SD, with their power in the band of resting-state BOLD."""
    hertz = np.fft.rfftfreq(frames, tr)
    low, high = BOLD_BAND_HZ
    amplitude = hertz / np.hypot(hertz, low) / np.sqrt(1 + (hertz / high) ** 4)
    spectrum = np.fft.rfft(rng.standard_normal((frames, count)), axis=0) * amplitude[:, None]
    noise = np.fft.irfft(spectrum, frames, axis=0)
    return noise / noise.std(axis=0)
