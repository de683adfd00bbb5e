"""ABIDE I as the Preprocessed Connectomes Project publishes it and nilearn stores it."""

import os
import re
from dataclasses import replace
from pathlib import Path

from dynconn.cohort.inputs.files import is_listed
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.tables import Entry, read_table

DATASET = "ABIDE_pcp"
PHENOTYPES = "Phenotypic_V1_0b_preprocessed1.csv"
PIPELINES = ("cpac", "ccs", "dparsf", "niak")
STRATEGIES = ("filt_global", "filt_noglobal", "nofilt_global", "nofilt_noglobal")
ATLASES = ("cc200", "cc400", "aal", "dosenbach160", "ez", "ho", "tt")
#: What ``select`` may choose; the first of each is what is fetched by default.
VARIANTS = {
    "pipeline": PIPELINES,
    "strategy": STRATEGIES,
    "derivative": (*(f"rois_{atlas}" for atlas in ATLASES), "func_preproc"),
}
FILE_NAME = re.compile(
    r"([A-Za-z]\w*_\d{7})_(rois_[a-z0-9]+(?=\.1D)|func_preproc(?=\.nii))\.\w+(\.gz)?"
)
# Where nilearn keeps a download until it is complete.
UNFINISHED = re.compile(r"[0-9a-f]{32}")

#: Seconds, by how a scan's name begins; the files themselves carry no TR.
TRS = {
    "Caltech": 2, "CMU_a": 2, "CMU_b": 1.5, "KKI": 2.5, "Leuven": 1.667, "MaxMun": 3, "NYU": 2,
    "OHSU": 2.5, "Olin": 1.5, "Pitt": 1.5, "SBL": 2.2, "SDSU": 2, "Stanford": 2, "Trinity": 2,
    "UCLA": 3, "UM": 2, "USM": 2, "Yale": 2,
}  # fmt: skip
GROUPS = {"1": "ASD", "2": "control"}
SEXES = {"1": "M", "2": "F"}
NOT_MEASURED = ("-9999", "-9999.0")
#: The ratings that pass, by column; the same rule as nilearn's ``quality_checked``.
PASSING = {
    "qcrater1": ("OK",),
    "qcanatrater2": ("OK", "maybe"),
    "qcfuncrater2": ("OK", "maybe"),
    "qcanatrater3": ("OK",),
    "qcfuncrater3": ("OK",),
}


def find_phenotypes(folder: Path) -> Path | None:
    """The phenotype file, also from a pipeline's or a strategy's folder below it."""
    places = (folder / DATASET, folder, *folder.resolve().parents[:4])
    return next(filter(is_listed, (place / PHENOTYPES for place in places)), None)


def find_files(folder: Path) -> list[Record]:
    records = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not UNFINISHED.fullmatch(name))
        parts = Path(parent).absolute().parts[-3:]
        variant = {
            entity: part
            for entity, known in (("pipeline", PIPELINES), ("strategy", STRATEGIES))
            for part in parts
            if part in known
        }
        for match in filter(None, map(FILE_NAME.fullmatch, sorted(names))):
            records.append(_record(f"{parent}/{match[0]}", match[1], match[2], variant))
    return records


def _record(path: str, file_id: str, derivative: str, variant: dict[str, str]) -> Record:
    is_image = derivative == "func_preproc"
    tr = next((float(tr) for site, tr in TRS.items() if file_id.startswith(f"{site}_")), None)
    source = Source(path, tr, is_image, layout=None if is_image else "frames_by_regions")
    return Record(path, file_id, file_id[-7:], source, {**variant, "derivative": derivative})


def published_scans(phenotypes: Path, columns: Columns) -> list[Record]:
    """Every scan that has files, with its phenotypes and as yet no path."""
    table = columns.add(read_table(phenotypes, ["FILE_ID"], "Download the file again."))
    columns.used |= {"dxgroup", "siteid", "ageatscan", "sex", "funcmeanfd"}
    records = []
    for entry in table.entries:
        cells = {key: "" if cell in NOT_MEASURED else cell for key, cell in entry.cells.items()}
        if cells["fileid"] == "no_filename":
            continue
        passes = all(cells.get(column) in ratings for column, ratings in PASSING.items())
        facts = {
            "group": GROUPS.get(cells.get("dxgroup", ""), "n/a"),
            "site": cells.get("siteid", ""),
            "age": cells.get("ageatscan", ""),
            "sex": SEXES.get(cells.pop("sex", ""), ""),
            "mean_fd": cells.get("funcmeanfd", ""),
            "quality": "pass" if passes else "fail",
        }
        record = _record("", cells["fileid"], "", {})
        records.append(replace(record, entries=[Entry(entry.where, cells)], facts=facts))
    return records


def describe(records: list[Record], phenotypes: Path, columns: Columns) -> None:
    """Give each scan its row of the phenotype file."""
    published = {record.name: record for record in published_scans(phenotypes, columns)}
    for record in records:
        if row := published.get(record.name):
            record.entries, record.facts = row.entries, row.facts
        else:
            columns.problems.append(
                f"{phenotypes} has no FILE_ID {record.name}. Use the file as it was published."
            )
