"""Each method's agreement between the people who shared a stimulus."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from dynconn.analyses.synchrony import MEASURED
from dynconn.analyses.synchrony.agreement import Audience, Pairs, mean_of_known
from dynconn.analyses.synchrony.tested import across_stimuli, widened
from dynconn.analyses.timelines import (
    against_null,
    on_one_clock,
    q_within,
    share_as_high,
    shift_draws,
    timed_methods,
    timelines_of,
)
from dynconn.core import SIGNIFICANT
from dynconn.core.contract import Method
from dynconn.core.job import Job
from dynconn.core.storage.tables import as_described
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import Comparisons

#: The most scans of a stimulus whose states are listed for the figure.
MAX_LISTED_SCANS = 40


def check_stimuli(job: Job) -> None:
    """Refuse a cohort in which no two people share a stimulus, before any scan is analysed."""
    roster = job.roster.reindex(columns=["subject", "stimulus"])
    counts = roster.groupby("stimulus")["subject"].agg(people="nunique", scans="size")
    if not (counts["people"] > 1).any():
        found = "no scan has one" if counts.empty else "no two people have the same"
        raise InputError(
            f"`synchrony` compares people who shared a stimulus, and {found}. In the sheet's "
            "column `stimulus`, give the scans of one film or story the same name."
        )
    if not timed_methods(job):
        raise InputError(
            "`synchrony` needs a method with values over time, such as `states`, `hmm` or `caps`. "
            "Add one to `analyses`."
        )
    job.results.write_table("synchrony/stimuli", counts.reset_index())


def compare_viewers(job: Job) -> None:
    stimuli = job.results.table("synchrony/stimuli").query("people > 1")["stimulus"]
    parts = defaultdict(list)
    pairs: dict[str, list[Pairs]] = defaultdict(list)
    for stimulus in job.progress(stimuli, "stimuli"):
        for method in timed_methods(job):
            for name, table in _tables(job, stimulus, method, pairs[method.name]):
                parts[name].append(table.assign(stimulus=stimulus, method=method.name))
    names = [table.removeprefix("synchrony/") for table in MEASURED]
    tables = {name: as_described(f"synchrony/{name}", parts[name]) for name in names}
    for name in ("summary", "values"):
        tables[name]["q"] = q_within(tables[name], "stimulus")
    # Moments say when people agree, so they are sought only where people do agree.
    agreeing = tables["summary"].loc[tables["summary"]["q"] < SIGNIFICANT, ["stimulus", "method"]]
    tables["moments"] = tables["moments"].merge(agreeing)
    tables["scans"]["tested"] = _tested(job, tables["scans"], pairs)
    for name, table in tables.items():
        job.results.write_table(f"synchrony/{name}", table)


def _tested(job: Job, scans: pd.DataFrame, pairs: Mapping[str, Sequence[Pairs]]) -> pd.Series:
    tested = across_stimuli(scans, job.roster, job.settings.statistics.tested_columns)
    tests = Comparisons(job.roster, job.settings, job.settings.families["synchrony"][1])
    for method, rows in scans.groupby("method"):
        by_scan = tested.loc[rows.index].set_axis(pd.Index(rows["scan"]))
        tested.loc[rows.index] = widened(by_scan, pairs[str(method)], tests).to_numpy()
    return tested


def _tables(
    job: Job, stimulus: str, method: Method, pairs: list[Pairs]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """One audience's part of each table. Its pairs are added to ``pairs``."""
    watching = set(job.roster.index[job.roster["stimulus"] == stimulus])
    timelines = sorted(timelines_of(job, method, watching), key=lambda each: each.scan)
    scans = [timeline.scan for timeline in timelines]
    subjects = pd.factorize(job.roster.loc[scans, "subject"], sort=True)[0]
    seconds, values = on_one_clock(timelines) if subjects.any() else (np.zeros(0), np.zeros(0))
    if len(seconds) < 2 or np.isnan(values).all():
        yield "summary", pd.DataFrame({"people": [0]})
        return
    audience, names = Audience(values, subjects), method.value_names(values.shape[2])
    by_value, by_time = audience.observed()
    rng = random_stream(job.settings.seed, "synchrony", stimulus, method.name)
    null, highest = audience.shifted(shift_draws(len(scans)), rng)
    pairs.append(audience.paired(scans, rng))

    agreement, margin = mean_of_known(by_value[None]), audience.margin()
    summary = {"agreement": agreement} | against_null(agreement, mean_of_known(null[:, None]))
    summary |= {"agreement_low": agreement - margin, "agreement_high": agreement + margin}
    same, by_chance = audience.same_state()
    counted = {"people": audience.people, "unchanging_scans": np.sum(~audience.varies.any(axis=1))}
    shared = {"same_state": same, "same_state_chance": by_chance}
    yield "summary", pd.DataFrame(summary).assign(**counted, **shared)
    each = {"value": names, "scans": audience.varies.sum(axis=0), "agreement": by_value}
    yield "values", pd.DataFrame(each | against_null(by_value, null))
    yield "scans", pd.DataFrame({"scan": scans, "agreement": audience.by_scan})
    counts = audience.pairs.sum(axis=1)
    scale = np.sqrt(np.where(counts, counts, np.nan))
    timeline = pd.DataFrame(
        {
            "seconds": seconds,
            "scans": audience.present.sum(axis=0),
            "agreement": by_time / scale,
            "threshold": np.quantile(highest, 1 - SIGNIFICANT) / scale,
            "p": share_as_high(by_time, highest[:, None]),
        }
    )
    yield "timeline", timeline.round(5)
    yield "moments", _moments(timeline)
    if len(names) > len(method.over_time) > 0:
        yield "states", _leading_states(scans, seconds, values)


def _runs(codes: Ints, seconds: Floats) -> tuple[Ints, dict[str, Floats]]:
    """Where each run of equal codes begins, and the times at which it starts and ends."""
    firsts = np.flatnonzero(np.diff(codes, prepend=-2))
    half, lasts = (seconds[1] - seconds[0]) / 2, np.append(firsts[1:], len(codes)) - 1
    return firsts, {"start": seconds[firsts] - half, "end": seconds[lasts] + half}


def _moments(timeline: pd.DataFrame) -> pd.DataFrame:
    is_moment = (timeline["p"] < SIGNIFICANT).to_numpy()
    firsts, times = _runs(is_moment.astype(int), timeline["seconds"].to_numpy())
    return pd.DataFrame(times).assign(
        agreement=np.maximum.reduceat(timeline["agreement"].to_numpy(), firsts),
        p=np.minimum.reduceat(timeline["p"].to_numpy(), firsts),
    )[is_moment[firsts]]


def _leading_states(scans: Sequence[str], seconds: Floats, values: Floats) -> pd.DataFrame:
    """The stretches in which one state has the largest absolute value."""
    tables = []
    for place in np.unique(np.linspace(0, len(scans) - 1, MAX_LISTED_SCANS).round().astype(int)):
        sizes = np.nan_to_num(np.abs(values[place]))
        states = np.where(sizes.any(axis=1), sizes.argmax(axis=1) + 1, 0)
        firsts, times = _runs(states, seconds)
        tables.append(pd.DataFrame(times).assign(scan=scans[place], state=states[firsts]))
    return pd.concat(tables).query("state > 0")
