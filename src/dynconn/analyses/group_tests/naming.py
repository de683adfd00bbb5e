"""Which tests the hypotheses name. It is read while a run is planned, so it imports no NumPy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dynconn.core.contract import Analysis, Method
from dynconn.core.scans.selection import Selection
from dynconn.core.settings.model import Settings
from dynconn.core.settings.statistics import Hypothesis
from dynconn.core.steps import model_of
from dynconn.errors import InputError, listing, suggestion

GLOBAL = "global"
#: Between two regions or domains, as in `A × B` or a lead of `A over B`. An x is easier to type.
TIMES = re.compile(" (?:×|x|over) ")
OF_A_STATE = re.compile(r"state (\d+|#): ", re.IGNORECASE)


class Mistake(Exception):
    """A hypothesis that names something that the run does not have."""


@dataclass(frozen=True)
class Named:
    """A hypothesis's feature, as far as the settings alone can place it."""

    analysis: Analysis
    feature: str
    families: list[str]
    """Those that may have it. Families whose features are not declared by name may have any."""
    is_declared: bool

    @property
    def method(self) -> Method | None:
        return self.analysis if isinstance(self.analysis, Method) else None

    @property
    def edge_family(self) -> str | None:
        cells = self.method.cells if self.method else None
        return cells if cells in self.families else None

    def key(self, feature: str) -> tuple[str, ...]:
        """The same for each spelling of a feature. A lag from A to B is not that from B to A."""
        state = OF_A_STATE.match(feature)
        ends = TIMES.split(feature[state.end() if state else 0 :].casefold())
        has_direction = self.method and self.method.is_timing
        return state[1] if state else "", *(ends if has_direction else sorted(ends))


def named_by(hypothesis: Hypothesis, settings: Settings) -> Named:
    prefix, _, feature = hypothesis.feature.partition(".")
    tested = {each.name: _tested_families(each, settings) for each in settings.running}
    owners = {family: name for name, families in tested.items() for family in families}
    owners |= {name: name for name, families in tested.items() if families}
    if prefix in settings.declared and prefix not in owners and settings.declared[prefix].families:
        raise Mistake(f"`{prefix}` is not run. Add it to `analyses`.")
    if prefix not in owners:
        raise Mistake(_unknown("method", prefix, [name for name in tested if tested[name]]))
    analysis = settings.declared[owners[prefix]]
    families = tested[prefix] if prefix == analysis.name else [prefix]
    declared = {n: analysis.families[n].measures for n in families if n in analysis.families}
    forms = {feature, re.sub(r"\d+", "#", feature)}
    if exact := [name for name, measures in declared.items() if forms & set(measures)]:
        if len({analysis.families[name].table for name in exact}) > 1:
            choices = " or ".join(f"`{name}.{feature}`" for name in exact)
            raise Mistake(f"several families have it. Write {choices}.")
        return Named(analysis, feature, exact[:1], is_declared=True)
    names = [name for measures in declared.values() for name in measures if name != "*"]
    is_pair = bool(TIMES.search(feature))
    open_ended = [n for n in families if ("*" in declared[n] if n in declared else is_pair)]
    if not open_ended:
        raise Mistake(_unknown(f"feature of `{prefix}`", feature, names))
    return Named(analysis, feature, open_ended, is_declared=False)


def _tested_families(analysis: Analysis, settings: Settings) -> list[str]:
    names = [name for name in analysis.families if name in settings.families]
    if isinstance(analysis, Method) and analysis.cells and analysis.name in settings.tested_methods:
        names.append(analysis.cells)
    return names


def needed_results(settings: Settings) -> Iterator[str]:
    """What the hypotheses need besides the features: fitted states, and tests of single edges."""
    for hypothesis in settings.statistics.hypotheses:
        try:
            named = named_by(hypothesis, settings)
        except Mistake:
            continue  # ``check_hypotheses`` reports it, with any others.
        if hypothesis.state and named.method and named.method.state_maps:
            yield model_of(named.method.name)
        if named.edge_family:
            yield f"statistics/{named.edge_family}.tsv.gz"


