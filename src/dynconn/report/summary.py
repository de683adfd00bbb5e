"""The top of the page: the answer, what to bear in mind, and then each contrast in full."""

from collections.abc import Iterator

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import (
    Block,
    Bullets,
    Card,
    Figure,
    Folded,
    Heading,
    Notice,
    Paragraph,
    Table,
    code,
    link,
)
from dynconn.core.formatting import capital, count, in_sentence, listed, mean_and_sd
from dynconn.core.study import Study
from dynconn.report import cohort
from dynconn.report.claims import WordedContrast
from dynconn.report.findings import Findings
from dynconn.report.headline import answers, motion
from dynconn.report.hypotheses import hypotheses_of
from dynconn.report.names import variable_name
from dynconn.report.primary import PrimaryTest
from dynconn.report.sentences import NOT_DYNAMIC, Pattern, Sentences, unknown_covariates
from dynconn.statistics.verdicts import ARTEFACT, BEYOND, OVERSHOT, REPRODUCED, UNDECIDED, VERDICTS

# So much stands open, however many methods and contrasts there are.
OPEN_CARDS = 5
OPEN_CONTRASTS = 4
OPEN_NOTICES = 5
OPEN_ROWS = 6
#: The look of a finding's card. Only the first is green, and any other verdict is grey.
TONES = {BEYOND: "beyond", OVERSHOT: "doubt", UNDECIDED: "doubt"}
TONES |= {REPRODUCED: "explained", ARTEFACT: "explained"}

TERMS = [
    "The primary tests are the hypotheses named in advance, or else those of each method's summary "
    "measures. Their q is the false discovery rate over all the hypotheses, or else over a "
    f"contrast's primary tests. A finding is one with q below {SIGNIFICANT}.",
    "A test of a whole pattern asks whether all of a method's measures together differ by more "
    "than chance. It says neither which of them do, nor that the difference is dynamic. Its q is "
    "corrected over the patterns, and raised to leave room for the primary tests.",
    "All other tests are exploratory. Their family q is corrected only within one family of "
    "measures, so one family in twenty has a significant test by chance.",
    "A test that is not significant shows nothing: the effect may be absent, or too small for "
    "this sample.",
    "A surrogate is a scan with its phases scrambled. It keeps the scan's spectra and static "
    "connectivity, and has no dynamics beyond those of stationary noise. Only a finding that is "
    "beyond surrogates is green.",
    *(f"{capital(verdict)}. {meaning}" for verdict, meaning in VERDICTS.items()),
    "Effects are adjusted for the covariates, and means are not. CI is the confidence interval, SD "
    "the standard deviation, and d the effect in SDs.",
]


def section(study: Study, findings: Findings) -> Iterator[Block]:
    if cohort.is_simulated(study):
        yield Notice(
            "These data are simulated. dynconn made this cohort to show what it does, and nothing "
            f"here is about real people. What was planted is in {code('simulated/')}. Set "
            f"{code('scans')} to analyse your own."
        )
    yield Paragraph(_overview(findings))
    if lines := answers(findings, "below"):
        yield Bullets(lines, style="answers")
    notices = list(_notices(study, findings))
    yield from notices[:OPEN_NOTICES]
    yield Folded(count(len(notices[OPEN_NOTICES:]), "more warning"), notices[OPEN_NOTICES:])
    yield from _hypotheses(findings)
    yield from _contrasts(findings)
    if findings.contrasts:
        yield Folded("How to read the findings", [Bullets(TERMS)])


def scorecard() -> Iterator[Block]:
    yield Figure("scorecard")
    yield Folded("The scorecard's numbers", [Table("Scorecard", "statistics/scorecard")])


