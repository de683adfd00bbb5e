"""Graph thermodynamics: entropy, energy and temperature of a changing graph."""

from dynconn.core.contract import Family, Measure, Method, Windowing, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import ROSTER, Step
from dynconn.methods.thermodynamics.settings import ThermodynamicsSettings

with deferred_imports():
    from . import comparisons, courses, figures, report

#: What is measured in every window.
CURVES = ("energy", "entropy", "temperature", "ssim")
FEWEST_WINDOWS = 10

ANALYSIS = Method(
    name="thermodynamics",
    title="Graph thermodynamics",
    description=(
        "Each short window becomes a graph of the strongly correlated regions, with an energy (its "
        "edges), an entropy (from its Laplacian's largest eigenvalues) and a temperature."
    ),
    is_default=True,
    settings=ThermodynamicsSettings,
    windows=lambda settings: Windowing(
        FEWEST_WINDOWS,
        frames=settings.of(ThermodynamicsSettings).window,
        step=settings.of(ThermodynamicsSettings).step,
        setting="thermodynamics.window",
    ),
    splits_courses=True,
    over_time={
        "energy": Measure("Energy", unit="edges"),
        "entropy": Measure("Entropy", unit="nats"),
    },
    change_scores={
        "temperature": "Temperature, |T|",
        "entropy": "Change of entropy, |ΔS|",
        "energy": "Change of energy, |ΔU|",
        "ssim": "Dissimilarity, 1 − SSIM",
    },
    tables=("thermodynamics/windows", "thermodynamics/node_energy", "thermodynamics/summary"),
    families={
        "thermodynamic_summary": Family(
            "Thermodynamic summaries",
            "thermodynamics/summary",
            {
                "energy_sd": Measure(
                    "SD of energy", "How much the number of strong connections varies", "edges"
                ),
                "entropy_sd": Measure(
                    "SD of entropy", "How much the graph's spectral entropy varies", "nats"
                ),
            },
        ),
        "node_energy": Family(
            "Node energy",
            "thermodynamics/node_energy",
            {
                "*": Measure(
                    "Node energy of region *",
                    "Its share of the edges, each split between its two regions by their degrees",
                    "edges",
                )
            },
        ),
    },
    steps=(
        Step(
            about="Compare the groups' distributions, and rank the regions.",
            run=comparisons.compare_thermodynamics,
            reads=(ROSTER, "thermodynamics/summary", "thermodynamics/node_energy"),
            writes=("statistics/distributions", "statistics/top_regions"),
        ),
    ),
    transform=courses.transform,
    summarise=courses.summarise,
    write=courses.write,
    values_over_time=courses.over_time,
    score_changes=courses.change_scores,
    scan_figure=figures.scan_figure,
    section=report.section,
    methods_text=report.methods_text,
    figures=by_name(
        figures.thermodynamic_curves,
        figures.thermodynamic_scatter,
        figures.node_energy,
        figures.node_energy_brain,
    ),
)
