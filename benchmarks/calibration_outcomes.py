"""What becomes of one made-up study: false findings, and planted effects that are found."""

import numpy as np
from scipy import stats
from statsmodels.stats.power import TTestIndPower, TTestPower

from dynconn.statistics.permutation import MaxT
from dynconn.statistics.primary import directed_p
from dynconn.statistics.regression import fdr, regress
from dynconn.statistics.terms import covariate_values

FALSE, POWER = "false findings", "power"
HEADLINE, NAIVE, REFUSED = "headline", "headline of the naive test", "refused"
PERMUTATIONS = 99
HYPOTHESES = 3


def p_and_t(fits, count):
    p, t = np.full((2, count), np.nan)
    for fit in fits:
        p[fit.columns], t[fit.columns] = fit.estimates.p, fit.estimates.t
    return p, t


def family_outcomes(fits, p, families, planted_sds, rng):
    """For each family, whether it has a finding, and whether an effect planted in it is found.

    ``families`` has each one's places among the features.
    """
    # Effects are planted in the features that every scan has.
    whole = max(fits, key=lambda fit: len(fit.columns))
    contrast = whole.design.contrast
    is_testable = np.zeros(len(p), bool)
    is_testable[whole.columns] = np.isfinite(p[whole.columns])
    choices = {name: columns[is_testable[columns]] for name, columns in families.items()}
    planted = {name: c[int(rng.random() * len(c))] for name, c in choices.items() if len(c)}
    values = whole.values[:, np.searchsorted(whole.columns, list(planted.values()))]
    per_unit = planted_sds * values.std(axis=0) / np.prod([s.std() for s in contrast.scores])
    shifted = regress(whole.design, values + per_unit * contrast.tested[:, :1]).p
    for name, columns in families.items():
        if np.isfinite(p[columns]).any():
            yield name, FALSE, (fdr(p[columns]) < 0.05).any()
    for (name, feature), new_p in zip(planted.items(), shifted, strict=True):
        is_planted = families[name] == feature
        yield name, POWER, fdr(np.where(is_planted, new_p, p[families[name]]))[is_planted][0] < 0.05


def hypothesis_outcomes(p, t, rng):
    """False findings of hypotheses about these features. Skewed ones err more in one direction."""
    p, t = p[np.isfinite(t)], t[np.isfinite(t)]
    if len(t):
        chosen = rng.choice(len(t), HYPOTHESES, replace=False)
        mixed = directed_p(p[chosen], t[chosen], rng.choice([-1, 0, 1], HYPOTHESES))
        yield "three hypotheses", FALSE, (fdr(mixed) < 0.05).any()
        for name, sign in (("greater", 1), ("less", -1)):
            one_sided = directed_p(p, t, np.full(len(t), sign))
            yield f"one hypothesis, {name}", FALSE, np.mean(one_sided < 0.05)


def has_max_t_finding(fits, rng):
    null = MaxT(fits[0].design.contrast, PERMUTATIONS, rng)
    observed = [(null.add(fit), fit.estimates.p) for fit in fits]
    return any((null.p_values(*each) <= 0.05).any() for each in observed)


def effect_for_plain_test(scans):
    """The effect, in SDs, that the two-sample or the paired t-test finds 80% of the time."""
    test, size = (TTestPower(), "nobs") if "visit" in scans else (TTestIndPower(), "nobs1")
    return test.solve_power(alpha=0.05, power=0.8, **{size: len(scans) // 2})


def power_against_ancova(fit, size):
    """The share of the features in which each of three tests finds an effect of this size."""
    design, values = fit.design, fit.values[:, np.isfinite(fit.estimates.p)]
    contrast, x = design.contrast, design.contrast.tested[:, 0]
    covariates = [covariate_values(contrast, name) for name in design.covariates]
    covariates = np.hstack([np.zeros((len(x), 1)), *covariates])
    if contrast.is_within:
        # The rows are in the order of the subjects, so these are their changes.
        spread = (values[x == 1] - values[x == 0]).std(axis=0, ddof=1)
        values = values + size * np.outer(x, spread)
        y, covariates = (each[x == 1] - each[x == 0] for each in (values, covariates))
        plain = np.ones((len(y), 1))
    else:
        y = values = values + size * np.outer(x, values.std(axis=0, ddof=1))
        plain = np.column_stack([x, np.ones(len(x))])
    yield "plain test", POWER, np.mean(_classical_p(plain, y) < 0.05)
    yield "ANCOVA", POWER, np.mean(_classical_p(np.hstack([plain, covariates]), y) < 0.05)
    yield "dynconn", POWER, np.mean(regress(design, values).p < 0.05)


def _classical_p(x, y):
    """Ordinary least squares for the first regressor, written out apart from dynconn's."""
    inverse, df = np.linalg.pinv(x, rcond=1e-10), len(x) - np.linalg.matrix_rank(x, rtol=1e-10)
    variance = np.square(y - x @ (inverse @ y)).sum(axis=0) / df * np.square(inverse[0]).sum()
    return 2 * stats.t.sf(np.abs(inverse[0] @ y) / np.sqrt(variance), df)
