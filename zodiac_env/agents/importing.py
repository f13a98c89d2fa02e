"""Finds what `module:name` or `file.py:name` refers to."""

import contextlib
import functools
import importlib
import inspect
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cloudpickle

from zodiac_env.agents.blame import described
from zodiac_env.support.checks import unknown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path
from zodiac_env.support.identity import OPAQUE, Identity, digest
from zodiac_env.support.pickling import Pickled

DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
REFERENCE = re.compile(rf"(?:(?P<file>.+\.py)|(?P<module>{DOTTED})):(?P<name>{DOTTED})")


def _module(reference: str) -> Any:
    place = reference.rpartition(":")[0]
    file = real_path(place) if place.endswith(".py") else None
    if file and not file.is_file():
        raise OptionError(f"cannot load agent {reference}: there is no file {place}")
    # Last, so that a stray file never hides an installed package. Workers inherit the path.
    if (folder := str(file.parent if file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(file.stem if file else place)
    except (Exception, SystemExit) as error:
        raise OptionError(f"cannot load agent {reference}{described(error)}") from error
    if file and Path(getattr(module, "__file__", None) or "").resolve() != file:
        raise OptionError(f"cannot load agent {reference}: another module is called {file.stem}")
    return module


def find(reference: str) -> Any:
    found = _module(reference)
    for name in reference.rpartition(":")[2].split("."):
        if not hasattr(found, name):
            public = [other for other in dir(found) if not other.startswith("_")]
            raise OptionError(f"cannot load agent {reference}: {unknown('name', name, public)}")
        found = getattr(found, name)
    return found


def identity_of_code(code: Any) -> Identity:
    """A plain function is known by its name and its file's text. An object may hold anything."""
    function = inspect.unwrap(code)
    with contextlib.suppress(OSError, TypeError):
        if inspect.isfunction(function) and function.__qualname__.isidentifier():
            source = Path(inspect.getfile(function)).read_bytes()
            return [digest([source, function.__name__.encode()]), OPAQUE]
    return [OPAQUE]


class ImportedFunction(Pickled):
    """Pickles as its reference, and with its code for a machine that lacks the module."""

    def __init__(self, reference: str, function: Callable[..., Any]) -> None:
        self.reference, self.__wrapped__ = reference, function  # where `inspect.signature` looks

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*arguments, **keywords)

    def __deepcopy__(self, memo: dict[int, Any]) -> "ImportedFunction":
        return self

    def _data(self) -> dict[str, Any]:
        return {"reference": self.reference, "code": self._code}

    def _restore(self, data: dict[str, Any]) -> None:
        self.reference = data["reference"]
        try:
            self.__wrapped__ = find(self.reference)
        except OptionError:
            if data["code"] is None:
                raise
            self.__wrapped__ = pickle.loads(data["code"])

    @functools.cached_property
    def _code(self) -> bytes | None:
        """None if the function uses something that cannot travel, such as an open file."""
        module = inspect.getmodule(self.__wrapped__)
        with contextlib.suppress(Exception), contextlib.ExitStack() as stack:
            if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
            return cloudpickle.dumps(self.__wrapped__)
        return None
