"""The one error that users are meant to read, and the phrases that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

#: How alike two names must be, from 0 to 1, for one to be suggested for the other.
NEAR_MISS = 0.75


class InputError(ValueError):
    """Input that cannot be used. Each problem names its file or setting, and the remedy."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


REFUSAL_MARK = "dynconn cannot go on:"
#: The last line in the log of a job that got the signal to end.
TERMINATED = "The job was told to stop."


def refusal(error: InputError) -> str:
    """The error as a terminal or a log shows it."""
    return "\n".join([REFUSAL_MARK, *(f"  - {problem}" for problem in error.problems)])


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names for a message, cut short when there are many."""
    every = [name[:60] for name in names]
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def did_you_mean(name: str, known: Iterable[str], likeness: float = NEAR_MISS) -> str:
    """The question that names the nearest known name, in any case. Empty unless one is near."""
    spelled = {each.casefold(): each for each in known}
    near = get_close_matches(name.casefold(), spelled, 1, likeness)
    return f"Did you mean `{spelled[near[0]]}`?" if near else ""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: a near miss, or else the names to choose from."""
    known = list(dict.fromkeys(known))
    return did_you_mean(name, known) or f"Choose from {listing(known)}."
