"""From the settings to a checked list of scans.

This runs whenever the workflow is parsed, so it opens no series and imports no NumPy.
"""

from pathlib import Path

from dynconn.cohort.inputs import checks
from dynconn.cohort.inputs.description import describe_scans, join_and_select
from dynconn.cohort.inputs.files import is_listed
from dynconn.cohort.inputs.folders.reading import find_participants, read_folder
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import Columns, Record
from dynconn.cohort.inputs.scan import Scan
from dynconn.cohort.inputs.selection import select_by_entity
from dynconn.cohort.inputs.sheet import read_sheet
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError


def find_scans(settings: Settings) -> list[Scan]:
    """The scans of a sheet or a folder. Raises one ``InputError`` with every problem found."""
    problems: list[str] = []
    columns = Columns.of(settings)
    try:
        records = _find_records(settings, columns, problems)
    except InputError as error:
        raise_any([*problems, *error.problems])
        raise
    problems += checks.check_files(records)
    problems += checks.check_images(records, settings.images)
    return describe_scans(records, columns, settings, problems)


def _find_records(settings: Settings, columns: Columns, problems: list[str]) -> list[Record]:
    path = Path(settings.scans or "")
    if not settings.scans or not is_listed(path):
        raise InputError(
            f"`scans` is {settings.scans}, which does not exist. Name a sheet or a folder, "
            "starting from the working directory."
        )
    participants = Path(settings.participants) if settings.participants else None
    if path.is_dir() and settings.path_pattern:
        raise InputError(
            f"`path_pattern` needs a sheet, and {path} is a folder. Set `scans` to one."
        )
    if path.is_dir():
        records, by_column = read_folder(path, settings, columns, problems)
        participants = participants or find_participants(path, records)
    else:
        records = read_sheet(path, settings, columns, problems)
        if not records:
            raise InputError(f"{path} lists no scans. Add a row for each below the header.")
        records, by_column = select_by_entity(records, settings.select)
    try:
        return join_and_select(records, participants, by_column, columns, problems)
    except InputError:
        problems += checks.check_files(records)
        raise
