"""The steps from images to regional series. Like a declaration, this imports no NumPy."""

from collections.abc import Callable
from functools import partial

from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import JobSize, Outline, Step

with deferred_imports():
    from dynconn.cohort.images.extraction import check_quality, extract_series
    from dynconn.cohort.images.network_steps import (
        describe_networks,
        find_networks,
        make_mask,
        survey_image,
    )

#: The cohort's mask and maps, as the later steps load them.
NETWORKS = "work/networks/cohort/networks.zip"
FIT = "work/networks/cohort/fit.zip"


def has_networks(run: Outline) -> bool:
    """Whether ICA runs. If the scans are plain series, a template is only used for drawing."""
    images = run.settings.images
    has_images = (path.lower().endswith((".nii", ".nii.gz")) for path in run.images)
    return bool(images.components or (images.template and any(has_images)))


def is_cifti(run: Outline) -> bool:
    atlas = run.settings.images.atlas
    paths = [atlas] if atlas else run.images or [run.settings.images.template or ""]
    return any(p.lower().endswith((".dtseries.nii", ".dlabel.nii", ".dscalar.nii")) for p in paths)


def image_files(*names: str) -> dict[str, Callable[[Outline], bool]]:
    """Each image under both its endings, with the condition for writing that one."""
    volumes = {f"{name}.nii.gz": lambda run: not is_cifti(run) for name in names}
    return volumes | {f"{name}.dscalar.nii": is_cifti for name in names}


def scan_memory(size: JobSize) -> float:
    """An atlas is applied a frame at a time, but ICA holds the whole brain."""
    return 1000 + (8 * size.source_mb if size.settings.images.uses_ica else 0)


image_step = partial(Step, when=lambda run: run.images, prepares_series=True)
network_step = partial(Step, when=has_networks, prepares_series=True)
MAP_FILES = image_files("networks/maps", "networks/mask")
IMAGE_STEPS = (
    network_step(
        run=survey_image,
        about="Find a scan's brain and, for the group ICA, reduce its frames.",
        writes=("work/networks/coverage/{scan}.zip", "work/networks/reduced/{scan}.npy"),
        memory=scan_memory,
        minutes=lambda size: 30,
    ),
    network_step(
        run=make_mask,
        about="Make one mask for the cohort, from the scans that pass quality control.",
        reads=("work/networks/coverage/{scan}.zip",),
        writes=("work/networks/cohort/mask.zip",),
        memory=lambda size: 2000,
    ),
    network_step(
        run=find_networks,
        about="Find the cohort's networks by group ICA, or bring the template onto its grid.",
        reads=(
            "work/networks/cohort/mask.zip",
            "work/networks/coverage/{scan}.zip",
            "work/networks/reduced/{scan}.npy",
        ),
        writes=(NETWORKS, FIT, *MAP_FILES),
        writes_when=MAP_FILES,
        memory=lambda size: 1500 + 50 * (size.settings.images.components or 0),
        minutes=lambda size: 30 + 0.002 * size.input_mb,
    ),
    image_step(
        run=extract_series,
        about="Take a scan's regional series from its image, and clean them if they are raw.",
        reads=(NETWORKS,),
        writes=("timeseries/{scan}", "work/images/{scan}.zip"),
        memory=scan_memory,
        minutes=lambda size: 30,
    ),
    image_step(
        run=check_quality,
        about="Check each scan's motion and its mask against the limits.",
        reads=("work/images/{scan}.zip",),
        writes=("cohort/quality",),
    ),
    network_step(
        run=describe_networks,
        about="Give each network's peak, spectrum, grey matter and best match.",
        reads=(NETWORKS, FIT, "work/images/{scan}.zip", "cohort/quality"),
        writes=("networks/labels", "networks/spectra"),
        memory=lambda size: 2000,
    ),
)
