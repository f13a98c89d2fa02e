"""Lets plain `pickle.load` find classes under the paths that earlier releases gave them."""

import pkgutil
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class Remains:
    """In place of a class that is gone. It keeps its attributes, for its owner's upgrade."""


class MovedNames:
    """For `sys.meta_path`. `moved` has each old "module:name" with today's."""

    def __init__(self, moved: Mapping[str, str]) -> None:
        self._moved = moved
        self._modules = {path.partition(":")[0] for path in moved}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        found = PathFinder.find_spec(name, path)
        spec: Any = found or ModuleSpec(name, None)
        spec.loader = _Loader(spec.loader, self._moved)
        return spec


class _Loader:
    """Runs today's module, if there still is one, and has it answer to the old names too."""

    def __init__(self, loader: Any, moved: Mapping[str, str]) -> None:
        self._loader, self._moved = loader, moved

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def old_name(name: str) -> Any:
            if (path := f"{module.__name__}:{name}") not in self._moved:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return pkgutil.resolve_name(self._moved[path])

        vars(module)["__getattr__"] = old_name
        if self._loader:
            self._loader.exec_module(module)
