"""The families of features in a run's result tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from dynconn.core.contract import Family
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results


@dataclass(frozen=True)
class Features:
    family: str
    method: str
    """The method whose model of covariates applies."""
    values: pd.DataFrame
    """Scans × features."""
    is_primary: bool


def features_in(results: Results, settings: Settings) -> Iterator[Features]:
    """Each tested family whose table is at hand and has features."""
    for name, (family, method) in settings.families.items():
        if results.has(family.table):
            values, declared = family_values(results, family), settings.method(method)
            is_primary = name == declared.summary and not declared.is_baseline
            if not values.columns.empty:
                yield Features(name, method, values, is_primary)


def family_values(results: Results, family: Family) -> pd.DataFrame:
    table = results.table(family.table).set_index("scan")
    table = family.reshape(table) if family.reshape else table
    return table[[column for column in table if family.measure(column)]]
