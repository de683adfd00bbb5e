"""The rows of a model: one a subject, or one for each value that is compared within a subject."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from dynconn.numerics.arrays import Floats, Ints
from dynconn.statistics.factors import Factor, as_levels


class Rows:
    """Scans that agree in subject and in the tested columns share a row, and are averaged.

    Rows are sorted by cluster and subject, so that each of these is one run of rows.
    """

    def __init__(self, scans: pd.DataFrame, factors: Sequence[Factor], cluster: str | None) -> None:
        known = np.all([factor.values.notna() for factor in factors], axis=0)
        subjects = pd.factorize(scans["subject"], sort=True)[0]
        clusters = subjects
        if cluster:
            shared = scans[cluster].groupby(scans["subject"]).transform("first")
            codes = pd.factorize(shared, sort=True)[0]
            clusters = np.where(codes < 0, len(scans) + subjects, codes)
        values = [pd.factorize(factor.values, sort=True)[0] for factor in factors]
        keys = np.array([*values, subjects, clusters])
        order = np.lexsort(keys)
        order = order[known[order]]
        self._starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
        first = order[self._starts]

        self.scans = scans.iloc[order]
        self.subjects: Ints = subjects[first]
        self.clusters: Ints = clusters[first]
        self.values = {factor.column: factor.values.to_numpy()[first] for factor in factors}
        self.names = scans["subject"].to_numpy(object)[first]
        for factor in factors:
            if factor.is_within:
                self.names = self.names + [f", {value}" for value in self.values[factor.column]]
        self._regressors: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self._starts)

    @cached_property
    def first_ages(self) -> Floats:
        """As one column: the age of each row's subject at their earliest scan."""
        return self.average(self.scans.groupby("subject")[["age"]].transform("min").to_numpy(float))

    def of_scans(self, features: pd.DataFrame) -> Floats:
        """A table indexed by scan, as an array in the order of ``scans``."""
        return features.reindex(self.scans.index).to_numpy(float, na_value=np.nan)

    def count(self, values: Floats) -> Ints:
        """Rows × features: how many of a row's scans have a value."""
        known = ~np.isnan(values)
        if len(self) == len(values):
            return known.view(np.int8)
        return np.add.reduceat(known, self._starts, dtype=np.int32)

    def average(self, values: Floats) -> Floats:
        """Scans × features, in the order of ``scans``, as rows × features."""
        if len(self) == len(values):
            return values
        counts = self.count(values)
        return np.add.reduceat(np.nan_to_num(values), self._starts) / np.where(
            counts, counts, np.nan
        )

    def regressors(self, name: str) -> Floats:
        """A number as one column, a category as the share of a row's scans at each level.

        A row that lacks the value is NaN.
        """
        if name not in self._regressors:
            column = as_levels(self.scans[name]) if name in ("tr", "group") else self.scans[name]
            if column.dtype.kind in "iuf":
                values = column.to_numpy(float)[:, None]
            else:
                codes, levels = pd.factorize(column, sort=True)
                indicators = codes[:, None] == np.arange(max(len(levels), 1))
                values = np.where(codes[:, None] < 0, np.nan, indicators)
            self._regressors[name] = self.average(values)
        return self._regressors[name]


def run_starts(codes: Ints) -> Ints:
    """Where each run of equal codes begins."""
    is_first = np.ones(len(codes), bool)
    is_first[1:] = codes[1:] != codes[:-1]
    return is_first.nonzero()[0]


def run_means(values: Floats, codes: Ints) -> Floats:
    """Each row of ``values`` replaced by the mean of its run of equal codes."""
    starts = run_starts(codes)
    if len(starts) == len(codes):
        return values
    sizes = np.concatenate([starts[1:], [len(codes)]]) - starts
    return np.repeat(np.add.reduceat(values, starts) / sizes[:, None], sizes, axis=0)
