"""The server: it loads the plan and the libraries once, and runs each local job in a fork.

Loading them takes longer than most jobs' work. Each job is still a process of its own.
"""

import fcntl
import gc
import os
import select
import signal
import socket
import struct
import sys
from ast import literal_eval
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from dynconn.core.deferred import DEFERRED_MODULES
from dynconn.core.steps import SELECTION
from dynconn.running.pipeline.digests import parsed
from dynconn.running.pipeline.folder import Folder
from dynconn.running.pipeline.jobs import main, planned


def serve(listener: socket.socket) -> None:
    """Serve until standard input closes. Then wait for the jobs, so that their time is counted."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as asker, asker.makefile() as lines:
            # Anyone on this machine can connect, so only this user is served.
            credentials = asker.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            if struct.unpack("3i", credentials)[1] == os.getuid() and (line := lines.readline()):
                _fork_job(literal_eval(line), asker, listener)
        _reap(os.WNOHANG)
    listener.close()
    _reap(0)


def _fork_job(request: list[str], asker: socket.socket, listener: socket.socket) -> None:
    *command, temporary_folder = request
    # Whatever goes wrong here goes wrong again in the fork, which logs it.
    with suppress(Exception):
        _preload(*command[1:])
    # A collection in the fork would touch, and so copy, every page of the loaded libraries.
    gc.freeze()
    if os.fork() == 0:
        try:
            listener.close()
            gc.enable()
            os.environ["TMPDIR"] = temporary_folder
            signal.signal(signal.SIGINT, signal.default_int_handler)
            # When the process that asked ends, the job gets the signal to end too.
            fcntl.fcntl(asker, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(asker, fcntl.F_SETSIG, signal.SIGTERM)
            fcntl.fcntl(asker, fcntl.F_SETFL, os.O_ASYNC)
            asker.sendall(bytes([main(command)]))
        finally:
            os._exit(0)


def _preload(root: str, log: str) -> None:
    """Load what a job will need, so that no later job has to load it again."""
    job, (plan, _, digests) = Folder(root).job_logged_in(log), planned(root)
    step, analysis = plan.steps[job.step], plan.owners[job.step]
    plan.values_of(job.variant)
    for path in (Path(root, path) for path in plan.inputs(job) if path.endswith(SELECTION)):
        parsed(path, digests.of(path))
    for module in (step.run.__module__, *sorted(DEFERRED_MODULES[analysis.package])):
        if module.startswith("dynconn."):
            import_module(module)
    if "pandas" in sys.modules:
        import_module("dynconn.core.storage.tables").entry_for("cohort/scans")
    if "numba" in sys.modules:
        import_module("dynconn.numerics.compiled").load_kernels()
    if step.writes[0].startswith("figures/"):
        import_module("dynconn.figures.rendering").warm_up()


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass
