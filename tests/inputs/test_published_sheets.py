"""Phenotype tables as data sets publish them."""

import pytest

from dynconn.cohort.inputs.events import read_events
from dynconn.cohort.inputs.sheet import scans_from_rows
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError


@pytest.fixture
def sheet(write):
    """A sheet of four scans in two groups, with more columns."""

    def sheet(**more):
        paths = [write(f"{name}.npy").name for name in "abcd"]
        columns = {"path": paths, "tr": "2222", "group": ["control", "ill"] * 2} | more
        rows = [columns, *zip(*columns.values(), strict=True)]
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        return write("scans.csv", text.encode("latin-1"))

    return sheet


def test_a_pattern_builds_the_paths_and_names_the_scans(write, find, problems_of):
    paths = [str(write(f"Training/00{number}/series.csv")) for number in (7, 8)]
    table = write("people.csv", "Subj,DX\n7,control\n8,ADHD\n9,ADHD\nno_filename,ADHD\n")
    settings = {"tr": 2, "columns": {"group": "DX"}, "missing_values": ["no_filename"]}
    scans = find(table, path_pattern="Training/{Subj:03}/series.csv", **settings)
    assert [(scan.name, scan.group, scan.source.files) for scan in scans] == [
        ("7", "control", paths[:1]), ("8", "ADHD", paths[1:]), ("9", "ADHD", []),
    ]  # fmt: skip
    assert "no file" in scans[2].source.fault
    (problem,) = problems_of(table, path_pattern="Test/{Subj}.csv", **settings)
    assert "there is no file" in problem and "3 rows: 2, 3, 4" in problem
    (problem,) = problems_of(table, path_pattern="{Subj}/{DX.__class__}.csv", **settings)
    assert "names the column `DX.__class__`" in problem


def test_files_of_one_name_are_told_apart_by_their_folders(sheet, write, find):
    paths = [f"data/{person}/{visit}/ts.npy" for person in "ab" for visit in "12"]
    for path in paths:
        write(path)
    assert [scan.name for scan in find(sheet(path=paths))] == ["a_1", "a_2", "b_1", "b_2"]


def test_gender_is_sex_unless_there_is_a_column_sex(sheet, find):
    assert [scan.sex for scan in find(sheet(gender="mffm"))] == list("MFFM")
    scans = find(sheet(gender="mffm", sex="ffff"))
    assert {scan.sex for scan in scans} == {"F"} and list(scans[0].other_cells) == ["gender"]


def test_a_fault_in_a_covariate_stops_the_run_only_if_a_model_uses_it(sheet, find, problems_of):
    table = sheet(age=["20-25"] * 4, sex="MFFM")
    scans = find(table, statistics={"covariates": ["sex"]})
    assert (scans[0].age, scans[0].sex, *scans[0].other_cells) == (None, "M", "age")
    (problem,) = problems_of(table)
    assert "age is '20-25'" in problem and "in 4 rows: 2, 3, 4, 5" in problem


def test_a_capped_age_is_its_cap(sheet, find):
    assert [scan.age for scan in find(sheet(age=["89+", 20, 30, 40]))] == [89, 20, 30, 40]


def test_a_stray_byte_matters_only_in_a_cell_that_is_used(sheet, find, problems_of):
    table = sheet(drug=["none", "a\xa0b", "none", "none"])
    assert len(find(table)) == 4
    assert problems_of(table, statistics={"covariates": ["drug"]})[0].startswith(
        f"{table}, row 3 is"
    )


@pytest.mark.parametrize("code", ["-999", "-9999.0", "9999"])
def test_a_missing_code_is_never_fitted(code, sheet, find, problems_of):
    table, tested = sheet(score=[41, code, 80, 55]), {"statistics": {"variable": "score"}}
    (problem,) = problems_of(table, **tested)
    assert "row 3" in problem and f"missing_values: [{code}]" in problem
    scans = find(table, missing_values=[int(float(code))], **tested)
    assert [scan.extra["score"] for scan in scans] == [41, None, 80, 55]


def test_a_number_like_a_code_among_its_kind_is_a_number(sheet, find):
    scans = find(sheet(volume=[870, 999, 1200, 1010]), statistics={"covariates": ["volume"]})
    assert scans[1].extra == {"volume": 999}


@pytest.mark.parametrize("cell", ['"con\ntrol"', "con\ttrol", "-999"])
def test_a_damaged_group_cell_makes_no_new_group(cell, sheet, problems_of):
    (problem,) = problems_of(sheet(group=["control", "ill", cell, "ill"]))
    assert "row 4: group is" in problem


@pytest.mark.parametrize(("column", "more"), [("scanner", {}), ("wave", {"categories": ["wave"]})])
def test_coded_columns_are_categories(column, more, sheet, find):
    scans = find(sheet(**{column: "1231"}), statistics={"covariates": [column]}, **more)
    assert [scan.extra[column] for scan in scans] == list("1231")


def test_rows_in_memory_are_read_like_a_sheet():
    headings = ["Scan", "subject", "session", "condition", "events"]
    rows = [["a", "p", "ses-1", "Awake", "e.tsv"], ["b", "p", "2", "deep ", ""]]
    settings = Settings(tr=2, statistics={"variable": "condition"})
    scans = scans_from_rows(headings, rows, settings)
    assert [(s.source.path, s.subject, s.session, s.extra, s.events) for s in scans] == [
        ("a", "p", "1", {"condition": "Awake"}, "e.tsv"),
        ("b", "p", "2", {"condition": "deep"}, None),
    ]
    with pytest.raises(InputError, match="duplicate"):
        scans_from_rows(headings, rows * 2, settings)


@pytest.mark.parametrize(
    "text",
    [
        "onset\tduration\ttrial_type\n0\t1.5\trest\n9\t2\tn/a\n20\tn/a\ttask\n",
        "Run 1\nTrial type;Onset (s);Duration (s)\ntask;20;0\nrest;0;1,5\n",
    ],
)
def test_events_read_the_same_however_they_were_saved(text, write):
    assert read_events(write("events.tsv", text)) == [(0, 1.5, "rest"), (20, 0, "task")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Onset (ms),duration,trial_type\n0,1,a\n", "in seconds"),
        ("onset;duration;trial_type\n1,200;1;a\n", "decimals or thousands"),
        ("onset,duration\n0,1\n", "no column `trial_type`"),
        ("onset,duration,trial_type\n0:30,1,a\n", "row 2: onset"),
        ("onset,duration,trial_type\n0,-1,a\n", "row 2: duration"),
        ("onset,duration,trial_type\n,1,a\n", "row 2 has no onset"),
    ],
)
def test_faulty_events_are_refused(text, cause, write):
    with pytest.raises(InputError, match=cause):
        read_events(write("events.csv", text))
