"""Both cohorts' effects side by side, and pooled."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import stdtr, stdtrit

from dynconn.core import SIGNIFICANT
from dynconn.core.contract import BUILT_IN, Family, Method
from dynconn.core.earlier import stored_results
from dynconn.core.features import family_values
from dynconn.core.job import Job
from dynconn.core.storage.results import Results
from dynconn.core.storage.tables import described_columns
from dynconn.errors import InputError
from dynconn.statistics.regression import fdr

KEYS = ["contrast", "family", "feature"]
SHOWN = ["n", "n_paired", "effect", "effect_low", "effect_high", "t", "p", "q"]
#: In SDs over the cohort: summaries this close differ by rounding alone.
SAME_SCAN = 1e-7
POOLED_TEST = ["pooled_effect_low", "pooled_effect_high", "pooled_p", "pooled_q"]
#: What holds only where the cohorts are independent.
JOINT = ["q_replicated", "p_difference", *POOLED_TEST]


def compare_cohorts(job: Job) -> None:
    folder, results = job.settings.discovery, job.results
    assert folder
    earlier, own = stored_results(folder), results.table("statistics/tests")
    tests = earlier.table("statistics/tests") if earlier.has("statistics/tests") else own.iloc[:0]
    if len(own) and not earlier.has("statistics/tests"):
        raise InputError(
            f"Setting `discovery`: {folder} has no statistics/tests.tsv, so there is nothing to "
            "replicate. Run the target `statistics` on the discovery cohort first."
        )
    if len(own) and tests["p"].isna().all():
        raise InputError(
            f"Setting `discovery`: nothing was tested in {folder}, so there is nothing to "
            "replicate. Give that cohort groups or a `statistics.variable` and run it again. To "
            "use only its models, name the methods as this run's targets."
        )
    table = pool_effects(tests, own).reindex(columns=described_columns("statistics/replication"))
    methods = [job.settings.method(name) for name in job.settings.methods]
    in_both = {m.name: m.summary_family for m in methods if earlier.has(m.summary_family.table)}
    fitted = [method.name for method in methods if method.fit]
    if shared := count_shared_scans(earlier, results, list(in_both.values())):
        table[JOINT] = np.nan
    results.write_table(
        "statistics/replication",
        table,
        shared_scans=shared,
        unmatched_contrasts=sorted(set(tests["contrast"]) ^ set(own["contrast"])),
        applied=[name for name in fitted if name in in_both],
        fitted_here=[name for name in fitted if name not in in_both],
    )


def count_shared_scans(earlier: Results, own: Results, families: list[Family]) -> int:
    """Under the same models a scan has the same summaries, whatever each sheet calls it."""
    if not families:
        return 0
    theirs, ours = (
        pd.concat([family_values(each, f) for f in families], axis=1).fillna(0).to_numpy(float)
        for each in (earlier, own)
    )
    spread = np.where(ours.std(axis=0) > 0, ours.std(axis=0), 1)
    # Scans that never leave one state are alike without being the same.
    distinct, copies = np.unique(ours / spread, axis=0, return_counts=True)
    nearest = KDTree(theirs / spread).query(distinct[copies == 1], p=np.inf)[0]
    return int((nearest < SAME_SCAN).sum())


def primary_rows(table: pd.DataFrame) -> pd.DataFrame:
    """The tests that the discovery cohort's findings could rest on."""
    if "role" in table:
        return table[table["role"] == "primary"]
    if "q_primary" in table:
        return table.dropna(subset="q_primary")
    # The oldest results have neither column.
    summaries = [m.summary for m in BUILT_IN if isinstance(m, Method) and not m.is_baseline]
    return table[table["family"].isin(summaries)]


def pool_effects(discovery: pd.DataFrame, replication: pd.DataFrame) -> pd.DataFrame:
    """The tests that both cohorts have, pooled with weights of one over each effect's variance."""
    both = _effects(discovery, "discovery").merge(_effects(replication, "replication"), on=KEYS)
    primary = primary_rows(discovery)
    is_primary = pd.MultiIndex.from_frame(both[KEYS]).isin(pd.MultiIndex.from_frame(primary[KEYS]))
    both["role"] = np.where(is_primary, "primary", "exploratory")
    effects, errors, freedoms = (
        both[[f"discovery_{name}", f"replication_{name}"]].to_numpy(float)
        for name in ("effect", "se", "df")
    )
    weights = errors**-2
    pooled, error = np.average(effects, 1, weights), weights.sum(axis=1) ** -0.5
    # Weights that are themselves estimated widen the pooled error (Meier's correction).
    shares = weights * error[:, None] ** 2
    error = error * np.sqrt(1 + 4 * (shares * (1 - shares) / freedoms).sum(axis=1))
    freedom = 1 / (shares**2 / freedoms).sum(axis=1)
    margin = stdtrit(freedom, 0.975) * error
    spread = (errors**2).sum(axis=1)
    apart_freedom = spread**2 / (errors**4 / freedoms).sum(axis=1)
    apart = np.abs(effects[:, 0] - effects[:, 1]) / np.sqrt(spread)
    both = both.assign(
        pooled_effect=pooled,
        pooled_effect_low=pooled - margin,
        pooled_effect_high=pooled + margin,
        pooled_p=2 * stdtr(freedom, -np.abs(pooled / error)),
        p_difference=2 * stdtr(apart_freedom, -apart),
    )
    one_sided = stdtr(freedoms[:, 1], -np.sign(effects[:, 0]) * effects[:, 1] / errors[:, 1])
    is_finding = both["discovery_q"] < SIGNIFICANT
    of_findings = pd.Series(one_sided, both.index).where(is_finding)
    families = [both["contrast"], both["family"]]
    # A finding was picked for its size, which would carry a pooled test even if it is false.
    unselected = both["pooled_p"].mask(is_finding, 1)
    both["pooled_q"] = unselected.groupby(families).transform(lambda p: fdr(p.to_numpy()))
    both.loc[is_finding, POOLED_TEST] = np.nan
    both["q_replicated"] = of_findings.groupby(families).transform(lambda p: fdr(p.to_numpy()))
    return both


def _effects(tests: pd.DataFrame, cohort: str) -> pd.DataFrame:
    tests = tests.dropna(subset="t")
    if "df" not in tests:
        # Release 0.1.0 counted a state that is never visited as a dwell time of 0: another measure.
        tests = tests[~tests["feature"].str.startswith("dwell_")]
    # Results from before `se` and `df` were columns have the t, and nearly as many df as subjects.
    known = {
        "se": tests.get("se", tests["effect"] / tests["t"]),
        "df": tests.get("df", tests["n"] - 2),
    }
    # A primary test is a finding by its q over all primary tests, as in that cohort's report.
    known["q"] = tests.get("q_primary", tests["q"]).fillna(tests["q"])
    return tests[KEYS].join(tests.reindex(columns=SHOWN).assign(**known).add_prefix(f"{cohort}_"))
