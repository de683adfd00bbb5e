"""The groups as figures show them."""

from collections.abc import Iterator
from typing import Self

import pandas as pd
from matplotlib.axes import Axes

from dynconn.core.settings.model import Settings
from dynconn.core.study import Study
from dynconn.figures.marks import strip
from dynconn.figures.style import CHARACTERS_PER_INCH, colours, wrap
from dynconn.statistics.factors import as_levels, ordered_levels

EVERYONE, UNKNOWN = "all scans", "not given"
#: A tested column with more levels than this is not used to colour the scans.
MAX_TESTED_LEVELS = 16


class Groups:
    """Each group keeps one colour throughout, and the groups keep the order of their levels."""

    def __init__(self, columns: pd.DataFrame, settings: Settings) -> None:
        """``columns`` has a row a scan and a column a category."""
        self.columns = list(columns)
        known = pd.DataFrame(index=columns.index)
        for name in columns:
            order = dict.fromkeys([*ordered_levels(columns[name], settings), UNKNOWN])
            levels = as_levels(columns[name]).astype(object).fillna(UNKNOWN).astype(str)
            known[name] = pd.Categorical(levels, list(order))
        names = [", ".join(row) or EVERYONE for row in known.to_numpy()]
        self.labels = pd.Series(names, known.index)
        self.colours = colours(self.labels[known.sort_values(self.columns).index])

    @classmethod
    def of(cls, study: Study) -> Self:
        """By the categories of the first tested variable, or by ``group`` where that is a score."""
        roster, settings = study.roster, study.settings
        categories = {*settings.statistics.reference, *settings.statistics.levels}
        tested = [
            name
            for name in settings.statistics.terms[0]
            if name in roster
            and (roster[name].dtype.kind not in "iuf" or name in categories)
            and roster[name].nunique() > 1
        ]
        if not tested or len(roster[tested].drop_duplicates()) > MAX_TESTED_LEVELS:
            tested = ["group"] if roster["group"].notna().any() else []
        return cls(roster[tested], settings)

    def split(self, table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
        """Each group's name, colour and rows of a table that has the column ``scan``."""
        labels = table["scan"].map(self.labels)
        for name, colour in self.colours.items():
            yield name, colour, table[labels == name]

    @property
    def key(self) -> dict[str, str]:
        """The entries of a legend, which a single group does without."""
        return self.colours if len(self.colours) > 1 else {}

    def strips(self, ax: Axes, table: pd.DataFrame, column: str, named: bool = True) -> None:
        """One dot a scan, with each group's median and quartiles.

        Without ``named`` the axis has no names, and the figure needs ``key`` as its legend.
        """
        count = len(self.colours)
        for place, (_, colour, rows) in enumerate(self.split(table.dropna(subset=column))):
            if len(rows):
                strip(ax, place, rows[column].to_numpy(float), colour, len(table))
        ax.set(xlim=(-0.6, count - 0.4), xticks=[])
        if named:
            names = [wrap(name, 16) for name in self.colours]
            ax.set_xticks(range(count), names)
            room = 0.8 * ax.bbox.width / ax.figure.dpi * CHARACTERS_PER_INCH / count
            if max(len(line) for name in names for line in name.split("\n")) > room:
                ax.tick_params("x", rotation=40 if count <= 5 else 90, rotation_mode="xtick")
