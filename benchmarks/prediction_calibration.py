"""How often prediction's intervals cover chance where there is nothing to find.

python benchmarks/prediction_calibration.py [DRAWS] [CASE ...]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from dynconn.analyses.prediction.features import edge_block, table_block
from dynconn.analyses.prediction.matrix import FeatureMatrix
from dynconn.analyses.prediction.models import Models, fit_portions, portions_of
from dynconn.analyses.prediction.performance import performance_rows
from dynconn.analyses.prediction.scoring import SHARED_TRAINING
from dynconn.analyses.prediction.targets import targets_of
from dynconn.analyses.prediction.validation import Splits
from dynconn.core.settings.model import Settings
from dynconn.numerics.arrays import Floats
from dynconn.statistics.comparisons import Comparisons

Rng = np.random.Generator
#: A roster with the column `y`, the settings of `statistics`, and what dynamics alone also carry.
Case = tuple[pd.DataFrame, dict[str, Any], Floats | None]


def people(rng: Rng, count: int = 90, sites: int = 3) -> pd.DataFrame:
    names, site = [f"s{number:04d}" for number in range(count)], np.arange(count) % sites
    columns: dict[str, Any] = {"subject": names, "group": None, "tr": 2.0, "windows_static": 1}
    columns |= {"site": site.astype(str), "age": rng.uniform(10, 50, count) + 5 * site}
    columns |= {"sex": rng.choice(["F", "M"], count), "mean_fd": rng.lognormal(-2, 0.6, count)}
    return pd.DataFrame(columns, pd.Index(names, name="scan"))


def groups(rng: Rng, leaning: Any) -> Any:
    return np.where(leaning + rng.logistic(size=len(leaning)) > 0, "patient", "control")


def z(values: Any) -> Any:
    return np.asarray((values - values.mean()) / values.std())


def between(target: Callable[[Rng, pd.DataFrame], Any], **size: int) -> Callable[[Rng], Case]:
    return lambda rng: ((roster := people(rng, **size)).assign(y=target(rng, roster)), {}, None)


def families(rng: Rng) -> Case:
    roster = people(rng, 90, 1).assign(family=np.arange(90) // 3)
    return roster.assign(y=np.repeat(groups(rng, np.zeros(30)), 3)), {"cluster": "family"}, None


def visits(rng: Rng) -> Case:
    first = people(rng, 30, 1)
    later = first.assign(mean_fd=first["mean_fd"] * rng.lognormal(0.4, 0.3, 30), y="post")
    return pd.concat([first.assign(y="pre"), later.rename(index="{}b".format)]), {}, None


def planted(rng: Rng) -> Case:
    roster = people(rng, 120).assign(y=rng.permutation(["patient", "control"] * 60))
    return roster, {}, z(roster["y"] == "patient")


def shuffled(rng: Rng, roster: pd.DataFrame) -> Any:
    return groups(rng, np.zeros(len(roster)))


def with_motion(rng: Rng, roster: pd.DataFrame) -> Any:
    return groups(rng, 2 * z(np.log(roster["mean_fd"])))


CASES: dict[str, Callable[[Rng], Case]] = {
    "shuffled groups": between(shuffled),
    "shuffled groups, 24 people": between(shuffled, count=24, sites=1),
    "shuffled score": between(lambda rng, r: rng.standard_t(3, len(r)), sites=1),
    "three shuffled groups": lambda rng: (
        people(rng).assign(y=rng.choice(["a", "b", "c"], 90)),
        {"pairs": "all"},
        None,
    ),
    "groups go with site": between(lambda rng, r: groups(rng, 1.5 * z(r["site"].astype(int)))),
    "groups go with motion": between(with_motion),
    "groups go with motion, six sites": between(with_motion, count=120, sites=6),
    "groups go with motion, 400 people": between(with_motion, count=400),
    "score goes with motion": between(lambda rng, r: 2 * z(r["mean_fd"]) + rng.normal(size=len(r))),
    "families share the group": families,
    "more motion at the second visit": visits,
    "gain planted in the dynamics": planted,
}


def features(rng: Rng, roster: pd.DataFrame, count: int, own: Floats | None) -> pd.DataFrame:
    """Noise, and the marks of site, motion, age, sex and whom a scan is of."""
    marks = [roster["mean_fd"], np.log(roster["mean_fd"]), roster["age"], roster["sex"] == "F"]
    marks += [] if own is None else [own]
    values = np.column_stack([z(mark) for mark in marks]) @ rng.normal(0, 0.4, (len(marks), count))
    for column in ("site", "family" if "family" in roster else "subject"):
        codes = pd.factorize(roster[column])[0]
        values += rng.standard_normal((codes.max() + 1, count))[codes]
    return pd.DataFrame(values + rng.standard_t(5, values.shape), roster.index)


def one_draw(case: Callable[[Rng], Case], seed: int) -> pd.DataFrame:
    """The performance table of one made-up cohort, for its last contrast."""
    rng = np.random.default_rng(seed)
    roster, statistics, signal = case(rng)
    settings = Settings.model_validate({"statistics": {"variable": "y", **statistics}})
    targets, _ = targets_of(Comparisons(roster, settings, "static"), roster.index)
    if not targets:
        return pd.DataFrame()
    edges = FeatureMatrix(len(roster), 150)
    edges.put(0, features(rng, roster, edges.features, None).to_numpy())
    blocks = [
        edge_block("static/edges", edges),
        table_block("states/tables", [features(rng, roster, 15, signal)]),
    ]
    splits = Splits(targets[-1], 5, seed)
    models = Models(splits, list(fit_portions(blocks, splits, portions_of(splits))))
    rows = performance_rows(splits.target, splits.scorers, models.held_out(), SHARED_TRAINING)
    return pd.DataFrame(rows)


def rates(case: Callable[[Rng], Case], draws: int) -> dict[str, float]:
    rows = pd.concat(one_draw(case, seed) for seed in range(draws)).query("features == 'all'")
    rows = rows.dropna(subset="gain")
    return {
        "draws": len(rows),
        "raw": rows["value"].mean(),
        "adjusted": rows["value_adjusted"].mean(),
        "raw covers": rows.eval("low <= chance <= high").mean(),
        "adjusted covers": rows.eval("value_adjusted_low <= chance <= value_adjusted_high").mean(),
        "gain covers": rows.eval("gain_low <= 0 <= gain_high").mean(),
    }


if __name__ == "__main__":
    for name in sys.argv[2:] or CASES:
        found = rates(CASES[name], int(sys.argv[1]) if sys.argv[1:] else 500)
        print(name, *(f"{key} {value:.3g}" for key, value in found.items()), sep=" | ", flush=True)
