"""What a cell means, however it was typed."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

#: With what SPSS and MATLAB write, Excel's #N/A in other languages, and the .a to .z of Stata.
MISSING = frozenset({
    "", "n/a", "na", "n.a.", "nan", "-nan", "null", "<na>", "-", "–", ".", "._", "\\n",
    "#null!", "<undefined>", "<missing>", "#n/a", "#nv", "#n/d", "#n/b",
    *(f".{letter}" for letter in ascii_lowercase),
})  # fmt: skip
#: What a spreadsheet shows for a formula that failed, or a column that is too narrow.
ERROR_VALUE = re.compile(r"#[¡¿]?[^\W\d_]+(/0)?[!?]|#{3,}|Err: ?[0-9]{3}")
NUMBER = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
#: A quantity that is no plain number: 1 000, 45%, <5.
QUANTITY = re.compile(r"[<>≤≥~$€£]?\s?[-+−]?[0-9][0-9\s.,']*%?")
UNIT = re.compile(r"\s*(\(.*\)|\[.*\])$")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def to_number(cell: str) -> float | None:
    """A finite number with a decimal point or comma, or None."""
    if not NUMBER.fullmatch(cell):
        return None
    number = float(cell.replace(",", ".").replace("−", "-"))
    return number if math.isfinite(number) else None


def to_index(cell: str) -> int | None:
    number = to_number(cell)
    return int(number) if number is not None and number >= 0 and number.is_integer() else None


def unpadded(label: str) -> str:
    """An identifier as a spreadsheet would leave it: 0051038 and 51038.0 are 51038."""
    digits = label.removesuffix(".0")
    return digits.lstrip("0") or "0" if digits.isdigit() else label


def in_usual_spelling(cells: list[str | None]) -> list[str | None]:
    """Each cell in the most frequent of the spellings that mean the same."""
    spelling: dict[str | float, str] = {}
    counts = Counter(filter(None, cells))
    for cell in sorted(counts, key=lambda cell: (-counts[cell], len(cell), cell)):
        spelling.setdefault(category_key(cell), " ".join(cell.split()))
    return [cell and spelling[category_key(cell)] for cell in cells]


def looks_numeric(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or QUANTITY.fullmatch(cell))


def doubtful_comma(cells: Iterable[str]) -> str | None:
    """A cell such as 1,234, unless other numbers show that commas are decimal here."""
    with_comma = [cell for cell in cells if "," in cell]
    if with_comma and all(THOUSANDS.fullmatch(cell) for cell in with_comma):
        return with_comma[0]
    return None


def doubtful_point(cells: Iterable[str]) -> str | None:
    """A cell such as 1.234, which is doubtful in a table that has decimal commas."""
    doubtful = doubtful_comma(cell.replace(".", ",") for cell in cells if "." in cell)
    return doubtful and doubtful.replace(",", ".")


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """The same for ``mean_fd``, ``Mean FD`` and ``meanFD``."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", heading).casefold())


def without_unit(heading: str) -> str:
    """``Age (years)`` becomes ``Age``."""
    return UNIT.sub("", heading[:200])


def without_hash(heading: str) -> str:
    """XCP-D can end each heading with the hash of its settings."""
    return heading.partition("_hash-")[0]


@lru_cache(maxsize=4096)
def category_key(cell: str) -> str | float:
    """The same for ``Control`` and ``control``, and for ``1`` and ``1.0``."""
    number = to_number(cell)
    if number is not None:
        return number
    visible = "".join(c for c in cell if unicodedata.category(c) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split()).rstrip(".")
