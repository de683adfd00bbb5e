"""All that the author of a method needs. docs/guides/own-method.md walks through an example.

The names for a declaration load at once. The others load on first use, so that a declaration can
import from here without waiting for NumPy.
"""

from typing import TYPE_CHECKING

from dynconn.core.contract import (
    Courses,
    CourseStream,
    Family,
    Measure,
    Method,
    Model,
    ScanStream,
    Size,
    Windowing,
    by_name,
)
from dynconn.core.deferred import deferred_imports, load_on_first_use
from dynconn.core.settings.model import Settings
from dynconn.core.settings.section import FileText, Section, Share
from dynconn.core.steps import JobSize
from dynconn.errors import InputError

with deferred_imports():
    from dynconn.core.blocks import Block, Figure, Notice, Paragraph, Table, cite
    from dynconn.core.scans.loading import ScanSeries, read_selection
    from dynconn.core.settings.windows import WindowSettings
    from dynconn.core.storage.edge_array import write_edges
    from dynconn.core.storage.results import Results
    from dynconn.core.storage.scan_tables import cohort_mean, scan_table
    from dynconn.core.storage.tables import stack_scans
    from dynconn.core.study import Study
    from dynconn.figures.cells import draw_cells
    from dynconn.figures.groups import Groups
    from dynconn.figures.matrices import RegionOrder
    from dynconn.figures.style import described, legend, letter, new_figure
    from dynconn.numerics.arrays import Floats, Ints
    from dynconn.numerics.compiled import kernel
    from dynconn.numerics.connectivity.correlation import window_blocks
    from dynconn.numerics.connectivity.domains import domain_means, domain_pairs
    from dynconn.numerics.connectivity.scaling import fisher_z
    from dynconn.numerics.connectivity.windows import frames_in, present_frames, window_frames

__all__ = [
    "Block", "CourseStream", "Courses", "Family", "Figure", "FileText", "Floats", "Groups",
    "InputError", "Ints", "JobSize", "Measure", "Method", "Model", "Notice", "Paragraph",
    "RegionOrder", "Results", "ScanSeries", "ScanStream", "Section", "Settings", "Share", "Size",
    "Study", "Table", "WindowSettings", "Windowing", "by_name", "cite", "cohort_mean",
    "deferred_imports", "described", "domain_means", "domain_pairs", "draw_cells", "fisher_z",
    "frames_in", "kernel", "legend", "letter", "new_figure", "present_frames", "read_selection",
    "scan_table", "stack_scans", "window_blocks", "window_frames", "write_edges",
]  # fmt: skip

# Hidden from mypy, which would otherwise accept any name.
if not TYPE_CHECKING:
    __getattr__ = load_on_first_use(globals())
