"""The groups as figures show them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dynconn.figures.style import CHARACTERS_PER_INCH, colours, wrap
from dynconn.statistics.factors import as_levels, ordered_levels

if TYPE_CHECKING:
    from dynconn.core.settings.model import Settings
    from dynconn.core.study import Study

EVERYONE, UNKNOWN = "all scans", "not given"
#: A tested column with more levels than this is not used to colour the scans.
MAX_TESTED_LEVELS = 16


class Groups:
    """Each group keeps one colour throughout, and the groups keep the order of their levels."""

    def __init__(self, columns: pd.DataFrame, settings: "Settings") -> None:
        """``columns`` has a row a scan and a column a category."""
        self.columns = list(columns)
        orders = [[*ordered_levels(columns[name], settings), UNKNOWN] for name in columns]
        levels = pd.DataFrame({name: as_levels(columns[name]) for name in columns}, columns.index)
        known = levels.astype(object).fillna(UNKNOWN).astype(str)
        cells = sorted(
            set(known.itertuples(index=False, name=None)),
            key=lambda cell: [
                order.index(level) for order, level in zip(orders, cell, strict=True)
            ],
        )
        self.labels = pd.Series(
            [", ".join(row) or EVERYONE for row in known.to_numpy()], known.index
        )
        self.colours = colours([", ".join(cell) for cell in cells if cell] or [EVERYONE])

    @classmethod
    def of(cls, study: "Study") -> Self:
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
        rng, count = np.random.default_rng(0), len(self.colours)
        size = float(np.clip(1200 / max(len(table), 1), 1.5, 8))
        for place, (_, colour, rows) in enumerate(self.split(table)):
            values = rows[column].dropna().to_numpy(float)
            if values.size:
                jitter = place + rng.uniform(-0.25, 0.25, len(values))
                ax.scatter(
                    jitter, values, size, colour, alpha=0.6, lw=0, rasterized=len(table) > 500
                )
                low, median, high = np.quantile(values, [0.25, 0.5, 0.75])
                ax.plot(
                    [place, place], [low, high], [place - 0.3, place + 0.3], [median] * 2, c="k"
                )
        ax.set(xlim=(-0.6, count - 0.4), xticks=[])
        if named:
            names = [wrap(name, 16) for name in self.colours]
            ax.set_xticks(range(count), names)
            room = 0.8 * ax.bbox.width / ax.figure.dpi * CHARACTERS_PER_INCH / count
            if max(len(line) for name in names for line in name.split("\n")) > room:
                ax.tick_params("x", rotation=40 if count <= 5 else 90, rotation_mode="xtick")
