"""What the report says of the known conditions."""

from collections.abc import Callable, Iterator
from typing import Any

from dynconn.analyses.conditions.settings import ConditionsSettings
from dynconn.analyses.conditions.summary import row_label
from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Notice, Paragraph, Table, code
from dynconn.core.formatting import count, decimals, listed, number, percent, probability
from dynconn.core.study import Study

WORDING: dict[str, tuple[str, str, str, Callable[[float], str]]] = {
    "accuracy": ("method", "told held-out subjects' conditions apart", "accuracy", percent),
    "auroc": ("change score", "found the boundaries between conditions", "AUROC", decimals),
}


def section(study: Study) -> Iterator[Block]:
    schedule = study.table("conditions/schedule")
    yield Paragraph(
        f"The conditions are {listed(sorted(set(schedule['condition'])))}, in "
        f"{count(schedule['scan'].nunique(), 'scan')}. A method passes when it does better than "
        "chance, and better than on the scans' phase surrogates, in which nothing changes."
    )
    yield from map(Notice, _notices(study))
    yield from map(Paragraph, results_text(study))
    yield Figure("conditions")
    summary = study.table("conditions/summary")
    summary["method"] = [
        row_label(study.settings.method(row.method), row.score) for row in summary.itertuples()
    ]
    summary["measure"] = summary["measure"].map({"accuracy": "Accuracy", "auroc": "AUROC"})
    summary = summary.rename(columns={"phase": "surrogates"}).drop(columns=["score", "p"])
    yield Table("Each method against the conditions", "conditions/summary", summary)
    yield Figure("condition_values")
    tests = study.table("conditions/tests")
    tests["feature"] = [
        study.settings.value_label(row.method, row.feature) for row in tests.itertuples()
    ]
    table = Table("Tests between conditions", "conditions/tests", tests)
    yield Folded("Tests between conditions, on the scans and on their surrogates", [table])


def _notices(study: Study) -> Iterator[str]:
    metadata = study.metadata("conditions/schedule")
    if lacking := metadata["scans_without_conditions"]:
        yield (
            f"This section leaves out {count(len(lacking), 'scan')}, such as {lacking[0]}, for "
            "which no events table gives a condition during the scan."
        )
    if unknown := metadata["ignored_in_vain"]:
        yield f"No event is called {listed(unknown, 'or')}, as {code('conditions.ignore')} has it."
    known = set(study.table("conditions/schedule")["condition"])
    for method, seen in _conditions_seen(study).items():
        if len(seen) > 1 and (unseen := sorted(known - seen)):
            yield (
                f"{study.settings.title(method)}: no window lies wholly in {listed(unseen, 'or')}, "
                "so this method chooses among fewer conditions, and has a higher chance level."
            )
    for name, reasons in study.metadata("conditions/tests")["refused"].items():
        yield f"{study.settings.title(name)}: not every test could be made. {' '.join(reasons)}"


def _conditions_seen(study: Study) -> dict[str, set[str]]:
    """For each method with values over time, the conditions that hold a whole window."""
    values = study.table("conditions/values")
    return {
        method.name: set(values.loc[values["method"] == method.name, "condition"])
        for method in study.methods
        if method.over_time and method.name in study.settings.methods
    }


def _not_decoded(study: Study) -> Iterator[str]:
    decoded = set(study.table("conditions/decoding")["method"])
    seen = {name: own for name, own in _conditions_seen(study).items() if name not in decoded}
    if too_long := [study.settings.title(name) for name, own in seen.items() if len(own) < 2]:
        blocks = study.table("conditions/schedule")
        seconds = (blocks["end"] - blocks["start"]).median()
        yield (
            f"The conditions could not be decoded from {listed(too_long)}, whose windows do not "
            f"fit into the blocks (median {number(seconds)} s)."
        )
    if unshared := [study.settings.title(name) for name, own in seen.items() if len(own) > 1]:
        yield (
            f"The conditions could not be decoded from {listed(unshared)}, since too few subjects "
            "share them to train a classifier."
        )


def results_text(study: Study) -> Iterator[str]:
    summary = study.table("conditions/summary").dropna(subset="q")
    for measure, rows in summary.groupby("measure"):
        passed = rows[rows["q"] < SIGNIFICANT].sort_values("observed", ascending=False)
        noun, task, name, shown = WORDING[measure]
        if passed.empty:
            yield (
                f"No {noun} clearly {task} better than chance and its surrogates did "
                f"({count(rows['subjects'].max(), 'subject')})."
            )
            continue
        best: Any = next(passed.itertuples())
        yield (
            f"Compared with both chance and surrogates, {len(passed)} of {count(len(rows), noun)} "
            f"{task}; the highest {name} was {shown(best.observed)} "
            f"({row_label(study.settings.method(best.method), best.score)}; "
            f"{count(best.subjects, 'subject')}; surrogates "
            f"{shown(best.phase)}, chance {shown(best.chance)}, {probability('q', best.q)})."
        )
    yield from _not_decoded(study)


def methods_text(study: Study) -> Iterator[str]:
    settings = study.settings.of(ConditionsSettings)
    measures = set(study.table("conditions/summary")["measure"])
    ignored = f", leaving out {listed(settings.ignore)}" if settings.ignore else ""
    yield (
        f"Known conditions were taken from the events tables{ignored}, with a haemodynamic delay "
        f"of {number(settings.delay_seconds)} s. Events of one condition that lay at most "
        f"{number(settings.max_gap_seconds)} s or one frame apart formed one block."
    )
    if "accuracy" in measures:
        yield (
            "They were decoded from each method's values over time, in the windows that lay wholly "
            "in one condition, by linear discriminant analysis with one subject left out at a "
            "time; the methods' own models were fitted to all scans, blind to condition."
        )
    if "auroc" in measures:
        yield (
            "Change scores were evaluated by the area under the receiver operating characteristic "
            f"curve (AUROC) for the frames within {number(settings.tolerance_seconds)} s of a "
            "boundary between two conditions."
        )
    yield (
        "The same was done on phase surrogates, and the mean over subjects was tested against "
        "both chance and the surrogates by one-sided t-tests, with the false discovery rate "
        "controlled over methods and scores."
    )
