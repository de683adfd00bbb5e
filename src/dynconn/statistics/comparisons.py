"""A cohort's contrasts, and the table of tests for any features of its scans."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dynconn.core.settings.model import Settings
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.statistics.contrasts import Contrast, make_contrasts
from dynconn.statistics.covariates import adjusted_design, spelled_out, unadjusted_for
from dynconn.statistics.design import Design, plain_design
from dynconn.statistics.factors import as_levels, chosen_scans, tested_factors
from dynconn.statistics.refusals import Untestable, length_refusal, refusal
from dynconn.statistics.regression import Estimates, fdr, regress
from dynconn.statistics.rows import run_starts

RESULT_COLUMNS = [
    "n", "effect", "t", "p", "q", "t_plain", "p_plain", "q_plain",
    "effect_low", "effect_high", "d", "d_low", "d_high",
    "se", "df", "f", "df_tested", "n_scans", "n_paired",
    "n_level", "n_reference", "effect_plain",
]  # fmt: skip
COUNTS = ("n", "df_tested", "n_scans", "n_paired", "n_level", "n_reference")
#: These say in words which model a feature had. Only ``statistics/tests`` keeps them.
MODEL_COLUMNS = ["covariates", "unadjusted_for"]


@dataclass(frozen=True)
class Fit:
    """Features that are missing in the same rows, with their model and its estimates."""

    columns: Ints
    design: Design
    values: Floats
    """The design's rows × these features."""
    estimates: Estimates
    plain: Design


class Comparisons:
    """The tests of one method, whose window count is one of the covariates.

    Parameters
    ----------
    roster
        One row a scan, indexed by its name: subject, group, site, tr, age, sex, mean_fd,
        ``windows_<method>``, and the columns that ``settings.statistics`` names.
    """

    def __init__(self, roster: pd.DataFrame, settings: Settings, method: str) -> None:
        scans, self.method = chosen_scans(roster, settings), method
        factors = tested_factors(roster, scans, settings)
        self.roster = scans.assign(windows=np.log(scans[f"windows_{method}"].clip(lower=1)))
        self.covariates = spelled_out(settings.statistics.listed_covariates, self.roster)
        self.planned = make_contrasts(self.roster, factors, settings)
        """Every contrast that the settings ask for, those in ``refused`` among them."""
        self.designs: dict[str, Design] = {}
        self.refused: dict[str, str] = {}
        self._models: dict[tuple[str, bytes], tuple[Design, Design] | None] = {}
        for contrast in self.planned:
            limit = settings.cohort.length_confounding
            try:
                if not refusal(contrast) and (cause := length_refusal(contrast, limit)):
                    raise Untestable(cause)
                self.designs[contrast.name] = adjusted_design(contrast, self.covariates)
            except Untestable as cause:
                self.refused[contrast.name] = str(cause)
        self.contrasts = [contrast for contrast in self.planned if contrast.name in self.designs]

    @property
    def group_contrasts(self) -> list[Contrast]:
        """The contrasts that set one group of people against another."""
        return [c for c in self.contrasts if c.kind == "difference" and not c.is_within]

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """One row a subject. Numbers are averaged, and a category that varies lists its levels."""
        by_subject = self.roster.assign(tr=as_levels(self.roster["tr"])).groupby("subject")
        subjects = by_subject.first()
        if len(subjects) < len(self.roster):
            for name, column in subjects.items():
                is_number = column.dtype.kind in "iuf"
                subjects[name] = by_subject[name].agg("mean" if is_number else _all_levels)
        return subjects

    def by_subject(self, features: pd.DataFrame) -> pd.DataFrame:
        """Scans × features averaged into subjects × features."""
        return features.astype(float).groupby(self.roster["subject"].reindex(features.index)).mean()

    def test(self, features: pd.DataFrame) -> pd.DataFrame:
        """Every contrast on one family: scans × features, indexed by scan. NaN is missing."""
        found = {c.name: self.test_contrast(c, features) for c in self.contrasts}
        return concatenate(found, "contrast", ["feature", *RESULT_COLUMNS, *MODEL_COLUMNS])

    def test_contrast(self, contrast: Contrast, features: pd.DataFrame) -> pd.DataFrame:
        """One row a feature, with FDR over them."""
        values = contrast.rows.of_scans(features)
        fits = list(self.fits(contrast, values))
        found = result_columns(contrast, values, fits)
        found |= {"q": fdr(found["p"]), "q_plain": fdr(found["p_plain"])}
        counts = {name: pd.array(found[name], "Int64") for name in COUNTS}
        models = np.full((values.shape[1], len(MODEL_COLUMNS)), None)
        for fit in fits:
            listed = fit.design.covariates, unadjusted_for(fit.design)
            models[fit.columns] = [", ".join(names) or None for names in listed]
        words = dict(zip(MODEL_COLUMNS, models.T, strict=True))
        return pd.DataFrame({"feature": features.columns} | found | counts | words)

    def fits(self, contrast: Contrast, values: Floats, resolution: float = 0.0) -> Iterator[Fit]:
        """One fit for each set of features that are missing in the same rows, if it can be tested.

        ``values`` is scans × features, in the order of ``contrast.rows.scans``.
        """
        by_row = contrast.rows.average(values)
        for lacking, columns in _missing_patterns(np.isnan(by_row)[contrast.members]):
            if models := self._model(contrast, lacking):
                design, plain = models
                part = _part(by_row, design.contrast.members, columns)
                yield Fit(columns, design, part, regress(design, part, True, resolution), plain)

    def _model(self, contrast: Contrast, lacking: Bools) -> tuple[Design, Design] | None:
        """The adjusted and the plain model of the rows that have a feature."""
        key = contrast.name, contrast.members[~lacking].tobytes()
        if key not in self._models:
            known, whole = contrast.without(lacking), self.designs[contrast.name]
            try:
                is_whole = any(known is each for each in self.contrasts)
                design = whole if is_whole else adjusted_design(known, self.covariates)
                self._models[key] = design, plain_design(known)
            except Untestable:
                self._models[key] = None
        return self._models[key]

    def model_rows(self) -> Iterator[dict[str, Any]]:
        """Every covariate, used or not, and every subject who is not in a model."""
        for name, design in self.designs.items():
            notes: dict[tuple[str, str], dict[str, Any]] = {
                ("covariate", "used"): dict.fromkeys(design.covariates),
                ("covariate", "dropped"): design.dropped,
                ("subject", "left out"): design.contrast.left_out,
            }
            for (kind, status), reasons in notes.items():
                head = {"contrast": name, "method": self.method, "kind": kind}
                for item, reason in reasons.items():
                    yield head | {"name": item, "status": status, "reason": reason}


