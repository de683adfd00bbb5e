"""How inner loops are compiled. All names of Numba's that are not public stand in this module."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from llvmlite.binding import Linkage
from numba import config, njit
from numba.core import cgutils as cgutils
from numba.core.codegen import CPUCodeLibrary, get_host_cpu_features
from numba.core.registry import cpu_target

#: The instruction sets that kernels are compiled for, such as ``+avx2``.
CPU_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
#: The kernels whose machine code ``load_kernels`` has not looked for yet.
_unloaded: list[Any] = []


@cache
def _sources_of(name: str) -> frozenset[str]:
    """The digests of a module's file and of the package's files from which it imports names."""
    module = sys.modules[name]
    origins = {str(getattr(value, "__module__", "")) for value in vars(module).values()} - {name}
    imported = (_sources_of(each) for each in origins if each.startswith("dynconn."))
    own = hashlib.sha256(Path(str(module.__file__)).read_bytes()).hexdigest()
    return frozenset([own]).union(*imported)


def _compiler(*liberties: str, **options: bool) -> Callable[[Callable[..., Any]], Any]:
    # Division follows IEEE, without the check for zero that would prevent vectorising.
    compiler = partial(
        njit, error_model="numpy", fastmath=set(liberties), no_cfunc_wrapper=True, **options
    )

    def compile_on_first_use(function: Callable[..., Any]) -> Any:
        try:
            compiled = compiler(cache=True)(function)
        except RuntimeError:
            # No folder can be written to, so each process compiles for itself.
            return compiler()(function)
        # Numba would watch only the kernel's own file, and miss an edit to a kernel that it calls.
        compiled._cache._cache_file._source_stamp = sorted(_sources_of(function.__module__))
        _unloaded.append(compiled)
        return compiled

    return compile_on_first_use


def _finalize(library: Any, finalize: Any = CPUCodeLibrary._finalize_final_module) -> Any:
    """Make each kernel use its own copies of the functions that it calls.

    Numba optimises those anew for each caller, and then runs whichever copy was loaded first. The
    last digits of a sum would thus depend on which other kernels a process has used before.
    """
    functions = [each for each in library._final_module.functions if each.name.startswith("_ZN")]
    if any(each.name.startswith("_ZN7dynconn") for each in functions):
        for each in functions:
            if each.linkage == Linkage.linkonce_odr:
                each.linkage = Linkage.internal
    return finalize(library)


CPUCodeLibrary._finalize_final_module = _finalize


def load_kernels() -> None:
    """Load the compiler, and what earlier runs compiled for the kernels that are imported."""
    if _unloaded:
        cpu_target.target_context.refresh()
    while _unloaded:
        compiled = _unloaded.pop()
        stored, machine = compiled._cache, compiled.targetctx.codegen()
        for key in stored._cache_file._load_index():
            if key == stored._index_key(key[0], machine):
                compiled.compile(key[0])


kernel = _compiler("contract")
#: For loops that add up a vector, which can only be vectorised if the sum may be reordered.
summing_kernel = _compiler("contract", "reassoc", "nsz")
#: For code that creates no array. It is spared the counting of references, which is slow.
inner_kernel = _compiler("contract", _nrt=False)
inner_summing_kernel = _compiler("contract", "reassoc", "nsz", _nrt=False)
