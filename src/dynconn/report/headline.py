"""The main answer in a few lines, for the top of the page and for the terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from dynconn.core.blocks import link
from dynconn.core.formatting import count, in_sentence, listed, probability
from dynconn.core.study import Study
from dynconn.report.claims import WordedContrast
from dynconn.report.findings import Findings
from dynconn.report.hypotheses import hypotheses_of
from dynconn.report.references import Bibliography
from dynconn.report.sentences import MOTION, Sentences
from dynconn.report.text import Typesetter
from dynconn.statistics.verdicts import UNCHECKED

#: How many lines the group tests get. Hypotheses are all shown, however many there are.
MAX_LINES = 8
#: How many sentences each other analysis gets.
MAX_SENTENCES = 3
ESSENTIAL, IMPORTANT, MINOR = range(3)


@dataclass(frozen=True)
class Line:
    text: str
    rank: tuple[int, int]
    """The lines of lowest rank are kept. The second number lets the contrasts take turns."""


def headline(study: Study) -> list[str]:
    """The answer as plain sentences; none if nothing was tested."""
    folders = (analysis.folder for analysis in study.analyses)
    typesetter = Typesetter(Bibliography(folders), {})
    return [typesetter.plain(line) for line in answers(Findings(study), "in the report")]


def motion(findings: Findings) -> list[str]:
    """A sentence for each contrast whose levels differ in head motion."""
    return [text for c in findings.contrasts for text in Sentences(findings, c).imbalance(MOTION)]


def answers(findings: Findings, elsewhere: str) -> list[str]:
    """The hypotheses, the group tests and what other analyses found, each in a line."""
    contrasts = sorted(findings.contrasts, key=lambda c: not Sentences(findings, c).has_findings)
    lines = [line for each in contrasts for line in _contrast(findings, each)]
    kept = sorted(lines, key=lambda line: line.rank)[:MAX_LINES]
    texts = [line.text for line in lines if line in kept]
    if rest := len(lines) - len(kept):
        texts.append(f"{count(rest, 'more result is', 'more results are')} {elsewhere}.")
    return [*_hypotheses(findings), *texts, *_analyses(findings)]


def _analyses(findings: Findings) -> Iterator[str]:
    for name, written in findings.written.items():
        if sentences := written.ask(written.analysis.findings):
            more = ["Its section of the report has more."] * (len(sentences) > MAX_SENTENCES)
            text = " ".join([*sentences[:MAX_SENTENCES], *more])
            yield f"{link(name, written.analysis.title)}: {text}"


def _hypotheses(findings: Findings) -> Iterator[str]:
    for each in hypotheses_of(findings):
        if test := each.test:
            notes = [
                test.sample,
                test.significance,
                *each.power,
                *[test.verdict_in_brief] * test.is_finding,
            ]
            yield f"{each.outcome()} ({'; '.join(notes)})."
        else:
            yield f"{each.outcome()}."


def _contrast(findings: Findings, contrast: WordedContrast) -> Iterator[Line]:
    sentences, is_main = Sentences(findings, contrast), contrast == findings.contrasts[0]
    found = findings.of(contrast)
    for turn, each in enumerate(found if findings.hypotheses.empty else []):
        notes = f"{each.sample}; {probability('q', each.test.q_primary)}; {each.verdict_in_brief}"
        text = f"{link(each.anchor, each.source)}: {in_sentence(each.claim())} ({notes})."
        yield Line(text, (IMPORTANT if turn else ESSENTIAL, turn))
    if not found:
        rank = (ESSENTIAL if is_main else IMPORTANT, 2)
        yield from (Line(text, rank) for text in sentences.nothing_found())
    patterns = [each for each in sentences.patterns if each.is_finding]
    if dynamic := [each for each in patterns if not each.is_baseline]:
        titles = listed(
            f"{in_sentence(each.title)} ({probability('q', each.q)})" for each in dynamic
        )
        notes = f"{sentences.sample(*dynamic)}; {UNCHECKED}"
        text = f"{sentences.pattern_claim()} ({notes}): {titles}."
        yield Line(text, (ESSENTIAL, 1))
    rank = (ESSENTIAL, 3) if is_main or len(dynamic) < len(patterns) else (MINOR, 0)
    yield from (Line(text, rank) for text in sentences.baseline())
