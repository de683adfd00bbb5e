"""What can be done to a stationary scan: artefacts, which leave connectivity alone, and switching.

Each function takes a z-scored stationary scan at a TR of 2 s, a second one of someone else, and a
random generator.
"""

import numpy as np
from scipy import signal, stats
from scipy.interpolate import CubicSpline
from scipy.ndimage import convolve1d, gaussian_filter1d

TR = 2.0
BAND = signal.butter(2, (0.01, 0.1), "bandpass", fs=1 / TR, output="sos")


def band_passed(series):
    return signal.sosfiltfilt(BAND, series, axis=0)


def seconds(scan):
    return TR * np.arange(len(scan))[:, None]


def smooth_noise(rng, shape, sigma_seconds):
    noise = gaussian_filter1d(rng.normal(size=shape), sigma_seconds / TR, axis=0)
    return noise / noise.std(axis=0)


def blocks(scan, rng, length_seconds=60):
    """Frames × 1: on and off in turn, from a random phase."""
    return (seconds(scan) / length_seconds + rng.uniform(0, 2)).astype(int) % 2 == 1


def episodes(scan, rng, count, length_seconds):
    """Frames × 1: on in so many stretches at random times."""
    starts = rng.uniform(0, TR * len(scan) - length_seconds, count)
    since = seconds(scan) - starts
    return ((since >= 0) & (since < length_seconds)).any(axis=1, keepdims=True)


def some_regions(scan, rng, share):
    return rng.permutation(scan.shape[1]) < share * scan.shape[1]


def spikes(scan, other, rng, size=6):
    added = np.zeros_like(scan)
    added[rng.choice(len(scan), 3, replace=False)] = size * rng.normal(size=(3, scan.shape[1]))
    return scan + band_passed(added)


def gain(scan, other, rng, size=0.35):
    return band_passed(scan * np.exp(size * smooth_noise(rng, (len(scan), 1), 3)))


def transient(scan, other, rng, size=5, signs=(-1, 1)):
    return scan + size * np.exp(-seconds(scan) / 3) * rng.choice(signs, scan.shape[1])


def drift(scan, other, rng, size=1):
    return scan + size * np.linspace(-1, 1, len(scan))[:, None] * rng.choice((-1, 1), scan.shape[1])


def global_bursts(scan, other, rng, size=0.75):
    return scan + size * episodes(scan, rng, 2, 30) * smooth_noise(rng, (len(scan), 1), 2)


def louder_regions(scan, other, rng, size=2):
    is_louder = (seconds(scan) >= TR * len(scan) / 2) & some_regions(scan, rng, 0.5)
    return scan * np.where(is_louder, size, 1)


def shifted_baseline(scan, other, rng, size=1.5):
    return scan + size * episodes(scan, rng, 1, 100) * rng.normal(size=scan.shape[1])


def slower_stretches(scan, other, rng):
    slow = gaussian_filter1d(scan, 2, axis=0)
    return np.where(blocks(scan, rng), slow / slow.std(axis=0), scan)


def two_matrices(scan, other, rng):
    return np.where(blocks(scan, rng), other, scan)


def flipped_regions(scan, other, rng):
    return np.where(blocks(scan, rng) & some_regions(scan, rng, 0.5), -scan, scan)


def coupled_network(scan, other, rng, share=0.6):
    """A quarter of the regions share one signal in every other block, at the same variance."""
    members = np.arange(scan.shape[1]) < scan.shape[1] / 4
    weight = share * (blocks(scan, rng) & members)
    return np.sqrt(1 - weight) * scan + np.sqrt(weight) * other[:, :1]


def heavy_tails(scan, other, rng):
    return scan / np.sqrt(rng.chisquare(5, (len(scan), 1)) / 3)


def interpolated_frames(scan, other, rng, count=5, length_seconds=12):
    kept = np.flatnonzero(~episodes(scan, rng, count, length_seconds))
    return np.column_stack([np.interp(np.arange(len(scan)), kept, x[kept]) for x in scan.T])


