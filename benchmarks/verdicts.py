"""How often an artefact earns a green verdict, how often true switching does, and what seeds do.

Usage: python benchmarks/verdicts.py [studies]. It rewrites the tables of docs/trust.md.

Each scan is measured once, with the default methods, and the studies are drawn from that pool.
"""

import sys
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
import pandas as pd
from timing import DATA, REPOSITORY, show

import dynconn
from dynconn.core import SIGNIFICANT
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.methods.steps import published_model
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.numerics.connectivity.surrogates import phase_surrogate
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.verdicts import BEYOND, OVERSHOT

# isort: split
import made_up_dynamics as made_up
from made_up_verdicts import families, measured, rate, two_groups, verdicts_of, visits

GROUP_SIZE, LARGE_GROUP_SIZE = 30, 150
SURROGATES, SEEDS = 8, 10
#: The additions of each kind. The rule was fixed before the later kinds were chosen.
KINDS = {
    "stationary": {
        "nothing": lambda scan, other, rng: scan,
        "other static connectivity": made_up.other_matrix,
        "another spectrum": made_up.other_spectrum,
    },
    "artefact": {
        "three spikes of 6 SD": made_up.spikes,
        "a common gain": made_up.gain,
        "a transient of 5 SD at the start": made_up.transient,
        "a global transient of 5 SD": partial(made_up.transient, signs=[1]),
        "a global transient of 2 SD": partial(made_up.transient, size=2, signs=[1]),
        "linear drift of ±1 SD": made_up.drift,
        "linear drift of ±12 SD": partial(made_up.drift, size=12),
        "two global bursts of 0.75 SD": made_up.global_bursts,
        "two global bursts of 0.22 SD": partial(made_up.global_bursts, size=0.22),
        "half the regions double their SD": made_up.louder_regions,
        "a shifted baseline": made_up.shifted_baseline,
        "smoother stretches": made_up.slower_stretches,
        "heavy tails": made_up.heavy_tails,
        "five interpolated stretches": made_up.interpolated_frames,
        "three interpolated frames": partial(
            made_up.interpolated_frames, count=1, length_seconds=6
        ),
        "dropouts in some regions": made_up.dropouts,
        "bursts of white noise of 1 SD": made_up.noise_bursts,
        "bursts of white noise of 0.4 SD": partial(made_up.noise_bursts, size=0.4),
        "bursts of white noise of 0.2 SD": partial(made_up.noise_bursts, size=0.2),
        "bursts of white noise of 0.14 SD": partial(made_up.noise_bursts, size=0.14),
        "curved drift": made_up.curved_drift,
        "fading amplitude": made_up.fading,
        "deep breaths": made_up.deep_breaths,
        "spikes in a tenth of the regions": made_up.local_spikes,
        "clipped at 1.2 SD": made_up.clipping,
        "a gain for each region": made_up.regional_gains,
        "a jump with a slow recovery": made_up.jolt,
        "a gain that follows breathing": made_up.breathing_gain,
        "frozen frames": made_up.frozen_frames,
        "frames zeroed before filtering": made_up.zeroed_then_filtered,
        "a skewed signal": made_up.skewed,
        "two runs joined": made_up.joined_runs,
        "head nods": made_up.head_nods,
        "a third of the regions flicker": made_up.flickering_regions,
        "splines across gaps, then filtered": made_up.splines_then_filtered,
        "frames deleted without a mark": made_up.deleted_frames,
        "bursts of fast oscillations": made_up.oscillations,
        "uneven global bursts": made_up.uneven_bursts,
        "travelling global waves": made_up.travelling_waves,
        "a global signal that grows": made_up.drowsiness,
        "uneven bursts, then global signal regression": made_up.regressed_bursts,
        "motion that neighbours share": made_up.local_motion,
        "baselines that jump": made_up.jumping_baselines,
        "an aliased pulse": made_up.aliased_pulse,
        "spin history": made_up.spin_history,
        "a filter's ringing": made_up.ringing,
    },
    "switching": {
        "two matrices": made_up.two_matrices,
        "half the regions change sign": made_up.flipped_regions,
        "a network couples": made_up.coupled_network,
        "two sets of modules": made_up.changing_modules,
        "soft switches between two orders of the regions": made_up.soft_switches,
        "brief visits to a second state": made_up.brief_visits,
        "a Markov chain of three sets of modules": made_up.markov_modules,
        "two networks as allies and rivals": made_up.allies_and_rivals,
        "in and out of one's own correlations": made_up.integration,
        "half the regions change allegiance": made_up.changing_allegiance,
        "modules wax and wane": made_up.waxing_modules,
        "the whole brain couples": made_up.whole_brain_coupling,
        "modules come and go, seen through blood flow": made_up.haemodynamic_states,
        "three networks take turns": made_up.rotating_networks,
        "two halves are opposed at times": made_up.opposed_halves,
        "four states of random factors": made_up.factor_states,
        "two networks merge and split": made_up.merging_networks,
        "modules dissolve for two minutes": made_up.dissolving_modules,
    },
    "weak switching": {
        "gradual turns between two matrices": made_up.gradual_turns,
        "three states": made_up.three_states,
        "one switch": made_up.one_switch,
    },
    "later artefact": {
        "swallowing": made_up.swallowing,
        "global waves at the start": made_up.waking_up,
        "noise that rises": made_up.rising_noise,
        "single frames averaged away": made_up.averaged_neighbours,
    },
    "later switching": {
        "modules split and join": made_up.splitting_modules,
        "half the regions swing between two signals": made_up.swinging_loadings,
        "three patterns of signs": made_up.sticky_patterns,
    },
}
ADDITIONS = {case: addition for cases in KINDS.values() for case, addition in cases.items()}
DESIGNS = {
    "20 people, two visits": partial(visits, size=20),
    "group × visit, 20 against 20": partial(visits, size=40, variable="group:visit"),
    "30 families": partial(families, count=30),
}
SETTINGS = Settings()
#: The first had global signal regression, and the second had not.
COHORTS = ("NYU", "pain")
REGIONS = 53


