"""The cohort's networks, and each scan's own maps and time courses by constrained ICA."""

from dataclasses import dataclass

import numpy as np

from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.images.geometry import Geometry, geometry_from, resample
from dynconn.cohort.images.scan import ImageScan
from dynconn.core.storage.results import Results
from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.ica.constrained import decompose


@dataclass(frozen=True)
class Networks:
    """A template's networks or the group ICA's, where most scans have their voxels."""

    geometry: Geometry
    mask: Bools
    """The voxels that ICA uses in every scan."""
    maps: Floats
    """Networks × all voxels. A template's may reach beyond the mask."""
    names: list[str]


def stored_networks(results: Results) -> Networks:
    ((_, fields),) = results.batches("networks/cohort", {"networks"})
    geometry = geometry_from(fields["geometry"])
    return Networks(geometry, fields["mask"], fields["maps"], fields["names"].tolist())


@dataclass(frozen=True)
class ScanNetworks:
    series: Floats
    """Frames × networks, with NaN for a network that the scan does not cover."""
    maps: Floats
    """Networks × the scan's voxels, in SDs; zero outside the mask, and for such a network."""


def scan_networks(scan: ImageScan, networks: Networks) -> ScanNetworks:
    onto, maps = scan.image.geometry, networks.maps
    if onto.key != networks.geometry.key:
        maps = np.array([resample(each, networks.geometry, onto) for each in maps])
    data, used = scan.voxels(resample(networks.mask, networks.geometry, onto), np.float64)
    scan.check_overlap(np.asarray(maps.any(axis=0)), scan.settings.template or "the cohort's mask")
    covered = _covered(maps, used, scan.settings.min_coverage)
    if not covered.any():
        raise UnusableScan(f"{scan.source.path} covers none of the networks.")
    data -= data.mean(axis=0)
    data -= data.mean(axis=1, keepdims=True)
    with blaming_the_scan():
        found = decompose(data, maps[np.ix_(covered, used)])
    series, own = np.full((len(data), len(maps)), np.nan), np.zeros(maps.shape, np.float32)
    series[:, covered], own[np.ix_(covered, used)] = found.time_courses, found.sources
    return ScanNetworks(scan.in_time(series), own)


def _covered(maps: Floats, used: Bools, min_coverage: float) -> Bools:
    """Which networks have enough of their weight, and some contrast, in the used voxels."""
    covered = []
    for network in maps:
        weight = np.square(np.maximum(network, 0))
        has_weight = weight[used].sum() >= min_coverage * weight.sum()
        covered.append(has_weight and used.any() and np.ptp(network[used]) > 0)
    return np.array(covered)
