"""The report's numbers, claims and references, without a study."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.core.blocks import cite, code, link, see_figure
from dynconn.core.contract import BUILT_IN
from dynconn.core.formatting import in_sentence, listed, number, probability
from dynconn.report.claims import WordedContrast
from dynconn.report.references import Bibliography
from dynconn.report.text import Typesetter

GROUPS = {"column": "group", "level": "ASD-like", "reference": "control"}
VISITS = {"by": "visit", "by_level": "post", "by_reference": "pre"}


def contrast(kind, design="between", **factors):
    return WordedContrast("a name that says nothing", kind, design, **factors)


@pytest.mark.parametrize(
    ("tested", "rising", "falling"),
    [
        (
            contrast("difference", **GROUPS),
            "Density is higher in ASD-like than in control",
            "Density is lower in ASD-like than in control",
        ),
        (
            contrast("difference", "within", column="visit", level="2", reference="1"),
            "Density is higher in visit 2 than in visit 1",
            "Density is lower in visit 2 than in visit 1",
        ),
        (
            contrast("trend", column="dose", trend="none < low < high"),
            "Density rises from none through low to high",
            "Density falls from none through low to high",
        ),
        (contrast("slope", column="age"), "Density rises with age", "Density falls with age"),
        (
            contrast("slope", "within", column="dose"),
            "Density rises with dose within subjects",
            "Density falls with dose within subjects",
        ),
        (
            contrast("interaction", **GROUPS, **VISITS),
            "The difference ASD-like − control in density is more positive in post than in pre",
            "The difference ASD-like − control in density is more negative in post than in pre",
        ),
        (
            contrast("interaction", **GROUPS, by="age"),
            "The slope of density on age is more positive in ASD-like than in control",
            "The slope of density on age is more negative in ASD-like than in control",
        ),
        (
            contrast("interaction", column="age", **VISITS),
            "The slope of density on age is more positive in post than in pre",
            "The slope of density on age is more negative in post than in pre",
        ),
        (
            contrast("interaction", column="age", by="iq"),
            "The slope of density on age rises with iq",
            "The slope of density on age falls with iq",
        ),
    ],
)
def test_every_design_is_worded_with_the_effects_sign(tested, rising, falling):
    assert tested.claim("Density", 0.1) == rising
    assert tested.claim("Density", -0.1) == falling
    assert tested.no_claim("density").startswith("No clear")


def test_an_omnibus_test_claims_no_direction():
    claim = contrast("omnibus", column="group").claim("Transitions a minute", float("nan"), True)
    assert claim == "Transitions a minute differed among the levels of group"


def test_a_verb_agrees_with_its_measure():
    groups = contrast("difference", **GROUPS)
    assert groups.claim("Changes of state", 1).startswith("Changes of state are higher")
    assert groups.claim("Share of windows", 1, past=True).startswith("Share of windows was higher")


def test_labels_and_lists_read_as_prose():
    assert [*map(in_sentence, ["Density", "SD of energy", "LEiDA state"])] == [
        "density",
        "SD of energy",
        "LEiDA state",
    ]
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]


@given(st.floats(-1e9, 1e9).filter(lambda value: abs(value) > 1e-30))
def test_a_printed_number_is_right_to_three_digits(value):
    text = number(value)
    assert "e+" not in text
    assert float(text.replace("−", "-").replace(",", "")) == pytest.approx(value, rel=5.1e-3)


@given(st.floats(0.0490, 0.0510).filter(lambda q: abs(q - 0.05) > 1e-5))
def test_a_printed_q_stays_on_its_side_of_the_threshold(q):
    assert (float(probability("q", q).split()[-1]) < 0.05) == (q < 0.05)


@pytest.fixture
def bibliography():
    return Bibliography(analysis.folder for analysis in BUILT_IN)


def test_only_cited_works_are_listed(bibliography):
    typesetter = Typesetter(bibliography, {"states": 3})
    text = f"See {cite('du2013', 'allen2014')}{see_figure('states')}{see_figure('absent')}."
    assert typesetter.plain(text) == "See (Du and Fan, 2013; Allen et al., 2014) (Figure 3)."
    assert [work.key for work in bibliography.cited] == ["allen2014", "du2013"]
    assert "Group information guided {ICA} for {fMRI} data analysis" in bibliography.bibtex


def test_every_reference_is_whole_or_says_what_it_lacks(bibliography):
    for work in bibliography.known.values():
        is_whole = {"author", "year"} <= {*work.fields} and {"pages", "doi"} & {*work.fields}
        assert is_whole or "To complete" in work.bibtex
        assert work.bibtex.count("{") == work.bibtex.count("}")
        assert not re.search(r"(?<!\\)&|None", work.bibtex + work.in_text)


def test_every_key_that_the_code_cites_is_known(bibliography):
    package = BUILT_IN[0].folder.parents[1]
    source = "".join(file.read_text(encoding="utf-8") for file in package.rglob("*.py"))
    calls = re.findall(r"\bcite\((['\"].*?)\)", source)
    keys = {key for call in calls for key in re.findall(r"['\"](\w+)['\"]", call)}
    assert len(keys) > 10
    assert keys <= {*bibliography.known}


def test_a_users_text_is_never_markup(bibliography):
    name = '<b>"[@du2013]"</b> `x`'
    html = Typesetter(bibliography, {}).html(f"{name} {code(name)} {link('cohort', name)}")
    assert re.findall(r"</?(\w+)", html) == ["code", "code", "a", "a"]
    assert html.count("&lt;b&gt;&#34;[@du2013]&#34;&lt;/b&gt; `x`") == 3
    assert bibliography.cited == []
