"""What the terminal says of a cohort and of its findings."""

import io

import numpy as np
import pandas as pd
import pytest
from rich.console import Console

import dynconn
from dynconn.running.terminal import summary
from dynconn.running.terminal.progress import Meter
from dynconn.running.terminal.screen import say_rows


def printed(rows, encoding="utf-8"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    say_rows(Console(file=stream, width=40, force_terminal=False), rows)
    return stream.buffer.getvalue().decode(encoding)


@pytest.fixture(scope="module")
def study():
    """The patients' regions share a signal. One scan is too short, and one group too small."""
    groups = ["control"] * 12 + ["patient"] * 12 + ["rare"]
    sheet = pd.DataFrame({"scan": [f"s{n:02}" for n in range(25)], "group": groups, "shoe": 40})
    sheet = sheet.assign(tr=[2.0, 1.5] * 12 + [2.0], age=[np.nan, *range(20, 44)])
    rng = np.random.default_rng(0)
    sheet["age"] = rng.permutation(sheet["age"])
    series = {
        row.scan: rng.normal(size=(60, 6)) + (row.group == "patient") * rng.normal(size=(60, 1))
        for row in sheet.itertuples()
    }
    series["s00"] = series["s00"][:4]
    quick = {"permutations": 0, "surrogate_draws": 1, "finding_draws": 1}
    return dynconn.analyse(series, sheet, analyses=["thermodynamics"], statistics=quick)


def test_the_cohort_is_shown_as_it_was_understood(study):
    rows = dict(summary.cohort(study))
    assert rows["Scans"] == ["24 included, 1 excluded; 24 subjects; 60 frames"]
    assert rows["Groups"] == ["control: 11 subjects, patient: 12 subjects, rare: 1 subject"]
    assert rows["TR"] == ["1.5 s (12), 2 s (12)"]
    assert rows["Regions"] == ["6 included, 0 excluded; from 1 to 6"]
    assert (
        rows["Covariates"][0].startswith("age (2") and "missing in 1 scan" in rows["Covariates"][0]
    )
    assert rows["Covariates"][1] == "not known: site, sex, mean_fd"
    assert rows["Not used"] == ["shoe"]
    assert rows["Excluded"][0].startswith("scan s00: ")


def test_the_closing_lines_have_what_was_refused_and_what_was_found(study):
    rows = dict(summary.closing(study))
    assert rows["Refused"][0].startswith("rare-control: ")
    assert "patient" in rows["Findings"][0]


def test_a_name_is_printed_as_text_on_one_line():
    name = "[red]:smile: \x1b[2Jtwo\nlines " + "long " * 20 + "対照"
    (line,) = printed([("Groups", [name]), ("Empty", [])], "ascii").splitlines()
    assert line.startswith("Groups  [red]:smile:  [2Jtwo lines long") and line.endswith("??")


def test_a_log_gets_each_stage_once_and_the_time_left_however_many_jobs_there_are():
    stream, now = io.StringIO(), [0]
    meter = Meter(Console(file=stream, force_terminal=False), lambda: now[0])
    jobs = {"extract_series": 5000, "fit_toy": 1, "transform_toy": 990, "draw_toy": 8, "all": 1}
    meter.plan(jobs)
    for number, rule in enumerate(rule for rule, count in jobs.items() for _ in range(count)):
        meter.start(number, rule)
        now[0] += 2
        meter.end(number)
        meter.count(number + 1, 6000)
    lines = stream.getvalue().splitlines()
    stages = ["Reading the scans", "Fitting models", "Analysing the scans", "Drawing figures"]
    assert list(dict.fromkeys(line.partition(":")[0] for line in lines)) == stages
    assert len(lines) <= 14
    assert "Reading the scans: 3,000 of 6,000 jobs, about 1 h 40 min left" in lines


def test_a_covariate_is_shown_although_its_name_starts_like_a_count_of_windows():
    rng = np.random.default_rng(0)
    sheet = pd.DataFrame({"scan": list("abcd"), "tr": 2.0, "windows_open": [1, 4, 2, 3]})
    study = dynconn.analyse(
        {scan: rng.normal(size=(60, 6)) for scan in sheet["scan"]},
        sheet,
        analyses=["static"],
        statistics={"covariates": ["windows_open"]},
    )
    assert dict(summary.cohort(study))["Covariates"][0] == "windows_open (1 to 4)"