@cache
def real_scans(cohort):
    """The pain study's scans are cut to as many regions as NYU's have, and taken at its TR."""
    folder = DATA / ("abide53" if cohort == "NYU" else cohort)
    sheet = pd.read_table(folder / "scans.tsv")
    sheet = sheet.query("site == 'NYU' and group == 'control'") if cohort == "NYU" else sheet
    scans = [np.load(folder / path).astype(float) for path in sheet["path"]]
    alive = np.flatnonzero(np.all([scan.std(axis=0) > 0 for scan in scans], axis=0))
    regions = alive[np.linspace(0, len(alive) - 1, REGIONS).astype(int)]
    return [scan[: min(map(len, scans)), regions] for scan in scans]


@cache
def model_of(cohort):
    series = {f"s{number}": scan for number, scan in enumerate(real_scans(cohort))}
    sheet = pd.DataFrame({"scan": list(series), "tr": made_up.TR})
    study = dynconn.analyse(series, sheet, analyses=["states"], cohort={"allow_copies": True})
    return published_model(study, SETTINGS.method("states"))


def features_of(values, model):
    scan, found = ScanSeries("scan", values, made_up.TR, coverage=0.8, precision=np.float32), {}
    for method in map(SETTINGS.method, ("thermodynamics", "states")):
        found |= method.summarise(method.transform(scan, model, SETTINGS), model, SETTINGS)
    return found


@cache
def pool_of(case, cohort, realisation=0):
    """The cohort's scans, made stationary, with the case's addition."""
    rng = random_stream(0, "verdicts", realisation)
    stationary = [z_scores(phase_surrogate(scan, rng)) for scan in real_scans(cohort)]
    scans = [ADDITIONS[case](scan, stationary[i - 1], rng) for i, scan in enumerate(stationary)]
    return measured(
        scans, partial(features_of, model=model_of(cohort)), made_up.TR, SURROGATES, rng
    )


def percentages(table):
    counted = {
        "finding": table["verdict"].notna(),
        "excess": table["q_excess"].astype(float) < SIGNIFICANT,
        "artefact_named": table["artefacts"].notna(),
        "green": table["verdict"] == BEYOND,
        "green_or_overshot": table["verdict"].isin([BEYOND, OVERSHOT]),
    }
    found = pd.DataFrame({name: 100 * rate(table, rows) for name, rows in counted.items()})
    return found.reset_index()


def rates(studies):
    rng, tables = random_stream(0, "verdicts", "studies"), []
    kinds = {case: kind for kind, cases in KINDS.items() for case in cases}
    sizes = (GROUP_SIZE, studies), (LARGE_GROUP_SIZE, studies // 5)
    for cohort, (size, count) in product(COHORTS, sizes):
        pools = {case: pool_of(case, cohort) for case in ADDITIONS}
        found = percentages(verdicts_of((two_groups(pools, size, rng) for _ in range(count)), rng))
        found["kind"] = found["case"].map(kinds)
        tables.append(found.assign(cohort=cohort, group_size=size, studies=count))
    pools = [pool_of(case, "NYU", n) for case in ("nothing", "two matrices") for n in (0, 1)]
    for case, design in DESIGNS.items():
        found = percentages(verdicts_of((design(pools, rng=rng) for _ in range(studies)), rng))
        tables.append(found.assign(cohort="NYU", kind="static effect", case=case, studies=studies))
    table = pd.concat(tables).astype({"group_size": "Int64"})
    return table.set_index(["cohort", "kind", "case", "group_size", "studies"]).reset_index()


def under_seeds(studies, finding_draws):
    """How often two sets of surrogates give one finding different verdicts."""
    rng = random_stream(0, "verdicts", "seeds")
    cases = ["nothing", *KINDS["switching"], *KINDS["weak switching"]]
    drawn = (
        two_groups({c: pool_of(c, "NYU") for c in cases}, GROUP_SIZE, rng) for _ in range(studies)
    )
    repeated = (
        replace(s, cases={f"{c}#{n}": pool for c, pool in s.cases.items() for n in range(SEEDS)})
        for s in drawn
    )
    table = verdicts_of(repeated, rng, finding_draws).dropna(subset="verdict")
    table["case"] = table["case"].str.partition("#")[0]
    pairs = table.merge(table, on=["study", "case", "feature"], suffixes=("", "_other"))
    pairs = pairs[pairs["contrast"] != pairs["contrast_other"]]
    differs = pairs["verdict"] != pairs["verdict_other"]
    shares = {
        "close": pairs["is_close"].mean(),
        "differs": differs.mean(),
        "differs_unless_close": differs[pairs["is_close"].eq(False)].mean(),
        "green_lost": differs[pairs["verdict"] == BEYOND].mean(),
    }
    counts = {"finding_draws": finding_draws, "findings": len(table) // SEEDS}
    return counts | {name: 100 * share for name, share in shares.items()}


def publish(name, title, table):
    show(title, table)
    table.round(2).to_csv(REPOSITORY / "docs" / f"{name}.tsv", sep="\t", index=False, na_rep="n/a")


def main(studies=500):
    publish("verdicts", "Percent of studies with any such primary test", rates(studies))
    rows = [under_seeds(studies // 10, draws) for draws in (64, 256)]
    publish("calibration/seeds", "Percent of findings, under other surrogates", pd.DataFrame(rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
