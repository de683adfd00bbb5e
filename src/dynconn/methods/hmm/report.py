"""The hidden Markov model in the report."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from dynconn.core.anatomy import RegionStates
from dynconn.core.blocks import Block, Notice, cite, code
from dynconn.core.formatting import percent
from dynconn.figures.states import draw_states
from dynconn.methods.hmm import NAMES
from dynconn.methods.hmm.settings import HmmSettings
from dynconn.methods.sequences.report import sequence_section, sequence_text, state_count
from dynconn.plugin import Study

ACTIVITY_TOO = (
    "HMM states differ in mean activity and variance as well as in connectivity, so a difference "
    "in how they are visited need not be one of connectivity."
)


def hmm_activity(study: Study) -> Figure:
    means = study.array("hmm/model")["activity"]
    return draw_states(
        RegionStates(means, study.regions, NAMES.title, "Activity (SD)"),
        "Red regions are above their mean in the scan and blue ones below, in standard deviations.",
    )


def section(study: Study) -> Iterator[Block]:
    if not study.metadata("hmm/model")["converged"]:
        yield Notice(
            "The model's likelihood was still rising at the last iteration. Fewer states "
            f"({code('hmm.count')}) or components ({code('hmm.components')}) converge sooner."
        )
    yield Notice(ACTIVITY_TOO, qualifies=["*"])
    yield from sequence_section(NAMES, study, "activity")


def methods_text(study: Study) -> Iterator[str]:
    components = study.array("hmm/model")["projection"].shape[1]
    explained = percent(study.metadata("hmm/model")["explained_variance"])
    yield (
        f"A hidden Markov model (HMM) {cite('rabiner1989', 'vidaurre2017')} with "
        f"{state_count(NAMES, study)} Gaussian states, each with its own mean and full covariance, "
        f"was fitted to {components} principal components ({explained} of the variance) of the "
        "series, which were z-scored within each scan."
    )
    yield (
        "Each scan was a sequence of its own, missing frames were treated as unobserved, and "
        "transitions were modelled as rates per second, so that they hold at any repetition time."
    )
    yield (
        f"The most likely of {study.settings.of(HmmSettings).restarts} short fits was continued by "
        "expectation-maximisation, and frames were labelled by the Viterbi path."
    )
    yield from sequence_text(NAMES, study)
