"""What the files beside a pipeline's scan say of it: its TR, timing, motion and removed frames."""

import os
import re
from statistics import fmean

from dynconn.cohort.inputs.entities import parse_entities
from dynconn.cohort.inputs.files import exists, is_listed, read_text, split_name
from dynconn.cohort.inputs.folders import pipelines
from dynconn.cohort.inputs.participants import join_session
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.sidecars import CONFOUNDS, Sidecars, in_fmriprep, number_in, read_sidecar
from dynconn.cohort.inputs.values import heading_key, is_missing, to_index, to_number, without_hash
from dynconn.errors import InputError

#: A row for each frame: XCP-D's table, and C-PAC's list under its two names.
MOTION = ("motion.tsv", "desc-FDPower_motion.1D", "framewise-displacement-power.1D")
#: XCP-D's summary of a run, and its name in older versions.
SUMMARIES = ("desc-linc_qc.tsv", "desc-linc_qc.csv")
AROMA = re.compile(r"_desc-[^_]*(aroma|aggr)", re.IGNORECASE)


def image_source(path: str) -> Source:
    """fMRIPrep's CIFTI files are raw and do not say so. C-PAC's `reg-` marks cleaned ones."""
    name = path.rpartition("/")[2]
    entities = parse_entities(name)
    is_bare_cifti = name.startswith("sub-") and name.endswith("_bold.dtseries.nii")
    default = "preproc" if is_bare_cifti else None
    is_raw = entities.get("desc", default) == "preproc" and "reg" not in entities
    return Source(path, is_image=True, is_raw=is_raw)


def add_companions(record: Record, columns: Columns, sidecars: Sidecars) -> None:
    """Complete a scan's record. A file that cannot be read is reported among the problems."""
    source, (folder, name) = record.source, os.path.split(record.source.path)
    try:
        if name.startswith("sub-") and "_" in name and not source.fault:
            _add_bids_files(record, sidecars)
        if source.tr is None and is_missing(columns.lookup(record, "tr")[0] or ""):
            path = f"{folder or '.'}/{split_name(name)[0]}.json"
            source.tr = number_in(read_sidecar(path), "RepetitionTime") if is_listed(path) else None
        has_session = {"sub", "ses"} <= record.entities.keys()
        if has_session and (sessions := sidecars.table_of(source.path, "sessions.tsv")):
            join_session(record, sessions, columns)
    except InputError as error:
        columns.problems += error.problems


def _add_bids_files(record: Record, sidecars: Sidecars) -> None:
    source, path = record.source, record.source.path
    if source.is_image:
        _add_confounds_and_mask(source, sidecars)
    sidecar = sidecars.of(path)
    timing = sidecar if "RepetitionTime" in sidecar else sidecars.of_image(path)
    source.tr = number_in(timing, "RepetitionTime")
    record.start_time = number_in(timing | sidecar, "StartTime") or 0
    if (mean_fd := number_in(sidecar, "MeanFramewiseDisplacement", "FDMean")) is not None:
        record.facts["mean_fd"] = repr(mean_fd)
    if beside := sidecars.table_of(path, "events.tsv"):
        record.events = record.events or beside
        record.has_file_events = os.path.realpath(record.events) == os.path.realpath(beside)
    if not source.is_raw:
        source.outliers = sidecars.beside(path, "outliers.tsv")
        source.dropped_frames = int(number_in(sidecar, "DummyScans") or 0)
        pipelines.complete_giga_connectome(source, sidecar)
        pipelines.complete_halfpipe(source, sidecar, sidecars)
        pipelines.complete_xcp_d(source, sidecar, sidecars)
        _add_motion(record, sidecars)
        if record.events:
            _add_upstream_timing(record, sidecars)


def _add_confounds_and_mask(source: Source, sidecars: Sidecars) -> None:
    source.confounds = source.confounds or sidecars.beside(source.path, *CONFOUNDS)
    # ICA-AROMA removes only some of the noise, so its images are cleaned like raw ones.
    if source.confounds and AROMA.search(source.path.rpartition("/")[2]):
        source.is_raw = True
    mask = re.sub(r"_desc-[^_/]+_bold\.", "_desc-brain_mask.", source.path)
    if not source.mask and mask != source.path and is_listed(mask):
        source.mask = mask


def _add_motion(record: Record, sidecars: Sidecars) -> None:
    """Add a cleaned run's framewise displacement, its length and its dummy volumes."""
    source = record.source
    motion, summary = (sidecars.beside(source.path, *endings) for endings in (MOTION, SUMMARIES))
    confounds = None if motion else sidecars.upstream_confounds(source.path)
    record.displacement = confounds if confounds and exists(confounds) else motion
    moves, dummies = _columns(summary, "meanfd", "numdummyvolumes") if summary else ([], [])
    if dummies:
        source.dropped_frames = to_index(dummies[0]) or 0
    if motion and not (moves and source.outliers):
        cells = displacements(motion)
        moves = moves or cells
        source.acquired_frames = None if source.outliers else len(cells) or None
    if numbers := [number for number in map(to_number, moves) if number is not None]:
        record.facts.setdefault("mean_fd", repr(fmean(numbers)))


def _add_upstream_timing(record: Record, sidecars: Sidecars) -> None:
    """Take the start time and the dummy volumes from fMRIPrep, where a later tool omits them."""
    source, upstream = record.source, in_fmriprep(record.source.path)
    times = (number_in(sidecars.of_image(path), "StartTime") for path in (source.path, upstream))
    record.start_time = record.start_time or next(filter(None, times), 0)
    own, confounds = record.displacement, sidecars.beside(upstream, *CONFOUNDS)
    has_summary = sidecars.beside(source.path, *SUMMARIES)
    if own and own.endswith(MOTION[0]) and confounds and exists(confounds) and not has_summary:
        # XCP-D's motion table lacks the dummy volumes, and fMRIPrep's confounds have them.
        source.dropped_frames = max(len(displacements(confounds)) - len(displacements(own)), 0)


def displacements(path: str) -> list[str]:
    """The cells of a pipeline's table or list of framewise displacement."""
    if path.endswith(".1D"):
        return read_text(path).split()
    return _columns(path, "framewisedisplacement")[0]


def _columns(path: str, *keys: str) -> list[list[str]]:
    """The cells under each of these headings; none where the table lacks one."""
    delimiter = "," if path.endswith(".csv") else "\t"
    header, *rows = (line.split(delimiter) for line in read_text(path).rstrip("\n").split("\n"))
    places = {heading_key(without_hash(heading)): at for at, heading in enumerate(header)}
    return [
        [row[places[key]] for row in rows if places[key] < len(row)] if key in places else []
        for key in keys
    ]
