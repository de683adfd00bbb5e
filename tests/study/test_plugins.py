"""A method in the user's own folder."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from runs import Project
from stored.cohort import make_cohort

import dynconn
from dynconn import check_method
from dynconn.core.settings.loading import load_settings
from dynconn.running.pipeline.locations import ROOT

EXAMPLE = ROOT / "examples" / "cofluctuation"


def edited_copy(folder, file="measures.py", old="", new=""):
    copy = shutil.copytree(EXAMPLE, folder / "cofluctuation")
    text = (copy / file).read_text("utf-8")
    assert old in text
    (copy / file).write_text(text.replace(old, new), "utf-8")
    return copy


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("plugin"),
        plugins=["cofluctuation"],
        analyses=["cofluctuation", "static"],
        cofluctuation={"top_share": 0.1},
    )
    edited_copy(project.folder)
    project.use_sheet(project.write_scans())
    project.run()
    return project


def test_the_example_gets_all_that_a_built_in_method_gets(finished):
    values = np.load(finished.folder / "series/simulated_001.npy")
    z = (values - values.mean(axis=0)) / values.std(axis=0)
    first, second = np.triu_indices(20, 1)
    amplitude = np.sqrt(((z[:, first] * z[:, second]) ** 2).sum(axis=1))
    peak = finished.table("cofluctuation/summary")["peak"][0]
    assert peak == pytest.approx(np.sort(amplitude)[-9:].mean())
    primary = finished.table("statistics/tests").dropna(subset="q_primary")
    assert set(primary["feature"]) == {"peak", "burstiness"}
    for table in ("surrogates", "reliability", "scorecard"):
        assert "cofluctuation" in set(finished.table(f"statistics/{table}")["method"])
    page = (finished.results / "report.html").read_text("utf-8")
    assert "strongest 10% of frames" in page and "Zamani Esfahlani" in page
    assert not list(finished.folder.glob("cofluctuation/__pycache__"))


def test_python_gives_a_plugin_the_same_tables(finished):
    sheet = pd.read_table(finished.folder / "scans.tsv")
    series = {row.scan: np.load(finished.folder / row.path) for row in sheet.itertuples()}
    config = {key: finished.config[key] for key in ("analyses", "cofluctuation")}
    study = dynconn.analyse(series, sheet.drop(columns="path"), plugins=[EXAMPLE], **config)
    stored = dynconn.load(finished.results)
    for name in ("cofluctuation/summary", "cofluctuation/checks", "statistics/tests"):
        pd.testing.assert_frame_equal(study.table(name), stored.table(name))


def test_stored_results_open_without_running_the_plugin_that_they_name(finished, tmp_path):
    copy = shutil.copytree(finished.folder, tmp_path / "copy")
    (copy / "cofluctuation" / "__init__.py").write_text("open('imported', 'w')")
    code = (
        "import dynconn; study = dynconn.load('results'); print(study)\n"
        "[study.figure(name) for name in ('summaries', 'scorecard')]"
    )
    assert "cofluctuation" in subprocess.check_output(
        [sys.executable, "-c", code], cwd=copy, text=True
    )
    assert not (copy / "imported").exists()


def test_a_discovery_run_is_applied_without_running_the_plugin_that_it_names(finished, tmp_path):
    copy = shutil.copytree(finished.folder, tmp_path / "copy")
    (copy / "cofluctuation" / "__init__.py").write_text("open('imported', 'w')")
    config = {"analyses": ["static"], "discovery": "results", "results": "replication"}
    Project(copy, scans="scans.tsv", **config).run("replication")
    assert (copy / "replication/statistics/replication.tsv").exists()
    assert not (copy / "imported").exists()


def test_editing_a_plugin_reruns_it_and_no_other_method(finished, tmp_path):
    project = Project(shutil.copytree(finished.folder, tmp_path / "copy"), **finished.config)
    code = project.folder / "cofluctuation" / "measures.py"
    code.write_text(code.read_text("utf-8").replace(") / 2", ") / 8"), "utf-8")
    computed = project.computed("cofluctuation", "static")
    assert "transform_cofluctuation" in computed and "transform_static" not in computed
    before, after = (each.table("cofluctuation/summary")["peak"] for each in (finished, project))
    assert after.to_numpy() == pytest.approx(before.to_numpy() / 2)


def test_the_example_passes_its_check():
    check_method(EXAMPLE)


@pytest.mark.parametrize(
    ("file", "old", "new", "clue"),
    [
        ("measures.py", "scan: ScanSeries, model: Model,", "scan,", "(scan, model, settings)"),
        ("measures.py", "scan.values[frames]", "scan.values", "not finite in a scan with missing"),
        ("measures.py", '"peak"', '"top"', "`top`, which its summary family does not declare"),
        ("measures.py", "np.sqrt(over_pairs)", "np.random.random(len(frames))", "different values"),
        ("measures.py", "    frames =", "    scan.values[1] += 1\n    frames =", "changes `scan"),
        ("measures.py", ").top_share", ").topshare", "measures.py, line"),
        ("__init__.py", 'name="cofluctuation"', 'name="states"', "the name `states` is taken"),
        ("__init__.py", 'summary="cofluctuation_summary"', 'summary="x"', "among its `families`"),
        ("__init__.py", "    values_over_time=amplitude_over_time,\n", "", "`values_over_time`"),
        ("__init__.py", "ANALYSIS =", "METHOD =", "should set `ANALYSIS"),
        ("__init__.py", "MEASURES = {", "MEASURES = {{", "failed to import"),
    ],
)
def test_the_check_says_what_is_wrong(tmp_path, file, old, new, clue):
    with pytest.raises(ValueError, match=re.escape(clue)):
        check_method(edited_copy(tmp_path, file, old, new))


def test_a_plugin_that_stops_importing_does_not_harm_later_studies(tmp_path):
    copy, settings = edited_copy(tmp_path), {"analyses": ["static"]}
    load_settings({"plugins": [str(copy)]})
    (copy / "__init__.py").write_text("1 / 0")
    with pytest.raises(ValueError, match="failed to import"):
        load_settings({"plugins": [str(copy)]})
    series, scans = make_cohort()
    assert "static/metrics" in dynconn.analyse(series, scans, **settings).tables


def test_mypy_rejects_a_wrong_signature_a_misspelt_step_and_a_misspelt_setting(tmp_path):
    copy = edited_copy(
        tmp_path, "measures.py", "scan: ScanSeries, model: Model,", "scan: ScanSeries,"
    )
    for file, old, new in (
        ("__init__.py", "import cofluctuation, methods_text", "import cofluctuation, methods_txt"),
        ("report.py", ").top_share", ").topshare"),
        ("report.py", "    share =", "    print(study.settings.sead)\n    share ="),
    ):
        (copy / file).write_text((copy / file).read_text("utf-8").replace(old, new), "utf-8")
    command = [sys.executable, "-m", "mypy", copy]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    for clue in ('Argument "transform"', '"methods_txt"', '"topshare"', '"sead"'):
        assert clue in said


@pytest.mark.parametrize(
    ("added", "clue"),
    [
        ('figure_reads=("cofluctuation/sumary",)', "Did you mean `cofluctuation/summary`?"),
        ('figure_needs={"cofluctuation": "cohort/qualty"}', "Did you mean `cohort/quality`?"),
        ('figure_needs={"other": "cohort/quality"}', "`other`, which is not among its `figures`"),
        ('fit_reads=("work/static/course/{batch}.zip",)', "`work/static/courses/{batch}.zip`?"),
        ('also_builds=("<feature>",)', "Did you mean `<features>`?"),
        ('also_builds=("bananas",)', "no step writes `bananas`.$"),
    ],
)
def test_a_misspelt_result_is_refused_with_the_settings(tmp_path, added, clue):
    copy = edited_copy(tmp_path, "__init__.py", "    methods_text=", f"    {added}, methods_text=")
    with pytest.raises(ValueError, match=re.escape(clue).replace(r"\$", "$")):
        load_settings({"plugins": [str(copy)]})


def test_a_table_that_nothing_describes_is_refused_with_the_settings(tmp_path):
    copy = edited_copy(tmp_path, "__init__.py", 'summary",),', 'summary", "cofluctuation/more"),')
    with pytest.raises(ValueError, match="describes the table `cofluctuation/more`"):
        load_settings({"plugins": [str(copy)]})
    entry = "cofluctuation/more: {description: More., columns: {size: Its size}}"
    (copy / "columns.yaml").write_text(entry, "utf-8")
    assert load_settings({"plugins": [str(copy)]}).method("cofluctuation").tables[1:]


def test_one_studys_plugin_leaves_no_trace_in_another(tmp_path):
    series, scans = make_cohort()
    first = edited_copy(tmp_path / "first")
    (first / "columns.yaml").write_text("static/metrics: {description: Mine.}", "utf-8")
    second = edited_copy(tmp_path / "second", "__init__.py", "Peak co-fluctuation", "Top")
    earlier, later = (
        dynconn.analyse(series, scans, plugins=[each], analyses=["cofluctuation", "static"])
        for each in (first, second)
    )
    for study, label in ((earlier, "Peak co-fluctuation"), (later, "Top")):
        assert study.settings.describe("cofluctuation_summary", "peak").label == label
        assert study.metadata("static/metrics")["description"] != "Mine."
    assert "Peak" in " ".join(each.get_text() for each in earlier.figure("summaries").findobj(Text))
    with pytest.raises(ValueError, match="edited or replaced"):
        earlier.figure("cofluctuation")
    plain = load_settings({})
    assert "cofluctuation" not in plain.declared
    assert plain.describe("cofluctuation_summary", "peak").label == "peak"
