"""Series in MATLAB files: one matrix, a cohort's array or cells, or the files of GIFT and CONN."""

import faulthandler
import io
import math
import signal
from functools import lru_cache
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import pymatreader
from scipy.io import loadmat, whosmat

from dynconn.cohort.inputs.files import MAX_SERIES_BYTES, read_bytes
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series.conn import CONN_VARIABLES, read_conn
from dynconn.cohort.inputs.series.grid import Grid, as_table, check_size, own_part
from dynconn.errors import InputError, listing

NUMBERS = ("double", "single", "int16", "int32", "int64", "uint16", "uint32", "uint64")
MAX_COHORT_VALUES = 50_000_000


def read_matlab(source: Source) -> Grid:
    if source.slice:
        variables = _cohort(source.path, Path(source.path).stat().st_ctime_ns)
    else:
        variables = _variables(source.path, is_cohort=False)
    if len(variables) > 1:
        return _gift(source.path, variables) if "tc" in variables else read_conn(source, variables)
    return Grid(as_table(source.path, own_part(source, *variables.values())))


def _gift(path: str, variables: dict[str, Any]) -> Grid:
    """``*_ica_c1-1.mat``: the time courses, and the number of maps to tell which axis is time."""
    values = as_table(path, variables["tc"])
    return Grid(
        values.T if len(values) == variables["maps"] else values, layout="frames_by_regions"
    )


@lru_cache(maxsize=1)
def _cohort(path: str, changed_at: int) -> dict[str, Any]:
    """The scans of one file are read in turn, and share one loading until the file changes."""
    variables = _variables(path, is_cohort=True)
    series = {name: each for name, each in variables.items() if any(np.ndim(x) > 1 for x in each)}
    if len(series) != 1:
        raise InputError(
            f"{path} holds the cell arrays {listing(variables)}. Save the series as its only one."
        )
    return series


def _variables(path: str, *, is_cohort: bool) -> dict[str, Any]:
    """Load in a child process, since the libraries can crash on a damaged file."""
    receiver, sender = Pipe(duplex=False)
    child = get_context("fork").Process(target=_send_loaded, args=(sender, path, is_cohort))
    child.start()
    sender.close()
    try:
        with receiver:
            loaded: dict[str, Any] | Exception = receiver.recv()
    except (EOFError, OSError):
        loaded = ValueError("its reader crashed")
    child.join()
    if child.exitcode in (-signal.SIGKILL, -signal.SIGTERM):
        raise MemoryError
    if isinstance(loaded, Exception):
        raise loaded
    return loaded


def _send_loaded(sender: Connection, path: str, is_cohort: bool) -> None:
    faulthandler.disable()
    try:
        sender.send(_load(path, is_cohort))
    except Exception as error:  # The parent tells damage from a fault of the computer.
        sender.send(error)


def _load(path: str, is_cohort: bool) -> dict[str, Any]:
    """The variables that hold the series, with cell arrays as lists in MATLAB's own order."""
    content = read_bytes(path, MAX_SERIES_BYTES)
    is_hdf5 = content.startswith(b"MATLAB 7.3")
    stored = pymatreader.whosmat(path) if is_hdf5 else whosmat(io.BytesIO(content))
    shapes = {name: shape for name, shape, kind in stored if kind in NUMBERS}
    known: dict[str, Any] = {}
    if {"ic", "tc"} <= shapes.keys() and not is_cohort:
        known["maps"], stored = min(shapes["ic"]), [each for each in stored if each[0] == "tc"]
    names = _choose(path, stored, is_cohort)
    if is_hdf5:
        return known | dict(pymatreader.read_mat(path, variable_names=names))
    loaded = loadmat(io.BytesIO(content), variable_names=names, squeeze_me=True)
    arrays = {name: np.asarray(loaded[name]) for name in names}
    return known | {n: list(a.ravel("F")) if a.dtype == object else a for n, a in arrays.items()}


def _choose(
    path: str, stored: list[tuple[str, tuple[int, ...], str]], is_cohort: bool
) -> list[str]:
    cells = {name: shape for name, shape, kind in stored if kind == "cell"}
    if {"data", "names"} <= cells.keys() and not is_cohort:
        return [name for name, _, _ in stored if name in CONN_VARIABLES]
    least = 3 if is_cohort else 2
    arrays = {
        name: shape
        for name, shape, kind in stored
        if kind in NUMBERS and sum(size > 1 for size in shape) >= least
    }
    # Beside a cohort's cells there are often others, of the subjects' names.
    if not arrays and len(cells) > 1 and is_cohort:
        return list(cells)
    found = arrays or cells
    if len(found) != 1:
        what = f"the matrices {listing(found)}" if found else "no matrix outside structs"
        raise InputError(f"{path} holds {what}. Save the series as its only matrix or cell array.")
    ((name, shape),) = found.items()
    if len(shape) == 2:
        check_size(path, shape)
    elif math.prod(shape) > MAX_COHORT_VALUES:
        raise InputError(f"{path} holds over {MAX_COHORT_VALUES:,} values. Save it as .npy.")
    return [name]
