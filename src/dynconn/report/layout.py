"""Lays blocks out on the page: numbers the figures, and notes which files they need."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO

from PIL import Image

from dynconn.core.blocks import Block, Figure, Folded, Paragraph, Table, code
from dynconn.core.formatting import capital
from dynconn.core.study import Study
from dynconn.report.names import Names
from dynconn.report.tables import show_table

# A figure is shown at half as large again as in print, where its type has 7 points.
PIXELS_PER_INCH = 140


@dataclass(frozen=True)
class ShownFigure(Block):
    name: str
    number: int
    title: str
    caption: str
    width: int
    height: int
    files: list[str]


class Layout:
    def __init__(self, study: Study, names: Names) -> None:
        self.study, self._names = study, names
        self.figure_numbers: dict[str, int] = {}
        self._placed: set[str] = set()
        self.files: list[str] = []
        """The tables and PDFs behind all that has been placed."""

    def place(self, blocks: Iterable[Block]) -> list[Block]:
        """The blocks that have something to show. Call it in the order of the page."""
        return [shown for block in blocks if (shown := self._show(block))]

    def _show(self, block: Block) -> Block | None:
        if isinstance(block, Figure):
            return self._figure(block)
        if isinstance(block, Folded):
            inside = self.place(block.blocks)
            return Folded(block.title, inside) if inside else None
        if not isinstance(block, Table):
            return block
        if table := show_table(self.study, self._names, block):
            self.files += [table.file] if table.file else []
        return table

    def _figure(self, figure: Figure) -> Block | None:
        name = figure.name
        if name in self._placed or not self.study.size(f"figures/{name}.png"):
            return None
        self._placed.add(name)
        png = self.study.file(f"figures/{name}.png")
        image = Image.open(BytesIO(png))
        # A figure with nothing to show carries the reason as its comment.
        if reason := image.info.get("Comment"):
            return Paragraph(reason)
        caption = self.study.metadata(f"figures/{name}")["caption"]
        caption = re.sub("``(.+?)``", lambda found: code(found[1]), caption)
        title, _, rest = (caption or capital(name.replace("_", " "))).partition(". ")
        files = [f"figures/{name}.pdf", *[f"figures/{name}.tsv"] * bool(caption)]
        width, height = (round(n * PIXELS_PER_INCH / image.info["dpi"][0]) for n in image.size)
        number = self.figure_numbers[name] = len(self.figure_numbers) + 1
        self.files += files
        return ShownFigure(name, number, title.rstrip("."), rest, width, height, files)
