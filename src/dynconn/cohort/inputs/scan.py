"""One scan, as a sheet row or a folder describes it."""

import builtins
from dataclasses import dataclass, field
from typing import Literal

from dynconn.errors import InputError

Layout = Literal["frames_by_regions", "regions_by_frames"]
#: The fields of a ``Scan`` that name a file.
FILE_FIELDS = ("events", "regressors", "displacement")


@dataclass
class Source:
    """What is needed to read a scan. Paths are absolute or start at the working directory."""

    path: str
    tr: float | None = None
    #: A 4-D NIfTI or a dtseries, from which regional series must first be extracted.
    is_image: bool = False
    #: Not yet cleaned: fMRIPrep's desc-preproc, or a sheet row that names confounds.
    is_raw: bool = False
    #: A table of confounds, or a file of motion parameters.
    confounds: str | None = None
    #: A table of outliers, which says where censored frames belong in time.
    outliers: str | None = None
    #: The scan's own brain mask.
    mask: str | None = None
    #: Which axis is time, where the pipeline that wrote the file fixes that.
    layout: Layout | None = None
    #: dynconn wrote this table: its first row names the regions, and no column is an index.
    is_own: bool = False
    #: A pattern of the columns of ``outliers`` that mark frames, where not all of them do.
    spike_columns: str | None = None
    #: How many frames the pipeline cut from the start.
    dropped_frames: int = 0
    #: The length of the run's motion table. A shorter series has lost frames.
    acquired_frames: int | None = None
    #: Which slice or cell, from 1, of a file that holds a whole cohort.
    slice: int | None = None
    #: How many scans that file holds, where the sheet lists them all.
    slice_count: int | None = None
    slice_axis: Literal["first", "last"] | None = None
    #: The part of the file that is this scan, counted from 1. Without a last frame, to the end.
    first_frame: int = 1
    last_frame: int | None = None
    #: Why the scan is excluded, where that is known without opening it.
    fault: str | None = None

    @property
    def files(self) -> list[str]:
        paths = () if self.fault else (self.path, self.confounds, self.outliers, self.mask)
        return [path for path in paths if path]

    @property
    def is_part(self) -> bool:
        return self.first_frame > 1 or self.last_frame is not None

    def own_frames(self, count: int) -> builtins.slice:
        """The rows that are this scan, in a file of ``count`` frames."""
        if (needed := self.last_frame or self.first_frame) > count:
            raise InputError(
                f"{self.path} has {count} frames, and the column `frames` asks for frame "
                f"{needed}. Correct the sheet, or copy the file again if it is cut short."
            )
        return slice(self.first_frame - 1, self.last_frame)


@dataclass(frozen=True)
class Scan:
    """A scan and what is known of its subject. Identifiers are text."""

    name: str
    source: Source
    subject: str
    group: str | None = None
    site: str | None = None
    age: float | None = None
    sex: str | None = None
    mean_fd: float | None = None
    #: The other columns that the settings name, as numbers or as categories.
    extra: dict[str, str | float | None] = field(default_factory=dict)
    #: The visit, without BIDS's ``ses-``.
    session: str | None = None
    #: The path of a BIDS events table, which other scans may share.
    events: str | None = None
    #: The time of the scan's first frame in that table, not counting ``source.dropped_frames``.
    events_start: float = 0
    #: Scans with the same value saw or heard the same thing, from their first frame.
    stimulus: str | None = None
    #: The path of the user's table with one row a frame.
    regressors: str | None = None
    #: The path of the pipeline's table of framewise displacement, for a cleaned scan.
    displacement: str | None = None
    #: Its cells in the columns that nothing reads, which features.tsv passes on.
    other_cells: dict[str, str] = field(default_factory=dict, compare=False, repr=False)

    @property
    def regressor_files(self) -> list[str]:
        """The files from which its values by frame are read, head motion included."""
        paths = (self.regressors, self.displacement, self.source.confounds)
        return [path for path in paths if path and not self.source.fault]
