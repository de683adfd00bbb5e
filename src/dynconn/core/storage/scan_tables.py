"""Tables and means of the values that a method finds in each scan."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from dynconn.core.contract import Courses, CourseStream
from dynconn.numerics.arrays import Floats


def scan_table(
    courses: Callable[[], Iterable[tuple[str, Courses]]], field: str, headings: Sequence[str]
) -> pd.DataFrame:
    """One row a scan, from one of its arrays. Without headings it only lists the scans."""
    rows = {scan: np.ravel(found[field]).copy() for scan, found in courses()}
    scans = pd.Index(sorted(rows), name="scan")
    return pd.DataFrame(np.array([rows[scan] for scan in scans]), scans, headings).reset_index()


def cohort_mean(courses: CourseStream, field: str) -> Floats:
    """The mean over scans of one field of their time courses."""
    total, scans = np.zeros(()), 0
    for _, found in courses():
        total, scans = total + found[field].astype(float), scans + 1
    return total / scans
