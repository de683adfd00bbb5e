"""A whole study from Python."""

import re

import numpy as np
import pandas as pd
import pytest
from runs import SMALL_STATES, Project

import dynconn
from dynconn.core.contract import BUILT_IN
from dynconn.report import paper
from dynconn.report.page import render_report
from dynconn.running.pipeline.locations import ROOT

SETTINGS = {"analyses": ["events", "states", "static"], "states": SMALL_STATES}


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("cohort"), **SETTINGS)
    sheet = project.write_scans()
    project.use_sheet(sheet)
    series = {row.scan: np.load(project.folder / row.path) for row in sheet.itertuples()}
    return project, series, sheet.drop(columns="path")


def test_both_runners_give_the_same_tables_for_every_analysis(cohort, tmp_path, monkeypatch):
    earlier, series, scans = cohort
    earlier.run("statistics")
    rng, project = np.random.default_rng(0), Project(tmp_path / "all", states=SMALL_STATES)
    events, regressors, features = (project.folder / f"{name}.tsv" for name in "erf")
    blocks = {"onset": range(0, 180, 45), "duration": 45, "trial_type": ["a", "b"] * 2}
    pd.DataFrame(blocks).to_csv(events, sep="\t", index=False)
    pd.DataFrame({"pupil": rng.normal(size=90)}).to_csv(regressors, sep="\t", index=False)
    scans[["scan"]].assign(own=rng.normal(size=12)).to_csv(features, sep="\t", index=False)
    scans = scans.assign(stimulus="film", events=str(events), regressors=str(regressors))
    project.config |= {
        "analyses": [each.name for each in BUILT_IN if each.can_be_named],
        **{name: {"count": 3, "restarts": 2} for name in ("hmm", "caps", "leida")},
        "synthetic": {"repeats": 1, "rewirings": [[0.2, 0.15]], "gains": [2], "mixed_gains": [2]},
        "sensitivity": {"windows": [10], "thresholds": []},
        "features": str(features),
        "discovery": str(earlier.results),
        "robustness": {"thermodynamics.alpha": [5]},
    }
    config = project.config | {"features": features, "discovery": earlier.results}
    project.use_sheet(
        scans.assign(path=[f"{earlier.folder}/series/{n}.npy" for n in scans["scan"]])
    )
    project.run()

    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    before = {name: values.copy() for name, values in series.items()}
    study = dynconn.analyse(series, scans.iloc[::-1].set_index("scan"), cores=2, **config)
    loaded = dynconn.load(project.results)
    # Networks come from images, which only the workflow reads.
    expected = [each.name for each in BUILT_IN if each.tables and each.name != "networks"]
    assert [each.name for each in study.analyses] == expected
    assert (study.tables, study.figures) == (loaded.tables, loaded.figures)
    for name in study.tables:
        pd.testing.assert_frame_equal(study.table(name), loaded.table(name), obj=name)
    assert not list((tmp_path / "empty").iterdir())
    assert all(np.array_equal(series[name], before[name]) for name in series)


def test_only_the_chosen_methods_run(cohort):
    study = dynconn.analyse(*cohort[1:], analyses=["static"])
    assert [method.name for method in study.methods] == ["static"]


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S
    ):
        exec(example, names)
    assert (tmp_path / "summaries.pdf").stat().st_size > 5000
    findings = names["tests"].query("q_primary < 0.05")
    assert "density" in set(findings["feature"])


def test_a_dataframe_names_the_regions_and_zeros_are_censored(cohort):
    _, series, scans = cohort
    names = [f"Area {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    frames = {name: pd.DataFrame(values, columns=names) for name, values in series.items()}
    frames["simulated_001"].iloc[10:13] = 0
    study = dynconn.analyse(frames, scans, analyses=["static"])
    assert study.regions["region"].tolist() == names
    assert study.table("cohort/scans")["missing_frames"].tolist() == [3] + [0] * 11


@pytest.mark.parametrize(
    ("change", "clue"),
    [
        (lambda series, scans: (list(series.values()), scans, {}), "dictionary"),
        (lambda series, scans: (dict(list(series.items())[1:]), scans, {}), "simulated_001"),
        (lambda series, scans: (series, scans.iloc[1:], {}), "simulated_001"),
        (lambda series, scans: (series | {"simulated_002": [1, 2]}, scans, {}), "frames × regions"),
        (lambda series, scans: (series, scans.drop(columns="tr"), {}), "TR"),
        (lambda series, scans: (series, scans, {"state": {"count": 3}}), "`states`?"),
        (lambda series, scans: (series, scans, {"cleaning": {"low_pass": 0.1}}), "about files"),
        (lambda series, scans: ({k: v.T for k, v in series.items()}, scans, {}), "too short"),
    ],
)
def test_bad_arguments_raise(cohort, change, clue):
    series, scans, settings = change(*cohort[1:])
    with pytest.raises(ValueError, match=re.escape(clue)):
        dynconn.analyse(series, scans, **settings)


def test_an_unknown_name_or_folder_raises(cohort, tmp_path):
    study = dynconn.analyse(*cohort[1:], analyses=["static"])
    for ask in (study.table, study.figure):
        with pytest.raises(ValueError, match="cohort"):
            ask("nothing")
    with pytest.raises(ValueError, match="holds no results"):
        dynconn.load(tmp_path)


def test_a_report_names_the_cohorts_own_states_and_needs_no_absent_library(
    cohort, tmp_path, monkeypatch
):
    np.save(tmp_path / "given.npy", np.random.default_rng(0).normal(size=(4, 190)))
    given = {"template": str(tmp_path / "given.npy")}
    study = dynconn.analyse(*cohort[1:], analyses=["states"], states=given)
    monkeypatch.setattr(paper, "LIBRARIES", ("numpy", "not-installed-here"))
    page = render_report(study)
    assert f"numpy {np.__version__}" in page
    assert re.search(r"cohort(&#39;|')s own.{0,300}<code>discovery</code>", page, re.S)
