import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.cohort.inputs.labels import Label, read_labels
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.series import read_series
from dynconn.cohort.naming import labels_by_value
from dynconn.cohort.regions import choose_regions, cohort_columns, line_up, locate_columns
from dynconn.cohort.survey import Survey, survey_series
from dynconn.core.scans.alignment import ABSENT
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError

NUMBERS = ["1", "2", "3", "4", "5"]


def table(names, indices=None):
    """Labels with these one-letter names; without indices, as a list of names gives them."""
    numbered = zip(indices or range(1, len(names) + 1), names, strict=True)
    return [Label(index, name, is_numbered=bool(indices)) for index, name in numbered]


def kept(columns, labels=(), **regions):
    found, left_out = choose_regions(list(columns), labels, Settings(regions=regions))
    return " ".join(label.name for at, label in enumerate(found) if at not in left_out)


@pytest.mark.parametrize(
    ("columns", "labels", "expected"),
    [
        (["Mean_2002", "Mean_2001", "Mean_2101"], table("abc", [2001, 2002, 2101]), "b a c"),
        (["2002", "2001", "2101"], table("abc"), "b a c"),
        (["V1", "V2", "V3"], table("abc"), "a b c"),
        (["WM", "a", "b", "CSF", "c"], table("abc"), "a b c"),
        (["WM", "L.a", "L.b", "L.c"], table(["L-a", "L-b", "L-c"]), "L.a L.b L.c"),
        (NUMBERS, table("abc", [1, 3, 5]), "a b c"),
        (["0", "1", "2", "3"], table("abc", [1, 3, 4]), "a b c"),
        (["1", "2", "3"], table("?abc", [0, 1, 2, 3]), "a b c"),
        (["10", "12", "17"], table("xaybzc", [2, 10, 11, 12, 13, 17]), "a b c"),
    ],
)
def test_labels_name_the_columns_and_leave_the_others_out(columns, labels, expected):
    assert kept(columns, labels) == expected


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        (NUMBERS, table("abcd")),
        (NUMBERS, table("abcd", [1, 2, 3, 4])),
        (NUMBERS, table("abcdef")),
        (NUMBERS, table("abcd", [0, 1, 3, 4])),
        (["Mean_1", "Mean_2", "Mean_3"], table("abc", [0, 1, 2])),
        (["a", "x", "y", "z"], table("abcd")),
    ],
)
def test_labels_that_may_be_shifted_or_another_atlass_are_refused(columns, labels):
    with pytest.raises(InputError):
        kept(columns, labels)


@given(count=st.integers(12, 200), start=st.integers(0, 1), lost=st.integers(0, 199))
def test_a_table_that_lacks_a_row_never_gives_a_neighbours_name(count, start, lost):
    values = range(1, count + 1)
    labels = [
        Label(value - 1 + start, f"r{value}") for value in values if value != lost % count + 1
    ]
    try:
        found = labels_by_value(values, labels, "table", "atlas")
    except InputError:
        assert start == 0 or lost % count + 1 == count
    else:
        assert start == 1 and all(label.name == f"r{value}" for value, label in found.items())


@pytest.mark.parametrize(
    ("regions", "expected"),
    [
        ({"drop": ["net.*"]}, "atlas.a atlas.b 4"),
        ({"drop": [4]}, "atlas.a atlas.b 4 net.d"),
        ({"drop": ["4"]}, "atlas.a atlas.b net.c net.d"),
        ({"keep": ["1-4"], "drop": ["ATLAS.B"]}, "atlas.a 4 net.c"),
    ],
)
def test_regions_are_chosen_by_name_pattern_number_or_range(regions, expected):
    assert kept(["atlas.a", "atlas.b", "4", "net.c", "net.d"], **regions) == expected


