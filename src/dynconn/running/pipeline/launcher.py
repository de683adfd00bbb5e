"""Starts the server of which local jobs are forks."""

import os
import socket
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

#: scripts/run_step.py finds the server by this variable.
ADDRESS = "DYNCONN_SERVER"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}


@contextmanager
def server(command: list[str]) -> Iterator[None]:
    # An address that starts with a zero byte has no file, so a killed run leaves none behind.
    address, env = f"dynconn-{uuid.uuid4().hex}", os.environ | ONE_THREAD
    with socket.create_server(f"\0{address}", family=socket.AF_UNIX, backlog=1024) as listener:
        command, shared = [*command, "--serve", str(listener.fileno())], [listener.fileno()]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=shared, env=env)
    os.environ[ADDRESS] = address
    with process:
        yield
        del os.environ[ADDRESS]
