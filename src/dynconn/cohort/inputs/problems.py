"""Many faults of one kind as one message."""

import re
from collections.abc import Iterable

from dynconn.errors import InputError, listing

ROW = re.compile(r"(.*?), row (\d+)")
#: Up to this many problems of one kind are shown in full.
SHOWN = 2


def raise_any(problems: Iterable[str]) -> None:
    """Raise the problems, if any. Those that share a remedy become the first one and a count."""
    kinds: dict[tuple[str | None, str], list[str]] = {}
    for problem in dict.fromkeys(problems):
        place = ROW.match(problem)
        kinds.setdefault((place and place[1], problem.rpartition(". ")[2]), []).append(problem)
    messages = []
    for alike in kinds.values():
        if len(alike) <= SHOWN:
            messages += alike
            continue
        rows = [place[2] for place in map(ROW.match, alike) if place]
        count = f"in {len(alike)} rows: {listing(rows)}" if rows else f"{len(alike)} times"
        messages.append(f"{alike[0]} This fault occurs {count}.")
    if messages:
        raise InputError(*messages) from None
