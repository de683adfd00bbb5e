"""Series of degree-corrected block models, and how well each score finds their two changes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform
from scipy.special import bdtrik, stdtrit

from dynconn.core.job import Job
from dynconn.core.storage.batches import Fields, as_columns
from dynconn.core.storage.tables import stack_scans
from dynconn.methods.thermodynamics.entropy import entropy_of, full_spectra
from dynconn.methods.thermodynamics.events.scoring import Timeline
from dynconn.methods.thermodynamics.measures import temperature_of
from dynconn.methods.thermodynamics.similarity import similarities
from dynconn.methods.thermodynamics.stacks import stacked
from dynconn.methods.thermodynamics.synthetic.grid import Cell, cells_of_batch
from dynconn.methods.thermodynamics.synthetic.settings import SyntheticSettings
from dynconn.numerics.arrays import Floats
from dynconn.numerics.detection import auroc
from dynconn.numerics.seeding import random_stream

HEAT_TIMES = np.logspace(-2, 2, 250)
HELD_WEIGHT_JITTER = 0.01


def draw_series(cell: Cell, settings: SyntheticSettings, rng: np.random.Generator) -> Floats:
    """Windows × nodes × nodes: three segments, of which the middle one is changed."""
    nodes, windows = settings.nodes, 3 * settings.segment
    rows, columns = np.triu_indices(nodes, 1)
    block = np.arange(nodes) * settings.blocks // nodes
    factor = rng.lognormal(sigma=settings.spread, size=nodes)
    affinity = factor[rows] * factor[columns] / factor.mean() ** 2
    within = block[rows] == block[columns]
    middle = (np.arange(windows) // settings.segment == 1)[:, None]
    base, changed = np.where(within, *settings.base), np.where(within, cell.p_in, cell.p_out)
    chance = affinity * np.where(middle, changed, base)

    def draw_weights(chance: Floats) -> Floats:
        weights, linked = np.zeros(chance.shape), np.flatnonzero(rng.random(chance.shape) < chance)
        weights.put(linked, rng.lognormal(sigma=settings.spread, size=len(linked)))
        return weights

    if cell.wiring == "fixed":
        # Gain alone leaves the Laplacian as it was, so without noise ΔS would be 0.
        weights = np.tile(draw_weights(chance[0]), (windows, 1))
        weights[weights > 0] *= rng.lognormal(0, settings.weight_noise, np.count_nonzero(weights))
    else:
        weights = draw_weights(chance)
    if cell.regime == "R1":
        total = weights.sum(axis=1, keepdims=True)
        held = total[0] * (1 + HELD_WEIGHT_JITTER * rng.standard_normal(total.shape))
        weights *= held / np.maximum(total, 1e-300)
    weights *= np.where(middle, cell.gain, 1)
    return np.array([squareform(edges) for edges in weights])


def change_scores(graphs: Floats, alpha: int) -> dict[str, Floats]:
    """Each score of every window against the one before; NaN in the first."""
    spectra = full_spectra(stacked(graphs), len(graphs))
    entropy = entropy_of(spectra[:, :alpha], graphs.shape[1])
    follows = np.arange(len(graphs)) > 0
    heat_traces = np.array(
        [np.exp(values[:, None] * -HEAT_TIMES).sum(axis=0) for values in spectra]
    )
    largest = graphs.max() or 1.0
    pairs = zip(stacked(graphs[:-1]), stacked(graphs[1:]), strict=True)
    ssim = np.concatenate([similarities(*pair, "local", largest) for pair in pairs])
    later = {
        "temperature": np.abs(temperature_of(graphs.sum(axis=(1, 2)) / 2, entropy, follows)[1:]),
        "entropy": np.abs(np.diff(entropy)),
        "netlsd": np.linalg.norm(np.diff(heat_traces, axis=0), axis=1),
        "ssim": 1 - ssim[: len(graphs) - 1],
    }
    return {name: np.append(np.nan, score) for name, score in later.items()}


def score_series(graphs: Floats, settings: SyntheticSettings) -> Iterator[dict[str, Any]]:
    windows = np.arange(len(graphs))
    timeline, boundaries = Timeline(windows, 1), (windows % settings.segment == 0) & (windows > 0)
    for name, score in change_scores(graphs, settings.alpha).items():
        lagged, exact = (
            auroc(*timeline.apply_lag(score, boundaries, lag, "widen")) for lag in (settings.lag, 0)
        )
        yield {"score": name, "auroc": lagged, "auroc_exact": exact}


def sweep_synthetic(job: Job) -> None:
    settings = job.settings.of(SyntheticSettings)

    def scored() -> Iterator[tuple[str, Fields]]:
        for name, cell in cells_of_batch(settings, job.batch).items():
            rng = random_stream(job.settings.seed, "synthetic", name)
            rows = (
                vars(cell) | {"draw": draw} | row
                for draw in job.progress(range(settings.sweeps * settings.repeats), "series")
                for row in score_series(draw_series(cell, settings, rng), settings)
            )
            yield name, as_columns(rows)

    job.results.write_batch("synthetic", job.batch, scored())


def gather_synthetic(job: Job) -> None:
    series = stack_scans(job.results.by_scan("synthetic")).drop(columns="scan")
    cells = series.groupby(["regime", "wiring", "score"], sort=False)
    variants = cells[["auroc", "auroc_exact"]].apply(_summary).reset_index().astype({"n": int})
    # The main table has one row a regime and score, with the chosen variant of R2.
    wiring = job.settings.of(SyntheticSettings).wiring
    chosen = variants[(variants["regime"] != "R2") | (variants["wiring"] == wiring)]
    job.results.write_table("synthetic/series", series)
    job.results.write_table("synthetic/variants", variants)
    job.results.write_table("synthetic/auroc", chosen[[*chosen.columns.drop("wiring"), "wiring"]])


def _summary(cell: pd.DataFrame) -> pd.Series:
    values = cell["auroc"].dropna().sort_values()
    n, mean = len(values), values.mean()
    margin = stdtrit(n - 1, 0.975) * values.sem()
    # The median's interval runs between the order statistics that the binomial gives.
    outside = int(np.nan_to_num(bdtrik(0.025, n, 0.5)))
    low, high = values.iloc[[outside, -1 - outside]] if n else (np.nan, np.nan)
    return pd.Series(
        {"median": values.median(), "mean": mean, "median_low": low, "median_high": high}
        | {"mean_low": mean - margin, "mean_high": mean + margin}
        | {"median_exact": cell["auroc_exact"].median(), "n": n}
    )
