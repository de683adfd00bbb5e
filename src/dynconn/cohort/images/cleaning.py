"""Cleaning of a raw series: despiking, low-pass filter, and one regression."""

import numpy as np

from dynconn.cohort.images.errors import UnusableScan
from dynconn.cohort.inputs.series.grid import varying
from dynconn.core.settings.images import CleaningSettings
from dynconn.numerics.arrays import Bools, Floats

SD_PER_MEDIAN_DEVIATION = 1.482602218505602
# Fewer independent values than this are too few for any correlation.
MIN_DEGREES_OF_FREEDOM = 5


def cutoff(settings: CleaningSettings, tr: float) -> float | None:
    """The filter's cut-off as a share of the Nyquist frequency; None if nothing lies above it."""
    if settings.low_pass is None or 2 * tr * settings.low_pass >= 1:
        return None
    return 2 * tr * settings.low_pass


def clean_series(
    series: Floats, regressors: Floats, censored: Bools, tr: float, settings: CleaningSettings
) -> Floats:
    """Clean frames × regions of its trend and of frames × regressors.

    Censored and missing frames keep their place in time as NaN, and reach neither the filter nor
    the fit. A constant region becomes NaN, since its rounding error would look like a signal.
    """
    alive = varying(np.where(np.isfinite(series), series, np.nan))
    kept = np.isfinite(series[:, alive]).all(axis=1) & ~censored
    design = design_matrix(regressors, settings.trend_degree)[kept]
    band = cutoff(settings, tr)
    if kept.sum() * (band or 1) < design.shape[1] + MIN_DEGREES_OF_FREEDOM:
        raise UnusableScan(too_few_frames(*design.shape))
    values = series[np.ix_(kept, alive)]
    if settings.despike is not None:
        values = _despiked(values, design[:, : settings.trend_degree + 1], settings.despike)
    if band is not None:
        # Unfiltered regressors would put the removed frequencies back.
        values = _low_passed(values, kept, band, settings.filter_order)
        design = _low_passed(design, kept, band, settings.filter_order)
    cleaned = np.full(series.shape, np.nan)
    cleaned[np.ix_(kept, alive)] = _residuals(values, design)
    return cleaned


def too_few_frames(frames: int, regressors: int) -> str:
    return (
        f"Its {frames} usable frames are too few to remove {regressors} regressors. "
        "Ask for fewer regressors or less censoring under `cleaning`."
    )


def design_matrix(regressors: Floats, trend_degree: int) -> Floats:
    """Frames × the polynomial trends, followed by the regressors that vary, standardised."""
    trends = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(regressors)), trend_degree)
    varying = regressors[:, np.ptp(regressors, axis=0) > 0]
    return np.hstack([trends, (varying - varying.mean(axis=0)) / varying.std(axis=0)])


def _residuals(values: Floats, design: Floats) -> Floats:
    return values - design @ np.linalg.lstsq(design, values, rcond=1e-10)[0]


def _despiked(values: Floats, trends: Floats, limit: float) -> Floats:
    deviations = _residuals(values, trends)
    # A large spike pulls the fitted trend towards it, and the median undoes that.
    deviations -= np.median(deviations, axis=0)
    reach = limit * SD_PER_MEDIAN_DEVIATION * np.median(np.abs(deviations), axis=0)
    return values - deviations + np.clip(deviations, -reach, reach)


def _low_passed(values: Floats, kept: Bools, band: float, order: int) -> Floats:
    """Filter the kept frames, with straight lines across the gaps between them."""
    from scipy import signal

    times = np.arange(len(kept))
    bridged = np.empty((len(kept), values.shape[1]))
    for column, known in zip(bridged.T, values.T, strict=True):
        column[:] = np.interp(times, times[kept], known)
    sections = signal.butter(order, band, output="sos")
    padding = min(3 * (order + 1), len(kept) - 1)
    return signal.sosfiltfilt(sections, bridged, axis=0, padlen=padding)[kept]
