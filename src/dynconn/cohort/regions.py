"""The cohort's regions: lining scans up on them, naming them, and dropping the dead."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from dynconn.cohort.inputs.labels import Label
from dynconn.cohort.naming import match_labels, own_labels
from dynconn.cohort.survey import Survey
from dynconn.core.scans.alignment import ABSENT, are_positions, positions
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError, listing
from dynconn.numerics.arrays import Bools

MIN_REGIONS = 3
RANGE = re.compile(r"([0-9]{1,9}) ?[-–] ?([0-9]{1,9})")


def cohort_columns(surveys: Collection[Survey], labels: Sequence[Label] = ()) -> list[str]:
    """The column names that most scans share; numbers from 1 where the files give none."""
    width = Counter(survey.width for survey in surveys).most_common(1)[0][0]
    named = Counter(tuple(s.names) for s in surveys if s.names and s.width == width)
    if not named:
        # An empty last cell in each row was a region, if the labels or other scans have one more.
        if all(s.ends_blank for s in surveys if s.width == width):
            width += width + 1 in (len(labels), *(s.width for s in surveys if not s.ends_blank))
        return [str(number + 1) for number in range(width)]
    usual = list(named.most_common(1)[0][0])
    # A pipeline may leave out a region that vanished, even in most scans.
    wider = (s.names for s in surveys if s.names and s.width > width)
    fuller = [names for names in wider if set(names) > set(usual)]
    return usual if are_positions(usual) else max([usual, *fuller], key=len)


def line_up(
    surveys: Mapping[str, Survey], columns: list[str], last_wanted: int | None = None
) -> dict[str, list[int] | str]:
    """Where each scan keeps the cohort's columns, or the reason why it does not fit.

    ``last_wanted`` is the last place that ``regions.keep`` asks for, if it is set.
    """
    # If a complete scan's rows end in a spare delimiter, so may the others': that is no region.
    has_spare_delimiter = any(s.ends_blank and s.width == len(columns) for s in surveys.values())

    @cache
    def locate(width: int, names: tuple[str, ...], ends_blank: bool) -> list[int] | str:
        header = Survey(width=width, names=list(names) or None, ends_blank=ends_blank)
        if last_wanted is not None and _differs_by_an_atlas(header, columns, last_wanted):
            return [at if at < width else ABSENT for at in range(len(columns))]
        return locate_columns(header, columns)

    return {
        name: locate(s.width, tuple(s.names or ()), s.ends_blank and not has_spare_delimiter)
        for name, s in surveys.items()
    }


def _differs_by_an_atlas(survey: Survey, columns: list[str], last_wanted: int) -> bool:
    """Files may hold several atlases side by side, and some lack the last.

    A file that is only a region or two short may have lost them anywhere, and does not count.
    """
    is_by_place = survey.names is None or (
        are_positions(survey.names) and all(map(str.__eq__, survey.names, columns))
    )
    differs = abs(survey.width - len(columns)) >= MIN_REGIONS
    return is_by_place and differs and last_wanted < survey.width


def locate_columns(survey: Survey, columns: list[str]) -> list[int] | str:
    other_width = f"it has {survey.width} regions where the cohort has {len(columns)}"
    if survey.names is None:
        if survey.ends_blank and survey.width + 1 == len(columns):
            return [*range(survey.width), ABSENT]
        return list(range(survey.width)) if survey.width == len(columns) else other_width
    # Numbers that only count the columns do not say which region is missing.
    if survey.width != len(columns) and are_positions(survey.names):
        return other_width
    found = positions(columns, survey.names)
    if foreign := set(range(survey.width)) - set(found):
        return f"it has regions that the other scans lack, such as {survey.names[min(foreign)]}"
    return found


def choose_regions(
    columns: list[str], labels: Sequence[Label], settings: Settings
) -> tuple[list[Label], dict[int, str]]:
    """Each column's label, and by place the columns that are not wanted, with the reason.

    A region named `scan` gets its number too, since result tables have a column of that name.
    """
    listed, wanted = match_labels(columns, labels, settings.images.labels), settings.regions
    regions = [label or own for label, own in zip(listed, own_labels(columns), strict=True)]
    regions = [replace(r, name=f"scan {r.index}") if r.name == "scan" else r for r in regions]
    left_out = {at: "not in the table of labels" for at, label in enumerate(listed) if not label}
    if wanted.keep is not None:
        others = set(range(len(columns))) - _named(wanted.keep, "keep", columns, regions)
        left_out |= dict.fromkeys(others, "not in `regions.keep`")
    left_out |= dict.fromkeys(_named(wanted.drop, "drop", columns, regions), "in `regions.drop`")
    if left_out and (left := len(columns) - len(left_out)) < MIN_REGIONS:
        raise InputError(
            f"`regions` and `images.labels` leave {left} of {len(columns)} regions. "
            f"Keep at least {MIN_REGIONS}."
        )
    return regions, dict(sorted(left_out.items()))


def _named(
    entries: list[int | str], setting: str, columns: list[str], regions: list[Label]
) -> set[int]:
    """The places of the regions that a list of names, domains, numbers and ranges means."""
    places = set()
    for entry in entries:
        pattern = re.compile(re.escape(str(entry)).replace(r"\*", ".*"), re.IGNORECASE)
        found = {
            at
            for at, (column, region) in enumerate(zip(columns, regions, strict=True))
            if isinstance(entry, str)
            and any(map(pattern.fullmatch, (column, region.name, region.domain or column)))
        }
        if not found and (
            ends := RANGE.fullmatch(str(entry)) or RANGE.fullmatch(f"{entry}-{entry}")
        ):
            found = {at for at, r in enumerate(regions) if int(ends[1]) <= r.index <= int(ends[2])}
        if not found:
            known = listing(f"{region.name} ({region.index})" for region in regions)
            domains = listing(dict.fromkeys(r.domain for r in regions if r.domain), 30)
            raise InputError(
                f"`regions.{setting}` names {entry}, which is none of: {known}."
                + f" The domains are: {domains}." * bool(domains)
            )
        places |= found
    return places


def drop_dead(dead: Bools) -> tuple[list[int], list[int]]:
    """Drop the scan or region with the highest share of dead cells until none is left.

    ``dead`` is scans × regions. Returns the dropped scans and regions. On a tie the scan goes.
    """
    dead = dead.copy()
    by_scan, by_region = dead.sum(axis=1), dead.sum(axis=0)
    scans, regions = list[int](), list[int]()
    while by_scan.any():
        scan, region = int(np.argmax(by_scan)), int(np.argmax(by_region))
        scans_left, regions_left = dead.shape[0] - len(scans), dead.shape[1] - len(regions)
        if by_scan[scan] * scans_left >= by_region[region] * regions_left:
            scans.append(scan)
            by_region -= dead[scan]
            by_scan[scan], dead[scan] = 0, False
        else:
            regions.append(region)
            by_scan -= dead[:, region]
            by_region[region], dead[:, region] = 0, False
    return scans, regions
