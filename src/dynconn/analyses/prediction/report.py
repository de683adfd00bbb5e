"""What the report says of prediction."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dynconn.analyses.prediction.names import METRICS, set_title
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
from dynconn.core.formatting import count, decimals, in_sentence, interval, listed
from dynconn.core.study import Study
from dynconn.report.names import Names

CONFOUNDS = {
    "mean_fd": "head motion",
    "tr": "TR",
    "windows": "scan length",
    "missing_share": "censoring",
}
HEADINGS = {
    "contrast": "Contrast",
    "features": "Features",
    "metric": "Metric",
    "value": "Raw",
    "interval": "95% interval",
    "value_adjusted": "Confounds removed",
    "value_adjusted_low": "95% interval",
    "gain": "Gain over static",
    "gain_low": "95% interval",
    "n": "n",
}
METRIC_NAMES = {
    "auroc": "the area under the receiver operating characteristic curve (AUROC) "
    + cite("hanley1982"),
    "r": "Pearson's r",
}
STRONGEST = 10


def findings(study: Study) -> Iterator[str]:
    """One sentence a contrast: how well static connectivity does, and what the rest adds."""
    for contrast, rows in _by_contrast(study.table("prediction/performance")):
        yield f"{_gain_sentence(study, contrast, rows)}."
    yield from _external_and_refused(study)


def _external_and_refused(study: Study) -> Iterator[str]:
    names = Names(study)
    for contrast, rows in _by_contrast(_external(study)):
        row = rows.loc["all" if "all" in rows.index else "static"]
        yield (
            f"The discovery cohort's predictor of {names.contrast(contrast)}, from "
            f"{'all features' if row.name == 'all' else 'static connectivity'}, reached "
            f"{_performance(row)} in this cohort{_where_adjusted(row)} "
            f"(n = {_subjects(row)}), {_against_chance(row)}{_unless_shared(study)}."
        )
    for row in study.table("prediction/refused").itertuples():
        yield f"We could not predict {names.contrast(str(row.contrast))}: {row.reason}."


def section(study: Study) -> Iterator[Block]:
    performance = study.table("prediction/performance")
    yield from map(Paragraph, findings(study))
    if performance.empty and study.table("prediction/refused").empty:
        yield Notice(
            "There is nothing to predict, as this run compares no groups.",
            remedy=f"Name a column to predict in {code('statistics.variable')}.",
        )
    if len(performance):
        yield Figure("prediction")
        yield _table(study, "Held-out performance", "prediction/performance")
        yield from map(Figure, ("prediction_scores", "prediction_sites", "prediction_learning"))
        yield Figure("prediction_patterns")
        patterns = study.table("prediction/patterns").sort_values("strength", ascending=False)
        strongest = patterns.groupby(["contrast", "method", "unit"]).head(STRONGEST)
        tables = [
            Table("Stability of the patterns", "prediction/stability"),
            Table("The strongest of each kind", "prediction/patterns", strongest.sort_index()),
        ]
        yield Folded("Activation patterns by edge, region, network and feature", tables)
    if len(_external(study)):
        yield Figure("prediction_external")
        yield _table(study, "The discovery cohort's predictor", "prediction/external")
    elif study.has("prediction/external"):
        has_predictor = study.metadata("prediction/external")["has_predictor"]
        yield Notice(
            "There is no external validation: the discovery run "
            + ("predicted none of this run's contrasts." if has_predictor else "has no predictor."),
            remedy=f"Run {code('prediction')} on both cohorts, with the same variable and levels.",
        )


def results_text(study: Study) -> Iterator[str]:
    for contrast, rows in _by_contrast(study.table("prediction/performance")):
        raw = [
            f"{decimals(rows.loc[name, 'value'])} from {words}"
            for name, words in (
                ("static", "static connectivity"),
                ("all", "all features"),
                ("confounds", "the confounds alone"),
            )
            if rows.loc[name, "count"] and (name != "all" or "dynamic" in rows.index)
        ]
        metric = METRICS[rows["metric"].iloc[0]]
        yield f"{_gain_sentence(study, contrast, rows)}{see_figure('prediction')}."
        yield f"Before confounds were removed, {metric} was {listed(raw)}."
    yield from _external_and_refused(study)


def methods_text(study: Study) -> Iterator[str]:
    performance = study.table("prediction/performance")
    if performance.empty:
        return
    cluster, metrics = study.settings.statistics.cluster, performance["metric"].unique()
    targets = map(Names(study).contrast, performance["contrast"].unique())
    yield (
        f"We predicted {listed(targets)} in held-out subjects "
        f"({listed(performance['scheme'].unique(), 'or')}) by ridge regression. All scans of one "
        f"{cluster or 'subject'} were held out together. The static baseline combined Fisher's z "
        f"of the correlations with their tangent-space embedding {cite('dadi2019')}."
    )
    yield (
        "Each edge was scaled by the mean of its own variance and that of all edges. "
        "Each block of features had its own model, and blocks were stacked by non-negative ridge "
        "regression, with weights shrunk towards the static model. Penalties and stacking weights "
        "came from up to five inner folds of the training subjects, which kept sites whole where "
        "there were enough of them."
    )
    yield (
        "The choice of regions, the methods' states and thresholds, the tangent-space "
        "reference and the features' scaling came from the whole cohort, blind to the target."
    )
    if study.roster["site"].nunique() > 1:
        yield (
            "Each training site had its own intercept, and subjects were compared only with others "
            "of their own site and fold. We did not harmonise by ComBat: it has no estimates for a "
            "held-out site, and it either takes the target as a covariate, which leaks it into "
            "the held-out features, or removes the part of the target that goes with site."
        )
    yield f"Performance was measured by {listed((METRIC_NAMES[each] for each in metrics), 'or')}."
    yield (
        "For adjusted values, the confounds were fitted without penalty in the training subjects, "
        "and were also partialled out of the held-out predictions and the target. The variances "
        "behind the 95% intervals were doubled to allow for overlapping training sets. Activation "
        f"patterns were each feature's covariance with the prediction {cite('haufe2014')}."
    )


def _by_contrast(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for contrast, rows in table.groupby("contrast", sort=False):
        yield str(contrast), rows.set_index("features")


def _external(study: Study) -> pd.DataFrame:
    name = "prediction/external"
    return study.table(name) if study.has(name) else pd.DataFrame(columns=["contrast"])


def _gain_sentence(study: Study, contrast: str, rows: pd.DataFrame) -> str:
    static, together = rows.loc["static"], rows.loc["all"]
    confounds = study.metadata("prediction/performance")["confounds"][contrast]
    removed, lacking = (
        listed(CONFOUNDS.get(name, name) for name in confounds[kind])
        for kind in ("removed", "too_incomplete")
    )
    is_adjusted = pd.notna(static["value_adjusted"])
    given = f" with {removed} removed" if removed and is_adjusted else ""
    given += f" (not {lacking}, which too many lack)" if lacking and is_adjusted else ""
    sentence = (
        f"For {Names(study).contrast(contrast)}, static connectivity reached "
        f"{_performance(static)} in {count(_subjects(static), 'held-out subject')}{given}, "
        f"{_against_chance(static)}"
    )
    if not is_adjusted:
        return f"{sentence}; too little is left to predict once the confounds are removed"
    if "dynamic" not in rows.index:
        return sentence
    methods = [name for name in rows.index if name not in ("static", "dynamic", "all", "confounds")]
    titles = [in_sentence(set_title(study, name)) for name in methods if name != "features"]
    titles = titles if len(titles) <= 3 else [f"the {len(titles)} other methods"]
    added = listed(titles + ["the supplied features"] * ("features" in methods))
    if together["gain_low"] > 0 and together["value_adjusted_low"] > together["chance"]:
        verdict = "improved on that"
    else:
        verdict = "did worse" if together["gain_high"] < 0 else "brought no clear gain"
    gain, low, high = (_signed(together[name]) for name in ("gain", "gain_low", "gain_high"))
    return f"{sentence}; adding {added} {verdict} ({gain}, 95% interval {low} to {high})"


def _value_and_interval(row: Any) -> Any:
    """The adjusted value, where there is one, and the ends of its interval."""
    columns = ["value_adjusted", "value_adjusted_low", "value_adjusted_high"]
    return row[columns if pd.notna(row["value_adjusted"]) else ["value", "low", "high"]]


def _performance(row: Any) -> str:
    value, low, high = map(decimals, _value_and_interval(row))
    return f"an {METRICS[row['metric']]} of {value} (95% interval {low} to {high})"


def _against_chance(row: Any) -> str:
    _, low, _ = _value_and_interval(row)
    verdict = "above" if low > row["chance"] else "not clearly above"
    return f"which is {verdict} chance ({row['chance']:g})"


def _subjects(row: Any) -> int:
    return int(row["n_adjusted" if pd.notna(row["value_adjusted"]) else "n"])


def _where_adjusted(row: Any) -> str:
    is_adjusted = pd.notna(row["value_adjusted"])
    return " with the confounds removed" if is_adjusted else ", unadjusted for the confounds"


def _unless_shared(study: Study) -> str:
    name = "statistics/replication"
    shared = study.has(name) and study.metadata(name).get("shared_scans")
    return (
        f"; the cohorts share {count(shared, 'scan')}, so this is no external validation"
        if shared
        else ""
    )


def _signed(gain: float) -> str:
    """With three decimals, as gains are small."""
    return ("+" if round(gain, 3) > 0 else "") + decimals(gain, 3)


def _table(study: Study, title: str, source: str) -> Table:
    rows = study.table(source)
    rows = rows.assign(interval=list(map(interval, rows["low"], rows["high"])))
    rows["features"] = [set_title(study, name) for name in rows["features"]]
    return Table(title, source, rows.assign(metric=rows["metric"].map(METRICS)), HEADINGS)
