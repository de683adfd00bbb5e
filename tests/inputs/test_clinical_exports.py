import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.cohort.inputs.codes import small_codes

TESTED = {"tr": 2, "statistics": {"variable": "score", "covariates": []}}
VISITS = "subject,session,group,path\n" + "".join(
    f"{person},{visit},{group},{person}{visit}.tsv\n"
    for person, group in (("a", "control"), ("b", "patient"))
    for visit in ("pre", "post")
)


@pytest.fixture(autouse=True)
def files(write):
    for name in ("apre", "apost", "bpre", "bpost", *range(12)):
        write(f"{name}.tsv")


@pytest.fixture
def scores(write):
    rows = lambda cells: "".join(f"{at}.tsv,{cell}\n" for at, cell in enumerate(cells))  # noqa: E731
    return lambda cells: write("scans.csv", "path,score\n" + rows(cells.split()))


def test_what_an_export_says_once_holds_for_the_person(write, find):
    export = write(
        "export.csv",
        "subject,session,age,sex,iq,dose\na,enrolment,41,F,99,\na,pre,,,,5\na,post,,,,\n"
        "b,enrolment,,,120,\nb,pre,58,M,,7\nb,post,NA,NA,,\n",
    )
    tests = {"covariates": ["age", "sex", "iq", "dose"]}
    scans = find(write("scans.csv", VISITS), participants=str(export), tr=2, statistics=tests)
    assert [(scan.age, scan.sex, scan.extra["iq"], scan.extra["dose"]) for scan in scans] == [
        (41, "F", 99, 5), (41, "F", 99, None), (58, "M", 120, 7), (58, "M", 120, None),
    ]  # fmt: skip


def test_one_persons_contradiction_costs_the_others_nothing(write, find):
    rows = [f"{person},{visit},,\n" for person in "ab" for visit in ("pre", "post")]
    text = "subject,session,age,sex\na,intake,41,F\na,exit,43,F\nb,intake,58,M\nb,exit,,F\n"
    export = write("export.csv", text + "".join(rows))
    scans = find(write("scans.csv", VISITS), participants=str(export), tr=2)
    assert [(scan.age, scan.sex) for scan in scans[::2]] == [(41, "F"), (58, None)]


def test_the_highest_number_of_a_type_is_no_score(scores, problems_of):
    assert "missing_values" in problems_of(scores("-4 2 7 8.98846567431158E+307"), **TESTED)[0]


def test_an_age_that_changes_between_visits_is_not_carried_over(write, find):
    export = write("export.csv", "subject,session,age\na,pre,8\na,post,10\nb,pre,9\nb,post,\n")
    scans = find(write("scans.csv", VISITS), participants=str(export), tr=2)
    assert [scan.age for scan in scans] == [8, 10, 9, None]


@pytest.mark.parametrize("pattern", [None, "{subject}{session}.tsv"])
def test_an_export_can_be_the_sheet_itself(write, find, pattern):
    text = "subject,session,age,path\na,enrolment,41,\na,pre,,apre.tsv\na,post,,apost.tsv\n"
    scans = find(write("scans.csv", text), tr=2, path_pattern=pattern)
    assert [(scan.session, scan.age) for scan in scans] == [("pre", 41), ("post", 41)]


def test_a_path_that_other_people_have_at_that_visit_is_still_missed(write, problems_of):
    text = "subject,session,path\na,pre,apre.tsv\nb,pre,\n"
    assert "row 3 has no path" in problems_of(write("scans.csv", text), tr=2)[0]


@pytest.mark.parametrize("heading", ["score_ses-{}", "Score {}", "{}.score"])
def test_a_column_for_each_session_gives_each_scan_its_own(write, find, heading):
    header = ",".join(["subject", heading.format("post"), heading.format("pre")])
    people = write("people.csv", f"{header}\na,13,21\nb,4,24\n")
    scans = find(write("scans.csv", VISITS), participants=str(people), **TESTED)
    assert [scan.extra["score"] for scan in scans] == [21, 13, 24, 4]


