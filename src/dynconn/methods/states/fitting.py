"""The template: fitted to the cohort, or the one that the settings name."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dynconn.core.earlier import EarlierModel
from dynconn.core.job import Job
from dynconn.core.storage.names import HASH_BITS, hash_of
from dynconn.methods.states.courses import centred_windows
from dynconn.methods.states.passes import PASSES
from dynconn.methods.states.principal import Search
from dynconn.methods.states.settings import StatesSettings
from dynconn.methods.states.stored import MODEL_FIELDS, read_template
from dynconn.methods.states.template import fit_template, start_search
from dynconn.plugin import Floats, Model, ScanStream, Settings


def given_model(settings: Settings) -> EarlierModel:
    own = settings.of(StatesSettings)
    template = read_template(Path(str(own.template)))
    template.require_window(own.window_seconds, own.taper_seconds)
    return template.demands


def fit(scans: ScanStream, settings: Settings, search: Search | None = None) -> Model:
    own = settings.of(StatesSettings)
    if own.template:
        given = read_template(Path(own.template))
        known = given.sidecar.model_dump(exclude_none=True) if given.sidecar else {"quality": {}}
        return {"states": given.states} | {key: known[key] for key in MODEL_FIELDS if key in known}
    if search is None:
        edges = math.comb(next(iter(scans())).values.shape[1], 2)
        search = start_search(edges, own.count, settings.seed)

    def stream() -> Iterator[Floats]:
        return (centred_windows(scan, own) for scan in scans())

    fitted = fit_template(search, stream, own.restarts, settings.seed)
    quality = {
        "explained_variance": fitted.explained_variance,
        "stability": fitted.agreement.mean(axis=0),
        "lowest_agreement": fitted.agreement.min(axis=0),
    }
    return {"states": fitted.states, "quality": quality}


def fit_after_passes(job: Job) -> Model:
    """``fit``, going on from the passes that other jobs have made, if they have made any."""
    return fit(job.scans, job.settings, _stored_search(job, PASSES))


def sum_part(number: int, job: Job) -> None:
    search, sums = _search_before(job, number), []
    if not search.is_settled:
        own = job.settings.of(StatesSettings)
        # Neighbours in the hash share a batch, so a part reads few of the batches.
        part, count = map(int, job.batch.split("of"))
        names = {s for s in job.selection.scans if hash_of(s) * count >> HASH_BITS == part - 1}
        scans = job.scans(only=names)
        image, total = search.sum_over(centred_windows(scan, own) for scan in scans)
        sums = [("sum", {"image": image.astype(np.float32), "total": total})]
    job.results.write_batch(f"states/pass_{number}", job.batch, sums)


def add_parts(number: int, job: Job) -> None:
    search = _search_before(job, number)
    if not search.is_settled:
        image, total = np.zeros(()), 0.0
        for _, part in job.results.batches(f"states/pass_{number}"):
            image, total = image + part["image"].astype(float), total + part["total"]
        search = search.after_pass(image, total)
    job.results.write_batch(f"states/search_{number}", "search", [("search", vars(search))])


def _stored_search(job: Job, passes: int) -> Search | None:
    stored = dict(job.results.batches(f"states/search_{passes}"))
    return Search(**stored["search"]) if stored else None


def _search_before(job: Job, number: int) -> Search:
    count, edges = job.settings.of(StatesSettings).count, job.selection.edge_count
    return _stored_search(job, number - 1) or start_search(edges, count, job.settings.seed)
