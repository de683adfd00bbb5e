"""The special rules for the output of giga_connectome, HALFpipe and XCP-D."""

import re

from dynconn.cohort.inputs.entities import acquisition_name, compared_entities, parse_entities
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.sidecars import Sidecar, Sidecars, number_in

#: How giga_connectome's `desc` ends. Up to version 0.5 nothing else tells it from other pipelines.
GIGA_STRATEGY = re.compile(r"(simple|scrubbing\.[0-9]+|acompcor50|icaaroma)(\+gsr)?$")
GIGA_NOT_STEADY = "NumberOfVolumesDiscardedByNonsteadyStatesDetector"
GIGA_SCRUBBED = "NumberOfVolumesDiscardedByMotionScrubbing"
HALFPIPE_SPIKES = ("motion_outlier", "non_steady_state_outlier")


def complete_giga_connectome(source: Source, sidecar: Sidecar) -> None:
    """This pipeline gives the TR as a frequency, and scrubs frames without recording which."""
    desc = compared_entities(source.path.rpartition("/")[2]).get("desc", "").lower()
    if GIGA_NOT_STEADY not in sidecar and not GIGA_STRATEGY.search(desc):
        return
    # Only here is SamplingFrequency in Hz: HALFpipe's is the TR, and XCP-D's a word.
    if source.tr is None and (frequency := number_in(sidecar, "SamplingFrequency")):
        source.tr = round(1 / frequency, 9)
    source.dropped_frames = int(number_in(sidecar, GIGA_NOT_STEADY) or 0)
    scrubbed = number_in(sidecar, GIGA_SCRUBBED)
    if scrubbed or (scrubbed is None and "scrubbing" in desc):
        lost = f"lacks {scrubbed:g} scrubbed frames" if scrubbed else "was scrubbed"
        source.fault = (
            f"{source.path} {lost}, and nothing says which frames are gone, so windows would span "
            "the gaps. Denoise it without scrubbing."
        )


def complete_halfpipe(source: Source, sidecar: Sidecar, sidecars: Sidecars) -> None:
    """HALFpipe flattens the frames that it regresses as spikes. fMRIPrep's confounds say which."""
    setting = sidecar.get("Setting")
    removed = str(setting.get("ConfoundsRemoval")) if isinstance(setting, dict) else ""
    spikes = [name for name in HALFPIPE_SPIKES if name in removed]
    if spikes and (table := sidecars.upstream_confounds(source.path)):
        source.outliers, source.spike_columns = table, "|".join(spikes)
    elif spikes:
        source.fault = (
            f"{source.path} has frames that were flattened by regressing {spikes[0]}, and the "
            "confounds that say which are missing. Keep HALFpipe's folder `fmriprep` beside its "
            "folder `halfpipe`, or select a feature without these regressors."
        )


def complete_xcp_d(source: Source, sidecar: Sidecar, sidecars: Sidecars) -> None:
    """Exclude a file in which XCP-D joined several runs, unless the sheet takes it apart."""
    listed = sidecar.get("Sources")
    ending = "_" + source.path.rpartition("_")[2]
    parts = {
        acquisition_name(parse_entities(part.rpartition("/")[2]))
        for part in map(str, listed if isinstance(listed, list) else [])
        if part.endswith(ending)
    }
    if not source.is_part and (len(parts) > 1 or joins_its_neighbours(source.path, sidecars)):
        source.fault = (
            f"{source.path} joins several runs, so windows would span their seams. Use the "
            "single runs, which XCP-D keeps when it is run without `--combine-runs`, or list "
            "each run's part of the file in a sheet's column `frames`."
        )


def joins_its_neighbours(path: str, sidecars: Sidecars) -> bool:
    """Whether XCP-D's single runs lie beside this file, whose name lacks their run or dir."""
    name = path.rpartition("/")[2]
    alike = sidecars.of_subject(path, name.rpartition("_")[2])
    own = compared_entities(name)
    has_parts = any(
        own.items() < other.items() and other.keys() - own.keys() <= {"run", "dir"}
        for other in (compared_entities(other) for other in alike if len(other) > len(name))
    )
    return has_parts and sidecars.beside(path, "motion.tsv", "outliers.tsv") is not None
