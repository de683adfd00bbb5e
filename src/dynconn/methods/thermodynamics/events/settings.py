"""Settings of the reconfiguration events."""

from typing import Literal

from pydantic import Field, PositiveInt

from dynconn.core.settings.section import Section, Share


class EventsSettings(Section):
    quantiles: list[Share] = Field([0.05, 0.07, 0.10], min_length=1)
    """A window is an event when its SSIM is below this quantile of its scan."""
    lag: int = Field(2, ge=0)
    """Tolerance around an event, in windows."""
    rule: Literal["widen", "pool"] = "widen"
    """`widen` makes windows near an event positives; `pool` takes each score's local maximum."""
    shuffles: PositiveInt | None = None
    """Test each scan's MCC with this many shuffles. Default: every circular shift."""
    clusters: int = Field(4, ge=2, le=10)
    """Clusters of the k-means baseline."""
    surrogate_draws: PositiveInt = 1
    """Surrogates of each kind for each scan; their scores are averaged."""

    @property
    def main_quantile(self) -> float:
        """The middle quantile, which figures and sentences speak of."""
        return sorted(self.quantiles)[len(self.quantiles) // 2]
