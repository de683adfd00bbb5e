"""Decides which scans and regions are analysed, and gives the reason for each that is not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dynconn.cohort.copies import find_copies
from dynconn.cohort.inputs.labels import Label
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.lengths import Windows, refuse_beyond_limits, scan_windows, too_short
from dynconn.cohort.matching import Levels, borrowed_gaps, common_length, levels_of, without_frames
from dynconn.cohort.regions import choose_regions, cohort_columns, drop_dead, line_up
from dynconn.cohort.survey import Survey
from dynconn.cohort.tables import region_table, roster_table, scan_table, sheet_table
from dynconn.core.earlier import EarlierModel
from dynconn.core.scans.alignment import ABSENT
from dynconn.core.scans.selection import Selection
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Bools

LISTED_PROBLEMS = 12
#: Published cohorts, ABIDE among them, hold a stray copy that their users cannot correct. Those
#: are excluded. More than this share of copies is a mistake in the sheet, and stops the run.
MAX_COPIED_SHARE = 0.03


@dataclass(frozen=True)
class Cohort:
    scans: pd.DataFrame
    regions: pd.DataFrame
    roster: pd.DataFrame
    selection: Selection
    metadata: dict[str, Any]
    """For the sidecar of the table of scans."""


class CohortCheck:
    def __init__(
        self,
        scans: Sequence[Scan],
        surveys: Mapping[str, Survey],
        settings: Settings,
        failed_quality: Mapping[str, str],
        earlier: EarlierModel | None = None,
        dropped_frames: Mapping[str, int] | None = None,
    ) -> None:
        self.scans = {scan.name: scan for scan in scans}
        self.surveys, self.settings, self.earlier = surveys, settings, earlier
        self.methods, self.coverage = settings.methods, settings.cohort.window_coverage
        self.windowings = {
            name: each.windows(settings) for name, each in settings.declared_methods.items()
        }
        for name, fewest in earlier.fewest_windows.items() if earlier else ():
            self.windowings[name] = replace(self.windowings[name], fewest=fewest)
        self.excluded = {name: s.problem for name, s in surveys.items() if s.problem}
        self.excluded |= failed_quality
        self.dropped_regions: dict[int, str] = {}
        self.left_out: dict[int, str] = {}
        self.dropped = dropped_frames or {}
        self._counted: dict[tuple[Any, ...], dict[str, Windows]] = {}

    def run(self, labels: Sequence[Label] = ()) -> Cohort:
        self._stop_if_too_many_scans_go()
        self._exclude_copies()
        columns = cohort_columns([self.surveys[name] for name in self._included()], labels)
        regions, self.left_out = choose_regions(columns, labels, self.settings)
        places = self._line_up(columns)
        # A scan that is too short anyway must not cost the others a region.
        self._exclude_short({name: self.surveys[name].present() for name in places})
        kept = self._drop_dead(places, columns, regions)
        own = {}
        for name, survey in self.surveys.items():
            is_patchy = survey.patchy and name not in self.excluded
            own[name] = survey.present({places[name][i] for i in kept} if is_patchy else ())
        present, cut = self._cut_if_length_confounds(self._exclude_short(own))
        borrowed = borrowed_gaps(
            self._levels(), present, self.coverage, self._is_long_enough, self.settings.seed
        )
        for name, frames in borrowed.items():
            present[name] = without_frames(present[name], frames)
        windows = {
            name: self._windows(name, mask, self.windowings) for name, mask in present.items()
        }
        refuse_beyond_limits(windows, len(kept), self.settings)
        selection = Selection(
            regions=[regions[index].name for index in kept],
            domains=[regions[index].domain for index in kept],
            kept=kept,
            columns=columns,
            coverage=self.coverage,
            windows={name: asdict(each) for name, each in self.windowings.items()},
            scans={
                name: {"tr": self.scans[name].source.tr, "borrowed": borrowed.get(name, [])}
                | {"subject": self.scans[name].subject, "dropped_frames": self.dropped.get(name, 0)}
                | {"own_frames": self.surveys[name].frames}
                | {"frames": {method: each.frames for method, each in found.items()}}
                for name, found in windows.items()
            },
        )
        totals = {"scans": len(borrowed), "frames": sum(map(len, borrowed.values()))}
        return Cohort(
            scan_table(self.scans, self.surveys, own, borrowed, self.excluded),
            region_table(regions, self.dropped_regions | self.left_out),
            roster_table(self.scans, present, borrowed, windows),
            selection,
            {"common_length": cut, "borrowed_gaps": totals if borrowed else None}
            | self._reading_notes(),
        )

    def _reading_notes(self) -> dict[str, Any]:
        """The unused columns and the files' layout, for the summary of the run."""
        unused = {column for scan in self.scans.values() for column in scan.other_cells}
        layouts = {survey.layout for survey in self.surveys.values() if survey.layout}
        return {"unused_columns": sorted(unused), "layout": ", ".join(sorted(layouts))}

    def _included(self) -> list[str]:
        return [name for name in self.scans if name not in self.excluded]

    def _exclude_copies(self) -> None:
        if self.settings.cohort.allow_copies:
            return
        pairs = find_copies({name: self.surveys[name].signature for name in self._included()})
        if len(pairs) > MAX_COPIED_SHARE * len(self.scans):
            raise InputError(
                "Some scans hold the same series as another, and would count twice. Keep one of "
                "each pair below, or correct its path.",
                *_first_few([f"{copy} is a copy of {first}." for first, copy in pairs], 100),
            )
        self.excluded |= {copy: f"its series is a copy of {first}'s" for first, copy in pairs}

    def _line_up(self, columns: list[str]) -> dict[str, list[int]]:
        wanted = set(range(len(columns))) - self.left_out.keys()
        last = None if self.settings.regions.keep is None else max(wanted)
        located = line_up({name: self.surveys[name] for name in self._included()}, columns, last)
        self.excluded |= {name: found for name, found in located.items() if isinstance(found, str)}
        return {name: found for name, found in located.items() if not isinstance(found, str)}

    def _windows(self, name: str, present: Bools, methods: Iterable[str]) -> dict[str, Windows]:
        tr = self.scans[name].source.tr
        assert tr is not None
        # Each scan is asked about several times, and most share their frames with many others.
        if (key := (tr, present.tobytes(), *methods)) not in self._counted:
            chosen = {method: self.windowings[method] for method in methods}
            self._counted[key] = scan_windows(present, tr, chosen, self.coverage)
        return self._counted[key]

    def _too_short(self, name: str, present: Bools) -> str | None:
        return too_short(self._windows(name, present, self.methods), self.windowings)

    def _is_long_enough(self, name: str, present: Bools) -> bool:
        return not self._too_short(name, present)

    def _exclude_short(self, present: Mapping[str, Bools], when: str = "") -> dict[str, Bools]:
        """Excludes the scans that are too short, and returns the present frames of the others."""
        for name in self._included():
            if reason := self._too_short(name, present[name]):
                missing = np.count_nonzero(~present[name])
                gaps = (
                    f"; {missing} frames are missing (`cohort.window_coverage`)" if missing else ""
                )
                self.excluded[name] = when + reason + gaps
        self._stop_if_too_many_scans_go()
        return {name: present[name] for name in self._included()}

    def _levels(self) -> Levels:
        sheet = sheet_table(self.scans[name] for name in self._included())
        return levels_of(sheet, self.settings.cohort.match_on)

    def _cut_if_length_confounds(
        self, present: dict[str, Bools]
    ) -> tuple[dict[str, Bools], dict[str, Any] | None]:
        read = {}
        for name, mask in present.items():
            found = self._windows(name, mask, self.methods)
            read[name] = max((each.frames for each in found.values()), default=len(mask))
        cut = common_length(self._levels(), read, self.settings.cohort.length_confounding)
        if not cut:
            return present, None
        frames, share = cut
        shortened = {name: mask[:frames] for name, mask in present.items()}
        return self._exclude_short(shortened, "once cut, "), {"frames": frames, "share": share}

    def _drop_dead(
        self, places: dict[str, list[int]], columns: list[str], regions: list[Label]
    ) -> list[int]:
        """Returns the places of the regions that are kept."""
        names = self._included()
        fixed = self._earlier_regions(columns, regions)
        wanted = fixed or [index for index in range(len(columns)) if index not in self.left_out]
        dead = np.zeros((len(names), len(columns)), bool)
        for row, name in enumerate(names):
            if self.surveys[name].dead or ABSENT in places[name]:
                dead[row] = np.isin(places[name], [ABSENT, *self.surveys[name].dead])
        dead = dead[:, wanted]
        if fixed:
            kept, gone = fixed, np.flatnonzero(dead.any(axis=1)).tolist()
        else:
            gone, dead_regions = drop_dead(dead)
            self.dropped_regions = {
                wanted[at]: f"constant or all missing in {dead[:, at].sum()} of {len(names)} scans"
                for at in dead_regions
            }
            reasons = [
                f"region {regions[i].name}: {why}" for i, why in self.dropped_regions.items()
            ]
            self._stop_if_too_many("regions", reasons, len(wanted), fewest=3)
            kept = [index for index in wanted if index not in self.dropped_regions]
            if self.earlier:
                self.earlier.require_width(len(kept))
        for row in gone:
            which = [regions[wanted[at]].name for at in np.flatnonzero(dead[row])]
            listed = ", ".join(which[:5]) + (", …" if len(which) > 5 else "")
            self.excluded[names[row]] = (
                f"{len(which)} of {len(wanted)} regions constant or all missing: {listed}"
            )
        return kept

    def _earlier_regions(self, columns: list[str], regions: list[Label]) -> list[int] | None:
        """The places of an earlier model's regions, where it records them."""
        names = [region.name for region in regions]
        if not (self.earlier and (kept := self.earlier.kept_among(columns, names))):
            return None
        if unwanted := [index for index in kept if index in self.left_out]:
            raise InputError(
                f"{self.earlier.source} needs the region {regions[unwanted[0]].name}, which is "
                f"{self.left_out[unwanted[0]]}. Keep the regions that it was fitted on."
            )
        others = sorted(set(range(len(columns))) - set(kept))
        self.dropped_regions = dict.fromkeys(others, "not among the earlier model's regions")
        return kept

    def _stop_if_too_many_scans_go(self) -> None:
        reasons = [f"{name}: {reason}" for name, reason in sorted(self.excluded.items())]
        self._stop_if_too_many("scans", reasons, len(self.scans), fewest=1)

    def _stop_if_too_many(self, kind: str, reasons: list[str], total: int, fewest: int) -> None:
        share = self.settings.cohort.max_excluded_share
        if total - len(reasons) < fewest:
            headline = f"Only {total - len(reasons)} of {total} {kind} can be used."
        elif len(reasons) > share * total:
            headline = (
                f"{len(reasons)} of {total} {kind} would be excluded, which is over {share:.0%}. "
                "Mend the causes below, or raise `cohort.max_excluded_share`."
            )
        else:
            return
        raise InputError(headline, *_first_few(reasons))


def _first_few(problems: list[str], most: int = LISTED_PROBLEMS) -> list[str]:
    more = len(problems) - most
    return problems[:most] + [f"… and {more} more."] * (more > 0)
