"""The scans and regions that the cohort check chose, as the analyses read them."""

import math
from dataclasses import dataclass
from typing import Any

from dynconn.core.contract import Windowing


@dataclass(frozen=True)
class Selection:
    regions: list[str]
    """The names of the kept regions."""
    domains: list[str | None]
    kept: list[int]
    """Their places among ``columns``."""
    columns: list[str]
    """All the atlas's regions, as the scans' files name them."""
    coverage: float
    windows: dict[str, dict[str, Any]]
    """Each method's ``Windowing``."""
    scans: dict[str, dict[str, Any]]
    """For each included scan: its ``tr``, ``subject`` and ``dropped_frames``, how many ``frames``
    each method reads, and the frames dropped to match another scan's gaps (``borrowed``)."""

    @property
    def edge_count(self) -> int:
        return math.comb(len(self.kept), 2)

    def windowing(self, method: str) -> Windowing:
        return Windowing(**self.windows[method])
