"""Co-activation patterns (CAPs): every frame belongs to one recurring pattern of activity."""

from dynconn.methods.caps.settings import CapsSettings
from dynconn.methods.sequences.declaration import Sequenced, frame_by_frame
from dynconn.plugin import Method, deferred_imports

with deferred_imports():
    from dynconn.methods.sequences.measures import summarise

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
    Method(
        name="caps",
        package=__name__,
        title="Co-activation patterns",
        description=(
            "Single frames are clustered into co-activation patterns (CAPs): sets of regions that "
            "are high or low at the same moment."
        ),
        settings=CapsSettings,
        windows=frame_by_frame,
        fit=model.fit,
        transform=model.transform,
        summarise=summarise,
        summary=NAMES.summary,
        families=NAMES.families,
        methods_text=report.methods_text,
    )
)
