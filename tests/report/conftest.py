import numpy as np
import pandas as pd
import pytest
from browser import chromium

import dynconn
from dynconn.core.storage.results import Results
from dynconn.core.study import Study
from dynconn.figures.saving import save_figure

REGIONS = [
    f"7Networks_{side}_{network}_{number}"
    for side in ("LH", "RH")
    for network in ("Vis", "SomMot", "DorsAttn", "Limbic", "Default")
    for number in range(1, 101)
]
MARKUP = "=<b>x</b></script>"
GROUPS = {"control": 6, "patient": 6, MARKUP: 5, "far": 3}
FRAMES = 16
DRAWN = ("summaries", "node_energy")


def with_figures(study, names):
    """The study as the workflow hands it to the report, but with only some figures."""
    results = Results({path: study.file(path) for path in study.paths})
    for name in names:
        save_figure(results, study, name, study.figure(name))
    return Study(results, study.settings)


@pytest.fixture(scope="session")
def with_tables():
    """A function that gives a study with some tables replaced, by default under statistics/."""

    def changed(study, **tables):
        results = Results({path: study.file(path) for path in study.paths})
        for name, table in tables.items():
            path = name if "/" in name else f"statistics/{name}"
            about = study.metadata(path)
            results.write_table(path, table, **{k: about[k] for k in about.keys() - {"columns"}})
        return Study(results, study.settings)

    return changed


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def messy_study():
    """1,000 named regions, one of them dead; a scan too short; a group alone at its site.

    In the patients, all regions move together for the second half of the scan.
    """
    rng = np.random.default_rng(0)
    rows, series = [], {}
    for group, size in GROUPS.items():
        for _ in range(size):
            name = f"sub-{len(rows):02}"
            values = rng.standard_normal((FRAMES, len(REGIONS)))
            if group == "patient":
                values[FRAMES // 2 :] += np.resize([2.0, -2.0], FRAMES // 2)[:, None]
            values[:, 7] = 1
            series[name] = pd.DataFrame(values[: 8 if not rows else None], columns=REGIONS)
            site = "island" if group == "far" else "city"
            rows.append((name, group, 2, site, rng.integers(20, 60)))
    scans = pd.DataFrame(rows, columns=["scan", "group", "tr", "site", "age"])
    study = dynconn.analyse(
        series,
        scans,
        analyses=["thermodynamics"],
        control="control",
        thermodynamics={"alpha": 2},
        statistics={"permutations": 50, "surrogate_draws": 1, "finding_draws": 1},
    )
    return with_figures(study, DRAWN)


@pytest.fixture(scope="session")
def networks_study(tmp_path_factory):
    """Twelve regions in three named networks. Patients move more, and dwell in another state."""
    rng = np.random.default_rng(1)
    regions = [
        f"7Networks_{side}_{network}_{number}"
        for network in ("Vis", "SomMot", "Default")
        for side in ("LH", "RH")
        for number in (1, 2)
    ]
    labels = tmp_path_factory.mktemp("atlas") / "labels.csv"
    domains = [name.split("_")[2] for name in regions]
    pd.DataFrame({"name": regions, "domain": domains}).to_csv(labels, index=False)
    scans = pd.DataFrame(
        {"scan": [f"s{n:02}" for n in range(24)], "group": ["control", "ASD"] * 12}
    )
    is_patient = scans["group"] == "ASD"
    scans = scans.assign(tr=2.0, age=rng.uniform(10, 40, 24))
    scans["mean_fd"] = rng.uniform(0.05, 0.15, 24) + 0.05 * is_patient
    series = {}
    for scan, frames in zip(
        scans["scan"], 20 + 50 * is_patient + rng.integers(0, 9, 24), strict=True
    ):
        values = rng.normal(size=(100, 12))
        values[:frames, :4] += 3 * rng.normal(size=(frames, 1))
        values[frames:, 8:] += 3 * rng.normal(size=(100 - frames, 1))
        series[scan] = pd.DataFrame(values, columns=regions)
    study = dynconn.analyse(
        series,
        scans,
        analyses=["thermodynamics", "hmm", "static"],
        images={"labels": str(labels)},
        hmm={"count": 2, "restarts": 2},
        statistics={
            "variable": ["group", "age"],
            "permutations": 200,
            "surrogate_draws": 1,
            "finding_draws": 1,
        },
    )
    return with_figures(study, ["summaries", "hmm_states", "hmm_differences"])


@pytest.fixture(scope="session")
def visits_study():
    """Noise at three ordered levels. Only four of twelve people were both awake and deep."""
    rng = np.random.default_rng(0)
    visits = [["awake", "light", "deep"]] * 4 + [["awake", "light"]] * 5 + [["light", "deep"]] * 3
    rows = [(f"p{n}_{level}", f"p{n}", level) for n, own in enumerate(visits) for level in own]
    scans = pd.DataFrame(rows, columns=["scan", "subject", "condition"]).assign(tr=2.0)
    study = dynconn.analyse(
        {scan: rng.normal(size=(60, 14)) for scan in scans["scan"]},
        scans,
        analyses=["thermodynamics", "static"],
        statistics={
            "variable": "condition",
            "levels": {"condition": ["awake", "light", "deep"]},
            "pairs": "all",
            "permutations": 50,
            "surrogate_draws": 1,
            "finding_draws": 1,
        },
    )
    return with_figures(study, ["summaries"])
