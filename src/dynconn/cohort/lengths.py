"""How many windows each method gets from a scan, and whether that is too few or too many."""

from collections.abc import Mapping
from dataclasses import dataclass

from dynconn.core.contract import Size, Windowing
from dynconn.core.scans.loading import window_length, window_starts_in
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools

MIN_WINDOW_FRAMES = 3


@dataclass(frozen=True, slots=True)
class Windows:
    """One method's usable windows in one scan."""

    length: int
    count: int
    frames: int
    """How much of the scan the method reads."""


def scan_windows(
    present: Bools, tr: float, windowings: Mapping[str, Windowing], coverage: float
) -> dict[str, Windows]:
    def windows(each: Windowing) -> Windows:
        length = window_length(each, tr)
        # Unusable windows count toward the limit, or a censored scan would be read for longer.
        read = present[: each.most and (each.most - 1) * each.step + length]
        return Windows(length, len(window_starts_in(read, length, each.step, coverage)), len(read))

    return {method: windows(each) for method, each in windowings.items()}


def too_short(windows: Mapping[str, Windows], windowings: Mapping[str, Windowing]) -> str | None:
    """Why a scan has too little data for these methods."""
    for method, found in windows.items():
        needs = windowings[method]
        if needs.seconds and found.length < MIN_WINDOW_FRAMES:
            return f"`{needs.setting}` is under {MIN_WINDOW_FRAMES} frames at this scan's TR"
        if found.count < needs.fewest:
            what = f"windows of {found.length} frames (`{needs.setting}`)"
            return (
                f"too short: its {found.frames} frames give {found.count} usable "
                f"{what if needs.setting else f'frames for `{method}`'}, "
                f"and {needs.fewest} are needed"
            )
    return None


def refuse_beyond_limits(
    scans: Mapping[str, Mapping[str, Windows]], regions: int, settings: Settings
) -> None:
    for analysis in map(settings.analysis, dict.fromkeys([*settings.methods, *settings.analyses])):
        if (method := analysis.builds_on or analysis.name) in settings.methods:
            count, name = max((found[method].count, name) for name, found in scans.items())
            if refusal := analysis.limit(settings, Size(regions, count, name)):
                raise InputError(refusal)
