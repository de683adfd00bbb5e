"""The results of the cohort check, as tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from dynconn.cohort.inputs.labels import Label
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.lengths import Windows
from dynconn.cohort.survey import Survey
from dynconn.core.scans.roster import as_roster
from dynconn.numerics.arrays import Bools

KNOWN = ("subject", "group", "tr", "site", "age", "sex", "mean_fd")
COUNTS = ("frames", "missing_frames", "borrowed_frames")


def sheet_table(scans: Iterable[Scan]) -> pd.DataFrame:
    """What is known of these scans, and the columns that the settings name; indexed by scan."""
    rows = [
        ({"stimulus": scan.stimulus} if scan.stimulus else {})
        | scan.extra
        | {"scan": scan.name}
        | {key: getattr(scan.source if key == "tr" else scan, key) for key in (*KNOWN, "session")}
        for scan in scans
    ]
    return as_roster(pd.DataFrame(rows))


def roster_table(
    scans: Mapping[str, Scan],
    present: Mapping[str, Bools],
    borrowed: Mapping[str, Sequence[int]],
    windows: Mapping[str, Mapping[str, Windows]],
) -> pd.DataFrame:
    """The included scans. ``present`` holds their frames after cutting and borrowed gaps."""
    measured = [
        {
            "missing_share": 1 - np.count_nonzero(mask) / len(mask),
            "borrowed_share": len(borrowed.get(name, ())) / len(mask),
        }
        | {f"windows_{method}": each.count for method, each in windows[name].items()}
        for name, mask in present.items()
    ]
    sheet = sheet_table(scans[name] for name in present)
    return sheet.assign(**pd.DataFrame(measured, sheet.index))


def scan_table(
    scans: Mapping[str, Scan],
    surveys: Mapping[str, Survey],
    present: Mapping[str, Bools],
    borrowed: Mapping[str, Sequence[int]],
    excluded: Mapping[str, str],
) -> pd.DataFrame:
    """Every listed scan. ``present`` holds their own frames."""
    rows = []
    for name in scans:
        counts = len(present[name]), np.count_nonzero(~present[name]), len(borrowed.get(name, ()))
        known = {} if surveys[name].problem else dict(zip(COUNTS, counts, strict=True))
        rows.append(known | _status(excluded.get(name)))
    found = pd.DataFrame(rows, columns=[*COUNTS, "status", "reason"])
    sheet = sheet_table(scans.values())[list(KNOWN)].reset_index()
    return sheet.join(found.astype(dict.fromkeys(COUNTS, "Int64")))


def region_table(regions: Sequence[Label], dropped: Mapping[int, str]) -> pd.DataFrame:
    return pd.DataFrame(
        {"region": label.name, "domain": label.domain}
        | dict(zip("xyz", label.position or [float("nan")] * 3, strict=True))
        | _status(dropped.get(place))
        for place, label in enumerate(regions)
    )


def _status(reason: str | None) -> dict[str, str | None]:
    return {"status": "excluded" if reason else "included", "reason": reason}
