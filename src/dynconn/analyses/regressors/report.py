"""What the report says of the regressors."""

from collections.abc import Iterator
from typing import Any

from dynconn.analyses.timelines import MARGIN_SECONDS
from dynconn.cohort.regressors import DISPLACEMENT, regressor_label
from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import Block, Figure, Folded, Notice, Paragraph, Table
from dynconn.core.formatting import count, decimals, in_sentence, listed, probability
from dynconn.core.study import Study

COLUMNS = ["regressor", "method", "people", "r", "chance", "q"]


def findings(study: Study) -> Iterator[str]:
    """Head motion is a check and no question of the user's, so it is a finding only if followed."""
    for regressor, is_followed, sentence in _sentences(study):
        if is_followed or regressor != DISPLACEMENT:
            yield sentence


def results_text(study: Study) -> Iterator[str]:
    return (sentence for _, _, sentence in _sentences(study))


def _sentences(study: Study) -> Iterator[tuple[str, bool, str]]:
    summary = study.table("regressors/summary").dropna(subset="q")
    for regressor, rows in summary.groupby("regressor", sort=False):
        name = regressor_label(str(regressor))
        people = count(rows["people"].max(), "person", "people")
        passed = rows[rows["q"] < SIGNIFICANT].sort_values("r", ascending=False)
        if passed.empty:
            sentence = f"No method's values clearly followed {name} within the scans of {people}."
        else:
            best: Any = next(passed.itertuples())
            sentence = (
                f"Within the scans of {people}, the values of {len(passed)} of "
                f"{count(len(rows), 'method')} followed {name}, most closely those of "
                f"{in_sentence(study.settings.title(best.method))} "
                f"(held-out r = {decimals(best.r)}, chance {decimals(best.chance)}, "
                f"{probability('q', best.q)})."
            )
        yield str(regressor), len(passed) > 0, sentence


def section(study: Study) -> Iterator[Block]:
    summary, values = (study.table(f"regressors/{name}") for name in ("summary", "values"))
    yield from map(Paragraph, results_text(study))
    tested = summary.groupby("regressor")["r"].count()
    if untested := [regressor_label(str(name)) for name in tested.index[tested == 0]]:
        yield Notice(
            f"There is no test of {listed(untested, 'or')}. A test needs three people in whose "
            "scans the regressor is known and changes."
        )
    if not tested.any():
        return
    values["value"] = list(map(study.settings.value_label, values["method"], values["value"]))
    yield Figure("regressors")
    yield Table("Each method's held-out correlations", "regressors/summary", columns=COLUMNS)
    yield Figure("regressor_values")
    yield Folded(
        "Each value", [Table("Each value against each regressor", "regressors/values", values)]
    )


def methods_text(study: Study) -> Iterator[str]:
    names = study.table("regressors/summary").dropna(subset="r")["regressor"].unique()
    if len(names):
        spoken = ["framewise displacement" if name == DISPLACEMENT else name for name in names]
        yield (
            f"We related each method's values over time to {listed(spoken)}, averaged over the "
            "method's windows and standardised within each scan, without its first and last "
            f"{MARGIN_SECONDS} s. A linear model was fitted to all "
            "people but one, and its prediction was correlated with that person's regressor. The "
            "null shifted the regressor circularly and refitted the model. Scans that shared a "
            "stimulus, or whose regressors ran alike, were shifted together. The false discovery "
            "rate was controlled over the methods for each regressor."
        )