def dropouts(scan, other, rng):
    return scan - 3 * (episodes(scan, rng, 2, 8) & some_regions(scan, rng, 0.3))


def noise_bursts(scan, other, rng, size=1):
    return scan + size * episodes(scan, rng, 3, 20) * rng.normal(size=scan.shape)


def curved_drift(scan, other, rng):
    return scan + 3 * np.linspace(-1, 1, len(scan))[:, None] ** 2 * rng.normal(size=scan.shape[1])


def fading(scan, other, rng):
    return scan * np.geomspace(2, 0.5, len(scan))[:, None]


def deep_breaths(scan, other, rng):
    return scan - 1.5 * gaussian_filter1d(1.0 * episodes(scan, rng, 3, 10), 2, axis=0)


def other_matrix(scan, other, rng):
    return rng.permutation(scan, axis=1)


def other_spectrum(scan, other, rng):
    return band_passed(scan)


def gradual_turns(scan, other, rng):
    angle = np.pi * (seconds(scan) / 150 + rng.random())
    return np.cos(angle) * scan + np.sin(angle) * other


def three_states(scan, other, rng):
    """Visits of about a minute to three orders of the regions, band-passed after the switching."""
    visit = np.cumsum(rng.random(len(scan)) < TR / 60)
    state = np.cumsum(rng.integers(1, 3, len(scan)))[visit] % 3
    orders = np.array([rng.permutation(scan.shape[1]) for _ in range(3)])
    return band_passed(np.take_along_axis(scan, orders[state], axis=1))


def one_switch(scan, other, rng):
    return np.where(seconds(scan) < TR * len(scan) * rng.uniform(0.35, 0.65), scan, other)


def local_spikes(scan, other, rng):
    return scan + 8 * (episodes(scan, rng, 4, TR) & some_regions(scan, rng, 0.1))


def clipping(scan, other, rng):
    return scan.clip(-1.2, 1.2)


def regional_gains(scan, other, rng):
    return scan * np.exp(0.6 * smooth_noise(rng, scan.shape, 6))


def jolt(scan, other, rng):
    since = seconds(scan) - rng.uniform(30, TR * len(scan) - 60)
    return scan + 3 * (since > 0) * np.exp(-abs(since) / 15) * rng.normal(size=scan.shape[1])


def changing_modules(scan, other, rng):
    """Six modules, whose members are dealt anew in every other block of 80 s."""
    modules = np.arange(scan.shape[1]) % 6
    dealt = np.where(blocks(scan, rng, 80), modules, rng.permutation(modules))
    return (scan + np.take_along_axis(other[:, ::9], dealt, axis=1)) / 2**0.5


def soft_switches(scan, other, rng):
    angle = np.pi / 2 * gaussian_filter1d(1.0 * blocks(scan, rng, 90), 4 / TR, axis=0)
    return np.cos(angle) * scan + np.sin(angle) * rng.permutation(other, axis=1)


def brief_visits(scan, other, rng):
    return np.where(episodes(scan, rng, 3, 40), rng.permutation(scan, axis=1), scan)


def breathing_gain(scan, other, rng):
    return scan * (1 + 0.7 * np.sin(2 * np.pi * (seconds(scan) / 25 + rng.random())))


def frozen_frames(scan, other, rng):
    """Three stretches of 6 s repeat the frame before them."""
    frames = np.arange(len(scan))
    return scan[np.maximum.accumulate(np.where(episodes(scan, rng, 3, 6)[:, 0], 0, frames))]


def zeroed_then_filtered(scan, other, rng):
    return band_passed(scan * ~episodes(scan, rng, 5, 12))


def skewed(scan, other, rng):
    return np.exp(0.5 * scan)


