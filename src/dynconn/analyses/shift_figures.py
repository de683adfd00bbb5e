"""The figure that sets observed correlations beside those of circular shifts."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core import SIGNIFICANT
from dynconn.figures.marks import chance_line, forest, key, name_rows, shade_rows
from dynconn.figures.style import BLUE, footnote, legend, panels, wrap

SHIFTS = (
    "Grey bars hold 95% of the results when the series are shifted in time against each other, "
    "and a dot is filled where the false discovery rate q is below 0.05."
)
NULL_COLOUR = "#BBBBBB"
MAX_PANELS, MAX_ROWS = 6, 40


def draw_against_shifts(
    table: pd.DataFrame, by: str, value: str, label: str
) -> tuple[Figure, pd.DataFrame]:
    """A panel for each ``by``, and a row for each ``name``. Returns the rows that it drew, too."""
    remarks = []
    for column, most, noun in ((by, MAX_PANELS, "panels"), ("name", MAX_ROWS, "rows")):
        smallest = table.groupby(column)["p"].min()
        table = table[table[column].isin(smallest.nsmallest(most).index)]
        if len(smallest) > most:
            remarks.append(f"The {most} of {len(smallest)} {noun} with the smallest p are shown.")
    names, parts = list(table["name"].unique()), table.groupby(by, sort=False)
    columns = 3 if len(names) < 20 else MAX_PANELS
    figure, axes = panels(
        len(parts), columns, 0.8 + (0.2 if len(names) < 20 else 0.13) * len(names)
    )
    if len(parts) == 1:
        figure.set_figwidth(5)
    for ax in axes[1:]:
        ax.sharex(axes[0])
    for number, (ax, (title, rows)) in enumerate(zip(axes, parts, strict=True)):
        places = rows["name"].map(names.index).to_numpy()
        ax.hlines(places, rows["chance_low"], rows["chance_high"], NULL_COLOUR, lw=5, zorder=1)
        if f"{value}_low" in rows:
            forest(ax, rows, value, places, fmt="none", color=BLUE)
        fills = list(np.where(rows["q"] < SIGNIFICANT, BLUE, "white"))
        ax.scatter(rows[value], places, 12, fills, edgecolors=BLUE, lw=0.7, zorder=3)
        chance_line(ax, vertical=True)
        shade_rows(ax, len(names))
        name_rows(ax, [name if number % columns == 0 else "" for name in names], 48)
        ax.set(title=wrap(str(title), 26), xlabel=wrap(label, 32 if len(parts) < 4 else 16))
    legend(figure, {"Observed": key(BLUE), "Shifted in time": NULL_COLOUR})
    footnote(figure, " ".join(remarks))
    return figure, table.drop(columns="name")
