"""The report's section and texts on overlapping states."""

from collections.abc import Iterator

from dynconn.core.blocks import (
    Block,
    Figure,
    Folded,
    Notice,
    Paragraph,
    Table,
    cite,
    code,
    see_figure,
)
from dynconn.core.formatting import count, in_sentence, listed, number, percent
from dynconn.core.study import Study
from dynconn.methods.states.settings import MOST_ROUNDS, StatesSettings

# Above this, even pure noise gives back the template.
NO_STATES_OF_THEIR_OWN = 0.99
NEARLY_ALL = 0.9


def section(study: Study) -> Iterator[Block]:
    settings, used = study.settings, study.metadata("states/metrics")["thresholds"]
    if settings.of(StatesSettings).template and not settings.discovery:
        refitted = [
            in_sentence(method.title)
            for method in study.methods
            if method.fit and not method.is_given(settings)
        ]
        yield Notice(
            f"Only the overlapping states come from {code('states.template')}. These are this "
            "cohort's own, so their numbers do not match the earlier run's: "
            f"{listed([*refitted, 'the density clusters'])}. To share them too, set "
            f"{code('discovery')}.",
            beside_findings=True,
        )
    yield Paragraph(
        f"Two states converge when their loadings are within ε = {number(used['epsilon'])} and "
        f"diverge from θ = {number(used['theta'])}; a state is strong above "
        f"{number(used['density'])}."
    )
    yield Figure("states")
    yield Figure("state_anatomy")
    yield Paragraph(" ".join(results_text(study)))
    yield Figure("state_quality")
    yield Folded("Each state's stability", [Table("The template's states", "states/states")])
    yield Folded(
        "Convergence and divergence",
        [Figure("distances"), Figure("state_pairs"), Figure("threshold_sweep")],
    )
    yield Folded(
        "Density and occupancy",
        [Figure("density"), Figure("density_differences"), Figure("occupancy")],
    )
    if study.has("states/meta_states"):
        yield Folded("Meta-states", list(_meta_states(study)))
    if study.table("states/fit")["chance_similarity"].median() > NO_STATES_OF_THEIR_OWN:
        yield Notice(
            "These scans have about as many windows as edges, so their own states are just the "
            "template, and edges that do not vary have no test."
        )
    yield Folded("Edge by edge", [Figure("state_cells"), Figure("connectograms")])


def _meta_states(study: Study) -> Iterator[Block]:
    yield Figure("meta_states")
    distinct = study.table("states/meta_states")["distinct_per_window"].median()
    if distinct > NEARLY_ALL:
        yield Paragraph(
            f"In the median scan, {percent(distinct)} of the windows bring a new meta-state, so "
            "the numbers of meta-states and of changes are near their ceiling and say little. "
            f"Fewer states leave them more room: see {code('states.count')}."
        )


def methods_text(study: Study) -> Iterator[str]:
    states, used = study.settings.of(StatesSettings), study.metadata("states/metrics")["thresholds"]
    most = f", at most {states.max_windows} a scan" if states.max_windows else ""
    yield (
        f"For overlapping states {cite('overlappingstates')}, connectivity was Pearson's "
        f"correlation in {states.in_words} in steps of one frame{most}, less each edge's mean "
        "over the scan and each window's mean over edges."
    )
    template = f"A template of {count(len(study.table('states/states')), 'state')}"
    applied = (
        study.metadata("statistics/replication")["applied"] if study.settings.discovery else []
    )
    is_given = states.template or "states" in applied
    yield (
        f"{template} was taken from an earlier analysis."
        if is_given
        else f"{template} was fitted to all scans by principal components and Infomax independent "
        f"component analysis {cite('ablin2018')}. It was restarted in rounds of {states.restarts} "
        "until a clear majority of runs agreed on the solution, or else the likeliest of "
        f"{MOST_ROUNDS * states.restarts} runs was kept."
    )
    yield (
        "Each scan's own states came from independent component analysis constrained by the "
        f"template {cite('du2013')}, and their loadings were calibrated to units of correlation by "
        "regression."
    )
    is_quartiles = not (is_given or states.epsilon or states.theta)
    origin = " (the cohort's 25th and 75th percentiles, blind to group)" if is_quartiles else ""
    yield (
        "Convergence and divergence were the shares of windows in which two loadings were within "
        f"{number(used['epsilon'])} or at least {number(used['theta'])} apart{origin}, averaged "
        "over pairs, and density was the mean number of absolute loadings above "
        f"{number(used['density'])}."
    )
    if study.has("states/meta_states"):
        yield (
            f"For meta-states {cite('miller2016')}, each loading was replaced by its signed "
            "quartile among all loadings. We tested each scan's number of distinct meta-states per "
            "window, its changes of meta-state and city-block distance travelled per step, and "
            "the largest distance between two of its meta-states."
        )


def results_text(study: Study) -> Iterator[str]:
    own = study.table("states/fit")["explained_variance"].median()
    yield (
        f"In the median scan, its own versions of the overlapping states{see_figure('states')} "
        f"explained {percent(own)} of the variance of windowed connectivity."
    )
    if shared := study.table("states/states")["explained_variance"].sum():
        yield (
            "The template's states, which are the same for every scan, together explained "
            f"{percent(shared)} in the cohort that they were fitted to"
            f"{see_figure('state_quality')}; the shares differ because the first is of each "
            "scan's own states and the second of one set for all windows."
        )
