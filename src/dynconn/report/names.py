"""What contrasts, measures, families and covariates are called where people read them."""

import re
from functools import cached_property
from typing import Any

import pandas as pd

from dynconn.core.contract import Measure, Method
from dynconn.core.study import Study
from dynconn.report.claims import WordedContrast

BY_EDGE = ", edge by edge"
NAMES = {
    "tr": "repetition time",
    "mean_fd": "head motion",
    "log_mean_fd": "the logarithm of head motion",
    "windows": "scan length",
    "inverse_windows": "the inverse of scan length",
    "missing_share": "the share of missing frames",
}
TABLE_ONE = {
    "subjects": "Subjects",
    "scans": "Scans",
    "age": "Age",
    "sex": "Sex",
    "site": "Site",
    "session": "Session",
    "tr": "Repetition time (s)",
    "mean_fd": "Mean framewise displacement (mm)",
    "missing_share": "Share of missing frames",
}


def variable_name(column: str) -> str:
    """A column, or a product of columns such as "site × visit". A user's own keeps its name."""
    return " × ".join(NAMES.get(part, part) for part in column.split(" × "))


def variable_names(columns: Any) -> list[str]:
    """The names in a table's cell that lists columns. The cell may be empty."""
    return [] if pd.isna(columns) or not columns else [*map(variable_name, columns.split(", "))]


class Names:
    """The words for the identifiers in the result tables."""

    def __init__(self, study: Study) -> None:
        self.study, self._declared = study, study.settings.declared
        declared = self._declared.values()
        self._analyses = {name: each.name for each in declared for name in each.families}
        self._labels = {name: own.label for each in declared for name, own in each.families.items()}
        for method in study.methods:
            if method.cells:
                self._labels[method.cells] = f"{method.title}{BY_EDGE}"

    @cached_property
    def contrasts(self) -> dict[str, WordedContrast]:
        """Every contrast that the settings ask for, by its name in the tables."""
        if not self.study.has("statistics/contrasts"):
            return {}
        rows = self.study.table("statistics/contrasts").iterrows()
        return {row["contrast"]: WordedContrast.of(row) for _, row in rows}

    def contrast(self, name: str) -> str:
        return self.contrasts[name].title if name in self.contrasts else name

    def analysis(self, name: str) -> str:
        return self._declared[name].title if name in self._declared else name

    def family(self, name: str) -> str:
        return self._labels.get(name, name)

    def method_of(self, family: str) -> str | None:
        """The name of the analysis that gives a family of measures."""
        return self._analyses.get(family)

    def summary_family(self, method: str) -> str:
        declared = self._declared.get(method)
        return declared.summary if isinstance(declared, Method) else ""

    def measure(self, family: str, feature: str) -> Measure:
        """A tested feature in words; just its name where nothing is declared."""
        if family in self._labels and family not in self._analyses:
            return Measure(re.sub(r"^(?:(state \d+): )?(.*)", _edge, feature, count=1))
        return self.study.settings.describe(family, feature)


def _edge(name: re.Match[str]) -> str:
    """A hypothesis can name one edge, as "A × B" or "state 2: A × B"."""
    state, regions = name.groups()
    return f"Edge {regions} of {state}" if state else f"Edge {regions}"
