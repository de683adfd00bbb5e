"""The ``dynconn`` command: the workflow, from any folder."""

import argparse
import gc
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import dynconn
from dynconn.errors import InputError, refusal
from dynconn.running import bids_app
from dynconn.running.pipeline.locations import ROOT, require_posix

CONFIG, SHEET = "config.yaml", "scans.tsv"
VERBOSE, PROFILE = "--verbose", "--workflow-profile"


def main() -> int:
    try:
        require_posix()
        if sys.argv[1:2] == ["run"]:
            return run(sys.argv[2:])
        if sys.argv[3:4] and sys.argv[3] in bids_app.LEVELS:
            return run(bids_app.prepare(sys.argv[1:]))
    except InputError as error:
        print(refusal(error), file=sys.stderr)
        return 1
    parser = argparse.ArgumentParser(
        prog="dynconn",
        description=dynconn.__doc__,
        epilog="As a BIDS App: dynconn DERIVATIVES OUTPUT group [--participant-label LABEL ...]",
    )
    parser.add_argument("--version", action="version", version=dynconn.__version__)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("init", help=f"write {CONFIG} and an example {SHEET} into this folder")
    commands.add_parser(
        "run",
        help=f"run the workflow; {VERBOSE} shows Snakemake's output, and Snakemake gets the rest",
    )
    parser.parse_args()
    init()
    return 0


def init() -> None:
    for name in (CONFIG, SHEET):
        if os.path.lexists(name):
            print(f"Kept {name}, which is already here.")
        else:
            shutil.copyfile(ROOT / "config" / name, name)
            print(f"Wrote {name}.")
    print(
        f"List your scans in {SHEET}, set `scans: {SHEET}` in {CONFIG}, and start with\n"
        "`dynconn run --cores 2`. Until then, that command analyses a simulated cohort."
    )


def run(arguments: list[str]) -> int:
    """Run the workflow, and return the exit code. A second ``--verbose`` is Snakemake's own."""
    if is_verbose := VERBOSE in arguments:
        arguments = list(arguments)
        arguments.remove(VERBOSE)
    arguments = with_bundled_profile(targets_first(arguments))
    has_own_config = any(argument.startswith("--configfile") for argument in arguments)
    local = [path for path in (CONFIG, f"config/{CONFIG}") if Path(path).is_file()]
    config = ["--configfile", local[0]] if local and not has_own_config else []
    workflow = ["--snakefile", str(ROOT / "Snakefile")]
    keep_caches_writable()
    # Nearly all that Snakemake makes lives to the end, so it is seldom worth looking for garbage.
    gc.set_threshold(200_000)
    try:
        from dynconn.running.terminal.run import run_workflow  # Snakemake is slow to import.

        return run_workflow([*config, *workflow, *arguments], is_verbose)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 128 + signal.SIGINT


def keep_caches_writable() -> None:
    """Without a writable home, as in a container, Snakemake and Numba cache in this folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")).absolute()  # noqa: PTH111
    existing = next(folder for folder in (cache, *cache.parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake", "cache").absolute())


def with_bundled_profile(arguments: list[str]) -> list[str]:
    """Snakemake would take any local folder called slurm/, such as one of logs, for the profile."""
    words = [part for word in arguments for part in re.split(f"(?<=^{PROFILE})=", word)]
    for place, name in enumerate(words[1:], 1):
        bundled = ROOT / "profiles" / name
        if words[place - 1] == PROFILE and bundled.is_dir() and not any(Path(name).glob("*.yaml")):
            words[place] = str(bundled)
    return words


def targets_first(arguments: list[str]) -> list[str]:
    """Move targets out from behind the options that would take them for more of their values."""
    targets: list[str] = []
    rest: list[str] = []
    option, values = "", 0
    for word in arguments:
        if word.startswith("-"):
            option, values = word, -1
        is_file = word.endswith((".yaml", ".yml", ".json"))
        is_target = {"--configfile": not is_file, "--config": "=" not in word}.get(option, False)
        values += 1
        (targets if is_target and values > 1 else rest).append(word)
    return targets + rest
