"""The built-in analyses. Plugins are not among them: only a run's ``Settings`` know its plugins."""

from dynconn.core.contract import Analysis

#: In the order of the report. ``running/built_in.py`` fills it, since the core names no analysis.
BUILT_IN: list[Analysis] = []


def is_plugin(analysis: Analysis) -> bool:
    return not any(analysis is each for each in BUILT_IN)
