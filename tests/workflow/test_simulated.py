"""Whole runs on simulated cohorts, judged against what was planted."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import textbook
from browser import read_report
from PIL import Image
from runs import Project

import dynconn
from dynconn.cohort.simulation.series import state_members

ANALYSES = ["thermodynamics", "events", "states", "synthetic", "sensitivity", "prediction"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("demo"),
        analyses=ANALYSES,
        scans_per_job=24,
        synthetic={"sweeps": 1, "rewirings": [[0.2, 0.15]], "gains": [2], "mixed_gains": [1.5]},
        sensitivity={"windows": [10], "thresholds": []},
    )
    project.run()
    return project


def hits(project, contrast):
    tests = project.table("statistics/tests")
    return tests[(tests["contrast"] == contrast) & (tests["q"] < 0.05)].set_index("feature")


def matching_states(project):
    """For each planted state, the template's state that is most like it, and their correlation."""
    planted, found = (
        np.load(project.results / f) for f in ("simulated/states.npy", "states/template.npy")
    )
    r = np.corrcoef(planted, found)[: len(planted), len(planted) :]
    return r.argmax(axis=1) + 1, r.max(axis=1)


def test_the_planted_states_and_group_difference_are_found(demo):
    assert matching_states(demo)[1].min() > 0.9
    effects = hits(demo, "patient-control").loc[["convergence", "divergence", "density"], "effect"]
    assert np.sign(effects).tolist() == [1, -1, -1]
    areas = demo.table("prediction/auroc").set_index("features")
    assert areas.loc["states", "auroc"] > 0.8 > areas.loc["confounds", "auroc"]
    assert areas.loc["states", "auroc_low"] > 0.5


def test_the_workflow_gives_what_the_functions_give(demo):
    scan = "simulated_002"
    requested = [f"windows/{scan}.npy", f"states/scans/{scan}.npy"]
    drawn = [f"figures/{method}/{scan}.png" for method in ("thermodynamics", "states")]
    assert not any((demo.results / path).exists() for path in requested + drawn)
    demo.run(*(f"results/{path}" for path in requested + drawn))
    series = np.load(demo.results / "simulated" / "series" / f"{scan}.npy")
    windows, states = (np.load(demo.results / path) for path in requested)
    assert windows == pytest.approx(textbook.windowed_correlation(series, 30))
    expected = dynconn.reconstruct_states(series, np.load(demo.results / "states/template.npy"), 30)
    loadings = demo.table("states/loadings").query("scan == @scan").filter(like="state_")
    assert states == pytest.approx(expected[0])
    assert loadings.to_numpy() == pytest.approx(expected[1], abs=1e-7)
    curves = demo.table("thermodynamics/windows").query("scan == @scan")
    assert curves["entropy"].to_numpy() == pytest.approx(textbook.thermodynamics(series)["entropy"])


def test_the_default_thresholds_are_the_cohorts_quartiles(demo):
    metrics, windows = demo.table("states/metrics"), demo.table("states/fit")["windows"]
    for measure in ("convergence", "divergence"):
        assert np.average(metrics[measure], weights=windows) == pytest.approx(0.25, abs=1e-4)


def test_every_table_is_described_and_every_figure_is_there_for_print(demo):
    for table in demo.results.glob("*/*.tsv"):
        described = json.loads(table.with_suffix(".json").read_text(encoding="utf-8"))
        assert list(described["columns"]) == table.read_text().partition("\n")[0].split("\t")
    figures = list(demo.results.glob("figures/*.png"))
    figures = [png for png in figures if "Comment" not in Image.open(png).info]
    assert all(png.with_suffix(".pdf").stat().st_size > 5000 for png in figures)
    page = (demo.results / "report.html").read_text(encoding="utf-8")
    assert page.count("<figure ") == len(figures) > 20


def test_no_job_has_anything_to_warn_of(demo):
    logs = "".join(log.read_text() for log in demo.results.glob("logs/**/*.log"))
    assert re.findall(r".*Warning.*", logs) == []


def test_the_report_opens_offline_and_leads_with_the_findings(demo):
    text = read_report(demo.results / "report.html")
    order = [
        "These data are simulated",
        "Density is lower in patient than in control",
        "Exclusions",
    ]
    assert sorted(order, key=text.index) == order
    assert "the 20 largest eigenvalues" in text
    assert not re.search(r"\bnan\b|\bNone\b", text)


def test_snakemakes_own_report_shows_the_figures_by_category(demo):
    demo.run("--report", "snakemake.html")
    page = (demo.folder / "snakemake.html").read_text(encoding="utf-8")
    assert "Synthetic graphs" in page and "state_quality" in page


def test_an_unchanged_run_does_nothing(demo):
    assert demo.jobs() == []


def test_nothing_is_found_where_nothing_was_planted(tmp_path):
    project = Project(
        tmp_path, analyses=["thermodynamics", "states"], scans_per_job=24, simulation={"effect": 0}
    )
    project.run("results/statistics/tests.tsv")
    primary = project.table("statistics/tests").query("family.str.endswith('summary')")
    assert len(primary) == 5
    assert primary["q"].min() > 0.05


def test_each_of_four_patient_groups_shows_its_own_effect(tmp_path):
    project = Project(
        tmp_path,
        analyses=["thermodynamics", "states"],
        scans_per_job=60,
        simulation={"patient_groups": 4},
    )
    project.run("statistics")
    weak, dominated, hubs, wider = (f"patient{suffix}-control" for suffix in ("", "_2", "_3", "_4"))
    tests, (states, _) = project.table("statistics/tests"), matching_states(project)

    def strongest(feature, sign):
        best = tests.loc[(sign * tests.query("feature == @feature")["t"]).idxmax()]
        return best["contrast"] if best["q"] < 0.05 else None

    assert strongest("density", -1) == weak
    assert strongest(f"occupancy_{states[0]}", 1) == dominated
    assert {strongest(region, 1) for region in ("37", "38", "39", "40")} == {hubs}
    cells = pd.read_table(project.results / "statistics" / "state_cells.tsv.gz")
    members = state_members(40, seed=0)[1]
    joined, original = 1 + np.flatnonzero(members == 0)[:4], 1 + np.flatnonzero(members)
    ends = cells[["region_1", "region_2"]]
    added = cells[
        (cells["state"] == states[1])
        & ends.isin(joined).any(axis=1)
        & ends.isin(original).any(axis=1)
    ]
    found = (added["q"] < 0.05).groupby(added["contrast"]).mean()
    assert found[wider] > 0.8 > 0.3 > found.drop(wider).max()
