"""Edge-by-edge tests, as matrices and as connectograms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from dynconn.core import SIGNIFICANT
from dynconn.figures.contrasts import NO_TESTS
from dynconn.figures.marks import SIGNED, signed_significance
from dynconn.figures.matrices import MatrixGrid, RegionOrder, edge_table
from dynconn.figures.rings import MAX_LINKS, Ring, key_to_signs
from dynconn.figures.style import (
    CHARACTERS_PER_INCH,
    described,
    footnote,
    notice,
    wrap,
)
from dynconn.numerics.arrays import Bools, Floats

#: For each contrast its ``t``, ``p`` and ``q``, each maps × edges.
Cells = Mapping[str, Mapping[str, Floats]]

MAX_MATRICES, MAX_CIRCLED = 20, 30
#: A page of matrices in which nothing survives says no more than one row of them.
WITHOUT_FINDINGS = 4
SHORT_NAME = 16
SURVIVES = f"family q < {SIGNIFICANT}: the false discovery rate over all edges of all the maps"


@dataclass(frozen=True)
class TestedMap:
    """One contrast's tests of the edges of one map."""

    contrast: str
    name: str
    subjects: str
    """The start of a title, such as "n = 12; ". It is empty for results that do not record it."""
    t: Floats
    p: Floats
    survives: Bools

    def signed(self) -> tuple[Floats, Floats]:
        """The surviving cells, with NaN for the rest, and all the cells."""
        values = signed_significance(self.t, self.p)
        return np.where(self.survives, values, np.nan), values


def draw_cells(
    cells: Cells, regions: pd.DataFrame, titles: Sequence[str], title: str = "Effects on each edge."
) -> Figure:
    """A matrix for each contrast and map: surviving cells above the diagonal, all below it."""
    tested = _tested_maps(cells, titles)
    if not tested:
        return notice(NO_TESTS)
    limit = MAX_MATRICES if any(each.survives.any() for each in tested) else WITHOUT_FINDINGS
    shown, order = _clearest(tested, limit), RegionOrder(regions)
    grid = MatrixGrid(order, len(shown), title_lines=_title_lines(tested))
    figure, axes = grid.new_figure(_titles(shown, tested, grid.side))
    smallest = max(min(float(np.nanmin(each.p)) for each in shown), 1e-300)
    # Among many regions, a single cell is too small to be found.
    is_circled = order.count > 60 and 0 < max(each.survives.sum() for each in shown) <= MAX_CIRCLED
    for ax, each in zip(axes, shown, strict=True):
        image = order.draw_matrix(ax, *each.signed(), float(np.clip(-np.log10(smallest), 4, 10)))
        if is_circled:
            x, y = order.columns[each.survives], order.rows[each.survives]
            ax.plot(x, y, "ok", ms=4, mfc="none", mew=0.4, scalex=False, scaley=False)
    grid.add_colour_bar(image, axes, SIGNED)
    footnote(figure, _tally(tested, len(shown), len(tested)))
    return described(
        figure,
        _plotted(shown, regions),
        title,
        "Rows and columns are regions" + (", ordered by domain." if order.domains else "."),
        "Red is a positive effect and blue a negative one, darker for a smaller p.",
        f"Below the diagonal are all tested edges, and above it those with {SURVIVES}."
        if any(each.survives.any() for each in shown)
        else f"The tested edges are below the diagonal. No edge has {SURVIVES}.",
        "Circles point them out." * bool(is_circled),
    )


