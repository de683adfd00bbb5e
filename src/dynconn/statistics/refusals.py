"""Why a contrast cannot be tested, and what to change."""

from functools import lru_cache

import numpy as np
from scipy.special import betainc

from dynconn.numerics.arrays import Floats
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.design import Design, as_nuisance, extended, plain_design, residualise
from dynconn.statistics.factors import MIN_GROUP_SIZE

NOTHING_LEFT = 1e-9
MORE_SUBJECTS = "add subjects, or join levels in the sheet"
#: On real controls, adjusting for censoring holds the tests' level up to about this share.
CENSORING_LIMIT = 0.4
#: Where censoring explains less than this share, the laxer limit for scan length applies.
SOME_CENSORING = 0.1
CHANCE = 0.001


class Untestable(Exception):
    """A contrast that cannot be tested; the message says why."""


@lru_cache(maxsize=1)
def refusal(contrast: Contrast) -> str | None:
    """Why the contrast cannot be tested under any choice of covariates, if it cannot."""
    if cause := _too_few(contrast):
        return cause
    plain, variable = plain_design(contrast), contrast.variable
    lengths = np.linalg.svdvals(plain.tested)
    if lengths[-1] <= 1e-7 * np.linalg.norm(contrast.tested) or plain.residual_df < 1:
        return f"the scans do not tell {variable} from the rest of the design; test a simpler one"
    if share_left(plain, _with(plain, "site", "tr")) < NOTHING_LEFT:
        causes = {"site": ["site"], "TR": ["tr"], "site and TR": ["site", "tr"]}
        for cause, names in causes.items():
            if share_left(plain, _with(plain, *names)) < NOTHING_LEFT:
                return (
                    f"{variable} coincides with {cause}, so their effects cannot be told apart; "
                    f"add scans of each level with the same {cause}"
                )
    return None


def _too_few(contrast: Contrast) -> str | None:
    count = len(contrast.cell_levels)
    informative = contrast.cells >= 0
    if contrast.is_within:
        informative &= np.bincount(contrast.subjects)[contrast.subjects] > 1
    pairs = np.unique((contrast.subjects * count + contrast.cells)[informative])
    sizes = np.bincount(pairs % count, minlength=count)
    if contrast.variable == "group" and not sizes[0] and len(contrast.members):
        scans = contrast.rows.scans
        patients = scans[scans["group"].isin(contrast.comparisons[0].levels[1:])]
        if sites := ", ".join(sorted(set(patients["site"].dropna()))):
            return (
                f"group coincides with site: no included control was scanned at {sites}; "
                "add controls from there"
            )
    if count > 1 and sizes.min() < MIN_GROUP_SIZE:
        needs = "each group needs {} subjects"
        if contrast.is_within:
            needs = "each level needs {} subjects who were also scanned at another"
        found = " and ".join(map(str, sizes[::-1]))
        return f"{needs.format(MIN_GROUP_SIZE)}, and these have {found}; {MORE_SUBJECTS}"
    fewest = MIN_GROUP_SIZE if contrast.is_within else 2 * MIN_GROUP_SIZE
    if sizes.sum() < fewest or any(np.ptp(score) == 0 for score in contrast.scores):
        return f"it needs {fewest} subjects among whom the variable varies; add subjects"
    return None


def _with(design: Design, *names: str) -> Floats:
    """The design's nuisance basis with these columns too. A missing category is one more level."""
    contrast, basis = design.contrast, design.nuisance
    for name in names:
        if name in contrast.rows.scans and name not in contrast.columns:
            basis = extended(basis, as_nuisance(contrast, np.nan_to_num(contrast.regressors(name))))
    return basis


def share_left(design: Design, nuisance: Floats) -> float:
    """The share of the tested regressor's variance that a wider nuisance basis does not explain.

    With several tested regressors, it is that of their least distinct combination.
    """
    return float(np.linalg.svdvals(residualise(design.directions, nuisance))[-1] ** 2)


def length_refusal(contrast: Contrast, length_limit: float) -> str | None:
    """Refuses a contrast whose levels can nearly be told from scan length or censoring alone.

    A straight line in them cannot then be trusted to remove their effect. Their share is of the
    variance that site and TR leave, and must be more than a small cohort could get by chance.
    """
    protocol = Design(contrast, _with(plain_design(contrast), "site", "tr"))
    both = Design(contrast, _with(protocol, "windows", "missing_share"))
    left = share_left(protocol, both.nuisance)
    is_censored = 1 - share_left(protocol, _with(protocol, "missing_share")) > SOME_CENSORING
    if 1 - left <= (min(CENSORING_LIMIT, length_limit) if is_censored else length_limit):
        return None
    spare, used = both.spare_rows + 1, protocol.spare_rows - both.spare_rows
    if spare < 1 or betainc(spare / 2, used / 2, left) > CHANCE:
        return None
    column = max(contrast.comparisons, key=lambda each: each.factor.is_within).factor.column
    return (
        f"{'censoring' if is_censored else 'scan length'} explains {1 - left:.0%} of "
        f"{contrast.variable}, so their effects cannot be told apart; "
        f"set `cohort.match_on: {column}` to make the scans alike"
    )
