"""Finds the test that each hypothesis names, once the states are fitted and all tests are made."""

from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.group_tests.naming import (
    OF_A_STATE,
    Named,
    contrast_of,
    named_by,
    network_members,
    problem,
)
from dynconn.core.job import Job
from dynconn.core.settings.statistics import Hypothesis
from dynconn.errors import InputError, suggestion
from dynconn.methods.steps import fitted_model
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.covariates import unadjusted_for
from dynconn.statistics.primary import TEST, with_hypotheses
from dynconn.statistics.resemblance import resemblances

NO_MODEL = "too few subjects have it, or it does not vary"


def evaluate_hypotheses(
    job: Job, by_method: dict[str, Comparisons], tests: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tests, in which only the hypotheses are primary, and what became of each hypothesis.

    A hypothesis about a single edge brings that edge's test into the table.
    """
    contrasts = list(dict.fromkeys(c.name for each in by_method.values() for c in each.planned))
    rows = []
    for number, hypothesis in enumerate(job.settings.statistics.hypotheses, 1):
        named, contrast = named_by(hypothesis, job.settings), contrast_of(hypothesis, contrasts)
        row = _as_given(number, hypothesis) | _with_states(job, hypothesis, named)
        found = _matching(tests[tests["contrast"] == contrast], named, row["feature"])
        if found.empty and named.edge_family:
            found = _edge_test(job, by_method[named.analysis.name], named, contrast, row["feature"])
            tests = pd.concat([tests, found], ignore_index=True) if len(found) else tests
        row |= {"contrast": contrast, "family": named.families[0]}
        if len(found) and "reason" not in row:
            row |= found[TEST].iloc[0].to_dict()
            row["reason"] = NO_MODEL if found["p"].isna().all() else None
        elif "reason" not in row:
            row["reason"] = _why_absent(number, hypothesis, named, contrast, by_method, tests)
        rows.append(row)
    stated = pd.DataFrame(rows)
    stated["feature"] = stated["feature"].mask(stated["resemblance"] <= 0)
    return with_hypotheses(tests, stated)


def _as_given(number: int, hypothesis: Hypothesis) -> dict[str, Any]:
    networks = zip(("state", "second_state"), map(", ".join, hypothesis.networks), strict=False)
    given = {"hypothesis": number, "stated": hypothesis.feature, "direction": hypothesis.direction}
    return given | dict(networks)


def _with_states(job: Job, hypothesis: Hypothesis, named: Named) -> dict[str, Any]:
    """The feature with each # replaced by the state that is most like its network."""
    feature, matches = named.feature, []
    for network in hypothesis.networks:
        assert named.method and named.method.state_maps
        states = named.method.state_maps(fitted_model(job.results, named.method))
        alike = resemblances(states, np.array(network_members(network, job.selection)))
        feature = feature.replace("#", str(alike.argmax() + 1), 1)
        matches.append([*np.sort(alike)[::-1], np.nan][:2])
    best, second = min(matches, default=(np.nan, np.nan))
    row = {"feature": feature, "resemblance": best, "next_resemblance": second}
    return row | ({"reason": "no state resembles the network"} if best <= 0 else {})


def _matching(tests: pd.DataFrame, named: Named, feature: str) -> pd.DataFrame:
    own = tests[tests["family"].isin(named.families)]
    spellings = [feature]
    if named.is_declared and feature.startswith("states_"):
        # A pair of states is listed once, with the lower number first.
        spellings.append("states_" + "_".join(feature.split("_")[:0:-1]))
    if (is_exact := own["feature"].isin(spellings)).any():
        return own[is_exact]
    return own.loc[[named.key(each) == named.key(feature) for each in own["feature"]]]


def _edge_test(
    job: Job, comparisons: Comparisons, named: Named, contrast: str, feature: str
) -> pd.DataFrame:
    """The row that ``statistics/tests`` would have for this edge; none if it was not tested."""
    ends = set(named.key(feature)[1:])
    regions = [region for region in job.selection.regions if region.casefold() in ends]
    cells = job.results.table(f"statistics/{named.edge_family}")
    at_ends = cells[["region_1", "region_2"]].astype(str).isin(regions).all(axis=1)
    cells = cells[at_ends & (cells["contrast"] == contrast)]
    if cells.empty:
        return cells
    state = "state " + cells["state"].astype(str) + ": " if OF_A_STATE.match(feature) else ""
    design, per_effect = comparisons.designs[contrast], cells["d"] / cells["effect"]
    rows = cells.assign(
        family=named.edge_family,
        feature=state + cells["region_1"].astype(str) + " × " + cells["region_2"].astype(str),
        se=cells["effect"] / cells["t"],
        d_low=cells["effect_low"] * per_effect,
        d_high=cells["effect_high"] * per_effect,
        df_tested=design.tested.shape[1],
        n_paired=np.minimum(design.contrast.paired_count, cells["n"])
        if design.contrast.is_within
        else None,
        covariates=", ".join(design.covariates) or None,
        unadjusted_for=", ".join(unadjusted_for(design)) or None,
    )
    return _matching(rows, named, feature)


def _why_absent(
    number: int,
    hypothesis: Hypothesis,
    named: Named,
    contrast: str,
    by_method: dict[str, Comparisons],
    tests: pd.DataFrame,
) -> str:
    """Why there is no such test. A name that only the finished tables can check is refused here."""
    features = tests.loc[tests["family"].isin(named.families), "feature"].unique()
    for comparisons in by_method.values():
        if contrast in comparisons.refused:
            return f"the contrast was refused: {comparisons.refused[contrast]}"
    if named.is_declared or OF_A_STATE.match(named.feature) or not len(features):
        return "the run has no such feature"
    if named.edge_family:
        is_directed = named.method and named.method.is_timing
        return "no such edge was tested" + ("; a lag is listed one way only" if is_directed else "")
    cause = f"`{named.analysis.name}` has no such feature. {suggestion(named.feature, features)}"
    raise InputError(problem(number, hypothesis, cause))
