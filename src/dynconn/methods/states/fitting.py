"""The template: fitted to the cohort, or the one that the settings name."""

import math
from pathlib import Path

import numpy as np

from dynconn.core.earlier import EarlierModel
from dynconn.core.job import Job
from dynconn.core.storage.names import HASH_BITS, hash_of
from dynconn.errors import InputError
from dynconn.methods.states.courses import centred_windows
from dynconn.methods.states.passes import PASSES
from dynconn.methods.states.principal import Search, Stream
from dynconn.methods.states.settings import MOST_ROUNDS, StatesSettings
from dynconn.methods.states.stored import MODEL_FIELDS, read_template
from dynconn.numerics.ica.infomax import restarted_infomax
from dynconn.numerics.seeding import random_stream
from dynconn.plugin import Model, ScanStream, Settings

TOLERANCE = 1e-6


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

    return fit_template(
        search,
        lambda: (centred_windows(scan, own) for scan in scans()),
        own.restarts,
        settings.seed,
    )


def start_search(edges: int, count: int, seed: int) -> Search:
    if edges <= count:
        raise InputError(f"{edges} edges cannot hold {count} states. Lower `states.count`.")
    return Search.start(edges, count, random_stream(seed, "directions"))


def fit_template(search: Search, stream: Stream, restarts: int, seed: int) -> Model:
    """Infomax on the principal directions, whose ``search`` may have made some or all passes.

    The states have zero mean, unit SD and positive skew, and fall in explained variance.
    """
    directions, shares = search.finish(stream)
    white = directions * np.sqrt(directions.shape[1])
    starts = (random_stream(seed, "infomax", run) for run in range(MOST_ROUNDS * restarts))
    unmixing, agreement = restarted_infomax(white, starts, TOLERANCE, round_size=restarts)
    states, explained = unmixing @ white, shares @ np.linalg.inv(unmixing) ** 2
    order = np.argsort(-explained)
    states *= np.where((states**3).mean(axis=1) < 0, -1, 1)[:, None]
    states -= states.mean(axis=1, keepdims=True)
    quality = {
        "explained_variance": explained[order],
        "stability": agreement[:, order].mean(axis=0),
        "lowest_agreement": agreement[:, order].min(axis=0),
    }
    return {"states": (states / states.std(axis=1, keepdims=True))[order], "quality": quality}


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
