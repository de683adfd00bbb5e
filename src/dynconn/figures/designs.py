"""The primary measures, drawn to fit the design: strips, a line a person, or a scatter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from dynconn.core.features import features_in
from dynconn.core.settings.model import Settings
from dynconn.core.study import Study
from dynconn.figures.groups import EVERYONE, Groups
from dynconn.figures.marks import MANY, dots, offsets, strip
from dynconn.figures.style import (
    BLUE,
    GREY,
    colours,
    described,
    footnote,
    legend,
    notice,
    panels,
    shorten,
    wrap,
)
from dynconn.statistics.factors import Factor, chosen_scans, ordered_levels, tested_factors

MAX_PANELS = 20
MAX_NAMED_LEVELS = 5


@dataclass(frozen=True)
class Design:
    """How one tested variable is shown."""

    along: Factor
    scans: pd.DataFrame
    """By scan: ``subject``, ``x``, and the ``hue`` that gives the colour."""
    hues: list[str]
    levels: list[str]
    """The levels along the axis, in order; none for a score."""


#: A tested variable, a family and one of its features.
Panel = tuple[str, str, str]


def draw_summaries(study: Study) -> Figure:
    """A panel for each tested variable and primary measure."""
    scans = chosen_scans(study.roster, study.settings)
    factors = tested_factors(study.roster, scans, study.settings)
    designs = {
        ":".join(term): _design([factors[column] for column in term], scans, study.settings)
        for term in study.settings.statistics.terms
    }
    measures = _primary_measures(study)
    wanted = [(variable, *measure) for variable in designs for measure in measures]
    if not wanted:
        return notice("No method has measures to show.")
    shown, remark = _those_that_fit(study, wanted)
    palette = colours(hue for design in designs.values() for hue in design.hues if hue)
    level_key = _level_key(designs)
    columns = len(measures) if 2 < len(measures) <= 6 else 4 if len(shown) in (7, 8) else 5
    figure, axes = panels(len(shown), columns, height=1.75)
    plotted: dict[str, dict[str, pd.Series]] = {variable: {} for variable in designs}
    for ax, (variable, family, feature) in zip(axes, shown, strict=True):
        design, measure = designs[variable], study.settings.describe(family, feature)
        values = design.scans.assign(y=measures[family, feature]).dropna()
        points = values.groupby(["subject", "hue", "x"])["y"].mean()
        plotted[variable][f"{family}.{feature}"] = points
        (_draw_levels if design.levels else _draw_score)(ax, design, points.reset_index(), palette)
        ax.set(title=wrap(measure.label, 20, lines=4), ylabel=measure.unit)
        if level_key:
            ax.set_xticks([])
        ax.locator_params(axis="y", nbins=5)
    legend(figure, palette | level_key)
    footnote(figure, remark)
    drawn = {
        variable: pd.DataFrame(each).reset_index() for variable, each in plotted.items() if each
    }
    table = pd.concat(drawn, names=["variable"]).reset_index("variable")
    return described(
        figure,
        table.rename(columns={"hue": "colour", "x": "level_or_score"}),
        "The primary measures before any adjustment.",
        "A dot is a subject's mean at one level or value of what is tested.",
        *dict.fromkeys(text for variable in drawn for text in _marks_explained(designs[variable])),
    )


def _primary_measures(study: Study) -> dict[tuple[str, str], pd.Series]:
    """Each scan's values of what the hypotheses name, or else of the methods' summaries."""
    tests = study.table("statistics/tests").reindex(columns=["family", "feature", "q_primary"])
    named = set(tests.dropna().set_index(["family", "feature"]).index)
    summaries = {method.summary for method in study.methods}
    if named and study.settings.statistics.hypotheses:
        summaries = set()
    return {
        (each.family, feature): values
        for each in features_in(study, study.settings)
        for feature, values in each.values.items()
        if each.family in summaries or (each.family, feature) in named
    }


def _marks_explained(design: Design) -> Iterator[str]:
    is_within = design.along.is_within
    if is_within:
        yield "A thin line joins each subject's dots."
    if design.levels:
        yield (
            "A thick line joins the means of all who were scanned at each level."
            if is_within
            else "Black marks give the median and the quartiles."
        )
    else:
        whose = " to each colour's own dots" if len(design.hues) > 1 else ""
        within = ", within subjects" if is_within else ""
        yield f"Against {design.along.column}, a thick line is a least-squares fit{whose}{within}."


def _level_key(designs: dict[str, Design]) -> dict[str, str]:
    """Colours name the levels where the axis has no room, in a figure of only one variable."""
    first, *others = designs.values()
    is_crowded = len(first.levels) > MAX_NAMED_LEVELS
    has_free_colours = first.hues == [""] and not first.along.is_within and not others
    return colours(first.levels) if is_crowded and has_free_colours else {}


def _those_that_fit(study: Study, wanted: list[Panel]) -> tuple[list[Panel], str]:
    """The variables take turns to add their clearest measure, so that none crowds out another."""
    if len(wanted) <= MAX_PANELS:
        return wanted, ""
    smallest: dict[Panel, float] = {}
    if study.has("statistics/contrasts"):
        variables = study.table("statistics/contrasts")[["contrast", "variable"]]
        tests = study.table("statistics/tests").merge(variables)
        smallest = tests.groupby(["variable", "family", "feature"])["p"].min().dropna().to_dict()
    p = pd.Series([smallest.get(panel, 1) for panel in wanted])
    turns = p.groupby([variable for variable, *_ in wanted]).rank(method="first")
    kept = sorted(turns.sort_values(kind="stable").index[:MAX_PANELS])
    chosen = "each variable's measures with the smallest p" if smallest else "the first measures"
    return [wanted[at] for at in kept], f"{len(kept)} of {len(wanted)} panels are shown: {chosen}."


def _design(factors: list[Factor], scans: pd.DataFrame, settings: Settings) -> Design:
    """A score goes along the axis if there is one, and otherwise what changes within subjects."""

    def levels_of(factor: Factor) -> list[str]:
        return (
            ordered_levels(factor.values.rename(factor.column), settings) if factor.levels else []
        )

    *others, along = sorted(factors, key=lambda factor: (not factor.levels, factor.is_within))
    if along.values.isna().all():
        along = Factor("", (EVERYONE,), pd.Series(EVERYONE, scans.index), False, {})
    table = pd.DataFrame({"subject": scans["subject"], "x": along.values, "hue": ""})
    groups, hues = scans.loc[along.values.notna(), ["group"]], [""]
    if others and others[0].levels:
        table["hue"], hues = others[0].values, levels_of(others[0])
    elif others:
        name, score = others[0].column, others[0].values
        hues = [f"{name} {sign} {score.median():.3g}" for sign in "≤>"]
        halves = pd.Series(np.where(score > score.median(), *hues[::-1]), score.index)
        table["hue"] = halves.where(score.notna())
    elif not along.levels and groups["group"].nunique() > 1:
        grouped = Groups(groups, settings)
        table["hue"], hues = grouped.labels, list(grouped.colours)
    return Design(along, table, hues, levels_of(along))


def _line_a_person(ax: Axes, points: pd.DataFrame, colour: str) -> None:
    ordered = points.sort_values(["subject", "x"])
    breaks = np.flatnonzero(ordered["subject"].ne(ordered["subject"].shift()))[1:]
    lines = np.split(ordered[["x", "y"]].to_numpy(float), breaks)
    alpha = float(np.clip(8 / len(lines), 0.05, 0.4))
    ax.add_collection(
        LineCollection(lines, colors=colour, lw=0.5, alpha=alpha, rasterized=len(points) > MANY)
    )


def _draw_levels(ax: Axes, design: Design, points: pd.DataFrame, palette: dict[str, str]) -> None:
    levels, is_within, own_colours = design.levels, design.along.is_within, colours(design.levels)
    width = 0.3 if is_within else 0.8
    for hue, shift in zip(design.hues, offsets(len(design.hues), width), strict=True):
        rows, colour = points[points["hue"] == hue], palette.get(hue, GREY if palette else BLUE)
        rows = rows.assign(level=rows["x"], x=pd.Index(levels).get_indexer(rows["x"]) + shift)
        if is_within:
            _line_a_person(ax, rows, colour)
            dots(ax, rows["x"], rows["y"], colour, 3 * len(points))
            means = rows.groupby("x")["y"].mean()
            ax.plot(means, "o-", color=colour if hue else "black", lw=1.8, ms=4, mec="white")
            continue
        for level, cell in rows.groupby("level"):
            shade, reach = colour if hue else own_colours[level], 0.3 / len(design.hues)
            strip(ax, cell["x"].iloc[0], cell["y"], shade, len(points), reach)
    names = [wrap(level, 14) if len(levels) <= 3 else shorten(level, 14) for level in levels]
    ax.set_xticks(range(len(levels)), names)
    ax.set(xlim=(-0.5, len(levels) - 0.5), xlabel=wrap(design.along.column, 22))
    if len(levels) * max(map(len, names)) > 18:
        ax.tick_params("x", rotation=40 if len(levels) <= 5 else 90, rotation_mode="xtick")


def _draw_score(ax: Axes, design: Design, points: pd.DataFrame, palette: dict[str, str]) -> None:
    """Each colour has its own line. It is fitted within subjects if the score is tested so."""
    points = points.astype({"x": float})
    centres = ["hue", "subject"] if design.along.is_within else ["hue"]
    centred = points[["x", "y"]] - points.groupby(centres)[["x", "y"]].transform("mean")
    for hue, rows in points.groupby("hue"):
        colour = palette.get(hue, GREY if palette else BLUE)
        if design.along.is_within:
            _line_a_person(ax, rows, colour)
        dots(ax, rows["x"], rows["y"], colour, len(points))
        x, y = centred.loc[rows.index].to_numpy().T
        if x.any():
            ends = np.array([rows["x"].min(), rows["x"].max()])
            fit = rows["y"].mean() + (x @ y) / (x @ x) * (ends - rows["x"].mean())
            ax.plot(ends, fit, color=colour if hue else "black", lw=1.8)
    ax.set_xlabel(wrap(design.along.column, 22))
    ax.locator_params(axis="x", nbins=4)
