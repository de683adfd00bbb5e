"""BIDS derivatives: fMRIPrep's images, and the tables of XCP-D, C-PAC and other pipelines."""

import re
from collections.abc import Iterator
from pathlib import Path

from dynconn.cohort.inputs.companions import add_companions, image_source
from dynconn.cohort.inputs.entities import acquisition_name, parse_entities, run_prefix
from dynconn.cohort.inputs.files import is_listed
from dynconn.cohort.inputs.folders.pipelines import joins_its_neighbours
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.sidecars import CONFOUNDS, Sidecars
from dynconn.core.settings.model import Settings

TABLES = ("_timeseries.tsv", "_timeseries.tsv.gz")
#: C-PAC's region means. Its other series are of single voxels, or of spatial regression.
CPAC_TABLE = re.compile(r"_desc-Mean[^_]*_timeseries\.1D$")
PTSERIES = "_timeseries.ptseries.nii"
DTSERIES = "_bold.dtseries.nii"
VOLUMES = ("_bold.nii.gz", "_bold.nii")


def find_files(folder: Path, settings: Settings, sidecars: Sidecars) -> list[Record]:
    """The scans in this folder or, if it has none, in the pipelines' folders within it."""
    if records := _pipeline_scans(folder, folder.resolve().name, settings, sidecars):
        return records
    for parent in (folder, folder / "derivatives"):
        for name in sidecars.names_in(str(parent)):
            if not name.startswith(("sub-", ".")):
                records += _pipeline_scans(parent / name, name, settings, sidecars)
    return records


def _pipeline_scans(root: Path, label: str, settings: Settings, sidecars: Sidecars) -> list[Record]:
    tables, ptseries, images = list[Record](), list[Record](), list[Record]()
    for folder in _functional_folders(str(root), sidecars):
        for name in sidecars.names_in(folder):
            if not name.startswith("sub-"):
                continue
            is_series = name.endswith((*TABLES, PTSERIES)) or CPAC_TABLE.search(name)
            if is_series and ("_atlas-" in name or "_seg-" in name):
                source = Source(f"{folder}/{name}", layout="frames_by_regions")
                (ptseries if name.endswith(PTSERIES) else tables).append(_record(source, label))
            elif name.endswith(DTSERIES) or (name.endswith(VOLUMES) and "_desc-" in name):
                images.append(_record(image_source(f"{folder}/{name}"), label))
    # An image without a space is in the scanner's, where no atlas fits.
    images = [image for image in images if "space" in image.entities] or images
    series = tables or ptseries
    wants_images = settings.images.uses_ica or "desc" in settings.select.keys() - {
        entity for record in series for entity in record.entities
    }
    return images if images and (wants_images or not series) else series


def _functional_folders(root: str, sidecars: Sidecars) -> Iterator[str]:
    """sub-*/[ses-*/]func, and the task-* folders that HALFpipe makes in it."""

    def within(folder: str, prefix: str) -> list[str]:
        names = sidecars.names_in(folder)
        return [f"{folder}/{name}" for name in names if name.startswith(prefix) and "." not in name]

    for subject in within(root, "sub-"):
        for session in (subject, *within(subject, "ses-")):
            if "func" in sidecars.names_in(session):
                yield f"{session}/func"
                yield from within(f"{session}/func", "task-")


def _record(source: Source, pipeline: str) -> Record:
    name = source.path.rpartition("/")[2]
    entities, subject = {"pipeline": pipeline} | parse_entities(name), name.partition("_")[0]
    if source.is_image:
        entities.setdefault("desc", "preproc")
    return Record(source.path, acquisition_name(entities), subject, source, entities)


def describe(records: list[Record], columns: Columns, sidecars: Sidecars) -> list[Record]:
    """The single runs, with the TR, motion, confounds, mask and outliers that lie beside them."""
    records = [r for r in records if not joins_its_neighbours(r.source.path, sidecars)] or records
    for record in records:
        add_companions(record, columns, sidecars)
        if record.source.is_raw and not record.source.confounds:
            # Named all the same, so that its absence is reported.
            folder, _, name = record.source.path.rpartition("/")
            record.source.confounds = f"{folder}/{run_prefix(name)}_{CONFOUNDS[0]}"
    return records


def find_participants(folder: Path, records: list[Record]) -> Path | None:
    """The participants.tsv beside the sub-* folders, or else that of their raw data."""
    parents = Path(records[0].source.path).absolute().parents
    root = next((parent.parent for parent in parents if parent.name.startswith("sub-")), None)
    if root is None:
        return None
    datasets = [above.parent for above in (root, root.parent) if above.name == "derivatives"]
    tables = (place / "participants.tsv" for place in (folder, root, *datasets))
    return next(filter(is_listed, tables), None)
