"""The tables of docs/calibration.md and their picture."""

import pandas as pd
from calibration_outcomes import FALSE, HEADLINE, NAIVE
from matplotlib.figure import Figure
from timing import REPOSITORY

# isort: split
from made_up_groups import allowed_rate

FOLDER = REPOSITORY / "docs" / "calibration"


def publish(table, scenario, outcomes):
    """Replace a scenario's rows in a table by the rates of these (test, outcome, value) triples.

    Returns the highest rate of false findings.
    """
    values = pd.DataFrame(outcomes, columns=["test", "outcome", "value"]).astype({"value": float})
    by_test = values.groupby(["test", "outcome"], sort=False)["value"]
    rates = pd.DataFrame({"percent": (100 * by_test.mean()).round(1), "draws": by_test.size()})
    rates = rates.reset_index().sort_values("outcome", kind="stable")
    rates.insert(0, "scenario", scenario)
    FOLDER.mkdir(exist_ok=True)
    path = FOLDER / f"{table}.tsv"
    others = [pd.read_table(path).query("scenario != @scenario")] if path.exists() else []
    pd.concat([*others, rates]).to_csv(path, sep="\t", index=False)
    false = rates[(rates["outcome"] == FALSE) & (rates["test"] != NAIVE)]
    worst = false.loc[false["percent"].idxmax()]
    print(f"{scenario}: at most {worst['percent']}% false, in {worst['test']}", flush=True)
    return worst["percent"] / 100


def draw_false_findings():
    rates = pd.concat(pd.read_table(path) for path in sorted(FOLDER.glob("[cd]*.tsv"))[::-1])
    rates = rates[(rates["outcome"] == FALSE) & (rates["test"] != NAIVE)]
    places, scenarios = pd.factorize(rates["scenario"])
    figure = Figure(figsize=(7, 0.9 + 0.17 * len(scenarios)), layout="constrained")
    ax, is_headline = figure.subplots(), (rates["test"] == HEADLINE).to_numpy()
    ax.axvline(5, c="0.3", lw=0.8, label="Nominal rate")
    ax.axvline(100 * allowed_rate(500), c="0.3", lw=0.8, ls=":", label="Its sampling error")
    others = {"s": 9, "c": "0.6", "lw": 0, "label": "Another family or test"}
    ax.scatter(rates["percent"][~is_headline], places[~is_headline], **others)
    ax.scatter(rates["percent"][is_headline], places[is_headline], 20, "#0072b2", label="Headline")
    ax.set_yticks(range(len(scenarios)), scenarios, size=7)
    ax.set(xlabel="Studies with a false finding (%)", ylim=(len(scenarios), -1), xlim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=8)
    figure.savefig(FOLDER / "false_findings.png", dpi=110)
