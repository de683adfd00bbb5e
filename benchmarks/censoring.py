"""False findings and power where two groups of real controls differ in censoring.

It writes a table of docs/calibration.md.
"""

import numpy as np
import pandas as pd
from calibration import DRAWS, REPEATS, Features, fitter
from calibration_outcomes import HEADLINE, REFUSED, family_outcomes, p_and_t
from calibration_tables import draw_false_findings, publish
from censored_cohorts import censored_controls

from dynconn.numerics.seeding import random_stream

# isort: split
from made_up_groups import MadeUpStudy, allowed_rate

#: The size of each group, and the planted effect in SDs.
STUDIES = ((20, 1.0), (50, 0.5))


def outcomes(people, roster, split, features, size, planted_sds, draws=DRAWS, stream="censoring"):
    rng, own = random_stream(size, stream, split), roster[roster["split"] == split]
    versions = pd.MultiIndex.from_frame(own[["subject", "group"]])
    for _ in range(draws):
        drawn = rng.choice(people.index, 2 * size, replace=False)
        places = versions.get_indexer([*zip(drawn, ["control", "patient"] * size, strict=True)])
        made_up = MadeUpStudy(own.iloc[places[places >= 0]])
        yield HEADLINE, "scans too short", np.mean(places < 0)
        fit = fitter(made_up.scans, {})
        yield HEADLINE, REFUSED, fit is None
        if fit is not None:
            values = features.of(made_up, roster, rng)
            p, _ = p_and_t(fits := fit(values), values.shape[1])
            yield from family_outcomes(fits, p, features.places, planted_sds, rng)


if __name__ == "__main__":
    people, roster, families, primary = censored_controls()
    features = Features(families, primary)
    for split in roster["split"].unique():
        for size, planted_sds in STUDIES:
            name = f"censored {split}, {size} against {size}"
            given = people, roster, split, features, size, planted_sds
            if publish("censoring", name, outcomes(*given)) > allowed_rate(DRAWS):
                publish("repeats", name, outcomes(*given, REPEATS, "repeats"))
    draw_false_findings()
