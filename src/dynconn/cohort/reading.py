"""Reading each scan's series into a batch, and surveying it for the cohort check."""

from collections.abc import Iterable, Iterator

from dynconn.cohort.inputs.files import UnreadableNow
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series import LayoutError, RegionSeries, read_series
from dynconn.cohort.survey import Survey, survey_series, write_surveys
from dynconn.core.job import Job
from dynconn.core.storage.batches import Fields
from dynconn.core.storage.names import file_stem
from dynconn.core.storage.series import pack_series
from dynconn.errors import InputError


def read_batch(job: Job) -> None:
    def read() -> Iterator[tuple[str, RegionSeries | InputError]]:
        for name, row in job.progress(job.sheet("source").items()):
            source = Source(**row["source"])
            if source.is_image or source.is_raw:
                extracted = job.results.location(f"timeseries/{file_stem(name)}.tsv")
                source = Source(str(extracted), layout="frames_by_regions", is_own=True)
            try:
                yield name, read_series(source, job.settings.layout)
            except (LayoutError, UnreadableNow):
                raise
            except InputError as error:
                yield name, error

    store_series(job, read())


def store_series(job: Job, scans: Iterable[tuple[str, RegionSeries | InputError]]) -> None:
    """Store the scans' series. For one that could not be read, the survey keeps the reason."""
    surveys: dict[str, Survey] = {}

    def readable() -> Iterator[tuple[str, Fields]]:
        for name, series in scans:
            if isinstance(series, InputError):
                surveys[name] = Survey(str(series))
                continue
            surveys[name] = survey_series(**vars(series))
            names = {"names": series.names} if series.names else {}
            yield name, pack_series(series.values) | names

    job.results.write_batch("series", job.batch, readable())
    write_surveys(job.results, job.batch, surveys)
