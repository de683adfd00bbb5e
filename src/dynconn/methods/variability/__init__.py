"""Variability: how much each connection's strength varies over sliding windows."""

from dynconn.methods.variability.settings import VariabilitySettings
from dynconn.plugin import Family, Measure, Method, Settings, Windowing, by_name, deferred_imports

with deferred_imports():
    from . import measures, report

FEWEST_WINDOWS = 10
UNIT = "Fisher z"
MEAN = Measure("Variability of connectivity", "Each edge's SD over windows, averaged", UNIT)
REGIONS = Measure("Variability of region *", "Mean over the region's edges", UNIT)
DOMAINS = Measure("Variability, *", "Mean over the edges of two domains", UNIT)


def windows(settings: Settings) -> Windowing:
    seconds = settings.of(VariabilitySettings).window_seconds
    return Windowing(FEWEST_WINDOWS, seconds=seconds, setting="variability.window_seconds")


ANALYSIS = Method(
    name="variability",
    title="Variability",
    description=(
        "How much each connection varies over sliding windows. Windows vary even where the true "
        "connectivity is constant, so read a finding together with its surrogate check."
    ),
    settings=VariabilitySettings,
    windows=windows,
    limit=lambda settings, size: size.too_many_regions("variability"),
    transform=measures.transform,
    summarise=measures.summarise,
    summary_fields=("mean",),
    write=measures.write,
    tables=tuple(
        f"variability/{name}" for name in ("metrics", "regions", "domains", "edges.npy", "mean.npy")
    ),
    families={
        "variability_summary": Family("Variability", "variability/metrics", {"variability": MEAN}),
        "variability_regions": Family(
            "Variability by region", "variability/regions", {"*": REGIONS}
        ),
        "variability_domains": Family(
            "Variability by domain", "variability/domains", {"*": DOMAINS}
        ),
    },
    cells="variability_cells",
    edge_maps=measures.edge_maps,
    figures=by_name(report.variability, report.variability_cells),
    methods_text=report.methods_text,
)
