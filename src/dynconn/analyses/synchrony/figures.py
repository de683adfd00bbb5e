"""Agreement between people, overall and from moment to moment."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from dynconn.analyses.shift_figures import SHIFTS, draw_against_shifts
from dynconn.core import SIGNIFICANT
from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, key
from dynconn.figures.style import (
    BLUE,
    GREY,
    PALETTE,
    VERMILION,
    colours,
    described,
    footnote,
    legend,
    new_figure,
    notice,
    wrap,
)

NOTHING = "No two people have values at the same times."
MAX_STIMULI, MAX_KEYED_STATES = 2, 20


def synchrony(study: Study) -> Figure:
    summary = study.table("synchrony/summary").dropna(subset="agreement")
    if summary.empty:
        return notice(NOTHING)
    rows = summary.assign(name=[study.settings.title(name) for name in summary["method"]])
    figure, shown = draw_against_shifts(
        rows, "stimulus", "agreement", "Agreement between people (r)"
    )
    return described(
        figure,
        shown,
        "Agreement between people who shared a stimulus.",
        "Dots are the mean correlation between two people's values over time.",
        "Their lines are 95% intervals." if shown["agreement_low"].notna().any() else "",
        SHIFTS,
    )


def synchrony_moments(study: Study) -> Figure:
    timeline = study.table("synchrony/timeline")
    if timeline.empty:
        return notice(NOTHING)
    stimuli, remark = _clearest_stimuli(study)
    timeline = timeline[timeline["stimulus"].isin(stimuli)]
    methods, moments = list(timeline["method"].unique()), study.table("synchrony/moments")
    with_moments = set(zip(moments["stimulus"], moments["method"], strict=True))
    figure, axes = new_figure(
        len(methods), len(stimuli), 1.0 + 0.5 / len(methods), sharex="col", sharey="row"
    )
    for (stimulus, method), rows in timeline.groupby(["stimulus", "method"]):
        ax = axes[methods.index(method), stimuli.index(stimulus)]
        ax.plot(rows["seconds"], rows["agreement"], color=BLUE, lw=0.6)
        ax.plot(rows["seconds"], rows["threshold"], color=GREY, lw=0.6, ls=":")
        above = rows[(rows["p"] < SIGNIFICANT) & ((stimulus, method) in with_moments)]
        ax.plot(above["seconds"], above["agreement"], "o", color=VERMILION, ms=1.5, mew=0)
        chance_line(ax)
    _label(study, axes, stimuli, methods)
    figure.supylabel("Agreement")
    legend(figure, {"Agreement": key(BLUE, "", "-"), "Threshold": key(GREY, "", ":")})
    footnote(figure, remark)
    return described(
        figure,
        timeline,
        "Moments of agreement.",
        "The line is the mean product of two people's standardised values at each time. Only 5% "
        "of the cohorts with each person shifted in time pass the dotted line anywhere.",
        "Red marks the moments that pass it, where people agree overall." if with_moments else "",
    )


def synchrony_states(study: Study) -> Figure:
    states = study.table("synchrony/states")
    if states.empty:
        return notice("None of the methods has states.")
    stimuli, remark = _clearest_stimuli(study)
    states = states[states["stimulus"].isin(stimuli)]
    methods = list(states["method"].unique())
    numbers = [str(number) for number in range(1, int(states["state"].max()) + 1)]
    # The first states keep the palette's distinct colours, however many another method has.
    shades = colours(numbers) | colours(numbers[: len(PALETTE)])
    figure, axes = new_figure(len(methods), len(stimuli), 1.0 + 0.5 / len(methods), sharex="col")
    for (stimulus, method), rows in states.groupby(["stimulus", "method"]):
        ax = axes[methods.index(method), stimuli.index(stimulus)]
        _draw_stretches(ax, rows, [shades[str(int(state))] for state in rows["state"]])
    _label(study, axes, stimuli, methods)
    legend(figure, {f"State {n}": c for n, c in shades.items() if len(shades) <= MAX_KEYED_STATES})
    drawn, scans = states["scan"].nunique(), study.roster["stimulus"].isin(stimuli).sum()
    footnote(
        figure, f"{remark} {f'{drawn} of {scans} scans are shown.' * int(drawn < scans)}".strip()
    )
    return described(
        figure,
        states,
        "Everyone's states over the stimulus.",
        "Each row is a scan, and a colour is the state that leads at that time. Each method "
        "numbers its own states. Vertical stripes are states that people share, and white is "
        "time without a state.",
    )


def _clearest_stimuli(study: Study) -> tuple[list[str], str]:
    """The stimuli that fit side by side, and a footnote if those are not all."""
    means = study.table("synchrony/summary").groupby("stimulus")["agreement"].mean().dropna()
    remark = f"The {MAX_STIMULI} of {len(means)} stimuli with the highest agreement are shown."
    return list(means.nlargest(MAX_STIMULI).index), remark * (len(means) > MAX_STIMULI)


def _draw_stretches(ax: Axes, rows: pd.DataFrame, shades: list[str]) -> None:
    places = pd.factorize(rows["scan"])[0]
    x = rows[["start", "end", "end", "start"]].to_numpy(float)
    corners = np.dstack([x, places[:, None] + np.array([0, 0, 1, 1])])
    ax.add_collection(PolyCollection(list(corners), fc=shades, lw=0, aa=False, rasterized=True))
    ax.set(xlim=(0, x.max()), ylim=(places.max() + 1, 0), yticks=[])


def _label(study: Study, axes: np.ndarray, stimuli: list[str], methods: list[str]) -> None:
    for ax, method in zip(axes[:, 0], methods, strict=True):
        ax.set_ylabel(wrap(study.settings.title(method), 18))
    for top, bottom, stimulus in zip(axes[0], axes[-1], stimuli, strict=True):
        top.set_title(wrap(stimulus, 50, 1))
        bottom.set_xlabel("Time (s)")
