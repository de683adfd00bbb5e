"""The workflow away from its clone: from a wheel, and as a Snakemake module."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import yaml
from runs import DYNCONN

from dynconn.running.cli import keep_caches_writable, main, targets_first, with_bundled_profile
from dynconn.running.engine import Command
from dynconn.running.pipeline.locations import ROOT

SMALL = "simulation={scans_per_group: 2}"


def test_a_wheel_holds_all_that_a_run_needs(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    study = tmp_path / "study"
    study.mkdir()
    options = {
        "cwd": study,
        "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        "check": True,
    }
    subprocess.run([DYNCONN, "init"], **options)
    arguments = ["--cores", "2", "--verbose", "--printshellcmds", "--config", SMALL, "analyses=[]"]
    printed = subprocess.run(
        [DYNCONN, "run", *arguments], capture_output=True, text=True, **options
    )
    assert "site/dynconn/bundled/scripts/run_step.py" in printed.stdout + printed.stderr
    assert "These data are simulated" in (study / "results" / "report.html").read_text(
        encoding="utf-8"
    )


def test_a_target_may_follow_the_config():
    given = [
        "-c",
        "2",
        "--configfile",
        "a",
        "b.yaml",
        "states",
        "--config",
        "seed=1",
        "events",
        "-n",
    ]
    assert targets_first(given) == [
        "states",
        "events",
        *(w for w in given if w not in ("states", "events")),
    ]


def test_without_a_writable_home_the_caches_go_to_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "no folder").touch()
    for cache, expected in (("new/cache", "new/cache"), ("no folder/cache", ".snakemake/cache")):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        keep_caches_writable()
        assert os.environ["XDG_CACHE_HOME"] == str(tmp_path / expected)


def test_a_local_folder_of_logs_is_not_taken_for_the_slurm_profile(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slurm").mkdir()
    bundled = ["--workflow-profile", str(ROOT / "profiles" / "slurm")]
    assert with_bundled_profile(["--workflow-profile=slurm"]) == bundled
    (tmp_path / "slurm" / "config.yaml").touch()
    assert with_bundled_profile(["--workflow-profile", "slurm"])[1] == "slurm"


def test_a_sites_limit_on_the_pace_of_jobs_survives_the_workflows_profile(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "config.yaml").write_text("max-jobs-per-timespan: 3/1m")
    for profile in ("default", "slurm"):
        own = yaml.safe_load((ROOT / "profiles" / profile / "config.yaml").read_text())
        assert not [key for key in own if key.startswith("max-jobs")]
    arguments = ["--snakefile", str(ROOT / "Snakefile"), "--profile", str(tmp_path / "site")]
    options = Command(arguments)._options
    assert options.scheduler == "greedy", "The workflow's own profile applies too."
    limit = options.max_jobs_per_timespan
    assert (limit.max_jobs, limit.timespan) == (3, 60)


def test_windows_is_sent_to_wsl(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "win32")
    assert main() == 1 and "use WSL" in capsys.readouterr().err


def test_a_refusal_does_not_end_the_program_that_loads_the_workflow(tmp_path):
    code = f"""
from pathlib import Path
from snakemake.api import ConfigSettings, ResourceSettings, SnakemakeApi
with SnakemakeApi() as api:
    settings, path = ConfigSettings(config={{"sede": 1}}), Path({str(ROOT / "Snakefile")!r})
    try:
        api.workflow(ResourceSettings(cores=1), settings, snakefile=path).list_rules()
    except Exception as error:
        print("caught", error)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "caught" in printed and "`seed`?" in printed


def test_it_can_be_called_as_a_bids_app(data, tmp_path):
    folder, output = data / "halfpipe" / "derivatives" / "halfpipe", tmp_path / "out put"
    (tmp_path / "config.yaml").write_text("select: {feature: corrMatrix1}\nanalyses: []")
    labels = sorted(path.name for path in folder.glob("sub-*"))[:3]
    call = [DYNCONN, folder, output, "group", "--participant-label", *labels]
    subprocess.run(call, cwd=tmp_path, check=True)
    assert len((output / "cohort" / "scans.tsv").read_text().splitlines()) == 4
    assert '"DatasetType": "derivative"' in (output / "dataset_description.json").read_text()
    refused = subprocess.run([DYNCONN, output, output, "group"], capture_output=True, text=True)
    assert "another dataset's folder" in refused.stderr


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "scans.tsv").write_text("mine")
    subprocess.run([DYNCONN, "init"], cwd=tmp_path, check=True)
    assert (tmp_path / "scans.tsv").read_text() == "mine"
    assert "# The reference group.\ncontrol: control" in (tmp_path / "config.yaml").read_text(
        encoding="utf-8"
    )


def test_it_works_as_a_module(tmp_path):
    config = {"results": "inner", "simulation": {"scans_per_group": 2}}
    (tmp_path / "Snakefile").write_text(
        f"module dynconn:\n    snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n"
        f"    config: {config}\n"
        "use rule * from dynconn as dynconn_*\n"
    )
    snakemake = Path(sys.executable).with_name("snakemake")
    subprocess.run([snakemake, "--cores", "2", "dynconn_thermodynamics"], cwd=tmp_path, check=True)
    assert len((tmp_path / "inner/thermodynamics/summary.tsv").read_text().splitlines()) == 5
