"""The one look that all figures share, at the widths that journals print."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from dynconn.core.look import FONT as FONT
from dynconn.core.look import GREY as GREY
from dynconn.core.look import PALE as PALE
from dynconn.core.look import PALETTE as PALETTE
from dynconn.core.look import SMALL_FONT as SMALL_FONT
from dynconn.core.look import styled as styled

BLUE, VERMILION, GREEN, _, ORANGE = PALETTE[:5]
DIVERGING, SEQUENTIAL = "RdBu_r", "viridis_r"

#: In inches: two columns of a journal's page (183 mm), and one (89 mm).
WIDTH, HALF_WIDTH = 7.2, 3.5
#: What a page leaves a figure beside its key and its caption.
PAGE_HEIGHT = 8.4
#: About how many characters of ordinary text fit in an inch.
CHARACTERS_PER_INCH = 17


@dataclass(frozen=True, eq=False)
class Description:
    """What a figure says about itself."""

    table: pd.DataFrame
    caption: str


_descriptions: WeakKeyDictionary[Figure, Description] = WeakKeyDictionary()


def described(figure: Figure, table: pd.DataFrame, *sentences: str) -> Figure:
    """The figure, now carrying the table of what it plots and its caption.

    The first sentence is the title. Empty sentences are skipped, so that the caption can
    follow what was drawn: ``"Bands are 95% intervals." if has_bands else ""``. When a table with
    the column ``scan`` is saved, it gains each scan's group and covariates.
    """
    _descriptions[figure] = Description(table, " ".join(filter(None, sentences)))
    return figure


def description_of(figure: Figure) -> Description:
    """A figure that was never ``described`` has no caption and an empty table."""
    return _descriptions.get(figure) or Description(pd.DataFrame(columns=["value"]), "")


def new_figure(
    rows: int = 1, columns: int = 1, height: float = 2.2, width: float = WIDTH, **shared: Any
) -> tuple[Figure, Any]:
    """A figure and its rows × columns array of axes; ``height`` is of one row, in inches."""
    figure = Figure(figsize=(width, rows * height), layout="constrained")
    axes = figure.subplots(rows, columns, squeeze=False, **shared)
    # Small type leaves room for more ticks than a reader needs, and each is slow to lay out.
    for ax in axes.flat:
        ax.locator_params(nbins=5, min_n_ticks=3)
    return figure, axes


def panels(count: int, columns: int = 4, height: float = 1.8) -> tuple[Figure, list[Axes]]:
    """A figure with ``count`` panels, in as many rows as they need."""
    columns = min(count, columns)
    width = WIDTH if columns > 1 else HALF_WIDTH
    figure, axes = new_figure(math.ceil(count / columns), columns, height, width)
    for spare in axes.flat[count:]:
        spare.remove()
    return figure, list(axes.flat[:count])


def add_axes(figure: Figure, left: float, low: float, width: float, height: float) -> Axes:
    """A panel whose place and size are given in inches."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, low / up, width / across, height / up))


def notice(text: str) -> Figure:
    """A sentence in place of a figure that has nothing to show."""
    figure = Figure(figsize=(WIDTH, 0.5), label=text)
    figure.text(0.5, 0.5, wrap(text, 110, lines=3), ha="center", va="center", color=GREY)
    return described(figure, pd.DataFrame({"notice": [text]}), text)


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour of its own for each name."""
    names = list(dict.fromkeys(names))
    if len(names) <= len(PALETTE):
        return dict(zip(names, PALETTE, strict=False))
    import seaborn  # Slow to import, and needed only here.

    return dict(zip(names, map(to_hex, seaborn.husl_palette(len(names), l=0.6)), strict=True))


def shorten(text: str, width: int) -> str:
    """At most ``width`` characters. The middle goes, as names often differ only at their ends."""
    text = " ".join(str(text).split())
    if len(text) <= width:
        return text
    words, head, tail = text.split(" "), "", ""
    # Whole words are kept from both ends in turn, unless the last is too long by itself.
    for first, last in zip(words, reversed(words), strict=True):
        if len(head) + len(tail) + len(last) >= width:
            break
        tail = f"{last} {tail}"
        if len(head) + len(tail) + len(first) > width:
            break
        head = f"{head} {first}"
    # A name such as "Temporal_Pole_Sup_L 182" is better cut than left without its first word.
    is_phrase = len(words) > 2 and words[0].isalpha()
    if not tail or not (head or is_phrase):
        kept = (width - 1) // 2
        head, tail = text[: width - 1 - kept], text[len(text) - kept :]
    return f"{head.strip()}…{tail.strip()}"


def wrap(text: str, width: int = 24, lines: int = 2) -> str:
    """A name in at most ``lines`` lines of ``width`` characters, so that it cannot crush a plot."""
    text = str(text)
    if not text.isascii() and any("\u2e80" <= character <= "\ud7a3" for character in text):
        width = max(width * 3 // 5, 2)  # Chinese, Japanese and Korean characters are wide.
    if max(map(len, text.split()), default=0) > width and lines > 1:
        text = text.replace("_", "_ ")  # A name such as "Temporal_Pole_Sup_L" may break there.
    # A word that is a little too long for a line is better left whole.
    longest = max(map(len, text.split()), default=0)
    parts = textwrap.wrap(text, width, break_long_words=longest > 1.25 * width)
    if len(parts) > lines:
        parts[lines - 1 :] = [shorten(" ".join(parts[lines - 1 :]).replace("_ ", "_"), width)]
    return "\n".join(parts).replace("_ ", "_")


def legend(figure: Figure, entries: Mapping[str, str | Artist]) -> None:
    """A key above the figure, which grows to hold it. An entry is a colour or an artist."""
    if not entries:
        return
    room = int(figure.get_figwidth() * CHARACTERS_PER_INCH)
    labels = [wrap(label, min(50, room - 8)) for label in entries]
    handles = [Patch(color=each) if isinstance(each, str) else each for each in entries.values()]
    longest = max(len(line) for label in labels for line in label.split("\n"))
    fit_one_row = sum(len(label) + 6 for label in labels) <= room
    columns = len(labels) if fit_one_row else max(1, room // (longest + 6))
    lines = math.ceil(len(labels) / columns) * (1 + any("\n" in label for label in labels))
    figure.set_figheight(figure.get_figheight() + 0.14 * lines)
    spacing = {"handlelength": 1.4, "handletextpad": 0.5, "columnspacing": 1.4}
    figure.legend(handles, labels, loc="outside upper center", ncols=columns, **spacing)


def footnote(figure: Figure, text: str) -> None:
    """A remark under the figure, such as what it leaves out. Empty text adds nothing."""
    if text:
        wrapped = wrap(text, int(figure.get_figwidth() * CHARACTERS_PER_INCH), lines=4)
        figure.set_figheight(figure.get_figheight() + 0.12 * (1 + wrapped.count("\n")))
        figure.supxlabel(wrapped, color=GREY, fontsize=FONT - 1)


def letter(axes: Iterable[Axes]) -> None:
    """Mark the panels a, b, c and so on, for the caption to refer to."""
    for ax, mark in zip(axes, ascii_lowercase, strict=False):
        where: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
        ax.annotate(mark, (0, 1), (-12, 4), fontsize=FONT + 2, ha="right", va="baseline", **where)
