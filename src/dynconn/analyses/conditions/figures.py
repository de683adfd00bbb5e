"""The methods against the known conditions."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dynconn.analyses.conditions.summary import row_label
from dynconn.core import SIGNIFICANT
from dynconn.core.study import Study
from dynconn.figures.marks import MANY, forest, key, name_rows, shade_rows
from dynconn.figures.style import (
    BLUE,
    DIVERGING,
    GREY,
    VERMILION,
    described,
    legend,
    letter,
    notice,
    panels,
    wrap,
)

PANELS = {
    "accuracy": ("Which condition is it?", "Held-out balanced accuracy", "decoding"),
    "auroc": ("When did it change?", "AUROC", "boundaries"),
}
MAX_VALUES = 20


def conditions(study: Study) -> Figure:
    summary = study.table("conditions/summary")
    if summary.empty:
        return notice("No method could be tested against the conditions.")
    parts = dict(list(summary.groupby("measure")))
    height = 0.8 + 0.26 * max(map(len, parts.values()))
    figure, axes = panels(len(parts), 2, height)
    dots = []
    for ax, (measure, rows) in zip(axes, parts.items(), strict=True):
        title, label, source = PANELS[measure]
        each = study.table(f"conditions/{source}").query("series == 'observed'")
        _draw_summary(study, ax, rows, each, measure)
        names = each.filter(["method", "score", "subject", "scan"])
        dots.append(names.assign(measure=measure, observed=each[measure]))
        ax.set(title=title, xlabel=label, xlim=(-0.02, 1.02))
    letter(axes if len(axes) > 1 else [])
    entries = {"Scans": key(BLUE), "Phase surrogates": key(VERMILION, "x")}
    legend(figure, entries | {"Chance": key(GREY, "", "--", lw=0.6)})
    return described(
        figure,
        pd.concat(
            [summary.assign(mark="mean"), pd.concat(dots).assign(mark="dot")], ignore_index=True
        ),
        "Each method against the known conditions.",
        "Accuracy is that of a linear classifier on the method's values over time, trained on the "
        "other subjects." * ("accuracy" in parts),
        "AUROC, the area under the receiver operating characteristic curve, is the chance that a "
        "change score is higher near a boundary between conditions than elsewhere."
        * ("auroc" in parts),
        "Large dots are means over subjects with 95% intervals, and small ones are single subjects "
        "or scans.",
    )


def _draw_summary(
    study: Study, ax: Axes, rows: pd.DataFrame, each: pd.DataFrame, measure: str
) -> None:
    places = np.arange(len(rows))
    shade_rows(ax, len(rows))
    for place, row in enumerate(rows.itertuples()):
        own = each[each["method"] == row.method]
        values = own.loc[own["score"] == row.score, measure] if "score" in own else own[measure]
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(values))
        ax.scatter(values, place + jitter, 4, BLUE, alpha=0.3, lw=0, rasterized=len(values) > MANY)
        ax.plot([row.chance] * 2, [place - 0.5, place + 0.5], "--", color=GREY, lw=0.6)
    forest(ax, rows, "observed", places, color=BLUE, ms=4)
    ax.plot(rows["phase"], places, "x", color=VERMILION, ms=4, zorder=3)
    name_rows(
        ax,
        [row_label(study.settings.method(row.method), row.score) for row in rows.itertuples()],
        24,
    )


def condition_values(study: Study) -> Figure:
    values, tests = (study.table(f"conditions/{name}") for name in ("values", "tests"))
    values, tests = (table[table["series"] == "observed"] for table in (values, tests))
    if values.empty:
        return notice("No method has a window that lies wholly in one condition.")
    names = sorted(values["condition"].unique())
    by_method = {
        method: _departures(own, study.roster).reindex(columns=names).head(MAX_VALUES)
        for method, own in values.groupby("method", sort=False)
    }
    columns = max(1, min(3, 18 // len(names)))
    height = 0.9 + 0.11 * max(map(len, by_method.values()))
    figure, axes = panels(len(by_method), columns, height)
    has_stars = False
    for ax, (method, means) in zip(axes, by_method.items(), strict=True):
        image = ax.imshow(means, DIVERGING, aspect="auto", vmin=-2, vmax=2)
        own = tests[tests["method"] == method]
        whole = own[own["contrast"] == "trial_type"] if own["contrast"].nunique() > 1 else own
        differing = set(whole.loc[whole["q"] < SIGNIFICANT, "feature"])
        has_stars |= not differing.isdisjoint(means.index)
        name_rows(
            ax,
            [study.settings.value_label(method, f) + " *" * (f in differing) for f in means.index],
            40,
        )
        labels = [wrap(name, 16, lines=1) for name in names]
        ax.set_xticks(range(len(names)), labels, rotation=40, rotation_mode="xtick")
        ax.set_title(wrap(study.settings.title(method)))
    figure.colorbar(image, ax=axes, label="Departure (SD)", aspect=40)
    is_cut = values.groupby("method")["feature"].nunique().max() > MAX_VALUES
    shown = pd.concat(by_method, names=["method", "feature"]).rename_axis(columns="condition")
    return described(
        figure,
        shown.stack().reset_index(name="departure"),
        "Each method's values by condition.",
        "Red is higher than the subject's mean over the conditions, and blue is lower, in standard "
        "deviations (SD) of these departures.",
        f"A star marks a value that differs between the conditions (q < {SIGNIFICANT})."
        * has_stars,
        f"Only a method's first {MAX_VALUES} values are shown." * bool(is_cut),
    )


def _departures(values: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """Features × conditions: the mean departure from a subject's own mean, in SDs of those."""
    rows = values.assign(subject=values["scan"].map(roster["subject"]))
    means = rows.pivot_table("value", ["subject", "condition"], "feature", sort=False)
    is_within = means.index.get_level_values("subject").has_duplicates
    departures = means - (means.groupby("subject").transform("mean") if is_within else means.mean())
    return (departures.groupby("condition").mean() / departures.std()).T
