"""From all the tests of a run to its findings: the primary tests, and what each result means."""

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats
from dynconn.statistics.power import detectable_t, replication_size, share_that_is_real
from dynconn.statistics.regression import fdr

TEST = ["contrast", "family", "feature"]
SIGNS = {"greater": 1, "less": -1, "two-sided": 0}
#: Covariates that leave more of an effect than this are not what makes it vanish.
MOSTLY_KEPT = 0.9


def with_primary(tests: pd.DataFrame, families: list[str]) -> pd.DataFrame:
    """The tests, where those of ``families`` are primary and are corrected within each contrast."""
    primary = tests[tests["family"].isin(families)]
    corrected = [_corrected(rows, "two-sided") for _, rows in primary.groupby("contrast")]
    found = pd.concat(corrected or [_corrected(primary, "two-sided")])
    return _explained(tests).join(found.drop(columns="p_directed"))


def with_hypotheses(tests: pd.DataFrame, stated: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tests, where only the ``stated`` ones are primary, and what became of each of those.

    ``stated`` has a row a hypothesis, with its ``direction`` and the columns that name its test.
    All hypotheses share one correction, whatever their contrasts.
    """
    names = stated[TEST].astype(object)
    named = names.merge(tests.astype(dict.fromkeys(TEST, object)), "left", TEST)
    corrected = _corrected(named, stated["direction"]).assign(direction=stated["direction"])
    is_opposite = (named["p"] < SIGNIFICANT) & (corrected["p_directed"] > 0.5)
    outcome = np.select(
        [named["p"].isna(), corrected["q_primary"] < SIGNIFICANT, is_opposite],
        ["not tested", "supported", "opposite"],
        "not supported",
    )
    # Two networks can turn out to name the same state, and so the same test.
    by_test = corrected.join(names).sort_values("q_primary").drop_duplicates(TEST)
    return (
        _explained(tests).join(by_test.set_index(TEST), TEST),
        stated.join(corrected[["p_directed", "q_primary"]]).assign(outcome=outcome),
    )


def directed_p(p: Floats, t: Floats, signs: Floats) -> Floats:
    """The p-values of effects that should have these signs. A sign of 0 keeps ``p`` two-sided."""
    return np.where(signs == 0, p, np.where(t * signs > 0, p / 2, 1 - p / 2))


def _corrected(primary: pd.DataFrame, directions: pd.Series | str) -> pd.DataFrame:
    """For primary tests that share one correction: their q, and what follows from its threshold."""
    signs = pd.Series(directions, primary.index).map(SIGNS).to_numpy(float)
    p, t, d, df = (_numbers(primary, name) for name in ("p", "t", "d", "df"))
    directed, sides = directed_p(p, t, signs), np.where(signs == 0, 2, 1)
    q = fdr(directed)
    # An effect that stands alone has to pass this level, and k findings pass k times it.
    level = SIGNIFICANT / max(np.isfinite(p).sum(), 1)
    is_finding = q < SIGNIFICANT
    subjects = _subjects(primary)
    real, needed = np.full((2, len(p)), np.nan)
    for row in np.flatnonzero(is_finding & np.isfinite(t)):
        real[row] = share_that_is_real(p[row], level * is_finding.sum() * 2 / sides[row], df[row])
        needed[row] = replication_size(real[row] * t[row], subjects[row])
    columns = {
        "q_primary": q,
        "p_directed": directed,
        "detectable_d_primary": _detectable_d(primary, level / sides),
        "d_corrected": real * d,
        "replication_n": pd.array(needed, "Int64"),
    }
    return pd.DataFrame(columns, primary.index)


def _explained(tests: pd.DataFrame) -> pd.DataFrame:
    detectable = _detectable_d(tests, np.full(len(tests), SIGNIFICANT / 2))
    return tests.assign(detectable_d=detectable, lost_through=_lost_through(tests))


def _detectable_d(tests: pd.DataFrame, tail: Floats) -> Floats:
    low, high, df = (_numbers(tests, name) for name in ("d_low", "d_high", "df"))
    found, known = np.full(len(tests), np.nan), np.isfinite(high - low)
    error = (high - low)[known] / (2 * stdtrit(df[known], 0.975))
    found[known] = error * detectable_t(df[known], tail[known])
    return found


def _lost_through(tests: pd.DataFrame) -> pd.Series:
    """Why a test that is significant without covariates is not with them.

    It is lost through its `effect` if that has shrunk, and so far that it would not pass even with
    the plain test's error. Otherwise it is lost through its `error`, which is no confounding.
    """
    names = ("p", "q", "p_plain", "q_plain", "t_plain", "effect", "effect_plain")
    p, q, p_plain, q_plain, t_plain, effect, effect_plain = (_numbers(tests, n) for n in names)
    is_lost_by_q = (q_plain < SIGNIFICANT) & (q >= SIGNIFICANT)
    is_lost = is_lost_by_q | ((p_plain < SIGNIFICANT) & (p >= SIGNIFICANT))
    with np.errstate(divide="ignore", invalid="ignore"):
        kept = effect / effect_plain
        level = SIGNIFICANT * np.where(is_lost_by_q & (q_plain > 0), p_plain / q_plain, 1)
        would_pass = 2 * stdtr(_subjects(tests) - 1, -np.abs(t_plain) * kept) < level
    cause = np.where(would_pass | (kept > MOSTLY_KEPT), "error", "effect")
    return pd.Series(cause, tests.index).where(is_lost & np.isfinite(kept))


def _subjects(tests: pd.DataFrame) -> Floats:
    """The people on whom each test rests."""
    paired = _numbers(tests, "n_paired")
    return np.where(paired > 0, paired, _numbers(tests, "n"))


def _numbers(tests: pd.DataFrame, column: str) -> Floats:
    return tests[column].to_numpy(float, na_value=np.nan)
