import csv
import io
import subprocess
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import nibabel as nib
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.cohort.inputs.scan import Scan, Source
from dynconn.errors import InputError

ROWS = [
    ["scan", "path", "group", "tr", "site", "age", "sex", "mean_fd"],
    ["0051", "Zoë's scans/a 1.tsv", "control", "1.667", "Zürich", "20.5", "F", "0.125"],
    ["0052", "b.npy", "ASD", "2", "New York", "n/a", "M", "0.25"],
    ["0053", "c.1D.gz", "control", "2", "New York", "31", "M", "0.5"],
]


def as_text(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n", **options}).writerows(rows)
    return text.getvalue()


def with_cell(row, column, cell):
    rows = [list(cells) for cells in ROWS]
    rows[row][ROWS[0].index(column)] = cell
    return rows


def with_column(heading, *cells):
    return [[*row, cell] for row, cell in zip(ROWS, (heading, *cells), strict=True)]


@pytest.fixture
def expected(write):
    a, b, c = (str(write(row[1])) for row in ROWS[1:])
    return [
        Scan("0051", Source(a, 1.667), "0051", "control", "Zürich", 20.5, "F", 0.125),
        Scan("0052", Source(b, 2), "0052", "ASD", "New York", None, "M", 0.25),
        Scan("0053", Source(c, 2), "0053", "control", "New York", 31, "M", 0.5),
    ]


DECIMAL_COMMAS = [[c.replace(".", ",") if c[0].isdigit() else c for c in row] for row in ROWS]
HEADINGS = ["Scan", " PATH ", "Group", "TR (s)", "Site", "Age [years]", "SEX", "Mean FD"]
SAVED_FORMS = {
    "commas": as_text(ROWS),
    "tabs": as_text(ROWS, "\t"),
    "semicolons and decimal commas": as_text(DECIMAL_COMMAS, ";"),
    "quoted decimal commas": as_text(DECIMAL_COMMAS),
    "byte-order mark and CRLF": "\ufeff" + as_text(ROWS, lineterminator="\r\n"),
    "all quoted": as_text(ROWS, quoting=csv.QUOTE_ALL),
    "headings": as_text([HEADINGS, *ROWS[1:]]),
    "titles": "Our study, wave 2\nPath\n\n" + as_text(DECIMAL_COMMAS, ";"),
    "empty rows": as_text([ROWS[0], [""] * 8, ROWS[1], [], *ROWS[2:], [""] * 8]),
    "index": as_text([[index or "", *row] for index, row in enumerate(ROWS)]),
    "repeated header": as_text([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "group spelling": as_text(with_cell(1, "group", " Control. ")),
    "sex spelling": as_text(with_cell(2, "sex", "male")),
    "backslashes": as_text(with_cell(1, "path", "Zoë's scans\\a 1.tsv")),
    "decomposed accents": as_text(with_cell(1, "path", unicodedata.normalize("NFD", ROWS[1][1]))),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_sheet_reads_the_same_however_it_was_saved(form, write, find, expected):
    assert find(write("scans.csv", SAVED_FORMS[form])) == expected


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path, find, expected):
    book = openpyxl.Workbook()
    for row in (["Our study"], [], ROWS[0]):
        book.active.append(row)
    for scan, path, group, tr, *rest in ROWS[1:]:
        book.active.append([int(scan), path, group, float(tr), *rest])
        book.active.cell(book.active.max_row, 1).number_format = "0000"
    book.save(tmp_path / "scans.xlsx")
    assert find(tmp_path / "scans.xlsx") == expected


def test_the_real_sheet_reads_as_pandas_reads_it(data, find):
    table = pd.read_csv(data / "abide/scans.tsv", sep="\t")
    found = find(data / "abide/scans.tsv")
    assert [(s.name, s.group, s.source.tr, s.site, s.age, s.sex, s.mean_fd) for s in found] == list(
        table.drop(columns="path").itertuples(index=False, name=None)
    )


def test_only_the_path_is_needed(write, find):
    path = write("one scan, rest.1D.gz")
    sheet = write("scans.tsv", "path\none scan, rest.1D.gz\n")
    assert find(sheet, tr=2) == [Scan("one scan, rest", Source(str(path), 2), "one scan, rest")]


def test_all_problems_come_at_once_with_their_rows(write, problems_of):
    for name in "abc":
        write(f"{name}.tsv")
    rows = [
        ["scan", "path", "subject", "group", "tr", "age"],
        ["one", "a.tsv", "p1", "HC", "2000", "20"],
        ["ONE", "b.tsv", "p1", "ASD", "2", "twenty"],
        ["two", "./a.tsv", "p2", "HC", "", "20"],
        ["a\x07", "gone.tsv", "p3", "", "2", "20"],
        ["é" * 40, "c.tsv", "", "HC", "2", "20"],
        ["six", "short row"],
    ]
    sheet = write("scans.csv", as_text(rows))
    problems = problems_of(sheet)
    causes = [
        (2, "milliseconds, write 2"), (3, "duplicate"), (3, "`statistics.variable`"),
        (3, "'twenty'"), (4, "same file"), (4, "no TR"), (5, "control character"),
        (5, "no file"), (5, "no group"), (6, "too long"), (6, "no subject"), (7, "2 cells"),
    ]  # fmt: skip
    for row, cause in causes:
        assert any(p.startswith(f"{sheet}, row {row}") and cause in p for p in problems), cause
    assert any("'control'" in problem and "ASD, HC" in problem for problem in problems)
    assert len(problems) == len(causes) + 1


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (as_text(ROWS).encode("cp1252"), {}, "CSV UTF-8"),
        (as_text(ROWS).encode("utf-16-le"), {}, "CSV UTF-8"),
        ("", {}, "is empty"),
        (as_text(ROWS[:1]), {}, "lists no scans"),
        (as_text(with_cell(0, "path", "file")), {}, "no column `path`"),
        (as_text(with_column("Group", "a", "b", "c")), {}, "more than one column `group`"),
        (as_text(ROWS).replace(",ASD", ',"ASD'), {}, "row 3: a quotation mark"),
        (as_text(with_cell(2, "path", "x" * 300)), {}, "there is no file"),
        (as_text(with_cell(2, "path", "scans.csv.pkl")), {}, "no known format"),
        (as_text(ROWS), {"columns": {"sex": "gender"}}, "`gender`, which is not in"),
        (as_text(ROWS), {"columns": {"diagnosis": "group"}}, "known name first"),
        (as_text(ROWS), {"statistics": {"covariates": ["sites"]}}, "Did you mean `site`"),
        (as_text(ROWS), {"select": {"site": "Oslo"}}, "Choose from: New York, Zürich"),
        (as_text(ROWS), {"select": {"task": "rest"}}, "neither in the file names nor a column"),
    ],
    ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 40 else "",
)
def test_a_fault_is_named(content, settings, cause, write, problems_of, expected):
    write("scans.csv.pkl")
    assert cause in "\n".join(problems_of(write("scans.csv", content), **settings))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("101", "n/a", "-2,5"), [101, None, -2.5]),
        (("Left", "left ", "right"), ["Left", "Left", "right"]),
        (("3T", "1.5T", "3T"), ["3T", "1.5T", "3T"]),
    ],
)
def test_a_named_column_is_numbers_or_categories(cells, values, write, find, expected):
    sheet = write("scans.csv", as_text(with_column("Full IQ", *cells)))
    scans = find(sheet, statistics={"covariates": ["auto", "age", "full_iq"]})
    assert [scan.extra for scan in scans] == [{"full_iq": value} for value in values]


