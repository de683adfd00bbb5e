"""The settings of prediction."""

from pydantic import Field

from dynconn.core.settings.section import Section


class PredictionSettings(Section):
    folds: int = Field(5, ge=2)
    """Stratified folds, for a cohort whose sites cannot be left out one by one."""
    parallel_from_scans: int = Field(10_000, ge=1)
    """From this many scans, the models are fitted by 8 jobs."""
