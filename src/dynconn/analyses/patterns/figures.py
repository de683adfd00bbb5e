"""Where the patterns lie, and the subnetworks that survive."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from dynconn.core import SIGNIFICANT
from dynconn.core.study import Study
from dynconn.figures.contrasts import clearest_rows, contrast_title
from dynconn.figures.marks import chance_line
from dynconn.figures.rings import MAX_LINKS, Ring, key_to_signs
from dynconn.figures.style import (
    CHARACTERS_PER_INCH,
    GREY,
    SMALL_FONT,
    WIDTH,
    described,
    notice,
    shorten,
    wrap,
)

MOST_PATTERNS, MOST_REGIONS = 3, 12
MEAN_SQUARE = "Mean z² of the edges"


def pattern_places(study: Study) -> Figure:
    tables = {kind: study.table(f"patterns/{kind}") for kind in ("domains", "regions", "edges")}
    keys = ["contrast", "method"]
    tests = study.table("statistics/patterns").merge(tables["regions"][keys].drop_duplicates())
    found = tests[tests["p"] < SIGNIFICANT].sort_values(["p", "ratio"], ascending=[True, False])
    if found.empty:
        return notice(f"No pattern of edges has p < {SIGNIFICANT}, so there is none to locate.")
    shown, ring = clearest_rows(study, found, MOST_PATTERNS), Ring(study.regions)
    if not ring.domains or tables["domains"].empty:
        del tables["domains"]
    widths = [2.1, 1.7, 3.4] if "domains" in tables else [2.8, 4.4]
    height = max(ring.height(widths[-1]), 2.2, 0.085 * len(ring.domains) + 0.7) + 0.25
    figure = Figure(figsize=(WIDTH, height * len(shown)), layout="constrained")
    rows, plotted = figure.subfigures(len(shown), 1, squeeze=False)[:, 0], []
    for row, test in zip(rows, shown.to_dict("records"), strict=True):
        own = {kind: table.merge(pd.DataFrame([test])[keys]) for kind, table in tables.items()}
        own["regions"] = own["regions"].nlargest(MOST_REGIONS, "mean_z2")
        own["edges"] = _with_signs(study, own["edges"], "z")
        *matrix, bars, arcs = (
            part.subplots() for part in row.subfigures(1, len(widths), width_ratios=widths)
        )
        for ax in matrix:
            _draw_domains(ax, own["domains"], ring.domains)
        _draw_regions(bars, own["regions"], ring)
        ring.draw(arcs, own["edges"], widths[-1])
        result = f"n = {test['n']:,}, p = {test['p']:.2g}, q = {test['q']:.2g}"
        title = study.settings.title(test["method"])
        row.suptitle(f"{title}, {shorten(test['contrast'], 60)} ({result})")
        plotted += [table.assign(panel=kind) for kind, table in own.items()]
    table = pd.concat(plotted, ignore_index=True)
    key_to_signs(figure, table)
    is_tangent = study.metadata("statistics/patterns")["static_space"] == "tangent"
    return described(
        figure,
        table,
        "Where the patterns of edges lie.",
        f"Each row is a pattern with p < {SIGNIFICANT}.",
        "Beside the hypotheses, all of them are exploratory."
        if study.settings.statistics.hypotheses
        else f"Only one with q < {SIGNIFICANT} is a finding." * any(shown["q"] >= SIGNIFICANT),
        _left_out(shown, found),
        "An edge's z is its effect as a normal deviate.",
        "The matrix has the mean z² within and between domains." if "domains" in tables else "",
        "The bars are the regions whose edges have the highest mean z²; chance gives about 1, "
        "the dashed line. The ring joins the regions of the strongest edges, in any of the "
        "method's maps.",
        "It names the regions with the most arcs." * (not ring.domains),
        "Static connectivity is in tangent space."
        if is_tangent and "static" in set(shown["method"])
        else "",
        "These describe the pattern as a whole: no single domain, region or edge is tested here.",
    )


def subnetworks(study: Study) -> Figure:
    every = study.table("statistics/subnetworks")
    found = every[every["p"] < SIGNIFICANT].sort_values(["p", "edges"], ascending=[True, False])
    if found.empty:
        return notice(f"No subnetwork has p < {SIGNIFICANT}.")
    ring = Ring(study.regions)
    figure, axes, width = ring.panels(len(found), heading=0.5)
    shown = clearest_rows(study, found, len(axes))
    edges = _with_signs(study, study.table("statistics/surviving_edges"), "t")
    titles = {method.cells: method.title for method in study.methods}
    has_states = every.groupby("family")["state"].max() > 1
    plotted = []
    for ax, each in zip(axes, shown.to_dict("records"), strict=True):
        own = edges.merge(pd.DataFrame([each])[["contrast", "family", "subnetwork"]])
        plotted.append(own.nsmallest(MAX_LINKS, "q"))
        ring.draw(ax, plotted[-1], width)
        state = f", state {each['state']}" if has_states[each["family"]] else ""
        ax.set_title(
            f"{contrast_title(study, each['contrast'], int(CHARACTERS_PER_INCH * width))}\n"
            f"{wrap(titles[each['family']] + state, 36, 1)}\n"
            f"{each['edges']:,} edges, p = {each['p']:.2g}"
        )
    table = pd.concat(plotted, ignore_index=True)
    key_to_signs(figure, table)
    threshold = study.metadata("statistics/subnetworks")["threshold"]
    is_cut = shown["edges"].max() > MAX_LINKS
    return described(
        figure,
        table,
        "Subnetworks that survive the network-based statistic.",
        f"Each ring shows joined edges with |t| > {threshold:g}.",
        "It names the regions with the most arcs." * (not ring.domains),
        f"Of a larger subnetwork, the {MAX_LINKS} strongest edges are drawn." if is_cut else "",
        _left_out(shown, found),
        "A p is corrected over the method's maps, and holds for the subnetwork as a whole, "
        "not for each of its edges.",
    )


def _left_out(shown: pd.DataFrame, found: pd.DataFrame) -> str:
    chosen = "the clearest of the earliest contrast that has any, and those with the smallest p"
    return f"{len(shown)} of {len(found)} are shown: {chosen}." * (len(found) > len(shown))


def _with_signs(study: Study, edges: pd.DataFrame, column: str) -> pd.DataFrame:
    """Adds ``sign``: 1 or −1, and 0 in an omnibus test."""
    omnibus = study.table("statistics/contrasts").query("kind == 'omnibus'")["contrast"]
    return edges.assign(sign=np.where(edges["contrast"].isin(omnibus), 0, np.sign(edges[column])))


def _draw_domains(ax: Axes, pairs: pd.DataFrame, domains: list[str]) -> None:
    first, second = (pd.Index(domains).get_indexer(pairs[f"domain_{end}"]) for end in (1, 2))
    matrix = np.full((len(domains), len(domains)), np.nan)
    matrix[first, second] = matrix[second, first] = pairs["mean_z2"]
    count, scale = len(domains), Normalize(1, max(np.nanmax(matrix), 1.5))
    image = ax.imshow(matrix, "Purples", scale, aspect="auto")
    # The rows are named and numbered, and the columns have only the numbers.
    width, lines = (16, 2) if count <= 8 else (20, 1)
    names = [f"{wrap(name, width, lines)} ({n})" for n, name in enumerate(domains, 1)]
    ax.set_yticks(range(count), names, fontsize=SMALL_FONT)
    numbers = np.arange(1, count + 1, 1 + count // 10)
    ax.set_xticks(numbers - 1, numbers, fontsize=SMALL_FONT)
    ax.figure.colorbar(image, ax=ax, label="Mean z²", location="bottom", extend="min", aspect=12)


def _draw_regions(ax: Axes, regions: pd.DataFrame, order: Ring) -> None:
    places = pd.Index(order.names).get_indexer(regions["region"])
    shades = np.array(order.colours or [GREY])[order.codes[order.order][places]]
    ax.barh(range(len(regions)), regions["mean_z2"], color=shades, alpha=0.3)
    chance_line(ax, 1, vertical=True)
    # Written on the bars, long names take no room from them.
    for row, name in enumerate(order.labels[place] for place in places):
        text = f"region {name}" if name.isdecimal() else shorten(name, 34)
        where = ax.get_yaxis_transform()
        ax.text(0.02, row, text, va="center", size=SMALL_FONT, transform=where, in_layout=False)
    ax.set(xlabel=MEAN_SQUARE, yticks=[], ylim=(len(regions) - 0.5, -0.5))
    ax.locator_params(axis="x", nbins=3, min_n_ticks=3)
