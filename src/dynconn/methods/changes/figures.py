"""The change scores of the cohort's scans."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from dynconn.core.study import Study
from dynconn.figures.groups import Groups
from dynconn.figures.marks import chance_line, key, name_rows
from dynconn.figures.style import (
    DIVERGING,
    PALE,
    WIDTH,
    described,
    footnote,
    legend,
    letter,
    notice,
    shorten,
)
from dynconn.methods.changes.settings import ChangesSettings
from dynconn.methods.sequences.sampling import spread_over

MAX_SCANS, MAX_NAMED_SCANS = 80, 24
TIME_STEPS = 600


def changes(study: Study) -> Figure:
    metrics = study.table("changes/metrics").dropna(subset="p").copy()
    if metrics.empty:
        return notice("No scan is long enough for a change score. Shorten changes.window_seconds.")
    groups = Groups.of(study)
    ordered = pd.concat([rows for _, _, rows in groups.split(metrics)])["scan"]
    shown = list(ordered.iloc[spread_over(np.arange(len(ordered)), MAX_SCANS)])

    figure = Figure(figsize=(WIDTH, 3.4), layout="constrained")
    axes = figure.subplot_mosaic("ab;ac", width_ratios=(3, 1))
    scores = _draw_scores(axes["a"], study, shown, groups)
    groups.strips(axes["b"], metrics, "change_score", named=False)
    chance_line(axes["b"])
    axes["b"].set_ylabel("Mean change score (SD)")
    for place, (_, colour, rows) in enumerate(groups.split(metrics)):
        percent = 100 * (rows["points"] > 0).mean()
        metrics.loc[rows.index, "group_changing_percent"] = percent
        axes["c"].bar(place, percent, 0.6, color=colour)
    chance_line(axes["c"], 100 * study.settings.of(ChangesSettings).level).set_zorder(2)
    axes["c"].set(ylabel="Scans that change (%)", xticks=[], xlim=axes["b"].get_xlim())
    letter(axes.values())
    legend(figure, groups.key | {"Change point": key("black", "|", markersize=5)})
    if len(shown) < len(ordered):
        footnote(figure, f"Panel a shows {len(shown)} of the {len(ordered):,} scans.")
    return described(
        figure,
        pd.concat([metrics, scores], ignore_index=True),
        "When each scan's connectivity changes.",
        "(a) One row a scan. Red is where connectivity after a frame differs from that before it, "
        "and grey has no score.",
        "Black marks the peaks that pass the scan's own phase surrogates."
        if metrics["points"].any()
        else "",
        "(b) Each scan's mean score, with the median and quartiles.",
        "(c) The share of scans with a change point.",
        "Dashed lines are what stationary noise gives.",
    )


def _draw_scores(ax: Axes, study: Study, shown: list[str], groups: Groups) -> pd.DataFrame:
    tr = study.roster["tr"]
    scores = study.columns("changes/scores", scan="str", frame="int32", score="float32")
    scores = scores[scores["scan"].isin(shown)].astype({"score": float})
    end = (scores["frame"] * scores["scan"].map(tr)).max()
    steps = int(min(round(end / tr[shown].min()) + 1, TIME_STEPS))
    seconds = np.linspace(0, end, steps)
    by_scan = scores.set_index(["scan", "frame"])["score"]
    image = np.array([by_scan[scan].reindex(np.rint(seconds / tr[scan])) for scan in shown])
    limit = max(4, np.nanquantile(image, 0.99))
    extent = (0, end / 60, len(shown) - 0.5, -0.5)
    drawn = ax.imshow(image, DIVERGING, aspect="auto", vmin=-limit, vmax=limit, extent=extent)
    ax.figure.colorbar(drawn, ax=ax, label="Change score (SD)", aspect=35, pad=0.02, extend="both")

    points = study.table("changes/points")
    points = points[points["scan"].isin(shown)]
    rows = np.array([shown.index(scan) for scan in points["scan"]])
    minutes = points["frame"] * tr[points["scan"]].to_numpy() / 60
    # The peaks are dark red, on which black needs an outline.
    outline = [withStroke(linewidth=2.5, foreground="white")]
    ax.vlines(minutes, rows - 0.5, rows + 0.5, color="black", lw=1, path_effects=outline)
    ax.set(xlabel="Time (minutes)", facecolor=PALE, yticks=[])
    if len(shown) <= MAX_NAMED_SCANS:
        name_rows(ax, [shorten(scan, 20) for scan in shown])
    else:
        ax.set_ylabel("Scans")
    if groups.key:
        edges = np.arange(len(shown) + 1) - 0.5
        colours = [groups.colours[groups.labels[scan]] for scan in shown]
        ax.vlines([0] * len(shown), edges[:-1], edges[1:], colours, lw=8)
    drawn_scores = {
        "scan": np.repeat(shown, steps),
        "minutes": np.tile(seconds / 60, len(shown)),
        "score": image.ravel(),
    }
    marks = points[["scan", "p"]].assign(point_minutes=minutes)
    return pd.concat([pd.DataFrame(drawn_scores).dropna(), marks])
