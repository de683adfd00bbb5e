"""Settings of the group tests and of prediction."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dynconn.core.settings.section import Section

IDENTIFIERS = ("scan", "subject", "path", "confounds", "mask")
#: Names that need no column in the sheet.
DERIVED = ("auto", "windows", "missing_share", "scan", "subject")


def _not_a_boolean(level: Any) -> Any:
    if isinstance(level, bool):
        raise ValueError('YAML reads a bare yes, no, on or off as true or false: write "no"')
    return level


Level = Annotated[str, BeforeValidator(_not_a_boolean)]
#: One domain or region by name, or a list of them.
Network = str | Annotated[list[str], Field(min_length=1)]


class Hypothesis(Section):
    feature: str
    """As in features.tsv, such as `leida.fraction_1`. Write `#` for a state that `state` names."""
    direction: Literal["greater", "less", "two-sided"]
    """The expected sign of the contrast's effect."""
    contrast: str | None = None
    """The contrast's name, such as `post-pre`. It can be left out where there is only one."""
    state: Network | None = None
    """The `#` is the state that most resembles this domain, these regions, or `global`."""
    second_state: Network | None = None
    """The same for a second `#`, as in `leida.from_#_to_#`."""

    @model_validator(mode="after")
    def _names_its_method_and_states(self) -> Self:
        if not all(self.feature.partition(".")):
            raise ValueError(
                f"write the feature `{self.feature}` after its method, as in `leida.fraction_1`"
            )
        if self.second_state and not self.state:
            raise ValueError(f"`{self.feature}` has a `second_state`, and needs a `state` too")
        if self.feature.count("#") < len(self.networks):
            raise ValueError(
                f"`{self.feature}` needs a # in place of the number of each state that is named "
                "by its network, as in `leida.fraction_#`"
            )
        return self

    @property
    def networks(self) -> list[list[str]]:
        """For each state that is named by a network, that network's domains or regions."""
        given = (self.state, self.second_state)
        return [[each] if isinstance(each, str) else each for each in given if each]


class StatisticsSettings(Section):
    variable: str | Annotated[list[str], Field(min_length=1)] = "group"
    """What to test: any column, an interaction such as `group:age`, or a list of these."""
    reference: dict[str, Level] = {}
    """Each category's reference level, as in `{condition: awake}`. Numbers become categories."""
    levels: dict[str, Annotated[list[Level], Field(min_length=2)]] = {}
    """Levels in order, as in `{condition: [awake, light, deep]}`. Three or more add a trend."""
    hypotheses: list[Hypothesis] = []
    """The only primary tests, each as `{feature: leida.fraction_1, direction: greater}`."""
    edges: Network | None = None
    """Test only the edges that touch these domains or regions; `A × B` is those between two."""
    pairs: Literal["reference", "all"] = "reference"
    """Test each level against the reference, or `all` pairs of levels and one omnibus test."""
    subset: dict[str, Level | list[Level]] = {}
    """Test only these scans, as in `{group: ASD}` or `{site: [A, B]}`. Nothing is fitted again."""
    cluster: str | None = None
    """A column that joins people who are not independent, such as `family`."""
    covariates: Literal["auto"] | list[str] = "auto"
    """`auto`: site, tr, age, sex, mean_fd, windows, missing_share, group. Or as in `[auto, iq]`."""
    permutations: int = Field(1000, ge=0)
    """Permutations for family-wise p-values."""
    surrogate_draws: int = Field(2, ge=1)
    """Surrogates that every scan gets for each method."""
    finding_draws: int = Field(64, ge=1)
    """Further surrogates that each scan gets where a finding's verdict is close."""

    @model_validator(mode="after")
    def _a_model_can_be_made(self) -> Self:
        for term in self.terms:
            if len(term) > 2 or len(set(term)) < len(term) or not all(term):
                raise ValueError(
                    f"`{':'.join(term)}` should be one column, or two joined by a colon. "
                    "For a third, test each of its levels in turn with `statistics.subset`"
                )
        for name in (*self.tested_columns, *self.listed_covariates):
            if name.lower() in IDENTIFIERS:
                raise ValueError(f"`{name}` tells scans apart, and cannot be in the model")
        if self.cluster in self.tested_columns:
            raise ValueError(f"`{self.cluster}` cannot be both the `variable` and the `cluster`")
        for column, levels in self.levels.items():
            if len({level.casefold() for level in levels}) < len(levels):
                raise ValueError(f"`levels` names a level of {column} twice")
        return self

    @property
    def terms(self) -> list[tuple[str, ...]]:
        """Each tested variable as its one column, or as the two of an interaction."""
        listed = [self.variable] if isinstance(self.variable, str) else self.variable
        return list(dict.fromkeys(tuple(map(str.strip, term.split(":"))) for term in listed))

    @property
    def tested_columns(self) -> list[str]:
        return list(dict.fromkeys(column for term in self.terms for column in term))

    @property
    def listed_covariates(self) -> list[str]:
        """The covariates as a list, in which `auto` may stand."""
        return ["auto"] if self.covariates == "auto" else self.covariates

    @property
    def needs_control(self) -> bool:
        """Whether the setting `control` gives the reference level of the groups."""
        chosen = {*self.reference, *self.subset, *self.levels}
        return "group" in self.tested_columns and "group" not in chosen

    @property
    def named_columns(self) -> list[str]:
        """The sheet's columns that these settings ask for by name."""
        named = [*self.tested_columns, *self.listed_covariates, *self.reference, *self.subset]
        named += [*self.levels, *([self.cluster] if self.cluster else [])]
        return [name for name in dict.fromkeys(named) if name not in DERIVED]

    def rename_columns(self, names: Mapping[str, str]) -> None:
        """Call each column by its entry in ``names``, whose keys are in lower case."""

        def renamed(column: str) -> str:
            return names.get(column.lower(), column)

        terms = [":".join(map(renamed, term)) for term in self.terms]
        self.variable = terms[0] if isinstance(self.variable, str) else terms
        if self.covariates != "auto":
            self.covariates = [renamed(name) for name in self.covariates]
        self.reference = {renamed(name): level for name, level in self.reference.items()}
        self.levels = {renamed(name): levels for name, levels in self.levels.items()}
        self.subset = {renamed(name): levels for name, levels in self.subset.items()}
        self.cluster = self.cluster and renamed(self.cluster)
