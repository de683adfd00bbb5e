"""Energy, entropy and temperature: for the groups, for the regions and for one scan."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from dynconn.core.contract import Courses
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.core.study import Study
from dynconn.figures.brain import NO_GEOMETRY, brain_picture, draw_on_brain
from dynconn.figures.contrasts import Shown, contrast_title, family_tests, survives
from dynconn.figures.courses import mean_band, median_band, on_common_clock
from dynconn.figures.groups import Groups
from dynconn.figures.marks import CUT_SHORT, chance_line, fit_axis, key, spread
from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import (
    BLUE,
    GREY,
    PALE,
    SMALL_FONT,
    VERMILION,
    WIDTH,
    described,
    footnote,
    legend,
    letter,
    new_figure,
    notice,
    shorten,
    wrap,
)
from dynconn.methods.thermodynamics.events import scoring
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings
from dynconn.numerics.connectivity.windows import with_gaps

LABELS = {
    "energy": "Energy U",
    "entropy": "Entropy S",
    "temperature": "Temperature T",
    "ssim": "SSIM",
}
NODE_ENERGY = (
    "A region's node energy is its share of a graph's edges, averaged over the scan's windows. "
    "Each edge is shared between its two regions in proportion to their degrees."
)
MAX_SCATTERED, EXTREMES = 6000, 50
NAMED_REGIONS = 6
#: With more groups than this, their bands hide each other and their brains do not fit a page.
FEW_GROUPS = 4


def thermodynamic_curves(study: Study) -> Figure:
    windows, groups = _windows(study), Groups.of(study)
    bands = {"energy": mean_band, "entropy": mean_band, "temperature": median_band}
    figure, axes = new_figure(4, height=1.1, sharex=True, height_ratios=[3, 3, 3, 1.4])
    *curves, counts = axes[:, 0]
    step = study.settings.of(ThermodynamicsSettings).step
    has_bands, plotted = len(groups.colours) <= FEW_GROUPS, []
    for name, colour, rows in groups.split(windows):
        if rows.empty:
            continue
        seconds, courses = on_common_clock(rows, list(bands), study.roster, step)
        drawn = {"group": name, "seconds": seconds, "subjects": courses["energy"].count()}
        for ax, (measure, band) in zip(curves, bands.items(), strict=True):
            middle, low, high = band(courses[measure])
            drawn |= {measure: middle, f"{measure}_low": low, f"{measure}_high": high}
            ax.plot(seconds, middle, color=colour, lw=0.8)
            if has_bands:
                ax.fill_between(seconds, low, high, color=colour, alpha=0.18, lw=0)
            ax.set_ylabel(LABELS[measure])
        counts.plot(seconds, drawn["subjects"], color=colour, lw=0.8)
        plotted.append(pd.DataFrame(drawn))
    for ax in curves:
        _zoom_on_lines(ax)
    curves[2].yaxis.set_major_formatter(FuncFormatter(lambda value, _: _plain(value)))
    counts.set(
        ylabel="Subjects", xlabel="Start of the window (s)", ylim=(0, 1.1 * counts.dataLim.y1)
    )
    counts.margins(x=0)
    figure.align_ylabels()
    legend(figure, groups.key)
    is_uneven = study.roster["tr"].nunique() > 1 or windows["scan"].value_counts().nunique() > 1
    return described(
        figure,
        pd.concat(plotted),
        "Energy, entropy and temperature over time.",
        "Lines are the mean over subjects, or the median for the heavy-tailed temperature.",
        "Bands are 95% intervals, which may run past the axis." if has_bands else "",
        "Around a median of fewer than six subjects, the band is their range."
        * bool(has_bands and any(each["subjects"].min() < 6 for each in plotted)),
        "The bottom row counts the subjects at each time.",
        "Scans are aligned in seconds, and a curve ends when half of its scans have. The level can "
        "step where scans drop out."
        if is_uneven
        else "",
        "Resting scans share no clock, so a peak at one time is not a finding.",
    )


def _zoom_on_lines(ax: Axes) -> None:
    """A few very wide bands would flatten the lines, so they may run past the axis."""
    values = np.concatenate([line.get_ydata() for line in ax.lines])
    if (known := values[np.isfinite(values)]).size and (reach := np.ptp(known)):
        low, high = ax.get_ylim()
        ax.set_ylim(max(low, known.min() - reach / 2), min(high, known.max() + reach / 2))


def thermodynamic_scatter(study: Study) -> Figure:
    windows, groups = _windows(study), Groups.of(study)
    known = windows["temperature"].dropna()
    sample = known.sample(min(len(known), MAX_SCATTERED), random_state=0).index
    extremes = known.abs().nlargest(EXTREMES).index.difference(sample)
    shown = windows.loc[sample.append(extremes)].astype({"scan": str})
    colours = to_rgba_array(list(shown["scan"].map(groups.labels).map(groups.colours)))
    style: dict[str, Any] = {"s": 2, "c": colours, "lw": 0, "alpha": 0.6, "rasterized": True}

    figure = Figure(figsize=(WIDTH, 3.2), layout="constrained")
    grid = figure.add_gridspec(1, 2, width_ratios=[1.45, 1])
    space: Any = figure.add_subplot(grid[0], projection="3d")
    _squash(space, "z", shown["temperature"])
    space.scatter(
        shown["entropy"], shown["energy"], shown["temperature"], depthshade=False, **style
    )
    space.set_box_aspect((1.1, 1.1, 0.9), zoom=1.02)
    space.view_init(elev=20, azim=-55)
    for name, measure, pad in (("x", "entropy", 1), ("y", "energy", 1), ("z", "temperature", 2)):
        axis = getattr(space, f"{name}axis")
        axis.set_label_text(LABELS[measure])
        axis.labelpad = pad
        axis.set_pane_color((0.97, 0.97, 0.97))
        axis.set_tick_params(pad=2 if name == "z" else -1)
    for name in "xy":
        space.locator_params(axis=name, nbins=4, prune="both")
    plane = figure.add_subplot(grid[1], xlabel=LABELS["entropy"], ylabel=LABELS["energy"])
    plane.locator_params(nbins=5)
    plane.scatter(shown["entropy"], shown["energy"], **style)

    letter([space, plane])
    legend(figure, {name: key(colour) for name, colour in groups.key.items()})
    return described(
        figure,
        shown[["scan", "window", "entropy", "energy", "temperature"]],
        "Windows by entropy, energy and temperature (a), and the same seen from above (b).",
        "Each dot is a window.",
        f"A random {len(sample):,} of {len(known):,} are shown, with the {EXTREMES} of most "
        "extreme temperature."
        if len(sample) < len(known)
        else "",
        "The temperature axis is linear near zero and logarithmic beyond. Temperature is negative "
        "where energy and entropy move in opposite directions.",
    )


def node_energy(study: Study) -> Figure:
    table, groups = study.table("thermodynamics/node_energy"), Groups.of(study)
    tests, order = family_tests(study, "node_energy"), RegionAxis(study.regions)
    shown, places = Shown(study, tests, limit=FEW_GROUPS), np.arange(order.count)
    count = 1 + len(shown.contrasts)
    figure, axes = new_figure(
        count, height=min(1.4, 6.4 / count) + (0.4 + order.name_points / 72) / count, sharex=True
    )
    size = float(np.clip(250 / order.count, 1, 3))
    means = {}
    for name, colour, rows in groups.split(table):
        means[f"mean, {name}"] = values = rows[order.names].mean().to_numpy()
        axes[0, 0].plot(places, values, "o-", c=colour, lw=0.4, ms=size)
    plotted, is_cut = {"region": order.names, **means}, False
    axes[0, 0].set(ylabel="Mean node energy", xlim=(-1, order.count))
    for ax, (contrast, colour, rows) in zip(axes[1:, 0], shown, strict=True):
        found = rows.set_index(rows["feature"].astype(str)).reindex(order.names)
        passes = survives(found).to_numpy()
        shades = np.where(passes, colour, "#C8C8C8")
        ax.vlines(places, found["effect_low"], found["effect_high"], shades, lw=0.6)
        ax.scatter(places, found["effect"], size**2, np.where(passes, colour, GREY), zorder=3)
        chance_line(ax)
        fit_axis(ax, "y", found, "effect")
        _name_largest(ax, found["effect"].set_axis(order.labels))
        low, high = ax.get_ylim()
        is_cut |= found["effect_low"].min() < low or found["effect_high"].max() > high
        ax.set_title(contrast_title(study, contrast, 80), loc="left")
        tally = f"{passes.sum()} of {order.count} survive"
        ax.set_title(tally, loc="right", color=colour if passes.any() else GREY)
        for column in ("effect", "effect_low", "effect_high", "q"):
            plotted[f"{column}, {contrast}"] = found[column].to_numpy()
        ax.set_ylabel("Adjusted effect")
    for ax in axes[:-1, 0]:
        ax.tick_params("x", length=0)
    order.label(axes[-1, 0], "x", 3.5 if not order.domains else 6)
    axes[-1, 0].set_xlabel(order.title)
    figure.align_ylabels()
    legend(figure, groups.key)
    footnote(figure, shown.remark)
    rows_of_effects = [
        "Each further row has one contrast's adjusted effects with their 95% intervals, and names "
        "the largest.",
        shown.units_explained(),
        "Coloured regions survive correction for the false discovery rate."
        if survives(shown.tests).any()
        else "No region survives correction for the false discovery rate.",
        CUT_SHORT if is_cut else "",
    ]
    return described(
        figure,
        pd.DataFrame(plotted),
        "Node energy by region.",
        NODE_ENERGY,
        f"The {'top row' if shown.contrasts else 'figure'} has the mean over scans.",
        *(rows_of_effects if shown.contrasts else []),
    )


def _name_largest(ax: Axes, effects: pd.Series) -> None:
    """The names stand in a row above the data, each with a line to its region."""
    count = len(effects)
    places = np.sort(effects.reset_index(drop=True).abs().dropna().nlargest(NAMED_REGIONS).index)
    names = [shorten(name, 22) for name in effects.index[places]]
    gap = count * (max(map(len, names), default=0) + 2) / 145
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.22 * (high - low))
    line = {"arrowstyle": "-", "color": "k", "lw": 0.5, "ls": (0, (1, 4))}
    line |= {"shrinkA": 0, "shrinkB": 2, "relpos": (0.5, 0)}
    name_places, height = spread(places, gap, gap / 2, count - gap / 2), high + 0.07 * (high - low)
    for place, at, name in zip(places, name_places, names, strict=True):
        text = ax.annotate(name, (place, effects.iloc[place]), (at, height), arrowprops=line)
        text.set(ha="center", va="bottom", fontsize=SMALL_FONT, in_layout=False)


def node_energy_brain(study: Study) -> Figure:
    if (picture := brain_picture(study)) is None:
        return notice(NO_GEOMETRY)
    table, groups = study.table("thermodynamics/node_energy"), Groups.of(study)
    shown = Shown(study, family_tests(study, "node_energy"), limit=FEW_GROUPS)
    parts = {name: rows for name, _, rows in groups.split(table)}
    if len(parts) + len(shown.contrasts) > FEW_GROUPS + 1:
        parts = {"all scans": table}
    means = {f"Mean, {name}": rows.drop(columns="scan").mean() for name, rows in parts.items()}
    # In SDs, a slope and a difference can share one colour scale.
    size = "d" if "d" in shown.tests else "t"
    effects = {
        f"{size} of {contrast_title(study, name, 200)}": rows.set_index("feature")[size].rename(str)
        for name, _, rows in shown
    }
    values = pd.DataFrame(means | effects, study.regions["region"].astype(str))
    figure = draw_on_brain(picture, values, signed=effects)
    footnote(figure, shown.remark)
    unit = "in standard deviations (d)" if size == "d" else "over its standard error (t)"
    return described(
        figure,
        values.reset_index(),
        "Node energy in the brain.",
        picture.caption,
        "Means run from low (yellow) to high (purple), in edges.",
        f"Each further row has one contrast's adjusted effect {unit}, without any threshold: red "
        "is positive and blue negative."
        if effects
        else "",
    )


def scan_figure(scan: ScanSeries, courses: Courses, settings: Settings) -> Figure:
    """One scan's curves, with the temperature's spikes and the troughs of the SSIM."""
    used, step = courses["window"], settings.of(ThermodynamicsSettings).step
    every = np.arange(0, used[-1] + 1, step)
    quantile = settings.of(EventsSettings).main_quantile
    curves = {name: with_gaps(courses[name], used, every) for name in LABELS}
    score = with_gaps(scoring.Timeline(used, step).scores(courses)["temperature"], used, every)
    marks = {
        "temperature": scoring.find_spikes("temperature", score, quantile),
        "ssim": scoring.find_events(curves["ssim"], quantile),
    }
    figure, axes = new_figure(4, height=1.1, sharex=True)
    seconds = every * scan.tr
    _squash(axes[2, 0], "y", curves["temperature"])
    for ax, (measure, values) in zip(axes[:, 0], curves.items(), strict=True):
        ax.plot(seconds, values, color=BLUE, lw=0.8)
        ax.vlines(seconds[marks["ssim"]], 0, 1, PALE, transform=ax.get_xaxis_transform(), zorder=0)
        ax.set_ylabel(LABELS[measure])
        if measure in marks:
            ax.scatter(seconds[marks[measure]], values[marks[measure]], 8, VERMILION, zorder=3)
    axes[0, 0].set_title(wrap(scan.name, 90))
    axes[-1, 0].set_xlabel("Start of the window (s)")
    figure.align_ylabels()
    legend(figure, {"Spike of T, or trough of SSIM": key(VERMILION), "Time of a trough": PALE})
    return described(
        figure,
        pd.DataFrame({"scan": scan.name, "seconds": seconds, **curves}),
        "One scan's energy, entropy, temperature and structural similarity (SSIM).",
        "The temperature axis is linear near zero and logarithmic beyond.",
    )


# Two figures show this table, which has 25 million rows in a biobank.
@lru_cache(maxsize=1)
def _windows(study: Study) -> pd.DataFrame:
    """Without the temperature of 0 that each scan's first window has by definition."""
    measures = dict.fromkeys(["energy", "entropy", "temperature"], "float32")
    windows = study.columns("thermodynamics/windows", scan="str", window="int32", **measures)
    windows["scan"] = windows["scan"].astype("category")
    return windows.assign(temperature=windows["temperature"].where(windows["scan"].duplicated()))


def _squash(ax: Axes, side: str, temperature: Any) -> None:
    """Linear near zero and logarithmic beyond, so that spikes and the rest both stay readable."""
    sizes = np.abs(np.asarray(temperature, float))
    typical = 10 ** np.floor(np.log10(np.median(sizes[sizes > 0]))) if (sizes > 0).any() else 1.0
    getattr(ax, f"set_{side}scale")("asinh", linear_width=typical)
    powers = typical * 10.0 ** np.arange(1, 13)
    powers = powers[powers <= np.nanmax(sizes, initial=10 * typical)]
    powers = powers[:: 1 + len(powers) // 3]
    axis, ticks = getattr(ax, f"{side}axis"), [*-powers, 0, *powers]
    axis.set_ticks(ticks, [_plain(tick, powers_from=1e3) for tick in ticks])
    axis.minorticks_off()


def _plain(value: float, powers_from: float = 1e6) -> str:
    """A tick as people write it: with commas, or as a power of ten where it is large."""
    if abs(value) < powers_from:
        return f"{value + 0:,.8g}".replace("-", "−")
    lead, power = f"{value:.1e}".split("e+")
    raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{float(lead):g}×10{raised}".replace("-", "−").replace("1×", "", abs(float(lead)) == 1)
