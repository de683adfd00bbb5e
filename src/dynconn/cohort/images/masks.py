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
    def voxels(self) -> Bools:
        bits = np.frombuffer(zlib.decompress(self.packed.data), np.uint8)
        return np.unpackbits(bits, count=self.geometry.size).view(bool)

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
    aligned = [Mask.of(mask.on(grid), grid) for mask in masks]

    def against(well_placed: list[Mask], agreement: float) -> Floats:
        group = _shared(well_placed, agreement)
        parts = _parts(group, grid, settings.mask_slab)
        every = (mask.voxels for mask in aligned)
        return np.array([[_correlation(own[at], group[at]) for at in parts] for own in every])

    # In a small cohort, one misplaced scan would empty the group's mask and fail all the others.
    # So scans that fail even against the majority's mask are left out of the group's.
    by_majority = against(aligned, 0.5)
    breaches = by_majority < list(mask_limits(settings).values())
    well_placed = [mask for mask, breach in zip(aligned, breaches, strict=True) if not breach.any()]
    return against(well_placed, settings.mask_agreement) if well_placed else by_majority


def _shared(masks: list[Mask], agreement: float) -> Bools:
    votes = np.zeros(len(masks[0].voxels), dtype=np.int32)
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


def _correlation(own: Bools, group: Bools) -> float:
    """Pearson's r of two masks. A mask that is blank where the group's is not scores zero."""
    a, b, both = (np.count_nonzero(mask) / len(mask) for mask in (own, group, own & group))
    if b in (0, 1):
        return np.nan
    return 0.0 if a in (0, 1) else float((both - a * b) / np.sqrt(a * (1 - a) * b * (1 - b)))
