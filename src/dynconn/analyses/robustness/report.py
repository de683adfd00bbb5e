"""Robustness in the report."""

from collections.abc import Iterator

import pandas as pd

from dynconn.analyses.robustness.comparing import (
    agreement,
    followed_tests,
    significant_elsewhere,
    variant_names,
)
from dynconn.analyses.robustness.following import CHANGED, LEAST_MATCH
from dynconn.core.blocks import Block, Figure, Folded, Table, cite, code, see_figure
from dynconn.core.formatting import count, first_few, in_sentence, listed
from dynconn.core.settings.variants import variants_of
from dynconn.core.study import Study

MOST_NAMED = 4
OUTCOMES = ["changed", "significant", "reversed", "reversed_significant", "lost"]
COUNTS = {
    "contrast": "contrast",
    "family": "family",
    "feature": "measure",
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
    fates = [rows for _, rows in findings.groupby(OUTCOMES, sort=False)]
    yield from (_fate(study, rows) for rows in fates[:MOST_NAMED])
    if fates[MOST_NAMED:]:
        rest = pd.concat(fates[MOST_NAMED:])
        held = (rest["significant"] == rest["changed"]) & (rest["changed"] > 0)
        yield (
            f"Of {count(len(rest), 'further finding')}, {held.sum()} stayed significant under "
            f"every setting that bears on them, and {(rest['reversed'] > 0).sum()} reversed under "
            "some."
        )
    if len(others):
        risen = (others["ever_significant"] > 0).sum()
        caution = " That is no finding, since trying many settings makes it likely." * bool(risen)
        varied = (others["changed"] > 0).sum()
        limit = f", but only {varied} of them were varied at all" * bool(varied < len(others))
        yield (
            f"Of the {count(len(others), 'primary test')} that showed nothing in the main run, "
            f"{risen} became significant under some other setting and "
            f"{(others['reversed'] > 0).sum()} changed sign{limit}.{caution}"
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
    ending = f", of which {lost} could not be followed under some setting" if lost else ""
    affected = (tests["changed"] + tests["lost"] > 0).sum()
    return (
        f"The settings that were tried bear on {affected} of {count(len(tests), 'primary test')}"
        f"{ending}{see_figure('specification_curve')}. Whole patterns were not tested again."
    )


def _fate(study: Study, findings: pd.DataFrame) -> str:
    """One sentence for all the findings that fared alike."""
    row, parts = findings.iloc[0], []
    if row["changed"]:
        settings = count(row["changed"], "setting that bears", "settings that bear")
        parts.append(f"stayed significant under {row['significant']} of {settings} on it")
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
    named = []
    for _, rows in findings.groupby("contrast", sort=False):
        measures = map(study.settings.describe, rows["family"], rows["feature"])
        labels = first_few([in_sentence(each.label) for each in measures], MOST_NAMED)
        named.append(f"{labels} ({rows['contrast'].iloc[0]}, n = {rows['subjects'].min():,.0f})")
    subject = "The finding" if len(findings) == 1 else "Each of the findings"
    return f"{subject} on {first_few(named, MOST_NAMED)} {fate}."


def _who_is_included(tests: pd.DataFrame) -> Iterator[str]:
    tests = tests[(tests["role"] == "primary") & (tests["status"] == CHANGED)]
    other = tests[tests["subjects"] != tests["subjects_main"]]
    if other.empty:
        return
    names = [code(name) for name in variant_names(other).unique()]
    most = other.loc[(other["subjects"] - other["subjects_main"]).abs().idxmax()]
    yield (
        f"Under {first_few(names, MOST_NAMED)}, the tests did not rest on the same people as "
        f"in the main run (at the largest difference, n = {most['subjects']:,.0f} against "
        f"{most['subjects_main']:,.0f})."
    )
