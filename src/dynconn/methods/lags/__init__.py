"""Lags: which region leads which, and how slowly each one changes."""

from dynconn.plugin import Family, Measure, Method, Windowing, by_name, deferred_imports

with deferred_imports():
    from . import measures, report

FEWEST_PAIRS = 20
SUMMARIES = {
    "lag_strength": Measure("Strength of lags", "How clearly some regions lead others", "r"),
    "time_scale": Measure("Time scale", "How slowly the average region's signal changes", "s"),
}
LEADS = Measure("Lead of region *", "How clearly it runs ahead of the other regions", "r")
TIME_SCALES = Measure("Time scale of region *", "How slowly its signal changes", "s")
DOMAINS = Measure("Lead of *", "How clearly the first domain runs ahead of the second", "r")

ANALYSIS = Method(
    name="lags",
    title="Lags",
    description=(
        "Which of two regions runs ahead of the other, over the whole scan. This is timing, which "
        "stationary signals have too. Slice timing and blood flow also shape it."
    ),
    is_timing=True,
    windows=lambda settings: Windowing(FEWEST_PAIRS, frames=2),
    limit=lambda settings, size: size.too_many_regions("lags"),
    transform=measures.transform,
    summarise=measures.summarise,
    summary_fields=("summary",),
    write=measures.write,
    tables=tuple(
        f"lags/{name}"
        for name in ("metrics", "leads", "time_scales", "domains", "edges.npy", "mean.npy")
    ),
    families={
        "lags_summary": Family("Lags and time scales", "lags/metrics", SUMMARIES),
        "lags_leads": Family("Leads by region", "lags/leads", {"*": LEADS}),
        "lags_time_scales": Family("Time scales by region", "lags/time_scales", {"*": TIME_SCALES}),
        "lags_domains": Family("Leads by domain", "lags/domains", {"*": DOMAINS}),
    },
    cells="lags_cells",
    edge_maps=measures.edge_maps,
    figures=by_name(report.lags, report.lags_cells),
    methods_text=report.methods_text,
)
