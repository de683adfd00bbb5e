"""All the settings of a run: the general ones, and a section for each analysis."""

from collections.abc import Sequence
from functools import cache, reduce
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, PositiveInt, create_model, field_validator, model_validator

from dynconn.core.contract import BUILT_IN, Analysis, Family, Measure, Method, measure_among
from dynconn.core.settings.images import CleaningSettings, ImagesSettings
from dynconn.core.settings.inputs import CohortSettings, InputSettings, SimulationSettings
from dynconn.core.settings.section import FileText, NamedFile, PathText, Section
from dynconn.core.settings.statistics import StatisticsSettings
from dynconn.errors import InputError

KNOWN_VARIABLES = ("group", "session", "site", "tr", "age", "sex", "mean_fd")
#: These say how and where a run is made, and no result depends on them.
ABOUT_THE_RUN = ("results", "replace_cohort", "scans_per_job")

Own = TypeVar("Own", bound=Section)


class Settings(InputSettings):
    """The settings of a run. ``of`` gives an analysis's own section."""

    DECLARED: ClassVar[tuple[Analysis, ...]] = ()
    HEADINGS: ClassVar[dict[type[Section], str]] = {}

    results: PathText = "results"
    """The folder for all that a run writes, logs included."""
    replace_cohort: bool = False
    """Go on although `results` holds another cohort's results, which move to `superseded/`."""
    analyses: list[str] = []
    plugins: list[PathText] = []
    """Folders or installed packages that each declare a method of your own."""
    features: FileText | None = None
    """A table of your own features to test: `scan`, and a column for each."""
    discovery: PathText | None = None
    """An earlier run's results: its fitted models are applied, and the effects are compared."""
    robustness: dict[str, list[Any]] = {}
    """Other values to test under, one at a time, such as `{states.window_seconds: [30, 60]}`."""
    scans_per_job: Literal["auto"] | PositiveInt = "auto"
    """About how many scans share a job; 1 gives one job a scan."""
    seed: int = Field(0, ge=0, lt=2**32)
    """Seed of every random draw."""
    cohort: CohortSettings = CohortSettings()
    """Which scans, regions and windows are used."""
    images: ImagesSettings = ImagesSettings()
    """From images to regional series."""
    cleaning: CleaningSettings = CleaningSettings()
    """Cleaning of raw scans."""
    statistics: StatisticsSettings = StatisticsSettings()
    """Group tests."""
    simulation: SimulationSettings = SimulationSettings()
    """The cohort that is simulated when `scans` is null."""

    def __new__(cls, **config: Any) -> Any:
        """The instance is of a subclass that has a section for each analysis."""
        return object.__new__(cls if cls.DECLARED else settings_class())

    @field_validator("results")
    @classmethod
    def _without_braces(cls, results: str) -> str:
        if set(results) & set("{}"):
            raise ValueError("it should hold no braces, which Snakemake reads as wildcards")
        return results

    @model_validator(mode="after")
    def _known_columns_by_their_own_names(self) -> Self:
        own = {name: name for name in KNOWN_VARIABLES}
        own |= {theirs.lower(): ours for ours, theirs in self.columns.items() if ours in own}
        self.statistics.rename_columns(own)
        self.cohort.match_on = own.get(self.cohort.match_on.lower(), self.cohort.match_on)
        return self

    def of(self, section: type[Own]) -> Own:
        """An analysis's own settings."""
        return getattr(self, self.HEADINGS[section])

    def value_of(self, setting: str) -> Any:
        """The value of a dotted name, such as ``cohort.window_coverage``."""
        return reduce(getattr, setting.split("."), self)

    @property
    def named_files(self) -> dict[str, str]:
        """The files that the settings name, other than the scans' own, by their setting."""
        return {name: value for name, value in self.walk() if isinstance(value, NamedFile)}

    def missing_files(self) -> list[str]:
        """A problem for each named file that is not there."""
        return [
            f"Setting `{setting}`: there is no file {path}. Paths start at the working directory."
            for setting, path in self.named_files.items()
            if not Path(path).is_file()
        ]

    @property
    def named_columns(self) -> list[str]:
        """The sheet's columns that any setting asks for by name."""
        everyone = [self, *(self.varied(*pair) for pair in self.variations)]
        names = [
            n for each in everyone for n in (*each.statistics.named_columns, each.cohort.match_on)
        ]
        return list(dict.fromkeys(names))

    @property
    def variations(self) -> list[tuple[str, Any]]:
        """Each setting and value that ``robustness`` asks for."""
        return [(name, value) for name, values in self.robustness.items() for value in values]

    def varied(self, setting: str, value: Any) -> Self:
        """These settings with one of them changed."""
        config: dict[str, Any] = self.model_dump(mode="json") | {"robustness": {}}
        *headings, key = setting.split(".")
        reduce(dict.__getitem__, headings, config)[key] = value
        return self.model_validate(config)

    @property
    def declared(self) -> dict[str, Analysis]:
        """Every analysis that could be chosen, in the order of the report."""
        # Reading this setting makes the running job depend on the plugins' code.
        _ = self.plugins
        return {analysis.name: analysis for analysis in self.DECLARED}

    @property
    def declared_methods(self) -> dict[str, Method]:
        return {name: each for name, each in self.declared.items() if isinstance(each, Method)}

    def analysis(self, name: str) -> Analysis:
        """A built-in analysis, or one of this run's plugins."""
        found = {each.name: each for each in self.DECLARED}[name]
        # Going through `declared` makes the running job depend on the plugin's code.
        return self.declared[name] if found.is_plugin else found

    def method(self, name: str) -> Method:
        method = self.analysis(name)
        assert isinstance(method, Method)
        return method

    def title(self, name: str) -> str:
        """What the report calls an analysis."""
        return self.analysis(name).title

    def value_label(self, method: str, name: str) -> str:
        """The label of one of a method's ``value_names``."""
        own = self.method(method)
        measure = measure_among(own.over_time, name)
        return measure.label if measure else own.change_scores.get(name, name)

    def describe(self, family: str, feature: str) -> Measure:
        """A tested feature in words; just its name where nothing is declared."""
        for owner in (each for each in self.DECLARED if family in each.families):
            own = self.analysis(owner.name).families[family]
            is_title = own.is_by_method and feature in self.declared
            return own.measure(self.title(feature) if is_title else feature) or Measure(feature)
        return Measure(feature)

    @property
    def tested_methods(self) -> list[str]:
        """The methods that ``analyses`` names or needs. Only these get primary tests and checks."""
        declared, methods = self.declared, self.declared_methods
        needed = {declared[name].builds_on or name for name in self.analyses}
        if needed.isdisjoint(methods) and ("*" in needed or self.features):
            # No method was named, so the defaults run: for a table of features only the baseline.
            defaults = [each for each in methods.values() if each.is_default]
            needed = {each.name for each in defaults if each.is_baseline != ("*" in needed)}
        return [name for name in methods if name in needed]

    @property
    def methods(self) -> list[str]:
        """The tested methods, and those that come with them."""
        tested = set(self.tested_methods)
        return [n for n, each in self.declared_methods.items() if {n, each.comes_with} & tested]

    @property
    def running(self) -> list[Analysis]:
        """Every analysis that runs under these settings."""
        chosen = {*self.analyses, *self.methods}
        return [a for a in self.declared.values() if (a.when(self) if a.when else a.name in chosen)]

    @property
    def families(self) -> dict[str, tuple[Family, str]]:
        """The families to test, each with the tested method whose model of covariates applies."""
        tested = self.tested_methods
        found: dict[str, tuple[Family, str]] = {}
        for analysis in self.running:
            method, names = analysis.builds_on or analysis.name, tuple(analysis.families)
            if isinstance(analysis, Method) and method not in tested:
                method, names = str(analysis.comes_with), analysis.families_that_come
            for name in names:
                found[name] = analysis.families[name], method if method in tested else tested[-1]
        return found