def joined_runs(scan, other, rng):
    """From halfway on, each region has another offset and scale."""
    offset, log_scale = rng.normal(size=(2, scan.shape[1]))
    is_second = seconds(scan) >= TR * len(scan) / 2
    return np.where(is_second, 2 * offset + np.exp(0.4 * log_scale) * scan, scan)


def head_nods(scan, other, rng):
    """Six dips of 5 SD with one spatial pattern, each with a rebound in the next frame."""
    dips = np.diff(1.0 * episodes(scan, rng, 6, TR), axis=0, prepend=0)
    return scan - 5 * dips * rng.normal(size=scan.shape[1])


def markov_modules(scan, other, rng):
    """Three sets of five modules with half the variance, in visits of 50 s on average."""
    visit = np.cumsum(rng.random(len(scan)) < TR / 50)
    state = np.cumsum(rng.integers(1, 3, len(scan)))[visit] % 3
    modules = rng.integers(5, size=(3, scan.shape[1]))
    return (scan + np.take_along_axis(other[:, ::11], modules[state], axis=1)) / 2**0.5


def allies_and_rivals(scan, other, rng):
    """Two networks of 16 regions go together and against each other in turn, for 70 s each."""
    loadings = np.zeros(scan.shape[1])
    loadings[:32] = np.resize([1, -1], 32)
    signs = np.where(blocks(scan, rng, 70) & (np.arange(scan.shape[1]) < 16), -1, 1)
    return (scan + signs * loadings * other[:, :1]) / np.sqrt(1 + loadings**2)


def integration(scan, other, rng):
    """The regions drift in and out of their own correlations, with a period of two minutes."""
    angle = np.pi * (seconds(scan) / 120 + rng.random())
    apart = np.column_stack([np.roll(x, rng.integers(len(scan))) for x in scan.T])
    return np.abs(np.cos(angle)) * scan + np.abs(np.sin(angle)) * apart


def flickering_regions(scan, other, rng):
    return scan * np.where(episodes(scan, rng, 6, 10) & some_regions(scan, rng, 1 / 3), 3, 1)


def splines_then_filtered(scan, other, rng):
    frames = np.arange(len(scan))
    kept = ~episodes(scan, rng, 4, 10)[:, 0] | (frames == 0) | (frames == frames[-1])
    return band_passed(CubicSpline(frames[kept], scan[kept])(frames))


def deleted_frames(scan, other, rng):
    return scan[~episodes(scan, rng, 5, 6)[:, 0]]


def oscillations(scan, other, rng):
    """Two bursts of 40 s, in which each region has its own frequency and phase."""
    hertz, phase = rng.uniform(0.1, 0.2, scan.shape[1]), rng.random(scan.shape[1])
    return scan + episodes(scan, rng, 2, 40) * np.sin(2 * np.pi * (hertz * seconds(scan) + phase))


def changing_allegiance(scan, other, rng):
    """Each region follows one of four signals. Half move to the next in every other 90 s."""
    angle = np.pi / 2 * gaussian_filter1d(1.0 * blocks(scan, rng, 90), 4 / TR, axis=0)
    angle = angle * some_regions(scan, rng, 0.5)
    own = np.arange(scan.shape[1]) % 4
    followed = np.cos(angle) * other[:, 13 * own] + np.sin(angle) * other[:, 13 * ((own + 1) % 4)]
    return (scan + followed) / 2**0.5


def waxing_modules(scan, other, rng):
    """Five modules hold from none to 80% of the variance, with a period of 150 s."""
    share = 0.8 * np.sin(np.pi * (seconds(scan) / 150 + rng.random())) ** 2
    signals = other[:, 11 * (np.arange(scan.shape[1]) % 5)]
    return np.sqrt(1 - share) * scan + np.sqrt(share) * signals


def uneven_bursts(scan, other, rng):
    """Two global bursts, which reach some regions seven times as strongly as others."""
    burst = episodes(scan, rng, 2, 30) * smooth_noise(rng, (len(scan), 1), 2)
    return scan + burst * rng.uniform(0.2, 1.4, scan.shape[1])


