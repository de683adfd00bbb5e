"""Which covariates and subjects enter a contrast's model. The features play no part in this."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy.special import betainc

from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Bools, Floats
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.design import (
    FULL_LEVERAGE,
    Design,
    as_nuisance,
    extended,
    plain_design,
    residualise,
)
from dynconn.statistics.refusals import NOTHING_LEFT, Untestable, refusal, share_left
from dynconn.statistics.regression import regress
from dynconn.statistics.terms import LOG_MOTION, Term, covariate_values, model_terms

#: In this order, so that TR and length are the ones dropped when they only repeat the site.
USUAL_COVARIATES = ("site", "tr", "age", "sex", "mean_fd", "windows")
WHERE_THEY_VARY = ("missing_share", "group")
#: These change the measures so much that a subject is left out sooner than they are.
PROTOCOL = ("site", "tr")
MIN_DEGREES_OF_FREEDOM = 2
IMBALANCE_LEVEL = 0.001
INVERSE_WINDOWS = "inverse_windows"
#: Robust errors fail where so few subjects hold over half of a score's variance.
MOST_OUTLIERS = 3
SUBJECTS_PER_OUTLIER = 6
#: An outlier lies at least this many of the others' SDs from the mean.
OUTLIER_SDS = 3.5

# Reasons for dropping a covariate that leave nothing unadjusted.
NOT_KNOWN = "it is not known"
CONSTANT = "it does not vary in the model"
REPEATS = "it only repeats others"
REPEATS_TESTED = "it only repeats what is tested"
ONE_SUBJECT = "it only sets single subjects apart, who would then not count"
HARMLESS = (NOT_KNOWN, CONSTANT, REPEATS, REPEATS_TESTED, ONE_SUBJECT)

NEEDED = "the contrast could not be tested without the subjects whom it would remove"
FEWER = "name fewer `statistics.covariates`"


def spelled_out(listed: list[str], scans: pd.DataFrame) -> list[str]:
    """The covariates, with `auto` replaced by those that it stands for among these scans."""
    varying = [name for name in WHERE_THEY_VARY if name in scans and scans[name].nunique() > 1]
    auto = [*USUAL_COVARIATES, *varying]
    return list(dict.fromkeys(n for name in listed for n in (auto if name == "auto" else [name])))


def unadjusted_for(design: Design) -> list[str]:
    """The covariates that are not in the model, although they may confound it."""
    return [name for name, reason in design.dropped.items() if reason not in HARMLESS]


def adjusted_design(contrast: Contrast, covariates: list[str]) -> Design:
    """The contrast's model with as many of the covariates as can be used.

    Raises ``Untestable`` if there is none.
    """
    names = [name for name in covariates if name not in contrast.columns]
    contrast, dropped = _complete_cases(contrast, names)
    design = _final_design(_without_outliers(contrast), names, dropped)
    if "mean_fd" in design.covariates and _motion_is_curved(design):
        design = _final_design(design.contrast, [*names, LOG_MOTION], dropped)
    return _with_curved_length(design) if "windows" in design.covariates else design


def _complete_cases(contrast: Contrast, names: list[str]) -> tuple[Contrast, dict[str, str]]:
    """The rows that have every covariate, and the covariates that too few rows have for that."""
    lacking: dict[str, Bools] = {}
    dropped, leaving = {}, np.zeros(len(contrast.members), bool)
    for name in names:
        lacks = np.isnan(covariate_values(contrast, name)[:, 0])
        if lacks.all():
            dropped[name] = NOT_KNOWN
        elif lacks.any() and _leaves_too_few(contrast, leaving | lacks):
            count = len(np.unique(contrast.subjects[lacks]))
            dropped[name] = f"it is missing for {count} of the subjects, and too few would be left"
        else:
            lacking[name], leaving = lacks, leaving | lacks
    reasons = [
        "no " + ", ".join(name for name, lacks in lacking.items() if lacks[row])
        for row in np.flatnonzero(leaving)
    ]
    return contrast.without(leaving, reasons), dropped


def _leaves_too_few(contrast: Contrast, leaving: Bools) -> bool:
    """Whether a compared level would lose more than half of its rows, or no test would be left."""
    compared = contrast.cells >= 0
    lost = np.bincount(contrast.cells[compared], leaving[compared])
    loses_most = bool((2 * lost > np.bincount(contrast.cells[compared])).any())
    return loses_most or _is_needed(contrast, leaving)


def _is_needed(contrast: Contrast, rows: Bools) -> bool:
    """Whether the contrast can be tested with these rows, and not without them."""
    return bool(refusal(contrast.without(rows))) and not refusal(contrast)


def _without_outliers(contrast: Contrast) -> Contrast:
    """Leaves out subjects whose scores are so extreme that the slope would be theirs alone."""
    while contrast.scores and not refusal(contrast):
        outlying = _outlying(contrast)
        if not outlying.any() or _is_needed(contrast, outlying):
            break
        score = " or ".join(each.name for each in contrast.comparisons if not each.levels)
        reason = f"their {score} is so far from the others' that it would decide the slope"
        contrast = contrast.without(outlying, reason)
    return contrast


def _outlying(contrast: Contrast) -> Bools:
    """Outliers are sought within each group, since all members of a small one have much weight."""
    weights = np.square(plain_design(contrast).directions).mean(axis=1)
    between = (each for each in contrast.comparisons if each.levels and not each.factor.is_within)
    groups = np.zeros(len(weights))
    for each in between:
        groups = contrast.rows.values[each.factor.column][contrast.members]
    outlying = np.zeros(len(weights), bool)
    # Someone whose score never changes has no weight within subjects, and is no yardstick.
    for rows in ((groups == group) & (weights > NOTHING_LEFT**2) for group in set(groups)):
        subjects, places = np.unique(contrast.subjects[rows], return_inverse=True)
        shares = np.bincount(places, weights[rows])
        order = np.argsort(-shares)
        for count in range(min(MOST_OUTLIERS, len(order) // SUBJECTS_PER_OUTLIER), 0, -1):
            extreme, others = np.split(shares[order], [count])
            if extreme.sum() > others.sum() and extreme.min() > OUTLIER_SDS**2 * others.mean():
                outlying |= np.isin(contrast.subjects, subjects[order[:count]])
                break
    return outlying


def _motion_is_curved(design: Design) -> bool:
    """Whether the log of motion plainly goes with what is tested, even given the covariates.

    Motion is skewed, so a straight line in it can leave the groups apart in its logarithm. On real
    controls that doubles the false findings.
    """
    log_motion = covariate_values(design.contrast, LOG_MOTION)
    return bool(regress(design, log_motion, robust=False).p[0] < IMBALANCE_LEVEL)


def _with_curved_length(design: Design) -> Design:
    """Adds 1 / windows where scan length plainly goes with what is tested, given site and TR.

    A short scan understates any spread over time, by about that much. The log of the window count
    takes out only part of it, and the rest would pass for an effect. The term is left out where it
    would cost a subject or the test.
    """
    contrast, rows = design.contrast, design.contrast.rows
    inverse = rows.average(np.exp(-rows.scans[["windows"]].to_numpy(float)))[contrast.members]
    protocol = plain_design(contrast).nuisance
    for name in (name for name in PROTOCOL if name in design.covariates):
        protocol = extended(protocol, as_nuisance(contrast, covariate_values(contrast, name)))
    lengths = np.hstack([covariate_values(contrast, "windows"), inverse])
    if not (regress(Design(contrast, protocol), lengths, robust=False).p < IMBALANCE_LEVEL).any():
        return design
    nuisance = extended(design.nuisance, as_nuisance(contrast, inverse))
    wider = Design(contrast, nuisance, [*design.covariates, INVERSE_WINDOWS], design.dropped)
    is_usable = (
        nuisance.shape != design.nuisance.shape
        and share_left(design, nuisance) >= NOTHING_LEFT
        and wider.spare_rows >= MIN_DEGREES_OF_FREEDOM
        and not (wider.leverage > np.maximum(design.leverage + 1e-6, FULL_LEVERAGE)).any()
        and not wider.rests_on_one_cluster
        and wider.degrees_of_freedom >= 1
    )
    return wider if is_usable else design


def _final_design(contrast: Contrast, names: list[str], dropped: dict[str, str]) -> Design:
    """The model once every subject whom it would fit exactly has been left out."""
    while True:
        if cause := refusal(contrast):
            gone = Counter(contrast.left_out.values())
            raise Untestable(
                "; ".join([cause, *(f"{n} left out ({why})" for why, n in gone.items())])
            )
        terms = model_terms(contrast, [name for name in names if name not in dropped])
        design, causes = _with_terms(contrast, [t for t in terms if t.name not in dropped], dropped)
        alone = design.leverage > FULL_LEVERAGE
        # Within subjects, a row that is fitted exactly has no weight, and can stay.
        if contrast.is_within or not alone.any():
            return _with_enough_clusters(design)
        both = f"combination of {contrast.variable} and the covariates"
        culprits = [causes.get(row, both) for row in np.flatnonzero(alone).tolist()]
        dispensable = set(culprits) - {both, *PROTOCOL}
        if dispensable and _is_needed(contrast, alone):
            dropped = dropped | dict.fromkeys(sorted(dispensable), NEEDED)
        else:
            reason = "no other subject shares their {}, so the model cannot estimate their error"
            contrast = contrast.without(alone, [reason.format(cause) for cause in culprits])


def _with_enough_clusters(design: Design) -> Design:
    unit = design.contrast.cluster or "subject"
    if design.rests_on_one_cluster:
        raise Untestable(f"the effect rests on a single {unit}; add subjects, or {FEWER}")
    if design.degrees_of_freedom < 1 - 1e-6:
        raise Untestable(f"too few of the scans differ in {unit}; add subjects, or {FEWER}")
    return design


def _with_terms(
    contrast: Contrast, terms: list[Term], dropped: dict[str, str]
) -> tuple[Design, dict[int, str]]:
    """The model, and for each row that its covariates fit exactly, the one that does it."""
    plain = design = protocol = plain_design(contrast)
    used, dropped = [], dict(dropped)
    causes: dict[int, str] = {}
    for term in terms:
        columns = as_nuisance(contrast, term.values)
        wider = Design(contrast, extended(design.nuisance, columns))
        if wider.nuisance.shape == design.nuisance.shape:
            dropped[term.name] = REPEATS if columns.size else CONSTANT
            continue
        coincides = share_left(plain, wider.nuisance) < NOTHING_LEFT
        is_protocol = term.covariate in PROTOCOL
        if coincides and term.covariate == "group" and not contrast.scores:
            # The tested column divides the groups into subtypes.
            dropped[term.name] = REPEATS_TESTED
        elif not coincides and not is_protocol and _nearly_repeats(columns, protocol, design):
            dropped[term.name] = REPEATS
        elif not coincides and not is_protocol and _only_isolates_subjects(design, wider):
            dropped[term.name] = ONE_SUBJECT
        elif wider.spare_rows < MIN_DEGREES_OF_FREEDOM - 0.5:
            dropped[term.name] = f"{len(np.unique(contrast.subjects))} subjects are too few for it"
        elif coincides:
            is_length = term.name in ("windows", "missing_share")
            remedy = f"set `cohort.match_on: {contrast.columns[-1]}`" if is_length else FEWER
            raise Untestable(f"what is tested coincides with the covariate {term.name}; {remedy}")
        else:
            design, protocol = wider, wider if term.name in PROTOCOL else protocol
            used.append(term.name)
            causes = dict.fromkeys(np.flatnonzero(_isolated(design)).tolist(), term.name) | causes
    return Design(contrast, design.nuisance, used, dropped), causes


def _nearly_repeats(columns: Floats, protocol: Design, design: Design) -> bool:
    """Whether a covariate adds less to the earlier ones than the degree of freedom that it costs.

    What site and TR explain of it does not count, and what it adds must not go with what is tested.
    """
    contrast, spare = design.contrast, max(design.spare_rows, 2)
    own, added = (
        residualise(contrast.deviations(columns) if contrast.is_within else columns, each.nuisance)
        for each in (protocol, design)
    )
    whole, new = float(np.sum(own**2)), float(np.sum(added**2))
    if whole < NOTHING_LEFT or new > whole / max(spare, 10):
        return False
    shared = float(np.sum((design.directions.T @ added) ** 2)) / max(new, NOTHING_LEFT)
    return bool(betainc(spare / 2, design.tested.shape[1] / 2, max(1 - shared, 0)) > SIGNIFICANT)


def _only_isolates_subjects(design: Design, wider: Design) -> bool:
    """Whether each degree of freedom that a covariate takes goes to fitting one subject exactly."""
    subjects = np.unique(design.contrast.subjects[_isolated(wider) & ~_isolated(design)])
    return len(subjects) >= max(round(design.spare_rows - wider.spare_rows), 1)


def _isolated(design: Design) -> Bools:
    """The rows that the nuisance regressors fit exactly; within subjects, given their means."""
    contrast, basis = design.contrast, design.nuisance
    if not contrast.is_within:
        return np.vecdot(basis, basis) > FULL_LEVERAGE
    within, sizes = contrast.deviations(basis), np.bincount(contrast.subjects)[contrast.subjects]
    return np.vecdot(within, within) + 1 / sizes > FULL_LEVERAGE
