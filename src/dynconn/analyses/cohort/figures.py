"""Who is in the cohort, and how each scan fared in quality control."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dynconn.cohort.images.masks import mask_limits
from dynconn.core.formatting import listed
from dynconn.core.study import Study
from dynconn.figures.groups import Groups
from dynconn.figures.marks import chance_line, key, name_rows
from dynconn.figures.style import (
    BLUE,
    GREY,
    HALF_WIDTH,
    SMALL_FONT,
    VERMILION,
    WIDTH,
    described,
    legend,
    letter,
    new_figure,
    notice,
    shorten,
)

MAX_NAMED_SCANS = 5
MAX_NAMED_GROUPS = 4
COVARIATES = {
    "age": "Age",
    "mean_fd": "Mean framewise\ndisplacement (mm)",
    "minutes": "Usable length (minutes)",
    "missing": "Missing frames (%)",
}


def cohort(study: Study) -> Figure:
    scans, groups = study.table("cohort/scans"), Groups.of(study)
    included = scans[scans["status"] == "included"].assign(
        minutes=lambda table: (table["frames"] - table["missing_frames"]) * table["tr"] / 60,
        missing=lambda table: 100 * table["missing_frames"] / table["frames"],
    )
    varying = {
        column: name for column, name in COVARIATES.items() if included[column].nunique() > 1
    }
    if not varying and len(groups.colours) == 1 and included["site"].nunique() < 2:
        return notice("The included scans have no group, site or covariate that tells them apart.")
    # Without sites to count by, each group gets a bar of its own.
    if included["site"].nunique() > 1:
        bar = included["site"].astype(object).fillna("site not given").astype(str)
        names = sorted(set(bar))
    else:
        bar, names = included["scan"].map(groups.labels), list(groups.colours)
    height = max(2.2 if varying else 0.9, 0.5 + (0.11 if varying else 0.2) * len(names))
    width = WIDTH if varying or len(groups.colours) > MAX_NAMED_GROUPS else HALF_WIDTH
    figure, axes = new_figure(1, 1 + len(varying), height, width)
    counted, bars = np.zeros(len(names)), axes[0, 0]
    plotted = included[["scan", *varying]].assign(
        bar=bar, colour=included["scan"].map(groups.labels)
    )
    plotted["scans_in_bar"] = plotted.groupby(["bar", "colour"])["scan"].transform("size")
    for _, colour, rows in groups.split(included):
        counts = bar[rows.index].value_counts().reindex(names, fill_value=0).to_numpy()
        bars.barh(range(len(names)), counts, min(0.7, 0.3 * len(names)), counted, color=colour)
        counted += counts
    name_rows(bars, [shorten(name, 22) for name in names])
    bars.set_xlabel("Included scans")
    bars.locator_params(axis="x", integer=True, nbins=4)
    for ax, (column, name) in zip(axes[0, 1:], varying.items(), strict=True):
        groups.strips(ax, included, column, named=len(groups.colours) <= MAX_NAMED_GROUPS)
        ax.set_ylabel(name)
    sizes = groups.labels.value_counts()
    legend(figure, {f"{name} ({sizes[name]:,} scans)": c for name, c in groups.colours.items()})
    if varying:
        letter(axes[0])
    by = "site" if included["site"].nunique() > 1 else listed(groups.columns) or "group"
    return described(
        figure,
        plotted,
        "The included scans.",
        f"Bars{' (a)' if varying else ''} count them by {by}.",
        "Elsewhere each dot is a scan, and black marks give the median and the quartiles."
        if varying
        else "",
    )


def quality(study: Study) -> Figure:
    table, limits = study.table("cohort/quality"), study.settings.cleaning
    motion = [
        ("max_translation", "Largest shift", "mm", limits.max_translation),
        ("max_rotation", "Largest turn", "Degrees", limits.max_rotation),
        ("mean_fd", "Mean framewise displacement", "mm", None),
    ]
    masks = [
        (f"mask_{part}", f"Fit of the mask: {part}", "r with the group's mask", limit)
        for part, limit in mask_limits(limits).items()
    ]
    rows = [
        row for row in (motion, masks) if table[[each[0] for each in row]].notna().any(axis=None)
    ]
    if not rows:
        return notice("No scan has motion parameters, and too few have raw intensities to compare.")
    figure, axes = new_figure(len(rows), 3, height=1.9)
    for row, row_axes in zip(rows, axes, strict=True):
        for ax, (column, title, unit, limit) in zip(row_axes, row, strict=True):
            _ranked(ax, table, column, limit, higher_is_worse=row is motion)
            ax.set(title=title, ylabel=unit, xlabel="Scans, from best to worst", xticks=[])
    marks = {"Passed": key(BLUE), "Excluded, on any measure": key(VERMILION, "X", ms=4)}
    has_limits = any(each[-1] is not None for row in rows for each in row)
    legend(figure, marks | ({"Limit": key(GREY, "", "--")} if has_limits else {}))
    return described(
        figure,
        table[["scan", *(each[0] for row in rows for each in row), "passed"]],
        "Quality control of the images.",
        "Each dot is a scan.",
        "A poor fit of a scan's mask to the group's points to a failed normalisation or a cropped "
        "field of view."
        if masks in rows
        else "",
        "A scan past a dashed limit is excluded and named." if has_limits else "",
    )


def _ranked(
    ax: Axes, table: pd.DataFrame, column: str, limit: float | None, higher_is_worse: bool
) -> None:
    scans = table.dropna(subset=column).sort_values(column, ascending=higher_is_worse)
    values, passed = scans[column].to_numpy(float), scans["passed"].to_numpy(bool)
    ranks = np.arange(len(scans))
    ax.plot(ranks[passed], values[passed], "o", color=BLUE)
    ax.plot(ranks[~passed], values[~passed], "X", color=VERMILION, markersize=4)
    if limit is not None:
        chance_line(ax, limit)
        beyond = scans["scan"][values > limit if higher_is_worse else values < limit].tolist()[::-1]
        more = [f"and {len(beyond) - MAX_NAMED_SCANS} more"] * (len(beyond) > MAX_NAMED_SCANS)
        ax.text(
            0.03,
            0.97 if higher_is_worse else 0.03,
            "\n".join([shorten(name, 36) for name in beyond[:MAX_NAMED_SCANS]] + more),
            transform=ax.transAxes,
            va="top" if higher_is_worse else "bottom",
            color=VERMILION,
            fontsize=SMALL_FONT,
            in_layout=False,
        )
    ax.set_ylim(**({"bottom": 0} if higher_is_worse else {"top": 1.02}))