def test_without_sessions_such_columns_are_explained(write, problems_of):
    sheet = write("scans.csv", "path,score_pre,score_post\n0.tsv,1,2\n")
    assert "column `session`" in problems_of(sheet, **TESTED)[0]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("5 6 7 8 9 10 -1 -3", "-1, -3"),
        ("0 1 2 3 4 5 6 -1 -1", "-1"),
        ("0 1 1 0 -9", "-9"),
        ("0.5 2.1 3.7 8.2 -1", "-1"),
        ("1 2 3 4 5 99 98", "98, 99"),
    ],
)
def test_codes_for_no_answer_stop_the_run_and_both_remedies_work(
    scores, find, problems_of, cells, codes
):
    sheet, listed = scores(cells), codes.split(", ")
    assert f"`missing_values: {{score: [{codes}]}}`" in problems_of(sheet, **TESTED)[0]
    for declared in (listed, []):
        scans = find(sheet, missing_values={"score": declared}, **TESTED)
        expected = [None if cell in declared else float(cell) for cell in cells.split()]
        assert [scan.extra["score"] for scan in scans] == expected


@pytest.mark.parametrize(
    "cells", ["-1 1 -1 1", "-1 0 1 -1 0 1", "-3 -1 1 3 -3 -1", "-2 -1 -1 0 3 7 9", "85 99 120 77"]
)
def test_true_scores_are_left_alone(scores, find, cells):
    scans = find(scores(cells), **TESTED)
    assert [scan.extra["score"] for scan in scans] == list(map(float, cells.split()))


@given(st.integers(0, 2**32 - 1))
def test_standardised_scores_are_never_codes(seed):
    values = np.random.default_rng(seed).normal(size=40)
    assert not small_codes([f"{value:.2f}" for value in values])


def test_a_columns_codes_leave_other_columns_alone(write, find):
    sheet = write("scans.csv", "path,score,change\n0.tsv,-1,-1\n1.tsv,5,1\n")
    tests = {"variable": "score", "covariates": ["change"]}
    scan, _ = find(sheet, tr=2, statistics=tests, missing_values={"score": ["-1"]})
    assert scan.extra == {"score": None, "change": -1}


@pytest.mark.parametrize("cell", ["#REF!", "#DIV/0!", "#NAME?", "#WERT!", "Err:502", "-9"])
def test_an_error_value_is_no_category(scores, problems_of, cell):
    assert f"row 4: score is {cell}" in problems_of(scores(f"low high {cell}"), **TESTED)[0]


@pytest.mark.parametrize("cell", [".a", "#NULL!", "<undefined>", "#NV"])
def test_a_packages_missing_value_is_missing(scores, find, cell):
    scans = find(scores(f"low high {cell}"), **TESTED)
    assert [scan.extra["score"] for scan in scans] == ["low", "high", None]


def test_a_failed_look_up_is_no_subject(write, problems_of):
    sheet = write("scans.csv", "path,subject\n0.tsv,a\n1.tsv,#N/A\n2.tsv,#REF!\n")
    assert sum("has no subject" in problem for problem in problems_of(sheet, tr=2)) == 2


def test_a_second_worksheet_of_scans_is_named_and_notes_are_not(tmp_path, find, problems_of):
    book, path = openpyxl.Workbook(), tmp_path / "scans.xlsx"
    sheets = {
        "Codes": [["variable", "meaning"], ["path", "the file"], ["age", "in years"]],
        "Patients": [["path", "age"], ["0.tsv", 30]],
        "Controls": [["age", "path"], [40, "1.tsv"]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    assert "worksheets Patients, Controls" in problems_of(path, tr=2)[0]
    book["Controls"].sheet_state = "hidden"
    book.save(path)
    assert [scan.age for scan in find(path, tr=2)] == [30]


@pytest.mark.parametrize("mark", ["NA", "NaN", ".", "-"])
def test_scans_without_a_subject_do_not_become_one_person(write, find, problems_of, mark):
    write("a.tsv"), write("b.tsv")
    sheet = write("scans.csv", f"path,subject\na.tsv,{mark}\nb.tsv,{mark}\n")
    assert "row 2 has no subject" in problems_of(sheet, tr=2)[0]
    sheet = write("scans.csv", f"path,subject\na.tsv,{mark}\nb.tsv,JK\n")
    assert [scan.subject for scan in find(sheet, tr=2)] == [mark, "JK"]


@pytest.mark.parametrize("wanted", ["F", "female"])
def test_a_sex_is_selected_in_all_its_spellings(write, find, wanted):
    write("a.tsv"), write("b.tsv"), write("c.tsv")
    sheet = write("scans.csv", "path,sex\na.tsv,F\nb.tsv,male\nc.tsv,Female\n")
    assert [scan.name for scan in find(sheet, tr=2, select={"sex": wanted})] == ["a", "c"]
