"""Numbers and lists as the report words them."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import pandas as pd

from dynconn.core import SIGNIFICANT

MINUS = "−"


def number(value: Any, digits: int = 3) -> str:
    """A number to so many significant digits; anything else as it is."""
    if pd.isna(value):
        return "n/a"
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    # Rounded first, since 999.7 would otherwise read 1e+03.
    rounded = f"{float(value) + 0.0:.{digits}g}"
    if isinstance(value, Integral) or abs(float(rounded)) >= 10**digits:
        rounded = f"{float(value):,.0f}"
    return rounded.replace("-", MINUS)


def decimals(value: float, places: int = 2) -> str:
    """A number with so many decimal places, as is usual for t, d and r."""
    return "n/a" if pd.isna(value) else f"{value:z.{places}f}".replace("-", MINUS)


def mean_and_sd(mean: float, sd: float) -> tuple[str, str]:
    """Both to the same decimal place, which shows three digits of the mean and two of the SD."""
    if not sd > 0:
        return number(mean), number(sd)
    first_digits = [math.floor(math.log10(size)) for size in (max(abs(mean), sd), sd)]
    places = max(2 - first_digits[0], 1 - first_digits[1], 0)
    return decimals(mean, places), decimals(sd, places)


def percent(share: float) -> str:
    """0.283 as 28%."""
    return "n/a" if pd.isna(share) else f"{decimals(100 * share, 0)}%"


def p_value(value: float) -> str:
    """Two digits, or more where rounding would carry it onto the threshold."""
    return number(value, 4 if float(f"{value:.2g}") == SIGNIFICANT else 2)


def probability(name: str, value: float) -> str:
    """Such as "p = 0.012" or "q < 0.001"."""
    return f"{name} < 0.001" if value < 0.001 else f"{name} = {p_value(value)}"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 scan" or "1,200 scans"."""
    return f"{number(int(amount))} {noun if amount == 1 else plural or noun + 's'}"


def listed(items: Iterable[Any], last: str = "and") -> str:
    """Such as "site, age and sex"."""
    *others, final = [str(item) for item in items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def first_few(items: Sequence[Any], most: int) -> str:
    """Such as "site, age and 3 more"."""
    return listed([*items[:most], f"{len(items) - most:,} more"] if len(items) > most else items)


def capital(text: str) -> str:
    """The text as the start of a sentence."""
    return text[:1].upper() + text[1:]


def in_sentence(label: str) -> str:
    """A label inside a sentence: "Density" loses its capital, and "SD of energy" does not."""
    first_word = label.partition(" ")[0]
    return label[0].lower() + label[1:] if first_word[1:].islower() else label


def span(values: pd.Series, between: str = "–") -> str:
    """The least and the greatest, such as "3–118", or one number if they read the same."""
    return between.join(dict.fromkeys([number(values.min()), number(values.max())]))


def interval(low: float, high: float) -> str:
    return "n/a" if pd.isna(low) or pd.isna(high) else f"{number(low)} to {number(high)}"


def with_unit(text: str, unit: str) -> str:
    """Such as "12%", "3.1 s" or, for a share of windows, "0.25 of windows"."""
    return text + unit if unit in ("", "%") else f"{text} {unit.removeprefix('share ')}"
