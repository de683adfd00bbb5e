"""JSON sidecars, and finding the other files that belong to a BIDS file."""

import json
import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from dynconn.cohort.inputs.entities import compared_entities, run_of
from dynconn.cohort.inputs.files import UnreadableNow, read_text
from dynconn.cohort.inputs.values import to_number
from dynconn.errors import InputError

Sidecar = dict[str, Any]
INDEXED = (".json", ".tsv", ".csv", ".1D", ".nii", ".gz")
#: fMRIPrep's table, and its name in older versions.
CONFOUNDS = ("desc-confounds_timeseries.tsv", "desc-confounds_regressors.tsv")
#: A path's parts above the pipeline's folder and below it, without HALFpipe's task folder.
OWN_FOLDERS = re.compile(r"^(.*)/[^/]+/(sub-[^/]+(?:/ses-[^/]+)?/func)(?:/task-[^/]+)?/([^/]+)$")
PIPELINE_FOLDER = re.compile(r"/derivatives(/[^/]+)?(?=/sub-)")


def read_sidecar(path: str) -> Sidecar:
    text = read_text(path)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid JSON ({error}). Correct it, or copy it again."
        ) from None
    return content if isinstance(content, dict) else {}


def number_in(sidecar: Sidecar, *keys: str) -> float | None:
    """The first of these fields that holds a number."""
    numbers = (to_number(str(sidecar[key])) for key in keys if key in sidecar)
    return next((number for number in numbers if number is not None), None)


def in_fmriprep(path: str) -> str:
    """Where this file would be in a folder `fmriprep` beside its own pipeline's."""
    return OWN_FOLDERS.sub(r"\1/fmriprep/\2/\3", os.path.abspath(path))  # noqa: PTH100


class Sidecars:
    """Finds what applies to a file by BIDS inheritance, listing each folder once."""

    def __init__(self) -> None:
        self._names: dict[str, list[str]] = {}
        self._index = cache(self._files_by_ending)
        # The sidecars that many scans inherit stay in this cache, and the others pass through.
        self._read = lru_cache(maxsize=64)(read_sidecar)

    def names_in(self, folder: str) -> list[str]:
        if folder not in self._names:
            try:
                self._names[folder] = sorted(os.listdir(folder or "."))  # noqa: PTH208
            except OSError as error:
                # A subject's folder that cannot be listed would lose its scans in silence.
                if "/sub-" in f"/{folder}" and os.path.isdir(folder):  # noqa: PTH112
                    raise UnreadableNow.of(folder, error) from error
                self._names[folder] = []
        return self._names[folder]

    def has_seen(self, ending: str) -> bool:
        """Whether a folder that was listed so far holds a file with this ending."""
        return any(name.endswith(ending) for names in self._names.values() for name in names)

    def _files_by_ending(self, folder: str) -> dict[tuple[str, str | None], list[str]]:
        """A folder's files by ending and subject, the least specific first."""
        index: dict[tuple[str, str | None], list[str]] = {}
        for name in sorted(self.names_in(folder), key=len):
            if name.endswith(INDEXED) and not name.startswith("."):
                index.setdefault(_ending_and_subject(name), []).append(name)
        return index

    def of_subject(self, path: str, ending: str) -> list[str]:
        """The names of the subject's files in this file's folder that have this ending."""
        folder, subject = _folder_and_subject(path)
        names = self._index(folder).get((ending.rpartition("_")[2], subject), ())
        return [other for other in names if other.endswith(f"_{ending}")]

    def beside(self, path: str, *endings: str) -> str | None:
        """The run's file with one of these endings, even if it is a link that was not fetched."""
        folder, name = os.path.split(path)
        for other in (other for ending in endings for other in self.of_subject(path, ending)):
            echo, own_echo = (compared_entities(each).get("echo") for each in (other, name))
            if echo in (None, own_echo) and run_of(other) == run_of(name):
                return f"{folder or '.'}/{other}"
        return None

    def upstream_confounds(self, path: str) -> str | None:
        """The confounds of a cleaned file's run: beside it, or in a folder `fmriprep` next door."""
        return self.beside(path, *CONFOUNDS) or self.beside(in_fmriprep(path), *CONFOUNDS)

    def inherited(self, path: str, ending: str) -> list[str]:
        """The files with this ending that apply to a BIDS file; the nearest and fullest is last."""
        folder, name = os.path.split(path)
        entities = compared_entities(name).items()
        return [
            f"{level or '.'}/{other}"
            for level in _levels(folder)
            for subject in (None, _ending_and_subject(name)[1])
            for other in self._index(level).get((ending, subject), [])
            if compared_entities(other).items() <= entities
        ]

    def table_of(self, path: str, ending: str) -> str | None:
        """The table that applies to a file, in its pipeline's folder or else in the raw data."""
        found = self.inherited(path, ending)
        if not found and PIPELINE_FOLDER.search(absolute := str(Path(path).absolute())):
            found = self.inherited(PIPELINE_FOLDER.sub("", absolute), ending)
        return found[-1] if found else None

    def of(self, path: str, suffix: str | None = None) -> Sidecar:
        """A BIDS file's metadata, merged from the dataset's top down."""
        suffix = suffix or path.rpartition("_")[2].partition(".")[0]
        merged: Sidecar = {}
        for sidecar in self.inherited(path, f"{suffix}.json"):
            merged |= self._read(sidecar)
        return merged

    def of_image(self, path: str) -> Sidecar:
        """The metadata of the image that a table was taken from."""
        folder, name = os.path.split(path)
        for image in self.of_subject(path, "bold.json"):
            if run_of(image) == run_of(name):
                sidecar = self._read(f"{folder or '.'}/{image}")
                if "RepetitionTime" in sidecar:
                    return sidecar
        return self.of(path, "bold")


@lru_cache(maxsize=16)
def _folder_and_subject(path: str) -> tuple[str, str | None]:
    folder, name = os.path.split(path)
    return folder, _ending_and_subject(name)[1]


def _ending_and_subject(name: str) -> tuple[str, str | None]:
    parts = name.split("_")
    return parts[-1], parts[0] if parts[0].startswith("sub-") else None


def _levels(folder: str) -> list[str]:
    """The folders from the one that holds ``sub-…`` down to this one."""
    parts = folder.split("/")
    subject = max((at for at, part in enumerate(parts) if part.startswith("sub-")), default=None)
    if subject is None:
        return [folder]
    return ["/".join(parts[:end]) for end in range(subject, len(parts) + 1)]
