"""The analyses that this process knows, by name. The package and plugins register their own.

Use it to look a name up. To go through a run's analyses, use ``Settings.declared``.
"""

from dynconn.core.contract import Analysis, Family, Measure, Method

#: In the order in which they are reported.
BUILT_IN: list[Analysis] = []
ANALYSES: dict[str, Analysis] = {}
METHODS: dict[str, Method] = {}
FAMILIES: dict[str, Family] = {}


def register(analysis: Analysis, is_built_in: bool = False) -> None:
    ANALYSES[analysis.name] = analysis
    FAMILIES.update(analysis.families)
    if isinstance(analysis, Method):
        METHODS[analysis.name] = analysis
    if is_built_in:
        BUILT_IN.append(analysis)


def unregister(analysis: Analysis) -> None:
    del ANALYSES[analysis.name]
    METHODS.pop(analysis.name, None)


def is_plugin(analysis: Analysis) -> bool:
    return not any(analysis is each for each in BUILT_IN)


def measure_of(family: Family, feature: str) -> Measure | None:
    """The measure that a column of the family's table is, with its numbers filled in."""
    return family.measure(feature)


def describe(family: str, feature: str) -> Measure:
    """A tested feature in words; just its name where nothing is declared."""
    return (measure_of(FAMILIES[family], feature) if family in FAMILIES else None) or Measure(
        feature
    )
