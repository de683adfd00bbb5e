"""Where the regions of a ``Study`` lie in the brain."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dynconn.cohort.images.atlases import read_atlas, read_template
from dynconn.cohort.images.files import Image, stored_image, zero_filled
from dynconn.cohort.images.geometry import Geometry
from dynconn.cohort.inputs.labels import Label
from dynconn.cohort.naming import match_labels
from dynconn.core.study import Study
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats, Ints

#: A network is drawn where it reaches this share of its peak.
CORE_SHARE = 0.5


@dataclass(frozen=True)
class RegionImage:
    geometry: Geometry
    labelled: Bools
    """The voxels or vertices that belong to any region, even to an excluded one."""
    places: Ints
    """Each one's place among the included regions, or -1."""

    def fill(self, values: Floats) -> Floats:
        """From maps × regions to maps × voxels, with zero outside the included regions."""
        return np.pad(values, ((0, 0), (0, 1)))[:, self.places]


def region_image(study: Study) -> RegionImage | None:
    """None without an atlas or networks, or where the atlas is absent or has other regions."""
    images = study.settings.images
    try:
        if not images.atlas and (maps := stored_image(study, "networks/maps")):
            # The cohort's table lists every network, in the order of the maps.
            names = study.table("cohort/regions")["region"].astype(str).tolist()
            return _placed(study, maps, _strongest_network(study, maps, names), names)
        # Results may be opened on a machine that lacks the atlas.
        if images.atlas and Path(images.atlas).is_file():
            atlas = read_atlas(images.atlas, images.labels)
            return _placed(study, atlas.image, atlas.numbers, _as_in_results(study, atlas.names))
        if images.template and Path(images.template).is_file():
            template = read_template(images.template, images.labels)
            maps, names = template.image, _as_in_results(study, template.names)
            return _placed(study, maps, _strongest_network(study, maps, names), names)
    except InputError:
        pass
    return None


def _strongest_network(study: Study, image: Image, names: list[str]) -> Ints:
    """For each voxel, the included network that is nearest its own peak there, from 1, or 0."""
    included = set(study.regions["region"].astype(str))
    numbers, best = np.zeros(image.size, int), np.full(image.size, CORE_SHARE)
    for number, network in enumerate(map(zero_filled, image.frames()), 1):
        if names[number - 1] not in included:
            continue
        share = network / max(network.max(), np.finfo(network.dtype).tiny)
        numbers[share >= best] = number
        best = np.maximum(best, share)
    return numbers


def _as_in_results(study: Study, atlas_names: list[str]) -> list[str]:
    """Without labels, columns numbered 1, 2, 3 are the atlas's regions, whatever its values are."""
    columns = [str(name) for name in study.table("cohort/regions")["region"]]
    if study.settings.images.labels or not all(map(str.isdecimal, atlas_names)):
        numbered = columns == [str(n + 1) for n in range(len(atlas_names))]
        return columns if numbered else atlas_names
    found = match_labels(columns, [Label(int(name), name) for name in atlas_names], "the atlas")
    column_of = {label.name: name for name, label in zip(columns, found, strict=True) if label}
    return [column_of.get(name, "") for name in atlas_names]


def _placed(study: Study, image: Image, numbers: Ints, names: list[str]) -> RegionImage | None:
    place = {str(name): at for at, name in enumerate(study.regions["region"])}
    if place.keys().isdisjoint(names):
        return None
    places = np.array([-1, *(place.get(name, -1) for name in names)])
    return RegionImage(image.geometry, numbers > 0, places[numbers])
