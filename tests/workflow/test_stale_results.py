"""No run leaves results that its settings and scans would not give."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
import zipfile

import numpy as np
import pandas as pd
import pytest
from runs import SMALL_STATES, Project

from dynconn.running.pipeline.locations import ROOT

TESTS = "results/statistics/tests.tsv"
FIGURE = "results/figures/thermodynamics/simulated_001.png"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(
        tmp_path_factory.mktemp("finished"),
        analyses=["thermodynamics", "states"],
        states=SMALL_STATES,
        scans_per_job=100,
    )
    project.use_sheet(project.write_scans())
    project.run(TESTS, FIGURE)
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy without Snakemake's own notes."""
    shutil.copytree(finished.folder, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))
    return Project(tmp_path / "copy", **finished.config)


def edit_sheet(project, old, new):
    sheet = project.folder / "scans.tsv"
    sheet.write_text(sheet.read_text().replace(old, new))


def test_changes_are_seen_without_snakemakes_notes(project):
    before = project.all_tables()
    project.config["states"] = SMALL_STATES | {"count": 4}
    edit_sheet(project, "patient", "case")
    assert "check_cohort" in project.run(TESTS, "--dry-run")
    assert project.all_tables() == before
    assert "transform_thermodynamics" not in project.jobs(TESTS)
    assert set(project.table("statistics/tests")["contrast"]) == {"case-control"}
    assert len(project.table("states/states")) == 4


def test_a_change_undone_from_another_directory_is_seen(finished, project, tmp_path):
    project.run("thermodynamics")
    paths = {"scans": str(project.folder / "scans.tsv"), "results": str(project.results)}
    other = Project(tmp_path / "other", **project.config | paths, thermodynamics={"alpha": 3})
    other.run("thermodynamics")
    expected = finished.table("thermodynamics/summary")
    assert not project.table("thermodynamics/summary").equals(expected)
    project.run("thermodynamics")
    assert project.table("thermodynamics/summary").equals(expected)


def test_a_corrected_tr_draws_a_scans_figure_again(project):
    before = (project.folder / FIGURE).read_bytes()
    edit_sheet(project, "\t2\t", "\t1.5\t")
    project.run(FIGURE)
    assert (project.folder / FIGURE).read_bytes() != before


def archived(project):
    members = {}
    for path in (project.results / "superseded").glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            members |= {f"{path.name}/{name}": archive.read(name) for name in archive.namelist()}
    return members


@pytest.mark.parametrize("deleted", [(), ("work", "logs")])
def test_another_cohorts_results_are_replaced_only_on_request_and_then_archived(project, deleted):
    before = project.all_tables()
    (project.results / "states" / "my notes.txt").write_text("mine")
    for name in deleted:
        shutil.rmtree(project.results / name)
    project.config |= {"scans": None, "simulation": {"scans_per_group": 2}, "analyses": ["static"]}
    assert project.run("static", succeeds=False).endswith("replace_cohort=true`.\n")
    assert project.all_tables() == before
    assert "superseded" in project.run("static", "--config", "replace_cohort=true")
    assert not (project.folder / FIGURE).exists()
    assert [path.name for path in (project.results / "states").iterdir()] == ["my notes.txt"]
    assert {before["states/metrics.tsv"], before["cohort/scans.tsv"]} < {
        *archived(project).values()
    }


def test_a_cohort_is_known_by_its_files_where_names_mislead(project):
    edit_sheet(project, "\nsimulated_", "\nrenamed_")
    project.run("cohort")
    sheet = pd.read_table(project.folder / "scans.tsv")
    for number, path in enumerate(paths := sheet["path"].str.replace("simulated", "other")):
        np.save(project.folder / path, np.random.default_rng(number).normal(size=(90, 20)))
    sheet.assign(path=paths).to_csv(project.folder / "other.tsv", sep="\t", index=False)
    project.config["scans"] = "other.tsv"
    assert "another cohort" in project.run("cohort", succeeds=False)


@pytest.mark.parametrize(("states", "stays"), [({}, True), ({"count": 4}, False)])
def test_without_work_files_the_records_tell_what_is_outdated(project, states, stays):
    shutil.rmtree(project.results / "work")
    project.config["states"] = SMALL_STATES | states
    project.run("cohort")
    assert (project.results / "states" / "metrics.tsv").exists() == stays


def test_an_edited_table_is_rebuilt_and_its_bytes_are_kept_once(finished, project):
    table = project.results / "states" / "metrics.tsv"
    edited = b"".join(table.read_bytes().splitlines(True)[:-3])
    for _ in range(2):
        table.write_bytes(edited)
        project.run(TESTS)
        assert project.all_tables() == finished.all_tables()
    assert list(archived(project).values()) == [edited]


