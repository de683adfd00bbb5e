"""The methods text of LEiDA."""

from collections.abc import Iterator

from dynconn.core.blocks import cite
from dynconn.methods.leida import NAMES
from dynconn.methods.leida.settings import LeidaSettings
from dynconn.methods.sequences.report import clustering_text, sequence_text
from dynconn.plugin import Study


def methods_text(study: Study) -> Iterator[str]:
    own = study.settings.of(LeidaSettings)
    # The first paper has no filter, no rule for signs, and city-block distance. The later one
    # filters, and uses cosine distance.
    as_in_later = [own.band, own.distance == "cosine"]
    source = cite("lord2019" if any(as_in_later) else "cabral2017")
    if not all(as_in_later):
        source = f"as adapted from earlier work {source}"
    filtered = f" and filtered to {own.band[0]:g}–{own.band[1]:g} Hz" if own.band else ""
    yield (
        f"For leading eigenvector dynamics analysis (LEiDA) {source}, each series was "
        f"detrended{filtered}, and its phase was taken by the Hilbert transform, with missing "
        "frames bridged linearly and then left out, as were the first and last frames."
    )
    yield (
        "The leading eigenvectors of the frames' phase-coherence matrices were signed so that most "
        f"of their elements were negative, and {clustering_text(NAMES, study, own.distance)}, "
        f"keeping the best of {own.restarts} starts."
    )
    yield from sequence_text(NAMES, study)
    yield "Synchrony and metastability were the mean and SD of the Kuramoto order parameter."
