"""Leading eigenvector dynamics analysis (LEiDA): recurring patterns of phase alignment."""

from dynconn.methods.leida.settings import LeidaSettings
from dynconn.methods.sequences.declaration import Sequenced, sequence_method
from dynconn.plugin import Family, Measure, deferred_imports

with deferred_imports():
    from . import model, report

NAMES = Sequenced(
    method="leida",
    state="LEiDA state",
    count_setting="leida.count",
    model_settings=("leida.band", "leida.distance"),
    made_of="regions",
    unit=lambda settings: "Eigenvector element",
    meaning=(
        "In leading eigenvector dynamics analysis (LEiDA), blue regions follow the main phase and "
        "red ones are more than 90° from it."
    ),
)
ORDER = {
    "synchrony": Measure("Synchrony", "How closely the regions' phases align, on average"),
    "metastability": Measure("Metastability", "How much that alignment varies over time"),
}

ANALYSIS = NAMES.complete(
    sequence_method(
        name="leida",
        title="LEiDA",
        description=(
            "Leading eigenvector dynamics analysis clusters frames by which regions are out of "
            "phase with the rest."
        ),
        settings=LeidaSettings,
        fit=model.fit,
        transform=model.transform,
        families=NAMES.families
        | {"leida_synchrony": Family("Phase synchrony", "leida/metrics", ORDER)},
        methods_text=report.methods_text,
    )
)
