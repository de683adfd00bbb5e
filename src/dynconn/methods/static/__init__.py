"""Static connectivity: the whole scan's correlations, as the baseline for every dynamic finding."""

from dynconn.core.contract import Family, Measure, Method, Windowing, by_name
from dynconn.core.deferred import deferred_imports

with deferred_imports():
    from . import courses, report

FEWEST_FRAMES = 5
MEAN = Measure("Mean static connectivity", "The whole scan's correlations, averaged", "Fisher z")
DOMAINS = Measure("Static connectivity, *", "Mean over the edges of two domains", "Fisher z")

ANALYSIS = Method(
    name="static",
    title="Static connectivity",
    description=(
        "The correlations over the whole scan. They are the baseline: a dynamic measure adds "
        "something only where it shows what these do not."
    ),
    is_default=True,
    is_baseline=True,
    windows=lambda settings: Windowing(FEWEST_FRAMES),
    limit=lambda settings, size: size.too_many_regions("static"),
    tables=("static/metrics", "static/domains", "static/mean.npy", "static/edges.npy"),
    summary_fields=("mean",),
    families={
        "static_summary": Family(
            "Static connectivity", "static/metrics", {"mean_connectivity": MEAN}
        ),
        "static_domains": Family("Static connectivity by domain", "static/domains", {"*": DOMAINS}),
    },
    cells="static_cells",
    transform=courses.transform,
    summarise=courses.summarise,
    write=courses.write,
    edge_maps=courses.cells,
    methods_text=report.methods_text,
    figures=by_name(report.static_connectivity, report.static_cells),
)
