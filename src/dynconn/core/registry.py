"""Moved to ``contract``."""

from dynconn.core.contract import BUILT_IN as BUILT_IN
from dynconn.core.contract import Analysis


def is_plugin(analysis: Analysis) -> bool:
    return analysis.is_plugin