def test_a_run_that_is_refused_leaves_the_results_in_place(finished, project):
    (project.folder / "series" / "simulated_001.npy").write_bytes(b"")
    project.config["cohort"] = {"max_excluded_share": 0}
    project.run(TESTS, succeeds=False)
    assert project.all_tables() == finished.all_tables()
    assert not (project.results / "superseded").exists()


def test_a_run_into_the_working_folder_spares_a_study_inside_it(finished, project):
    project.config |= {"results": ".", "analyses": ["static"]}
    (project.folder / "work").mkdir()
    (project.folder / "work" / "thesis.zip").write_text("mine")
    project.run("static")
    assert (project.folder / "static" / "metrics.tsv").exists()
    assert (project.folder / "work" / "thesis.zip").exists()
    assert project.all_tables() == finished.all_tables()


@pytest.mark.parametrize(("sent", "reason"), [("KILL", "lack of memory"), ("TERM", "told to stop")])
def test_a_job_that_is_ended_from_outside_says_so(project, sent, reason):
    plugin = shutil.copytree(ROOT / "examples" / "cofluctuation", project.folder / "cofluctuation")
    code = (plugin / "measures.py").read_text("utf-8")
    ending = f"    import signal; signal.raise_signal(signal.SIG{sent})\n    frames ="
    (plugin / "measures.py").write_text(code.replace("    frames =", ending), "utf-8")
    project.config["plugins"] = ["cofluctuation"]
    assert reason in project.run("cofluctuation", succeeds=False)


def test_a_scan_that_changes_during_a_run_does_not_end_in_success(project):
    plugin = shutil.copytree(ROOT / "examples" / "cofluctuation", project.folder / "cofluctuation")
    code = (plugin / "measures.py").read_text("utf-8")
    edit = "    np.save('series/simulated_001.npy', scan.values + 1)\n    frames ="
    (plugin / "measures.py").write_text(code.replace("    frames =", edit), "utf-8")
    project.config["plugins"] = ["cofluctuation"]
    assert "An input changed" in project.run("cofluctuation", succeeds=False)
    assert not (project.results / "cofluctuation" / "summary.tsv").exists()


def test_results_that_still_hold_stay_when_another_target_is_built(project):
    before = project.all_tables()
    project.run("static")
    assert before.items() < project.all_tables().items()
    assert not (project.results / "superseded").exists()


def test_a_job_that_outlives_snakemake_overwrites_nothing(project):
    project.config["states"] = SMALL_STATES | {"restarts": 150}
    log = project.results / "logs" / "fit_states.log"
    log.unlink()
    run = subprocess.Popen(project.command("states"), cwd=project.folder, start_new_session=True)
    try:
        while not (log.exists() and log.read_text()):
            assert run.poll() is None
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGSTOP)
        run.kill()
        run.wait()
        with log.open() as orphans_log:
            project.config["states"] = SMALL_STATES | {"count": 4}
            project.run("states")
            os.killpg(run.pid, signal.SIGCONT)
            said, deadline = "", time.monotonic() + 120
            while "work was dropped" not in said and time.monotonic() < deadline:
                said += orphans_log.read()
                time.sleep(0.05)
    finally:
        subprocess.run(["kill", "-KILL", "--", f"-{run.pid}"], capture_output=True)
    assert "work was dropped" in said
    assert project.jobs("states") == []
    sidecar = json.loads((project.results / "states" / "metrics.json").read_text("utf-8"))
    template = np.load(project.results / "states" / "template.npy")
    assert len(template) == sidecar["settings"]["states"]["count"] == 4


def test_a_run_that_is_hung_up_on_leaves_no_socket_and_no_server(project, tmp_path):
    project.config["states"] = SMALL_STATES | {"restarts": 150}
    (log := project.results / "logs" / "fit_states.log").unlink()
    (temporary := tmp_path / "tmp").mkdir()
    run = subprocess.Popen(
        project.command("states"),
        cwd=project.folder,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while not log.exists():
        assert run.poll() is None
        time.sleep(0.01)
    run.send_signal(signal.SIGHUP)
    # The server and its jobs share the run's output, which therefore ends only when they all have.
    run.communicate(timeout=120)
    assert run.returncode == -signal.SIGHUP
    assert [path for path in tmp_path.rglob("*") if path.is_socket()] == []


def test_a_job_can_be_replayed_under_a_debugger(project):
    log = project.results / "logs" / "measure_states.log"
    python, *arguments = shlex.split(log.read_text().splitlines()[0])
    commands = (
        "import dynconn.methods.states.tables as t\nbreak t.write\nc\np sorted(model)\nquit\n"
    )
    replay = subprocess.run(
        [python, "-m", "pdb", *arguments],
        cwd=project.folder,
        input=commands,
        capture_output=True,
        text=True,
    )
    assert "['quality', 'states']" in replay.stdout
