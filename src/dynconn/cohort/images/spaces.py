"""Whether scans and atlas share a space, as far as their names tell, and a human size."""

import re
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.inputs.entities import parse_entities
from dynconn.core.settings.images import CleaningSettings
from dynconn.errors import InputError

# What BIDS and fMRIPrep call the spaces of one person.
INDIVIDUAL_SPACES = {
    "anat", "boldref", "fsnative", "func", "individual", "native", "orig", "run", "sbref",
    "scanner", "t1w", "t2w",
}  # fmt: skip
DERIVED_VOLUME = re.compile(r"sub-.*_desc-[^_]+_bold\.nii(\.gz)?")
#: In millimetres. No image of a whole human brain is as short as this.
HUMAN_FIELD_OF_VIEW = 100
WHOLE_IMAGE_VOXELS = 36


def declared_space(path: str, is_atlas: bool = False) -> str | None:
    """The space in a BIDS name or an atlas's `tpl-`, with any cohort as in MNIInfant+2."""
    entities = parse_entities(Path(path).name)
    space = entities.get("space") or (entities.get("tpl") if is_atlas else None)
    return f"{space}+{entities['cohort']}" if space and "cohort" in entities else space


def _agree(first: str, second: str) -> bool:
    """Whether two spaces are the same. Their cohorts are compared only if both name one."""
    parts = zip(first.lower().split("+"), second.lower().split("+"), strict=False)
    return all(ours == theirs for ours, theirs in parts)


def check_space(scan: str, atlas: str | None, stated: str | None) -> None:
    """Refuse a scan in another space than the atlas, whose own the user may have ``stated``.

    Without an atlas, as for group ICA, the scan must be in some template's space.
    """
    own, wanted = declared_space(scan), stated or declared_space(atlas or "", is_atlas=True)
    if own is None and not stated and DERIVED_VOLUME.fullmatch(Path(scan).name):
        raise InputError(
            f"{scan} has no `space-` in its name, so by BIDS it is in one person's own "
            "space, where regions do not match between people. Give scans that are normalised to "
            f"a template. If these are, say so with `images.space: {wanted or 'MNI152NLin6Asym'}`."
        )
    if own and not wanted and own.lower() in INDIVIDUAL_SPACES:
        raise InputError(
            f"{scan} is in one person's space ({own}), where regions do not match between "
            "people. Give scans that are normalised to a template."
        )
    if own and wanted and not _agree(wanted, own):
        raise InputError(
            f"{atlas or 'The cohort'} is in the space {wanted}, but {scan} is in {own}. "
            "Give an atlas in the scans' space, or choose other scans with `select`. To use this "
            f"one all the same, set `images.space: {own}`."
        )


def check_one_space(examples: Mapping[str, str]) -> None:
    """Compare the scans with each other. ``examples`` gives a scan for each space that is named."""
    for (first, one), (second, other) in combinations(examples.items(), 2):
        if not _agree(first, second):
            raise InputError(
                f"{one} is in the space {first}, and {other} in {second}. Give scans in one space, "
                "or choose one with `select`."
            )


def check_brain_size(path: str, grid: VoxelGrid, smoothing: float, head_radius: float) -> None:
    """Refuse the millimetres that suit a human brain for a far smaller one. 0 stands for unused."""
    lengths = grid.voxel_sizes * grid.shape
    # A small image of a few coarse voxels is a cut-out, and says nothing of the brain's size.
    is_whole = grid.voxel_sizes.min() < 1 or max(grid.shape) >= WHOLE_IMAGE_VOXELS
    human, longest = CleaningSettings(), lengths.max()
    is_too_wide = smoothing >= human.smoothing or head_radius >= human.head_radius
    if is_whole and longest < HUMAN_FIELD_OF_VIEW and is_too_wide:
        raise InputError(
            f"{path} spans only {longest:.0f} mm, and the defaults under `cleaning` are for a "
            "human head. Set `cleaning.smoothing` to one or two voxels, which are "
            f"{grid.voxel_sizes.min():.2g} mm here, and `cleaning.head_radius` to this brain's "
            f"radius, at most {longest / 2:.0f} mm. Scale `max_translation` and `mask_slab` too."
        )
