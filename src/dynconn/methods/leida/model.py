"""LEiDA's states: k-means of the frames' leading eigenvectors."""

from dynconn.methods.leida.phases import leading_vectors, phase_frames, phasors, synchrony
from dynconn.methods.leida.settings import LeidaSettings
from dynconn.methods.sequences.clustering import Recipe, cluster_frames
from dynconn.methods.sequences.measures import sequence_courses
from dynconn.numerics.clustering.distances import nearest
from dynconn.plugin import Courses, Model, ScanSeries, ScanStream, Settings


def fit(scans: ScanStream, settings: Settings) -> Model:
    own = settings.of(LeidaSettings)
    return cluster_frames(
        scans,
        lambda scan: len(phase_frames(scan.values)),
        lambda scan, drawn: leading_vectors(phasors(scan.values, scan.tr, own.band)[drawn]),
        Recipe(own.count, "leida.count", own.distance, own.restarts, settings.seed),
    )


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    own, centroids = settings.of(LeidaSettings), model["centroids"]
    unit = phasors(scan.values, scan.tr, own.band)
    states, order = nearest(leading_vectors(unit), centroids, own.distance), synchrony(unit)
    courses = sequence_courses(states, phase_frames(scan.values), scan.tr, len(centroids))
    return courses | {"metrics": {"synchrony": order.mean(), "metastability": order.std(ddof=1)}}
