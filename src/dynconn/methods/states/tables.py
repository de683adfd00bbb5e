"""The cohort's state measures as tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from dynconn.core.anatomy import shares_at_ends
from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import read_selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.core.storage.scan_tables import scan_table
from dynconn.core.storage.tables import numbered, stack_in_runs
from dynconn.methods.states.measures import (
    Thresholds,
    choose_thresholds,
    density_histogram,
    distances,
    occupancy,
    pair_shares,
    state_pairs,
    streamed_quantiles,
    summary_measures,
)
from dynconn.methods.states.meta_states import meta_state_measures, quartile_cuts
from dynconn.methods.states.settings import StatesSettings
from dynconn.methods.states.stored import MODEL_FIELDS, write_template
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.kmeans import random_starts
from dynconn.numerics.connectivity.domains import state_domain_pairs

DISTANCE_BINS = 40
#: Loadings are stored in single precision, so further decimals would only fill the disk.
LOADING_DECIMALS = 8
TABLED = ("window", "loadings", "fit", "similarity")
FIT = ("windows", "loading_sd", "explained_variance", "chance_similarity")


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    own = settings.of(StatesSettings)
    # Copies let go of each scan's unmixing, which is as large as its loadings.
    scans = {name: {key: np.copy(scan[key]) for key in TABLED} for name, scan in courses()}
    loadings = [scan["loadings"] for scan in scans.values()]
    lower, upper, longest = streamed_quantiles(
        lambda: map(distances, loadings), [0.25, 0.75, 0.995]
    )
    used = choose_thresholds(own, model.get("epsilon", lower), model.get("theta", upper))
    tables = measure_tables(scans, used, longest)
    histograms = tables["density"].drop(columns="scan").to_numpy()
    if "cluster_centres" in model:
        offsets = histograms[:, None] - model["cluster_centres"]
        clusters = 1 + np.vecdot(offsets, offsets).argmin(axis=1)
    else:
        clusters = cluster_histograms(histograms, own.density_clusters, settings.seed)
    tables["density"].insert(1, "cluster", clusters)
    quality = {name: list(values) for name, values in model["quality"].items()}
    strongest = (np.abs(each).argmax(axis=1) for each in loadings)
    at_ends = shares_at_ends(strongest, len(model["states"]))
    tables["states"] = template_table(tables["fit"], quality).assign(**at_ends)
    for name, table in tables.items():
        results.write_table(
            f"states/{name}", table, thresholds=vars(used), longest_distance=longest
        )
    results.write_table("states/loadings", loadings_table(scans))
    cuts = model.get("meta_state_cuts")
    if cuts is None:
        cuts = quartile_cuts(lambda: loadings)
    meta_states = [
        {"scan": name} | meta_state_measures(scan["loadings"], scan["window"], cuts)
        for name, scan in scans.items()
    ]
    results.write_table("states/meta_states", pd.DataFrame(meta_states).sort_values("scan"))
    selection = read_selection(results)
    headings = state_domain_pairs(len(model["states"]), selection.domains)
    results.write_table("states/domains", scan_table(courses, "domains", headings))
    write_template(
        results,
        model["states"],
        selection,
        epsilon=used.epsilon,
        theta=used.theta,
        window_seconds=own.window_seconds,
        taper_seconds=own.taper_seconds,
        quality=quality,
        meta_state_cuts=list(cuts),
    )


def read_model(results: Results) -> Model:
    sidecar = results.metadata("states/template")
    described = {name: sidecar[name] for name in MODEL_FIELDS if sidecar.get(name) is not None}
    centres = results.table("states/density").drop(columns="scan").groupby("cluster").mean()
    return {
        "states": results.array("states/template"),
        "cluster_centres": centres.to_numpy(),
    } | described


def loadings_table(scans: Mapping[str, Courses]) -> Iterator[pd.DataFrame]:
    """A few scans at a time, in the order of their names."""
    headings = numbered("state", next(iter(scans.values()))["loadings"].shape[1])
    columns = {
        name: {"window": scan["window"]} | dict(zip(headings, scan["loadings"].T, strict=True))
        for name, scan in sorted(scans.items())
    }
    for rows in stack_in_runs(columns):
        yield rows.astype(dict.fromkeys(headings, float)).round(LOADING_DECIMALS)


def measure_tables(
    scans: Mapping[str, Courses], thresholds: Thresholds, longest: float
) -> dict[str, pd.DataFrame]:
    """One row a scan in each table. Distances are counted in equal bins up to ``longest``."""
    rows: dict[str, dict[str, Any]] = {}
    for name, scan in scans.items():
        loadings = scan["loadings"]
        convergence, divergence = pair_shares(loadings, thresholds)
        bins = (distances(loadings).ravel(order="K") * (DISTANCE_BINS / longest)).astype(np.intp)
        rows[name] = {
            "metrics": [*summary_measures(loadings, thresholds).values(), *occupancy(loadings)],
            "convergence_pairs": convergence,
            "divergence_pairs": divergence,
            "density": density_histogram(loadings, thresholds.density),
            "distances": np.bincount(bins, minlength=DISTANCE_BINS)[:DISTANCE_BINS] / len(bins),
            "fit": [len(loadings), loadings.std(dtype=float), *scan["fit"], *scan["similarity"]],
        }
    count = loadings.shape[1]
    pairs = [f"states_{i + 1}_{j + 1}" for i, j in zip(*state_pairs(count), strict=True)]
    headings = {
        "metrics": ["convergence", "divergence", "density", *numbered("occupancy", count)],
        "convergence_pairs": pairs,
        "divergence_pairs": pairs,
        "density": [f"strong_{number}" for number in range(count + 1)],
        "distances": numbered("bin", DISTANCE_BINS),
        "fit": [*FIT, *numbered("similarity", count)],
    }
    tables = {key: scan_table(rows.items, key, own) for key, own in headings.items()}
    return tables | {"fit": tables["fit"].astype({"windows": int})}


def template_table(fit: pd.DataFrame, quality: Mapping[str, list[float]]) -> pd.DataFrame:
    """One row a state. A bare template does not say how its fit went."""
    similarity = fit.filter(regex=r"^similarity_").mean().to_numpy()
    known = ("explained_variance", "stability", "lowest_agreement")
    return pd.DataFrame(
        {"state": np.arange(len(similarity)) + 1}
        | {name: quality.get(name, np.nan) for name in known}
        | {"similarity": similarity, "chance_similarity": fit["chance_similarity"].mean()}
    )


def cluster_histograms(histograms: Floats, clusters: int, seed: int) -> Ints:
    """Each scan's k-means cluster, numbered from 1 by rising mean density."""
    clusters = min(clusters, len(np.unique(histograms, axis=0)))
    best = random_starts(np.ascontiguousarray(histograms), clusters, "euclidean", 10, seed)[0]
    mean_density = best.centroids @ np.arange(histograms.shape[1])
    return 1 + np.argsort(np.argsort(mean_density))[best.labels]
