"""Each scan's edges in tangent space, for prediction and for the test of the static pattern."""

from collections.abc import Container, Iterator

import numpy as np

from dynconn.analyses.prediction import DISCOVERY_TANGENT, TANGENT, WHITENING
from dynconn.analyses.prediction.predictor import discovery_predictor
from dynconn.core.contract import Courses
from dynconn.core.job import Job
from dynconn.methods.static.courses import transform
from dynconn.methods.steps import courses_of
from dynconn.numerics import tangent
from dynconn.numerics.arrays import Floats

#: A larger cohort's tangent space is taken at the mean of at most this many of its scans.
SCANS_FOR_THE_MEAN = 2000


def find_reference(job: Job) -> None:
    names = job.roster.index
    some = set(names[:: 1 + (len(names) - 1) // SCANS_FOR_THE_MEAN])
    covariances = (_covariance(static) for _, static in _static(job, some))
    job.results.write_array(WHITENING, tangent.whitening_matrix(covariances))


def transform_tangent(job: Job) -> None:
    job.results.write_batch(TANGENT, job.batch, _edges(job, job.results.array(WHITENING)))


def transform_like_discovery(job: Job) -> None:
    predictor = discovery_predictor(job.settings)
    found = _edges(job, predictor.arrays["whitening"]) if predictor else ()
    job.results.write_batch(DISCOVERY_TANGENT, job.batch, found)


def _edges(job: Job, whitening: Floats) -> Iterator[tuple[str, Courses]]:
    """With the edges in Fisher's z too, if `static` has not stored them."""
    has_static = _has_static(job)
    for name, static in _static(job):
        # These scatter around 0, so half precision rounds them by less than 0.1% of their SD.
        found = tangent.tangent_edges(_covariance(static), whitening).astype(np.float16)
        yield name, {"tangent": found, "edges": None if has_static else static["edges"]}


def _static(job: Job, only: Container[str] | None = None) -> Iterator[tuple[str, Courses]]:
    """Static connectivity is prediction's baseline even if `static` is not among the analyses."""
    if _has_static(job):
        return job.progress(courses_of(job.results, "static", only))
    return ((scan.name, transform(scan, {}, job.settings)) for scan in job.scans(only))


def _has_static(job: Job) -> bool:
    return any(path.startswith("work/static/") for path in job.results.paths)


def _covariance(static: Courses) -> Floats:
    return tangent.shrunk_covariance(static["edges"], static["shrinkage"])
