"""Which sign is best: one agent plays every sign against every other."""

from collections.abc import Sequence
from typing import Any

from zodiac_env.core.chance import MAX_SEED, mix, root_key
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.entrants import enter, settings_of, work_for
from zodiac_env.evaluation.matchups import Balance, Table, duels_of
from zodiac_env.evaluation.playing import Fixture, checked_opening, checked_seed
from zodiac_env.evaluation.scheduling import Rows, play_matches
from zodiac_env.registry import DEFAULT_GAME, game_class, make_game
from zodiac_env.support.checks import count, items, one_of
from zodiac_env.support.errors import OptionError

MAX_GAMES = 100_000  # for each matchup


def balance(
    game: str = DEFAULT_GAME,
    agent: Any = "search:2",
    games: int = 100,
    seed: int | None = 0,
    *,
    presets: Sequence[str] | None = None,
    opening: int | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Balance:
    """One agent plays every sign against every other, in pairs with the signs' seats swapped.

    `games` is for each matchup. `presets` names suggested matchups, or "all", to play only those.
    The rest is as in `evaluate`.
    """
    if chosen := {"signs", "players"} & set(options):
        raise OptionError(f"balance sets {' and '.join(sorted(chosen))} itself")
    starts, seed = -(-count("games", games, 1, MAX_GAMES) // 2), checked_seed(seed)
    duel = make_game(game, {**options, "players": 2}, "games", *balance.__kwdefaults__ or ())
    named = _presets(game, presets)
    (entrant,) = enter(duel, [(None, agent)], twins=False)
    work = work_for([entrant], executor, workers, address, progress)
    opening = checked_opening(duel, opening)

    tables = [] if presets else duels_of(duel)
    for table in named.values():
        if table not in tables and table[::-1] not in tables:
            tables.append(table)
    if missing := [s for s in SIGNS if s not in entrant.signs and any(s in t for t in tables)]:
        raise OptionError(f"{entrant.name} was not made to play {', '.join(missing)}")

    fixtures = []
    for index, table in enumerate(tables):
        made = make_game(game, duel.options | {"players": len(table), "signs": table})
        own_seed, player = int(mix(root_key(seed), index)) & MAX_SEED, entrant.agent
        fixtures.append(Fixture(made, player, player, table[::2], 2 * starts, opening, own_seed))

    def report(rows: Rows, partial: bool) -> Balance:
        for index, own in enumerate(rows):
            own["pair"] += index * starts
        reached = min(len(own) for own in rows if len(own))
        played = {t: own[:reached] for t, own in zip(tables, rows, strict=True) if len(own)}
        names = named if len(played) == len(tables) else {"-".join(t): t for t in played}
        return Balance(
            duel, entrant.name, seed, opening, names, played, partial, settings_of([entrant], duel)
        )

    return play_matches(fixtures, work, report)


def _presets(game: str, names: Sequence[str] | None) -> dict[str, Table]:
    known = dict(game_class(game).matchups)
    if not names:
        return known
    if not known:
        raise OptionError(f"{game} has no presets")
    listed = [names] if isinstance(names, str) else items("presets", names)
    chosen = [one_of("preset", name, ["all", *known]) for name in listed]
    return known if "all" in chosen else {name: known[name] for name in chosen}
