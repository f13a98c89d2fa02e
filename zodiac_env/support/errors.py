"""The package's errors. The command line prints any `ZodiacError` as one line."""

import importlib
from types import ModuleType


class ZodiacError(ValueError):
    """Bad input, with a message that names the cause."""


class IllegalActionError(ZodiacError):
    """An action that may not be played in this position."""


class ParseError(ZodiacError):
    """Text or a file that cannot be read as what it should be."""


class OptionError(ZodiacError, TypeError):
    """An unknown option or a bad value. A TypeError too, as Python's bad keywords are."""


class WorkerError(ZodiacError):
    """A task whose worker died each time that it was tried."""


class MissingExtraError(ZodiacError, ImportError):
    """A feature whose optional dependencies are not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this needs {module}: run pip install ".[{extra}]" in a clone of zodiac_env'
        ) from error
