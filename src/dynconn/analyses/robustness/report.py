"""Robustness in the report."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dynconn.analyses.robustness.comparing import (
    agreement,
    followed_tests,
    significant_elsewhere,
    variant_names,
)
from dynconn.analyses.robustness.following import CHANGED, LEAST_MATCH
from dynconn.core.blocks import Block, Figure, Folded, Table, cite, code, see_figure
from dynconn.core.formatting import count, in_sentence, listed
from dynconn.core.settings.variants import variants_of
from dynconn.core.study import Study

MOST_NAMED = 4
COUNTS = {
    **{name: name for name in ("contrast", "family", "feature")},
    "subjects": "n",
    "d": "d",
    "q_primary": "q",
    "changed": "variants that bear on it",
    "significant": "significant, same sign",
    "reversed": "with the other sign",
    "reversed_significant": "significant, other sign",
    "lost": "cannot be followed",
}
TESTS = [
    *("setting", "value", "contrast", "family", "feature", "status", "matched_feature", "match_r"),
    *("n", "n_paired", "d", "d_low", "d_high", "p", "q_primary"),
]


def section(study: Study) -> Iterator[Block]:
    source = "robustness/followed" if study.has("robustness/followed") else "robustness/tests"
    yield Figure("specification_curve")
    yield Figure("effect_by_state_count")
    yield Table("How each primary test holds up", source, agreement(study), COUNTS)
    tests = followed_tests(study).reindex(columns=TESTS)
    yield Folded("Every variant's tests", [Table("Tests", source, tests)])


def methods_text(study: Study) -> Iterator[str]:
    values: dict[str, list[str]] = {}
    for variant in variants_of(study.settings).values():
        values.setdefault(variant.setting, []).append(variant.label)
    tried = listed(f"{code(name)} ({', '.join(labels)})" for name, labels in values.items())
    yield (
        f"The primary tests were repeated with one setting changed at a time, namely {tried}, and "
        f"drawn as specification curves {cite('simonsohn2020')}."
    )
    tests = followed_tests(study)
    if "match_r" in tests and (tests["match_r"] < 1).any():
        yield (
            "Where states were fitted again, each was matched to the new state whose time course "
            f"correlated most with its own, if that correlation reached {LEAST_MATCH}."
        )


def results_text(study: Study) -> Iterator[str]:
    tests = agreement(study)
    if tests.empty:
        return
    findings, others = tests[tests["is_clear"]], tests[~tests["is_clear"]]
    # The top of the page has room for few sentences, so a reversal comes first.
    findings = findings.sort_values(["reversed", "q_primary"], ascending=[False, True])
    for row in findings[:MOST_NAMED].to_dict("records"):
        yield _fate(study, row)
    if len(rest := findings[MOST_NAMED:]):
        held = (rest["significant"] == rest["changed"]) & (rest["changed"] > 0)
        yield (
            f"Of {count(len(rest), 'further finding')}, {held.sum()} stayed significant under "
            f"every setting that bears on them, and {(rest['reversed'] > 0).sum()} reversed under "
            "some."
        )
    if len(others):
        risen = (others["ever_significant"] > 0).sum()
        caution = " That is no finding, since trying many settings makes it likely." * bool(risen)
        yield (
            f"Of the {count(len(others), 'primary test')} that showed nothing in the main run, "
            f"{risen} became significant under some other setting and "
            f"{(others['reversed'] > 0).sum()} changed sign.{caution}"
        )
    yield _coverage(tests)
    if elsewhere := significant_elsewhere(study):
        yield (
            f"The variants also had {count(elsewhere, 'significant test')} without a counterpart "
            "among the main run's primary tests, such as one of a new state."
        )
    yield from _who_is_included(followed_tests(study))


def _coverage(tests: pd.DataFrame) -> str:
    lost = (tests["lost"] > 0).sum()
    ending = f"; {lost} could not be followed under some setting" if lost else ""
    return (
        f"The settings that were tried bear on {(tests['changed'] > 0).sum()} of "
        f"{count(len(tests), 'primary test')}{ending}{see_figure('specification_curve')}."
    )


def _fate(study: Study, row: dict[Any, Any]) -> str:
    label = in_sentence(study.settings.describe(row["family"], row["feature"]).label)
    parts = []
    if row["changed"]:
        settings = count(row["changed"], "setting")
        parts.append(f"stayed significant under {row['significant']} of {settings} that bear on it")
    if row["reversed"]:
        clearly = f" (significantly under {row['reversed_significant']})"
        parts.append(
            f"reversed under {row['reversed']}{clearly * bool(row['reversed_significant'])}"
        )
    if row["lost"]:
        settings = count(row["lost"], "setting")
        parts.append(
            f"could not be followed under {settings}, for want of a matching state or test"
        )
    fate = listed(parts) or "was not put to the test, since none of the settings bears on it"
    return f"The finding on {label} ({row['contrast']}, n = {row['subjects']:,.0f}) {fate}."


def _who_is_included(tests: pd.DataFrame) -> Iterator[str]:
    tests = tests[(tests["role"] == "primary") & (tests["status"] == CHANGED)]
    other = tests[tests["subjects"] != tests["subjects_main"]]
    if other.empty:
        return
    names = [code(name) for name in variant_names(other).unique()]
    more = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    most = other.loc[(other["subjects"] - other["subjects_main"]).abs().idxmax()]
    yield (
        f"Under {listed(names[:MOST_NAMED] + more)}, the tests did not rest on the same people as "
        f"in the main run (at the largest difference, n = {most['subjects']:,.0f} against "
        f"{most['subjects_main']:,.0f})."
    )
