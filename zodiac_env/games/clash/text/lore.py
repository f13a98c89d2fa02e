"""What the sign cards say, and the matchups that the rulebook suggests."""

from typing import NamedTuple


class Lore(NamedTuple):
    element: str
    planet: str
    traits: tuple[str, str, str]
    direction: str
    action: str  # how the power is written
    power: str


LORE = {
    "aries": Lore(
        "fire", "Mars", ("honest", "impulsive", "energetic"), "courageous",
        "move SPACE",
        "Go straight to mars or chiron if no mover is there. A star there leaves the board.",
    ),
    "taurus": Lore(
        "earth", "Venus", ("affectionate", "stable", "stubborn"), "dependable",
        "pull SPACE A [B [C]]",
        "Move one space with a chain of up to three of your stars following behind.",
    ),
    "gemini": Lore(
        "air", "Mercury", ("curious", "versatile", "intellectual"), "responsive",
        "twin FROM TO",
        "Your mover is a pair of twins that can part. You place and remove beside either one.",
    ),
    "cancer": Lore(
        "water", "Moon", ("sympathetic", "tenacious", "persuasive"), "loyal",
        "move SPACE",
        "From the constellation ring, go straight to any empty space on that ring.",
    ),
    "leo": Lore(
        "fire", "Sun", ("powerful", "creative", "generous"), "exuberant",
        "spawn SPACE",
        "While a star of yours is on mercury or neptune, add stars next to that planet.",
    ),
    "virgo": Lore(
        "earth", "Mercury", ("practical", "industrious", "analytical"), "conscientious",
        "push FROM TO",
        "Send a star of yours that is next to your mover one space on.",
    ),
    "libra": Lore(
        "air", "Venus", ("active", "artistic", "diplomatic"), "charming",
        "reverse RING",
        "Spin the ring that you stand on backwards. The next player may not spin it.",
    ),
    "scorpio": Lore(
        "water", "Pluto", ("idealistic", "passionate", "unyielding"), "brave",
        "move SPACE",
        "One move may take you across two empty spaces.",
    ),
    "sagittarius": Lore(
        "fire", "Jupiter", ("optimistic", "ambitious", "humorous"), "philosophical",
        "move SPACE",
        "Go straight to moon, jupiter, sagittarius or gemini if it is empty.",
    ),
    "capricorn": Lore(
        "earth", "Saturn", ("patient", "strategic", "disciplined"), "steady",
        "swap SPACE",
        "Trade places with any star or mover next to you.",
    ),
    "aquarius": Lore(
        "air", "Uranus", ("assertive", "eccentric", "inventive"), "friendly",
        "move SPACE",
        "Travel through a connected group of your stars to any empty space that touches it.",
    ),
    "pisces": Lore(
        "water", "Neptune", ("intuitive", "musical", "adaptable"), "compassionate",
        "move SPACE",
        "Jump over a star or mover next to you, onto the empty space straight behind it.",
    ),
}  # fmt: skip

MATCHUPS_BY_KIND = {
    "compatible": "cancer-scorpio pisces-scorpio gemini-libra taurus-virgo leo-sagittarius",
    "incompatible": "aries-scorpio leo-pisces virgo-gemini capricorn-sagittarius aquarius-taurus",
    "teams": "aries+aquarius-cancer+taurus libra+gemini-virgo+capricorn "
    "leo+sagittarius-scorpio+pisces",
}
# Signs by seat, so in a team game the first and third are partners.
MATCHUPS = {
    name: sum(zip(*(side.split("+") for side in name.split("-")), strict=True), ())
    for name in " ".join(MATCHUPS_BY_KIND.values()).split()
}
