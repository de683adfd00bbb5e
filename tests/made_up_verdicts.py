"""Many made-up studies from pools of measured scans, each given its verdicts.

A pool is an array of scans × versions × values. Version 0 is the scan and the others are its
surrogates. The values are the features, followed by the indices of artefacts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dynconn.analyses.checks.evidence import FEWEST_FURTHER
from dynconn.core.settings.model import Settings
from dynconn.numerics.artefacts import INDICES, artefact_indices
from dynconn.numerics.connectivity.surrogates import PhaseRandomiser
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.regression import fdr
from dynconn.statistics.verdicts import artefact_tests, surrogate_tests, verdicts

DEFAULTS = Settings().statistics


@dataclass(frozen=True)
class MadeUpStudy:
    sheet: pd.DataFrame
    statistics: dict
    cases: dict
    """Pools with a scan for each row of the sheet. Each gets its verdicts by itself."""


def measured(scans, features_of, tr, draws, rng):
    pool = []
    for scan in scans:
        randomiser = PhaseRandomiser(scan)
        versions = [scan, *(randomiser.draw(rng) for _ in range(draws))]
        pool.append([[*(features_of(x) | artefact_indices(x, tr)).values()] for x in versions])
    return np.array(pool)


def verdicts_of(studies, rng, finding_draws=DEFAULTS.finding_draws):
    """A row for each study, case and feature. As in a run, a close verdict gets more surrogates."""
    rounds = [DEFAULTS.surrogate_draws + each for each in (FEWEST_FURTHER, finding_draws)]
    tests = [_tests(study, rounds, rng) for study in studies]
    primary = _stacked([each[0] for each in tests], "feature")
    primary["q_primary"] = primary.groupby("contrast")["p"].transform(lambda p: fdr(p.to_numpy()))
    first, second = (
        verdicts(
            primary.assign(draws=draws),
            _stacked([each[1][draws] for each in tests], "feature"),
            _stacked([each[2][draws] for each in tests], "artefact"),
        )
        for draws in rounds
    )
    gets_more = first["is_close"].eq(True).groupby(first["contrast"]).transform("any")
    return first.mask(gets_more, second, axis=0).join(primary[["case", "study"]])


def _tests(study, rounds, rng):
    """The tests of the scans, and for each number of draws those of surrogates and artefacts."""
    roster = study.sheet.assign(tr=2.0, windows_states=100).rename(index=str).rename_axis("scan")
    roster = roster.assign(**dict.fromkeys({"group", "site"} - set(roster)))
    settings = Settings(statistics=study.statistics | {"covariates": []})
    comparisons = Comparisons(roster, settings, "states")
    pools = np.stack(list(study.cases.values()), axis=1)
    own, count = pools[:, :, 0], pools.shape[-1] - len(INDICES)

    def table(values, names):
        columns = [f"{case}|{name}" for case in study.cases for name in names]
        return pd.DataFrame(values.reshape(len(roster), -1), roster.index, columns)

    observed, surrogates, artefacts = table(own[..., :count], range(count)), {}, {}
    for draws, phase in zip(rounds, _resampled_means(pools[:, :, 1:], rounds, rng), strict=True):
        features = table(phase[..., :count], range(count))
        surrogates[draws] = surrogate_tests(comparisons, observed, features)
        artefacts[draws] = artefact_tests(comparisons, table((own - phase)[..., count:], INDICES))
    return comparisons.test(observed), surrogates, artefacts


def _resampled_means(surrogates, rounds, rng):
    """The means of the first so many draws, each of which is one of the measured surrogates."""
    *scans, count, _ = surrogates.shape
    mean = surrogates.mean(axis=-2, keepdims=True)
    deviations = (surrogates - mean) * np.sqrt(count / (count - 1))
    picks = 0
    for draws, more in zip(rounds, np.diff(rounds, prepend=0), strict=True):
        picks += rng.multinomial(more, np.full(count, 1 / count), (*scans, 1))
        yield (mean + picks @ deviations / draws)[..., 0, :]


def _stacked(tables, column):
    """Each case of each study becomes a contrast of its own."""
    table = pd.concat(tables, keys=range(len(tables)), names=["study"]).reset_index(level=0)
    table = table.reset_index(drop=True).assign(method="any", family="any")
    codes, names = pd.factorize(table[column])
    table[["case", column]] = np.array([name.split("|") for name in names], object)[codes]
    return table.assign(contrast=table.groupby(["study", "case"]).ngroup())


def rate(table, is_counted):
    """For each case, the share of studies with any such row."""
    by_study = is_counted.groupby([table["case"], table["study"]], sort=False).any()
    return by_study.groupby("case", sort=False).mean()


def two_groups(pools, size, rng):
    """Controls as they are, against other people with each case's addition.

    If the pool has too few people, they are drawn with replacement.
    """
    plain = pools["nothing"]
    controls, patients = rng.choice(len(plain), (2, size), replace=2 * size > len(plain))
    sheet = pd.DataFrame({"subject": range(2 * size), "group": np.repeat(["control", "ill"], size)})
    cases = {case: np.vstack([plain[controls], pool[patients]]) for case, pool in pools.items()}
    return MadeUpStudy(sheet.astype(str), {}, cases)


def with_static_effect(sheet, statistics, pool, is_raised):
    """Raises some scans' features and their surrogates' alike: a finding with no excess."""
    shift = 3 * np.outer(is_raised, pool[:, 0].std(axis=0, ddof=1))
    shift[:, -len(INDICES) :] = 0
    return MadeUpStudy(sheet.astype(str), statistics, {"static": pool + shift[:, None]})


def visits(pools, size, rng, variable="visit"):
    """Half the people switch at both visits. ``pools``: two without switching, and two with."""
    people = np.repeat(rng.permutation(len(pools[0]))[:size], 2)
    order = np.concatenate([2 * rng.integers(2) + rng.permutation(2) for _ in range(size)])
    sheet = pd.DataFrame({"subject": people, "visit": np.resize(["pre", "post"], 2 * size)})
    sheet["group"] = np.repeat(["control", "ill"], size)
    is_raised = (sheet["visit"] == "post") & ((variable == "visit") | (sheet["group"] == "ill"))
    pool = np.array(pools)[order, people]
    return with_static_effect(sheet, {"variable": variable}, pool, is_raised)


def families(pools, count, rng):
    """Families of one to four, half of them ill. In a random half, every member switches."""
    family = np.repeat(np.arange(count), rng.integers(1, 5, count))[: len(pools[0])]
    people = rng.permutation(len(pools[0]))[: len(family)]
    sheet = pd.DataFrame({"subject": people, "family": family})
    sheet["group"] = np.where(family % 2, "ill", "control")
    pool = np.array(pools)[2 * rng.integers(2, size=count)[family], people]
    return with_static_effect(sheet, {"cluster": "family"}, pool, family % 2)
