"""The leading principal directions of all scans' windows, without ever holding the stack.

Each pass over the cohort is a sum over its scans, so a large cohort can share it among jobs.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import iadd
from typing import Self

import numpy as np
from scipy.linalg import eigh

from dynconn.numerics.arrays import Floats
from dynconn.numerics.compiled.matrices import column_gram, combine_rows, dot_rows
from dynconn.numerics.compiled.vectors import aligned_zeros

#: Gives each scan's windows × edges in single precision, in the same order on every call. Rows
#: may be padded with zeros.
Stream = Callable[[], Iterable[Floats]]

#: Up to here (71 regions), one pass that sums edges × edges is both exact and fastest.
MAX_EXACT_EDGES = 2500
SCANS_IN_SINGLE_PRECISION = 8
EXTRA_DIRECTIONS = 25
MAX_PASSES = 20
SETTLED_GAIN = 1e-4


@dataclass(frozen=True)
class Search:
    """How far the search has come. With many edges it is a restarted block Krylov iteration."""

    count: int
    basis: Floats
    """The best directions so far × edges, orthonormal, by falling variance."""
    images: Floats
    """Their products with the unscaled covariance."""
    block: Floats
    """The directions that the next pass multiplies by the covariance; none for an exact pass."""
    variances: Floats
    total_variance: float = 0
    passes: int = 0
    is_settled: bool = False

    @classmethod
    def start(cls, edges: int, count: int, rng: np.random.Generator) -> Self:
        nothing: Floats = np.empty((0, edges))
        block = nothing
        if edges > MAX_EXACT_EDGES:
            block = _new_directions(rng.standard_normal((count + EXTRA_DIRECTIONS, edges)), nothing)
        return cls(count, nothing, nothing, block, np.zeros(count))

    @property
    def is_exact(self) -> bool:
        return self.basis.shape[1] <= MAX_EXACT_EDGES

    def sum_over(self, scans: Iterable[Floats]) -> tuple[Floats, float]:
        """These scans' part of a pass: the block times their covariance, and their variance.

        An exact pass gives the lower triangle of the covariance itself.
        """
        edges, total = self.basis.shape[1], 0.0
        if self.is_exact:
            covariance = _sum(map(column_gram, map(np.vstack, _in_runs(scans))), (edges, edges))
            return covariance[np.tril_indices(edges)], float(covariance.trace())
        block = aligned_zeros(len(self.block), edges, np.float32)
        block[:, :edges] = self.block

        def image_of(windows: Floats) -> Floats:
            nonlocal total
            if not self.passes:
                total += float(np.vecdot(windows, windows).sum(dtype=np.float64))
            return combine_rows(dot_rows(block[:, : windows.shape[1]], windows), windows)

        images = (reduce(iadd, run) for run in _in_runs(map(image_of, scans)))
        return _sum(images, self.block.shape), total

    def after_pass(self, image: Floats, total: float) -> "Search":
        """The next stage, given ``sum_over`` of the whole cohort."""
        count, width, edges = self.count, len(self.block), self.basis.shape[1]
        if self.is_exact:
            covariance = np.zeros((edges, edges))
            covariance[np.tril_indices(edges)] = image
            variances, axes = eigh(covariance, subset_by_index=(edges - count, edges - 1))
            return self._settled(axes.T[::-1], variances[::-1], total)
        basis, images = np.vstack([self.basis, self.block]), np.vstack([self.images, image])
        variances, axes = np.linalg.eigh(basis @ images.T)
        variances, best = variances[::-1], axes.T[::-1][: 3 * width]
        basis, images, total = best @ basis, best @ images, self.total_variance or total
        before, explained = self.variances[:count].sum(), variances[:count].sum()
        if explained - before < SETTLED_GAIN * explained or self.passes + 1 == MAX_PASSES:
            return self._settled(basis[:count], variances[:count], total)
        block = _new_directions(images[:width] - variances[:width, None] * basis[:width], basis)
        return Search(count, basis, images, block, variances, total, self.passes + 1)

    def _settled(self, directions: Floats, variances: Floats, total: float) -> "Search":
        none = directions[:0]
        return Search(self.count, directions, none, none, variances, total, is_settled=True)

    def finish(self, stream: Stream) -> tuple[Floats, Floats]:
        """Make the remaining passes. Returns count × edges, and each one's share of variance."""
        search = self
        while not search.is_settled:
            search = search.after_pass(*search.sum_over(stream()))
        directions = search.basis
        # A solver may return either sign, and the restarts that follow must not depend on it.
        peaks = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
        return directions * np.sign(peaks), search.variances / search.total_variance


def _new_directions(rows: Floats, basis: Floats) -> Floats:
    """Orthonormal rows at right angles to the basis. A second round removes the rounding error."""
    for _ in range(2):
        rows = np.linalg.qr((rows - rows @ basis.T @ basis).T)[0].T
    return rows


def _in_runs(arrays: Iterable[Floats]) -> Iterator[list[Floats]]:
    """A few at a time, which are summed in single precision."""
    remaining = iter(arrays)
    while run := list(islice(remaining, SCANS_IN_SINGLE_PRECISION)):
        yield run


def _sum(matrices: Iterable[Floats], shape: tuple[int, ...]) -> Floats:
    """In double precision, and without their padding."""
    total = np.zeros(shape)
    for matrix in matrices:
        total += matrix[: shape[0], : shape[1]]
    return total
