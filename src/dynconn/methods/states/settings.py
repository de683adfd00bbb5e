"""Settings of the overlapping states."""

from typing import Self

from pydantic import Field, PositiveFloat, model_validator

from dynconn.core.settings.section import FileText
from dynconn.core.settings.windows import WindowSettings

#: The template gets at most so many rounds of `restarts`.
MOST_ROUNDS = 10


class StatesSettings(WindowSettings):
    count: int = Field(15, ge=2, le=100)
    """How many states to fit. A given `template` brings its own number."""
    max_windows: int | None = Field(None, ge=3)
    """Use only each scan's first windows, so that scans are of one length."""
    template: FileText | None = None
    """An earlier run's `template.npy`, to apply in place of fitting one."""
    restarts: int = Field(10, ge=2)
    """Infomax runs. As many are added, up to ten times in all, until most of them agree."""
    parallel_from_scans: int = Field(10_000, ge=1)
    """From this many scans, the template's passes over the cohort are shared among many jobs."""
    epsilon: PositiveFloat | None = None
    """Two states converge within this distance. Default: the template's, or the 25th percentile."""
    theta: PositiveFloat | None = None
    """Two states diverge from this distance. Default: the template's, or the 75th percentile."""
    density_threshold: PositiveFloat = 0.06
    """A state counts towards density where its absolute loading is above this."""
    density_clusters: int = Field(3, ge=2)
    """Clusters of the scans' density histograms."""
    sweep: list[PositiveFloat] = Field([0.5, 0.75, 1, 1.5, 2], min_length=1)
    """Multiples of ε, θ and the density threshold at which the findings are tested again."""

    @model_validator(mode="after")
    def _thresholds_in_order(self) -> Self:
        if self.epsilon and self.theta and self.epsilon >= self.theta:
            raise ValueError("epsilon must be below theta")
        return self
