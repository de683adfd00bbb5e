"""The circular shifts of the null: which scans are shifted together, and the circle's length."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from dynconn.analyses.synchrony.agreement import Audience
from dynconn.analyses.timelines import Timeline, on_one_clock, share_as_high
from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats
from dynconn.numerics.seeding import random_stream

#: So many scans and shifts are enough to see whether a regressor runs alike in different people.
COMPARED_SCANS, COMPARED_SHIFTS = 200, 199
#: A circle is at most so many times the median scan, so that one long scan does not set it.
MAX_CIRCLE = 1.5


def shifted_together(roster: pd.DataFrame, by_scan: Mapping[str, Floats], seed: int) -> pd.Series:
    """For each scan with this regressor, a name that it shares with those that get its shifts.

    Where people's regressors run alike, and so do their brains, the cohort is one observation
    and not many. Shifting each scan by itself would then call any slow regressor followed. So
    the scans of a stimulus move together, and so do the rest if their regressors agree.
    """
    scans = roster.reindex(index=list(by_scan), columns=["subject", "tr", "stimulus"])
    others = scans[scans["stimulus"].isna()]
    agree = _regressors_agree(others.iloc[:: 1 + len(others) // COMPARED_SCANS], by_scan, seed)
    names = [
        f"stimulus {stimulus}" if pd.notna(stimulus) else "others" if agree else f"scan {scan}"
        for scan, stimulus in scans["stimulus"].items()
    ]
    return pd.Series(names, scans.index)


def _regressors_agree(scans: pd.DataFrame, by_scan: Mapping[str, Floats], seed: int) -> bool:
    timelines = [
        Timeline(scan, by_scan[scan][known, None], known, tr)
        for scan, tr in zip(scans.index, scans["tr"], strict=True)
        if len(known := np.flatnonzero(np.isfinite(by_scan[scan]))) > 1
    ]
    subjects = pd.factorize(scans.loc[[each.scan for each in timelines], "subject"])[0]
    if not subjects.any() or np.isnan(values := on_one_clock(timelines)[1]).all():
        return False
    audience = Audience(values, subjects)
    rng = random_stream(seed, "regressors agree")
    # A drift that they share counts too, since the brains' own drift would follow it.
    null, _ = audience.shifted(COMPARED_SHIFTS, rng, keep_drift=False)
    return bool(share_as_high(audience.observed()[0], null)[0] < SIGNIFICANT)


def circles_of(durations: pd.Series, groups: pd.Series) -> pd.Series:
    """Each scan's circle in seconds: the longest duration in its group, within a limit."""
    limits = MAX_CIRCLE * durations.groupby(groups).transform("median")
    return durations.where(durations <= limits).groupby(groups).transform("max")
