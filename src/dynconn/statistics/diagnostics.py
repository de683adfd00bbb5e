"""What a reviewer will ask: what are the means, are the groups alike, what else moves a measure?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import betainc

from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.contrasts import Contrast
from dynconn.statistics.covariates import spelled_out
from dynconn.statistics.design import plain_design
from dynconn.statistics.refusals import refusal
from dynconn.statistics.regression import regress

Row = dict[str, Any]
MIN_SUBJECTS = 4


def mean_rows(comparisons: Comparisons, features: pd.DataFrame) -> Iterator[Row]:
    """Each compared level's mean and SD, unadjusted, among the subjects in the model."""
    for name, design in comparisons.designs.items():
        contrast = design.contrast
        if contrast.kind == "omnibus" or len(contrast.cell_levels) == 1:
            continue
        values = contrast.rows.average(contrast.rows.of_scans(features))[contrast.members]
        for place, levels in enumerate(contrast.cell_levels):
            here = contrast.cells == place
            by_subject = pd.DataFrame(values[here], columns=features.columns)
            head = {"contrast": name} | dict(zip(("level", "by_level"), levels, strict=False))
            for feature, column in by_subject.groupby(contrast.subjects[here]).mean().items():
                spread = {"n": column.count(), "mean": column.mean(), "sd": column.std()}
                yield head | {"feature": feature} | spread


def balance_rows(comparisons: Comparisons) -> Iterator[Row]:
    """Each covariate at the two levels of a contrast.

    Between subjects, a number gets Welch's test and a category χ². Within subjects, a number that
    changes gets the paired test.
    """
    names = dict.fromkeys([*spelled_out(["auto"], comparisons.roster), *comparisons.covariates])
    for contrast in (each for each in comparisons.contrasts if each.kind == "difference"):
        compare = _balance_within if contrast.is_within else _balance_between
        for name in (name for name in names if name not in contrast.columns):
            head = {"contrast": contrast.name, "covariate": name}
            yield from (head | row for row in compare(comparisons, contrast, name))


def _balance_between(comparisons: Comparisons, contrast: Contrast, name: str) -> Iterator[Row]:
    column = comparisons.subjects.loc[contrast.names, name].dropna()
    is_patient = contrast.labels[column.index] == 1
    if column.nunique() < 2 or is_patient.nunique() < 2:
        return
    if column.dtype.kind in "iuf":
        column = np.exp(column) if name == "windows" else column
        patients, controls = column[is_patient], column[~is_patient]
        yield {"level": None} | _two_means(patients, controls) | {"p": _welch(patients, controls)}
        return
    p = stats.chi2_contingency(pd.crosstab(column, is_patient)).pvalue
    for level, members in pd.get_dummies(column, dtype=float).items():
        yield {"level": level} | _two_means(members[is_patient], members[~is_patient]) | {"p": p}


def _balance_within(_: Comparisons, contrast: Contrast, name: str) -> Iterator[Row]:
    known = contrast.without(np.isnan(contrast.regressors(name)[:, 0]))
    if contrast.rows.scans[name].dtype.kind not in "iuf" or name == "tr" or refusal(known):
        return
    values = np.exp(known.regressors(name)) if name == "windows" else known.regressors(name)
    if not np.allclose(known.deviations(values), 0):
        at_level, at_reference = (pd.Series(values[known.cells == cell, 0]) for cell in (1, 0))
        p = regress(plain_design(known), values).p[0]
        yield {"level": None} | _two_means(at_level, at_reference) | {"p": p}


def _two_means(patients: pd.Series, controls: pd.Series) -> Row:
    spread = np.sqrt((patients.var() + controls.var()) / 2) or np.nan
    return {
        "patients": patients.mean(),
        "controls": controls.mean(),
        "standardised_difference": (patients.mean() - controls.mean()) / spread,
    }


def _welch(*groups: pd.Series) -> float:
    moments = (value for each in groups for value in (each.mean(), each.std(), len(each)))
    return float(stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue)


def confound_rows(comparisons: Comparisons, features: pd.DataFrame) -> Iterator[Row]:
    """Pearson's r with motion, length and censoring; with site and TR, the correlation ratio η."""
    names = ("mean_fd", "windows", "site", "tr", "missing_share")
    confounds = comparisons.subjects.reindex(columns=names)
    for feature, values in comparisons.by_subject(features).items():
        for name, column in confounds.items():
            confound = column.loc[values.dropna().index].dropna()
            known = values[confound.index]
            if len(known) < MIN_SUBJECTS or confound.nunique() < 2 or known.nunique() < 2:
                continue
            if confound.dtype.kind in "iuf":
                r, slopes = known.corr(confound), 1
            else:
                r = known.groupby(confound).transform("mean").std() / known.std()
                slopes = confound.nunique() - 1
            df = len(known) - slopes - 1
            p = betainc(df / 2, slopes / 2, max(1 - r**2, 0)) if df > 0 else np.nan
            yield {"feature": feature, "confound": name, "n": len(known), "r": r, "p": p}
