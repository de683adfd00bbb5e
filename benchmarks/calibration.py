"""False findings and power of the group tests, in studies that are made up of real controls.

It writes the tables and the picture of docs/calibration.md. Name scenarios to run only those.
"""

import sys

import numpy as np
from calibration_features import EDGES, measured_controls
from calibration_outcomes import (
    FALSE,
    HEADLINE,
    NAIVE,
    REFUSED,
    effect_for_plain_test,
    family_outcomes,
    has_max_t_finding,
    hypothesis_outcomes,
    p_and_t,
    power_against_ancova,
)
from calibration_tables import draw_false_findings, publish

from dynconn.core.settings.model import Settings
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.regression import fdr

# isort: split
from made_up_groups import SCENARIOS, SMALL_STUDIES, allowed_rate

DRAWS = 500
#: Fresh draws for a design with a rate above the limit, which tell chance from a fault.
REPEATS = 2000
#: The naive test only shows that a scenario is a real trap, which takes few draws.
NAIVE_DRAWS = 50
PLANTED_SDS = 0.5
DEFAULT_HEADLINE = "headline of the default methods"
DEFAULT_SUMMARIES = ("thermodynamic_summary", "state_summary")
#: A feature that some scans lack needs a model of its own, so a draw takes only one of those.
GAPS, WITH_GAPS = "a feature that some scans lack", 1


class Features:
    """All the families side by side, so that one fit tests them."""

    def __init__(self, families, primary):
        self.values = np.hstack(list(families.values()))
        names = np.repeat(list(families), [each.shape[1] for each in families.values()])
        is_whole = np.isfinite(self.values).all(axis=0)
        self.with_gaps, self.whole = self.values[:, ~is_whole], self.values[:, is_whole]
        names = names[is_whole]
        self.places = {
            HEADLINE: np.flatnonzero(np.isin(names, primary)),
            DEFAULT_HEADLINE: np.flatnonzero(np.isin(names, DEFAULT_SUMMARIES)),
        }
        self.places |= {name: np.flatnonzero(names == name) for name in dict.fromkeys(names)}
        self.places[GAPS] = len(names) + np.arange(WITH_GAPS)

    def of(self, made_up, roster, rng):
        used = made_up.scans.index.union(made_up.scans.get("shares", made_up.scans.index).unique())
        rows = roster.index.get_indexer(used)
        gaps = rng.choice(self.with_gaps.shape[1], WITH_GAPS, replace=False)
        return made_up.values(
            np.hstack([self.whole[rows], self.with_gaps[np.ix_(rows, gaps)]]), used
        )


def fitter(scans, statistics):
    """The function that fits features under a study's last contrast, or None if that is refused."""
    comparisons = Comparisons(scans, Settings(statistics=statistics), "states")
    contrast = comparisons.planned[-1]
    order = scans.index.get_indexer(contrast.rows.scans.index)
    if contrast.name in comparisons.refused:
        return None
    return lambda values: list(comparisons.fits(contrast, values[order]))


def outcomes(scenario, roster, features, draws=DRAWS, stream="calibration"):
    rng, places = random_stream(0, stream, scenario), features.places
    size = None
    for draw in range(draws):
        made_up = SCENARIOS[scenario](roster, rng)
        fit = fitter(made_up.scans, made_up.statistics)
        yield HEADLINE, REFUSED, fit is None
        if fit is None:
            continue
        values = features.of(made_up, roster, rng)
        fits, primary = fit(values), values[:, places[HEADLINE]]
        p, t = p_and_t(fits, values.shape[1])
        yield from family_outcomes(fits, p, places, PLANTED_SDS, rng)
        yield from hypothesis_outcomes(p[places[HEADLINE]], t[places[HEADLINE]], rng)
        yield (
            "max-T of occupancy",
            FALSE,
            has_max_t_finding(fit(values[:, places["occupancy"]]), rng),
        )
        if scenario in SMALL_STUDIES:
            size = size or effect_for_plain_test(made_up.scans)
            yield from power_against_ancova(fit(primary)[0], size)
        if draw < NAIVE_DRAWS and (naive := fitter(made_up.naive_scans, made_up.naive_statistics)):
            yield NAIVE, FALSE, (fdr(p_and_t(naive(primary), primary.shape[1])[0]) < 0.05).any()


if __name__ == "__main__":
    roster, families, primary = measured_controls()
    some = np.random.default_rng(0).choice(families["static_cells"], EDGES, False, axis=1)
    features = Features(families | {"static_cells": some}, primary)
    for scenario in sys.argv[1:] or SCENARIOS:
        if publish("designs", scenario, outcomes(scenario, roster, features)) > allowed_rate(DRAWS):
            publish("repeats", scenario, outcomes(scenario, roster, features, REPEATS, "repeats"))
    draw_false_findings()
