"""The report's words for any method with one state at a time."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure, Notice, Paragraph, Table, cite, code
from dynconn.core.formatting import decimals, listed, percent
from dynconn.core.study import Study
from dynconn.methods.sequences.declaration import Sequenced
from dynconn.methods.sequences.stability import AUTO_COUNTS, AUTO_SPLITS, NEAR_BEST
from dynconn.methods.sequences.tables import NEARLY_ALWAYS
from dynconn.numerics.clustering.distances import Distance

#: Below this overlap, two fits disagree on most of a state's frames or windows.
UNSTABLE = 0.5
STABILITY_HEADINGS = {
    "state": "State",
    "fraction": "Share of time",
    "visited_by": "Share of scans that visit",
    "restart_agreement": "Overlap between starts",
    "half_agreement": "Overlap between halves",
}


def sequence_section(names: Sequenced, study: Study, *more_figures: str) -> Iterator[Block]:
    """What the states are, how far they can be trusted, and how the scans move through them."""
    yield from _one_state(names, study)
    for kind in ("states", *more_figures, "anatomy", "count"):
        yield Figure(f"{names.method}_{kind}")
    yield from _stability(names, study)
    yield Table(
        f"Stability of the {names.state}s", names.result("stability"), columns=STABILITY_HEADINGS
    )
    yield Figure(f"{names.method}_sequences")
    yield Figure(f"{names.method}_differences")


def state_count(names: Sequenced, study: Study) -> int:
    return len(study.table(names.result("stability")))


def clustering_text(names: Sequenced, study: Study, distance: Distance) -> str:
    word = {"euclidean": "Euclidean", "cityblock": "city-block"}.get(distance, distance)
    return f"clustered into {state_count(names, study)} states by k-means with {word} distance"


def sequence_text(names: Sequenced, study: Study) -> Iterator[str]:
    """The methods text's sentences on the number of states and on the measures."""
    curve = study.table(names.result("count_curve"))
    metadata = study.metadata(names.result("stability"))
    if metadata["fitted_steps"] not in (None, metadata["steps"]):
        drawn = f"{metadata['fitted_steps']:,} {names.step}s"
        yield f"The {names.state}s were fitted to a sample of {drawn}, and then applied to all."
    if len(curve):
        has_silhouette = curve["silhouette"].notna().any()
        best = f"that with the highest silhouette {cite('rousseeuw1987')}"
        yield (
            f"The number of {names.state}s was chosen from {AUTO_COUNTS[0]} to {AUTO_COUNTS[-1]}, "
            f"blind to the tested variables: states were fitted to both halves of {AUTO_SPLITS} "
            "random splits of the subjects, and among the numbers whose least reproducible state "
            f"had a Dice overlap within {NEAR_BEST} of the best, "
            f"{best if has_silhouette else 'the largest'} was taken."
        )
    yield (
        "For each scan we took the fraction of time in each state, the mean dwell time in each "
        "state that it visited, the transition probabilities and the number of transitions per "
        "minute; a gap ended a visit, and no transition was counted across one."
    )


def _one_state(names: Sequenced, study: Study) -> Iterator[Block]:
    metadata = study.metadata(names.result("stability"))
    nearly_always = metadata["nearly_always_in_one_state"]
    text = (
        f"{percent(metadata['always_in_one_state'])} of the scans stayed in one {names.state} "
        f"throughout, and {percent(nearly_always)} spent at least {percent(NEARLY_ALWAYS)} of "
        "their time in one."
    )
    if nearly_always > 0.5:
        reading = "The states therefore tell scans or people apart, and say little about dynamics."
        yield Notice(f"{text} {reading}", names.method in study.settings.analyses, qualifies=["*"])
    else:
        yield Paragraph(text)


def _stability(names: Sequenced, study: Study) -> Iterator[Block]:
    table = study.table(names.result("stability")).dropna(subset="half_agreement")
    if table.empty:
        return
    overlap = table["half_agreement"]
    yield Paragraph(
        "Refitted to samples of two halves of the subjects, the states have an overlap of "
        f"{decimals(overlap.min())} to {decimals(overlap.max())}, where 1 means the same "
        f"{names.step}s and chance is about {decimals(1 / len(table))}. Stationary noise can have "
        "stable states too, so this is no evidence of dynamics."
    )
    if len(unstable := table.loc[overlap < UNSTABLE, "state"]):
        yield Notice(
            f"Fits to two halves of the subjects disagreed on most {names.step}s of "
            f"{names.state}{'s' * (len(unstable) > 1)} {listed(unstable)}, which another cohort "
            "may therefore not show.",
            qualifies=[f"{kind}_{state}" for state in unstable for kind in ("fraction", "dwell")],
            remedy=f"Fewer states are often more stable: see {code(names.count_setting)}.",
        )
