"""The blocks from which an analysis builds its part of the report.

An analysis declares any of these functions of a ``Study``:

- ``section``: the blocks of its part of the page.
- ``methods_text`` and ``results_text``: the sentences of its paragraphs for a paper.
- ``findings``: a sentence or two for the top of the page and for the terminal.

Text is shown as it is, never as markup, so it may hold a user's names. Only what ``cite``,
``code``, ``see_figure`` and ``link`` return is set apart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# Unicode keeps these for a program's internal use, so they are in nobody's text.
CITE, CODE, FIGURE, LINK, END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"


def cite(*keys: str) -> str:
    """A citation such as "(Du and Fan, 2013)", which also puts the works among the references.

    The keys are those of ``report/references.yaml``, or of a ``references.yaml`` in the
    analysis's own folder.
    """
    return f"{CITE}{' '.join(keys)}{END}"


def code(text: str) -> str:
    """The name of a setting, column or file."""
    return f"{CODE}{text}{END}"


def see_figure(name: str) -> str:
    """Such as " (Figure 3)", with its leading space; nothing if the figure is not on the page."""
    return f"{FIGURE}{name}{END}"


def link(section: str, text: str) -> str:
    """A link to a section of the page, or to an analysis's by its name."""
    return f"{LINK}{section} {text}{END}"


class Block:
    """A part of the page. Each kind has a macro of its name in ``report/templates``."""


@dataclass(frozen=True)
class Heading(Block):
    text: str
    anchor: str = ""
    """The name by which ``link`` finds it."""


@dataclass(frozen=True)
class Paragraph(Block):
    text: str


@dataclass(frozen=True)
class Bullets(Block):
    items: Sequence[str]
    anchors: Sequence[str] = ()
    """For each item, the name by which ``link`` finds it."""
    style: str = ""
    """`answers` sets the report's main answer apart."""


@dataclass(frozen=True)
class Notice(Block):
    """A warning. One that is ``beside_findings`` is repeated at the top of the page.

    For that, and to qualify findings, it must not be inside ``Folded``.
    """

    text: str
    beside_findings: bool = False
    qualifies: Sequence[str] = ()
    """Features of the analysis, or ``*`` for all. A finding on one of them repeats the text, on
    the page and in the results for the paper."""
    remedy: str = ""
    """What to change. It follows the text on the page, and never goes into the paper."""


@dataclass(frozen=True)
class Figure(Block):
    """A figure with its number, caption and downloads. It is left out if it was not drawn."""

    name: str


@dataclass(frozen=True, eq=False)
class Table(Block):
    """A table to search, sort and download. It is left out if its source was not written."""

    title: str
    source: str | None
    """The result table that the rows come from, such as ``statistics/tests``, if any."""
    rows: "pd.DataFrame | None" = None
    """What to show. Default: all of the source."""
    columns: Sequence[str] | Mapping[str, str] | None = None
    """The columns to show, or each one's heading. Default: all. Empty ones are left out, and a
    pair such as ``effect_low`` and ``effect_high`` becomes one interval."""


@dataclass(frozen=True)
class Folded(Block):
    """Blocks that stay closed until the reader opens them, or prints the page."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Card(Block):
    """A finding, marked with the verdict of its surrogate check."""

    claim: str
    verdict: str
    tone: str
    """`beyond` (green), `explained`, `doubt` or `plain`."""
    meaning: str
    evidence: Mapping[str, str]
    """Each line by its label. Empty ones are left out."""
    anchor: str = ""


@dataclass(frozen=True)
class Flow(Block):
    """Stages from top to bottom, each with what leaves on the way to it."""

    stages: Sequence[tuple[Sequence[str], str]]


@dataclass(frozen=True)
class Manuscript(Block):
    """Paragraphs to copy into a paper."""

    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Verbatim(Block):
    text: str


@dataclass(frozen=True)
class References(Block):
    """The works that the page has cited up to here."""
