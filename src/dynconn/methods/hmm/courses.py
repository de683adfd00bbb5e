"""Each scan's most probable path through the hidden Markov model, and the files of both."""

import numpy as np

from dynconn.core.contract import Courses, CourseStream, Model
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.methods.hmm import NAMES
from dynconn.methods.hmm.gaussian import GaussianHmm, Observations
from dynconn.methods.sequences.measures import sequence_courses
from dynconn.methods.sequences.tables import describe_model, read_quality, write_sequences
from dynconn.numerics.arrays import Floats
from dynconn.numerics.connectivity.scaling import z_scores
from dynconn.numerics.connectivity.windows import present_frames

ARRAYS = {
    "projection": "Regions × components: takes z-scored frames to whitened principal components",
    "means": "States × components",
    "covariances": "States × components × components",
    "initial": "The probability of each state in a scan's first frame",
    "rates": "From × to, per second: a step's transition matrix is expm(rates × TR)",
    "activity": "States × regions: the means, in SDs",
    "connectivity": "States × edges (the upper triangle, row by row): the correlations",
}


def components_of(scan: ScanSeries, projection: Floats) -> Floats:
    """Frames × components, with NaN in missing frames."""
    values = np.full((len(scan.values), projection.shape[1]), np.nan)
    values[present_frames(scan.values)] = z_scores(scan.values) @ projection
    return values


def transform(scan: ScanSeries, model: Model, settings: Settings) -> Courses:
    hmm = GaussianHmm(model["means"], model["covariances"], model["initial"], model["rates"])
    observed = Observations.join([components_of(scan, model["projection"])], [scan.tr])
    frames = np.flatnonzero(observed.present)
    return sequence_courses(hmm.path(observed), frames, scan.tr, len(hmm.means))


def write(results: Results, courses: CourseStream, model: Model, settings: Settings) -> None:
    write_sequences(NAMES, results, courses, model)
    with results.create("hmm/model.npz") as file:
        np.savez(file, allow_pickle=False, **{name: model[name] for name in ARRAYS})
    describe_model(
        NAMES,
        results,
        settings,
        "model.npz holds the `arrays`.",
        arrays=ARRAYS,
        converged=bool(model["converged"]),
        explained_variance=float(model["explained_variance"]),
    )


def read_model(results: Results) -> Model:
    metadata = results.metadata("hmm/model")
    fit = {name: metadata[name] for name in ("converged", "explained_variance")}
    return read_quality(NAMES, results) | fit | results.array("hmm/model")
