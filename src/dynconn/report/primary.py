"""One primary test in words, with all that bears on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.contract import Measure
from dynconn.core.formatting import (
    count,
    decimals,
    interval,
    listed,
    mean_and_sd,
    number,
    percent,
    probability,
    with_unit,
)
from dynconn.report.claims import WordedContrast
from dynconn.report.names import variable_names
from dynconn.report.written import Written
from dynconn.statistics.verdicts import ARTEFACTS, UNCHECKED, VERDICTS


@dataclass(frozen=True, eq=False)
class PrimaryTest:
    contrast: WordedContrast
    measure: Measure
    source: str
    """The title of the analysis that gave the measure."""
    written: Written | None
    test: Any
    """Its row of ``statistics/tests``."""
    check: dict[str, Any]
    scorecard: dict[str, Any]
    """The known values in its rows of ``statistics/verdicts`` and ``statistics/scorecard``."""
    means: pd.DataFrame

    @property
    def is_finding(self) -> bool:
        return bool(self.test.q_primary < SIGNIFICANT)

    @property
    def verdict(self) -> str:
        return str(self.check.get("verdict", UNCHECKED))

    @property
    def anchor(self) -> str:
        """Where its card stands on the page."""
        return f"test-{self.test.name}"

    @property
    def verdict_in_brief(self) -> str:
        """The verdict, with any artefact that goes with the effect."""
        artefacts = self.check.get("artefacts")
        return self.verdict + (f"; also a difference in {artefacts}" if artefacts else "")

    def claim(self, past: bool = False) -> str:
        """What was found, without a full stop. It says so itself if a covariate is missing."""
        claim = self.contrast.claim(self.measure.label, self.test.effect, past)
        return claim + unadjusted(self.test.unadjusted_for)

    @property
    def significance(self) -> str:
        test = self.test
        p = probability("p", test.p)
        if test.direction in ("greater", "less"):
            p = f"two-sided {p}, {probability('p in the stated direction', test.p_directed)}"
        return f"{p}, {probability('q', test.q_primary)}"

    @property
    def statistics(self) -> str:
        """The effect with its interval and test, without a capital or a full stop."""
        test = self.test
        if self.contrast.kind == "omnibus":
            freedom = f"{number(test.df_tested)}, {number(test.df)}"
            return f"F({freedom}) = {decimals(test.f)}, {self.significance}"
        effect = with_unit(number(test.effect), self.measure.unit) + self.contrast.per_unit
        return (
            f"{self.contrast.effect} {effect}, 95% CI {interval(test.effect_low, test.effect_high)}"
            f", d = {decimals(test.d)}, t({number(test.df)}) = {decimals(test.t)}, "
            f"{self.significance}"
        )

    @property
    def sample(self) -> str:
        return self.contrast.sample(self.test.to_frame().T)

    @property
    def adjustment(self) -> str:
        """Such as "adjusted for site and age"."""
        names = variable_names(self.test.covariates)
        return f"adjusted for {listed(names)}" if names else "without covariates"

    @property
    def group_means(self) -> str:
        """Each level's mean and SD. Empty for a slope."""
        return "; ".join(
            f"{self.contrast.cell(row.level, row.by_level)}: "
            f"{with_unit(' ± '.join(mean_and_sd(row.mean, row.sd)), self.measure.unit)} "
            f"(n = {number(row.n)})"
            for row in self.means.itertuples()
        )

    def surrogate_check(self) -> Iterator[str]:
        check = self.check
        if "share" in check:
            bounds = "unbounded"
            if "share_low" in check:
                bounds = f"{percent(check['share_low'])} to {percent(check['share_high'])}"
            yield (
                f"Stationary surrogates gave {percent(check['share'])} of this effect "
                f"(95% CI {bounds})."
            )
        yield VERDICTS[self.verdict]
        if "artefacts" in check:
            meanings = (ARTEFACTS[name].meaning for name in check["artefacts"].split(", "))
            differs = self.contrast.differs("the signal itself", past=True)
            yield f"{differs}, in {'; and in '.join(meanings)}."
        if str(check.get("is_close")) == "True":
            yield "The verdict was close, and other surrogates could give another."

    def caveats(self) -> list[str]:
        """What the measure's own analysis warns of, such as a state that is not reproducible."""
        return self.written.caveats(self.test.feature) if self.written else []

    def trust(self) -> Iterator[str]:
        """What the scorecard says of the measure."""
        card = self.scorecard
        others = {
            "static_r": "what static connectivity and spectra predict",
            "motion_r": "head motion",
        }
        if found := [f"{decimals(card[k])} with {name}" for k, name in others.items() if k in card]:
            yield f"Across subjects, the measure's correlation was {listed(found)}."
        kinds = {"split_half": "split-half", "retest_icc": "test–retest"}
        if found := [f"{decimals(card[k])} ({name})" for k, name in kinds.items() if k in card]:
            yield f"Its reliability was {listed(found)}."

    def replication(self) -> Iterator[str]:
        test = self.test
        if pd.isna(test.d_corrected):
            return
        likely = f"Allowing for its having been selected, d is about {decimals(test.d_corrected)}"
        if pd.isna(test.replication_n) or test.replication_n == float("inf"):
            yield f"{likely}, which is too small to plan a replication by."
        else:
            yield (
                f"{likely}, and a replication of the same design needs "
                f"{count(test.replication_n, 'subject')} for 80% power."
            )


def unadjusted(names: Any) -> str:
    """The end of a claim whose model had to do without some covariates."""
    missing = variable_names(names)
    return f", not adjusted for {listed(missing, 'or')}" if missing else ""
