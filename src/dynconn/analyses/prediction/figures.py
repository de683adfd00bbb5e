"""How well held-out subjects are predicted, and from what."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dynconn.analyses.prediction.names import METRICS, performance_of, set_title
from dynconn.analyses.prediction.scoring import CHANCE
from dynconn.core.study import Study
from dynconn.figures.marks import chance_line, forest, key, name_rows, shade_rows
from dynconn.figures.matrices import MatrixGrid, RegionOrder, edge_table
from dynconn.figures.style import (
    BLUE,
    GREEN,
    GREY,
    PAGE_HEIGHT,
    VERMILION,
    WIDTH,
    described,
    footnote,
    legend,
    new_figure,
    notice,
    panels,
    wrap,
)

NOTHING = "Nothing could be predicted."
MAX_PANELS, MAX_SITES = 6, 30
CURVES = {"static": GREY, "dynamic": GREEN, "all": BLUE}


def _first_contrasts(table: pd.DataFrame, most: int) -> tuple[pd.DataFrame, str]:
    """The rows of as many contrasts as fit, and a footnote if those are not all."""
    names = table["contrast"].unique()
    remark = f"The first {most} of {len(names)} contrasts are shown." if len(names) > most else ""
    return table[table["contrast"].isin(names[:most])], remark


def _metric_note(table: pd.DataFrame) -> str:
    has_auroc = (table["metric"] == "auroc").any()
    return (
        "AUROC is the area under the receiver operating characteristic curve." if has_auroc else ""
    )


def _intervals(ax: Axes, rows: pd.DataFrame, places: object, colour: str) -> None:
    ends = rows.rename(columns={"low": "value_low", "high": "value_high"})
    forest(ax, ends, "value", places, color=colour)


def prediction(study: Study) -> Figure:
    return _draw_performance(study, performance_of(study), "Prediction of held-out subjects.")


def prediction_external(study: Study) -> Figure:
    title = "The discovery cohort's predictor in this cohort."
    return _draw_performance(study, study.table("prediction/external"), title)


def _draw_performance(study: Study, table: pd.DataFrame, title: str) -> Figure:
    if table.empty:
        return notice(NOTHING)
    names = list(table["features"].unique())
    height = 0.6 + 0.2 * len(names)
    table, remark = _first_contrasts(table, max(1, int(PAGE_HEIGHT / height)))
    has_adjusted, has_gain = (table[name].notna().any() for name in ("value_adjusted", "gain"))
    contrasts = table.groupby("contrast", sort=False)
    width = WIDTH if has_gain else 0.7 * WIDTH
    figure, axes = new_figure(len(contrasts), 1 + int(has_gain), height, width)
    for row, (contrast, rows) in zip(axes, contrasts, strict=True):
        metric, places = rows["metric"].iloc[0], rows["features"].map(names.index)
        _intervals(row[0], rows, places - 0.15 * has_adjusted, GREY if has_adjusted else BLUE)
        if has_adjusted:
            forest(row[0], rows, "value_adjusted", places + 0.15, color=BLUE)
        row[0].set(title=wrap(str(contrast), 50, 1), xlabel=METRICS[metric])
        chance_line(row[0], CHANCE[metric], vertical=True)
        name_rows(row[0], [set_title(study, name) for name in names])
        if has_gain:
            forest(row[1], rows, "gain", places, color=VERMILION)
            row[1].set_xlabel(f"Gain in {METRICS[metric]} over static connectivity")
            chance_line(row[1], vertical=True)
            name_rows(row[1], [""] * len(names))
        for ax in row:
            shade_rows(ax, len(names))
    if has_adjusted:
        legend(figure, {"Raw": key(GREY, "o", "-"), "Confounds removed": key(BLUE, "o", "-")})
    footnote(figure, remark)
    return described(
        figure,
        table.dropna(axis="columns", how="all"),
        title,
        "Rows are sets of features. Dots are the performance within sites, with 95% intervals, "
        "and the dashed line is chance.",
        "On the right is each set's performance minus that of static connectivity, both with the "
        "confounds removed."
        if has_gain
        else "",
        _metric_note(table),
    )


def prediction_scores(study: Study) -> Figure:
    scores = study.table("prediction/scores")
    if scores.empty:
        return notice(NOTHING)
    # With more than two groups, each level has a panel.
    scores, remark = _first_contrasts(scores, MAX_PANELS)
    outcomes = scores.groupby(["contrast", "level"], sort=False, dropna=False)
    figure, axes = panels(len(outcomes), 3, 2.3)
    for ax, ((contrast, level), rows) in zip(axes, outcomes, strict=True):
        style = {"s": 6, "alpha": np.clip(8 / len(rows) ** 0.5, 0.1, 0.8), "lw": 0}
        style |= {"color": BLUE, "rasterized": len(rows) > 500}
        ax.set_title(wrap(str(contrast), 36, 1))
        if pd.isna(level):
            ax.scatter(rows["observed"], rows["prediction"], **style)
            middle = rows["observed"].mean()
            ax.axline((middle, middle), slope=1, color=GREY, lw=0.6, ls="--")
            ax.set(xlabel="Observed", ylabel="Predicted")
            continue
        places, levels = pd.factorize(rows.sort_values("observed")["observed_level"])
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(rows))
        ax.scatter(places + jitter, rows.sort_values("observed")["prediction"], **style)
        ax.set_xticks(range(len(levels)), [wrap(name, 36 // len(levels)) for name in levels])
        ax.set(xlabel="Observed", ylabel=wrap(f"Prediction of {level}", 30))
    footnote(figure, remark)
    columns = ["contrast", "subject", "site", "fold", "level", "observed_level", "observed"]
    return described(
        figure,
        scores[[*columns, "prediction"]].dropna(axis="columns", how="all"),
        "Predicted against observed.",
        "Each dot is a subject's raw prediction from all features together, by a model that did "
        "not see the subject.",
        "A level is coded as 1 and the rest as 0." if scores["level"].notna().any() else "",
        "On the dashed line the prediction is exact." if scores["level"].isna().any() else "",
    )


def prediction_sites(study: Study) -> Figure:
    table = study.table("prediction/sites")
    if table["site"].nunique() < 2:
        return notice("Fewer than two sites have enough subjects to be scored by themselves.")
    table, remark = _first_contrasts(table, 3)
    sizes = table.groupby("site")["n"].max().sort_values(ascending=False, kind="stable")
    names = list(sizes.index[:MAX_SITES])
    table = table[table["site"].isin(names)]
    contrasts = table.groupby("contrast", sort=False)
    figure, axes = panels(len(contrasts), 3, 0.8 + 0.14 * len(names))
    for ax, (contrast, rows) in zip(axes, contrasts, strict=True):
        metric = rows["metric"].iloc[0]
        _intervals(ax, rows, rows["site"].map(names.index), BLUE)
        chance_line(ax, CHANCE[metric], vertical=True)
        shade_rows(ax, len(names))
        name_rows(ax, [f"{wrap(n, 20, 1)} ({sizes[n]:,})" * (ax is axes[0]) for n in names], 32)
        ax.set(title=wrap(str(contrast), 36, 1), xlabel=METRICS[metric])
    left_off = f"The {MAX_SITES} largest of {len(sizes)} sites are shown."
    footnote(figure, f"{remark} {left_off * (len(sizes) > MAX_SITES)}".strip())
    return described(
        figure,
        table,
        "Prediction within each site, from the largest down.",
        "In brackets is the site's number of subjects.",
        "Dots are the raw performance of all features together, with 95% intervals, and the "
        "dashed line is chance.",
        _metric_note(table),
    )


def prediction_learning(study: Study) -> Figure:
    table = study.table("prediction/learning")
    table = table[table.groupby(["contrast", "features"])["value"].transform("size") > 1]
    if table.empty:
        return notice("There are too few subjects for a learning curve.")
    table, remark = _first_contrasts(table, MAX_PANELS)
    contrasts = table.groupby("contrast", sort=False)
    figure, axes = panels(len(contrasts), 3, 2.2)
    for ax, (contrast, rows) in zip(axes, contrasts, strict=True):
        for name, curve in rows.groupby("features", sort=False):
            sizes, colour = curve["trained_on"], CURVES[str(name)]
            ax.plot(sizes, curve["value"], "o-", color=colour)
            ax.fill_between(sizes, curve["low"], curve["high"], color=colour, alpha=0.12, lw=0)
        metric = rows["metric"].iloc[0]
        chance_line(ax, CHANCE[metric])
        ax.set(title=wrap(str(contrast), 36, 1), xlabel="Subjects learnt from", xlim=(0, None))
        ax.set_ylabel(METRICS[metric])
    shown = table["features"].unique()
    legend(figure, {set_title(study, name): key(CURVES[name], "o", "-") for name in shown})
    footnote(figure, remark)
    return described(
        figure,
        table,
        "Learning curve.",
        "Lines are the raw performance in the same held-out subjects when only a part of each "
        "training set is learnt from, and bands are 95% intervals. The dashed line is chance.",
        _metric_note(table),
    )


def prediction_patterns(study: Study) -> Figure:
    patterns, stability = (study.table(f"prediction/{name}") for name in ("patterns", "stability"))
    edges = patterns[patterns["unit"] == "edge"]
    if edges.empty:
        return notice("Nothing could be predicted with the confounds removed.")
    keys = ["contrast", "level", "method"]
    every = list(edges.fillna({"level": ""}).groupby(keys, sort=False))
    maps = dict(every[:MAX_PANELS])
    halves = (
        stability[stability["unit"] == "edge"].fillna({"level": ""}).set_index(keys)["halves_r"]
    )
    order, levels = RegionOrder(study.regions), stability.groupby("contrast")["level"].nunique()
    grid = MatrixGrid(order, len(maps), title_lines=3)
    titles = [
        f"{wrap(level if levels[contrast] > 1 else contrast, 20, 1)}\n"
        f"{wrap(set_title(study, method), 20, 1)}\n"
        f"halves: r = {halves[contrast, level, method]:z.2f}"
        for contrast, level, method in maps
    ]
    figure, axes = grid.new_figure(titles)
    values = {
        ", ".join(filter(None, key)): rows["pattern"].to_numpy() for key, rows in maps.items()
    }
    limit = float(np.nanquantile(np.abs([*values.values()]), 0.995)) or 1
    first, second = (order.places[end] for end in np.triu_indices(order.count, 1))
    for ax, ((_, _, method), rows) in zip(axes, maps.items(), strict=True):
        upper = lower = rows["pattern"].to_numpy()
        if method == "lags":
            # A lag changes sign when its two regions swap places.
            upper = np.where(first < second, upper, -upper)
            lower = -upper
        image = order.draw_matrix(ax, upper, lower, limit)
    grid.add_colour_bar(image, axes, "Activation pattern")
    footnote(figure, f"The first {len(maps)} of {len(every)} are shown." * (len(every) > len(maps)))
    return described(
        figure,
        edge_table(study.regions).assign(**values),
        "What drives the prediction.",
        "Each cell is an edge's standardised covariance with its method's prediction, with the "
        "confounds removed. Noise gives a pattern too, so read one only if its method predicts, "
        "and if the patterns of two halves of the cohort correlate (r in the titles).",
        "A lag is how far the row's region follows the column's."
        if any(method == "lags" for *_, method in maps)
        else "",
    )
