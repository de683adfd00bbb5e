"""Imports that wait until a function is first called.

Every cluster job plans the workflow again, so a declaration must not load NumPy and its kin. With
these imports it can still name its real functions, which the type checker then sees.
"""

import builtins
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import resolve_name
from types import SimpleNamespace
from typing import Any

from dynconn.errors import InputError

#: For each declaration's package, the modules whose import it has put off.
DEFERRED_MODULES: dict[str, set[str]] = defaultdict(set)


class DeferredFunction:
    def __init__(self, module: str, name: str, declaration: dict[str, Any]) -> None:
        self.__module__, self.__name__, self._declaration = module, name, declaration
        self._function: Any = None
        DEFERRED_MODULES[declaration["__package__"]].add(module)

    def load(self) -> Any:
        if self._function is None:
            package = self._declaration["__name__"]
            if getattr(sys.modules.get(package), "__dict__", None) is not self._declaration:
                raise InputError(
                    f"The plugin {package} has been edited or replaced since `analyse` gave this "
                    "Study. Call `analyse` again."
                )
            self._function = getattr(import_source(self.__module__), self.__name__)
        return self._function

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.load()(*arguments, **options)


class DeferredModule:
    def __init__(self, module: str, declaration: dict[str, Any]) -> None:
        self._module, self._declaration = module, declaration

    def __getattr__(self, name: str) -> DeferredFunction:
        return DeferredFunction(self._module, name, self._declaration)


@contextmanager
def deferred_imports() -> Iterator[None]:
    """Within this block, ``from module import function`` imports nothing until it is called.

    After ``from . import module``, the same holds for each ``module.function`` in the declaration.
    """
    real_import, caller = builtins.__import__, sys._getframe(2).f_globals

    def deferred_import(name: str, scope: Any = None, *rest: Any, **options: Any) -> Any:
        if scope is not caller or not rest[1]:
            return real_import(name, scope, *rest, **options)
        (_, names, level), package = rest, caller["__package__"]
        module = resolve_name("." * level + name, package)
        if module == package:
            return SimpleNamespace(**{n: DeferredModule(f"{module}.{n}", caller) for n in names})
        return SimpleNamespace(**{n: DeferredFunction(module, n, caller) for n in names})

    builtins.__import__ = deferred_import  # type: ignore[assignment]
    try:
        yield
    finally:
        builtins.__import__ = real_import


def load_on_first_use(names: dict[str, Any]) -> Callable[[str], Any]:
    """A module's ``__getattr__``, which gives the real object for each of its deferred imports."""
    waiting = {n: names.pop(n) for n, own in list(names.items()) if type(own) is DeferredFunction}

    def attribute(name: str) -> Any:
        if name not in waiting:
            raise AttributeError(f"module {names['__name__']!r} has no attribute {name!r}")
        return waiting[name].load()

    return attribute


def import_declaration(package: str) -> Any:
    """A package's ``ANALYSIS``. From here on, ``from package import module`` gives the real one."""
    names = vars(import_source(package))
    for name in [name for name, own in names.items() if type(own) is DeferredModule]:
        del names[name]
    return names.get("ANALYSIS")


def import_source(module: str) -> Any:
    """Import a module. A user's own gets no bytecode file, which would hide a quick edit."""
    before = sys.dont_write_bytecode
    sys.dont_write_bytecode = before or not module.startswith("dynconn.")
    try:
        return import_module(module)
    finally:
        sys.dont_write_bytecode = before
