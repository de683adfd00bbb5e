"""Numbers that stand for "no answer", where the settings do not list them."""

import re
from collections import Counter
from itertools import pairwise

from dynconn.cohort.inputs.values import to_number

#: These are codes in a column of any kind, if they lie far from its other numbers.
#: The last two forms are the extremes of a number type, as which statistics packages store a gap.
LARGE_CODE = re.compile(
    r"[-−]99|[-−]?((9{3,}|8{3,}|7{3,})([.,]0*)?|214748364[78]|[0-9.,]+[eE]\+?(38|30[78]))"
)
#: These are codes only in a column of scores.
SMALL_CODE = re.compile(r"([-−][1-9][0-9]*|9|77|88|9[789]|99[78])([.,]0*)?")
#: What UK Biobank and other surveys use. A score that falls below zero would reach -2 as well.
USUAL_NEGATIVE_CODES = {-1, -3, -4, -7, -8, -9}
MAX_NEGATIVE_CODES = 4
#: Headings of scores that may well fall below zero.
DIFFERENCE = re.compile(r"change|diff(?!ic)|delta|improve|gain|slope|zscore|[δΔ]")


def large_codes(cells: list[str]) -> set[str]:
    """The cells such as -999 that lie far from all other numbers, or are the only negatives."""
    codes, others = _split(cells, LARGE_CODE)
    low, high = min(others, default=0), max(others, default=0)
    return {
        cell
        for cell, code in codes.items()
        if code < 0 <= low or not low - (high - low) <= code <= high + (high - low)
    }


def small_codes(cells: list[str]) -> set[str]:
    """The cells such as -3 or 99 that lie apart from the scale of the other scores."""
    codes, scores = _split(cells, SMALL_CODE)
    if len(set(scores)) < 2:
        return set()
    low, high = min(scores), max(scores)
    above = {cell for cell, code in codes.items() if code > high}
    found = above if all(codes[cell] > high + 2 * (high - low) for cell in above) else set()
    negatives = Counter(codes[cell] for cell in cells if codes.get(cell, 0) < 0)
    if negatives and low >= 0 and _stand_apart(negatives, scores):
        found |= {cell for cell, code in codes.items() if code < 0}
    return found


def _stand_apart(negatives: Counter[float], scores: list[float]) -> bool:
    """Whether the negative numbers lie beyond a gap, or look more like codes than like scores."""
    if len(negatives) > MAX_NEGATIVE_CODES:
        return False
    are_usual = negatives.keys() <= USUAL_NEGATIVE_CODES
    if _widest_gap([*negatives, min(scores)]) >= (2 if are_usual else 4) * _widest_gap(scores):
        return True
    is_continuous = 2 * sum(score % 1 > 0 for score in scores) > len(scores)
    # Contrasts such as -1, 0 and 1 repeat too, but reach as far above zero as below.
    is_repeated = negatives.total() > len(negatives) and max(scores) != -min(negatives)
    return are_usual and (is_continuous or is_repeated)


def _widest_gap(numbers: list[float]) -> float:
    return max(above - below for below, above in pairwise(sorted(set(numbers))))


def _split(cells: list[str], form: re.Pattern[str]) -> tuple[dict[str, float], list[float]]:
    """The value of each cell that has the form of a code, and the other cells' numbers."""
    codes = {cell: to_number(cell) or 0 for cell in set(cells) if form.fullmatch(cell)}
    others = (to_number(cell) for cell in cells if codes and cell not in codes)
    return codes, [number for number in others if number is not None]
