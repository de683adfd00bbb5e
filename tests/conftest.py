import os
from pathlib import Path

# Tests run side by side, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

#: Tests compare with values for exactly these files, so the benchmarks' folder alone will not do.
NEEDED = (
    "abide", "abide53", "atlases", "cifti", "expected/gift_taper.npz", "giga_connectome",
    "halfpipe", "images", "layouts", "movie", "multitask", "music", "propofol", "psilocybin",
    "retest", "../stored",
)  # fmt: skip


@pytest.fixture(scope="session")
def data():
    """The folder of real scans and expected values, read in place."""
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("DYNCONN_DATA", default))
    if missing := [name for name in NEEDED if not (folder / name).exists()]:
        pytest.skip(f"{folder} lacks {', '.join(missing)}; DYNCONN_DATA must name the tests' data")
    return folder
