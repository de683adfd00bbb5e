"""What a finding may claim, from its tests on the scans, on their surrogates and on artefacts."""

from dataclasses import dataclass, fields
from itertools import compress, product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtrit

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats
from dynconn.numerics.artefacts import INDICES
from dynconn.statistics.comparisons import RESULT_COLUMNS, Comparisons, concatenate
from dynconn.statistics.regression import fdr

BEYOND, OVERSHOT, ARTEFACT = "beyond surrogates", "overshot by surrogates", "possible artefact"
REPRODUCED, UNDECIDED = "reproduced by surrogates", "undecided"
TIMING, UNCHECKED = "timing", "no surrogate check"
#: What each verdict means, in words for a paper.
VERDICTS = {
    BEYOND: "The effect went beyond what static connectivity and spectra give, and no artefact "
    "that was tested went with it, so it is evidence of a difference in changing connectivity.",
    OVERSHOT: "Static connectivity and spectra alone gave a still larger effect. What remained is "
    "evidence of a difference in changing connectivity, in the opposite direction.",
    ARTEFACT: "The effect went with a difference that can produce it without any change of "
    "connectivity, so it is no evidence of dynamics.",
    REPRODUCED: "Static connectivity and spectra alone gave most of the effect, so it is no "
    "evidence of dynamics.",
    UNDECIDED: "The data did not show whether the effect goes beyond static connectivity and "
    "spectra.",
    TIMING: "This is a difference in timing, which is no evidence of changing connectivity.",
    UNCHECKED: "This measure has no surrogate check, so the effect is no evidence of dynamics.",
}


@dataclass(frozen=True)
class Artefact:
    """An index of ``numerics.artefacts``, and how large a difference in it must be to count."""

    meaning: str
    least: float
    """True switching moves most indices a little, so a smaller difference does not count."""
    clearer_by: float = np.inf
    """A smaller difference counts too if its t is so many times that of every excess.

    That holds a weak artefact back in a cohort of any size. It suits only the indices that true
    switching moves less than it moves the measures.
    """
    traded: float = 0
    """A difference up to this is one of connectivity, if the trade-off differs in the same way."""


ARTEFACTS = {
    "amplitude": Artefact("how much the signal's amplitude varies over time", 0.08, 1),
    "spikes": Artefact("spikes, transients or heavy tails", 0.05, 1),
    "smoothness": Artefact("how much the signal's smoothness varies over time", 0.03),
    "bad frames": Artefact("stretches of noisy or interpolated frames", 0.15, 1.25, traded=0.15),
    "drift": Artefact("drift", 0.01),
    "global signal": Artefact("bursts of global signal", 0.015, 1, traded=np.inf),
}
#: The least difference in the trade-off that counts. Added global signals raised it by under 0.08.
LEAST_TRADE_OFF = 0.15
#: Surrogates reproduce an effect if they are shown to give more than this share of it.
MOST = 0.5
#: No surrogate is exact, so an excess below this share of the effect is not counted.
NEGLIGIBLE = 0.1
#: A verdict is close if it changes within this many SDs of the error that the draws leave.
CLOSE_SDS = 2.5
KEYS = ["method", "family", "contrast", "feature"]


def surrogate_tests(
    comparisons: Comparisons, observed: pd.DataFrame, phase: pd.DataFrame
) -> pd.DataFrame:
    """The tests of the surrogates' mean features, and of the scans' excess over them."""
    series = {"phase": phase, "observed_minus_phase": observed[phase.columns] - phase}
    tests = {name: comparisons.test(features) for name, features in series.items()}
    return concatenate(tests, "series", ["contrast", "feature", *RESULT_COLUMNS])


def artefact_tests(comparisons: Comparisons, excess: pd.DataFrame) -> pd.DataFrame:
    """The tests of scans × artefact indices, each less its surrogates' mean.

    ``size`` is the effect as a difference: for a score, over two SDs of it.
    """
    tests = comparisons.test(excess).rename(columns={"feature": "artefact"})
    spans = {
        contrast.name: np.prod([2 * score.std(ddof=1) for score in contrast.scores])
        for contrast in comparisons.contrasts
    }
    return tests.assign(size=tests["effect"] * tests["contrast"].map(spans))


