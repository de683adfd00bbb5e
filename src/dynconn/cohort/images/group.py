"""What ICA shares across the cohort: one grid, one mask, and the networks."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from dynconn.cohort.images.atlases import read_template
from dynconn.cohort.images.geometry import Geometry, commonest, resample
from dynconn.cohort.images.masks import Mask
from dynconn.cohort.images.networks import Networks
from dynconn.core.settings.images import ImagesSettings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.ica.group import GroupComponents, group_ica
from dynconn.numerics.seeding import random_stream

#: The cohort's mask is the voxels that are brain in at least this share of the scans.
MASK_AGREEMENT = 0.9
#: A scan with less than this share of the usual brain is misplaced or cut, and is not counted.
USUAL_COVERAGE = 0.9


def cohort_coverage(coverages: Callable[[], Iterable[Mask]]) -> Mask:
    """The geometry that most scans have, and on it the voxels that nearly all of them cover.

    Each call of ``coverages`` streams the scans afresh.
    """
    geometry = commonest(each.geometry for each in coverages())

    def shared(needed: Bools, agreement: float) -> Bools:
        counts, scans = np.zeros(geometry.size, np.int32), 0
        for each in coverages():
            brain = each.on(geometry)
            if np.count_nonzero(brain & needed) >= USUAL_COVERAGE * np.count_nonzero(needed):
                counts += brain
                scans += 1
        return counts >= agreement * scans if scans else needed

    usual = shared(np.zeros(geometry.size, bool), 0.5)
    mask = shared(usual, MASK_AGREEMENT)
    if not mask.any():
        raise InputError("The scans' brains do not overlap. Normalise them all to one space.")
    return Mask.of(mask, geometry, any(each.is_outlined for each in coverages()))


def template_networks(cohort: Mask, settings: ImagesSettings) -> Networks:
    """``images.template`` on the cohort's grid."""
    template = read_template(str(settings.template), settings.labels)
    template.check_fits(cohort.geometry, settings.min_overlap)
    maps = template.maps(cohort.geometry).astype(np.float32)
    # In demeaned images the background may vary too, and only the template shows the brain.
    mask = cohort.voxels if cohort.is_outlined else cohort.voxels & maps.any(axis=0)
    if not mask.any():
        raise InputError(f"{settings.template} is empty where the scans have their brain.")
    return Networks(cohort.geometry, mask, maps, template.names)


def group_networks(
    cohort: Mask,
    reduced: Callable[[str], tuple[Mask, Floats]],
    subjects: Mapping[str, str],
    settings: ImagesSettings,
    seed: int,
) -> tuple[Networks, GroupComponents]:
    """Group ICA of the scans that ``subjects`` lists, each with its subject."""
    assert settings.components
    geometry, mask = cohort.geometry, cohort.voxels
    scans = (
        (half, _in_mask(*reduced(name), geometry, mask))
        for half, name in _shuffled_halves(subjects, seed)
    )
    found = group_ica(scans, settings.components, settings.restarts, seed)
    maps = np.zeros((settings.components, geometry.size), np.float32)
    maps[:, mask] = found.maps
    return Networks(geometry, mask, maps, [str(n + 1) for n in range(len(maps))]), found


def _shuffled_halves(subjects: Mapping[str, str], seed: int) -> list[tuple[int, str]]:
    """A subject's scans share a half. The order is random, so that no site comes first or last."""
    people = random_stream(seed, "halves").permutation(sorted(set(subjects.values()))).tolist()
    place = {person: at for at, person in enumerate(people)}
    names = sorted(subjects, key=lambda name: (place[subjects[name]], name))
    return [(place[subjects[name]] % 2, name) for name in names]


def _in_mask(coverage: Mask, rows: Floats, geometry: Geometry, mask: Bools) -> Floats:
    """A scan's rows at the cohort's voxels, with zero where it has no brain."""
    brain = coverage.voxels
    if coverage.geometry.key == geometry.key:
        columns = np.cumsum(brain)[mask] - 1
        return rows.take(columns, axis=1).astype(np.float32) * brain[mask]
    volumes = np.zeros((len(rows), coverage.geometry.size), np.float32)
    volumes[:, brain] = rows
    return np.array([resample(each, coverage.geometry, geometry)[mask] for each in volumes])
