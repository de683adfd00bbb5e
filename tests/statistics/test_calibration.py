"""A quick form of benchmarks/calibration.py, on made-up people: no design finds too much."""

import numpy as np
import pandas as pd
import pytest
from made_up_groups import SCENARIOS, allowed_rate
from rosters import make_roster, study_of

from dynconn.statistics.primary import directed_p

PEOPLE, DRAWS, FEATURES = 300, 16, 200
#: Where leaving out the covariates or the families must go wrong, or the test could not fail.
TRAPS = ("leans on", "differs in", "depends on", "shifts", "differ by", "curved", "families")


@pytest.fixture(scope="module")
def roster():
    """Each person's whole scan and its halves. The sites differ in age, as real ones do."""
    people = make_roster(PEOPLE, site=np.resize(list("abcdef"), PEOPLE))
    people["age"] += 4 * np.resize(np.arange(6), PEOPLE)
    lengths = {"whole": 160, "first": 70, "second": 70}
    return pd.concat(
        people.assign(part=part, windows_states=length).rename(index=f"{{}}_{part}".format)
        for part, length in lengths.items()
    )


def made_up_features(roster, rng):
    """Heavy-tailed noise, and each feature's own dependence on person, site, motion and length."""
    values = rng.standard_t(5, (len(roster), FEATURES)) * np.where(roster[["site"]] == "a", 2, 1)
    for column in ("subject", "site", "windows_states"):
        codes, levels = pd.factorize(roster[column])
        values += rng.normal(size=(len(levels), FEATURES))[codes]
    return values + np.outer(10 * roster["mean_fd"], rng.normal(size=FEATURES))


def last_contrast(scans, statistics, features):
    comparisons = study_of(scans, **statistics)
    if comparisons.planned[-1].name in comparisons.designs:
        return comparisons.test_contrast(comparisons.planned[-1], features)
    return None


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_made_up_studies_give_no_more_findings_than_chance(roster, scenario):
    rng, tables, naive = np.random.default_rng(0), [], []
    for draw in range(DRAWS):
        made_up = SCENARIOS[scenario](roster, rng)
        values = made_up.values(made_up_features(roster, rng), roster.index)
        features = pd.DataFrame(values, made_up.scans.index)
        tables.append(last_contrast(made_up.scans, made_up.statistics, features))
        if draw < 6 and any(trap in scenario for trap in TRAPS):
            naive.append(last_contrast(made_up.naive_scans, made_up.naive_statistics, features))
    tests = pd.concat(tables)
    assert len(tests) >= 0.9 * DRAWS * FEATURES
    assert (tests["p"] < 0.05).mean() <= allowed_rate(500)
    for sign in (-1, 1) if tests["t"].notna().any() else ():
        one_sided = directed_p(tests["p"], tests["t"], np.full(len(tests), sign))
        assert np.mean(one_sided < 0.05) <= allowed_rate(500)
    if naive and not scenario.startswith("visit"):
        assert (pd.concat(naive)["p"] < 0.05).mean() > allowed_rate(500)