def verdicts(primary: pd.DataFrame, tests: pd.DataFrame, artefacts: pd.DataFrame) -> pd.DataFrame:
    """One row for each primary test, with a verdict where it is a finding.

    Parameters
    ----------
    primary
        The primary rows of ``statistics/tests``, with their ``method`` and its number of ``draws``.
    tests
        Their tests on the surrogates and on the excess, as in ``statistics/surrogates``.
    artefacts
        What ``artefact_tests`` returns, with each row's ``method``.
    """
    primary = primary.reset_index(drop=True)
    evidence = Evidence(primary, tests, artefacts)
    table = pd.DataFrame(evidence.weigh())
    shifts = product((-CLOSE_SDS, CLOSE_SDS), repeat=2)
    others = np.array([evidence.weigh(*each)["verdict"] for each in shifts])
    table["is_close"] = (others != table["verdict"].to_numpy(str)).any(axis=0)
    for column in ("q_excess", "artefacts", "verdict", "is_close"):
        is_known = evidence.is_finding & (table[column] != "")
        table[column] = table[column].astype(float if column == "q_excess" else object)[is_known]
    return pd.concat([primary[[*KEYS, "draws"]], table], axis=1)


@dataclass(frozen=True)
class Estimates:
    """One test for each primary test, with NaN where there is none."""

    effect: Floats
    se: Floats
    f: Floats
    df: Floats
    df_tested: Floats
    size: Floats

    @classmethod
    def matching(cls, keys: pd.DataFrame, table: pd.DataFrame) -> Self:
        rows = keys.astype(str).merge(table.astype(dict.fromkeys(keys, str)), "left")
        columns = rows.reindex(columns=[field.name for field in fields(cls)])
        return cls(*columns.astype(float).to_numpy().T)

    def strength(self, shift: Floats | float, noise_share: Floats) -> Floats:
        """|t|, or the root of F, once the draws' error is taken as ``shift`` SDs and removed."""
        found = np.where(np.isnan(self.f), self.effect / self.se, np.sqrt(self.f))
        return np.abs(found + shift * np.sqrt(noise_share)) / np.sqrt(1 - noise_share)

    def p(self, strength: Floats) -> Floats:
        return fdtrc(self.df_tested, self.df, strength**2)


