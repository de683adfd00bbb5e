"""Settings for taking regional series from images, cleaning them and checking their quality."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, model_validator

from dynconn.core.settings.section import FileText, Section, Share
from dynconn.errors import InputError

Correlation = Annotated[float, Field(ge=-1, le=1)]


class ImagesSettings(Section):
    atlas: FileText | None = None
    """A label image (NIfTI or dlabel); each region's series is its mean."""
    template: FileText | None = None
    """Maps of networks (4-D NIfTI or dscalar), such as NeuroMark, for constrained ICA."""
    components: int | None = Field(None, ge=3, le=300)
    """Find this many networks in the cohort's own images, by group ICA."""
    restarts: int = Field(10, ge=1, le=100)
    """Random starts of the group ICA. The one that agrees best with the others is kept."""
    reference: FileText | None = None
    """Maps of known networks, such as NeuroMark. Each component gets its best match among them."""
    reference_labels: FileText | None = None
    """Names and domains of the reference's networks."""
    voxel_tests: bool | list[int] = False
    """Test the subjects' maps voxel by voxel: true for all networks, or a list of their numbers."""
    cluster_p: float = Field(0.001, gt=0, le=0.05)
    """In those tests, neighbouring voxels with an uncorrected p below this form a cluster."""
    labels: FileText | None = None
    """Names and domains of the regions, also of plain series. Any that it lacks are left out."""
    mask: FileText | None = None
    """A brain mask for all scans. By default, ICA uses the voxels that nearly all scans cover."""
    space: str | None = None
    """The space that scans and atlas share, where their file names omit it or disagree."""
    min_coverage: float = Field(0.5, gt=0, le=1)
    """A region is missing in a scan that has signal in less than this share of it."""
    min_overlap: float = Field(0.7, ge=0, le=1)
    """The share of the atlas or template that must lie on the scan's brain."""
    brain_intensity: PositiveFloat = 0.9
    """Voxels brighter than this multiple of the image's mean count as brain in quality control."""

    @model_validator(mode="after")
    def _one_way_to_regions(self) -> Self:
        if self.components and self.template:
            raise ValueError(
                "give `components` or a `template`, not both; to match the components with a "
                "template's networks, give it as `reference`"
            )
        if self.atlas and self.uses_ica:
            raise ValueError("give only one of an atlas, a template and `components`")
        if (self.voxel_tests or self.reference) and not self.uses_ica:
            raise ValueError("`voxel_tests` and `reference` need `components` or a `template`")
        return self

    @property
    def uses_ica(self) -> bool:
        return bool(self.template or self.components)

    @property
    def gives_regions(self) -> bool:
        """Whether these settings say how to get regional series from an image."""
        return bool(self.atlas) or self.uses_ica

    def under_discovery(self, folder: str) -> Self:
        """These settings, with the networks that a discovery run found as the template."""
        networks = Path(folder, "networks")
        maps = [*networks.glob("maps.nii.gz"), *networks.glob("maps.dscalar.nii")]
        if self.components and not maps:
            raise InputError(
                f"{folder} has no networks/maps, and a new ICA would find other networks than its "
                "models were fitted on. Give its atlas or template in place of `images.components`."
            )
        if self.atlas or self.template or not maps:
            return self
        labels = self.labels or str(networks / "labels.tsv")
        update = {"components": None, "template": str(maps[0]), "labels": labels}
        return self.model_copy(update=update)


class QualitySettings(Section):
    max_translation: PositiveFloat | None = 3
    """Exclude a scan whose head strays more millimetres along an axis; null never does."""
    max_rotation: PositiveFloat | None = 3
    """Exclude a scan whose head turns more degrees about an axis; null never does."""
    mask_agreement: Share = 0.9
    """The group's mask is the voxels in more than this share of the scans' masks."""
    mask_slab: PositiveFloat = 30
    """Millimetres of brain that count as its top and its bottom: ten slices of 3 mm."""
    min_mask_top: Correlation = 0.75
    """Least correlation of a scan's mask with the group's at the top; -1 lets all pass."""
    min_mask_bottom: Correlation = 0.55
    """The same at the bottom."""
    min_mask_whole: Correlation = 0.8
    """The same over the whole image."""


class CleaningSettings(QualitySettings):
    drop_frames: NonNegativeInt = 0
    """Frames to drop from the start of a raw scan; more where fMRIPrep marks more as non-steady."""
    smoothing: NonNegativeFloat = 6
    """Width (FWHM) in millimetres of the Gaussian applied to a volume before ICA; 0 for none."""
    despike: PositiveFloat | None = 4
    """Clip each series at this many robust SDs about its trend; null for no clipping."""
    low_pass: PositiveFloat | None = 0.15
    """Cut-off in Hz for the series and the regressors; null for no filter."""
    filter_order: int = Field(5, ge=1, le=10)
    """Order of the Butterworth filter, which runs forwards and backwards."""
    trend_degree: int = Field(3, ge=0, le=20)
    """Degree of the polynomial trend that is removed."""
    regress_motion: bool = True
    """Remove the six motion parameters and their derivatives."""
    motion_format: Literal["spm", "fsl", "afni", "hcp"] | None = None
    """Who wrote the motion files that have no header, where their names do not tell."""
    regressors: list[str] = []
    """Further columns of the confounds to remove, such as `[csf, white_matter]`."""
    censor_fd: PositiveFloat | None = None
    """Frames that move more millimetres (framewise displacement) become missing; null keeps all."""
    head_radius: PositiveFloat = 50
    """Millimetres that turn rotations into framewise displacement."""
