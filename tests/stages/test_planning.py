import errno
import fcntl
import os
import runpy
import subprocess
import sys
from fnmatch import fnmatchcase

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dynconn.core.contract import BUILT_IN
from dynconn.core.settings.loading import load_settings, overridden_keys
from dynconn.core.settings.model import Settings
from dynconn.core.settings.variants import variants_of
from dynconn.core.storage.results import Results
from dynconn.core.trace import CURRENT_TRACE, Trace
from dynconn.errors import InputError
from dynconn.running.pipeline.digests import FileDigests
from dynconn.running.pipeline.execution import JobResults
from dynconn.running.pipeline.folder import Folder
from dynconn.running.pipeline.locations import ROOT
from dynconn.running.pipeline.records import Task
from dynconn.running.pipeline.safety import lock, plan_run
from dynconn.running.plan import JobId, assign_batches, steps_of
from dynconn.running.terminal.progress import STARTS, stage_of


def test_every_faulty_setting_is_listed_with_a_remedy():
    config = {"thermodynamics": {"windw": 5, "threshold": 2}, "alpha": 3, "analyses": ["sates"]}
    with pytest.raises(InputError) as error:
        load_settings(config | {"control": False})
    assert len(error.value.problems) == 5
    for hint in ("`thermodynamics.window`?", "less than 1", "alpha`?", "'states'", "in quotes"):
        assert hint in str(error.value)


def test_an_empty_heading_means_the_defaults():
    assert load_settings({"states": None, "columns": None}) == Settings()


@pytest.mark.parametrize("added", ["scans: mine.tsv\n", "states: {count: 9}\n"])
def test_a_key_given_twice_is_refused_where_a_choice_would_be_lost(tmp_path, added):
    defaults, path = (ROOT / "config" / "config.yaml").read_text("utf-8"), tmp_path / "config.yaml"
    path.write_text(added + defaults, "utf-8")
    (problem,) = overridden_keys(path)
    assert "on line 1 and again" in problem
    path.write_text(defaults + added, "utf-8")
    assert overridden_keys(path) == []


def test_a_tilde_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    settings = load_settings({"results": "~/out", "images": {"atlas": "~/a.nii"}})
    assert (settings.results, settings.images.atlas) == ("/home/me/out", "/home/me/a.nii")


def test_covariates_may_go_by_the_users_own_headings():
    config = {"columns": {"sex": "gender"}, "statistics": {"covariates": ["Age", "Gender", "IQ"]}}
    assert load_settings(config).statistics.covariates == ["age", "sex", "IQ"]


def test_only_a_near_miss_is_suggested_and_a_list_points_to_robustness():
    with pytest.raises(InputError) as error:
        load_settings({"bananas": 3, "states": {"count": [5, 8]}})
    assert "Did you mean" not in str(error.value)
    assert "`robustness: {states.count: [5, 8]}`" in str(error.value)


def test_a_long_value_of_robustness_gets_a_short_folder_of_its_own():
    regions = [[f"region {n}" for n in range(count)] for count in (200, 201)]
    first, second = variants_of(load_settings({"robustness": {"regions.keep": regions}}))
    assert first != second and len(first) < 100


def test_a_job_depends_on_the_settings_and_files_that_it_reads():
    settings, files = Settings(images={"atlas": "a.nii", "mask": "m.nii"}), []
    trace = Trace(
        {id(settings): "", id(settings.images): "images.", id(settings.hmm): "hmm."}, files.append
    )
    token = CURRENT_TRACE.set(trace)
    _ = settings.seed, settings.images.atlas, settings.hmm.model_dump(), Settings().control
    CURRENT_TRACE.reset(token)
    hmm = {f"hmm.{name}" for name in type(settings.hmm).model_fields}
    assert (trace.settings, set(files)) == ({"seed", "images.atlas", *hmm}, {"a.nii"})


def test_every_step_reads_only_what_some_step_writes():
    steps = [step for analysis in BUILT_IN for step in steps_of(analysis, BUILT_IN)]
    assert len({step.name for step in steps}) == len(steps)
    written = {result for step in steps for result in step.writes}
    read = {name.removeprefix("{variant}") for step in steps for name in step.reads}
    read |= {name for analysis in BUILT_IN for name in (*analysis.tables, *analysis.also_builds)}
    unknown = [n for n in read if n[0] != "<" and not any(fnmatchcase(each, n) for each in written)]
    assert unknown == []


