"""Each window of a scan goes to the nearest centroid, and each state has the scan's own median."""

import numpy as np

from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import ScanSeries, read_selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.core.storage.scan_tables import scan_table
from dynconn.methods.discrete import NAMES
from dynconn.methods.discrete.settings import DiscreteSettings
from dynconn.methods.sequences.measures import sequence_courses
from dynconn.methods.sequences.tables import write_centroids
from dynconn.methods.states.settings import StatesSettings
from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.clustering.distances import column_medians, nearest
from dynconn.numerics.connectivity.correlation import correlate_windows
from dynconn.numerics.connectivity.domains import domain_means, domain_pairs, state_domain_pairs
from dynconn.numerics.connectivity.scaling import fisher_z
from dynconn.numerics.connectivity.windows import frames_in, window_frames

#: A scan with fewer windows in a state has no connectivity of its own for that state.
FEWEST_WINDOWS = 10


def window_starts(scan: ScanSeries, settings: Settings) -> Ints:
    return scan.starts(frames_in(settings.of(StatesSettings).window_seconds, scan.tr))


def window_edges(scan: ScanSeries, starts: Ints, settings: Settings) -> Floats:
    """Windows × edges in single precision: correlations, or their Fisher z if that is set."""
    own = settings.of(StatesSettings)
    window, taper = window_frames(own.window_seconds, own.taper_seconds, scan.tr)
    edges = correlate_windows(scan.values, window, starts, np.float32, taper)
    return fisher_z(edges) if settings.of(DiscreteSettings).discrete_fisher_z else edges


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    starts, centroids = window_starts(scan, settings), model["centroids"]
    edges = window_edges(scan, starts, settings)
    states = nearest(edges, centroids, settings.of(DiscreteSettings).discrete_distance)
    by_domain: Floats = np.empty((len(centroids), 0))
    if domain_pairs(scan.domains):
        by_domain = domain_means(_medians(edges, states, len(centroids), settings), scan.domains)
    return sequence_courses(states, starts, scan.tr, len(centroids)) | {"domains": by_domain}


def edge_maps(scan: ScanSeries, courses: Courses, model: Model, settings: Settings) -> Floats:
    """States × edges: the scan's median Fisher z in each state, or NaN if it is seldom in it."""
    edges = window_edges(scan, courses["window"], settings)
    return _medians(edges, courses["state"], len(model["centroids"]), settings)


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    write_centroids(NAMES, results, courses, model, settings)
    headings = state_domain_pairs(len(model["centroids"]), read_selection(results).domains)
    results.write_table(NAMES.result("domains"), scan_table(courses, "domains", headings))


def _medians(edges: Floats, states: Ints, count: int, settings: Settings) -> Floats:
    medians = np.full((count, edges.shape[1]), np.nan)
    for state in np.flatnonzero(np.bincount(states) >= FEWEST_WINDOWS):
        medians[state] = column_medians(edges[states == state])
    return medians if settings.of(DiscreteSettings).discrete_fisher_z else fisher_z(medians)
