"""A scan's regional time series, from a file of any format."""

from dynconn.cohort.inputs.series.gaps import mark_censored
from dynconn.cohort.inputs.series.grid import LayoutError
from dynconn.cohort.inputs.series.reading import RegionSeries, array_series, read_series

__all__ = ["LayoutError", "RegionSeries", "array_series", "mark_censored", "read_series"]
