"""The rule for verdicts, in words for a paper."""

from collections.abc import Iterator
from math import inf

from dynconn.core import SIGNIFICANT
from dynconn.core.blocks import cite
from dynconn.core.formatting import count, listed, span
from dynconn.core.study import Study
from dynconn.statistics.verdicts import ARTEFACTS


def methods_text(study: Study) -> Iterator[str]:
    verdicts = study.table("statistics/verdicts").query("draws > 0")
    if verdicts.empty:
        return
    draws = f"{count(study.settings.statistics.surrogate_draws, 'draw')} a scan"
    findings = verdicts.dropna(subset="verdict")
    if len(findings):
        draws += f", and {span(findings['draws'], ' to ')} for a finding"
    yield (
        f"The primary tests were repeated on phase-randomised surrogates {cite('prichard1994')}, "
        f"which keep each scan's spectra and static connectivity ({draws})."
    )
    if study.roster["missing_share"].any():
        yield (
            "For surrogates, each gap was filled with the values that the phase rotation moved "
            "into it, under the scan's mean spectrum, and censored again."
        )
    if len(findings):
        yield (
            f"The same model tested indices of {listed(list(ARTEFACTS))}, each less its "
            f"surrogates' mean. An index counted as an artefact at p < {SIGNIFICANT}/"
            f"{len(ARTEFACTS)} and above a fixed least size. For "
            f"{listed([name for name, each in ARTEFACTS.items() if each.clearer_by < inf])}, any "
            "size counted if the index's t exceeded that of every measure less its surrogates "
            f"({ARTEFACTS['bad frames'].clearer_by} times, for bad frames). Where the rest of the "
            "signal was shown to fall as the global signal rose, which no added signal does, a "
            "difference in the global signal or a small one in bad frames did not count."
        )
        yield (
            "Without such an artefact, we called a finding beyond surrogates if the scans minus "
            f"their surrogates showed it too (q < {SIGNIFICANT}, and at least a tenth of the "
            "effect), and overshot by surrogates if they showed its opposite. Any other finding "
            "was reproduced by surrogates if the 95% confidence interval of the share that they "
            "gave lay above one half, and otherwise a possible artefact or undecided."
        )
