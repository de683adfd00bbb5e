"""The overlapping states, what is measured on them, and how that differs between people."""

from functools import lru_cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from dynconn.core.anatomy import EdgeStates
from dynconn.core.contract import Courses
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.core.storage.tables import numbered
from dynconn.core.study import Study
from dynconn.figures.anatomy import draw_anatomy
from dynconn.figures.cells import Cells, draw_cells, draw_connectograms
from dynconn.figures.contrasts import (
    NO_TESTS,
    Shown,
    contrast_title,
    family_tests,
    survives,
    with_effect,
)
from dynconn.figures.effects import Panel, draw_effects
from dynconn.figures.groups import Groups
from dynconn.figures.marks import SIGNED, chance_line, key, offsets, signed_significance
from dynconn.figures.states import draw_states
from dynconn.figures.style import (
    BLUE,
    DIVERGING,
    GREEN,
    GREY,
    PALE,
    WIDTH,
    described,
    footnote,
    legend,
    letter,
    new_figure,
    notice,
    panels,
    wrap,
)
from dynconn.methods.states import META_STATES
from dynconn.methods.states.settings import StatesSettings
from dynconn.numerics.connectivity.windows import with_gaps

NAME = "Overlapping state"
#: A line of less than this is hidden by its dot.
VISIBLE_SPREAD = 0.02
STRONG = "Strong states at once"
THRESHOLDS = {"convergence": "ε", "divergence": "θ", "density": "Threshold of a strong state"}


def states_of(study: Study) -> EdgeStates:
    """The template's states, to be drawn and to be described by name."""
    shares = study.table("states/metrics").set_index("scan").filter(like="occupancy_") / 100
    template, at_ends = study.array("states/template"), study.table("states/states")
    return EdgeStates(template, study.regions, NAME, "Weight (SDs)", shares=shares, at_ends=at_ends)


def states(study: Study) -> Figure:
    return draw_states(
        states_of(study),
        "Weights are in standard deviations (SDs) of the state. When a state's loading rises, its "
        "red connections rise and its blue ones fall.",
    )


def state_anatomy(study: Study) -> Figure:
    return draw_anatomy(states_of(study), study)


