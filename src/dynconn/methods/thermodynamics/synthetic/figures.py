"""Detection scores on synthetic graphs, whose changes are known."""

import numpy as np
from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, interval, key
from dynconn.figures.style import BLUE, GREY, described, legend, new_figure
from dynconn.methods.thermodynamics.events import SCORE_LABELS

REGIMES = {"R1": "R1: rewiring", "R2": "R2: gain", "R3": "R3: both"}


def synthetic(study: Study) -> Figure:
    table = study.table("synthetic/variants")
    regimes = table.groupby(["regime", "wiring"])
    figure, axes = new_figure(1, len(regimes), height=2.0, sharey=True)
    for ax, ((regime, wiring), rows) in zip(axes[0], regimes, strict=True):
        places = np.arange(len(rows))
        ax.errorbar(places, rows["median"], interval(rows, "median"), fmt="o", color=BLUE)
        ax.plot(places, rows["median_exact"], "D", color="black", mfc="none", mew=0.6)
        chance_line(ax, 0.5)
        ax.set_xticks(places, rows["score"].map(SCORE_LABELS))
        title = REGIMES[regime] + (f", {wiring} wiring" if regime == "R2" else "")
        ax.set(title=title, xlabel="Score", xlim=(-0.5, len(rows) - 0.5), ylim=(0, 1.04))
    axes[0, 0].set_ylabel("Median AUROC")
    marks = {"With the lag tolerance": key(BLUE), "Exact boundary": key("black", "D", mfc="none")}
    legend(figure, marks | {"Chance": key(GREY, "", "--")})
    return described(
        figure,
        table[["regime", "wiring", "score", "median", "median_low", "median_high", "median_exact"]],
        "Finding two known changes in series of block-model graphs.",
        "Panels are the kinds of change. Dots are the median area under the receiver operating "
        "characteristic curve (AUROC) with its 95% interval. The lag tolerance counts windows "
        "beside a change as positives, so even a perfect detector can score well below 1; diamonds "
        "score the exact boundary. The grid is dynconn's own, as the paper's was not available.",
    )
