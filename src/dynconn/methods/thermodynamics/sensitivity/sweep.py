"""The scans under other settings. Each graph's spectrum is found once and serves every α."""

from typing import Any

import numpy as np

from dynconn.core.job import Job
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.core.storage.batches import Fields, as_columns
from dynconn.core.storage.tables import stack_scans
from dynconn.methods.thermodynamics import FEWEST_WINDOWS
from dynconn.methods.thermodynamics.courses import scan_graphs
from dynconn.methods.thermodynamics.entropy import entropy_of, full_spectra
from dynconn.methods.thermodynamics.events.scoring import METRICS, Timeline, evaluate_scores
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.events.tables import summarise_scores, with_groups
from dynconn.methods.thermodynamics.measures import GraphMeasures, temperature_of
from dynconn.methods.thermodynamics.sensitivity.settings import SensitivitySettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.windows import changes, follows_previous
from dynconn.numerics.seeding import random_stream

Row = dict[str, Any]


def graph_settings(settings: Settings) -> list[ThermodynamicsSettings]:
    """The main settings, then the window and the threshold changed one at a time."""
    main, sweep = settings.of(ThermodynamicsSettings), settings.of(SensitivitySettings)
    pairs = {(window, main.threshold) for window in [main.window, *sweep.windows]}
    pairs |= {(main.window, threshold) for threshold in sweep.thresholds}
    return [main.model_copy(update={"window": w, "threshold": t}) for w, t in sorted(pairs)]


class Spectra:
    def __init__(self, scan: ScanSeries, settings: ThermodynamicsSettings) -> None:
        starts, stacks = scan_graphs(scan, settings)
        self.timeline = Timeline(starts, settings.step)
        self.follows = follows_previous(starts, settings.step)
        measures = GraphMeasures(self.follows, settings.ssim)
        self.eigenvalues = full_spectra(measures.record(stacks()), len(starts))
        self.energy, self.ssim = measures.energy, measures.ssim

    def entropy(self, alpha: int | None, renormalised: bool = False) -> Floats:
        return entropy_of(self.eigenvalues[:, :alpha], self.eigenvalues.shape[1], renormalised)

    def scores(self, alpha: int) -> dict[str, Floats]:
        entropy = self.entropy(alpha)
        temperature = temperature_of(self.energy, entropy, self.follows)
        curves = {"energy": self.energy, "entropy": entropy, "temperature": temperature}
        return {k: v for k, v in self.timeline.scores(curves).items() if k != "energy"}

    def alignment(self, alpha: int, renormalised: bool) -> float:
        """Spearman's correlation of ΔS with the change in von Neumann entropy."""
        entropies = self.entropy(alpha, renormalised), self.entropy(None)
        ranks = [_ranks(changes(entropy, self.follows)[self.follows]) for entropy in entropies]
        varied = all(rank.size and np.ptp(rank) for rank in ranks)
        return float(np.corrcoef(ranks[0], ranks[1])[0, 1]) if varied else np.nan


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2


def sweep_scan(scan: ScanSeries, settings: Settings) -> Fields:
    """Rows of event scores, for the scan and its phase surrogate, and rows of alignments."""
    rng = random_stream(settings.seed, "sensitivity", scan.name)
    scores: list[Row] = []
    alignments: list[Row] = []
    surrogate, events = scan.surrogate(settings.seed), settings.of(EventsSettings)
    for graphs in graph_settings(settings):
        if len(scan.starts(graphs.window, graphs.step)) < FEWEST_WINDOWS:
            continue
        cell = {"window_frames": graphs.window, "threshold": graphs.threshold}
        observed, phase = Spectra(scan, graphs), Spectra(surrogate, graphs)
        for series, spectra in (("observed", observed), ("phase", phase)):
            for alpha in settings.of(SensitivitySettings).alphas:
                found = spectra.scores(alpha)
                metrics = evaluate_scores(spectra.timeline, found, spectra.ssim, events, rng)
                scores += [
                    cell
                    | {"alpha": alpha, "series": series, "score": name, "quantile": quantile}
                    | dict(zip(METRICS, row, strict=True))
                    for quantile, rows in zip(events.quantiles, metrics, strict=True)
                    for name, row in zip(found, rows, strict=True)
                ]
        alignments += [
            cell | {"alpha": alpha, "entropy": kind, "spearman": observed.alignment(alpha, scaled)}
            for alpha in settings.of(SensitivitySettings).alignment_alphas
            for kind, scaled in (("plain", False), ("renormalised", True))
        ]
    return {"scores": as_columns(scores), "alignment": as_columns(alignments)}


def sweep_settings(job: Job) -> None:
    job.analyse_scans("sensitivity", lambda scan: sweep_scan(scan, job.settings))


def gather_sensitivity(job: Job) -> None:
    results, scans = job.results, job.results.by_scan("sensitivity")
    scores, alignment = (
        stack_scans({name: scan[part] for name, scan in scans.items()})
        for part in ("scores", "alignment")
    )
    cell = ["window_frames", "threshold", "alpha"]
    summary = summarise_scores(scores, job.roster, [*cell, "series", "score", "quantile"])
    by_group = with_groups(alignment, job.roster).groupby(["group", *cell, "entropy"], sort=False)
    results.write_table("sensitivity/scores", scores)
    results.write_table("sensitivity/summary", summary)
    results.write_table("sensitivity/alignment", alignment)
    results.write_table(
        "sensitivity/alignment_summary", by_group["spearman"].median().reset_index()
    )
