"""How each primary test holds up across the variants."""

import numpy as np
import pandas as pd

from dynconn.analyses.robustness.following import CHANGED, KEYS, NO_MATCH, NOT_TESTED, UNCHANGED
from dynconn.core import SIGNIFICANT
from dynconn.core.settings.variants import MAIN
from dynconn.core.study import Study


def followed_tests(study: Study) -> pd.DataFrame:
    """Each followed test in the main run and in every variant, with the main run's beside it."""
    if study.has("robustness/followed"):
        tests = study.table("robustness/followed")
    else:
        # Results from before states were matched cannot tell which numbered features correspond.
        tests = study.table("robustness/tests").dropna(subset="p")
        is_lost = tests["feature"].str.contains(r"\d") & (tests["setting"] != MAIN)
        is_same = tests.duplicated([*KEYS, "p"])
        status = np.select([is_same, is_lost], [UNCHANGED, NO_MATCH], CHANGED)
        tests = tests.assign(role="primary", status=status)
    tests = tests.assign(
        is_main=tests["setting"] == MAIN,
        is_clear=tests["q_primary"] < SIGNIFICANT,
        subjects=tests["n_paired"].fillna(tests["n"]),
    )
    main = tests.loc[tests["is_main"], [*KEYS, "effect", "p", "subjects", "is_clear"]]
    return tests.merge(main, on=KEYS, suffixes=("", "_main"))


def variant_names(tests: pd.DataFrame) -> pd.Series:
    return (tests["setting"] + ": " + tests["value"].astype(str)).mask(tests["is_main"], MAIN)


def significant_elsewhere(study: Study) -> int:
    """The variants' significant tests that stand for none of the main run, as of a new state."""
    tests = followed_tests(study).query("role == 'primary' and status != @NO_MATCH")
    followed = tests[["setting", "value", "contrast", "family"]].assign(
        feature=tests.get("matched_feature", tests["feature"])
    )
    clear = study.table("robustness/tests").query("q_primary < @SIGNIFICANT")
    return len(clear) - len(clear.merge(followed.drop_duplicates()))


def agreement(study: Study) -> pd.DataFrame:
    """For each primary test, the number of variants with each outcome."""
    tests = followed_tests(study).query("role == 'primary'")
    changed = (tests["status"] == CHANGED) & ~tests["is_main"]
    # An omnibus test has no sign to lose.
    is_reversed = changed & (tests["effect"] * tests["effect_main"] < 0)
    outcomes = tests[KEYS].assign(
        changed=changed,
        significant=changed & tests["is_clear"] & ~is_reversed,
        reversed=is_reversed,
        reversed_significant=is_reversed & tests["is_clear"],
        ever_significant=tests["is_clear"],
        lost=tests["status"].isin([NO_MATCH, NOT_TESTED]),
    )
    main = tests.loc[tests["is_main"], [*KEYS, "subjects", "d", "q_primary", "is_clear"]]
    return main.merge(outcomes.groupby(KEYS, as_index=False).sum())
