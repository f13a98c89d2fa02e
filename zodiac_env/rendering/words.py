"""Small pieces of wording."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def points(value: float) -> str:
    """A score without needless decimals."""
    return f"{value + 0.0:.3f}".rstrip("0").rstrip(".")
