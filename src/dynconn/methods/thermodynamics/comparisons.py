"""The comparisons that are particular to the thermodynamics paper."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats

from dynconn.core.features import family_values
from dynconn.core.job import Job
from dynconn.methods.thermodynamics import ANALYSIS
from dynconn.numerics.arrays import Floats
from dynconn.statistics.comparisons import Comparisons, concatenate

HISTOGRAM_BINS = 10
PSEUDO_COUNT = 0.5
TOP_REGIONS = 10


def compare_thermodynamics(job: Job) -> None:
    comparisons = Comparisons(job.roster, job.settings, ANALYSIS.name)
    summaries, node_energy = (family_values(job.results, f) for f in ANALYSIS.families.values())
    job.results.write_table(
        "statistics/distributions",
        compare_distributions(comparisons, summaries),
        histogram_bins=HISTOGRAM_BINS,
        pseudo_count=PSEUDO_COUNT,
    )
    job.results.write_table("statistics/top_regions", top_regions(comparisons, node_energy))


def compare_distributions(comparisons: Comparisons, features: pd.DataFrame) -> pd.DataFrame:
    """Kolmogorov–Smirnov tests and KL divergences of patients from controls, unadjusted.

    The test needs independent subjects, so with clusters it has no p.
    """
    values, rows = comparisons.by_subject(features), []
    for contrast in comparisons.group_contrasts:
        for feature, column in values.loc[contrast.names].items():
            patients, controls = column[contrast.labels == 1], column[contrast.labels == 0]
            # Where rounding puts the exact p above 1, SciPy warns and gives the asymptotic one.
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                test = stats.ks_2samp(patients, controls)
            p = np.nan if contrast.cluster else test.pvalue
            divergence = kl_divergence(patients.to_numpy(), controls.to_numpy())
            rows.append((contrast.name, feature, test.statistic, p, divergence))
    return pd.DataFrame(rows, columns=["contrast", "feature", "ks", "p", "kl"])


def kl_divergence(patients: Floats, controls: Floats) -> float:
    edges = np.histogram_bin_edges(np.concatenate([patients, controls]), HISTOGRAM_BINS)
    counts = [np.histogram(group, edges)[0] + PSEUDO_COUNT for group in (patients, controls)]
    return float(stats.entropy(*counts))


def top_regions(comparisons: Comparisons, node_energy: pd.DataFrame) -> pd.DataFrame:
    """The regions that differ most at the best-filled site, and their sign at the other sites.

    The other sites take no part in the ranking, so under chance half of the signs hold.
    """
    values, tables = comparisons.by_subject(node_energy), {}
    for contrast in comparisons.group_contrasts:
        sites = comparisons.subjects.loc[contrast.names, "site"].fillna("unknown").rename("site")
        cells = values.loc[sites.index].groupby([contrast.labels, sites])
        means, sizes = cells.mean(), cells.size()
        weights = (1 / (1 / sizes[1] + 1 / sizes[0])).dropna()
        if weights.empty:
            continue
        differences = (means.loc[1] - means.loc[0]).loc[weights.index]
        main = weights.idxmax()
        regions = differences.loc[main].abs().nlargest(TOP_REGIONS).index
        here, others = differences.loc[main, regions], differences.drop(main)[regions]
        elsewhere = weights.drop(main) @ others / (weights.drop(main).sum() or np.nan)
        holds = (here * elsewhere > 0).map({True: "yes", False: "no"}).where(elsewhere.notna())
        tables[contrast.name] = pd.DataFrame(
            {"rank": np.arange(len(regions)) + 1, "region": regions, "site": main}
            | {"difference": here, "difference_elsewhere": elsewhere, "sign_holds": holds}
            | {"sites_agreeing": (others * here > 0).sum(), "other_sites": len(others)}
        )
    columns = ["rank", "region", "site", "difference", "difference_elsewhere", "sign_holds"]
    return concatenate(tables, "contrast", [*columns, "sites_agreeing", "other_sites"])
