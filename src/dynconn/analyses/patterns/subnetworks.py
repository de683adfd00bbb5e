"""The network-based statistic's results as tables."""

from collections.abc import Mapping

import pandas as pd

from dynconn.analyses.patterns.places import Edges
from dynconn.core import SIGNIFICANT
from dynconn.numerics.arrays import Floats


def notable_edges(edges: Edges, notable: Mapping[str, Floats]) -> pd.DataFrame:
    """By name, the edges that survive FDR or lie in any subnetwork."""
    table = edges.named(notable["cell"].astype(int)).assign(**notable)
    numbers = table["subnetwork"].astype("Int64")
    return table.assign(subnetwork=numbers.mask(numbers == 0))


def subnetwork_table(notable: pd.DataFrame) -> pd.DataFrame:
    """One row a subnetwork. The edges of an omnibus test have no sign to count."""
    signed = notable.assign(positive=notable["effect"] > 0, negative=notable["effect"] < 0)
    table = signed.groupby("subnetwork").agg(
        state=("state", "first"),
        edges=("state", "size"),
        positive=("positive", "sum"),
        negative=("negative", "sum"),
        p=("p_subnetwork", "first"),
    )
    ends = notable[["subnetwork", "region_1", "region_2"]].melt("subnetwork")
    return table.assign(regions=ends.groupby("subnetwork")["value"].nunique()).reset_index()


def surviving(notable: pd.DataFrame) -> pd.DataFrame:
    survives = (notable["q"] < SIGNIFICANT) | (notable["p_subnetwork"] < SIGNIFICANT)
    return notable[survives].sort_values(["p_subnetwork", "subnetwork", "q"], kind="stable")
