"""Small pieces of wording."""

from collections.abc import Sequence


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Players who share a name get their seat's number too."""
    return tuple(name + f" #{seat}" * (names.count(name) > 1) for seat, name in enumerate(names))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def listed(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def points(value: float) -> str:
    """A score without needless decimals."""
    return f"{value + 0.0:.3f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    return "+" * (value >= 0) + points(value)