def whole_brain_coupling(scan, other, rng, share=0.4):
    """All regions share one signal in every other block, at the same variance."""
    weight = share * blocks(scan, rng)
    return np.sqrt(1 - weight) * scan + np.sqrt(weight) * other[:, :1]


def travelling_waves(scan, other, rng):
    """Three bursts of a global signal, which reaches the regions up to 8 s apart."""
    burst = (episodes(scan, rng, 3, 30) * smooth_noise(rng, (len(scan), 1), 2))[:, 0]
    return scan + np.column_stack([np.roll(burst, n) for n in rng.integers(5, size=scan.shape[1])])


def drowsiness(scan, other, rng):
    """A global signal that grows from nothing to 1 SD."""
    return scan + np.linspace(0, 1, len(scan))[:, None] * smooth_noise(rng, (len(scan), 1), 2)


def regressed_bursts(scan, other, rng):
    """What global signal regression leaves of uneven bursts."""
    scan = uneven_bursts(scan, other, rng)
    mean = scan.mean(axis=1, keepdims=True)
    return scan - mean @ np.linalg.lstsq(mean, scan)[0]


def local_motion(scan, other, rng):
    """Four stretches of noise that neighbouring regions share, band-passed."""
    noise = gaussian_filter1d(rng.normal(size=scan.shape), 3, axis=1)
    return scan + band_passed(2 * episodes(scan, rng, 4, 10) * noise / noise.std())


def haemodynamic_states(scan, other, rng):
    """Neural signals switch between three modules and none, and are seen through blood flow."""
    weight = 0.8 * blocks(scan, rng, 75)
    shared = rng.normal(size=(len(scan), 3))[:, np.arange(scan.shape[1]) % 3]
    neural = np.sqrt(1 - weight) * rng.normal(size=scan.shape) + np.sqrt(weight) * shared
    lags = np.arange(0, 32, TR)
    response = stats.gamma.pdf(lags, 6) - stats.gamma.pdf(lags, 16) / 6
    seen = convolve1d(neural, response, axis=0, mode="wrap")
    return 0.5 * scan + 0.75**0.5 * seen / seen.std(axis=0)


def rotating_networks(scan, other, rng):
    """One of three networks is coupled at a time, each for a minute."""
    turn = (seconds(scan) / 60 + rng.uniform(0, 3)).astype(int) % 3
    weight = gaussian_filter1d(0.7 * (turn == np.arange(scan.shape[1]) % 3), 3 / TR, axis=0)
    return np.sqrt(1 - weight) * scan + np.sqrt(weight) * other[:, :1]


def opposed_halves(scan, other, rng):
    """Half the regions go against the others for a minute in every three."""
    is_on = (seconds(scan) / 60 + rng.uniform(0, 3)) % 3 < 1
    weight = gaussian_filter1d(0.7 * is_on, 3 / TR, axis=0)
    signs = np.resize([1, -1], scan.shape[1])
    return np.sqrt(1 - weight) * scan + np.sqrt(weight) * signs * other[:, :1]


def jumping_baselines(scan, other, rng):
    """A fifth of the regions jump together between two levels, 3 SD apart."""
    level = np.cumsum(rng.random((len(scan), 1)) < TR / 60, axis=0) % 2
    return scan + 3 * level * some_regions(scan, rng, 0.2)


def aliased_pulse(scan, other, rng):
    """In two stretches, a third of the regions share a wave of 0.08 Hz."""
    wave = 2 * np.sin(2 * np.pi * (0.08 * seconds(scan) + rng.random()))
    return scan + wave * (episodes(scan, rng, 2, 50) & some_regions(scan, rng, 1 / 3))


def spin_history(scan, other, rng):
    """After each of five jerks, every other region dips for three frames."""
    dips = episodes(scan, rng, 5, 3 * TR) & (np.arange(scan.shape[1]) % 2 == 0)
    return scan - 3 * band_passed(1.0 * dips)


