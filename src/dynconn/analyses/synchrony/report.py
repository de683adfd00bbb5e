"""What the report says of the agreement between people."""

from collections.abc import Iterator
from typing import Any

from dynconn.analyses.timelines import MARGIN_SECONDS
from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Notice, Paragraph, Table, cite
from dynconn.core.formatting import (
    count,
    decimals,
    first_few,
    in_sentence,
    listed,
    percent,
    probability,
)
from dynconn.core.study import Study

MAX_SENTENCES = 4
COLUMNS = [
    *("stimulus", "method", "people", "agreement", "agreement_low", "chance", "q"),
    *("same_state", "same_state_chance"),
]


def findings(study: Study) -> Iterator[str]:
    summary = study.table("synchrony/summary").dropna(subset="q")
    stimuli = summary.groupby("stimulus")["agreement"].max().sort_values(ascending=False).index
    for stimulus in stimuli[:MAX_SENTENCES]:
        rows = summary[summary["stimulus"] == stimulus]
        passed = rows[rows["q"] < SIGNIFICANT].sort_values("agreement", ascending=False)
        people = count(rows["people"].max(), "person", "people")
        if passed.empty:
            yield f"During {stimulus}, no method's values clearly agreed between {people}."
            continue
        best: Any = next(passed.itertuples())
        yield (
            f"During {stimulus}, {people} agreed over time more than by chance under "
            f"{len(passed)} of {count(len(rows), 'method')}, most under "
            f"{in_sentence(study.settings.title(best.method))} "
            f"(mean r = {decimals(best.agreement)}, chance {decimals(best.chance)}, "
            f"{probability('q', best.q)})."
        )
    if others := list(stimuli[MAX_SENTENCES:]):
        agreeing = summary.loc[summary["stimulus"].isin(others) & (summary["q"] < SIGNIFICANT)]
        yield (
            f"People agreed more than by chance in {agreeing['stimulus'].nunique()} of the "
            f"{count(len(others), 'other stimulus', 'other stimuli')}."
        )


def results_text(study: Study) -> Iterator[str]:
    yield from findings(study)
    summary = study.table("synchrony/summary").dropna(subset="same_state")
    for row in summary[summary["q"] < SIGNIFICANT].nlargest(1, "agreement").itertuples():
        best: Any = row
        yield (
            f"Under {in_sentence(study.settings.title(best.method))}, two people were in the "
            f"same state for {percent(best.same_state)} of {best.stimulus}, against "
            f"{percent(best.same_state_chance)} by chance."
        )


def section(study: Study) -> Iterator[Block]:
    yield from map(Paragraph, results_text(study))
    yield Paragraph(
        "Agreement shows that a method's values are locked to the stimulus. Activity that the "
        "stimulus evokes is enough for that, so it is no proof that connectivity changes."
    )
    yield from map(Notice, _notices(study))
    yield Figure("synchrony")
    yield Table("Agreement between people", "synchrony/summary", columns=COLUMNS)
    yield Figure("synchrony_states")
    yield Figure("synchrony_moments")
    values = study.table("synchrony/values")
    values["value"] = list(map(study.settings.value_label, values["method"], values["value"]))
    tables = [
        Table("Agreement in each value", "synchrony/values", values),
        Table("Moments", "synchrony/moments"),
    ]
    yield Folded("Each value, and the moments of agreement", tables)


def _notices(study: Study) -> Iterator[str]:
    if alone := list(study.table("synchrony/stimuli").query("people < 2")["stimulus"]):
        yield f"Only one person had {first_few(alone, 3)}, so there is no one to agree with."
    unchanging = study.table("synchrony/summary").groupby("method")["unchanging_scans"].sum()
    if each := [
        f"{count(n, 'scan')} under {in_sentence(study.settings.title(str(m)))}"
        for m, n in unchanging.items()
        if n
    ]:
        yield f"A scan that never changes state has no correlation. That leaves out {listed(each)}."


def methods_text(study: Study) -> Iterator[str]:
    yield (
        "For scans that shared a stimulus, we took the correlation over time between two people "
        f"{cite('hasson2004')} in each of a method's values, at the times that both had, and "
        f"averaged it over pairs and values. Each scan's first and last {MARGIN_SECONDS} s were "
        "left out. The null shifted each person's values circularly "
        "through their retained windows, which keeps their own time course, and left each "
        "scan's linear drift in place. The false "
        "discovery rate was controlled over the methods for each stimulus. Intervals came from a "
        "jackknife over people. Where a method showed agreement, its moments were tested against "
        "each shift's maximum over time."
    )
    if "synchrony" in set(study.table("statistics/tests")["family"]):
        yield (
            "Each scan's agreement with all other people, whatever their group, entered the group "
            "tests. Differences between stimuli were removed, unless the tested variable went by "
            "stimulus, in which case jackknife pseudo-values were tested. Since a pair's "
            "correlation counts for both people, the errors were widened to the variance of each "
            "effect over people and their pairs, where that was larger."
        )