@pytest.mark.parametrize(
    "cells",
    [
        ("1", "refused", "3"),
        ("1", "2 000", "3 000"),
        ("950", "1,200", "3"),
        ("9,5", "1.200", "3"),
    ],
)
def test_a_named_column_with_doubtful_numbers_is_refused(cells, write, problems_of, expected):
    sheet = write("scans.csv", as_text(with_column("score", *cells)))
    problems = problems_of(sheet, statistics={"covariates": ["score"]})
    assert any("row 3" in problem and cells[1] in problem for problem in problems)


def test_numeric_groups_are_matched_by_value(write, find, expected):
    sheet = write("scans.csv", as_text(with_column("dx", "1.0", "2", "1")))
    scans = find(sheet, columns={"group": "dx"}, control=1)
    assert [scan.group for scan in scans] == ["1", "2", "1"]


def test_select_keeps_rows_by_a_column(write, find, expected):
    assert find(write("scans.csv", as_text(ROWS)), select={"site": "new york"}) == expected[1:]


def test_participants_fill_in_what_the_sheet_lacks(write, find, expected):
    sheet = write("scans.csv", as_text([row[:2] + row[3:5] for row in ROWS]))
    people = write(
        "people.tsv", "ID\tdx\tage\nsub-0053\tcontrol\t31\n52\tASD\t\n51\tControl\t20.5\n"
    )
    scans = find(sheet, participants=str(people), columns={"subject": "ID", "group": "dx"})
    assert scans == [replace(scan, sex=None, mean_fd=None) for scan in expected]


def test_participants_that_disagree_or_lack_a_subject_are_refused(write, problems_of, expected):
    people = write("people.csv", "subject,group\n0051,ASD\n0052,ASD\n0052,control\n")
    problems = problems_of(write("scans.csv", as_text(ROWS)), participants=str(people))
    causes = ("gives the group 'control'", "lists 0052 again", "no row for 0053")
    assert all(cause in problem for cause, problem in zip(causes, problems, strict=True))


def test_bids_files_in_a_sheet_keep_their_subject_tr_and_outliers(write, find):
    names = [f"sub-1_task-rest_run-{run}_seg-A_stat-mean_timeseries" for run in (1, 2)]
    for name in names:
        write(f"{name}.tsv")
        write(f"{name}.json", '{"RepetitionTime": 0.8}')
    outliers = write("sub-1_task-rest_run-2_outliers.tsv")
    scans = find(write("scans.tsv", "path\n" + "".join(f"{name}.tsv\n" for name in names)), tr=2)
    assert [(scan.subject, scan.source.tr, scan.source.outliers) for scan in scans] == [
        ("sub-1", 0.8, None),
        ("sub-1", 0.8, str(outliers)),
    ]