def _overview(findings: Findings) -> str:
    if not findings.contrasts:
        reason = "No method was applied to the scans, so no group test was run"
        if len(findings.rows("refused")):
            reason = "No contrast could be tested, for the reasons below"
        elif findings.study.has("statistics/tests"):
            reason = "The cohort has no two groups to compare, so no group test was run"
        return f"{reason}. The page describes the scans."
    exploratory = f"{link('tests', 'All other tests')} are exploratory."
    if named := len(findings.hypotheses):
        supported = (findings.hypotheses["outcome"] == "supported").sum()
        hypotheses = count(named, "hypothesis", "hypotheses")
        return f"{hypotheses} named in advance, {supported or 'none'} supported. {exploratory}"
    primary = [each for contrast in findings.contrasts for each in findings.primary(contrast)]
    patterns = [each for c in findings.contrasts for each in Sentences(findings, c).patterns]
    kinds = {
        count(len(primary), "primary test"): [each.is_finding for each in primary],
        count(len(patterns), "test of a whole pattern", "tests of a whole pattern"): [
            each.is_finding for each in patterns
        ],
    }
    tallies = [f"{sum(found) or 'none'} of the {tests}" for tests, found in kinds.items() if found]
    if not tallies:
        return f"There is no primary test. {exploratory}"
    if len(findings.contrasts) > 1:
        each = f"Each of the {len(findings.contrasts)} contrasts is corrected on its own."
        exploratory = f"{each} {exploratory}"
    is_plural = len(tallies) > 1 or sum(map(sum, kinds.values())) > 1
    return f"{capital(listed(tallies))} {'are' if is_plural else 'is'} significant. {exploratory}"


def _notices(study: Study, findings: Findings) -> Iterator[Block]:
    """What a reader must know before believing the answer, the weightiest first."""
    yield from _refusals(findings)
    if text := " ".join(motion(findings)):
        yield Notice(text)
    yield from map(Notice, unknown_covariates(findings))
    for written in findings.written.values():
        yield from (notice for notice in written.notices if notice.beside_findings)
    yield from cohort.notices(study)


def _refusals(findings: Findings) -> Iterator[Block]:
    tested = {contrast.contrast for contrast in findings.contrasts}
    for reason, rows in findings.rows("refused").groupby("reason", sort=False):
        names = [
            f"{row.contrast} (in {row.methods})" if row.contrast in tested else row.contrast
            for row in rows.itertuples()
        ]
        yield Notice(
            f"{listed(names)} {'was' if len(names) == 1 else 'were'} not tested: {reason}."
        )


def _hypotheses(findings: Findings) -> Iterator[Block]:
    if hypotheses := hypotheses_of(findings):
        yield Heading("The hypotheses")
    for each in hypotheses:
        if each.test is None:
            yield Paragraph(f"{each.outcome()}.")
        else:
            more = {"State": " ".join(each.state_choice()), "Power": capital("".join(each.power))}
            yield _card(each.test, each.outcome(), more)


