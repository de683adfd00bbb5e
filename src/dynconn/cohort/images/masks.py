"""How well each scan's brain lies on the group's, after Du et al. (NeuroImage: Clinical 28)."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dynconn.cohort.images.geometry import Geometry, commonest, geometry_from, resample
from dynconn.core.settings.images import QualitySettings
from dynconn.numerics.arrays import Bools, Floats

PARTS = ("top", "bottom", "whole")
# Of two scans that disagree, neither can be told to be the wrong one.
MIN_SCANS = 3
#: Voxels, eight to a byte.
Bits = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Mask:
    """Where a brain lies. It is compressed, so that thousands of scans' masks fit in memory."""

    packed: NDArray[np.uint8]
    geometry: Geometry
    is_outlined: bool = True
    """Whether a given mask or the intensities showed the brain. Otherwise it is all that varies."""

    @classmethod
    def of(cls, voxels: Bools, geometry: Geometry, is_outlined: bool = True) -> Self:
        packed = np.frombuffer(zlib.compress(np.packbits(voxels).data), np.uint8)
        return cls(packed, geometry, is_outlined)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["packed"], geometry_from(fields["geometry"]), bool(fields["is_outlined"]))

    @property
    def bits(self) -> Bits:
        return np.frombuffer(zlib.decompress(self.packed.data), np.uint8)

    @property
    def voxels(self) -> Bools:
        return np.unpackbits(self.bits, count=self.geometry.size).view(bool)

    def on(self, geometry: Geometry) -> Bools:
        return resample(self.voxels, self.geometry, geometry)


def mask_limits(settings: QualitySettings) -> dict[str, float]:
    limits = (settings.min_mask_top, settings.min_mask_bottom, settings.min_mask_whole)
    return dict(zip(PARTS, limits, strict=True))


def mask_correlations(masks: Sequence[Mask], settings: QualitySettings) -> Floats:
    """Scans × (top, bottom, whole): each mask's correlation with the group's, or NaN."""
    if len(masks) < MIN_SCANS:
        return np.full((len(masks), len(PARTS)), np.nan)
    grid = commonest(mask.geometry for mask in masks)
    aligned = [m if m.geometry.key == grid.key else Mask.of(m.on(grid), grid) for m in masks]

    def against(well_placed: list[Mask], agreement: float) -> Floats:
        group = _shared(well_placed, agreement)
        parts = np.packbits(_parts(group, grid, settings.mask_slab), axis=1)
        return _correlations(aligned, np.packbits(group), parts)

    # In a small cohort, one misplaced scan would empty the group's mask and fail all the others.
    # So scans that fail even against the majority's mask are left out of the group's.
    by_majority = against(aligned, 0.5)
    breaches = by_majority < list(mask_limits(settings).values())
    well_placed = [mask for mask, breach in zip(aligned, breaches, strict=True) if not breach.any()]
    return against(well_placed, settings.mask_agreement) if well_placed else by_majority


def _shared(masks: list[Mask], agreement: float) -> Bools:
    votes = np.zeros(masks[0].geometry.size, dtype=np.int32)
    for mask in masks:
        votes += mask.voxels
    return votes > agreement * len(masks)


def _parts(group: Bools, grid: Geometry, slab: float) -> list[Bools]:
    """Slabs are measured from the ends of the brain, as many grids end in empty slices."""
    everywhere = np.ones_like(group)
    heights = grid.positions(everywhere)[2]
    highest = heights[group].max(initial=heights.min())
    lowest = heights[group].min(initial=heights.max())
    # Without this margin, rounding would decide about a slice that is exactly `slab` away.
    depth = slab * (1 - 1e-6)
    return [heights > highest - depth, heights < lowest + depth, everywhere]


def _correlations(masks: list[Mask], group: Bits, parts: Bits) -> Floats:
    """Masks × parts: Pearson's r. A mask that is blank where the group's is not scores zero."""

    def counts(bits: Bits) -> Floats:
        return np.bitwise_count(bits & parts).sum(axis=1, dtype=np.uint32).astype(float)

    sizes, every = counts(parts), (mask.bits for mask in masks)
    found = np.array([(counts(bits), counts(bits & group)) for bits in every]) / sizes
    own, both, shared = found[:, 0], found[:, 1], counts(group) / sizes
    spread = np.sqrt(own * (1 - own) * shared * (1 - shared))
    r = (both - own * shared) / np.where(spread > 0, spread, np.inf)
    return np.where((shared > 0) & (shared < 1), r, np.nan)
