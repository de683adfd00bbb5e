"""Co-activation patterns (CAPs): every frame belongs to one recurring pattern of activity."""

from dynconn.methods.caps.settings import CapsSettings
from dynconn.methods.sequences.declaration import Sequenced, sequence_method
from dynconn.plugin import deferred_imports

with deferred_imports():
    from . import model, report

NAMES = Sequenced(
    method="caps",
    state="CAP",
    count_setting="caps.count",
    model_settings=("caps.distance", "caps.seed", "caps.threshold"),
    made_of="regions",
    unit=lambda settings: "Activity (SD)",
    meaning=(
        "In a co-activation pattern (CAP), red regions are above their mean in the scan and blue "
        "ones below, in standard deviations (SD)."
    ),
)

ANALYSIS = NAMES.complete(
    sequence_method(
        name="caps",
        title="Co-activation patterns",
        description=(
            "Single frames are clustered into co-activation patterns (CAPs): sets of regions that "
            "are high or low at the same moment."
        ),
        settings=CapsSettings,
        fit=model.fit,
        transform=model.transform,
        methods_text=report.methods_text,
    )
)
