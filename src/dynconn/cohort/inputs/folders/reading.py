"""From a folder to its scans, whichever pipeline wrote it."""

from pathlib import Path

from dynconn.cohort.inputs.files import ONLY_GIFTI, is_listed
from dynconn.cohort.inputs.folders import abide, bids, xcp_d
from dynconn.cohort.inputs.participants import join_sessions
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.selection import Select, check_one_variant, select_by_entity
from dynconn.cohort.inputs.sidecars import Sidecars
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError


def read_folder(
    folder: Path, settings: Settings, columns: Columns, problems: list[str]
) -> tuple[list[Record], Select]:
    """The selected scans, and the part of ``select`` that goes by columns."""
    sidecars = Sidecars(problems)
    phenotypes = abide.find_phenotypes(folder)
    records = abide.find_files(folder) if phenotypes else []
    is_abide = bool(records)
    records = records or bids.find_files(folder, settings, sidecars)
    if not records and sidecars.has_seen("_bold.func.gii"):
        raise InputError(f"{folder} {ONLY_GIFTI}")
    if not records:
        raise InputError(
            f"{folder} holds no output of fMRIPrep, XCP-D, C-PAC, HALFpipe or giga_connectome, "
            f"and no ABIDE download with its {abide.PHENOTYPES}. Name the folder that holds the "
            "preprocessed sub-* folders, or list the files in a sheet with a column `path`."
        )
    fetched = {key: values[0] for key, values in abide.VARIANTS.items()} if settings.fetch else {}
    records, by_column = select_by_entity(records, {**fetched, **settings.select})
    check_one_variant(str(folder), records, settings.select)
    if phenotypes and is_abide:
        abide.describe(records, phenotypes, columns, problems)
    else:
        single = [r for r in records if not xcp_d.joins_its_neighbours(r.source.path, sidecars)]
        records = single or records
        for record in records:
            bids.describe(record, sidecars)
        join_sessions(records, columns, sidecars)
    return records, by_column


def find_participants(folder: Path, records: list[Record]) -> Path | None:
    """The participants.tsv beside the sub-* folders, or else that of their raw data."""
    parents = Path(records[0].source.path).absolute().parents
    root = next((parent.parent for parent in parents if parent.name.startswith("sub-")), None)
    if root is None:
        return None
    datasets = [above.parent for above in (root, root.parent) if above.name == "derivatives"]
    tables = (place / "participants.tsv" for place in (folder, root, *datasets))
    return next(filter(is_listed, tables), None)
