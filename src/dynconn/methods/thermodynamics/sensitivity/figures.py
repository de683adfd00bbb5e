"""Detection scores under other settings."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, key
from dynconn.figures.style import (
    BLUE,
    GREY,
    VERMILION,
    colours,
    described,
    legend,
    letter,
    new_figure,
)
from dynconn.methods.thermodynamics.events import SCORE_LABELS
from dynconn.methods.thermodynamics.events.report import at_main_quantile
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings

VARIED = {"window_frames": "Window (frames)", "threshold": "Threshold", "alpha": "α"}


def sensitivity(study: Study) -> Figure:
    graphs = study.settings.of(ThermodynamicsSettings)
    summary = at_main_quantile(study, "sensitivity/summary").query("group == 'all'")
    alignment = study.table("sensitivity/alignment_summary").query("group == 'all'")
    alpha = min(summary["alpha"], key=lambda tried: abs(tried - graphs.alpha))
    main = {"window_frames": graphs.window, "threshold": graphs.threshold, "alpha": alpha}
    figure, axes = new_figure(1, 4, height=2.1)
    entries, plotted = {}, []
    for ax, (varied, label) in zip(axes[0], VARIED.items(), strict=False):
        ax.sharey(axes[0, 0])
        held = {name: value for name, value in main.items() if name != varied}
        rows = summary[(summary[list(held)] == pd.Series(held)).all(axis=1)]
        plotted.append(rows[[*main, "series", "score", "auroc"]].assign(varied=varied))
        for (series, score), line in rows.sort_values(varied).groupby(["series", "score"]):
            name = SCORE_LABELS[score] + ("" if series == "observed" else ", phase surrogates")
            colour = VERMILION if score == "entropy" else BLUE
            dashes = "o-" if series == "observed" else "x:"
            (entries[name],) = ax.plot(line[varied], line["auroc"], dashes, color=colour)
        chance_line(ax, 0.5)
        ax.set(xlabel=label, xticks=rows[varied].unique())
    axes[0, 0].set_ylabel("Median AUROC")
    alignment = alignment[alignment["threshold"] == main["threshold"]]
    _draw_alignment(axes[0, 3], alignment)
    plotted.append(alignment[[*main, "entropy", "spearman"]].assign(varied="alpha"))
    legend(figure, entries | {"Chance": key(GREY, "", "--")})
    letter(axes[0])
    return described(
        figure,
        pd.concat(plotted),
        "Event detection under other settings.",
        "Panels a to c give the median area under the receiver operating characteristic curve "
        "(AUROC) as the window, the threshold and α change one at a time. Panel d gives the median "
        "Spearman correlation (ρ) of the change in entropy with that in von Neumann entropy, for "
        "each window in frames. Its dashed lines are the renormalised entropy.",
    )


def _draw_alignment(ax: Axes, alignment: pd.DataFrame) -> None:
    windows = alignment.groupby("window_frames")
    # The first two colours are those of the scores beside this panel.
    shades = list(colours(map(str, range(2 + len(windows)))).values())[2:]
    for colour, (window, rows) in zip(shades, windows, strict=True):
        for kind, line in rows.sort_values("alpha").groupby("entropy"):
            dashes, label = ("o-", str(window)) if kind == "plain" else ("s--", None)
            ax.plot(line["alpha"], line["spearman"], dashes, color=colour, ms=2, label=label)
    chance_line(ax)
    ax.set(xlabel="α", ylabel="ρ with von Neumann's ΔS", ylim=(-1.05, 1.05))
    ax.legend(
        title="Window", fontsize=6, handlelength=1.2, loc="center left", bbox_to_anchor=(1, 0.5)
    )