def check_hypotheses(settings: Settings, selection: Selection, kinds: dict[str, str]) -> None:
    """Refuse every hypothesis that is misspelt. ``kinds`` has the kind of each contrast."""
    problems = []
    for number, hypothesis in enumerate(settings.statistics.hypotheses, 1):
        try:
            named = named_by(hypothesis, settings)
            _check_states(hypothesis, named, settings, selection)
            _check_regions(named, selection)
            is_omnibus = kinds[contrast_of(hypothesis, list(kinds))] == "omnibus"
            if is_omnibus and hypothesis.direction != "two-sided":
                raise Mistake("an omnibus test has no direction. Write `direction: two-sided`.")
        except Mistake as mistake:
            problems.append(problem(number, hypothesis, str(mistake)))
    if problems:
        raise InputError(*problems)


def problem(number: int, hypothesis: Hypothesis, cause: str) -> str:
    return f"Setting `statistics.hypotheses`, entry {number} ({hypothesis.feature}): {cause}"


def contrast_of(hypothesis: Hypothesis, contrasts: list[str]) -> str:
    if not contrasts:
        raise Mistake("the scans give no contrast to test. Set `statistics.variable`.")
    if hypothesis.contrast is None and len(contrasts) > 1:
        raise Mistake(f"give its `contrast`, one of {listing(contrasts)}.")
    spelled = {name.casefold(): name for name in contrasts}
    wanted = (hypothesis.contrast or contrasts[0]).casefold()
    if wanted not in spelled:
        # No near miss is offered: `pre-post` is close to `post-pre`, and means the opposite.
        raise Mistake(
            f"there is no contrast `{hypothesis.contrast}`. Choose from {listing(contrasts)}."
        )
    return spelled[wanted]


def network_members(names: list[str], selection: Selection) -> list[bool]:
    """For each region, whether it is one of these regions or lies in one of these domains."""
    known = _regions_and_domains(selection)
    wanted = {name.casefold() for name in names}
    if wanted == {GLOBAL} and GLOBAL not in known:
        return [True] * len(selection.regions)
    for name in (name for name in names if name.casefold() not in known):
        raise Mistake(_unknown("domain or region", name, known.values()))
    pairs = zip(selection.regions, selection.domains, strict=True)
    return [
        bool(wanted & {region.casefold(), (domain or "").casefold()}) for region, domain in pairs
    ]


def _regions_and_domains(selection: Selection) -> dict[str, str]:
    return {name.casefold(): name for name in [*selection.domains, *selection.regions] if name}


def _check_states(
    hypothesis: Hypothesis, named: Named, settings: Settings, selection: Selection
) -> None:
    method, state = named.method, OF_A_STATE.match(named.feature)
    numbered = named.feature if named.is_declared else state[1] if state else ""
    if hypothesis.state and not (method and method.state_maps):
        raise Mistake(f"`{named.analysis.name}` has no states that a network could name.")
    if numbered.count("#") != len(hypothesis.networks):
        raise Mistake(
            "each # stands for a state. Write its number, or name its network with `state`, "
            "and that of a second one with `second_state`."
        )
    for network in hypothesis.networks:
        network_members(network, selection)
    if not (method and method.state_count):
        return
    measures = method.families[named.families[0]].measures if named.is_declared else {}
    measure = measures.get(re.sub(r"\d+", "#", named.feature))
    # "Windows with # strong states" counts states, where every other # numbers one.
    first = 0 if measure and "with #" in measure.label else 1
    count = method.state_count(settings)
    for number in map(int, re.findall(r"\d+", numbered)):
        if not first <= number <= (count or number):
            end = f" to {count}" if count else ""
            raise Mistake(f"there is no state {number}. They are numbered from 1{end}.")


def _check_regions(named: Named, selection: Selection) -> None:
    """The features that a built-in method does not declare are those of regions and domains."""
    if named.is_declared or not named.analysis.package.startswith("dynconn.methods."):
        return
    known = _regions_and_domains(selection)
    state, *ends = named.key(named.feature)
    if all(end in known for end in ends):
        if named.method and named.method.state_count and len(ends) == 2 and not state:
            raise Mistake(f"say of which state, as in `{named.analysis.name}.state 1: A × B`.")
        return
    unknown = next(end for end in ends if end not in known)
    if len(ends) > 1:
        raise Mistake(_unknown("domain or region", unknown, known.values()))
    names = [name for each in named.analysis.families.values() for name in each.measures]
    kind = f"feature of `{named.analysis.name}`"
    raise Mistake(_unknown(kind, named.feature, [*(n for n in names if n != "*"), *known.values()]))


def _unknown(kind: str, name: str, known: Iterable[str]) -> str:
    return f"`{name}` is no {kind}. {suggestion(name, known)}"
