"""A variant of ``robustness``: the run with one setting changed."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dynconn.core.settings.model import Settings

MAIN = "main run"
#: The headings that shape the series, and the others that affect every method.
SERIES_SETTINGS = ("images", "cleaning", "layout")
SHARED_SETTINGS = (*SERIES_SETTINGS, "cohort", "regions", "statistics", "seed")


@dataclass(frozen=True)
class Variant:
    main: Settings
    setting: str
    value: Any

    @cached_property
    def settings(self) -> Settings:
        return self.main.varied(self.setting, self.value)

    @property
    def label(self) -> str:
        """The value as a config would give it."""
        return self.value if isinstance(self.value, str) else json.dumps(self.value)

    @property
    def folder(self) -> str:
        """Where its own files go, under ``results``."""
        name = f"{self.setting}-{self.label}"
        short = re.sub(r"[^a-zA-Z0-9_.-]", "", name)[:60]
        return f"work/variants/{short}-{hashlib.sha256(name.encode()).hexdigest()[:8]}/"

    @property
    def heading(self) -> str:
        return self.setting.partition(".")[0]

    @property
    def has_own_series(self) -> bool:
        return self.heading in SERIES_SETTINGS

    def refusal(self) -> str | None:
        """The error message, if varying this setting could not change any primary test."""
        main = self.main
        methods, is_shared = map(main.method, main.tested_methods), self.heading in SHARED_SETTINGS
        affected = [m for m in methods if is_shared or self.heading == (m.heading or m.name)]
        # The sheet is read and the files are found once, for all variants.
        if self.settings.named_files != main.named_files or not affected:
            return (
                f"`{self.setting}` cannot be varied, since it chooses the data or no primary test "
                "of these `analyses` depends on it. Leave it out, or give it a run of its own."
            )
        if main.discovery and not is_shared and any(method.fit for method in affected):
            return f"`{self.setting}` cannot be varied, since `discovery` fixes the models."
        return None


def variants_of(settings: Settings) -> dict[str, Variant]:
    """By their folders. A value that the main run has already needs none."""
    variants = (Variant(settings, *pair) for pair in settings.variations)
    return {
        each.folder: each
        for each in variants
        if each.settings.value_of(each.setting) != settings.value_of(each.setting)
    }