@pytest.mark.parametrize(
    ("regions", "cause"), [({"drop": [9]}, "names 9"), ({"keep": [1]}, "leave 1")]
)
def test_a_choice_that_cannot_be_meant_is_refused(regions, cause):
    with pytest.raises(InputError, match=cause):
        kept(NUMBERS, **regions)


def test_a_region_named_like_the_column_of_scans_gets_its_number():
    assert kept(["a", "scan", "b"]) == "a scan 2 b"


@pytest.mark.parametrize(
    ("whole", "short", "aligns"),
    [
        ("2001 2002 2101", "2001 2101", True),
        ("1 2 3", "1 3", True),
        ("Mean_1 Mean_2 Mean_3", "Mean_1 Mean_2", True),
        ("1 2 3", "1 2", False),
        ("V1 V2 V3", "V1 V2", False),
    ],
)
def test_a_lost_parcel_is_found_under_codes_but_not_under_positions(whole, short, aligns):
    surveys = [Survey(width=len(n.split()), names=n.split()) for n in (whole, whole, short)]
    found = locate_columns(surveys[2], cohort_columns(surveys))
    if aligns:
        assert [short.split()[at] for at in found if at != ABSENT] == short.split()
    else:
        assert "2 regions where the cohort has 3" in found


def test_an_empty_last_column_is_a_region_where_other_scans_or_the_labels_have_it(bold, write):
    def survey(ending):
        text = "".join(",".join(map(str, row[:5])) + ending(row) + "\n" for row in bold())
        return survey_series(**vars(read_series(Source(str(write("a.csv", text))))))

    blank, whole = survey(lambda row: ","), survey(lambda row: f",{row[5]}")
    short = survey(lambda row: "")
    for columns in (
        cohort_columns([blank, blank, whole]),
        cohort_columns([blank], table("abcdef")),
    ):
        assert locate_columns(blank, columns) == [*np.arange(5), ABSENT]
    assert locate_columns(blank, cohort_columns([blank, short])) == [*np.arange(5)]
    wider = survey(lambda row: f",{row[5]},")
    found = line_up({"lost one": blank, "whole": wider}, cohort_columns([blank, wider, wider]))
    assert "5 regions where the cohort has 6" in found["lost one"]


def test_regions_are_kept_by_domain_whatever_its_case(write):
    text = "index,name,network\n1,a,Visual\n2,b,DMN\n3,c,visual\n4,d,Visual\n5,e,Motor\n"
    labels = read_labels(write("labels.csv", text))
    assert {label.domain for label in labels} == {"Visual", "DMN", "Motor"}
    assert kept(NUMBERS, labels, keep=["visual", "e"]) == "a c d e"
    assert kept(NUMBERS, labels, drop=["DMN"]) == "a c d e"
    with pytest.raises(InputError, match="The domains are: Visual, DMN, Motor"):
        kept(NUMBERS, labels, keep=["Auditory"])


@pytest.mark.parametrize("gap", [" ", "\t"])
@pytest.mark.parametrize(
    ("columns", "expected"), [(["2002", "2001", "2101"], "b a c"), (["1", "2", "3"], "a b c")]
)
def test_aals_table_matches_by_code_or_by_place(write, gap, columns, expected):
    text = "1 a 2001\n2 b 2002\n3 c 2101\n".replace(" ", gap)
    assert kept(columns, read_labels(write("aal.txt", text))) == expected


@pytest.mark.parametrize("line", ["1 3 5\n", "1, 3, 5", "1\t3\t5\r\n"])
def test_good_components_may_stand_on_one_line(write, line):
    assert kept(NUMBERS, read_labels(write("good.txt", line))) == "1 3 5"


def test_a_file_may_lack_an_atlas_that_is_not_kept_but_not_a_single_region():
    surveys = {width: Survey(frames=80, width=width) for width in (5, 6, 9, 10, 14)}
    located = line_up(surveys, [str(n) for n in range(1, 11)], last_wanted=5)
    assert [width for width, found in located.items() if found[:6] == [*range(6)]] == [6, 10, 14]
