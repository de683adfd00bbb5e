"""What the analyses themselves write for the report."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from dynconn.core.anatomy import States
from dynconn.core.blocks import Block, Notice
from dynconn.core.contract import Analysis
from dynconn.core.study import Study
from dynconn.report.ends import tied_states

Part = TypeVar("Part")


class Written:
    def __init__(self, study: Study, analysis: Analysis) -> None:
        self.study, self.analysis = study, analysis

    def ask(self, write: Callable[[Study], Iterable[Part]] | None) -> list[Part]:
        """What one of its functions writes, such as ``results_text``, if it has that one."""
        return list(write(self.study)) if write else []

    @cached_property
    def section(self) -> list[Block]:
        tied = tied_states(self.states) if self.states else ()
        return [*tied, *self.ask(self.analysis.section)]

    @cached_property
    def states(self) -> States | None:
        anatomy = self.analysis.anatomy
        return anatomy(self.study) if anatomy else None

    @property
    def notices(self) -> list[Notice]:
        return [block for block in self.section if isinstance(block, Notice)]

    def caveats(self, feature: str | None = None) -> list[str]:
        """What a finding on one of its features has to add, or one on all of them together."""
        return [
            each.text
            for each in self.notices
            if each.qualifies and (feature is None or {feature, "*"} & {*each.qualifies})
        ]

    @cached_property
    def state_descriptions(self) -> dict[str, str]:
        """Each state's sentence, by the anchor at which it stands on the page."""
        sentences = self.states.describe() if self.states else []
        return {f"{self.analysis.name}-state-{n}": text for n, text in enumerate(sentences, 1)}

    def states_in(self, label: str) -> list[str]:
        """The anchors of the states that a measure's label names, such as "HMM state 1 to 3"."""
        if not self.states:
            return []
        names = rf"(?:{re.escape(self.states.name)}|\bstates)"
        found = re.search(rf"{names} (\d+)(?: (?:to|and) (\d+))?", label, re.IGNORECASE)
        anchors = [f"{self.analysis.name}-state-{n}" for n in found.groups()] if found else []
        return [each for each in dict.fromkeys(anchors) if each in self.state_descriptions]
