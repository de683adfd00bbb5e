"""What the page, the paper and the terminal all say about one contrast.

Each sentence comes in the present tense for the page, or with ``past`` for the paper.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.formatting import (
    count,
    decimals,
    in_sentence,
    listed,
    number,
    probability,
)
from dynconn.report.claims import WordedContrast
from dynconn.report.findings import Findings
from dynconn.report.names import BY_EDGE, variable_name
from dynconn.report.primary import unadjusted
from dynconn.statistics.covariates import REPEATS

NAMED_MEASURES = 3
MOTION = "mean_fd"
NOT_DYNAMIC = "A test of a whole pattern does not show that the difference is dynamic."


@dataclass(frozen=True)
class Pattern:
    """The test of a method's whole pattern, from ``statistics/patterns``."""

    method: str
    title: str
    is_baseline: bool
    is_finding: bool
    p: float
    q: float
    where: str
    """Where the effect is largest; empty unless it is significant."""
    caveats: list[str]

    @property
    def significance(self) -> str:
        return f"{probability('p', self.p)}, {probability('q', self.q)}"


@dataclass(frozen=True)
class Sentences:
    findings: Findings
    contrast: WordedContrast
    past: bool = False

    @property
    def patterns(self) -> list[Pattern]:
        """By rising p. With hypotheses they are exploratory, and none is a finding."""
        rows = self.findings.rows("patterns", contrast=self.contrast.contrast)
        names, written = self.findings.names, self.findings.written
        baselines = [method.name for method in self.findings.methods if method.is_baseline]
        return [
            Pattern(
                row.method,
                names.analysis(row.method),
                row.method in baselines,
                row.q < SIGNIFICANT and self.findings.hypotheses.empty,
                row.p,
                row.q,
                row.where if row.q < SIGNIFICANT and pd.notna(row.where) else "",
                written[row.method].caveats() if row.method in written else [],
            )
            for row in rows.dropna(subset="p").sort_values("p", kind="stable").itertuples()
        ]

    @property
    def has_findings(self) -> bool:
        return bool(self.findings.of(self.contrast)) or any(p.is_finding for p in self.patterns)

    @property
    def unadjusted(self) -> str:
        """The end of a claim about the whole contrast, if its model lacks a covariate."""
        tests = self.findings.tests_of(self.contrast).dropna(subset="p")
        largest = tests.sort_values("n", ascending=False, kind="stable")["unadjusted_for"]
        return unadjusted(next(iter(largest), None))

    def sample(self, *patterns: Pattern) -> str:
        """Whom these patterns rest on. A user's features, for one, may lack some scans."""
        return self.findings.sample(self.contrast, [each.method for each in patterns])

    def pattern_claim(self, subject: str = "the whole pattern") -> str:
        """What a significant pattern test shows, without a full stop."""
        return self.contrast.differs(subject, self.past) + self.unadjusted

    def nothing_found(self) -> Iterator[str]:
        """The primary tests that are not significant, with the effect that they could find."""
        tests = self.findings.primary(self.contrast)
        rest = [each for each in tests if not each.is_finding]
        # A hypothesis has its own sentence, as it may have come out in the other direction.
        if not rest or len(self.findings.hypotheses):
            return
        if len(rest) <= NAMED_MEASURES:
            measures = listed((in_sentence(each.measure.label) for each in rest), "or")
        else:
            other = "other " if len(rest) < len(tests) else ""
            measures = f"any of the {other}{len(rest)} primary measures"
        rows = pd.DataFrame([each.test for each in rest])
        smallest = "smallest " * (len(rest) > 1) + probability("q", rows["q_primary"].min())
        notes = [self.contrast.sample(rows), smallest, *detectable(rows)]
        yield self._there_is(f"{self.contrast.no_claim(measures)} ({'; '.join(notes)}).")

    def baseline(self) -> Iterator[str]:
        """What the baseline gives: its whole pattern, or its mean where that was not tested."""
        patterns = self.patterns
        tests = self.findings.tests_of(self.contrast).dropna(subset="p")
        for method in (each for each in self.findings.methods if each.is_baseline):
            pattern = next((each for each in patterns if each.method == method.name), None)
            edges = self._edges(method.cells)
            sample = self.findings.sample(self.contrast, [method.name])
            if pattern:
                yield f"{self._baseline_pattern(pattern, sample)}{edges}."
                continue
            for test in tests[tests["family"] == method.summary].itertuples():
                label = self.findings.names.measure(test.family, test.feature).label
                result = self._there_is(self.contrast.no_claim(in_sentence(label)))
                if test.q < SIGNIFICANT:
                    result = self.contrast.claim(label, test.effect, self.past) + self.unadjusted
                size = "" if pd.isna(test.d) else f"d = {decimals(test.d)}, "
                yield f"{result} ({sample}; {size}{probability('family q', test.q)}){edges}."

    def other_patterns(self) -> Iterator[str]:
        """The whole patterns that are neither the baseline's nor findings."""
        rest = [each for each in self.patterns if not each.is_baseline and not each.is_finding]

        def named(some: list[Pattern]) -> str:
            return listed(f"{in_sentence(each.title)} ({each.significance})" for each in some)

        if significant := [each for each in rest if each.q < SIGNIFICANT]:
            claim = f"{in_sentence(self.pattern_claim())} ({self.sample(*significant)})"
            yield f"In exploratory tests, {claim}: {named(significant)}."
        if close := [each for each in rest if each.p < SIGNIFICANT <= each.q]:
            question = f"{self.contrast.question} ({self.sample(*close)})"
            yield f"For {question}, the whole pattern {self._falls_short}: {named(close)}."
        if unclear := [each for each in rest if each.p >= SIGNIFICANT]:
            titles = listed((in_sentence(each.title) for each in unclear), "or")
            claim = self.contrast.no_claim("the whole pattern")
            yield self._there_is(f"{claim} ({self.sample(*unclear)}), for {titles}.")

    def near_misses(self) -> Iterator[str]:
        """Primary tests that a later table shows as significant by another rule."""
        rest = [each for each in self.findings.primary(self.contrast) if not each.is_finding]
        lost = [each for each in rest if each.test.q >= SIGNIFICANT > each.test.q_plain]
        plain = "A test without covariates survives correction within its family for"
        kinds = {
            "A test survives correction within its own family, but not over all the primary "
            "tests, for {}.": [each for each in rest if each.test.q < SIGNIFICANT],
            plain + " {}. The covariates account for part of that effect.": [
                each for each in lost if each.test.lost_through == "effect"
            ],
            plain + " {}. With them the effect is much the same, and only less precise.": [
                each for each in lost if each.test.lost_through == "error"
            ],
            plain + " {}. With them it does not.": [
                each for each in lost if pd.isna(each.test.lost_through)
            ],
        }
        for sentence, tests in kinds.items():
            if tests and self.findings.hypotheses.empty:
                yield sentence.format(listed(in_sentence(each.measure.label) for each in tests))

    def exploratory(self) -> Iterator[str]:
        """What the exploratory families show, beside what chance would."""
        everything = self.findings.exploratory
        counts = everything[everything["contrast"] == self.contrast.contrast]
        if counts.empty:
            return
        families = count(
            everything["family"].nunique(), "exploratory family", "exploratory families"
        )
        if len(counts) < everything["family"].nunique():
            families = f"the {len(counts)} that could be tested among {families}"
        tests = self.findings.tests_of(self.contrast).dropna(subset="p")
        passing = []
        for row in counts[counts["q"] > 0].itertuples():
            passed = tests[(tests["family"] == row.family) & (tests["q"] < SIGNIFICANT)]
            if isinstance(row.subjects, dict):
                # Tests of single edges are not in this table.
                sizes = {name: pd.Series(own, dtype=float) for name, own in row.subjects.items()}
                passed = pd.DataFrame(sizes, columns=tests.columns)
            sample = f"; {self.contrast.sample(passed)}" if len(passed) else ""
            name = in_sentence(self.findings.names.family(row.family))
            passing.append(f"{name} ({number(row.q)} of {count(row.tests, 'test')}{sample})")
        fullest = tests.sort_values(["n_paired", "n"], ascending=False).head(1)
        families += f" (up to {self.contrast.sample(fullest)})"
        have = self._tense("has" if len(passing) < 2 else "have", "had")
        sentence = f"Of {families}, {len(passing) or 'none'} {have} a test with a family q below "
        if passing:
            chance = f"where chance gives about {number(SIGNIFICANT * len(counts), 1)}"
            yield f"{sentence}{SIGNIFICANT}, {chance}: {listed(passing)}."
        else:
            yield f"{sentence}{SIGNIFICANT}."
        if len(found := self._subnetworks()):
            names = listed(
                in_sentence(self.findings.names.family(each).removesuffix(BY_EDGE))
                for each in found["family"].unique()
            )
            yield (
                f"The network-based statistic {self._tense('finds', 'found')} "
                f"{count(len(found), 'subnetwork')} with a p below {SIGNIFICANT}, corrected within "
                f"each method and not across them ({names})."
            )

    def imbalance(self, only: str | None = None) -> Iterator[str]:
        """The covariates in which the two levels differ too, and whether the model has them."""
        rows = self.findings.rows("balance", contrast=self.contrast.contrast)
        rows = rows[rows["p"] < SIGNIFICANT].drop_duplicates("covariate")
        rows = rows[rows["covariate"] == only] if only else rows
        if rows.empty:
            return
        parts = []
        for row in rows.itertuples():
            unit = " mm" * (row.covariate == MOTION)
            means = f"{number(row.patients, 3)} against {number(row.controls, 3)}{unit}, "
            p = probability("p", row.p)
            parts.append(f"{variable_name(row.covariate)} ({means * pd.isna(row.level)}{p})")
        adjusted = self._adjustment(list(rows["covariate"]))
        yield f"{self.contrast.differs(listed(parts), self.past, len(parts) > 1)}; {adjusted}."

    def _adjustment(self, covariates: list[str]) -> str:
        """Whether every method's model has these covariates, or others that stand for them."""
        models = self.findings.rows("models", contrast=self.contrast.contrast, kind="covariate")
        is_covered = (models["status"] == "used") | (models["reason"] == REPEATS)
        covered = is_covered.groupby(models["name"]).mean().reindex(covariates, fill_value=0)
        are, these = self._tense("are", "were"), "it" if len(covariates) == 1 else "these"
        if len(lacking := covered[covered < 1]):
            names = listed(map(variable_name, lacking.index), "or")
            return f"the tests {are} not {'all ' * bool(lacking.any())}adjusted for {names}"
        is_used = {*covariates} <= {*self.findings.covariates(self.contrast)}
        stand_ins = "" if is_used else f", or for covariates that stand for {these}"
        return f"the tests {are} adjusted for {these}{stand_ins}"

    @property
    def _falls_short(self) -> str:
        has, does = ("had", "did") if self.past else ("has", "does")
        return f"{has} a p below {SIGNIFICANT} that {does} not survive correction"

    def _tense(self, present: str, past: str) -> str:
        return past if self.past else present

    def _there_is(self, claim: str) -> str:
        return f"There was {in_sentence(claim)}" if self.past else claim

    def _baseline_pattern(self, pattern: Pattern, sample: str) -> str:
        subject = f"the whole pattern of {in_sentence(pattern.title)}"
        notes = f"({sample}; {pattern.significance})"
        if pattern.q < SIGNIFICANT:
            claim = self.pattern_claim(subject)
            claim = claim if pattern.is_finding else f"In an exploratory test, {in_sentence(claim)}"
            return f"{claim} {notes}"
        if pattern.p < SIGNIFICANT:
            return f"For {self.contrast.question}, {subject} {self._falls_short} {notes}"
        return self._there_is(f"{self.contrast.no_claim(subject)} {notes}")

    def _subnetworks(self) -> pd.DataFrame:
        found = self.findings.rows("subnetworks", contrast=self.contrast.contrast)
        return found[found["p"] < SIGNIFICANT]

    def _edges(self, family: str | None) -> str:
        """The end of the baseline's sentence, where tests of single edges show something."""
        counts, parts = self.findings.counts, []
        own = counts[(counts["contrast"] == self.contrast.contrast) & (counts["family"] == family)]
        for row in own[own["q"] > 0].itertuples():
            parts.append(f"{number(row.q)} of its {count(row.tests, 'edge')}")
        if found := list(self._subnetworks()["family"]).count(family):
            parts.append(count(found, "subnetwork"))
        verb = self._tense("single out", "singled out")
        return f"; exploratory tests {verb} {listed(parts)}" if parts else ""


def unknown_covariates(findings: Findings, past: bool = False) -> Iterator[str]:
    """The covariates that are in no model because the data lack them."""
    roster, models = findings.study.roster, findings.rows("models", kind="covariate")
    used = findings.used_covariates | {*findings.study.settings.statistics.tested_columns}
    # Motion counts even where the settings leave it out of the models.
    wanted = dict.fromkeys([*models["name"], MOTION])
    unknown = [n for n in wanted if n not in used and n in roster and roster[n].isna().any()]
    if unknown and findings.contrasts:
        are, do = ("were", "did") if past else ("are", "do")
        names = listed(map(variable_name, unknown), "or")
        some = " for every scan" if roster[unknown].notna().any(axis=None) else ""
        warning = " Motion alone can change every measure here." if MOTION in unknown else ""
        reason = f"which the data {do} not give{some}"
        yield f"The tests {are} not adjusted for {names}, {reason}.{warning}"


def detectable(tests: pd.DataFrame) -> list[str]:
    """The effect that each of these tests would have found four times in five, if it is known."""
    largest = tests["detectable_d_primary"].astype(float).max()
    return [f"80% power for d of {decimals(largest)} or more"] if pd.notna(largest) else []