def _all_levels(values: pd.Series) -> str | None:
    levels = sorted(values.dropna())
    return " + ".join(levels if len(set(levels)) > 1 else levels[:1]) or None


def _missing_patterns(missing: Bools) -> Iterator[tuple[Bools, Ints]]:
    """Each distinct column of ``missing``, and the places of the columns that equal it."""
    if not missing.any():
        yield np.zeros(len(missing), bool), np.arange(missing.shape[1])
        return
    packed = np.ascontiguousarray(np.packbits(missing, axis=0).T)
    patterns = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_inverse=True)[1]
    order = np.argsort(patterns, kind="stable")
    for columns in np.split(order, np.flatnonzero(np.diff(patterns[order])) + 1):
        yield missing[:, columns[0]], columns


def _part(values: Floats, rows: Ints, columns: Ints) -> Floats:
    chosen = values if len(columns) == values.shape[1] else values[:, columns]
    return chosen if len(rows) == len(values) else chosen[rows]


def result_columns(
    contrast: Contrast, values: Floats, fits: list[Fit], resolution: float = 0.0
) -> dict[str, Floats]:
    """``RESULT_COLUMNS`` for the features of ``values``; the q-values are left to the caller."""
    found = {name: np.full(values.shape[1], np.nan) for name in RESULT_COLUMNS}
    by_row, scans = contrast.rows.average(values), contrast.rows.count(values)
    for fit in fits:
        modelled, adjusted = fit.design.contrast, fit.estimates
        known = _part(by_row, fit.plain.contrast.members, fit.columns)
        plain = regress(fit.plain, known, False, resolution)
        to_d = np.prod([score.std(ddof=1) for score in modelled.scores]) / adjusted.residual_sd
        low, high = adjusted.effect - adjusted.margin, adjusted.effect + adjusted.margin
        columns = {
            "n": len(run_starts(modelled.subjects)),
            "effect": adjusted.effect,
            "t": adjusted.t,
            "p": adjusted.p,
            "effect_plain": plain.effect,
            "t_plain": plain.t,
            "p_plain": plain.p,
            "effect_low": low,
            "effect_high": high,
            "d": adjusted.effect * to_d,
            "d_low": low * to_d,
            "d_high": high * to_d,
            "se": adjusted.error,
            "df": adjusted.degrees_of_freedom,
            "f": adjusted.f,
            "df_tested": fit.design.tested.shape[1],
            "n_scans": scans[modelled.members].sum(axis=0)[fit.columns],
            "n_paired": modelled.paired_count if modelled.is_within else np.nan,
        }
        if modelled.kind == "difference":
            columns["n_reference"], columns["n_level"] = modelled.cell_sizes
        for name, column in columns.items():
            found[name][fit.columns] = column
    return found


def concatenate(tables: dict[Any, pd.DataFrame], key: str, columns: list[str]) -> pd.DataFrame:
    """Tables one below another, after a column of their keys. With none, just the headings."""
    filled = [table.assign(**{key: name}) for name, table in tables.items() if not table.empty]
    whole = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    return whole.reindex(columns=[key, *columns])