class Evidence:
    """The estimates that bear on each primary test."""

    def __init__(self, primary: pd.DataFrame, tests: pd.DataFrame, artefacts: pd.DataFrame) -> None:
        self.is_finding = primary["q_primary"].to_numpy(float) < SIGNIFICANT
        self.contrasts = pd.factorize(primary["contrast"])[0]
        by_contrast = primary.groupby("contrast").indices.values()
        has_hypotheses = primary.filter(["direction"]).notna().any(axis=None)
        self.corrected_together = [np.arange(len(primary))] if has_hypotheses else by_contrast
        self.observed = Estimates.matching(primary[KEYS], primary)
        self.phase, self.excess = (
            Estimates.matching(primary[KEYS], tests[tests["series"] == series])
            for series in ("phase", "observed_minus_phase")
        )
        self.indices = {
            name: Estimates.matching(
                primary[["method", "contrast"]], artefacts[artefacts["artefact"] == name]
            )
            for name in INDICES
        }
        # A surrogate varies about as much as a stationary scan does, and k of them are averaged.
        self.noise_share = 1 / (1 + primary["draws"].to_numpy(float))
        """The share of an excess's variance that comes from the draws."""

    @np.errstate(divide="ignore", invalid="ignore")
    def weigh(self, excess_shift: float = 0, artefact_shift: float = 0) -> dict[str, Any]:
        """The verdicts, or those that endless draws would give if ours were so many SDs off."""
        effect, noise = self.observed.effect, self.noise_share * bool(excess_shift)
        shift = excess_shift * np.where(effect < 0, -1, 1)
        strength = self.excess.strength(shift, noise)
        # Findings were picked for their size, so the correction is over all the primary tests.
        p = np.where(self.is_finding, np.nan_to_num(self.excess.p(strength), nan=1), 1)
        q, clearest = np.ones(len(p)), np.full(len(p), np.nan)
        for rows in self.corrected_together:
            if self.is_finding[rows].any():
                q[rows] = fdr(p[rows])
        np.fmax.at(clearest, self.contrasts, strength)

        # A measure that surrogates keep exactly leaves an excess that has no test.
        is_kept = np.isnan(self.excess.se) & np.isclose(self.phase.effect, effect, atol=0)
        se = np.where(is_kept, 0, self.excess.se)
        moved = shift * se * np.sqrt(noise)
        excess = self.excess.effect + moved
        exceeds = (q < SIGNIFICANT) & ~(np.abs(excess) < NEGLIGIBLE * np.abs(effect))
        phase = self.phase.effect - np.nan_to_num(moved)
        phase_variance = np.maximum(self.phase.se**2 - noise * se**2, 0)
        low, high = _fieller(self.observed, phase, phase_variance, se**2 * (1 - noise))

        named = self._artefacts(clearest[self.contrasts], artefact_shift, noise)
        is_clean = named == ""
        rules = {
            UNCHECKED: np.isnan(self.phase.df),
            OVERSHOT: exceeds & is_clean & (excess * effect < 0),
            BEYOND: exceeds & is_clean,
            REPRODUCED: low > MOST,
            ARTEFACT: ~is_clean,
        }
        return {
            "share": np.where(effect != 0, phase / effect, np.nan),
            "share_low": low,
            "share_high": high,
            "q_excess": np.where(np.isnan(strength), np.nan, q),
            "artefacts": named,
            "verdict": np.select(list(rules.values()), list(rules), UNDECIDED),
        }

    def _artefacts(self, clearest_excess: Floats, shift: float, noise: Floats) -> Any:
        """The names of the artefacts that go with each test's contrast, joined by commas."""
        trade_off, strength = self._difference("trade-off", -shift, noise)
        traded_sign = np.sign(trade_off) * (strength > 0) * (np.abs(trade_off) > LEAST_TRADE_OFF)
        counting = {}
        for name, artefact in ARTEFACTS.items():
            size, strength = self._difference(name, shift, noise)
            # An omnibus test has no size, so there any clear difference counts.
            is_large = (strength > 0) & ~(np.abs(size) < artefact.least)
            is_clearer = strength > artefact.clearer_by * clearest_excess
            is_traded = (size * traded_sign > 0) & (np.abs(size) < artefact.traded)
            counting[name] = (is_large | is_clearer) & ~is_traded
        rows = zip(*counting.values(), strict=True)
        return np.array([", ".join(compress(counting, row)) for row in rows], str)

    def _difference(self, index: str, shift: float, noise: Floats) -> tuple[Floats, Floats]:
        """How much an index differs, and its |t|, which is 0 unless it is significant."""
        tests = self.indices[index]
        strength = tests.strength(shift * np.where(tests.effect < 0, -1, 1), noise)
        size = tests.size * (1 + shift * np.sqrt(noise) * tests.se / np.abs(tests.effect))
        return size, np.where(tests.p(strength) < SIGNIFICANT / len(ARTEFACTS), strength, 0)


def _fieller(
    observed: Estimates, phase: Floats, phase_variance: Floats, excess_variance: Floats
) -> tuple[Floats, Floats]:
    """The 95% interval of the share of each observed effect that the surrogates give.

    It holds all shares s for which the surrogates' effect does not differ from s times the observed
    one. It has no ends when the observed effect itself could be zero.
    """
    effect, variance = observed.effect, observed.se**2
    bound = np.sqrt(variance * phase_variance)
    covariance = np.clip((variance + phase_variance - excess_variance) / 2, -bound, bound)
    critical = stdtrit(observed.df, 1 - SIGNIFICANT / 2) ** 2
    square = effect**2 - critical * variance
    cross = effect * phase - critical * covariance
    constant = phase**2 - critical * phase_variance
    reach = np.sqrt(np.where(square > 0, np.maximum(cross**2 - square * constant, 0), np.nan))
    return (cross - reach) / square, (cross + reach) / square
