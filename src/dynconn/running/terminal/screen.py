"""Printing users' text as it is, whatever it holds."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

#: A heading and its lines.
Row = tuple[str, Sequence[str]]


def new_console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(console: Console, text: str, style: str = "") -> None:
    """A line that is never broken, so that a path in it can be copied or searched for."""
    console.print(Text(_printable(console, text), style), soft_wrap=True)


def say_rows(console: Console, rows: Iterable[Row]) -> None:
    """Headings with their lines beside them. A log gets exactly one line for each."""
    rows = [(heading, lines) for heading, lines in rows if lines]
    width = max((len(heading) for heading, _ in rows), default=0) + 2
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for heading, lines in rows:
        for place, line in enumerate(lines):
            shown, text = "" if place else heading, " ".join(line.split())
            if console.is_terminal:
                table.add_row(shown, Text(_printable(console, text)))
            else:
                say(console, f"{shown:{width}}{text}")
    if console.is_terminal:
        console.print(table)


def at_most(lines: Sequence[str], count: int, where: str) -> list[str]:
    """The first lines, and one that says where to find the rest."""
    if len(lines) <= count:
        return list(lines)
    return [*lines[: count - 1], f"and {len(lines) - count + 1:,} more, in {where}"]


def _printable(console: Console, text: str) -> str:
    """Without control characters, by which a name in a sheet could steer the terminal."""
    text = "".join(each if each.isprintable() or each == "\n" else " " for each in text)
    return text.encode(console.encoding, "replace").decode(console.encoding)