def draw_connectograms(
    cells: Cells, regions: pd.DataFrame, titles: Sequence[str], title: str = "The surviving edges."
) -> Figure:
    """A ring for each contrast and map that has a surviving cell."""
    tested = _tested_maps(cells, titles)
    found = [each for each in tested if each.survives.any()]
    if not found:
        nothing = f"No edge has family q < {SIGNIFICANT}, so there is no connection to draw."
        return notice(nothing if tested else NO_TESTS)
    ring = Ring(regions)
    figure, axes, width = ring.panels(len(found), heading=0.12 * _title_lines(tested))
    shown, plotted = _clearest(found, len(axes)), []
    for ax, each, heading in zip(axes, shown, _titles(shown, tested, width), strict=True):
        edges = edge_table(regions).assign(p=each.p, sign=np.sign(each.t))[each.survives]
        plotted.append(
            edges.nsmallest(MAX_LINKS, "p").assign(contrast=each.contrast, map=each.name)
        )
        ring.draw(ax, plotted[-1], width)
        ax.set_title(heading)
    key_to_signs(figure, pd.concat(plotted))
    footnote(figure, _tally(tested, len(shown), len(found)))
    is_cut = any(each.survives.sum() > MAX_LINKS for each in shown)
    return described(
        figure,
        pd.concat(plotted),
        title,
        f"Each arc joins the two regions of an edge with {SURVIVES}.",
        f"A ring shows at most the {MAX_LINKS} with the smallest p." if is_cut else "",
    )


def _plotted(shown: list[TestedMap], regions: pd.DataFrame) -> pd.DataFrame:
    """A row for each tested edge, and two columns for each map that is drawn."""
    columns: dict[str, Any] = {}
    for each in shown:
        columns[f"{each.contrast}, {each.name}: signed_log_p"] = each.signed()[1]
        columns[f"{each.contrast}, {each.name}: survives"] = each.survives.astype(int)
    return edge_table(regions).assign(**columns)[
        np.isfinite([each.p for each in shown]).any(axis=0)
    ]


def _tested_maps(cells: Cells, titles: Sequence[str]) -> list[TestedMap]:
    """Without the omnibus tests, which have no sign to draw, and the maps that have no test."""
    return [
        TestedMap(contrast, title, _subjects(found, number), t, p, q < SIGNIFICANT)
        for contrast, found in cells.items()
        for number, (title, t, p, q) in enumerate(
            zip(titles, found["t"], found["p"], found["q"], strict=True)
        )
        if np.isfinite(t).any()
    ]


def _subjects(found: Mapping[str, Floats], number: int) -> str:
    if "n_paired" not in found:
        return ""
    paired, everyone = (np.fmax.reduce(found[key][number]) for key in ("n_paired", "n"))
    return f"n = {everyone:,.0f}; " if np.isnan(paired) else f"{paired:,.0f} pairs; "


def _clearest(maps: list[TestedMap], limit: int) -> list[TestedMap]:
    """Those with the most surviving cells and then the smallest p, in their own order."""
    keys = [[np.nanmin(each.p) for each in maps], [-each.survives.sum() for each in maps]]
    ranked = np.lexsort(keys).tolist()
    # The first contrast is the main question, so its clearest map is always shown.
    main = next(place for place in ranked if maps[place].contrast == maps[0].contrast)
    return [maps[place] for place in sorted(list(dict.fromkeys([main, *ranked]))[:limit])]


def _title_lines(tested: list[TestedMap]) -> int:
    contrasts = {each.contrast for each in tested}
    return 2 if len(contrasts) == 1 else 3 + (max(map(len, contrasts)) > SHORT_NAME)


def _titles(shown: list[TestedMap], tested: list[TestedMap], inches: float) -> list[str]:
    """Each map's name and count, under its contrast where there are several."""
    width, with_contrast = int(inches * CHARACTERS_PER_INCH), _title_lines(tested) > 2
    return [
        (f"{wrap(each.contrast, max(width, SHORT_NAME))}\n" if with_contrast else "")
        + f"{each.name}\n{each.subjects}{each.survives.sum():,} survive"
        for each in shown
    ]


def _tally(tested: list[TestedMap], shown: int, wanted: int) -> str:
    contrasts = list(dict.fromkeys(each.contrast for each in tested))
    whose = contrasts[0] if len(contrasts) == 1 else f"In {len(contrasts)} contrasts"
    found = sum(int(each.survives.sum()) for each in tested)
    size = sum(int(np.isfinite(each.p).sum()) for each in tested)
    left_out = f" The clearest {shown} of {wanted} maps are shown." if shown < wanted else ""
    return f"{whose}: {found:,} of {size:,} tests have family q < {SIGNIFICANT}.{left_out}"
