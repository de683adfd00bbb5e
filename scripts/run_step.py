"""Run one job of the workflow: ``run_step.py RESULTS LOG``. The log's path names the job.

Each log begins with its job's command; put ``-m pdb`` after ``python`` to replay the job under a
debugger. Most jobs only pass their arguments on to the run's server. To start in a few
milliseconds, they are called with ``python -S`` and import next to nothing.
"""

import _socket
import gc
import os
import sys

KILLED = 137


def ask_server() -> None:
    """If the run has a server, have it do the job, and exit with the job's code."""
    connection = _socket.socket(_socket.AF_UNIX)
    address = os.environ.get("DYNCONN_SERVER")
    if address and connection.connect_ex(f"\0{address}") == 0:
        connection.sendall(ascii([*sys.argv, os.environ.get("TMPDIR", "")]).encode() + b"\n")
        sys.exit((connection.recv(1) or [KILLED])[0])


if sys.flags.no_site:
    ask_server()
    os.execv(sys.executable, [sys.executable, *sys.argv])
elif sys.argv[1] == "--serve":
    # All that the server loads stays, so looking for garbage would be wasted time.
    gc.disable()
    from socket import socket

    from dynconn.running.pipeline.serving import serve

    serve(socket(fileno=int(sys.argv[2])))
    # Taking the libraries apart would cost as much as several small jobs.
    os._exit(0)
elif sys.gettrace() or "bdb" in sys.modules:
    # Under a debugger, an error must not be caught nor the prompt sent to the log.
    from dynconn.running.pipeline.jobs import run_job

    run_job(*sys.argv[1:])
else:
    from dynconn.running.pipeline.jobs import main

    sys.exit(main(sys.argv))
