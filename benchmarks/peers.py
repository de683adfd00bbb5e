"""The classic methods against the peers, on the same scans and with the same number of starts.

The k-means rows go from series to labels. dynconn's times include its checks of stability, which
the peers do not make. For CAPs and LEiDA it tries its starts on a sample and continues the best on
all frames, while the peers run every start on all. The HMM's row is one iteration of EM.
"""

import logging
import sys

import numpy as np
from dfckit import connectivity, states
from dfckit.connectivity.correlation import fisher_z_edges, weighted_correlation
from dfckit.data import TimeSeriesDataset, TimeSeriesRun
from glhmm.glhmm import glhmm
from hmmlearn.hmm import GaussianHMM
from neurocaps.analysis import CAP
from scipy.stats import zscore
from timing import cpu_seconds, real_series, show

from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.loading import load_settings
from dynconn.methods.discrete.settings import DiscreteSettings
from dynconn.methods.hmm.estimation import from_labels, improve
from dynconn.methods.hmm.gaussian import Observations

TR, COUNT, STARTS, WINDOW, ITERATIONS = 2.0, 6, 20, 23, 5
# The peers cluster CAPs by Euclidean distance, and take phases without a filter.
SETTINGS = load_settings({"leida": {"band": None}, "caps": {"distance": "euclidean"}})
SERIES = [zscore(series) for series in real_series(53, 160)]
# NeuroCAPs sorts scans by name, so the names sort as the scans do.
SCANS = [ScanSeries(f"{n:03d}", x, TR, 0.8, subject=f"{n:03d}") for n, x in enumerate(SERIES)]
REGIONS = tuple(map(str, range(53)))
RUNS = [
    TimeSeriesRun(scan.values, np.arange(len(scan.values)), REGIONS, scan.name, tr=TR)
    for scan in SCANS
]


def our_labels(method, scans=SCANS):
    model = SETTINGS.method(method).fit(lambda: scans, SETTINGS)
    transform = SETTINGS.method(method).transform
    return np.concatenate([transform(scan, model, SETTINGS)["state"] for scan in scans])


def dfckit_labels(sequences, count, starts):
    fitted = states.fit_kmeans_states(
        sequences, n_states=count, seed=0, n_init=starts, standardize_features=False
    )
    return np.concatenate([sequence.labels for sequence in fitted.assignments.sequences])


def within_share(rows, labels):
    """The share of the rows' variance that is left within the clusters: lower is better."""
    within = sum(rows[labels == k].var(axis=0).sum() * (labels == k).mean() for k in set(labels))
    return float(within / rows.var(axis=0).sum())


def race(method, ours, peers, quality=None, per=1):
    """One row of times. ``quality`` checks that dynconn's labels are as good as the peers'."""
    own, found = cpu_seconds(ours, 2)
    timed = {name: cpu_seconds(work, 1) for name, work in peers.items()}
    fastest = min(seconds for seconds, _ in timed.values())
    row = {"method": method, "dynconn": own / per, "ratio": fastest / own}
    if quality:
        costs = [quality(found) / quality(theirs) for _, theirs in timed.values()]
        assert np.allclose(costs, 1, atol=0.01)
        row["cost, ours / theirs"] = f"{max(costs):.4f}"
    return row | {name: seconds / per for name, (seconds, _) in timed.items()}


def static():
    transform = SETTINGS.method("static").transform
    return race(
        "static",
        lambda: [transform(scan, {}, SETTINGS) for scan in SCANS * 10],
        {"dfc-kit": lambda: [fisher_z_edges(weighted_correlation(x)) for x in SERIES * 10]},
    )


def discrete():
    own, scans = SETTINGS.of(DiscreteSettings), SCANS[:100]

    def dfckit():
        windows = connectivity.SlidingWindowFC(WINDOW, 1, "uniform")
        sequences = states.window_fc_sequences([windows.transform(run) for run in RUNS[:100]])
        return dfckit_labels(sequences, own.discrete_count, own.discrete_restarts)

    # dfc-kit clusters Fisher's z, so its cost on correlations is no fair comparison.
    return race("discrete", lambda: our_labels("discrete", scans), {"dfc-kit": dfckit})


def caps():
    def neurocaps():
        cap = CAP()
        scans = {scan.name: {"run-1": scan.values} for scan in SCANS}
        cap.get_caps(scans, n_clusters=COUNT, random_state=0, n_init=STARTS, standardize=False)
        return cap.kmeans["All Subjects"].labels_

    def dfckit():
        return dfckit_labels(states.cap_sequences(TimeSeriesDataset(RUNS)), COUNT, STARTS)

    peers = {"dfc-kit": dfckit, "NeuroCAPs": neurocaps}
    return race(
        "caps", lambda: our_labels("caps"), peers, lambda k: within_share(np.vstack(SERIES), k)
    )


def leida():
    def dfckit():
        vectors = [connectivity.LEiDA().transform(run) for run in RUNS]
        return dfckit_labels(states.leida_sequences(vectors), COUNT, STARTS)

    # dfc-kit orients its vectors by another rule, so the two costs are of different data.
    return race("leida", lambda: our_labels("leida"), {"dfc-kit": dfckit})


def hmm():
    """Every package starts from the same labels. dfc-kit's HMM is hmmlearn's."""
    series = SERIES[:100]
    frames, lengths = np.vstack(series), [len(each) for each in series]
    observed = Observations.join([each.astype(np.float32) for each in series], [TR] * len(series))
    labels = np.random.default_rng(0).integers(COUNT, size=len(frames) // 10 + 1).repeat(10)
    labels = labels[: len(frames)]
    first = from_labels(observed, labels, COUNT)

    def hmmlearn():
        options = {"n_iter": ITERATIONS, "tol": -np.inf, "implementation": "scaling"}
        model = GaussianHMM(COUNT, "full", init_params="", **options)
        model.means_, model.covars_ = first.means, first.covariances
        model.startprob_, model.transmat_ = first.initial, first.transitions(TR)
        model.fit(frames, lengths)

    def gaussian_linear():
        options = {"cyc": ITERATIONS, "tol": 0, "verbose": False, "deactivate_states": False}
        bounds = np.column_stack([observed.bounds[:-1], observed.bounds[1:]])
        model = glhmm(COUNT, "full", model_beta="no")
        model.train(Y=frames, indices=bounds, Gamma=np.eye(COUNT)[labels], options=options)

    peers = {"hmmlearn": hmmlearn, "glhmm": gaussian_linear}
    return race("hmm", lambda: improve(first, observed, ITERATIONS, -np.inf), peers, per=ITERATIONS)


if __name__ == "__main__":
    logging.disable()
    races = (static, discrete, caps, leida, hmm)
    rows = [run() for run in races if run.__name__ in sys.argv[1:] or not sys.argv[1:]]
    show("The classic methods against the peers, CPU seconds", rows)
