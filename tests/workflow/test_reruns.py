"""What a change reruns, and what never changes a result."""

import os
import shlex
import shutil
import signal
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from runs import SMALL_STATES, Project

TARGETS = ("events", "states", "results/statistics/tests.tsv")


def new_project(folder, **config):
    project = Project(folder, analyses=["events", "states"], states=dict(SMALL_STATES), **config)
    project.use_sheet(project.write_scans())
    return project


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("finished"))
    project.run(*TARGETS)
    return project


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished.folder, tmp_path / "copy")
    return Project(tmp_path / "copy", **finished.config)


def test_cores_and_batches_do_not_change_a_byte(finished, tmp_path):
    other = new_project(tmp_path, scans_per_job=100)
    other.run(*TARGETS, cores=1)
    assert other.all_tables() == finished.all_tables()


def test_a_job_gives_the_same_bytes_without_the_server_and_its_loaded_kernels(project):
    shutil.rmtree(courses := project.results / "work/states/courses")
    project.run("states")
    for batch in courses.iterdir():
        served, log = (
            batch.read_bytes(),
            project.results / f"logs/transform_states/{batch.stem}.log",
        )
        batch.unlink()
        command = shlex.split(log.read_text().splitlines()[0])
        subprocess.run(command, cwd=project.folder, check=True)
        assert batch.read_bytes() == served


def test_a_cluster_job_takes_the_plan_that_its_run_made(finished, project):
    batch = next((project.results / "work/states/courses").iterdir())
    expected = batch.read_bytes()
    batch.unlink()
    (project.folder / "scans.tsv").unlink()
    remote = ["--mode", "remote", "--allowed-rules", "transform_states", "--force", "--verbose"]
    project.run(*remote, "--target-jobs", f"transform_states:batch={batch.stem}")
    assert batch.read_bytes() == expected


def test_a_new_lag_recomputes_no_spectrum(project):
    project.config["events"] = {"lag": 1}
    assert {*project.computed(*TARGETS)} == {"score_events", "gather_events", "compare_groups"}


def test_a_new_threshold_reconstructs_no_scan(project):
    project.config["states"] = SMALL_STATES | {"density_threshold": 0.1}
    assert {"measure_states"} < set(computed := project.computed(*TARGETS))
    assert not {"fit_states", "transform_states", "transform_thermodynamics"} & set(computed)


def test_a_new_group_label_reruns_no_scan(project):
    sheet = project.folder / "scans.tsv"
    sheet.write_text(sheet.read_text().replace("patient", "case"))
    assert not {"read_series", "transform_thermodynamics", "fit_states"} & {*project.jobs(*TARGETS)}
    assert set(project.table("statistics/tests")["contrast"]) == {"case-control"}


def test_a_copy_with_new_times_and_an_unused_column_redoes_only_the_cohort_check(project):
    sheet = pd.read_table(project.folder / "scans.tsv")
    project.use_sheet(sheet.assign(remark="fine"))
    for path in project.folder.rglob("*"):
        os.utime(path, (4e9, 4e9))
    assert project.jobs(*TARGETS) == ["check_cohort"]
    assert not (project.results / "superseded").exists()
    project.config["events"] = {"lag": 1}
    assert "score_events" in project.jobs(*TARGETS)


def test_a_scan_replaced_by_an_older_file_is_analysed_again(project):
    before = project.table("thermodynamics/summary").set_index("scan")["energy_sd"]
    np.save(
        project.folder / "series/simulated_001.npy", np.random.default_rng(0).normal(size=(90, 20))
    )
    os.utime(project.folder / "series/simulated_001.npy", (1e9, 1e9))
    assert project.jobs("thermodynamics").count("transform_thermodynamics") == 1
    after = project.table("thermodynamics/summary").set_index("scan")["energy_sd"]
    assert (after != before).tolist() == [True] + [False] * 11


def test_a_region_that_dies_in_two_scans_leaves_every_batch(project):
    other = "results/windows/simulated_005.npy"
    project.run(other)
    for name in ("simulated_001", "simulated_002"):
        path = project.folder / "series" / f"{name}.npy"
        np.save(path, np.load(path) * (np.arange(20) != 3))
    project.run(other)
    assert np.load(project.folder / other).shape[1] == 19 * 18 // 2
    project.run(*TARGETS)
    assert project.table("thermodynamics/node_energy").dropna().shape == (12, 1 + 19)
    assert np.load(project.results / "states" / "template.npy").shape[1] == 19 * 18 // 2


def test_a_rule_can_be_rerun_alone(project):
    before = project.all_tables()
    assert project.jobs("--forcerun", "fit_states", "--until", "fit_states") == ["fit_states"]
    assert project.jobs("--forcerun", "check_cohort", "--until", "check_cohort") == ["check_cohort"]
    project.run(*TARGETS)
    assert project.all_tables() == before


def test_with_a_frozen_template_one_more_scan_reruns_one_batch(finished, tmp_path):
    project = Project(
        tmp_path,
        analyses=["states"],
        states={"template": str(finished.results / "states/template.npy")},
    )
    sheet = project.write_scans()
    project.use_sheet(sheet.iloc[:-1])
    project.run("states")
    project.use_sheet(sheet)
    jobs = project.computed("states")
    assert (jobs.count("read_series"), jobs.count("transform_states")) == (1, 1)
    assert "fit_states" not in jobs
    assert project.table("states/metrics").equals(finished.table("states/metrics"))


def test_a_killed_run_resumes_to_the_same_tables_and_a_second_run_is_kept_out(finished, tmp_path):
    project = new_project(tmp_path)
    for stage in ("read_series", "fit_states.log", "score_events"):
        run = subprocess.Popen(
            project.command(*TARGETS),
            cwd=tmp_path,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        while not (project.results / "logs" / stage).exists():
            assert run.poll() is None
            time.sleep(0.02)
        if stage == "read_series":
            os.killpg(run.pid, signal.SIGSTOP)
            assert "Another run is writing" in project.run(*TARGETS, succeeds=False)
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    project.run(*TARGETS)
    assert project.all_tables() == finished.all_tables()
