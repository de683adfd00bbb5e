"""Moved to ``loading``."""

from dynconn.core.scans.loading import window_length as window_length
from dynconn.core.scans.loading import window_starts_in as window_starts_in
