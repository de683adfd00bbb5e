"""The report's section and texts on reconfiguration events."""

from collections.abc import Iterator

import pandas as pd

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import (
    Block,
    Bullets,
    Figure,
    Folded,
    Paragraph,
    Table,
    cite,
    code,
    see_figure,
)
from dynconn.core.formatting import capital, count, decimals, listed, percent, probability
from dynconn.core.study import Study
from dynconn.methods.thermodynamics.events import SCORE_LABELS
from dynconn.methods.thermodynamics.events.settings import EventsSettings
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings

SCORES = ["score", "scans", "auroc", "ap", "chance_ap", "mcc", "p", "share_significant"]
IN_WORDS = {
    "temperature": "temperature",
    "entropy": "the change in entropy",
    "energy": "the change in energy",
    "kmeans": "a change of k-means cluster",
}
SSIM_BOX = 7


def section(study: Study) -> Iterator[Block]:
    quantile = study.settings.of(EventsSettings).main_quantile
    summary = with_score_labels(at_main_quantile(study, "events/summary"))
    yield Paragraph(
        f"An event is a window among the {percent(quantile)} of a scan whose graph is least like "
        "the one before. AUROC is the area under the receiver operating characteristic curve, AP "
        "the average precision and MCC Matthews' correlation coefficient."
    )
    yield Bullets(list(_against_noise(study)))
    yield Figure("event_scores")
    overall = summary.query("group == 'all' and site == 'all' and scans > 0")
    yield Table(
        "Medians over all scans. By chance, 5% of scans have a significant permutation test.",
        "events/summary",
        overall.sort_values("score", ascending=False, kind="stable"),
        ["series", *SCORES],
    )
    by_group = Table(
        "Medians of the scans",
        "events/summary",
        summary.query("series == 'observed'"),
        ["group", "site", *SCORES, "mcc_mean", "p_mean"],
    )
    yield Folded("Scores by group and site", [by_group])
    paired = _table(study, "Each scan against its surrogates", "events/surrogate_tests")
    yield Folded("Paired tests against the surrogates", [paired])
    explanation = Paragraph(
        f"AUROC depends on how the lag is allowed for. The rule {code('events_only')} gives each "
        "event the highest score nearby and leaves all other windows as they are, which lifts even "
        "a random score. It is shown only for that reason. We do not know which rule gave the "
        f"paper's 0.81; this run used {code(study.settings.of(EventsSettings).rule)}."
    )
    rules = _table(study, "AUROC under each rule", "events/lag_rules")
    yield Folded("Why these AUROCs may be far from the paper's", [explanation, rules])


def at_main_quantile(study: Study, name: str) -> pd.DataFrame:
    table = study.table(name)
    return table[table["quantile"] == study.settings.of(EventsSettings).main_quantile]


def with_score_labels(table: pd.DataFrame) -> pd.DataFrame:
    return table.replace({"score": SCORE_LABELS})


def methods_text(study: Study) -> Iterator[str]:
    events = study.settings.of(EventsSettings)
    regions = len(study.regions)
    is_local = study.settings.of(ThermodynamicsSettings).ssim == "local" and regions >= SSIM_BOX
    window = (
        f"averaged over a uniform sliding window of {SSIM_BOX} × {SSIM_BOX} cells"
        if is_local
        else "computed once over the whole matrix"
    )
    yield (
        "Reconfiguration events were the windows whose graph was least like the one before: those "
        f"in a scan's lowest {listed(map(percent, events.quantiles), 'or')} of the structural "
        f"similarity index {cite('wang2004')} between adjacency matrices, {window}."
    )
    lag = count(events.lag, "window")
    yield (
        f"All windows within {lag} of an event counted as positives."
        if events.rule == "widen"
        else f"Each score was replaced by its maximum within {lag}."
    )
    shuffles = f"{events.shuffles} shuffles" if events.shuffles else "all circular shifts"
    yield (
        "The absolute temperature and the absolute changes in entropy and energy were scored as "
        "detectors of events by the area under the receiver operating characteristic curve "
        "(AUROC), and by Matthews' correlation coefficient, which was tested in each scan against "
        f"{shuffles} of the score's spikes."
    )
    yield (
        f"They were compared with changes of k-means cluster (k = {events.clusters}), with graphs "
        f"that had as many edges at random, and with phase-randomised surrogates "
        f"{cite('prichard1994')}, {count(events.surrogate_draws, 'draw')} of each for every scan."
    )


def results_text(study: Study) -> Iterator[str]:
    if sentences := list(_against_noise(study)):
        yield (
            "Reconfiguration events were scored by the area under the receiver operating "
            f"characteristic curve (AUROC), for which chance is 0.5{see_figure('event_scores')}."
        )
        yield from sentences


def _table(study: Study, title: str, source: str) -> Table:
    return Table(title, source, with_score_labels(study.table(source)))


def _against_noise(study: Study) -> Iterator[str]:
    """Whether each score finds events better than it does in stationary noise."""
    tests = at_main_quantile(study, "events/surrogate_tests")
    tests = tests.query("series == 'phase' and metric == 'auroc'")
    unclear = []
    for row in tests.dropna(subset="q").itertuples():
        numbers = (
            f"(mean AUROC {decimals(row.observed, 3)} against {decimals(row.surrogate, 3)}, "
            f"{count(row.n, 'subject')}, paired {probability('q', row.q)})"
        )
        if row.q < SIGNIFICANT:
            yield (
                f"{capital(IN_WORDS[row.score])} found events {'better' if row.t > 0 else 'worse'} "
                f"in the scans than in stationary surrogates {numbers}."
            )
        else:
            unclear.append(f"{IN_WORDS[row.score]} {numbers}")
    if unclear:
        yield f"The scans did not clearly differ from stationary surrogates for {listed(unclear)}."
