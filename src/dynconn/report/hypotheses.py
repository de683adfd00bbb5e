"""The hypotheses that were named in advance: as they were given, and how each came out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dynconn.core.formatting import decimals, in_sentence, listed
from dynconn.report.findings import Findings
from dynconn.report.primary import PrimaryTest
from dynconn.report.sentences import detectable


@dataclass(frozen=True, eq=False)
class Hypothesis:
    row: Any
    """Its row of ``statistics/hypotheses``."""
    test: PrimaryTest | None

    @property
    def as_given(self) -> str:
        """Such as "leida.fraction_# for state Default, greater, post-pre"."""
        row = self.row
        states = listed(name for name in (row.state, row.second_state) if pd.notna(name))
        feature = f"{row.stated} for state {states}" if states else row.stated
        return f"{feature}, {row.direction}, {row.contrast}"

    def outcome(self, past: bool = False) -> str:
        """Its number, its own words and how it came out, without a full stop."""
        opening = f"Hypothesis {self.row.hypothesis} ({self.as_given}) {'was' if past else 'is'}"
        if self.test is None:
            return f"{opening} not tested: {self.row.reason}"
        claim = in_sentence(self.test.claim(past))
        if self.test.is_finding:
            return f"{opening} supported: {claim}"
        if self.row.outcome == "opposite":
            return (
                f"{opening} not supported, as the effect {'ran' if past else 'runs'} the other way"
            )
        return f"{opening} not supported"

    @property
    def power(self) -> list[str]:
        """For one that is not supported, the effect that its test could have found."""
        if self.test is None or self.test.is_finding:
            return []
        return detectable(self.test.test.to_frame().T)

    def state_choice(self) -> Iterator[str]:
        row = self.row
        if self.test and pd.notna(row.resemblance):
            yield (
                f"The measure was {in_sentence(self.test.measure.label)}, whose state was chosen "
                "blind to the tested variable as most like the named network "
                f"(r = {decimals(row.resemblance)}; next best {decimals(row.next_resemblance)})."
            )


def hypotheses_of(findings: Findings) -> list[Hypothesis]:
    tests = {
        (contrast.contrast, each.test.family, each.test.feature): each
        for contrast in findings.contrasts
        for each in findings.primary(contrast)
    }
    return [
        Hypothesis(row, tests.get((row.contrast, row.family, row.feature)))
        for row in findings.hypotheses.itertuples()
    ]
