"""A method's ``edges.npy``: scans × edges in the roster's order.

It is written and read a scan at a time, so a large cohort's need not fit in memory.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib import format as npy

from dynconn.core.scans.loading import read_selection
from dynconn.core.storage.results import Results
from dynconn.numerics.arrays import Floats

SINGLE = np.dtype("<f4")


def write_edges(results: Results, method: str, scans: Iterable[tuple[str, Floats]]) -> None:
    """Write ``<method>/edges.npy`` from each included scan's name and edges, in any order."""
    selection = read_selection(results)
    rows = {name: row for row, name in enumerate(selection.scans)}
    shape = len(rows), selection.edge_count
    with results.create(f"{method}/edges.npy") as file:
        header = {"descr": SINGLE.str, "fortran_order": False, "shape": shape}
        npy.write_array_header_1_0(file, header)
        start = file.tell()
        for name, edges in scans:
            file.seek(start + rows[name] * shape[1] * SINGLE.itemsize)
            file.write(np.asarray(edges, SINGLE).tobytes())


def read_edges(results: Results, method: str, span: slice = slice(None)) -> Iterator[Floats]:
    """Each row of ``<method>/edges.npy`` in turn, or only a ``span`` of its edges."""
    with results.open(f"{method}/edges.npy") as file:
        npy.read_magic(file)
        (scans, edges), _, dtype = npy.read_array_header_1_0(file)
        start, (first, stop, _) = file.tell(), span.indices(edges)
        for row in range(scans):
            file.seek(start + (row * edges + first) * dtype.itemsize)
            yield np.frombuffer(file.read((stop - first) * dtype.itemsize), dtype)
