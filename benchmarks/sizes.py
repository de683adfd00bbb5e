"""Every method on one scan, from a short one to HCP's sizes. Name methods to time only those."""

import sys

import numpy as np
from scipy import signal
from timing import cpu_seconds, show

from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings

NETWORKS = 15
#: Frames, regions and TR.
SIZES = ((150, 53, 2.0), (490, 100, 0.735), (1200, 400, 0.72), (4800, 100, 0.72))
SETTINGS = Settings(**{name: {"restarts": 2} for name in ("states", "hmm", "caps", "leida")})


def made_up_scan(name, frames, regions, tr):
    """Autocorrelated networks in noise."""
    maps = np.random.default_rng(0).laplace(size=(NETWORKS, regions))
    rng = np.random.default_rng(name + 1)
    series = rng.standard_normal((frames, NETWORKS)) @ maps / 4 + rng.normal(size=(frames, regions))
    series = np.ascontiguousarray(signal.lfilter([1], [1, -0.7], series, axis=0))
    return ScanSeries(str(name), series, tr, 0.8, [None] * regions)


def seconds_a_scan(method, frames, regions, tr):
    """Its model is fitted to two short scans, which is not timed."""
    short = [made_up_scan(name, 150, regions, tr) for name in range(2)]
    model = method.fit(lambda: short, SETTINGS) if method.fit else {}
    method.transform(short[0], model, SETTINGS)
    scan = made_up_scan(2, frames, regions, tr)
    return cpu_seconds(lambda: method.transform(scan, model, SETTINGS), 1 if frames > 500 else 3)[0]


if __name__ == "__main__":
    rows = [
        {"method": name}
        | {
            f"{size[0]} × {size[1]}": 1e3 * seconds_a_scan(SETTINGS.method(name), *size)
            for size in SIZES
        }
        for name in sys.argv[1:] or SETTINGS.declared_methods
    ]
    show("CPU milliseconds a scan, by frames × regions", rows)
