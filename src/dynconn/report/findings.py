"""The group tests, read once for all the parts of the report."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.storage.tables import as_described, described_columns
from dynconn.core.study import Study
from dynconn.report.claims import WordedContrast
from dynconn.report.names import Names
from dynconn.report.primary import PrimaryTest
from dynconn.report.written import Written
from dynconn.statistics.verdicts import BEYOND

#: The corrections whose survivors are counted, and what the page calls them.
CORRECTIONS = {
    "q_primary": "q",
    "q": "family q",
    "p_familywise": "family-wise p",
    "q_plain": "plain family q",
}


class Findings:
    def __init__(self, study: Study) -> None:
        self.study, self.names = study, Names(study)
        # The terminal reads the whole folder, which may hold what an earlier run left behind.
        running = {each.name for each in study.settings.running}
        analyses = [each for each in study.analyses if each.name in running]
        self.written = {each.name: Written(study, each) for each in analyses}
        self.methods = [each for each in study.methods if each.name in running]
        self._tables: dict[str, pd.DataFrame] = {}
        self._primary: dict[str, list[PrimaryTest]] = {}

    def rows(self, name: str, **values: Any) -> pd.DataFrame:
        """The rows of a table under ``statistics/`` that have these values. It may be absent."""
        path = f"statistics/{name}"
        if path not in self._tables:
            is_written = self.study.has(path)
            self._tables[path] = self.study.table(path) if is_written else as_described(path, [])
        rows = self._tables[path]
        for column, value in values.items():
            rows = rows[rows[column] == value]
        return rows

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Every test but those of single edges, with its family-wise p."""
        tests, familywise = self.rows("tests"), self.rows("familywise")
        tests = tests.merge(familywise, "left") if len(tests) and len(familywise) else tests
        tests = tests.reindex(columns=[*described_columns("statistics/tests"), "p_familywise"])
        return tests.astype({"q_primary": float, "p": float})

    def tests_of(self, contrast: WordedContrast) -> pd.DataFrame:
        return self.tests[self.tests["contrast"] == contrast.contrast]

    @cached_property
    def contrasts(self) -> list[WordedContrast]:
        """The contrasts that were tested, the main one first."""
        return [each for each in self.names.contrasts.values() if each.status == "tested"]

    @property
    def hypotheses(self) -> pd.DataFrame:
        return self.rows("hypotheses")

    @cached_property
    def counts(self) -> pd.DataFrame:
        """For each contrast and family: how many tests there were, and how many survive.

        A family's primary tests and its exploratory ones have a row each.
        """
        tests = self.tests[self.tests["p"].notna()]
        is_primary = tests["q_primary"].notna()
        values = tests[list(CORRECTIONS)].astype(float).assign(q=tests["q"].mask(is_primary))
        passed = (values < SIGNIFICANT).astype(float).where(values.notna())
        passed.insert(0, "tests", 1.0)
        role = is_primary.map({True: "primary", False: "exploratory"}).rename("role")
        families = passed.groupby([tests["contrast"], tests["family"], role], sort=False)
        counts = [families.sum(min_count=1).reset_index()]
        for method in self.methods:
            if method.cells and self.study.has(f"statistics/{method.cells}"):
                cells = self.study.metadata(f"statistics/{method.cells}")["counts"]
                counts.append(pd.DataFrame(cells).assign(family=method.cells, role="exploratory"))
        table = pd.concat(counts).reindex(columns=[*counts[0].columns, "subjects"])
        table = table.astype(dict.fromkeys(passed, "Int64"))
        places = pd.Index(list(self.names.contrasts)).get_indexer(table["contrast"])
        return table.iloc[places.argsort(kind="stable")].query("tests > 0")

    @property
    def exploratory(self) -> pd.DataFrame:
        """The rows of ``counts`` that are not primary."""
        return self.counts[self.counts["role"] == "exploratory"]

    def primary(self, contrast: WordedContrast) -> list[PrimaryTest]:
        """A contrast's primary tests, by rising p."""
        if contrast.contrast not in self._primary:
            tests = self.tests_of(contrast).dropna(subset="q_primary")
            self._primary[contrast.contrast] = [
                self._worded(contrast, test)
                for _, test in tests.sort_values("p", kind="stable").iterrows()
            ]
        return self._primary[contrast.contrast]

    def of(self, contrast: WordedContrast) -> list[PrimaryTest]:
        """A contrast's findings. Those that go beyond the surrogates come first."""
        found = [each for each in self.primary(contrast) if each.is_finding]
        return sorted(found, key=lambda finding: finding.verdict != BEYOND)

    def sample(self, contrast: WordedContrast, methods: Collection[str] = ()) -> str:
        """Whom a contrast rests on: in its primary tests, or in these methods' fullest tests."""
        tests = self.tests_of(contrast).dropna(subset="p")
        owned = tests.assign(method=tests["family"].map(self.names.method_of))
        chosen = owned[owned["method"].isin(methods)].sort_values("n").groupby("method").tail(1)
        primary = tests.dropna(subset="q_primary")
        return contrast.sample(next(filter(len, [chosen, primary]), tests.nlargest(1, "n")))

    def models(self, contrast: WordedContrast) -> dict[str, list[str]]:
        """Each method's covariates in a contrast's model. Methods can differ in them."""
        rows = self.rows("models", contrast=contrast.contrast, kind="covariate")
        return {
            str(method): list(own.loc[own["status"] == "used", "name"])
            for method, own in rows.groupby("method", sort=False)
        }

    def covariates(self, contrast: WordedContrast, method: str | None = None) -> list[str]:
        """The covariates in one method's model, or else those that all methods' models have."""
        models = self.models(contrast)
        first, *others = [models[method]] if method in models else models.values() or [[]]
        return [name for name in first if all(name in other for other in others)]

    @property
    def used_covariates(self) -> set[str]:
        """Those that any model has."""
        return set(self.rows("models", kind="covariate", status="used")["name"])

    def _worded(self, contrast: WordedContrast, test: pd.Series) -> PrimaryTest:
        name = self.names.method_of(test.family)

        def rows(table: str, **values: str) -> pd.DataFrame:
            is_by_family = "family" in self.rows(table)
            source = {"family": test.family} if is_by_family else {"method": name}
            return self.rows(table, feature=test.feature, **source, **values)

        def known(found: pd.DataFrame) -> dict[str, Any]:
            return dict(found.iloc[0].dropna()) if len(found) else {}

        return PrimaryTest(
            contrast,
            self.names.measure(test.family, test.feature),
            self.names.analysis(name) if name else self.names.family(test.family),
            self.written.get(name or ""),
            test,
            known(rows("verdicts", contrast=contrast.contrast)),
            known(rows("scorecard")),
            rows("means", contrast=contrast.contrast),
        )
