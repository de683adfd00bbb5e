import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series import LayoutError, read_series
from dynconn.errors import InputError

NAMES = ["Left V1", "Right V1", "Précuneus", "PCC", "mPFC", "Insula"]
NUMBERS = ["0", "1", "2", "3", "4", "5"]


@pytest.fixture
def read(write):
    return lambda text, name="scan.csv", **source: read_series(
        Source(str(write(name, text)), **source)
    )


@pytest.fixture
def table(bold):
    return pd.DataFrame(bold(), columns=NAMES)


def plain(table, **options):
    return table.to_csv(**{"index": False, "float_format": "%.6f", **options})


def beside(table, heading, cells, place=0):
    table = table.copy()
    table.insert(place, heading, cells)
    return table


def renamed(table, names):
    return table.set_axis(names, axis=1)


TIMES = (np.arange(80) * 0.72).round(1)
NAMED_FORMS = {
    "commas": plain,
    "tabs": lambda t: plain(t, sep="\t"),
    "decimal commas": lambda t: plain(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: plain(t, decimal=","),
    "byte-order mark and CRLF": lambda t: "\ufeff" + plain(t, lineterminator="\r\n"),
    "blank lines": lambda t: plain(t, lineterminator="\r\r\n"),
    "title": lambda t: "Subject 12, rest\n\n" + plain(t, sep=";"),
    "padded title": lambda t: "Subject 12,,,,,\n,,,,,\n" + plain(t) + ",,,,,\n",
    "index": lambda t: plain(t, index=True),
    "R row names": lambda t: plain(t, sep=" ", index=True, index_label=False),
    "index and time": lambda t: plain(beside(t, "Time (s)", TIMES), index=True),
    "time last": lambda t: plain(beside(t, "time", TIMES, 6)),
    "text columns": lambda t: plain(beside(beside(t, "note", "checked", 6), "id", "sub-01")),
    "delimiter after each line": lambda t: plain(t).replace("\n", ",\n"),
    "delimiter after the numbers": lambda t: plain(t).replace("\n", ",\n").replace(",\n", "\n", 1),
    "nameless column of n/a": lambda t: plain(beside(t, "", None, 2), na_rep="n/a"),
    "minus sign": lambda t: plain(t).replace("-", "−"),
    "comment header": lambda t: "# " + plain(t),
    "codes under the names": lambda t: plain(t).replace("\n", "\n2001,2002,2101,7,8,9\n", 1),
    "codes under the names, and an index": lambda t: plain(t, index=True).replace(
        "\n", "\n,1,2,3,4,5,6\n", 1
    ),
    "no last line break": lambda t: plain(t).rstrip(),
    "regions in rows": lambda t: plain(t.T, index=True),
    "regions in rows, no header": lambda t: plain(t.T, index=True, header=False),
    "regions in rows, corner": lambda t: plain(t.T, index=True, index_label="region"),
}
OTHER_FORMS = {
    "no header": (lambda t: plain(t, header=False), None),
    "spaces": (lambda t: t.to_string(header=False, index=False), None),
    "spaces and decimal commas": (lambda t: plain(t, header=False, sep=" ", decimal=","), None),
    "comments": (lambda t: "# made, by us\n#1.5,2.5,1,1,1,1\n" + plain(t, header=False), None),
    "index alone": (lambda t: plain(t, header=False, index=True), None),
    "margin and index": (
        lambda t: plain(beside(beside(t, "i", range(80)), "", None), header=False),
        None,
    ),
    "time alone": (lambda t: plain(beside(t, "t", np.arange(80) * 0.72), header=False), None),
    "delimiter after each line": (lambda t: plain(t, header=False).replace("\n", ",\n"), None),
    "numeric header": (lambda t: plain(renamed(t, NUMBERS)), NUMBERS),
    "numeric header and index": (lambda t: plain(renamed(t, NUMBERS), index=True), NUMBERS),
    "numeric header and time": (
        lambda t: plain(beside(renamed(t, NUMBERS), "time", TIMES)),
        NUMBERS,
    ),
    "numeric header and margin": (lambda t: plain(beside(renamed(t, NUMBERS), "", None)), NUMBERS),
    "unsorted numeric header": (lambda t: plain(renamed(t, NUMBERS[::-1])), NUMBERS[::-1]),
    "AFNI header and notes": (
        lambda t: plain(beside(renamed(t, [f"#{n}" for n in NUMBERS]), "note", "checked", 6)),
        NUMBERS,
    ),
    "AFNI header": (lambda t: plain(renamed(t, [f"#{n}" for n in NUMBERS]), sep="\t"), NUMBERS),
}


@pytest.mark.parametrize(
    ("save", "names"),
    [*((save, NAMES) for save in NAMED_FORMS.values()), *OTHER_FORMS.values()],
    ids=[*NAMED_FORMS, *OTHER_FORMS],
)
def test_a_series_reads_the_same_however_it_was_saved(save, names, table, read):
    series = read(save(table))
    assert series.names == names
    assert_array_equal(series.values, table)


def test_gzip_and_workbooks(table, read, tmp_path):
    assert_array_equal(read(gzip.compress(plain(table).encode()), "scan.csv.gz").values, table)
    table.to_excel(tmp_path / "scan.xlsx", startrow=2, startcol=1)
    series = read_series(Source(str(tmp_path / "scan.xlsx")))
    assert series.names == NAMES
    assert_array_equal(series.values, table)


@pytest.mark.parametrize("frame", [0, 30])
def test_an_empty_row_in_a_workbook_does_not_close_up_in_time(frame, table, tmp_path):
    table.iloc[frame] = np.nan
    table.to_excel(path := tmp_path / "scan.xlsx", index=False)
    with pytest.raises(InputError, match=f"row {frame + 2} has only empty cells"):
        read_series(Source(str(path)))
    table.to_excel(path, index=False, na_rep="n/a")
    assert_array_equal(read_series(Source(str(path))).values, table)


@pytest.mark.parametrize("names", [NUMBERS, ["10", "17", "11", "49", "101", "102"]])
def test_a_numeric_header_is_no_frame_of_whole_numbers(names, table, read):
    raw = (1000 + 10 * table).round().astype(int)
    series = read(plain(renamed(raw, names)))
    assert series.names == names
    assert_array_equal(series.values, raw)
    assert_array_equal(read(plain(raw, header=False)).values, raw)


@pytest.mark.parametrize("missing", ["n/a", "NaN", "NA", "#N/A"])
def test_missing_frames_and_regions_keep_their_place(missing, table, read):
    table.iloc[[0, 1, 40, 79]] = np.nan
    table.iloc[:, [0, 5]] = np.nan
    assert_array_equal(read(plain(table, na_rep=missing)).values, table)
    assert_array_equal(read(plain(table, na_rep=missing, header=False)).values, table)


def test_frames_that_an_index_skips_are_missing(table, read):
    kept = table.drop([10, 11, 50])
    assert_array_equal(read(plain(kept, index=True)).values, kept.reindex(table.index))
    timed = plain(beside(kept, "time", TIMES[kept.index]).reset_index(drop=True), index=True)
    assert_array_equal(read(timed).values, kept.reindex(table.index))


@pytest.mark.parametrize("heading", ["t", "index", "nr", None])
def test_an_index_that_is_censored_with_its_frame_is_no_region(heading, table, read):
    indexed = beside(table, heading, np.arange(80.0))
    indexed.iloc[[10, 11, 50]] = table.iloc[[10, 11, 50]] = np.nan
    assert_array_equal(read(plain(indexed, na_rep="n/a", header=bool(heading))).values, table)


@pytest.mark.parametrize("heading", ["elapsed", None])
def test_a_time_that_skips_frames_needs_no_known_heading(heading, table, read):
    timed = beside(table, heading, TIMES).drop([10, 11, 50])
    table.iloc[[10, 11, 50]] = np.nan
    assert_array_equal(read(plain(timed, header=bool(heading))).values, table)
    assert_array_equal(read(plain(renamed(timed, ["", *NUMBERS]))).values, table)


@pytest.mark.parametrize(
    ("heading", "text"), [("time", [f"f{n}.nii" for n in range(80)]), ("t", ["rest", "task"] * 40)]
)
def test_a_column_of_text_does_not_hide_skipped_frames(heading, text, table, read):
    timed = beside(beside(table, heading, TIMES), "note", text).drop([10, 11, 50])
    table.iloc[[10, 11, 50]] = np.nan
    assert_array_equal(read(plain(timed)).values, table)


def test_the_workflows_own_series_are_taken_literally(table, read):
    header = ["'=1+1", "''tis", "'-a", "time", "7", "'b"]
    text = plain(renamed(table, header), sep="\t")
    series = read(text, "scan.tsv", layout="frames_by_regions", is_own=True)
    assert series.names == ["=1+1", "'tis", "-a", "time", "7", "'b"]
    assert_array_equal(series.values, table)


def with_cell(table, row, cell):
    table = table.astype(object)
    table.iloc[row, 0] = cell
    return plain(table)


def with_line(table, row, line):
    lines = plain(table).split("\n")
    return "\n".join([*lines[:row], line, *lines[row:]])


FAULTS = {
    "row 81 has 4 values": lambda t: plain(t).rsplit(",", 2)[0],
    "middle of a number": lambda t: plain(t)[:-4],
    "row 31 has 7 values": lambda t: with_line(t, 30, "1,2,3,4,5,6,7"),
    "row 31 has only empty cells": lambda t: with_line(t, 30, ",,,,,"),
    "row 32 has only empty cells": lambda t: plain(t.drop(30).reindex(t.index), sep=" "),
    "row 2 has only empty cells": lambda t: with_line(t, 1, ",,,,,"),
    "row 2, column 1: 'about 8'": lambda t: with_cell(t, 0, "about 8"),
    "row 2, column 1: '#DIV/0!'": lambda t: with_cell(t, 0, "#DIV/0!"),
    "row 32, column 1: 'Left V1'": lambda t: with_line(t, 31, ",".join(NAMES)),
    "two regions named -": lambda t: with_line(t, 1, "-,-,-,-,-,-"),
    "column 6: '1,000.5'": lambda t: plain(t.assign(Insula="1,000.5"), sep="\t"),
    "infinite": lambda t: with_cell(t, 3, "inf"),
    "decimals or thousands": lambda t: (
        (t + 990).to_csv(float_format="{:,.0f}".format, sep="\t").replace("\t99", "\t1,09")
    ),
    "header in row 1 has 4 cells": lambda t: plain(t).replace("Left V1,Right V1,", ""),
    "region 1 has no name": lambda t: plain(t).replace("Left V1,", ""),
    "does not rise": lambda t: plain(pd.concat([t, t]), index=True),
    "no rows of numbers": lambda t: plain(t[:0]),
    "at least two of each": lambda t: plain(t[["PCC"]]),
    "no signal": lambda t: plain(t * 0),
    "not UTF-8": lambda t: plain(t).encode("cp1252"),
    "cannot be read": lambda t: gzip.compress(plain(t).encode())[:-20],
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_file_is_refused_with_its_cause(cause, table, read):
    with pytest.raises(InputError, match=cause) as caught:
        read(FAULTS[cause](table))
    assert "scan.csv" in str(caught.value) and not isinstance(caught.value, LayoutError)


@pytest.mark.parametrize("labels", [{"header": False}, {}, {"index": True}])
@pytest.mark.parametrize("part", [np.asarray, np.triu, np.tril])
def test_a_connectivity_matrix_is_no_series(part, labels, bold, read):
    with pytest.raises(InputError, match="connectivity matrix"):
        read(plain(pd.DataFrame(part(np.corrcoef(bold(80, 30).T))), **labels))


@given(
    regions=st.integers(2, 40),
    offset=st.sampled_from([0, 1e4]),
    scale=st.sampled_from([1e-6, 1, 300]),
    options=st.sampled_from(
        [{"sep": ","}, {"sep": "\t"}, {"sep": " "}, {"sep": ";", "decimal": ","}]
    ),
    header=st.booleans(),
    index=st.booleans(),
    seed=st.integers(0, 999),
)
def test_what_pandas_writes_comes_back(
    regions, offset, scale, options, header, index, seed, bold, tmp_path_factory
):
    values = offset + scale * (bold(70, regions, seed) + 1 / 3)
    path = tmp_path_factory.mktemp("series") / "scan.txt"
    pd.DataFrame(values).to_csv(path, header=header, index=index, **options)
    assert_array_equal(read_series(Source(str(path))).values, values)


@given(length=st.integers(1500, 4500))
def test_a_file_that_is_cut_anywhere_gives_whole_frames_or_is_refused(
    length, bold, tmp_path_factory
):
    path = tmp_path_factory.mktemp("series") / "scan.csv"
    path.write_bytes(plain(pd.DataFrame(bold(), columns=NAMES)).encode()[:length])
    try:
        values = read_series(Source(str(path))).values
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert_array_equal(values, bold()[: len(values)])
