"""The key-value pairs in BIDS file names."""

import re
from functools import lru_cache

#: A value may hold dots, as giga_connectome's scrubbing.5 does, unless the name ends with it.
ENTITY = re.compile(r"(?:^|_)([a-z]+)-([^_]+(?=_)|[^_.]+)")
SYNONYMS = {"subject": "sub", "session": "ses", "seg": "atlas", "acquisition": "acq"}
#: Entities that tell one acquisition from another; any other marks a variant of the same data.
ACQUISITION = ("sub", "ses", "task", "acq", "dir", "run", "chunk")
#: Entities that a pipeline adds, and that a run's confounds and outliers lack.
DERIVED = (
    "echo", "space", "cohort", "atlas", "seg", "res", "den", "stat", "feature", "reg", "filt",
    "desc",
)  # fmt: skip
#: Entities that may differ between scans. The user must choose only where one run has several.
RECONSTRUCTION = ("rec", "ce", "echo", "part")
#: So may the template that a table of regions came from: infants have one for each age.
TEMPLATE = ("space", "cohort")
#: Entities whose values are numbers.
INDICES = ("run", "echo", "chunk")


def parse_entities(name: str) -> dict[str, str]:
    """``sub-01_seg-AAL_timeseries.tsv`` gives sub 01 and atlas AAL."""
    return {SYNONYMS.get(key, key): value for key, value in ENTITY.findall(name)}


def acquisition_name(entities: dict[str, str]) -> str:
    """Such as ``sub-01_task-rest_run-1``."""
    return "_".join(f"{key}-{entities[key]}" for key in ACQUISITION if key in entities)


def run_prefix(name: str) -> str:
    """The start of the names of a run's own files, such as its confounds."""
    return "_".join(f"{key}-{value}" for key, value in ENTITY.findall(name) if key not in DERIVED)


@lru_cache(maxsize=256)
def compared_entities(name: str) -> dict[str, str]:
    """The entities with run-01 as run-1, since pipelines pad these numbers differently."""
    return {
        key: str(int(value)) if key in INDICES and value.isdecimal() else value
        for key, value in parse_entities(name).items()
    }


@lru_cache(maxsize=256)
def run_of(name: str) -> dict[str, str]:
    """The entities that all files of one run share, in whatever order their names have them."""
    return {key: value for key, value in compared_entities(name).items() if key not in DERIVED}
