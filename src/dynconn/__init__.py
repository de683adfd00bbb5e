"""Dynamic brain connectivity: graph thermodynamics and overlapping states."""

from typing import TYPE_CHECKING

from dynconn.core.deferred import deferred_imports, load_on_first_use
from dynconn.running.built_in import register_built_in
from dynconn.version import __version__

# Every cluster job parses the workflow, which must not wait for NumPy.
with deferred_imports():
    from dynconn.core.study import Study, load
    from dynconn.methods.changes.points import find_changes
    from dynconn.methods.states.reconstruction import reconstruct_states
    from dynconn.methods.thermodynamics.entropy import spectral_core_entropy
    from dynconn.methods.thermodynamics.measures import compute_thermodynamics
    from dynconn.numerics.connectivity.correlation import windowed_connectivity
    from dynconn.numerics.ica.constrained import constrained_ica
    from dynconn.running.in_memory import analyse
    from dynconn.running.method_check import check_method

__all__ = [
    "Study",
    "__version__",
    "analyse",
    "check_method",
    "compute_thermodynamics",
    "constrained_ica",
    "find_changes",
    "load",
    "reconstruct_states",
    "spectral_core_entropy",
    "windowed_connectivity",
]

# Hidden from mypy, which would otherwise accept any name.
if not TYPE_CHECKING:
    __getattr__ = load_on_first_use(globals())

register_built_in()


def __dir__() -> list[str]:
    return __all__
