"""Which scans share a job."""

import math
from collections.abc import Iterable
from typing import Literal

from dynconn.core.storage.names import HASH_BITS, hash_of

#: So that the largest cohorts can use a few hundred cores.
MOST_IN_BATCH = 250


def assign_batches(names: Iterable[str], per_job: int | Literal["auto"]) -> dict[str, list[str]]:
    """Split scans by the leading bits of a hash of their names.

    A scan keeps its batch when others are added, and the batches, read in turn, give the scans in
    one order whatever their number. Sums over the cohort therefore never depend on the batching.
    """
    ordered = sorted((hash_of(name), name) for name in names)
    if per_job == 1:
        return {f"{code:016x}": [name] for code, name in ordered}
    # The square root gives a small cohort enough jobs for the cores, and a large one not too many.
    automatic = max(math.sqrt(len(ordered)) / 4, len(ordered) / MOST_IN_BATCH, 2)
    wanted = automatic if per_job == "auto" else len(ordered) / per_job
    bits = math.ceil(math.log2(max(wanted, 1)))
    batches: dict[str, list[str]] = {}
    for code, name in ordered:
        batches.setdefault(f"{(code >> (HASH_BITS - bits)) + 1}of{2**bits}", []).append(name)
    return batches
