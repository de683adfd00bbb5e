"""What every method with one state at a time declares. Like any declaration, it needs no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dynconn.core.contract import Family, Measure, Method, Windowing
from dynconn.core.deferred import deferred_imports
from dynconn.core.settings.model import Settings

with deferred_imports():
    from . import figures, measures, report, tables

StateCount = Literal["auto"] | Annotated[int, Field(ge=2, le=100)]
Restarts = Annotated[int, Field(ge=2, le=1000)]
FEWEST_FRAMES = 20
#: Unless it has other ``windows``, such a method gives each frame a state.
sequence_method = partial(
    Method, windows=lambda settings: Windowing(FEWEST_FRAMES), summarise=measures.summarise
)


@dataclass(frozen=True, kw_only=True)
class Sequenced:
    """How one such method differs from the others, in its names and in what its states are."""

    method: str
    state: str
    """What one state is called within a sentence, such as "HMM state"."""
    count_setting: str
    model_settings: tuple[str, ...] = ()
    """The settings that shape what is labelled, so that a model holds for their values only."""
    step: Literal["frame", "window"] = "frame"
    """What is given a state."""
    made_of: Literal["regions", "edges"]
    maps: str = "centroids"
    """The model's array of states × regions or edges."""
    unit: Callable[[Settings], str]
    meaning: str
    """What that array's values mean, as a sentence for a caption."""
    stem: str = ""
    """For a method without a folder of its own: its metrics table, which names the others."""

    def result(self, name: str) -> str:
        if self.stem:
            return self.stem if name == "metrics" else f"{self.stem}_{name}"
        return f"{self.method}/{name}"

    @property
    def title(self) -> str:
        return self.state[0].upper() + self.state[1:]

    @property
    def summary(self) -> str:
        return f"{self.method}_summary"

    @property
    def families(self) -> dict[str, Family]:
        """The primary family, the dwell times and the transition probabilities."""
        state, step, metrics = self.state, self.step, self.result("metrics")
        fraction = Measure(f"Fraction of time in {state} #", f"Share of {step}s in this state")
        rate = Measure(f"Rate of transitions between {state}s", "Changes of state", "per minute")
        dwell = Measure(f"Dwell time in {state} #", "Mean length of a visit, if there is one", "s")
        move = Measure(f"Probability of going from {state} # to #", f"From one {step} to the next")
        return {
            self.summary: Family(
                f"{self.title}s' summaries", metrics, {"fraction_#": fraction, "transitions": rate}
            ),
            f"{self.method}_dwell": Family(
                f"{self.title}s' dwell times", metrics, {"dwell_#": dwell}
            ),
            f"{self.method}_transitions": Family(
                f"{self.title}s' transition probabilities",
                self.result("transitions"),
                {"from_#_to_#": move},
            ),
        }

    def complete(self, own: Method) -> Method:
        """A method's own declaration, with all that these methods share added to it.

        Unless it says otherwise, its model is an array of k-means centroids.
        """
        results = ["metrics", "labels", "transitions", "stability", "count_curve", "model.json"]
        results += ["centroids.npy"] * (self.maps == "centroids")
        drawings = {
            "states": figures.draw_state_maps,
            "anatomy": figures.draw_state_anatomy,
            "count": figures.draw_count,
            "sequences": figures.draw_sequences,
            "differences": figures.draw_differences,
        }
        shared = {f"{self.method}_{kind}": partial(draw, self) for kind, draw in drawings.items()}
        needs = {f"{self.method}_count": lambda s: s.value_of(self.count_setting) == "auto"}
        return replace(
            own,
            tables=(*map(self.result, results), *own.tables),
            families=own.families or self.families,
            write=own.write or partial(tables.write_centroids, self),
            read_model=own.read_model or partial(tables.read_centroids, self),
            summary_fields=("window", "state", "tr", "count"),
            over_time={"fraction_#": Measure(f"Time in {self.state} #")},
            values_over_time=measures.over_time,
            state_count=self._known_count,
            state_maps=lambda model: model[self.maps],
            anatomy=partial(figures.states_of, self),
            figures={**shared, **own.figures},
            figure_needs={**needs, **own.figure_needs},
            section=own.section or partial(report.sequence_section, self),
        )

    def _known_count(self, settings: Settings) -> int | None:
        count = settings.value_of(self.count_setting)
        return None if count == "auto" or settings.discovery else count
