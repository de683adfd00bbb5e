"""A reader's way through the page: with named networks, and with missing visits and no finding."""

import pytest
from browser import open_report, unfold

from dynconn.report.page import render_report

LAPTOP = {"viewport": {"width": 1280, "height": 720}}


def saved_report(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    path.write_text(render_report(study), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def networks_report(networks_study, tmp_path_factory):
    return saved_report(networks_study, tmp_path_factory)


@pytest.fixture(scope="module")
def visits_report(visits_study, tmp_path_factory):
    return saved_report(visits_study, tmp_path_factory)


@pytest.fixture
def page(browser, networks_report):
    with open_report(browser, networks_report, **LAPTOP) as opened:
        yield opened


def table_titled(page, title):
    return page.locator(".table", has=page.locator(".table-title", has_text=title)).first


def found(table, words):
    table.locator("input").fill(words)
    return table.locator("tbody tr").all_inner_texts()


def is_in_view(page, target):
    top = target.bounding_box()["y"]
    return target.is_visible() and page.locator("nav").bounding_box()["height"] <= top < 700


def test_the_first_screen_has_the_answer_and_the_difference_in_motion(page):
    answer = page.locator(".answers li", has_text="HMM state").first
    assert "in ASD than in control (12 and 12 subjects; q" in answer.inner_text()
    motion = page.locator(".notice", has_text="Head motion").first
    assert "differs between ASD and control" in motion.inner_text()
    assert is_in_view(page, answer) and is_in_view(page, motion)


def test_a_finding_names_its_covariates_and_leads_to_its_state(page):
    page.locator(".answers a", has_text="Hidden Markov").first.click()
    card = page.locator(".finding:target")
    assert is_in_view(page, card)
    assert "adjusted for age and head motion" in card.inner_text()
    evidence = card.inner_text()
    card.get_by_text("See the state.").click()
    state = page.locator(":target")
    assert is_in_view(page, state)
    assert state.inner_text() in evidence and "by domain" in state.inner_text()


def test_an_address_with_a_target_opens_its_fold(page):
    page.evaluate("location.hash = '#figure-hmm_differences'")
    page.wait_for_selector("#figure-hmm_differences")
    assert is_in_view(page, page.locator("#figure-hmm_differences"))


def test_search_takes_the_words_of_the_page(page):
    table = table_titled(page, "Every test")
    for words, wanted, unwanted in (
        ("ASD against control", "ASD against control", "\tage\t"),
        ("ASD-control", "ASD against control", "\tage\t"),
        ("Hidden Markov", "HMM state", "energy"),
        ("dwell state 1", "HMM state 1", "state 2"),
        ("node energy region default 2", "Default_2", "Default_1"),
    ):
        rows = found(table, words)
        assert rows and all(wanted in row and unwanted not in row for row in rows), words


def test_search_finds_a_state_by_the_number_in_its_column(page):
    unfold(page)
    table = table_titled(page, "top connections")
    assert "minus the mean state" in table.inner_text()
    assert [row.split()[0] for row in found(table, "state 2")] == ["2"] * 10


def test_means_sort_by_value_and_a_sorted_table_starts_at_its_top(page):
    unfold(page)
    table = table_titled(page, "Primary measures: ASD")
    table.get_by_role("button", name="ASD, mean ± SD").click()
    place = table.locator("th").all_text_contents().index("ASD, mean ± SD") + 1
    cells = table.locator(f"td:nth-child({place})").all_inner_texts()
    means = [float(cell.split()[0].replace("−", "-")) for cell in cells]
    assert means == sorted(means)

    table = table_titled(page, "Every test")
    table.get_by_text("Show all").click()
    table.locator(".scroll").evaluate("frame => frame.scrollTo(0, 500)")
    table.get_by_role("button", name="effect", exact=True).click()
    assert table.locator(".scroll").evaluate("frame => frame.scrollTop") == 0


def test_the_balance_table_names_the_levels(page):
    headings = table_titled(page, "Means of the covariates").locator("th").all_text_contents()
    assert headings[1:3] == ["ASD", "control"]


def test_an_enlarged_figure_takes_the_keys_and_gives_the_readers_place_back(page):
    page.locator("figure").first.get_by_text("Enlarge").click()
    place = page.evaluate("scrollY")
    page.keyboard.press("End")
    page.wait_for_function("() => document.querySelector('dialog div').scrollTop > 0")
    page.keyboard.press("Escape")
    assert page.locator("dialog").is_hidden() and page.evaluate("scrollY") == place > 0
    assert page.evaluate("document.activeElement.textContent") == "Enlarge"


@pytest.mark.parametrize(
    ("button", "words"), [("Copy the text", "We analysed"), ("Copy the references", "Benjamini")]
)
def test_what_is_copied_is_plain_text(page, button, words):
    page.evaluate(
        """addEventListener('copy', event => window.copied = event.defaultPrevented &&
            [[...event.clipboardData.types], event.clipboardData.getData('text/plain')])"""
    )
    page.get_by_text(button).first.click()
    kinds, text = page.evaluate("copied")
    assert kinds == ["text/plain"] and words in text and "\n\n" in text


def test_with_missing_visits_and_no_finding_each_result_says_whom_it_rests_on(
    browser, visits_report
):
    with open_report(browser, visits_report, **LAPTOP) as page:
        assert page.locator(".finding").count() == 0
        answer = page.locator(".answers li", has_text="between deep and awake").first
        assert is_in_view(page, answer)
        assert "4 of 12 subjects scanned at both levels" in answer.inner_text()
        assert "80% power for d of" in answer.inner_text()
        assert "No clear trend" in page.locator(".answers").inner_text()
        methods, results = page.locator(".manuscript").all_inner_texts()
        for text in (methods, results):
            assert "between deep and awake (4 of 12 subjects" in text
            assert "between light and awake (9 of 12 subjects" in text
