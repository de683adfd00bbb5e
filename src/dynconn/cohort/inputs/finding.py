"""From the settings to a checked list of scans.

This runs whenever the workflow is parsed, so it opens no series and imports no NumPy.
"""

from pathlib import Path

from dynconn.cohort.inputs import checks
from dynconn.cohort.inputs.description import describe_scans, join_and_select
from dynconn.cohort.inputs.files import ONLY_GIFTI, is_listed
from dynconn.cohort.inputs.folders import abide, bids
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.inputs.selection import Select, check_one_variant, select_by_entity
from dynconn.cohort.inputs.sheet import read_sheet
from dynconn.cohort.inputs.sidecars import Sidecars
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError


def find_scans(settings: Settings) -> list[Scan]:
    """The scans of a sheet or a folder. Raises one ``InputError`` with every problem found."""
    path, columns, records = Path(settings.scans or ""), Columns.of(settings), list[Record]()
    if not settings.scans or not is_listed(path):
        raise InputError(
            f"`scans` is {settings.scans}, which does not exist. Name a sheet or a folder, "
            "starting from the working directory."
        )
    try:
        if path.is_dir():
            records, by_column = _read_folder(path, settings, columns)
            participants = settings.participants or bids.find_participants(path, records)
        else:
            listed, participants = read_sheet(path, settings, columns), settings.participants
            records, by_column = select_by_entity(listed, settings.select)
        records = join_and_select(records, participants, by_column, columns)
    except InputError as error:
        raise_any([*columns.problems, *checks.check_files(records), *error.problems])
        raise
    columns.problems += checks.check_files(records)
    columns.problems += checks.check_images(records, settings.images)
    return describe_scans(records, columns, settings)


def _read_folder(path: Path, settings: Settings, columns: Columns) -> tuple[list[Record], Select]:
    """The selected scans, and the part of ``select`` that goes by columns."""
    if settings.path_pattern:
        raise InputError(
            f"`path_pattern` needs a sheet, and {path} is a folder. Set `scans` to one."
        )
    sidecars, phenotypes = Sidecars(), abide.find_phenotypes(path)
    of_abide = abide.find_files(path) if phenotypes else []
    records = of_abide or bids.find_files(path, settings, sidecars)
    if not records and sidecars.has_seen("_bold.func.gii"):
        raise InputError(f"{path} {ONLY_GIFTI}")
    if not records:
        raise InputError(
            f"{path} holds no output of fMRIPrep, XCP-D, C-PAC, HALFpipe or giga_connectome, "
            f"and no ABIDE download with its {abide.PHENOTYPES}. Name the folder that holds the "
            "preprocessed sub-* folders, or list the files in a sheet with a column `path`."
        )
    fetched = {key: values[0] for key, values in abide.VARIANTS.items()} if settings.fetch else {}
    records, by_column = select_by_entity(records, {**fetched, **settings.select})
    check_one_variant(str(path), records, settings.select)
    if phenotypes and of_abide:
        abide.describe(records, phenotypes, columns)
        return records, by_column
    return bids.describe(records, columns, sidecars), by_column
