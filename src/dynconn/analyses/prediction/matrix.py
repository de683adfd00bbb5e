"""A matrix of standardised features that may be larger than the memory."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile

import numpy as np
from scipy.sparse import csr_array

from dynconn.analyses.prediction.ridge import Products
from dynconn.numerics.arrays import Bools, Floats

#: In SDs. Some dynamic measures have tails so heavy that one scan would decide their weight.
CLIP = 4.0
CHUNK_BYTES = 2**26
#: The most that the features or their kernel may take up while they are multiplied.
MEMORY_BYTES = 1_800_000_000


@dataclass(frozen=True)
class Scaling:
    """Each feature becomes ``weight × clip((value − mean) / sd)``, and a missing value 0."""

    mean: Floats
    sd: Floats
    """Infinite for a feature that does not vary."""
    weight: Floats
    """Their squares sum to 1, which is then the features' total variance."""


class FeatureMatrix:
    """Scans × features in single precision, in a temporary file once they are large.

    Fill it with ``put``, then call ``standardise``.
    """

    def __init__(self, scans: int, features: int, folder: Path | None = None) -> None:
        self.scans, self.features = scans, features
        self._file = SpooledTemporaryFile(CHUNK_BYTES, dir=str(folder) if folder else None)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._step = max(1, CHUNK_BYTES // (4 * features))

    def put(self, first_scan: int, values: Floats) -> None:
        """Store one scan's features, or those of several scans that follow each other."""
        if 4 * self.features * first_scan > CHUNK_BYTES:
            self._file.rollover()
        self._file.seek(4 * self.features * first_scan)
        self._file.write(np.ascontiguousarray(values, np.float32).data)

    def chunks(self) -> Iterator[tuple[slice, Floats]]:
        """Consecutive scans and their features. The next chunk overwrites the last one's array."""
        buffer = np.empty((min(self._step, self.scans), self.features), np.float32)
        for first in range(0, self.scans, self._step):
            yield slice(first, first + self._step), self._read(first, buffer[: self.scans - first])

    def _read(self, first_scan: int, out: Floats) -> Floats:
        self._file.seek(4 * self.features * first_scan)
        self._file.readinto(out.data)
        return out

    def mean_and_sd(self) -> tuple[Floats, Floats]:
        """Of each feature's known values. The SD is infinite for one that does not vary."""
        known, total, squares = np.zeros((3, self.features))
        for _, values in self.chunks():
            known += len(values) - _zero_missing(values).sum(axis=0)
            total += values.sum(axis=0, dtype=float)
        mean = total / (known := np.maximum(known, 1))
        for _, values in self.chunks():
            values -= mean.astype(np.float32)
            _zero_missing(values)
            squares += np.einsum("sf,sf->f", values, values, dtype=float)
        sd = np.sqrt(squares / known)
        return mean, np.where(sd > 1e-6 * np.abs(mean), sd, np.inf)

    def standardise(self, scaling: Scaling) -> None:
        for rows, values in self.chunks():
            values -= scaling.mean.astype(np.float32)
            _zero_missing(values)
            values /= scaling.sd.astype(np.float32)
            values.clip(-CLIP, CLIP, out=values)
            values *= scaling.weight.astype(np.float32)
            self.put(rows.start, values)

    def sum_scans(self, weights: Floats) -> Floats:
        """Vectors × scans → vectors × features."""
        weights = weights.astype(np.float32)
        return np.asarray(sum(weights[:, rows] @ values for rows, values in self.chunks()))

    def sum_features(self, weights: Floats) -> Floats:
        """Vectors × features → vectors × scans."""
        weights = weights.astype(np.float32)
        return np.hstack([weights @ values.T for _, values in self.chunks()])

    def products(self, averaging: csr_array, count: int) -> Products:
        """With ``averaging`` @ the features, as quickly for ``count`` vectors as memory allows."""
        rows, averaging = averaging.shape[0], averaging.astype(np.float32)
        chunks = [slice(first, first + self._step) for first in range(0, rows, self._step)]
        x = Products(
            lambda weights: self.sum_features(weights) @ averaging.T,
            lambda vectors: self.sum_scans(vectors @ averaging),
        )
        features_fit, is_dual = 4 * rows * self.features <= MEMORY_BYTES, rows < self.features
        is_quicker = rows * (self.features + 2 * count) < 4 * self.features * count
        if is_dual and 4 * rows**2 <= MEMORY_BYTES and (is_quicker or not features_fit):
            kernel = np.empty((rows, rows), np.float32)
            for number, own in enumerate(chunks):
                values = self._averaged(averaging[own])
                kernel[own, own] = values @ values.T
                for other in chunks[:number]:
                    kernel[own, other] = values @ self._averaged(averaging[other]).T
                    kernel[other, own] = kernel[own, other].T
            return Products(lambda vectors: vectors @ kernel, x.to_features, True)
        if features_fit:
            whole = np.empty((rows, self.features), np.float32)
            for own in chunks:
                whole[own] = self._averaged(averaging[own])
            x = Products.of(whole)
        return (
            Products(lambda v: x.to_rows(x.to_features(v)), x.to_features, True) if is_dual else x
        )

    def _averaged(self, averaging: csr_array) -> Floats:
        """``averaging`` @ these features, reading only the scans that it names."""
        rows = np.zeros((averaging.shape[0], self.features), np.float32)
        entries, values = averaging.tocoo(), np.empty(self.features, np.float32)
        for row, scan, share in zip(entries.row, entries.col.tolist(), entries.data, strict=True):
            rows[row] += share * self._read(scan, values)
        return rows


def _zero_missing(values: Floats) -> Bools:
    """In place. Returns where they were."""
    values[is_missing := ~np.isfinite(values)] = 0
    return is_missing