def ringing(scan, other, rng):
    """Two global spikes, spread over the scan by a filter with sharp edges."""
    spectrum = np.fft.rfft(10.0 * episodes(scan, rng, 2, TR), axis=0)
    spectrum[np.fft.rfftfreq(len(scan), TR) > 0.08] = 0
    return scan + np.fft.irfft(spectrum, len(scan), axis=0)


def factor_states(scan, other, rng):
    """Four states with two random factors each, in visits of a minute."""
    loadings = rng.normal(size=(4, scan.shape[1], 2))
    state = (seconds(scan)[:, 0] / 60 + rng.uniform(0, 4)).astype(int) % 4
    blended = gaussian_filter1d(loadings[state], 3 / TR, axis=0)
    blended /= np.linalg.norm(blended, axis=2, keepdims=True)
    return 0.3**0.5 * scan + 0.7**0.5 * np.einsum("trf,tf->tr", blended, other[:, [0, 26]])


def merging_networks(scan, other, rng):
    """Two networks have a signal each, and the same one in every other 80 s."""
    is_second = np.arange(scan.shape[1]) % 2 == 1
    followed = np.where(is_second & blocks(scan, rng, 80), other[:, [26]], other[:, [0]])
    return 0.4**0.5 * scan + 0.6**0.5 * followed


def dissolving_modules(scan, other, rng):
    """Four modules with 70% of the variance dissolve for two minutes."""
    weight = gaussian_filter1d(0.7 * ~episodes(scan, rng, 1, 120), 5 / TR, axis=0)
    signals = other[:, 13 * (np.arange(scan.shape[1]) % 4)]
    return np.sqrt(1 - weight) * scan + np.sqrt(weight) * signals


def swallowing(scan, other, rng):
    """Six brief swings of 4 SD, each in another quarter of the regions, band-passed."""
    swings = [episodes(scan, rng, 1, 2 * TR) & some_regions(scan, rng, 0.25) for _ in range(6)]
    return scan + 4 * band_passed(np.sum(swings, axis=0))


def waking_up(scan, other, rng):
    """Slow global waves of 1 SD, in the first two minutes only."""
    return scan + (seconds(scan) < 120) * smooth_noise(rng, (len(scan), 1), 5)


def rising_noise(scan, other, rng):
    return scan + np.linspace(0, 0.6, len(scan))[:, None] * rng.normal(size=scan.shape)


def averaged_neighbours(scan, other, rng):
    """Every twelfth frame, at random, is replaced by the mean of its neighbours."""
    means = (np.roll(scan, 1, axis=0) + np.roll(scan, -1, axis=0)) / 2
    return np.where(rng.random((len(scan), 1)) < 1 / 12, means, scan)


def splitting_modules(scan, other, rng):
    """Three modules split into six in every other 70 s."""
    modules = np.arange(scan.shape[1]) % np.where(blocks(scan, rng, 70), 6, 3)
    return 0.3**0.5 * scan + 0.7**0.5 * np.take_along_axis(other[:, ::9], modules, axis=1)


def swinging_loadings(scan, other, rng):
    """The regions follow two signals, and half of them turn smoothly from one to the other."""
    turn = np.pi * (seconds(scan) / 100 + rng.random()) * some_regions(scan, rng, 0.5)
    followed = np.cos(turn) * other[:, [0]] + np.sin(turn) * other[:, [26]]
    return 0.35**0.5 * scan + 0.65**0.5 * followed


def sticky_patterns(scan, other, rng):
    """Visits of a minute on average to three patterns of signs, each with 60% of the variance."""
    state = np.cumsum(rng.random(len(scan)) < TR / 60) % 3
    signs = rng.choice((-1, 1), (3, scan.shape[1]))
    return 0.4**0.5 * scan + 0.6**0.5 * signs[state] * other[:, :1]
