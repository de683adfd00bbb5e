"""The figures that all methods with one state at a time share."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dynconn.core.anatomy import EdgeStates, RegionStates
from dynconn.core.study import Study
from dynconn.figures.anatomy import draw_anatomy
from dynconn.figures.effects import Panel, draw_effects
from dynconn.figures.groups import Groups
from dynconn.figures.marks import chance_line
from dynconn.figures.states import draw_states
from dynconn.figures.style import (
    BLUE,
    GREY,
    HALF_WIDTH,
    PALE,
    SEQUENTIAL,
    VERMILION,
    WIDTH,
    colours,
    described,
    legend,
    letter,
    new_figure,
    notice,
    wrap,
)
from dynconn.methods.sequences.declaration import Sequenced
from dynconn.methods.sequences.sampling import spread_over
from dynconn.methods.sequences.stability import NEAR_BEST
from dynconn.methods.steps import published_model

MAX_DRAWN_SCANS, MAX_WRITTEN_STATES = 100, 10
FITS = {
    "restart_agreement": "between fits from different starts",
    "half_agreement": "between fits to two halves of the subjects",
}


def states_of(names: Sequenced, study: Study) -> EdgeStates | RegionStates:
    """The states, to be drawn and to be described by name."""
    maps = published_model(study, study.settings.method(names.method))[names.maps]
    shares = study.table(names.result("metrics")).set_index("scan").filter(like="fraction_")
    unit, stability = names.unit(study.settings), names.result("stability")
    # The first release stored no table of the discrete states' stability.
    at_ends = study.table(stability) if study.has(stability) else None
    kind, relative = (EdgeStates, True) if names.made_of == "edges" else (RegionStates, False)
    return kind(maps, study.regions, names.title, unit, relative, shares=shares, at_ends=at_ends)


def draw_state_maps(names: Sequenced, study: Study) -> Figure:
    return draw_states(states_of(names, study), names.meaning)


def draw_state_anatomy(names: Sequenced, study: Study) -> Figure:
    return draw_anatomy(states_of(names, study), study)


def draw_sequences(names: Sequenced, study: Study) -> Figure:
    """The scans' states over time, the mean transition matrix, and each state's stability."""
    stability = study.table(names.result("stability"))
    figure = Figure(figsize=(WIDTH, 4.6), layout="constrained")
    axes = figure.subplot_mosaic("aa;bc", width_ratios=[1, 1.3])
    labels = _draw_labels(axes["a"], study, names, len(stability))
    moves = _draw_transitions(axes["b"], study.table(names.result("transitions")), len(stability))
    overlaps = _draw_stability(axes["c"], stability)
    axes["b"].set(xlabel=f"To {names.state}", ylabel=f"From {names.state}")
    axes["c"].set_xlabel(names.title)
    letter(axes.values())
    fits = [words for column, words in FITS.items() if column in overlaps]
    parts = {"a": labels, "b": moves, "c": overlaps}
    return described(
        figure,
        pd.concat(parts, names=["panel"]).reset_index("panel").reset_index(drop=True),
        f"How scans move through the {names.state}s.",
        f"(a) Each row is a scan, and each {names.step} has the colour of its state.",
        "White is time that is missing, or past the end of a scan.",
        "Frames in which the seed is below its threshold are grey." * (0 in labels["state"].values),
        "(b) The scans' mean probability of going from the row's state to the column's.",
        "That of staying is written on the diagonal." * (len(stability) <= MAX_WRITTEN_STATES),
        f"(c) The overlap (Dice coefficient) of each state's {names.step}s {', and '.join(fits)}, "
        "beside its chance level."
        if fits
        else "(c) The overlap that two fits would have by chance. None was measured.",
    )


def draw_count(names: Sequenced, study: Study) -> Figure:
    """The curve from which `auto` chose the number of states."""
    curve = study.table(names.result("count_curve")).set_index("count")
    if curve.empty:
        return notice("The number of states came with the model, so there is no curve to draw.")
    figure, ((ax,),) = new_figure(width=HALF_WIDTH)
    lines = {
        "least_agreement": ("Overlap, least stable state", BLUE, "o-"),
        "mean_agreement": ("Overlap, average state", BLUE, "o:"),
        "silhouette": ("Silhouette", VERMILION, "s-"),
    }
    key = {
        label: ax.plot(curve[column], style, color=colour)[0]
        for column, (label, colour, style) in lines.items()
        if curve[column].notna().any()
    }
    key["Chosen"] = chance_line(ax, len(study.table(names.result("stability"))), vertical=True)
    ax.set(xlabel=f"Number of {names.state}s", ylabel="Score", xticks=curve.index)
    ax.set_ylim(min(0, ax.get_ylim()[0]), 1.03)
    legend(figure, key)
    has_silhouette = "Silhouette" in key
    return described(
        figure,
        curve.dropna(axis="columns", how="all").reset_index(),
        f"How the number of {names.state}s was chosen.",
        "Overlap is the Dice coefficient between fits to two halves of the subjects.",
        f"Among the numbers whose least stable state is within {NEAR_BEST} of the best, the dashed "
        f"line marks {'the one with the highest silhouette' if has_silhouette else 'the largest'}.",
    )


def draw_differences(names: Sequenced, study: Study) -> Figure:
    """The effects on the fractions, the dwell times and the transition rate."""
    # The discrete states have a family with all three, which is tested whenever they run.
    summary, dwell = ["discrete_states"] * 2 if names.stem else list(names.families)[:2]
    return draw_effects(
        study,
        Panel(summary, names.title, "Effect on fraction", "fraction_"),
        Panel(dwell, names.title, "Effect on dwell (s)", "dwell_"),
        Panel(summary, "Transitions", "Effect (per minute)", "transitions"),
        title=f"Effects on the visits to each {names.state}.",
    )


def _draw_labels(ax: Axes, study: Study, names: Sequenced, count: int) -> pd.DataFrame:
    groups = Groups.of(study)
    ordered = pd.concat(groups.labels[groups.labels == name] for name in groups.colours)
    shown = ordered.iloc[spread_over(np.arange(len(ordered)), MAX_DRAWN_SCANS)]
    types = {"scan": "str", names.step: "int32", "state": "int8"}
    labels = study.columns(names.result("labels"), **types)
    labels = labels[labels["scan"].isin(shown.index)]
    image = np.full((len(shown), labels[names.step].max() + 1), np.nan)
    image[shown.index.get_indexer(labels["scan"]), labels[names.step]] = labels["state"]
    shades = list(colours(map(str, range(count))).values())
    palette = ListedColormap(shades).with_extremes(under=PALE)
    drawn = ax.imshow(image, palette, aspect="auto", vmin=0.5, vmax=count + 0.5)
    key = ax.inset_axes((1.015, 0, 0.02, 1))
    ax.figure.colorbar(drawn, key, label=names.title, ticks=MaxNLocator(integer=True))
    sizes = shown.value_counts(sort=False)
    ends = sizes.cumsum() - 0.5
    ax.hlines(ends.iloc[:-1], *ax.get_xlim(), "black", lw=1)
    ax.set_yticks(ends - sizes / 2, [wrap(name, 18) for name in sizes.index])
    ax.set(xlabel=names.step.capitalize(), ylabel=f"{len(shown)} of {len(ordered):,} scans")
    # The table has a row for each visit to a state, which is far shorter than one for each step.
    whose = labels[["scan", "state"]]
    is_new = labels[names.step].diff().ne(1) | whose.ne(whose.shift()).any(axis=1)
    visits = {"scan": ("scan", "first"), "state": ("state", "first")}
    visits |= {f"{end}_{names.step}": (names.step, end) for end in ("first", "last")}
    return labels.groupby(is_new.cumsum()).agg(**visits)


def _draw_transitions(ax: Axes, transitions: pd.DataFrame, count: int) -> pd.DataFrame:
    means = transitions.drop(columns="scan").mean().to_numpy(float).reshape(count, count)
    # Staying is far likelier than any change, and would take the whole scale.
    changes = np.where(np.eye(count), np.nan, means)
    extent = (0.5, count + 0.5, count + 0.5, 0.5)
    image = ax.imshow(changes, SEQUENTIAL, vmin=0, vmax=np.nan_to_num(changes).max() or 1)
    image.set_extent(extent)
    for state, stays in enumerate(means.diagonal() if count <= MAX_WRITTEN_STATES else [], 1):
        ax.text(state, state, f"{stays:.2f}", ha="center", va="center", fontsize=5)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    ax.figure.colorbar(image, ax=ax, label="Probability per step", shrink=0.85)
    rows, columns = np.indices(means.shape).reshape(2, -1) + 1
    return pd.DataFrame({"state": rows, "next_state": columns, "probability": means.ravel()})


def _draw_stability(ax: Axes, stability: pd.DataFrame) -> pd.DataFrame:
    marks = {
        "restart_agreement": ("Between starts", BLUE, "o"),
        "half_agreement": ("Between halves", VERMILION, "s"),
        "chance": ("Chance", GREY, "_"),
    }
    drawn = stability.assign(chance=stability["fraction"] / stability["fraction"].sum())
    drawn = drawn[["state", *marks]].dropna(axis="columns", how="all")
    for column in drawn.columns[1:]:
        label, colour, marker = marks[column]
        ax.plot(drawn["state"], drawn[column], marker, color=colour, label=label, ms=4, mfc="none")
    ax.set(ylabel="Overlap (Dice)", ylim=(-0.03, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, handletextpad=0, borderpad=0)
    return drawn
