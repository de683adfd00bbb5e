"""Taking a scan's series from its image, and checking all scans' quality."""

import pandas as pd

from dynconn.cohort.images.extraction import extract
from dynconn.cohort.images.networks import stored_networks
from dynconn.cohort.images.quality import quality_table
from dynconn.cohort.images.record import ImageRecord
from dynconn.cohort.inputs.scan import Source
from dynconn.core.job import Job
from dynconn.core.storage.names import file_stem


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
    fields = found.record.to_fields() | {"spectra": found.spectra, "tr": source.tr}
    job.results.write_batch("images", stem, [(job.scan, fields)])


def check_quality(job: Job) -> None:
    stored = job.results.batches("images")
    records = {scan: ImageRecord.from_fields(fields) for scan, fields in stored}
    job.results.write_table("cohort/quality", quality_table(records, job.settings.cleaning))
