"""The specification curve, and a state's effect against the number of states."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dynconn.analyses.robustness.comparing import followed_tests, variant_names
from dynconn.analyses.robustness.following import CHANGED, KEYS, LEAST_MATCH
from dynconn.core import SIGNIFICANT
from dynconn.core.formatting import span
from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, key, name_rows, shade_rows
from dynconn.figures.style import (
    BLUE,
    GREY,
    VERMILION,
    WIDTH,
    described,
    footnote,
    legend,
    notice,
    panels,
    wrap,
)

MOST_PANELS, COLUMNS = 6, 3


def specification_curve(study: Study) -> Figure:
    tests = followed_tests(study).query("role == 'primary'").dropna(subset="d")
    tests = tests[tests["is_main"] | (tests["status"] == CHANGED)]
    tests = tests.assign(run=variant_names(tests))
    curves = [rows for _, rows in tests.groupby(KEYS, sort=False) if len(rows) > 1]
    if not curves:
        return notice("No primary test has an effect to compare across the settings.")
    shown = sorted(curves, key=lambda rows: rows["p_main"].iloc[0])[:MOST_PANELS]
    columns = min(COLUMNS, len(shown))
    lines = [shown[first : first + columns] for first in range(0, len(shown), columns)]
    settings = [list(dict.fromkeys(n for rows in line for n in rows["run"])) for line in lines]
    heights = [height for names in settings for height in (1.3, 0.15 + 0.13 * len(names))]
    size = (WIDTH if columns > 1 else 0.6 * WIDTH, sum(heights) + 0.57 * len(lines))
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
    for row, (line, names) in enumerate(zip(lines, settings, strict=True)):
        for column, rows in enumerate(each.sort_values("d") for each in line):
            curve = figure.add_subplot(grid[2 * row, column])
            choices = figure.add_subplot(grid[2 * row + 1, column], sharex=curve)
            colours = _draw_effects(study, curve, rows, rows["is_clear"])
            curve.set(xticks=[], ylabel="" if column else "Effect (d)")
            _draw_choices(choices, rows["run"], colours, names)
            choices.tick_params(labelleft=not column)
    marks = {"Main run": key(VERMILION), "One setting changed": key(BLUE)}
    legend(figure, marks | {f"q ≥ {SIGNIFICANT}": key(GREY, mfc="white")})
    if len(curves) > len(shown):
        footnote(
            figure, f"The {len(shown)} of {len(curves)} tests with the smallest p in the main run."
        )
    table = pd.concat(shown)
    is_matched = "match_r" in table and (table["match_r"] < 1).any()
    return described(
        figure,
        table[[*KEYS, "run", "subjects", "d", "d_low", "d_high", "q_primary"]],
        "Specification curves of the primary tests.",
        "Each upper panel is one test: its standardised effect and 95% interval in the main run "
        "and under every setting that changes it, from the lowest to the highest.",
        "The square below each effect names its setting.",
        "Filled dots pass the false discovery rate over that run's primary tests."
        if table["is_clear"].any()
        else "No effect passes the false discovery rate over its run's primary tests.",
        "A state that was fitted again is followed by its time course." if is_matched else "",
        "The runs draw on the same cohort, so they are not independent.",
    )


def effect_by_state_count(study: Study) -> Figure:
    tests = followed_tests(study).dropna(subset="match_r")
    tests = tests[(tests["role"] == "primary") | ~tests["feature"].str.startswith("dwell_")]
    main_count = tests["states"].where(tests["is_main"]).groupby([tests[k] for k in KEYS])
    tests = tests[tests["is_main"] | (tests["states"] != main_count.transform("max"))]
    tests = tests[tests["effect_main"].notna()].sort_values(["p_main", "states"], kind="stable")
    curves = [rows for _, rows in tests.groupby(KEYS, sort=False) if len(rows) > 1]
    if not curves:
        return notice("No variant has another number of states.")
    shown = curves[:MOST_PANELS]
    figure, axes = panels(len(shown), COLUMNS, height=2.0)
    for ax, rows in zip(axes, shown, strict=True):
        _draw_counts(study, ax, rows)
    table = pd.concat(shown)
    is_lost = table["d"].isna().any()
    marks = {"Main run": key(VERMILION), "Another number of states": key(BLUE)}
    legend(figure, marks | ({"Not followed": key(GREY, "x")} if is_lost else {}))
    return described(
        figure,
        table[[*KEYS, "states", "matched_feature", "match_r", "subjects", "d", "d_low", "d_high"]],
        "Each state's effect against the number of states.",
        "A state of the main run is followed to the state whose time course correlates most with "
        "its own; that correlation, r, stands under each number of states.",
        "Lines are 95% intervals.",
        f"A cross marks a state without a test or without a match of r ≥ {LEAST_MATCH}."
        if is_lost
        else "",
        f"These are the {len(shown)} of {len(curves)} tests with the smallest p in the main run, "
        "so their effects there are overstated."
        if len(curves) > len(shown)
        else "",
    )


def _draw_effects(study: Study, ax: Axes, rows: pd.DataFrame, is_filled: Any) -> list[str]:
    """One test's effect and interval in each run, from left to right. Returns the runs' colours."""
    places, colours = np.arange(len(rows)), list(np.where(rows["is_main"], VERMILION, BLUE))
    fills = np.where(is_filled, colours, "white")
    ax.vlines(places, rows["d_low"], rows["d_high"], colours, lw=0.8)
    ax.scatter(places, rows["d"], 14, fills, edgecolors=colours, lw=0.8, zorder=3)
    chance_line(ax)
    first, subjects = rows.iloc[0], span(rows["subjects"].astype("Int64"), " to ")
    label = study.settings.describe(first["family"], first["feature"]).label
    ax.set_title(f"{wrap(label, 34)}\n{wrap(first['contrast'], 22, 1)}, n = {subjects}")
    ax.set_xlim(-0.6, len(rows) - 0.4)
    return colours


def _draw_counts(study: Study, ax: Axes, rows: pd.DataFrame) -> None:
    places = np.arange(len(rows))
    ax.plot(places, rows["d"], color=GREY, lw=0.5)
    _draw_effects(study, ax, rows, is_filled=True)
    lost = places[rows["d"].isna()]
    ax.plot(lost, np.zeros(len(lost)), "x", color=GREY)
    likeness = [f"{r:.2f}" for r in rows["match_r"]]
    below = np.where(rows["is_main"], "", likeness)
    labels = [f"{count:.0f}\n{r}" for count, r in zip(rows["states"], below, strict=True)]
    ax.set_xticks(places, labels)
    ax.set(xlabel="Number of states, and r", ylabel="Effect (d)")


def _draw_choices(ax: Axes, runs: pd.Series, colours: list[str], names: list[str]) -> None:
    shade_rows(ax, len(names))
    ax.scatter(range(len(runs)), runs.map(names.index), 10, colours, marker="s", lw=0)
    name_rows(ax, names, width=44)
    ax.spines[["left", "bottom"]].set_visible(False)
