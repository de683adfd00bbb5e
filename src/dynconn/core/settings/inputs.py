"""Settings that say which scans there are, how their files are read, and which are used."""

from typing import Literal

from pydantic import Field

from dynconn.core.settings.section import PathText, Section


class RegionsSettings(Section):
    keep: list[int | str] | None = None
    """Analyse only these: domains, names with `*` for any text, numbers, or ranges as `1-400`."""
    drop: list[int | str] = []
    """Leave these out."""


class InputSettings(Section):
    scans: PathText | None = None
    """A sheet, a BIDS derivatives folder or an ABIDE download; null simulates a cohort."""
    paths_from: PathText | None = None
    """The folder at which a sheet's paths start, if it is not the sheet's own."""
    path_pattern: PathText | None = None
    """Builds `path` from the sheet's columns, as in `Training/{Subj}/timeseries_aal.csv`."""
    participants: PathText | None = None
    """A table of groups and covariates by subject."""
    columns: dict[str, str] = {}
    """Your names for the known columns, such as `{group: diagnosis}`."""
    missing_values: list[str] | dict[str, list[str]] = []
    """Codes that mean missing: `[-999, pending]`, or by column as in `{mood: [-1, -3]}`."""
    categories: list[str] = []
    """Columns whose numbers are codes and not amounts."""
    select: dict[str, str | list[str]] = {}
    """BIDS entities to keep, such as `{task: rest, feature: corrMatrix1}`."""
    fetch: Literal["abide"] | None = None
    """Download this public cohort into the folder `scans` first; `select` narrows it."""
    control: str = "control"
    """The reference group."""
    tr: float | None = Field(None, ge=0.05, le=10)
    """Seconds between frames, for scans whose sheet row or sidecar gives none."""
    layout: Literal["frames_by_regions", "regions_by_frames"] | None = None
    """Which axis of a series is time, where the files leave it open."""
    slice_axis: Literal["first", "last"] | None = None
    """Which axis of a cohort's array the column `slice` counts, where its shape leaves it open."""
    regions: RegionsSettings = RegionsSettings()
    """Which regions are analysed."""


class CohortSettings(Section):
    max_excluded_share: float = Field(0.25, ge=0, le=1)
    """Stop when more than this share of the scans, or of the regions, would be excluded."""
    allow_copies: bool = False
    """Let the same series stand under several names, as in a test of speed."""
    window_coverage: float = Field(0.8, gt=0, le=1)
    """A window is used when it has this share of its frames, and at least five."""
    match_on: str = "group"
    """The tested column. Differences between its values in length or censoring are evened out."""
    length_confounding: float = Field(0.8, gt=0, le=1)
    """Cut scans to one length if length explains over this share of the variance of `match_on`."""


class SimulationSettings(Section):
    scans_per_group: int = Field(24, ge=2)
    """Scans in each simulated group, split between two sites."""
    patient_groups: int = Field(1, ge=0, le=4)
    """Simulated patient groups, each with its own planted effect."""
    regions: int = Field(40, ge=20)
    """Regions in a simulated scan."""
    frames: int = Field(240, ge=60)
    """Frames in a simulated scan."""
    effect: float = Field(1, ge=0, le=1)
    """Size of the planted group differences; 0 plants none."""
