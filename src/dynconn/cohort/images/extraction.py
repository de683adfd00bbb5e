"""From each scan's files to its finished series, and to the table of their quality."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from dynconn.cohort.images.atlases import Atlas, read_atlas
from dynconn.cohort.images.errors import UnusableScan, blaming_the_scan
from dynconn.cohort.images.networks import Networks, scan_networks, stored_networks
from dynconn.cohort.images.preparation import Preparation
from dynconn.cohort.images.quality import ImageRecord, quality_table
from dynconn.cohort.images.scan import ImageScan
from dynconn.cohort.images.spectra import power_spectra
from dynconn.cohort.inputs.scan import Layout, Source
from dynconn.cohort.inputs.series import read_series
from dynconn.core.job import Job
from dynconn.core.settings.images import CleaningSettings, ImagesSettings
from dynconn.core.storage.names import file_stem
from dynconn.numerics.arrays import Floats


@dataclass(frozen=True)
class Extraction:
    series: Floats
    """Frames × regions; without rows if the record has a fault."""
    names: list[str]
    record: ImageRecord
    spectra: Floats | None = None
    """Networks × frequencies, from before the cleaning."""


def own_source(job: Job) -> Source:
    return Source(**job.sheet("source")[job.scan]["source"])


def extract_series(job: Job) -> None:
    settings, stem, source = job.settings, file_stem(job.scan), own_source(job)
    has_networks = source.is_image and settings.images.uses_ica
    networks = stored_networks(job.results) if has_networks else None
    layout = None if source.is_image else settings.layout
    found = extract(source, settings.images, settings.cleaning, layout, networks)
    series = pd.DataFrame(found.series, columns=found.names)
    job.results.write_table(f"timeseries/{stem}", series, **found.record.metadata)
    fields = {"record": asdict(found.record), "spectra": found.spectra, "tr": source.tr}
    job.results.write_batch("images", stem, [(job.scan, fields)])


def check_quality(job: Job) -> None:
    stored = job.results.batches("images")
    records = {scan: ImageRecord.from_fields(fields["record"]) for scan, fields in stored}
    job.results.write_table("cohort/quality", quality_table(records, job.settings.cleaning))


def extract(
    source: Source,
    images: ImagesSettings,
    cleaning: CleaningSettings,
    layout: Layout | None = None,
    networks: Networks | None = None,
) -> Extraction:
    """Take an image's series by the atlas or the ``networks``, or read a table's. Clean it if raw.

    A fault of this scan goes into the record. A fault of the settings raises ``InputError``.
    """
    regions: Atlas | Networks | None = None
    if source.is_image:
        regions = networks or read_atlas(str(images.atlas), images.labels)
    try:
        if regions is None:
            return _from_table(source, cleaning, layout)
        return _from_image(ImageScan(source, images, cleaning), regions)
    except UnusableScan as fault:
        names = regions.names if regions else []
        return Extraction(np.empty((0, len(names))), names, ImageRecord(str(fault)))


def _from_image(scan: ImageScan, regions: Atlas | Networks) -> Extraction:
    if isinstance(regions, Atlas):
        series, spectra = regions.region_means(scan), None
    else:
        series, tr = scan_networks(scan, regions).series, scan.source.tr
        spectra = power_spectra(series, tr) if tr else None
    return Extraction(scan.preparation.clean(series), regions.names, scan.record(), spectra)


def _from_table(source: Source, cleaning: CleaningSettings, layout: Layout | None) -> Extraction:
    with blaming_the_scan():
        table = read_series(source, layout)
    preparation = Preparation(source, len(table.values), cleaning)
    names = table.names or [str(number + 1) for number in range(table.values.shape[1])]
    series = preparation.clean(table.values[preparation.start :])
    return Extraction(series, names, preparation.record)
