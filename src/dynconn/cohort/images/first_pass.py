"""The first pass over a scan, before ICA: where its brain is, and its reduced data."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.images.masks import Mask
from dynconn.cohort.images.quality import ImageRecord
from dynconn.cohort.images.scan import ImageScan
from dynconn.cohort.inputs.scan import Source
from dynconn.core.settings.images import CleaningSettings, ImagesSettings
from dynconn.numerics.arrays import Bools, Floats
from dynconn.numerics.ica.group import reduce_scan


@dataclass(frozen=True)
class FirstPass:
    record: ImageRecord
    coverage: Mask | None = None
    """Where it has brain. None if the record has a fault."""
    reduced: Floats | None = None
    """For the group ICA: the leading directions × the scan's brain voxels."""


def first_pass(source: Source, images: ImagesSettings, cleaning: CleaningSettings) -> FirstPass:
    """A fault of this scan goes into the record. One of the settings raises ``InputError``."""
    try:
        scan, reduced = ImageScan(source, images, cleaning), None
        if images.components:
            reduced, brain = _reduce(scan, images.components)
        else:
            deque(scan.frames(), maxlen=0)
            brain = scan.brain() & scan.complete
    except UnusableScan as fault:
        return FirstPass(ImageRecord(str(fault)))
    record = scan.record()
    is_outlined = scan.given_mask is not None or record.mask is not None
    return FirstPass(record, Mask.of(brain, scan.image.geometry, is_outlined), reduced)


def _reduce(scan: ImageScan, components: int) -> tuple[Floats, Bools]:
    data, held = scan.voxels(scan.given_mask, np.float32)
    brain = held & scan.brain()
    if not brain.any():
        raise UnusableScan(f"{scan.source.path} has no signal within its mask.")
    if not brain[held].all():
        data = data.compress(brain[held], axis=1)
    data -= data.mean(axis=0, dtype=float).astype(np.float32)
    if scan.source.is_raw:
        # Drift and motion would otherwise take up components that networks need.
        data = scan.preparation.residuals(data, scan.present)
    data -= data.mean(axis=1, keepdims=True)
    with blaming_the_scan():
        return reduce_scan(data, components).astype(np.float16), brain
