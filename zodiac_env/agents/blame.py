"""Says whose code failed and where, so that a user's error is never taken for one of ours."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path

from zodiac_env.support.errors import ZodiacError

PACKAGE = str(Path(__file__).parent.parent)
BLAME = "zodiac_blame"  # the attribute of an exception that holds its one line


@contextlib.contextmanager
def users_code(name: str) -> Iterator[None]:
    """An exception keeps its type and gains a note. `sys.exit` becomes an error."""
    try:
        yield
    except SystemExit as error:
        raise ZodiacError(f"{name} failed{described(error)}") from error
    except Exception as error:
        if not hasattr(error, BLAME):
            setattr(error, BLAME, f"{name} failed{described(error)}")
            error.add_note(f"Raised by {name}.")
        raise


def described(error: BaseException) -> str:
    """Its last line in the first file that is neither ours nor Python's own, and what it says."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((PACKAGE, str(Path(traceback.__file__).parent), "<frozen"))
        and "site-packages" not in frame.filename
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" at {own[-1].filename}, line {own[-1].lineno}" if own else ""
    if isinstance(error, SystemExit):
        return f"{place}: it called sys.exit({error.code!r})"
    return f"{place}: {type(error).__name__}: {error}".removesuffix(": ")
