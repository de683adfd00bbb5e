"""A Gaussian hidden Markov model (HMM): states with their own mean activity and covariance."""

from dynconn.methods.hmm.settings import HmmSettings
from dynconn.methods.sequences.declaration import Sequenced, sequence_method
from dynconn.plugin import by_name, deferred_imports

with deferred_imports():
    from . import courses, fitting, report

NAMES = Sequenced(
    method="hmm",
    state="HMM state",
    count_setting="hmm.count",
    made_of="edges",
    maps="connectivity",
    unit=lambda settings: "Correlation (r)",
    meaning=(
        "These are the correlations that each state of the hidden Markov model (HMM) implies; red "
        "ones are positive and blue ones negative."
    ),
)

ANALYSIS = NAMES.complete(
    sequence_method(
        name="hmm",
        title="Hidden Markov model",
        description=(
            "A hidden Markov model (HMM) puts every frame into one state, which has its own mean "
            "activity and connectivity. It needs no window."
        ),
        settings=HmmSettings,
        limit=lambda settings, size: size.too_many_regions("hmm"),
        fit=fitting.fit,
        transform=courses.transform,
        tables=("hmm/model.npz",),
        write=courses.write,
        read_model=courses.read_model,
        figures=by_name(report.hmm_activity),
        section=report.section,
        methods_text=report.methods_text,
    )
)
