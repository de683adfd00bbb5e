"""A file's kind and content, within the stated limits."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from isal import igzip

from dynconn.errors import InputError

MEGABYTE = 2**20
MAX_SERIES_BYTES = 256 * MEGABYTE
MAX_TABLE_BYTES = 32 * MEGABYTE

TEXT_SUFFIXES = (".1d", ".tsv", ".csv", ".txt", ".netts")
# Longer endings first: the first that fits is the file's kind.
SCAN_SUFFIXES = (".ptseries.nii", ".dtseries.nii", ".nii", ".npy", ".mat", ".xlsx", *TEXT_SUFFIXES)
UNKNOWN_FORMAT = (
    "is of no known format. Use .tsv, .csv, .txt, .1D, .netts, .xlsx, .npy, .mat, NIfTI or CIFTI."
)
ONLY_GIFTI = (
    "holds only GIFTI surfaces, which are not read. Ask fMRIPrep for CIFTI (--cifti-output) or for "
    "a volume (--output-spaces MNI152NLin6Asym)."
)
#: These errors mean that a file is absent. Others, such as a lack of permission, leave that open.
NO_SUCH_FILE = (None, errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP)
BAD_BYTE = "\N{REPLACEMENT CHARACTER}"
NOT_UTF8 = "is not UTF-8 text. Save it as UTF-8 (in Excel: Save As, CSV UTF-8)."
UNFETCHED = (
    "is a link to a file that is not there. Fetch it (in a DataLad dataset: `datalad get`), or "
    "mend the link."
)


class UnreadableNow(InputError):
    """A fault of the computer and not of the file. It stops the job, and excludes no scan."""

    @classmethod
    def of(cls, path: str | Path, error: BaseException) -> Self:
        reason = getattr(error, "strerror", None) or "Not enough memory"
        return cls(f"{path} could not be read: {reason}. Mend that, and run again.")


@contextmanager
def reading(path: str | Path, damage: str) -> Iterator[None]:
    """Turn a library's failure into a message. ``damage`` says what is wrong with the file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Each library has its own ways to fail on a damaged file.
        # Libraries raise OSError for damage too, but only the system gives it a number.
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno):
            raise UnreadableNow.of(path, error) from error
        raise InputError(
            f"{path} {damage} ({str(error)[:100]}). Copy or write it again."
        ) from error


def split_name(path: str | Path) -> tuple[str, str | None]:
    """A scan file's name without its ending, and that ending in lower case without ``.gz``."""
    name = str(path).rpartition("/")[2]
    if name.lower().endswith(".gz"):
        name = name[:-3]
    for suffix in SCAN_SUFFIXES:
        if name.lower().endswith(suffix):
            return name[: -len(suffix)], suffix
    return name, None


def exists(path: str | Path) -> bool:
    """Whether this is a file; unlike Path.is_file, it does not fail on a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def is_listed(path: str | Path) -> bool:
    """Whether a folder has this name, even as a link whose file was never fetched."""
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) not in NO_SUCH_FILE:
            raise UnreadableNow.of(path, error) from error
        return False
    return True


def is_dangling(path: str | Path) -> bool:
    return is_listed(path) and not os.path.exists(path)  # noqa: PTH110


def read_bytes(path: str | Path, limit: int, *, head_only: bool = False) -> bytes:
    """A file's content, gzipped or not. With ``head_only`` a longer file is cut, not refused."""
    path = Path(path)
    too_large = InputError(f"{path} holds more than the limit of {limit // MEGABYTE} MB.")
    with reading(path, "cannot be read"):
        if not exists(path):
            absent = "does not exist, or is not a file. Check the path."
            raise UnreadableNow(f"{path} {UNFETCHED if is_dangling(path) else absent}")
        if not head_only and path.stat().st_size > limit:
            raise too_large
        with path.open("rb") as file:
            if file.peek(2)[:2] == b"\x1f\x8b":
                content = igzip.GzipFile(fileobj=file).read(limit + 1)
            else:
                content = file.read(limit if head_only else -1)
    if len(content) > limit and not head_only:
        raise too_large
    return content


def read_text(path: str | Path, limit: int = MAX_TABLE_BYTES) -> str:
    """UTF-8 text whose lines end with a line feed alone, and with ``BAD_BYTE`` for other bytes."""
    text = read_bytes(path, limit).decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f"{path} {NOT_UTF8}")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