def _contrasts(findings: Findings) -> Iterator[Block]:
    """The main contrast, then those with findings, and then the rest."""
    found = {each: Sentences(findings, each).has_findings for each in findings.contrasts}
    main, others = findings.contrasts[:1], findings.contrasts[1:]
    contrasts = [*main, *sorted(others, key=lambda each: not found[each])]
    shown, rest = contrasts[:OPEN_CONTRASTS], contrasts[OPEN_CONTRASTS:]
    sharing = sum(found[contrast] for contrast in shown) or 1
    for contrast in shown:
        yield from _contrast(findings, contrast, OPEN_CARDS // sharing)
    with_findings = sum(found[contrast] for contrast in rest)
    yield Folded(
        f"{count(len(rest), 'more contrast')}, {with_findings or 'none'} with findings",
        [block for contrast in rest for block in _contrast(findings, contrast, OPEN_CARDS)],
    )


def _contrast(findings: Findings, contrast: WordedContrast, open_cards: int) -> Iterator[Block]:
    sentences = Sentences(findings, contrast)
    yield Heading(f"{contrast.title}: {findings.sample(contrast)}")
    found = findings.of(contrast) if findings.hypotheses.empty else []
    cards = [_card(finding, finding.claim()) for finding in found]
    cards += [_pattern_card(sentences, each) for each in sentences.patterns if each.is_finding]
    yield from cards[:open_cards]
    yield Folded(count(len(cards[open_cards:]), "more finding"), cards[open_cards:])
    for text in sentences.nothing_found():
        yield Paragraph(f"{text} That does not show that there is none.")
    subjects = findings.rows("models", contrast=contrast.contrast, kind="subject")["name"].nunique()
    paragraphs = [
        [f"Baseline: {in_sentence(text)}" for text in sentences.baseline()],
        [*sentences.other_patterns(), *sentences.exploratory()],
        list(sentences.imbalance()),
        [f"The model leaves out {link('exclusions', count(subjects, 'subject'))}."]
        * bool(subjects),
    ]
    yield from (Paragraph(" ".join(each)) for each in paragraphs if each)
    if primary := findings.primary(contrast):
        details: list[Block] = [
            _measures(contrast, primary),
            *map(Paragraph, sentences.near_misses()),
        ]
        is_small = len(findings.contrasts) == 1 and len(primary) <= OPEN_ROWS and not cards
        yield from details if is_small else [Folded("Every primary measure", details)]


def _card(test: PrimaryTest, claim: str, more: dict[str, str] | None = None) -> Card:
    measure, written, more = test.measure, test.written, more or {}
    meaning = f": {in_sentence(measure.meaning).rstrip('.')}" if measure.meaning else ""
    unit = f" Unit: {measure.unit}." if measure.unit else ""
    states = [
        f"{written.state_descriptions[anchor]} {link(anchor, 'See the state.')}"
        for anchor in (written.states_in(measure.label) if written else [])
        if written
    ]
    evidence = {
        "Mean ± SD": test.group_means,
        "Effect": f"{capital(test.statistics)}.",
        "Model": f"{capital(test.sample)}, {test.adjustment}.",
        "Surrogates": " ".join(test.surrogate_check()) if test.is_finding else "",
        "Caution": " ".join(test.caveats()),
        "State": " ".join([more.pop("State", ""), *states]).strip(),
        "Checks": " ".join(test.trust()),
        "Replication": " ".join(test.replication()),
    } | more
    return Card(
        f"{claim}.",
        test.verdict if test.is_finding else "not supported",
        TONES.get(test.verdict, "plain") if test.is_finding else "plain",
        f"{capital(measure.label)} ({in_sentence(test.source)}){meaning}.{unit}",
        evidence,
        test.anchor,
    )


def _pattern_card(sentences: Sentences, pattern: Pattern) -> Card:
    findings, contrast = sentences.findings, sentences.contrast
    covariates = listed(map(variable_name, findings.covariates(contrast, pattern.method)))
    model = f", adjusted for {covariates}" if covariates else ""
    evidence = {
        "Test": f"{pattern.significance}.",
        "Model": f"{capital(sentences.sample(pattern))}{model}.",
        "Where": pattern.where and f"Largest in {pattern.where}.",
        "Caution": " ".join(pattern.caveats),
    }
    is_dynamic = "" if pattern.is_baseline else f" {NOT_DYNAMIC}"
    return Card(
        f"{pattern.title}: {in_sentence(sentences.pattern_claim())}.",
        "whole pattern",
        "plain",
        f"All of its measures are tested together.{is_dynamic} {link('patterns', 'Details.')}",
        evidence,
    )


def _measures(contrast: WordedContrast, tests: list[PrimaryTest]) -> Table:
    """The primary tests, with each measure's meaning and its mean at each level."""
    rows = []
    for each in tests:
        unit = f" ({each.measure.unit})" if each.measure.unit else ""
        row = {"measure": capital(each.measure.label) + unit, "meaning": each.measure.meaning}
        row["q_primary"] = each.test.q_primary
        for cell in each.means.itertuples():
            heading = f"{contrast.cell(cell.level, cell.by_level)}, mean ± SD"
            row[heading] = "\xa0±\xa0".join(mean_and_sd(cell.mean, cell.sd))
        kept = ("d", "f", "effect", "effect_low", "effect_high", "detectable_d_primary")
        rows.append(row | {name: each.test[name] for name in kept})
    return Table(f"Primary measures: {contrast.title}", "statistics/tests", pd.DataFrame(rows))
