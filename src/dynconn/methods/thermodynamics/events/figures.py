"""Detection scores on the scans, beside their surrogates and chance."""

import numpy as np
from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, key, offsets
from dynconn.figures.style import BLUE, GREEN, GREY, ORANGE, described, legend, letter, new_figure
from dynconn.methods.thermodynamics.events import SCORE_LABELS
from dynconn.methods.thermodynamics.events.report import at_main_quantile

SERIES = {
    "observed": ("Scans", BLUE),
    "edge_count": ("Edge-count surrogates", ORANGE),
    "phase": ("Phase surrogates", GREEN),
}
PERCENTILES = (5, 25, 50, 75, 95)
METRICS = {"auroc": "AUROC", "ap": "Average precision", "mcc": "Matthews correlation"}


def event_scores(study: Study) -> Figure:
    scores = at_main_quantile(study, "events/scores")
    figure, axes = new_figure(1, 3, height=2.2)
    names = list(scores["score"].unique())
    chance = [0.5, scores.loc[scores["series"] == "observed", "chance_ap"].median(), 0]
    table = scores.groupby(["series", "score"])[list(METRICS)].quantile(np.array(PERCENTILES) / 100)
    table = table.rename_axis(["series", "score", "quantile_over_scans"])
    series_drawn = {name: each for name, each in SERIES.items() if name in set(scores["series"])}
    for ax, (metric, title), level in zip(axes[0], METRICS.items(), chance, strict=True):
        for offset, (series, (_, colour)) in zip(offsets(3), series_drawn.items(), strict=False):
            by_score = table.loc[series, metric].unstack().reindex(names)
            low, first, median, third, high = by_score.to_numpy().T
            places = np.arange(len(names)) + offset
            ax.vlines(places, low, high, colour, lw=0.7)
            ax.vlines(places, first, third, colour, lw=5.5)
            ax.plot(places, median, "k_", ms=5.5, mew=0.9)
        chance_line(ax, level)
        ax.set_xticks(range(len(names)), [SCORE_LABELS[name] for name in names])
        ax.set(ylabel=title, xlabel="Score")
    legend(figure, dict(series_drawn.values()) | {"Chance": key(GREY, "", "--")})
    letter(axes[0])
    return described(
        figure,
        table.reset_index(),
        "How well each score finds the windows of lowest structural similarity.",
        "The scores are the size of the temperature (T), of the change in entropy (ΔS) and of the "
        "change in energy (ΔU), and a k-means baseline. They are judged by the area under the "
        "receiver operating characteristic curve (AUROC, a), average precision (b) and Matthews "
        "correlation (c). Black marks are medians over scans, bars span the quartiles and whiskers "
        "the 5th to 95th percentiles. A score says more than stationary noise only where it stands "
        "above its phase surrogates. The edge-count surrogate keeps each window's energy, so its "
        "change in energy is the observed one.",
    )
