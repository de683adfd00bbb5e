"""A fault of one scan excludes that scan. Any other fault stops the run."""

from collections.abc import Iterator
from contextlib import contextmanager

from dynconn.cohort.inputs.files import UnreadableNow
from dynconn.cohort.inputs.series import LayoutError
from dynconn.errors import InputError


class UnusableScan(InputError):
    """This scan cannot be used. The workflow excludes it with this reason, and goes on."""


@contextmanager
def blaming_the_scan() -> Iterator[None]:
    """Turn an error in a scan's own data into ``UnusableScan``.

    An unclear `layout`, or a file that cannot be read just now, still stops the run.
    """
    try:
        yield
    except (LayoutError, UnreadableNow):
        raise
    except InputError as error:
        raise UnusableScan(*error.problems) from error
