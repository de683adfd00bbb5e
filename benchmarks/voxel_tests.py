"""How often the voxel-wise tests find a cluster where there is no effect, and a planted one.

    python benchmarks/voxel_tests.py [--studies 500]

The real maps are the NeuroMark maps of the 12 scans in the data folder, split at random. The others
are smooth noise with heavy tails, in which each person's visits share a part.
"""

import argparse

import numpy as np
from scipy import ndimage
from timing import DATA, show

from dynconn.analyses.networks.voxels import SubjectMaps, compare_voxels
from dynconn.cohort.images.first_pass import first_pass
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.group import cohort_coverage, template_networks
from dynconn.cohort.images.networks import scan_networks
from dynconn.cohort.images.scan import ImageScan
from dynconn.cohort.inputs.scan import Source
from dynconn.core.settings.images import CleaningSettings, ImagesSettings

# isort: split
from rosters import make_roster, study_of, with_visits

GRID = VoxelGrid((10, 10, 8), np.diag([3.0, 3, 3, 1]))
DRAWS = 199
NO_COVARIATES = {"site": None, "age": np.nan, "sex": None, "mean_fd": np.nan, "windows_states": 99}


def designs():
    """Each design's comparisons, and the SD of each scan's noise."""
    people = make_roster(30)
    even = people.assign(**NO_COVARIATES, group=["control", "patient"] * 15)
    three = make_roster(45).assign(group=["control", "a", "b"] * 15)
    visits = with_visits(make_roster(16).assign(group=None), missing=0.1)
    yield "two groups, with covariates", study_of(people), 1
    yield "the smaller group is noisier", study_of(people), 1 + (people["group"] == "patient")
    yield "one of two equal groups is noisier", study_of(even), 1 + (even["group"] == "patient")
    yield "three groups", study_of(three), 1
    yield "slope on age", study_of(people, variable="age"), people["age"] / 40
    yield "two visits, some missing", study_of(visits, variable="visit"), 1


def simulated(comparisons, spread, rng):
    def noise(count):
        white = rng.normal(size=(2, count, *GRID.shape))
        smooth = ndimage.gaussian_filter(white, 1, axes=(2, 3, 4)).reshape(2, count, -1)
        return smooth * rng.lognormal(0, 0.25, smooth.shape) / smooth.std()

    people, scans = comparisons.roster["subject"].factorize()[0], comparisons.roster.index
    values = noise(len(scans)) * np.reshape(spread, (-1, 1)) + noise(people.max() + 1)[:, people]
    return SubjectMaps(values, {1: "a", 2: "b"}, scans, GRID, np.ones(GRID.size, bool))


def real_maps():
    images = ImagesSettings(template=str(DATA / "images/NeuroMark_lowres.nii"))
    sources = [Source(str(path), is_image=True) for path in sorted(DATA.glob("images/scans/*"))]
    coverages = [first_pass(each, images, CleaningSettings()).coverage for each in sources]
    networks = template_networks(cohort_coverage(lambda: coverages), images)
    scans = (ImageScan(each, images, CleaningSettings()) for each in sources)
    maps = [scan_networks(scan, networks).maps[:, networks.mask] for scan in scans]
    return networks, np.stack(maps, axis=1)


def findings(comparisons, maps, seed):
    """Whether the first contrast has a significant cluster, and whether a significant voxel."""
    found = compare_voxels(comparisons, maps, 0.001, DRAWS, seed)
    first = slice(len(maps.networks))
    return found.maps["clusters"][first].any(), found.images["logp"][first].max() > np.log10(20)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=500)
    seeds, rng, rates = range(parser.parse_args().studies), np.random.default_rng(0), {}
    for name, comparisons, spread in designs():
        comparisons.contrasts = comparisons.contrasts[:1]
        rates[name] = [findings(comparisons, simulated(comparisons, spread, rng), s) for s in seeds]

    networks, values = real_maps()
    halves = study_of(make_roster(12).assign(**NO_COVARIATES, group=["control", "patient"] * 6))
    real = rates["real maps, 6 against 6"] = []
    for seed in seeds:
        some = values[rng.choice(len(values), 2, replace=False)][:, rng.permutation(12)]
        where = networks.geometry, networks.mask
        maps = SubjectMaps(some, {1: "a", 2: "b"}, halves.roster.index, *where)
        real.append(findings(halves, maps, seed))

    groups, block = study_of(make_roster(60)), np.zeros(GRID.shape)
    block[3:7, 3:7, 2:6] = 1
    planted = rates["planted: 0.6 SD in 64 voxels, 60 people"] = []
    for seed in seeds[:100]:
        maps = simulated(groups, 1, rng)
        effect = 0.6 * maps.values.std() * block.ravel(order="F")
        maps.values[0, groups.roster["group"] == "patient"] += effect
        planted.append(findings(groups, maps, seed))

    rows = [
        {"design": name} | dict(zip(("cluster", "voxel"), 100 * np.mean(found, 0), strict=True))
        for name, found in rates.items()
    ]
    show("Studies with a finding, in percent", rows)


if __name__ == "__main__":
    main()
