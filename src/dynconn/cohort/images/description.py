"""What helps to tell networks from artefacts, and to name them."""

import numpy as np
import pandas as pd

from dynconn.cohort.images import mni
from dynconn.cohort.images.atlases import read_template
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.networks import Networks
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats

#: A network's core is where its map is this many SDs above its mean.
CORE_Z = 2
#: A component takes the domain of its best match if the two maps correlate at least so much.
DOMAIN_R = 0.4


def standard_maps(networks: Networks) -> Floats:
    """Networks × the mask's voxels, at zero mean and unit SD."""
    return _standardised(networks.maps[:, networks.mask])


def peaks(networks: Networks) -> pd.DataFrame:
    places = networks.geometry.positions(networks.mask).T
    highest = networks.maps[:, networks.mask].argmax(axis=1)
    return pd.DataFrame(places[highest].round(1), columns=["x", "y", "z"])


def grey_matter(networks: Networks) -> tuple[Floats, float | None]:
    """The mean probability of grey matter in each network's core, and in the whole mask.

    It is known only for volumes in MNI space.
    """
    geometry = networks.geometry
    if isinstance(geometry, VoxelGrid) and mni.lies_on_mni(geometry.positions(networks.mask)):
        grey = mni.sample("grey matter", geometry.positions(networks.mask))
        cores = standard_maps(networks) > CORE_Z
        sizes = np.where(cores.any(axis=1), cores.sum(axis=1), np.nan)
        return cores @ grey / sizes, float(grey.mean())
    return np.full(len(networks.maps), np.nan), None


def best_matches(networks: Networks, reference: str, labels: str | None) -> pd.DataFrame:
    """For each network, the reference's map that correlates most with it within the mask."""
    template = read_template(reference, labels)
    theirs = _standardised(template.maps(networks.geometry)[:, networks.mask])
    if not theirs.any():
        raise InputError(f"{reference} is empty where the scans lie. Give one in their space.")
    correlations = standard_maps(networks) @ theirs.T / theirs.shape[1]
    best, r = correlations.argmax(axis=1), correlations.max(axis=1)
    return pd.DataFrame(
        {
            "match": [template.names[at] for at in best],
            "match_r": r.astype(float),
            "match_domain": [template.domains[at] for at in best],
        }
    )


def _standardised(maps: Floats) -> Floats:
    spread = maps.std(axis=1, keepdims=True)
    return (maps - maps.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)