def test_the_progress_bar_calls_no_step_that_follows_the_features_an_analysis_of_scans():
    steps = [step for analysis in BUILT_IN for step in steps_of(analysis, BUILT_IN)]
    tested = ("<features>", "statistics/", "*/checks", "work/further/", "{variant}")
    late = [step.name for step in steps if any(name.startswith(tested) for name in step.reads)]
    assert "judge_findings" in late and set(map(stage_of, late)) == {"Testing"}
    assert all(any(step.name.startswith(start) for step in steps) for start in STARTS)


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/**/*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path):
    settings = load_settings(yaml.safe_load(path.read_text(encoding="utf-8")))
    assert (settings == Settings()) == (path.name == "config.yaml")


def test_the_generated_files_are_current():
    for name, text in runpy.run_path(ROOT / "docs" / "generate.py")["generated_files"]().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, "run `make generated`"


@given(st.integers(1, 600), st.sampled_from(["auto", 1, 2, 50, 10_000]))
def test_any_batching_gives_the_scans_in_one_order(count, per_job):
    names = [f"scan{number}" for number in range(count)]
    streamed = [name for batch in assign_batches(names[::-1], per_job).values() for name in batch]
    assert streamed == assign_batches(names, 10_000)["1of1"]
    assert sorted(streamed) == sorted(names)


def test_one_more_scan_changes_one_batch():
    names = [f"scan{number}" for number in range(900)]
    before, after = assign_batches(names, "auto"), assign_batches([*names, "new"], "auto")
    assert len(before) == 8
    assert sum(before[batch] != after[batch] for batch in after) == 1


def test_a_job_opens_and_depends_on_only_the_batches_that_hold_the_scans_it_asks_for():
    plan, stored = plan_run({"scans_per_job": 4}, []), Results()
    for batch, names in plan.batches.items():
        stored.write_batch("series", batch, [(name, {"value": 1}) for name in names])
    results = JobResults(Task(plan, JobId("fit_states"), FileDigests()), stored.files, None)
    batch, (scan, *_) = next(iter(plan.batches.items()))
    assert [name for name, _ in results.batches("series", {scan})] == [scan]
    assert list(results.record.inputs) == [f"work/series/{batch}.zip"]
    assert len(list(results.batches("series"))) == plan.scan_count > len(plan.batches) > 2


def test_a_job_that_starts_without_the_server_records_only_the_settings_that_it_reads():
    plan = plan_run({"simulation": {"scans_per_group": 2}}, [])
    results = JobResults(Task(plan, JobId("simulate_cohort"), FileDigests()), {}, None)
    results.run()
    assert "setting seed" in results.record.facts
    assert "setting states.count" not in results.record.facts
    assert "states" not in results.metadata("simulated/scans")["settings"]


@pytest.mark.parametrize("way", ["itself", "link to it", "link in its place", "linked folder"])
def test_an_input_among_the_results_is_refused(tmp_path, way):
    results, outside = tmp_path / "results", tmp_path / "outside"
    (results / "states").mkdir(parents=True)
    outside.mkdir()
    named = template = results / "states" / "template.npy"
    (outside / "atlas.nii").touch()
    if way == "link in its place":
        template.symlink_to(outside / "atlas.nii")
    else:
        template.touch()
    if way == "link to it":
        (named := outside / "mine.npy").symlink_to(template)
    if way == "linked folder":
        (outside / "earlier").symlink_to(results / "states")
        named = outside / "earlier" / "template.npy"
    config = {"results": str(results), "images": {"atlas": str(outside / "atlas.nii")}}
    with pytest.raises(InputError, match="could be overwritten"):
        plan_run(config | {"states": {"template": str(named)}}, [])


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_is_no_obstacle(monkeypatch, tmp_path, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "lockf", refuse)
    assert not lock(Folder(tmp_path)).closed


def test_planning_imports_no_numpy(data):
    code = (
        "import sys; from dynconn.running import session;"
        "session.plan_run({'scans': sys.argv[1]}, []); print('numpy' in sys.modules)"
    )
    found = subprocess.check_output([sys.executable, "-c", code, data / "abide" / "scans.tsv"])
    assert found.strip() == b"False"


def test_an_identifier_is_no_covariate():
    with pytest.raises(InputError, match="`subject` tells scans apart"):
        load_settings({"statistics": {"covariates": ["auto", "subject"]}})


def test_a_preset_fits_a_sheet_of_bare_names_without_its_covariates(data):
    preset = yaml.safe_load((ROOT / "config/presets/states-paper.yaml").read_text("utf-8"))
    images = data / "images"
    own = {"scans": str(images / "covariates.csv"), "paths_from": str(images / "scans"), "tr": 2}
    own |= {
        "columns": {"path": "filename"},
        "images": {"template": str(images / "NeuroMark_lowres.nii")},
    }
    assert len(plan_run(preset | own, []).extracted) == 12


def test_a_declaration_leaves_no_placeholder_for_its_modules():
    program = "from dynconn.methods.hmm import fitting; print(type(fitting).__name__)"
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert shown.stdout == "module\n"
