"""Every method's features of ABIDE's controls, kept under results/ until the code changes."""

import tempfile
from functools import wraps
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from timing import DATA, REPOSITORY

import dynconn
from dynconn.core.features import Features, features_in
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.steps import FEATURES
from dynconn.methods.steps import published_model
from dynconn.running.pipeline.digests import code_digest

# isort: split
from made_up_groups import with_halves

ANALYSES = [
    *("thermodynamics", "events", "states", "hmm", "caps", "leida", "changes"),
    *("lags", "variability", "static"),
]
#: The tests are valid for any states that are fitted blind, so few restarts will do.
QUICK = {name: {"restarts": 2} for name in ("leida", "caps")} | {
    "hmm": {"restarts": 2, "components": 8},
    "states": {"template": DATA / "expected" / "template53.npy", "discrete_restarts": 2},
    # Half a scan is too short for the usual window.
    "changes": {"window_seconds": 30, "draws": 20},
}
#: The methods whose edges are tested, and how many of each one's edges, picked at random.
WITH_EDGES, EDGES = ("states", "lags", "variability", "static"), 200
WITH_SURROGATES, EXCESS = ("thermodynamics", "states"), "observed minus surrogate"


def kept(measure):
    """Keeps what a function returns, for as long as dynconn's code stays the same."""

    @wraps(measure)
    def from_file():
        path = REPOSITORY / "results" / f"{measure.__name__}-{code_digest()[:8]}.pkl"
        if not path.exists():
            for outdated in path.parent.glob(f"{measure.__name__}*.pkl"):
                outdated.unlink()
            pd.to_pickle(measure(), path)
        return pd.read_pickle(path)

    return from_file


def features_of(series, sheet):
    """The roster, and each family. Nothing runs but what the features need."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("dynconn.running.in_memory.RESULTS", FEATURES),
    ):
        # These regions have no networks, so four are made up.
        labels = {"name": [f"r{n}" for n in range(53)], "domain": np.resize([*"ABCD"], 53)}
        pd.DataFrame(labels).to_csv(path := Path(folder, "labels.tsv"), sep="\t", index=False)
        settings = {"images": {"labels": path}, "cohort": {"allow_copies": True}, **QUICK}
        study = dynconn.analyse(series, sheet, analyses=ANALYSES, **settings)
    families = {each.family: each for each in features_in(study, study.settings)}
    return study.roster, [*families.values(), *_edges_and_excess(study, series, families)]


def _edges_and_excess(study, series, families):
    """The families that no table holds."""
    settings, scans = study.settings, study.roster.index
    models = {name: published_model(study, settings.method(name)) for name in settings.methods}
    edges, phase = {name: [] for name in WITH_EDGES}, []
    for name, tr in study.roster["tr"].items():
        scan = ScanSeries(name, series[name].astype(float), tr, settings.cohort.window_coverage)
        for method in map(settings.method, WITH_EDGES):
            given = models[method.name], settings
            maps = method.edge_maps(scan, method.transform(scan, *given), *given).ravel()
            edges[method.name].append(np.random.default_rng(0).choice(maps, EDGES, replace=False))
        surrogate, summaries = scan.surrogate(settings.seed), {}
        for method in map(settings.method, WITH_SURROGATES):
            given = models[method.name], settings
            summaries |= method.summarise(method.transform(surrogate, *given), *given)
        phase.append(summaries)
    for name, values in edges.items():
        yield Features(settings.method(name).cells, name, pd.DataFrame(values, scans), False)
    observed = pd.concat(
        [families[settings.method(n).summary].values for n in WITH_SURROGATES], axis=1
    )
    yield Features(EXCESS, "states", observed - pd.DataFrame(phase, scans), False)


def as_arrays(families, roster):
    """Each family's scans × features, and the names of the primary families."""
    arrays = {each.family: each.values.loc[roster.index].to_numpy(float) for each in families}
    return arrays, [each.family for each in families if each.is_primary]


@kept
def measured_controls():
    """The roster of whole scans and halves, each family's features, and the primary families."""
    controls = pd.read_table(DATA / "abide53" / "scans.tsv").query("group == 'control'")
    sheet, series = with_halves(controls, lambda path: np.load(DATA / "abide53" / path))
    roster, found = features_of(series, sheet)
    roster = roster.join(sheet.set_index("scan")["part"])
    # A made-up study may ask for any part of a subject's scan.
    roster = roster[roster.groupby("subject")["part"].transform("size") == 3]
    families, primary = as_arrays(found, roster)
    upper = np.triu_indices(53, 1)
    # The tests of whole patterns need every edge.
    edges = [np.corrcoef(series[scan].T)[upper] for scan in roster.index]
    return roster, families | {"static_cells": np.arctanh(edges)}, primary
