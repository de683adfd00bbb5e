"""Who was excluded on the way to the tests, and why."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from dynconn.core.blocks import Flow
from dynconn.core.formatting import count, listed, number, span
from dynconn.core.scans.roster import group_labels
from dynconn.core.study import Study
from dynconn.report.findings import Findings

NUMBER = re.compile(r"(?<![\w.-])\d[\d,]*(?:\.\d+)?(?!\w)")
LISTED_REASONS = 6
# The drawing, in points.
LINE, PADDING, GAP, LETTERS = 11, 6, 12, 54


@dataclass(frozen=True)
class Box:
    """A box of the flow as it is drawn for saving."""

    top: int
    lines: list[str]
    is_leaving: bool

    @property
    def height(self) -> int:
        return len(self.lines) * LINE + 2 * PADDING


def boxes(flow: Flow) -> list[Box]:
    placed: list[Box] = []
    for leaving, stage in flow.stages:
        for texts, is_leaving in ((leaving, True), ([stage], False)):
            if lines := [line for text in texts for line in textwrap.wrap(text, LETTERS)]:
                top = placed[-1].top + placed[-1].height + GAP if placed else 1
                placed.append(Box(top, lines, is_leaving))
    return placed


def sample(scans: pd.DataFrame) -> str:
    """Such as "48 scans of 48 subjects (24 control and 24 patient)"."""
    sizes = scans.groupby(group_labels(scans))["subject"].nunique()
    groups = listed(f"{number(size)} {group}" for group, size in sizes.items())
    sample = f"{count(len(scans), 'scan')} of {count(scans['subject'].nunique(), 'subject')}"
    return f"{sample} ({groups})" if len(sizes) > 1 else sample


def exclusion_flow(study: Study, findings: Findings) -> Flow:
    scans = study.table("cohort/scans")
    gone = scans[scans["status"] == "excluded"]
    leaving = ["None excluded"]
    if len(gone):
        leaving = [f"Excluded: {sample(gone)}", *commonest_reasons(gone["reason"], "scan")]
    stages = [([], f"Listed: {sample(scans)}"), (leaving, f"Analysed: {sample(study.roster)}")]
    left_out = findings.rows("models", kind="subject")
    if len(left_out) and findings.tests["p"].notna().any():
        tests = findings.tests.dropna(subset="p")
        sizes = tests["n_paired"].fillna(tests["n"]).groupby(tests["contrast"]).max().astype(int)
        each = f" in each of {len(sizes)} contrasts" if len(sizes) > 1 else ""
        subjects, *reasons = left_out_of_models(left_out)
        leaving = [f"Not in a model: {subjects}", *reasons]
        stages.append((leaving, f"Tested: {span(sizes)} subjects{each}"))
    return Flow(stages)


def left_out_of_models(rows: pd.DataFrame) -> list[str]:
    """How many subjects these rows of ``statistics/models`` name, and then their reasons."""
    reasons = rows.drop_duplicates(["name", "reason"])["reason"]
    return [count(rows["name"].nunique(), "subject"), *commonest_reasons(reasons, "subject")]


def gist(reason: str) -> str:
    """A reason without the file that it starts with, its details or its remedy."""
    return re.split(r"[;:.] ", re.sub(r"^\S+: ", "", reason))[0].rstrip(".")


def commonest_reasons(reasons: Iterable[str], noun: str) -> list[str]:
    """The commonest kinds of reason with their counts. Numbers that differ become a range."""
    kinds = defaultdict(list)
    for reason in map(gist, reasons):
        kinds[tuple(NUMBER.split(reason))].append(NUMBER.findall(reason))
    ranked = sorted(kinds.items(), key=lambda kind: -len(kind[1]))
    lines = []
    for words, cases in ranked[:LISTED_REASONS]:
        ranges = [*map(_range, zip(*cases, strict=True)), ""]
        reason = "".join(word + numbers for word, numbers in zip(words, ranges, strict=True))
        lines.append(f"{count(len(cases), noun)}: {reason}")
    others = sum(len(cases) for _, cases in ranked[LISTED_REASONS:])
    return lines + [f"{count(others, noun)}: other reasons"] * (others > 0)


def _range(numbers: Iterable[str]) -> str:
    ordered = sorted(set(numbers), key=lambda text: float(text.replace(",", "")))
    return "–".join(dict.fromkeys([ordered[0], ordered[-1]]))
