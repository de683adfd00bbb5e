"""The warning about a state that gathers at the scans' start or end."""

from collections.abc import Iterator

from scipy.special import bdtrc

from dynconn.core.anatomy import States
from dynconn.core.blocks import Notice
from dynconn.core.formatting import listed, percent

ENDS = {"at_start": "start", "at_end": "end"}
#: The chance of a warning about any of a method's states, if none is tied to an end.
FALSE_WARNINGS = 0.01
#: A tied state takes at least this share of the scans that chance would have in other states.
LEAST_EXCESS = 0.2


def tied_states(states: States) -> Iterator[Notice]:
    """Chance is the state's share of the average scan's time."""
    if states.at_ends is None or states.shares is None:
        return
    scans, level = len(states.shares), FALSE_WARNINGS / (len(ENDS) * len(states.values))
    for at, (feature, usual) in enumerate(states.shares.mean().items()):
        held = [
            f"the {ENDS[str(end)]} of {percent(share)}"
            for end, share in states.at_ends.filter(ENDS).iloc[at].items()
            if share - usual >= LEAST_EXCESS * (1 - usual)
            and bdtrc(round(share * scans) - 1, scans, usual) < level
        ]
        if held:
            yield Notice(
                f"{states.titles[at]} was tied to the time in the scan: it held {listed(held)} of "
                f"the scans, but only {percent(usual)} of their whole time. A filter's edge or the "
                "start of scanning can give such a state.",
                qualifies=[str(feature), f"dwell_{at + 1}"],
            )
