"""What an author pastes into a paper: the methods, the results and the references."""

import platform
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from itertools import islice
from pathlib import PurePath
from typing import Any

import yaml

from dynconn.core.blocks import (
    Block,
    Folded,
    Heading,
    Manuscript,
    Paragraph,
    References,
    Verbatim,
    cite,
    see_figure,
)
from dynconn.core.formatting import in_sentence, listed
from dynconn.core.study import Study
from dynconn.report import cohort, testing
from dynconn.report.claims import WordedContrast
from dynconn.report.findings import Findings
from dynconn.report.flow import gist
from dynconn.report.hypotheses import Hypothesis, hypotheses_of
from dynconn.report.primary import PrimaryTest
from dynconn.report.sentences import NOT_DYNAMIC, Sentences
from dynconn.version import __version__

LIBRARIES = (
    "snakemake",
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "scikit-learn",
    "python-picard",
    "nilearn",
    "nibabel",
)


def section(study: Study, findings: Findings) -> Iterator[Block]:
    yield Paragraph(
        "These texts were written from this run's settings and results. Add how the scans were "
        "acquired and preprocessed, which dynconn cannot know."
    )
    yield Heading("Methods")
    yield Manuscript(methods_text(study, findings))
    if results := results_text(study, findings):
        yield Heading("Results")
        yield Manuscript(results)
    yield Heading("References")
    yield References()
    versions = {"dynconn": __version__, "Python": platform.python_version()}
    # A job's conda environment lacks Snakemake itself.
    versions |= {
        name: each.version for name in LIBRARIES for each in islice(distributions(name=name), 1)
    }
    config = _without_folders(study.settings.model_dump(mode="json"))
    yield Folded(
        "Versions and settings",
        [
            Paragraph(", ".join(f"{name} {release}" for name, release in versions.items()) + "."),
            Verbatim(yaml.safe_dump(config, sort_keys=False, allow_unicode=True)),
        ],
    )


def _without_folders(setting: Any) -> Any:
    """A report is sent to others, so it names a file without the folders that lead to it."""
    if isinstance(setting, dict):
        return {name: _without_folders(value) for name, value in setting.items()}
    if isinstance(setting, list):
        return [_without_folders(value) for value in setting]
    is_path = isinstance(setting, str) and setting.startswith(("/", "../", "~/"))
    return f"…/{PurePath(setting).name}" if is_path else setting


def methods_text(study: Study, findings: Findings) -> list[str]:
    software = (
        f"All analyses were run with dynconn {__version__}, a Snakemake workflow "
        f"{cite('molder2021')}, with the random seed {study.settings.seed}."
    )
    return _paragraphs(
        [*cohort.methods_text(study), software],
        *_analyses_methods(findings),
    )


def results_text(study: Study, findings: Findings) -> list[str]:
    tests = _paragraphs(
        _opening(findings),
        *map(_hypothesis, hypotheses_of(findings)),
        *(paragraph for each in findings.contrasts for paragraph in _contrast(findings, each)),
    )
    # A doubt about a method's states bears on its null results too.
    said = " ".join(tests)
    analyses = (
        each.ask(each.analysis.results_text) + [text for text in each.caveats() if text not in said]
        for each in findings.written.values()
    )
    return tests + _paragraphs(*analyses)


def _paragraphs(*paragraphs: Iterable[str]) -> list[str]:
    return [text for sentences in paragraphs if (text := " ".join(sentences))]


def _analyses_methods(findings: Findings) -> Iterator[list[str]]:
    """A paragraph an analysis. What several say alike is said once."""
    said_by: dict[str, str] = {}
    for written in findings.written.values():
        analysis = written.analysis
        if analysis.name == "statistics":
            yield list(testing.methods_text(findings))
        elif analysis.methods_text:
            sentences = written.ask(analysis.methods_text)
            like = dict.fromkeys(said_by[each] for each in sentences if each in said_by)
            new = [each for each in sentences if each not in said_by]
            yield new + [f"Each scan's measures were taken as for {listed(like)}."] * bool(like)
            said_by |= dict.fromkeys(new, in_sentence(analysis.title))
        elif analysis.families:
            yield [f"{analysis.title}: {in_sentence(analysis.description)}"]


def _opening(findings: Findings) -> Iterator[str]:
    if findings.contrasts:
        yield (
            f"The summary measures{see_figure('summaries')} are given as mean ± standard deviation "
            "(SD), and effects as adjusted for the covariates, with their 95% confidence interval "
            "(CI) and standardised size d."
        )
    for row in findings.rows("refused").itertuples():
        is_partial = row.contrast in [each.contrast for each in findings.contrasts]
        where = f" in {row.methods}" if is_partial else ""
        yield f"The contrast {row.contrast} could not be tested{where}: {gist(row.reason)}."


def _hypothesis(hypothesis: Hypothesis) -> Iterator[str]:
    if hypothesis.test is None:
        yield f"{hypothesis.outcome(past=True)}."
    else:
        yield from _test(hypothesis.test, hypothesis.outcome(past=True), hypothesis.power)
        yield from hypothesis.state_choice()


def _test(test: PrimaryTest, claim: str, notes: Iterable[str] = ()) -> Iterator[str]:
    details = [in_sentence(test.source), test.group_means, test.statistics, test.sample]
    yield f"{claim} ({'; '.join(filter(None, [*details, test.adjustment, *notes]))})."
    if test.is_finding:
        yield from test.surrogate_check()
        yield from test.caveats()
        yield from test.trust()
        yield from test.replication()


def _contrast(findings: Findings, contrast: WordedContrast) -> Iterator[Iterable[str]]:
    sentences = Sentences(findings, contrast, past=True)
    for each in findings.of(contrast) if findings.hypotheses.empty else []:
        yield _test(each, each.claim(past=True))
    for pattern in sentences.patterns:
        if pattern.is_finding and not pattern.is_baseline:
            notes = [in_sentence(pattern.title), sentences.sample(pattern), pattern.significance]
            where = pattern.where and f", most of all in {pattern.where}"
            claim = f"{sentences.pattern_claim()} ({'; '.join(notes)}){where}."
            yield [claim, NOT_DYNAMIC, *pattern.caveats]
    yield [
        *sentences.nothing_found(),
        *sentences.baseline(),
        *sentences.other_patterns(),
        *sentences.exploratory(),
        *sentences.imbalance(),
    ]