def state_quality(study: Study) -> Figure:
    table, is_checked = study.table("states/states"), study.has("states/similarity")
    table = table.drop(columns=["chance_similarity", "at_start", "at_end"], errors="ignore")
    table = table.dropna(axis="columns", how="all")
    is_fitted = "stability" in table
    figure, axes = panels(3 if is_fitted else 1, height=2.1)
    sentences = []
    if is_fitted:
        table["explained_percent"] = 100 * table.pop("explained_variance")
        axes[0].bar(table["state"], table["explained_percent"], color=BLUE)
        axes[0].set_ylabel("Variance explained (%)")
        axes[1].vlines(table["state"], table["lowest_agreement"], table["stability"], GREY, lw=0.8)
        axes[1].plot(table["state"], table["stability"], "o", color=BLUE)
        axes[1].set(ylabel="Agreement of restarts (|r|)", ylim=(0, 1.03))
        letter(axes)
        spread = (table["stability"] - table["lowest_agreement"]).max()
        lines = ", with a line down to the lowest" if spread > VISIBLE_SPREAD else ""
        sentences.append(
            "(a) The share of the variance of all scans' windows that each state of the template "
            f"explains, {table['explained_percent'].sum():.0f}% in all. (b) Each state's mean "
            f"agreement with its match in the other Infomax restarts{lines}. (c)"
        )
    axes[-1].plot(table["state"], table["similarity"], "o", color=BLUE, label="Scans")
    sentences.append("The mean correlation of the scans' own states with the template.")
    if is_checked:
        table["surrogate_similarity"] = study.table("states/similarity")["phase"]
        (squares,) = axes[-1].plot(table["state"], table["surrogate_similarity"], "s", color=GREEN)
        squares.set(mfc="none", ms=4.5, mew=0.7, label="Phase surrogates")
        axes[-1].legend(loc="lower left")
        sentences.append("Only what a dot has above its square goes beyond stationary noise.")
    axes[-1].set(ylabel="Similarity to the template (r)", ylim=(0, 1.03))
    for ax in axes:
        ax.set(xlabel=NAME, xticks=table["state"][:: 1 + len(table) // 11])
        ax.set_xlim(0.3, len(table) + 0.7)
    return described(figure, table, "How far each overlapping state can be trusted.", *sentences)


def density(study: Study) -> Figure:
    table, groups = study.table("states/density"), Groups.of(study)
    clusters, bins = table.groupby("cluster"), table.filter(like="strong_").columns
    parts = {"All scans": table} | {
        f"Cluster {c} ({len(rows):,} scans)": rows for c, rows in clusters
    }
    figure, axes = panels(len(parts) + 1, columns=5, height=1.8)
    plotted = []
    for ax, (title, scans) in zip(axes, parts.items(), strict=False):
        ax.sharey(axes[0])
        for name, colour, rows in groups.split(scans):
            means, share = rows[bins].mean(), len(rows) / (groups.labels == name).sum()
            ax.plot(means.to_numpy(), "o-", color=colour, lw=0.8, ms=2)
            plotted.append({"panel": title, "group": name, "share_of_group": share, **means})
        ax.set(title=title, xlabel=STRONG)
        ax.locator_params(axis="x", integer=True, nbins=5)
    axes[0].set_ylabel("Share of windows")
    numbers, count = np.array(list(clusters.groups)), len(groups.colours)
    for offset, (_, colour, rows) in zip(offsets(count), groups.split(table), strict=True):
        shares = rows["cluster"].value_counts(normalize=True).reindex(numbers, fill_value=0)
        axes[-1].bar(numbers + offset, shares, 0.8 / count, color=colour)
    axes[-1].set(ylabel="Share of the group", xlabel="Cluster", xticks=numbers)
    legend(figure, groups.key)
    return described(
        figure,
        pd.DataFrame(plotted),
        "How many overlapping states are strong at once.",
        "Colours are groups." * bool(groups.key),
        "The first panel has the mean histogram of all scans. The next have the same within each "
        "k-means cluster of the scans' histograms, by rising density, and the last shows how the "
        "scans fall into those clusters.",
    )


def occupancy(study: Study) -> Figure:
    return draw_effects(
        study,
        Panel("occupancy", NAME, "Effect on occupancy (% of windows)"),
        title="Effects on occupancy, the share of windows in which a state is the strongest.",
    )


def density_differences(study: Study) -> Figure:
    bins = Panel("density_bins", STRONG, "Effect on the share of windows")
    clusters = Panel("density_clusters", "Cluster", "Effect on the share of scans")
    return draw_effects(study, bins, clusters, title="Effects on the number of strong states.")


def meta_states(study: Study) -> Figure:
    groups = Groups.of(study)
    table = study.table("states/meta_states")[["scan", *META_STATES]]
    figure, axes = panels(len(META_STATES), height=2.0)
    for ax, (column, measure) in zip(axes, META_STATES.items(), strict=True):
        groups.strips(ax, table, column, named=False)
        ax.set_ylabel(f"{measure.label}\n({measure.unit})")
    legend(figure, groups.key)
    return described(
        figure,
        table,
        "How scans move through meta-states, which are the loadings cut into signed quartiles.",
        "Dots are scans, and the black cross gives the median and the quartiles.",
    )


def state_pairs(study: Study) -> Figure:
    tests = family_tests(study, "convergence_pairs", "divergence_pairs")
    if tests.empty:
        return notice(NO_TESTS)
    tests = tests.assign(signed_log_p=signed_significance(tests["t"], tests["p"]))
    shown, count = Shown(study, tests, limit=4), len(study.table("states/states"))
    height = min(2.7, 8.6 / len(shown.contrasts))
    figure, axes = new_figure(len(shown.contrasts), 2, height, width=0.85 * WIDTH)
    figure.set_layout_engine("compressed")
    scale = CenteredNorm(0, max(2.0, tests["signed_log_p"].abs().max()))
    for row, (contrast, _, own) in zip(axes, shown, strict=True):
        for ax, measure in zip(row, ("convergence", "divergence"), strict=True):
            image = _draw_pairs(ax, own[own["family"] == f"{measure}_pairs"], count, scale)
            name_and_n = contrast_title(study, contrast, 30).partition("\npositive")[0]
            ax.set_title(f"{name_and_n}\n{measure.capitalize()}")
    shrink = min(0.9, 1.3 / len(axes))
    figure.colorbar(image, ax=axes, label=SIGNED, shrink=shrink, pad=0.03)
    footnote(figure, shown.remark)
    return described(
        figure,
        shown.tests,
        "Effects on the convergence and divergence of each pair of overlapping states.",
        "Red is a positive effect and blue a negative one, darker for a smaller p.",
        "A positive effect is higher in the contrast's first level, or rises with its score.",
        "Below the diagonal are all pairs, uncorrected.",
        "Above it, with dots, are those with a family q below 0.05."
        if survives(shown.tests).any()
        else "No pair has a family q below 0.05, so the other half is blank.",
    )


def _draw_pairs(ax: Axes, tests: pd.DataFrame, count: int, scale: CenteredNorm) -> AxesImage:
    first, second = tests["feature"].str.extract(r"(\d+)_(\d+)$").to_numpy(int).T
    starred, matrix = survives(tests).to_numpy(), np.full((count, count), np.nan)
    matrix[first - 1, second - 1] = tests["signed_log_p"].where(starred, 0)
    matrix[second - 1, first - 1] = tests["signed_log_p"]
    extent = (0.5, count + 0.5, count + 0.5, 0.5)
    image = ax.imshow(matrix, DIVERGING, scale, extent=extent, interpolation="none")
    ax.scatter(second[starred], first[starred], 6, "white", lw=0.3, ec="black")
    across, down = (range(1, count + 1, 1 + count // most) for most in (11, 16))
    ax.set(xticks=across, yticks=down, xlabel=NAME, ylabel=NAME, facecolor="#BBBBBB")
    ax.spines[:].set_visible(False)
    return image


def distances(study: Study) -> Figure:
    table, metadata = study.table("states/distances"), study.metadata("states/distances")
    tests, groups = with_effect(study.table("statistics/distances")), Groups.of(study)
    bins, shown = table.columns[1:], Shown(study, tests, limit=3)
    figure, axes = panels(1 + len(shown.contrasts), columns=2, height=2.3)
    width = metadata["longest_distance"] / len(bins)
    middles = width * (np.arange(len(bins)) + 0.5)
    plotted = {"distance": middles}
    for name, colour, rows in groups.split(table):
        plotted[f"{name}: density"] = mean = rows[bins].mean().to_numpy() / width
        axes[0].plot(middles, mean, color=colour)
    axes[0].set(ylabel="Probability density", ylim=(0, None))
    for ax, (contrast, colour, own) in zip(axes[1:], shown, strict=True):
        rows = own.set_index("feature").reindex(bins)
        effects = {end: rows[f"effect{end}"].to_numpy() / width for end in ("", "_low", "_high")}
        plotted |= {f"{contrast}: effect{end}": values for end, values in effects.items()}
        middle, low, high = effects.values()
        ax.plot(middles, middle, color=colour)
        ax.fill_between(middles, low, high, color=colour, alpha=0.18, lw=0)
        chance_line(ax)
        ax.set_title(contrast_title(study, contrast, 48), pad=12)
        ax.set_ylabel("Adjusted effect on the density")
    if shown.contrasts:
        letter(axes)
    for ax in axes:
        ax.set(xlabel="Distance between two states' loadings", xlim=(0, width * len(bins)))
        for symbol, name in (("ε", "epsilon"), ("θ", "theta")):
            at = metadata["thresholds"][name]
            chance_line(ax, at, vertical=True)
            ax.text(at, 1.025, symbol, ha="center", transform=ax.get_xaxis_transform())
    legend(figure, groups.key)
    footnote(figure, shown.remark)
    return described(
        figure,
        pd.DataFrame(plotted),
        "Distances between the loadings of overlapping states, which need no threshold.",
        "(a)" * bool(shown.contrasts),
        f"The mean distribution{' in each group' * bool(groups.key)}.",
        "Each further panel has one contrast's adjusted effect with its pointwise 95% interval."
        * bool(shown.contrasts),
        shown.units_explained(),
        "Two states converge to the left of ε and diverge to the right of θ.",
    )


def threshold_sweep(study: Study) -> Figure:
    sweep = with_effect(study.table("statistics/sweep"))
    if sweep.empty:
        return notice(NO_TESTS)
    shown = Shown(study, sweep)
    figure, axes = new_figure(1, 3, height=2.0, sharey=True)
    for ax, (feature, label) in zip(axes[0], THRESHOLDS.items(), strict=True):
        for _, colour, own in shown:
            rows = own[own["feature"] == feature]
            ax.plot(rows["threshold"], rows["t"], "o-", color=colour)
            ax.plot(rows["threshold"], rows["t_plain"], "x:", color=colour)
        ax.axhspan(-2, 2, color="#EEEEEE", zorder=0)
        ax.set(title=feature.capitalize(), xlabel=label)
        ax.locator_params(axis="x", nbins=5)
    axes[0, 0].set_ylabel("t")
    lines = {contrast_title(study, name): key(colour, "o", "-") for name, colour, _ in shown}
    legend(figure, lines | {"Without covariates": key(GREY, "x", ":"), "|t| < 2": "#EEEEEE"})
    footnote(figure, shown.remark)
    return described(
        figure,
        shown.tests[["contrast", "feature", "threshold", "t", "t_plain"]],
        "How the effects on convergence, divergence and density move with their thresholds.",
        "Solid lines give t with the covariates and dotted lines without them.",
        "The grey band is no test: with few subjects, a t well beyond it is not yet significant.",
    )


# Two figures show these tests, which take longer to read than to draw.
@lru_cache(maxsize=1)
def _cells(study: Study) -> Cells:
    return study.cells("state_cells")


def state_cells(study: Study) -> Figure:
    found = states_of(study)
    title = "Effects on every connection of the scans' own overlapping states."
    return draw_cells(_cells(study), found.regions, found.titles, title)


def connectograms(study: Study) -> Figure:
    found = states_of(study)
    title = "The connections of the overlapping states that have an effect."
    return draw_connectograms(_cells(study), found.regions, found.titles, title)


def scan_figure(scan: ScanSeries, courses: Courses, settings: Settings) -> Figure:
    """One scan's loadings over time, and how many states are strong at once."""
    used = courses["window"]
    loadings = with_gaps(courses["loadings"], used, np.arange(used[-1] + 1))
    figure, axes = new_figure(2, height=1.7, sharex=True, height_ratios=[3, 1])
    heat, counted = axes[:, 0]
    windows, count = loadings.shape
    extent = (-scan.tr / 2, scan.tr * (windows - 0.5), count + 0.5, 0.5)
    image = heat.imshow(loadings.T, DIVERGING, CenteredNorm(), aspect="auto", extent=extent)
    heat.set(title=wrap(scan.name, 90), ylabel=NAME, facecolor=PALE)
    heat.set_yticks(range(1, count + 1, 1 + count // 20))
    figure.colorbar(image, ax=heat, label="Loading (correlation)", pad=0.01)
    strong = (np.abs(loadings) > settings.of(StatesSettings).density_threshold).sum(axis=1)
    strong = np.where(np.isnan(loadings[:, 0]), np.nan, strong)
    counted.step(scan.tr * np.arange(windows), strong, where="mid", color=BLUE, lw=0.8)
    counted.set(xlabel="Start of the window (s)", ylabel="Strong states")
    counted.locator_params(axis="y", integer=True)
    figure.align_ylabels()
    table = pd.DataFrame(loadings, columns=numbered("state", count))
    return described(
        figure,
        table.assign(seconds=scan.tr * np.arange(windows), strong_states=strong),
        "One scan's loadings on the overlapping states, and how many are strong at once.",
    )
