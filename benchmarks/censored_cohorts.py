"""Made-up groups of real controls that differ only in censoring, matched as dynconn matches them.

Analysing every draw afresh would take days. So a few whole cohorts are censored, matched and
measured, with each scan as often in either group, and the draws take their scans from those.
"""

from functools import cache

import numpy as np
import pandas as pd
from calibration_features import ANALYSES, as_arrays, features_of
from timing import DATA

from dynconn.cohort.lengths import scan_windows, too_short
from dynconn.cohort.matching import borrowed_gaps, levels_of, without_frames
from dynconn.core.settings.model import Settings
from dynconn.numerics.seeding import random_stream

# isort: split
from made_up_gaps import made_up_mask

SITES = 4
#: The percentages of frames that controls and patients lose, and whether they do so in bursts.
SPLITS = {
    f"{low}/{high} {'in bursts' if bursts else 'at random'}": (low, high, bursts)
    for bursts in (True, False)
    for low, high in ((0, 10), (0, 30), (10, 30))
}


def matched(sheet, shares, bursts, rng):
    """Each scan's present frames after matching, without the scans that are too short."""
    settings = Settings(analyses=ANALYSES)
    windowings = {name: settings.method(name).windows(settings) for name in settings.methods}
    coverage, tr = settings.cohort.window_coverage, sheet["tr"].to_dict()

    def is_usable(scan, present):
        return not too_short(scan_windows(present, tr[scan], windowings, coverage), windowings)

    own = {
        s.Index: made_up_mask(s.frames, shares[s.group], bursts, rng) for s in sheet.itertuples()
    }
    own = {scan: present for scan, present in own.items() if is_usable(scan, present)}
    borrowed = borrowed_gaps(levels_of(sheet.loc[list(own)], "group"), own, coverage, is_usable, 0)
    return {scan: without_frames(present, borrowed.get(scan, [])) for scan, present in own.items()}


@cache
def censored_controls(split, seed):
    """The people, the roster of their censored scans, its families, and the primary families."""
    people = pd.read_table(DATA / "abide53" / "scans.tsv").query("group == 'control'")
    people = people[people["site"].isin(people["site"].value_counts().index[:SITES])]
    people = people.assign(subject=people["scan"]).set_index("scan")
    whole = {scan: np.load(DATA / "abide53" / path) for scan, path in people["path"].items()}
    people = people.assign(frames=[len(each) for each in whole.values()])
    rng, series, rows = random_stream(seed, "made-up gaps", split), {}, []
    low, high, bursts = SPLITS[split]
    is_patient = rng.permutation(len(people)) % 2 == 1
    for patients in (is_patient, ~is_patient):
        sheet = people.assign(group=np.where(patients, "patient", "control"))
        shares = {"control": low / 100, "patient": high / 100}
        for scan, present in matched(sheet, shares, bursts, rng).items():
            name = f"v{len(series):05}"
            series[name] = np.where(present[:, None], whole[scan], np.nan)
            rows.append((name, sheet.at[scan, "tr"], scan, sheet.at[scan, "group"]))
    versions = pd.DataFrame(rows, columns=["scan", "tr", "subject", "group"])
    measured, found = features_of(series, versions[["scan", "tr"]])
    described = people[["site", "age", "sex", "mean_fd"]]
    roster = versions.join(described, "subject").set_index("scan")
    roster = roster.join(measured[["windows_states", "missing_share"]], how="inner")
    return described, roster, *as_arrays(found, roster)
