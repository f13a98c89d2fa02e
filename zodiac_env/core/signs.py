"""The twelve signs, numbered in zodiac order."""

from zodiac_env.support.checks import items, one_of

SIGNS = (
    "aries", "taurus", "gemini", "cancer", "leo", "virgo",
    "libra", "scorpio", "sagittarius", "capricorn", "aquarius", "pisces",
)  # fmt: skip
NO_SIGN = -1


def sign_name(name: object) -> str:
    return one_of("sign", name, SIGNS)


def sign_names(what: str, names: object) -> tuple[str, ...]:
    return tuple(sign_name(name) for name in items(what, names))
