"""Each scan's static connectivity, which has no course over time, and the cohort's files."""

import numpy as np
import pandas as pd

from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import ScanSeries, read_selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.edge_array import write_edges
from dynconn.core.storage.results import Results
from dynconn.core.storage.scan_tables import cohort_mean, scan_table
from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.domains import domain_means, domain_pairs
from dynconn.numerics.connectivity.scaling import fisher_z
from dynconn.numerics.tangent import shrinkage


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    correlations = scan.static_connectivity()
    edges = fisher_z(correlations)
    by_domain = domain_means(edges[None], scan.domains)
    return {
        "edges": edges.astype(np.float32),
        "mean": edges.mean(),
        "domains": by_domain,
        "shrinkage": shrinkage(scan.values, correlations),
    }


def summarise(courses: Courses, model: Model, settings: Settings) -> dict[str, float]:
    return {"mean_connectivity": float(courses["mean"])}


def cells(scan: ScanSeries, courses: Courses, model: Model, settings: Settings) -> Floats:
    """1 × edges, in Fisher's z."""
    edges: Floats = courses["edges"]
    return edges[None]


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    rows = [
        {"scan": scan, **summarise(found, model, settings), "shrinkage": found["shrinkage"]}
        for scan, found in courses()
    ]
    pairs = domain_pairs(read_selection(results).domains)
    results.write_table("static/metrics", pd.DataFrame(rows).sort_values("scan"))
    results.write_table("static/domains", scan_table(courses, "domains", pairs))
    results.write_array("static/mean", cohort_mean(courses, "edges"))
    write_edges(results, "static", ((scan, found["edges"]) for scan, found in courses()))
