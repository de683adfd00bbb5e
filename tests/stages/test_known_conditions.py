"""Change points and known conditions through ``dynconn.analyse``, on planted and real states."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import dynconn
from dynconn.analyses.conditions import report
from dynconn.analyses.conditions.events import read_schedules
from dynconn.cohort.simulation.steps import simulate_cohort
from dynconn.core.job import Job
from dynconn.core.settings.loading import load_settings
from dynconn.core.storage.results import Results
from dynconn.errors import InputError
from dynconn.methods.changes import report as changes_report
from dynconn.methods.changes.points import find_changes

TR, BLOCK, DELAY = 2.0, 50, 6
ORDERS = ["abca", "bacb", "cabc", "acbc", "bcab", "cbab"]


def events_file(path, order, seconds=BLOCK * TR):
    rows = [(place * seconds - DELAY, seconds, name) for place, name in enumerate(order)]
    table = pd.DataFrame(rows, columns=["onset", "duration", "trial_type"])
    table.to_csv(path, sep="\t", index=False)
    return str(path)


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    """In each condition its own third of the regions moves together. Every order differs."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("events")
    series, rows = {}, []
    for number, order in enumerate(ORDERS):
        members = np.repeat([np.arange(12) // 4 == "abc".index(c) for c in order], BLOCK, axis=0)
        series[f"s{number}"] = rng.normal(size=members.shape) + 2 * members * rng.normal(
            size=(len(members), 1)
        )
        rows.append((f"s{number}", TR, events_file(folder / f"{number}.tsv", order)))
    return series, pd.DataFrame(rows, columns=["scan", "tr", "events"])


def analysed(series, scans, analyses=("changes",), **conditions):
    return dynconn.analyse(
        series,
        scans,
        analyses=[*analyses, "conditions"],
        changes={"window_seconds": 60, "draws": 24},
        states={"count": 3, "restarts": 2, "window_seconds": 30, "discrete_count": 3},
        statistics={"surrogate_draws": 2},
        conditions={"delay_seconds": DELAY} | conditions,
    )


@pytest.fixture(scope="module")
def study(cohort):
    return analysed(*cohort, ["states", "changes"])


def test_planted_conditions_are_decoded_and_found_but_not_in_surrogates(study):
    summary = study.table("conditions/summary").set_index("method")
    assert list(summary.index) == ["states", "discrete", "changes"]
    assert (summary["observed"] > 0.85).all() and (summary["q"] < 0.05).all()
    np.testing.assert_allclose(summary["chance"], [1 / 3, 1 / 3, 0.5])
    np.testing.assert_allclose(summary["phase"], summary["chance"], atol=0.15)
    assert set(study.table("conditions/decoding")["windows"]) == {4 * (BLOCK - 15 + 1)}


def test_the_auroc_is_that_of_the_published_scores_against_the_planted_boundaries(study):
    found = study.table("conditions/boundaries").query("series == 'observed'").set_index("scan")
    for scan, rows in study.table("changes/scores").groupby("scan"):
        near = abs(rows["frame"].to_numpy()[:, None] - [50, 100, 150]).min(axis=1) <= 12 / TR
        assert found.loc[scan, "auroc"] == pytest.approx(roc_auc_score(near, rows["score"]), 1e-3)


def test_change_points_lie_at_the_planted_boundaries(study):
    points = study.table("changes/points")
    distance = abs(points["frame"].to_numpy()[:, None] - [50, 100, 150]).min(axis=1)
    assert (distance <= 6).sum() >= 15 and len(points) <= 20
    assert (points["seconds"] == points["frame"] * TR).all()


def test_the_tests_between_conditions_are_paired_t_tests(study):
    values = study.table("conditions/values").query(
        "feature == 'loading_1' and series == 'observed'"
    )
    wide = values.pivot(index="scan", columns="condition", values="value")
    tests = study.table("conditions/tests").set_index(["series", "feature", "contrast"])
    found, difference = tests.loc["observed", "loading_1", "b-a"], wide["b"] - wide["a"]
    assert found["effect"] == pytest.approx(difference.mean())
    assert found["t"] == pytest.approx(difference.mean() / difference.sem())
    omnibus = tests.xs("trial_type", level="contrast")["q"]
    assert omnibus["observed"].min() < 0.01 < omnibus["phase"].min()


def test_the_figures_and_texts_are_made(study):
    for name in ("changes", "conditions", "condition_values"):
        assert study.figure(name).axes
    assert "2 of 2 methods told" in " ".join(report.results_text(study))
    assert "6 of 6 scans" in next(changes_report.results_text(study))


def test_short_scans_scans_without_events_and_unknown_names_are_reported(cohort):
    series, scans = cohort
    scans = scans.assign(events=scans["events"].where(scans["scan"] != "s0"))
    study = analysed(series | {"s1": series["s1"][:30]}, scans, ignore=["C", "cue"])
    assert set(study.table("conditions/schedule")["condition"]) == {"a", "b"}
    assert set(study.table("conditions/boundaries")["scan"]) == {"s2", "s3", "s4", "s5"}
    assert study.table("conditions/decoding").empty
    blocks = [*report.section(study), *changes_report.section(study)]
    text = " ".join(getattr(block, "text", "") for block in blocks)
    assert "1 scan, such as s0" in text and "called cue" in text and "given to 1 scan" in text
    assert study.figure("changes").axes and study.figure("conditions").axes


def test_a_sheet_may_have_a_condition_of_its_own_and_choose_the_tested_scans_by_it(cohort):
    series, scans = cohort
    study = dynconn.analyse(
        series,
        scans.assign(condition=["awake"] * 5 + ["asleep"], group=["control", "patient"] * 3),
        analyses=["caps", "conditions"],
        caps={"count": 2, "restarts": 2},
        statistics={"subset": {"condition": "awake"}, "surrogate_draws": 1},
    )
    tests = study.table("conditions/tests")
    assert set(tests["contrast"]) == {"b-a", "c-a", "c-b", "trial_type"} and set(tests["n"]) == {5}


def test_the_order_of_levels_may_list_one_that_no_scan_with_conditions_has(cohort):
    series, scans = cohort
    study = dynconn.analyse(
        series,
        scans.assign(dose=["low"] * 5 + ["high"], events=[*scans["events"][:5], None]),
        analyses=["caps", "conditions"],
        caps={"count": 2, "restarts": 2},
        statistics={"variable": "dose", "levels": {"dose": ["low", "high"]}, "surrogate_draws": 1},
    )
    assert set(study.table("conditions/tests")["n"]) == {5}


def test_brief_trials_are_decoded_as_blocks_or_the_findings_say_why_not(cohort, tmp_path):
    series, scans = cohort[0], cohort[1].copy()
    for row, path in enumerate(scans["events"]):
        trials = [
            (onset + offset, 0.5, name)
            for onset, _, name in pd.read_csv(path, sep="\t").itertuples(index=False)
            for offset in range(0, 100, 4)
        ]
        scans.loc[row, "events"] = str(own := tmp_path / f"{row}.csv")
        pd.DataFrame(trials, columns=["onset", "duration", "stim"]).to_csv(own, index=False)
    joined = analysed(series, scans, ["states"], column="stim")
    assert len(joined.table("conditions/schedule")) == 4 * len(ORDERS)
    assert (joined.table("conditions/summary")["observed"] > 0.85).all()
    apart = analysed(series, scans, ["states"], column="stim", max_gap_seconds=0)
    assert "do not fit into the blocks (median 0.5 s)" in " ".join(report.results_text(apart))


def test_no_events_and_events_in_milliseconds_are_refused(cohort, tmp_path):
    series, scans = cohort[0], cohort[1].drop(columns="events")
    with pytest.raises(InputError, match="no scan has an events table"):
        analysed(series, scans)
    with pytest.raises(InputError, match=r"ms\.tsv, give only the condition `a`"):
        analysed(series, scans, events=events_file(tmp_path / "ms.tsv", "ab", 100_000))


def schedule_of(events, frames, tr, dropped_frames=0, start=0):
    scan = {"tr": tr, "dropped_frames": dropped_frames, "frames": {"changes": frames}}
    selection = dict.fromkeys(("regions", "domains", "kept", "columns", "coverage", "windows"))
    job = Job(load_settings({}), Results())
    job.results.write_metadata("work/cohort/selection", selection | {"scans": {"s": scan}})
    read_schedules(replace(job, sheet=lambda *_: {"s": {"events": events, "events_start": start}}))
    return job.results.table("conditions/schedule")


def test_onsets_allow_for_the_dropped_frames_and_the_delay(tmp_path):
    found = schedule_of(events_file(tmp_path / "e.tsv", "ab"), 100, TR, dropped_frames=10, start=1)
    assert found["start"][1] == BLOCK * TR - DELAY + 5 - 10 * TR - 1


def test_the_simulated_events_switch_at_planted_change_points(tmp_path):
    job = Job(load_settings({"simulation": {"scans_per_group": 2}}), Results())
    simulate_cohort(job)
    (tmp_path / "e.tsv").write_bytes(job.results.file("simulated/events/simulated_001.tsv"))
    switches = schedule_of(str(tmp_path / "e.tsv"), 240, 2.0)["start"][1:] / 2.0
    planted = job.results.table("simulated/change_points").query("scan == 'simulated_001'")
    assert len(switches) and set(switches) <= set(planted["frame"])


def test_the_change_score_finds_real_switches_of_task(data):
    scans = pd.read_csv(data / "multitask/scans.tsv", sep="\t")
    near = abs(np.arange(1017)[:, None] * 1.5 - (191 + 192 * np.arange(7))).min(axis=1) <= 12
    found = []
    for path in scans["path"]:
        series = np.load(data / "multitask" / path)
        score = find_changes(series, 1.5, draws=2, level=0.5).score
        scored = np.isfinite(score)
        found.append((roc_auc_score(near[scored], score[scored]), scored.mean()))
    assert (np.mean(found, axis=0) > [0.8, 0.9]).all()
