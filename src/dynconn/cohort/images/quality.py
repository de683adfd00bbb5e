"""What is measured of each scan, and which scans pass the limits on motion and on their masks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from dynconn.cohort.images.masks import PARTS, Mask, mask_correlations, mask_limits
from dynconn.core.settings.images import QualitySettings

MEASURES = ["mean_fd", "max_translation", "max_rotation", *(f"mask_{part}" for part in PARTS)]
COLUMNS = ["scan", "passed", "reason", *MEASURES, "dropped_frames", "censored_frames", "cleaning"]
PLACES = {"top": "at the top", "bottom": "at the bottom", "whole": "over the whole image"}


@dataclass
class ImageRecord:
    fault: str | None = None
    """Why no series could be extracted."""
    cleaning: str | None = None
    dropped_frames: int = 0
    censored_frames: int = 0
    mean_fd: float | None = None
    max_translation: float | None = None
    max_rotation: float | None = None
    mask: Mask | None = None

    @property
    def metadata(self) -> dict[str, Any]:
        """All but the mask."""
        return {name: value for name, value in vars(self).items() if name != "mask"}

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return replace(cls(**fields), mask=fields["mask"] and Mask.from_fields(fields["mask"]))


def quality_table(records: Mapping[str, ImageRecord], settings: QualitySettings) -> pd.DataFrame:
    """A row for each scan. A measure that could not be taken is missing, and excludes no scan."""
    masks = {scan: record.mask for scan, record in records.items() if record.mask}
    fits = dict(zip(masks, mask_correlations(list(masks.values()), settings), strict=True))
    rows = []
    for scan, record in sorted(records.items()):
        fit = dict(zip(PARTS, fits[scan], strict=True)) if scan in fits else {}
        reason = record.fault or " ".join(_breaches(record, fit, settings)) or None
        verdict = {"scan": scan, "passed": reason is None, "reason": reason}
        rows.append(verdict | record.metadata | {f"mask_{part}": r for part, r in fit.items()})
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.astype(dict.fromkeys(MEASURES, float))


def _breaches(
    record: ImageRecord, fit: dict[str, float], settings: QualitySettings
) -> Iterator[str]:
    for verb, value, limit, unit in (
        ("moved", record.max_translation, settings.max_translation, " mm"),
        ("turned", record.max_rotation, settings.max_rotation, "°"),
    ):
        if value is not None and limit is not None and value > limit:
            yield f"The head {verb} {value:.2f}{unit}, past the limit of {limit:g}{unit}."
    limits = mask_limits(settings)
    for part, r in fit.items():
        if r < limits[part]:
            yield (
                f"Its mask correlates {r:.2f} with the group's {PLACES[part]}, "
                f"under the limit of {limits[part]:g}."
            )
