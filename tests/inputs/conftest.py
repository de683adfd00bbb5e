import numpy as np
import pytest
from scipy.signal import lfilter

from dynconn.cohort.inputs.finding import find_scans
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError


@pytest.fixture
def write(tmp_path):
    """Write text or bytes below the test's folder, and give the path."""

    def write(name, content=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def find():
    return lambda scans, **settings: find_scans(Settings(scans=str(scans), **settings))


@pytest.fixture(scope="session")
def problems_of(find):
    def problems_of(scans, **settings):
        with pytest.raises(InputError) as caught:
            find(scans, **settings)
        return caught.value.problems

    return problems_of


@pytest.fixture(scope="session")
def bold():
    """Demeaned frames × regions with BOLD-like smoothness, to six decimals."""

    def bold(frames=80, regions=6, seed=0):
        noise = np.random.default_rng(seed).normal(size=(frames, regions))
        smooth = lfilter([1], [1, -0.8], noise, axis=0)
        return (smooth - smooth.mean(axis=0)).round(6)

    return bold
