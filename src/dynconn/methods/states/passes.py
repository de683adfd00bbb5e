"""The steps by which a large cohort shares the template's passes among jobs. They need no NumPy.

Each pass is summed in parts, and one job then adds the parts up and prepares the next pass.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial

from dynconn.core.steps import SELECTION, JobSize, Outline, Step
from dynconn.methods.states.settings import StatesSettings
from dynconn.plugin import deferred_imports

with deferred_imports():
    from dynconn.methods.states.fitting import add_parts, sum_part

#: Real cohorts settle in about this many. Any further passes are made by the fit itself.
PASSES = 6
#: A part's sum takes a few MB, so the parts are fewer than the batches of scans.
FEWEST_PARTS, SCANS_IN_PART = 32, 390


def parts_of(run: Outline) -> list[str]:
    """The last digits of the template depend on the split, so only the cohort's size sets it."""
    count = max(FEWEST_PARTS, 2 ** int(math.log2(run.scan_count / SCANS_IN_PART)))
    return [f"{part}of{count}" for part in range(1, count + 1)]


def search_after(number: int) -> str:
    return f"work/states/search_{number}/search.zip"


LAST_SEARCH = search_after(PASSES)


def pass_steps(memory: Callable[[JobSize], float]) -> Iterator[Step]:
    for number in range(1, PASSES + 1):
        before = (SELECTION, search_after(number - 1)) if number > 1 else (SELECTION,)
        sums = f"work/states/pass_{number}/{{batch}}.zip"
        yield Step(
            name=f"sum_template_pass_{number}",
            about="Make one part of a pass over a large cohort, for the template.",
            run=partial(sum_part, number),
            reads=(*before, "work/series/{batch}.zip"),
            writes=(sums,),
            when=_is_shared,
            batches=parts_of,
            memory=memory,
            minutes=lambda size: 10 + 0.2 * size.input_mb / FEWEST_PARTS,
        )
        yield Step(
            name=f"end_template_pass_{number}",
            about="Add up the parts of that pass, and prepare the next.",
            run=partial(add_parts, number),
            reads=(*before, sums),
            writes=(search_after(number),),
            when=_is_shared,
            memory=memory,
        )


def _is_shared(run: Outline) -> bool:
    own = run.settings.of(StatesSettings)
    is_given = own.template or run.settings.discovery
    return run.scan_count >= own.parallel_from_scans and not is_given
