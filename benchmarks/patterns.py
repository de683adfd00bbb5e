"""The pattern test and the network-based statistic: power, false findings, and time against bctpy.

The first two parts rewrite docs/pattern-power.tsv and docs/pattern-calibration.tsv.
"""

import contextlib
import io
import sys

import numpy as np
import pandas as pd
from calibration import DRAWS, REPEATS
from calibration_features import measured_controls
from timing import DATA, REPOSITORY, cpu_seconds, show

from dynconn.core.settings.model import Settings
from dynconn.numerics import tangent
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.cells import EdgeOptions, compare_cells
from dynconn.statistics.comparisons import Comparisons
from dynconn.statistics.flips import SignFlips, scaled_residuals
from dynconn.statistics.patterns import PatternTest, pattern_p, pattern_q
from dynconn.statistics.regression import fdr
from dynconn.statistics.subnetworks import Subnetworks

# isort: split
from made_up_groups import SCENARIOS, allowed_rate, with_halves

#: With these, a p can be exactly 0.05, and exactly what one of three patterns needs for a finding.
FLIPS = 239
LEVEL = 0.05 + 1e-9
THRESHOLD = 3.0
ENDS = np.array(np.triu_indices(53, 1))
METHODS = ("thermodynamics", "states", "static")


def abide(with_parts=False):
    """The scans by name, each one's edges in Fisher's z, and its shrunk covariance."""
    sheet = pd.read_table(DATA / "abide53" / "scans.tsv")
    sheet, series = with_halves(sheet, lambda path: np.load(DATA / "abide53" / path).astype(float))
    scans = sheet[(sheet["part"] == "whole") | with_parts].set_index("scan")
    values = [series[name] for name in scans.index]
    edges = np.array([np.arctanh(np.corrcoef(each.T)[tuple(ENDS)]) for each in values])
    covariances = map(
        tangent.shrunk_covariance, edges, map(tangent.shrinkage, values, np.tanh(edges))
    )
    return scans.assign(windows_static=list(map(len, values))), edges, np.array(list(covariances))


def in_tangent_space(covariances):
    whitening = tangent.whitening_matrix(covariances)
    return np.array([tangent.tangent_edges(each, whitening) for each in covariances])


def family_tests(comparisons, contrast, flips, values, is_map=False):
    """A family's pattern, each feature's p, and for one map of edges its best subnetwork's p."""
    has_edges = values.shape[1] == ENDS.shape[1]
    pattern, p = PatternTest(flips, share_units=has_edges), np.full(values.shape[1], np.nan)
    subnetworks = Subnetworks(ENDS, 1, flips, THRESHOLD)
    values = values.astype(np.float32 if has_edges else float)
    for fit in comparisons.fits(contrast, values):
        p[fit.columns] = fit.estimates.p
        for run, explained in pattern.add_in_runs(fit, *scaled_residuals(fit)):
            if is_map:
                subnetworks.add(fit, fit.columns[run], explained)
    return pattern.result(), p, np.nanmin([1, *subnetworks.result()[1]]) if is_map else np.nan


def drawn_studies(scans, rng):
    """People from a few whole sites, or from all 20."""
    for _ in range(DRAWS):
        sites = rng.permutation(scans["site"].unique())
        enough = 1 + scans["site"].value_counts()[sites].cumsum().searchsorted(120)
        few = scans[scans["site"].isin(sites[:enough])].sample(120, random_state=rng)
        yield "120 from a few sites", few
        yield "120 from all sites", scans.sample(120, random_state=rng)
        shuffled = few.groupby("site")["group"].transform(lambda group: rng.permutation(group))
        yield "120 from a few sites, groups shuffled", few.assign(group=shuffled)
    for _ in range(DRAWS):
        yield "60 from all sites", scans.sample(60, random_state=rng)


def power():
    scans, edges, covariances = abide()
    rng, rows = np.random.default_rng(0), []
    for name, drawn in drawn_studies(scans, rng):
        comparisons = Comparisons(drawn, Settings(), "static")
        if not comparisons.contrasts:
            continue
        (contrast,) = comparisons.contrasts
        own = scans.index.get_indexer(contrast.rows.scans.index)
        given = comparisons, contrast, SignFlips(contrast, FLIPS, rng)
        pattern, p, subnetwork = family_tests(*given, edges[own], is_map=True)
        found = {
            "mean edge": family_tests(*given, edges[own].mean(axis=1, keepdims=True))[1][0],
            "any edge, by FDR": np.nanmin(fdr(p)),
            "network-based statistic": subnetwork,
            "pattern of correlations": pattern_p([pattern]),
            "pattern in tangent space": pattern_p(
                [family_tests(*given, in_tangent_space(covariances[own]))[0]]
            ),
        }
        rows.append({"study": name} | found)
    publish("pattern-power", "Autism found", rows)


