"""A scan's own maps, the voxel-wise tests, and states as images."""

import tempfile
from contextlib import suppress

import numpy as np

from dynconn.analyses.networks.voxels import SubjectMaps, compare_voxels
from dynconn.cohort.images.errors import UnusableScan
from dynconn.cohort.images.extraction import own_source
from dynconn.cohort.images.files import write_image
from dynconn.cohort.images.geometry import resample
from dynconn.cohort.images.networks import scan_networks, stored_networks
from dynconn.cohort.images.region_image import region_image
from dynconn.cohort.images.scan import ImageScan
from dynconn.core.job import Job
from dynconn.core.storage.names import file_stem
from dynconn.core.study import Study
from dynconn.errors import InputError
from dynconn.statistics.comparisons import Comparisons


def save_scan_maps(job: Job) -> None:
    networks, scan = stored_networks(job.results), _open_scan(job)
    maps, name = scan_networks(scan, networks).maps, f"networks/scans/{file_stem(job.scan)}"
    write_image(job.results, name, scan.image.geometry, maps, networks.names)


def collect_scan_maps(job: Job) -> None:
    networks, found = stored_networks(job.results), []
    # The cohort check excludes a scan that cannot be used, so no test will ask for its maps.
    with suppress(UnusableScan):
        scan = _open_scan(job)
        own, geometry = scan_networks(scan, networks).maps, scan.image.geometry
        maps = [resample(each, geometry, networks.geometry)[networks.mask] for each in own]
        found.append((job.scan, {"maps": maps}))
    job.results.write_batch("networks/scans", file_stem(job.scan), found)


def compare_scan_maps(job: Job) -> None:
    settings, results = job.settings, job.results
    networks, tested = stored_networks(results), _tested_networks(job)
    if not (draws := settings.statistics.permutations):
        raise InputError("`images.voxel_tests` needs `statistics.permutations` above 0.")
    frames = results.table("cohort/scans").set_index("scan")["frames"]
    # A longer scan has less noisy maps, so its length is a covariate here too.
    roster = job.roster.assign(windows_networks=frames * (1 - job.roster["missing_share"]))
    comparisons = Comparisons(roster, settings, "networks")
    scans = comparisons.roster.index
    with tempfile.TemporaryFile(dir=results.scratch) as file:
        shape = len(tested), len(scans), int(networks.mask.sum())
        values = np.memmap(file, np.float32, "w+", shape=shape)
        missing = set(scans)
        for scan, fields in job.progress(results.batches("networks/scans", set(scans))):
            values[:, scans.get_loc(scan)] = fields["maps"][[number - 1 for number in tested]]
            missing.remove(scan)
        if missing:
            raise InputError(f"Scan {min(missing)} is no image, so it has no maps to test.")
        subjects = SubjectMaps(values, tested, scans, networks.geometry, networks.mask)
        found = compare_voxels(
            comparisons, subjects, settings.images.cluster_p, draws, settings.seed
        )
    results.write_table("networks/voxel_tests", found.maps, refused=comparisons.refused)
    results.write_table("networks/clusters", found.clusters)
    names = [f"{row.network}: {row.contrast}" for row in found.maps.itertuples()] or ["no test"]
    for kind, inside in found.images.items():
        maps = np.zeros((len(names), networks.geometry.size), np.float32)
        maps[: len(inside), networks.mask] = inside
        write_image(results, f"networks/voxel_{kind}", networks.geometry, maps, names)


def save_states(job: Job) -> None:
    """The job's batch is the name of a method."""
    study, method = Study(job.results, job.settings), job.settings.method(job.batch)
    if (regions := region_image(study)) is None:
        raise InputError("To save states as an image, give these regions' atlas as `images.atlas`.")
    assert method.anatomy
    states = method.anatomy(study)
    model = method.read_model(study) if method.read_model else {}
    # A hidden Markov model's state has connections, but also each region's activity.
    values = model.get("activity", states.region_values)
    maps = regions.fill(values.astype(np.float32))
    write_image(
        job.results, f"networks/states/{method.name}", regions.geometry, maps, states.titles
    )


def _open_scan(job: Job) -> ImageScan:
    source = own_source(job)
    if not (source.is_image or source.fault):
        raise UnusableScan(f"{source.path} is no image, so it has no maps.")
    return ImageScan(source, job.settings.images, job.settings.cleaning)


def _tested_networks(job: Job) -> dict[int, str]:
    """Names by number. The cohort's table lists every network, in the order of the maps."""
    regions = job.results.table("cohort/regions").rename(lambda row: row + 1)
    included = regions["region"][regions["status"] == "included"].astype(str).to_dict()
    chosen = job.settings.images.voxel_tests
    if isinstance(chosen, bool):
        return included
    if absent := sorted(set(chosen) - included.keys()):
        raise InputError(
            f"`images.voxel_tests` lists {absent[0]}, which is not among the included networks of "
            "cohort/regions.tsv."
        )
    return {number: included[number] for number in sorted(set(chosen))}
