"""What the page and its texts say, checked against the study's own tables."""

import re
from html import unescape
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from dynconn.cohort.table_one import table_one
from dynconn.core.blocks import Figure, Paragraph, Table
from dynconn.core.storage.results import Results
from dynconn.core.study import Study
from dynconn.figures.saving import save_figure
from dynconn.figures.style import notice
from dynconn.report import attachments, paper
from dynconn.report.findings import Findings
from dynconn.report.flow import commonest_reasons
from dynconn.report.headline import headline
from dynconn.report.layout import Layout
from dynconn.report.names import Names
from dynconn.report.page import render_report
from dynconn.report.tables import show_table


def text_of(page):
    return unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?s)<(script|style).*?</\1>", "", page)))


@pytest.fixture(scope="module")
def page(messy_study):
    return render_report(messy_study)


def test_table_one_counts_people_not_scans():
    roster = pd.DataFrame(
        {
            "subject": ["a", "a", "a", "b", "c", "d"],
            "group": ["ill", "ill", "ill", "ill", "ill", "well"],
            "tr": 2.0,
            "age": [20, 21, 22, 31, np.nan, 50],
            "sex": ["F", "F", "F", "M", "M", None],
            "iq": [100, 100, 100, 110, 120, 90],
            "site": None,
        }
    )
    table = (
        table_one(roster, ["iq"]).fillna({"level": ""}).set_index(["group", "variable", "level"])
    )
    ill = table.loc["ill"]
    assert ill["count"][[("subjects", ""), ("scans", ""), ("sex", "F")]].tolist() == [3, 5, 1]
    assert ill.loc[("age", ""), ["n", "mean", "sd"]].tolist() == pytest.approx([2, 26, 50**0.5])
    assert ill.loc[("sex", "M"), "percent"] == pytest.approx(200 / 3)
    assert ill.loc[("iq", ""), "mean"] == 110
    assert table.loc[("well", "sex", "F"), "n"] == 0
    assert "site" not in ill.index


def test_reasons_of_one_kind_are_counted_together():
    reasons = [f"{n} of 200 regions constant or all missing: 7, 9" for n in (118, 3, 12)]
    assert commonest_reasons([*reasons, "sub-01.txt: the file is empty"], "scan") == [
        "3 scans: 3–118 of 200 regions constant or all missing",
        "1 scan: the file is empty",
    ]


def test_the_flow_adds_up_and_can_be_saved(page):
    assert "Listed: 20 scans of 20 subjects" in page
    assert "Excluded: 1 scan of 1 subject" in page
    assert "Analysed: 19 scans of 19 subjects" in page

    svg = ElementTree.fromstring(unquote(re.search(r'svg\+xml;charset=utf-8,([^"]*)', page)[1]))
    assert "5 control" in " ".join(" ".join(svg.itertext()).split())


def test_every_reference_is_cited_and_every_abbreviation_spelled_out(page):
    texts = text_of(" ".join(re.findall(r'(?s)<div class="manuscript">.*?</div>', page)))
    works = re.findall(r"<li>(\w+)[^<]*? \((\d{4})\)\. ", page.partition('class="references"')[2])
    assert len(works) > 4
    assert all(re.search(rf"{author}[^();]*, {year}", texts) for author, year in works)
    abbreviations = set(re.findall(r"\b[A-Z][A-Z\d]+\b", texts))
    assert "SD" in abbreviations
    assert [name for name in abbreviations if f"({name})" not in texts] == []
    assert not re.search(r"\bnan\b|\bNone\b|[\ufdd0-\ufdef]", text_of(page).replace("None of", ""))


def test_the_headline_rests_on_q_primary(messy_study, with_tables):
    tests = messy_study.table("statistics/tests")
    assert any("SD of energy is higher in patient" in line for line in headline(messy_study))
    tests["q_primary"] = tests["q_primary"].clip(lower=0.06)
    patterns = messy_study.table("statistics/patterns").assign(q=0.06)
    lines = headline(with_tables(messy_study, tests=tests, patterns=patterns))
    assert len(lines) == 2
    assert all(line.startswith("No clear difference") for line in lines)


@pytest.mark.parametrize(
    ("verdict", "low", "words"),
    [
        (
            "beyond surrogates",
            0.31,
            "50% of this effect (95% CI 31% to 70%). The effect went beyond",
        ),
        ("reproduced by surrogates", 0.51, "is no evidence of dynamics"),
        (
            "undecided",
            np.nan,
            "(95% CI unbounded). The data did not show whether",
        ),
    ],
)
def test_a_finding_gives_its_verdict_and_the_share_reproduced(
    messy_study, with_tables, verdict, low, words
):
    verdicts = messy_study.table("statistics/verdicts")
    changed = verdicts.assign(verdict=verdict, share=0.5, share_low=low, share_high=0.7)
    study = with_tables(messy_study, verdicts=changed)
    assert words in " ".join(paper.results_text(study, Findings(study)))
    assert headline(study)[0].endswith(f"; {verdict}).")


def test_the_main_table_is_the_last_file_to_go_and_the_rest_say_where_they_are(
    messy_study, page, monkeypatch
):
    assert "in the results folder" not in page
    limit = len(page.encode()) - 50_000
    monkeypatch.setattr("dynconn.report.page.PAGE_BYTES", limit - 5_000)
    smaller = render_report(messy_study)
    assert len(smaller.encode()) < limit
    assert re.search(r"figures/node_energy\.\w+ is in the results folder", smaller)
    assert "Save statistics/tests.tsv" in smaller


def test_pictures_lose_resolution_sooner_than_the_page_grows_too_large(messy_study, monkeypatch):
    files = ["figures/summaries.png", "figures/node_energy.png"]
    whole = attachments.pictures(messy_study, files)
    monkeypatch.setattr(attachments, "PICTURE_BYTES", sum(map(len, whole.values())) - 1)
    small, large = attachments.pictures(messy_study, files).values()
    assert small == whole[files[0]] and len(large) < len(whole[files[1]])


def test_a_figure_with_nothing_to_show_says_so_once(messy_study):
    results = Results({path: messy_study.file(path) for path in messy_study.paths})
    save_figure(results, messy_study, "empty", notice("Nothing survives."))
    study = Study(results, messy_study.settings)
    assert Layout(study, Names(study)).place([Figure("empty")] * 2) == [
        Paragraph("Nothing survives.")
    ]


def test_a_whole_interval_is_never_headed_as_its_lower_end(messy_study):
    table = Table("Tests", "statistics/tests", columns={"effect_low": "from", "effect_high": "to"})
    (column,) = show_table(messy_study, Names(messy_study), table).columns
    assert column.heading == "95% interval" and " to " in column.texts[0]