def null_study(made_up, roster, families, rng):
    """The p or q of each test in one study where there is nothing to find."""
    settings, used = Settings(statistics=made_up.statistics), made_up.scans.index
    used = used.union(made_up.scans.get("shares", used).unique())
    rows, found, primary = roster.index.get_indexer(used), {}, []
    # The methods' models differ only in how scan length is counted, so one stands for all.
    comparisons = Comparisons(made_up.scans, settings, "states")
    if (contrast := comparisons.planned[-1]).name not in comparisons.designs:
        return {}
    flips = SignFlips(contrast, FLIPS, rng)
    order = made_up.scans.index.get_indexer(contrast.rows.scans.index)
    for method in METHODS:
        patterns = []
        declared = settings.declared_methods[method]
        for family in ("tangent", "static_cells") if method == "static" else declared.families:
            if family in families:
                values, is_map = made_up.values(families[family][rows], used), "cells" in family
                pattern, p, best = family_tests(comparisons, contrast, flips, values[order], is_map)
                patterns += [pattern] * (not is_map)
                primary += list(p) * (family == declared.summary)
                found |= {"subnetworks of static": best} if is_map else {}
        found[f"pattern of {method}"] = pattern_p(patterns)
    p = np.array([found[f"pattern of {method}"] for method in METHODS])
    found["primary tests"] = np.nanmin([1, *fdr(np.array(primary))])
    q = pattern_q(p, np.array(METHODS) == "static", beside_primary_tests=True)
    return found | {"headline": np.nanmin([found["primary tests"], *q])}


def false_findings():
    roster, families, _ = measured_controls()
    scans, _, covariances = abide(with_parts=True)
    families["tangent"] = in_tangent_space(covariances[scans.index.get_indexer(roster.index)])
    families |= {name: families[name].astype(np.float32) for name in ("tangent", "static_cells")}
    rows = []
    for name, make in SCENARIOS.items():
        rng = random_stream(0, name)
        for study, draws in ((name, DRAWS), (f"{name}, {REPEATS} fresh draws", REPEATS)):
            drawn = [null_study(make(roster, rng), roster, families, rng) for _ in range(draws)]
            rows += [{"study": study} | found for found in drawn]
            print(study, "done", flush=True)
            if not (pd.DataFrame(filter(None, drawn)) < LEVEL).mean().max() > allowed_rate(DRAWS):
                break
    publish("pattern-calibration", "False findings", rows)
    print(f"\nSampling error allows {100 * allowed_rate(DRAWS):.1f}%.")


def publish(name, title, rows):
    p = pd.DataFrame(rows).set_index("study")
    rates = 100 * (p < LEVEL).where(p.notna()).astype(float).groupby("study", sort=False).mean()
    rates.round(1).to_csv(REPOSITORY / "docs" / f"{name}.tsv", sep="\t")
    show(f"{title}, % of {DRAWS} studies", rates.reset_index())


def against_bctpy(permutations=1000, theirs=100):
    """dynconn's time includes its other tests of the edges. bctpy's is scaled up from 100 draws."""
    from bct import nbs_bct
    from scipy.spatial.distance import squareform

    scans, edges, _ = abide()
    is_used = (scans["site"] == "NYU").to_numpy()
    scans, edges = scans[is_used], edges[is_used]
    comparisons = Comparisons(scans, Settings(statistics={"covariates": []}), "static")
    options = EdgeOptions(ENDS, permutations, THRESHOLD, seed=0)
    maps = list(zip(scans.index, edges[:, None], strict=True))
    seconds, found = cpu_seconds(lambda: compare_cells(comparisons, maps, options))
    (cells,) = (each.cells for each in found.values())
    groups = [
        np.dstack(list(map(squareform, edges[scans["group"] == g]))) for g in ("ASD", "control")
    ]
    with contextlib.redirect_stdout(io.StringIO()):
        slow, (p, joined, _) = cpu_seconds(lambda: nbs_bct(*groups, THRESHOLD, theirs, seed=0), 1)
    row = {
        "scans": len(scans),
        "same edges": np.array_equal(squareform(joined) > 0, cells["subnetwork"][0] > 0),
        "smallest p": np.nanmin(cells["p_subnetwork"]),
        "bctpy's": p.min(),
        "seconds": seconds,
        "times faster": slow * permutations / theirs / seconds,
    }
    show("The network-based statistic", [row])


if __name__ == "__main__":
    parts = {"power": power, "false": false_findings, "bctpy": against_bctpy}
    for part in sys.argv[1:] or parts:
        parts[part]()
