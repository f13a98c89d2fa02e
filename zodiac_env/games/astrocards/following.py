"""Following editions: other variable constellations and other objects, drawn from a seed."""

import hashlib

from zodiac_env.core.chance import MAX_SEED
from zodiac_env.games.astrocards.edition import Edition, load_edition
from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.games.astrocards.edition.catalogue import (
    SkyObject,
    catalogue,
    choose,
    natural_group,
)
from zodiac_env.games.astrocards.edition.sky import constellation_name
from zodiac_env.games.astrocards.edition.validity import OPHIUCHUS, PERMANENT, SET_SIZE, object_key
from zodiac_env.support.checks import flag, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike

__all__ = ["following_edition"]

LUCK = 40  # in fame: enough to vary the objects, too little to pass over the best for the obscure


def following_edition(
    seed: int,
    previous: PathLike | Edition | None = None,
    *,
    max_changes: int = SET_SIZE,
    keep_constellations: bool = False,
    name: str | None = None,
) -> Edition:
    """The edition after `previous`, by default the standard one.

    Every variable constellation gives way to another of its group, unless `keep_constellations`.
    A set that stays gets `max_changes` new objects, and its other cards keep their ids.
    """
    seed = whole_number("seed", seed, 0, MAX_SEED)
    changes = whole_number("max_changes", max_changes, 0, SET_SIZE)
    keep_all = flag("keep_constellations", keep_constellations)
    edition = load_edition(previous)
    shown_before = {object_key(card.catalogue_id) for card in edition.cards}
    newcomers = sorted(set(catalogue()) - set(edition.sets), key=lambda short: _draw(seed, short))

    cards: list[Card] = []
    for short, old_set in edition.sets.items():
        group = old_set[0].group
        if keep_all or short in PERMANENT or short == OPHIUCHUS:
            kept = sorted(old_set, key=lambda card: _draw(seed, card.id))[changes:]
        else:
            short, kept = _take_newcomer(newcomers, group), []
        cards += _filled_set(seed, short, group, kept, shown_before)
    title = f"following {seed}" if name is None else name
    return Edition(title, tuple(cards)).with_pictures_of(edition)


def _take_newcomer(newcomers: list[str], group: str) -> str:
    # Every group has at least twice as many candidates as variable sets.
    short = next(it for it in newcomers if natural_group(it) == group and it != OPHIUCHUS)
    newcomers.remove(short)
    return short


def _filled_set(
    seed: int, short: str, group: str, kept: list[Card], shown_before: set[str]
) -> list[Card]:
    def luck(it: SkyObject) -> int:
        return _draw(seed, it.catalogue_id) % LUCK

    kept_names = {card.name.lower() for card in kept}
    fresh = [
        it
        for it in catalogue().get(short, ())
        if object_key(it.catalogue_id) not in shown_before and it.name.lower() not in kept_names
    ]
    free = [n for n in range(1, SET_SIZE + 1) if all(card.id != f"{short}{n}" for card in kept)]
    if len(fresh) < len(free):
        raise OptionError(
            f"the catalogue has too few other objects in {constellation_name(short)}: "
            "let the variable constellations change"
        )
    chosen = choose(fresh, len(free), [card.corner for card in kept], luck)
    return kept + [it.card(number, group) for number, it in zip(free, chosen, strict=True)]


def _draw(seed: int, label: str) -> int:
    """A hash in place of a generator, so that no Python or NumPy version changes the result."""
    return int.from_bytes(hashlib.sha256(f"{seed} {label}".encode()).digest()[:8], "big")