def settings_class(plugins: Sequence[Method] = ()) -> type[Settings]:
    """``Settings`` with a section for each built-in analysis and for each of these plugins."""
    if not plugins:
        return _built_in_settings()
    if taken := {p.heading or p.name for p in plugins} & set(_built_in_settings().model_fields):
        raise InputError(f"A plugin is called `{min(taken)}`, and so is a setting. Rename it.")
    # Plugins are reported after the other methods, but before the baseline.
    at = next(n for n, each in enumerate(BUILT_IN) if isinstance(each, Method) and each.is_baseline)
    return _with_sections([*BUILT_IN[:at], *plugins, *BUILT_IN[at:]])


@cache
def _built_in_settings() -> type[Settings]:
    return _with_sections(BUILT_IN)


def _with_sections(analyses: Sequence[Analysis]) -> type[Settings]:
    """Analyses that share a heading pool their settings under it."""
    headings = {each.settings: each.heading or each.name for each in analyses if each.settings}
    titles = {each.name: each.title for each in analyses}
    fields: dict[str, Any] = {}
    for heading in dict.fromkeys(headings.values()):
        first, *others = (section for section, own in headings.items() if own == heading)
        model = create_model(first.__name__, __base__=(*others, first)) if others else first
        fields[heading] = model, Field(model(), description=f"{titles[heading]}.")
    choices = tuple(each.name for each in analyses if each.can_be_named)
    defaults = [each.name for each in analyses if each.is_default]
    rest = ", ".join(f"`{name}`" for name in choices if name not in defaults)
    chosen = list[Literal[choices]]  # type: ignore[valid-type]
    fields["analyses"] = chosen, Field(defaults, description=f"What to run. Also: {rest}.")
    extended = create_model("Settings", __base__=Settings, __module__=__name__, **fields)
    extended.DECLARED, extended.HEADINGS = tuple(analyses), headings
    return extended