def test_file_names_alone_do_not_make_one_person_of_two_sites_subjects(write, find, problems_of):
    def sheet(heading, first, second):
        rows = f"a/sub-01_run-1.tsv,{first}\nb/sub-01_run-1.tsv,{second}\n"
        return write("scans.csv", f"path,{heading}\n{rows}")

    def people(*cells):
        return len({scan.subject for scan in find(sheet(*cells), tr=2)})

    write("a/sub-01_run-1.tsv"), write("b/sub-01_run-1.tsv")
    (problem,) = problems_of(sheet("site", "Oslo", "Bergen"), tr=2)
    assert "sub-01" in problem and "column `subject`" in problem
    assert people("site", "Oslo", "oslo") == people("site", "Oslo", "n/a") == 1
    assert people("site,session", "Oslo,1", "Bergen,2") == 1
    assert people("site,subject", "Oslo,x", "Bergen,x") == 1
    assert people("site,subject", "Oslo,x", "Bergen,y") == 2


@pytest.mark.parametrize("cell", ["", "n/a", "NA", "-999"])
def test_a_missing_tr_comes_from_the_sidecar_before_the_setting(cell, write, find):
    write("a.tsv")
    write("a.json", '{"RepetitionTime": 0.8}')
    (scan,) = find(write("scans.csv", f"path,tr\na.tsv,{cell}\n"), tr=2, missing_values=[-999])
    assert scan.source.tr == 0.8


@pytest.mark.parametrize("ending", ["desc-preproc_bold.nii.gz", "den-91k_bold.dtseries.nii"])
def test_fmriprep_images_in_a_sheet_find_their_confounds(ending, write, find):
    image = write(f"sub-1_task-rest_space-X_{ending}")
    confounds = write("sub-1_task-rest_desc-confounds_regressors.tsv")
    (scan,) = find(write("scans.tsv", f"path\n{image.name}"), tr=2, images={"atlas": "a.nii"})
    assert (scan.source.is_raw, scan.source.confounds) == (True, str(confounds))


def test_images_are_told_from_time_courses(tmp_path, write, find, problems_of):
    nib.save(nib.Nifti1Image(np.zeros((3, 3, 3, 4)), np.eye(4)), tmp_path / "image.nii.gz")
    nib.save(nib.Nifti1Image(np.zeros((30, 4, 1)), np.eye(4)), tmp_path / "courses.nii.gz")
    motion = write("rp.txt")
    assert not find(write("a.csv", "path\ncourses.nii.gz"), tr=2)[0].source.is_image
    sheet = write("b.csv", "path,confounds\nimage.nii.gz,rp.txt")
    assert "images.atlas" in problems_of(sheet, tr=2)[0]
    source = find(sheet, tr=2, images={"atlas": "atlas.nii"})[0].source
    assert (source.is_image, source.is_raw, source.confounds) == (True, True, str(motion))


NAMES = st.text("aé7 \"'$(){}=,;|./\\", min_size=1, max_size=12).map(lambda name: f"x{name}x")


@given(
    names=st.lists(NAMES, min_size=3, max_size=3, unique=True), delimiter=st.sampled_from(",;\t")
)
def test_identifiers_stay_the_text_that_they_are(names, delimiter, tmp_path_factory, find):
    folder = tmp_path_factory.mktemp("sheet")
    rows = [["scan", "path"], *([name, f"{index}.npy"] for index, name in enumerate(names))]
    for _, path in rows[1:]:
        (folder / path).touch()
    (folder / "scans.csv").write_text(as_text(rows, delimiter), encoding="utf-8")
    assert [scan.name for scan in find(folder / "scans.csv", tr=2)] == names


@given(start=st.integers(0, 200), length=st.integers(0, 9), patch=st.binary(max_size=4))
def test_a_damaged_sheet_is_read_or_refused(start, length, patch, tmp_path_factory, find):
    folder = tmp_path_factory.mktemp("sheet")
    for row in ROWS[1:]:
        (folder / row[1]).parent.mkdir(exist_ok=True)
        (folder / row[1]).touch()
    content = as_text(ROWS).encode()
    (folder / "scans.csv").write_bytes(content[:start] + patch + content[start + length :])
    try:
        scans = find(folder / "scans.csv")
    except InputError as error:
        assert str(folder) in str(error)
    else:
        assert len(scans) == 3 and all(Path(scan.source.path).is_file() for scan in scans)


def test_finding_scans_imports_nothing_heavy(write, expected):
    script = (
        "import sys; from dynconn.cohort.inputs import fetch, finding, labels; "
        "finding.find_scans(finding.Settings(scans=sys.argv[1])); "
        "print(*{'numpy', 'pandas', 'nibabel', 'nilearn', 'openpyxl'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, write("scans.csv", as_text(ROWS))]
    assert subprocess.check_output(command, text=True).split() == []
