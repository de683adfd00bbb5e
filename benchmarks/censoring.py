"""False findings and power where two groups of real controls differ in censoring.

It writes a table of docs/calibration.md. Name kinds of censoring to run only those.
"""

import sys
from itertools import chain

import numpy as np
import pandas as pd
from calibration import DRAWS, REPEATS, Features, fitter
from calibration_outcomes import HEADLINE, REFUSED, family_outcomes, p_and_t
from calibration_tables import draw_false_findings, publish
from censored_cohorts import SPLITS, censored_controls

from dynconn.numerics.seeding import random_stream

# isort: split
from made_up_groups import MadeUpStudy, allowed_rate

#: The size of each group, and the planted effect in SDs.
STUDIES = ((20, 1.0), (50, 0.5))


def outcomes(split, seed, size, planted_sds):
    """The draws of one seed share its gaps, and so any chance difference that those make."""
    people, roster, families, primary = censored_controls(split, seed)
    rng, features = random_stream(seed, "censoring", split, size), Features(families, primary)
    versions = pd.MultiIndex.from_frame(roster[["subject", "group"]])
    for _ in range(DRAWS):
        drawn = rng.choice(people.index, 2 * size, replace=False)
        places = versions.get_indexer([*zip(drawn, ["control", "patient"] * size, strict=True)])
        made_up = MadeUpStudy(roster.iloc[places[places >= 0]])
        yield HEADLINE, "scans too short", np.mean(places < 0)
        fit = fitter(made_up.scans, {})
        yield HEADLINE, REFUSED, fit is None
        if fit is not None:
            values = features.of(made_up, roster, rng)
            p, _ = p_and_t(fits := fit(values), values.shape[1])
            yield from family_outcomes(fits, p, features.places, planted_sds, rng)


if __name__ == "__main__":
    for split in sys.argv[1:] or SPLITS:
        for size, planted_sds in STUDIES:
            name = f"censored {split}, {size} against {size}"
            drawn = (outcomes(split, n, size, planted_sds) for n in range(1 + REPEATS // DRAWS))
            if publish("censoring", name, next(drawn)) > allowed_rate(DRAWS):
                publish("repeats", name, chain.from_iterable(drawn))
    draw_false_findings()
