"""Which sign is best: one agent plays every sign against every other, under one or more rules."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np

from zodiac_env.core.chance import MAX_SEED, mix, root_key
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.core.starts import Starts, read_starts
from zodiac_env.evaluation.entrants import enter, settings_of, work_for
from zodiac_env.evaluation.matchups import Balance, Table, duels_of
from zodiac_env.evaluation.playing import Fixture, checked_games, checked_opening, checked_seed
from zodiac_env.evaluation.report import written_option
from zodiac_env.evaluation.scheduling import Rows, play_matches
from zodiac_env.evaluation.variation import Variation
from zodiac_env.registry import DEFAULT_GAME, game_class, make_game
from zodiac_env.support.checks import items, one_of, shown, whole_number
from zodiac_env.support.errors import OptionError

GAMES, MAX_GAMES = 100, 100_000  # for each matchup
MAX_RULES = 64

Varied = Mapping[str, Sequence[Any]]


@overload
def balance(*given: Any, vary: Varied, **keywords: Any) -> Variation: ...
@overload
def balance(*given: Any, vary: None = None, **keywords: Any) -> Balance: ...
def balance(  # type: ignore[misc]
    game: str = DEFAULT_GAME,
    agent: Any = "search:2",
    games: int | None = None,
    seed: int | None = 0,
    *,
    vary: Varied | None = None,
    presets: Sequence[str] | None = None,
    starts: Starts | None = None,
    opening: int | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Balance | Variation:
    """One agent plays every sign against every other, in pairs with the signs' seats swapped.

    Args:
        games: For each matchup. By default 100, or each of `starts` once from both sides.
        vary: Values by option. Each combination is played on the same starts, and the result is a
            `Variation`, with the changes from the first. Otherwise it is a `Balance`.
        presets: Suggested matchups, or "all", to play only those.
        starts: Positions, or a file of them, which every matchup plays with its own signs.

    The rest is as in `evaluate`.
    """
    sets, seed = _sets_of_rules(game, options, vary), checked_seed(seed)
    if chosen := {"signs", "players"} & {*options, *sets[0]}:
        raise OptionError(f"balance sets {' and '.join(sorted(chosen))} itself")
    keywords = "games", *(balance.__kwdefaults__ or ())
    duels = [make_game(game, options | rules | {"players": 2}, *keywords) for rules in sets]
    starts = list(starts) if isinstance(starts, Iterator) else starts  # each set reads them
    states = [read_starts(duel, starts) for duel in duels]
    pairs = -(-checked_games(games, GAMES, MAX_GAMES, duels[0], states[0]) // 2)
    named = _presets(game, presets, teams=starts is None)
    (entrant,) = enter(duels[0], [(None, agent)], twins=False)
    work = work_for([entrant], executor, workers, address, progress)
    opening = checked_opening(duels[0], opening, states[0])

    tables = [_tables(duel, named.values(), bool(presets)) for duel in duels]
    if missing := [s for s in SIGNS if s not in entrant.signs and any(s in t for t in tables[0])]:
        raise OptionError(f"{entrant.name} was not made to play {', '.join(missing)}")
    numbers: dict[Table, int] = {}  # a matchup's starts follow from its number, under any rules
    for number, table in enumerate(_tables_once(itertools.chain(*tables))):
        numbers[table] = numbers[table[::-1]] = number

    plan = [(at, table) for at, own in enumerate(tables) for table in own]
    plan.sort(key=lambda entry: numbers[entry[1]])  # so that a stopped run has every set's
    fixtures = []
    for at, table in plan:
        seated = duels[at].reseated([seat % 2 for seat in range(len(table))])
        made, player = make_game(game, seated.options | {"signs": table}), entrant.agent
        own_seed = int(mix(root_key(seed), numbers[table])) & MAX_SEED
        fixture = Fixture(made, player, player, table[::2], 2 * pairs, opening, own_seed)
        fixtures.append(fixture._replace(starts=states[at]))

    def report(rows: Rows, partial: bool) -> Balance | Variation:
        reached = min(len(own) for own in rows if len(own))
        played: list[dict[Table, np.ndarray]] = [{} for _ in sets]
        for (at, table), own in zip(plan, rows, strict=True):
            own["pair"] += numbers[table] * pairs
            played[at] |= {table: own[:reached]} if len(own) else {}
        settings, balances = settings_of([entrant], duels[0]), []
        given = 0 if states[0] is None else len(states[0])
        for duel, wanted, done in zip(duels, tables, played, strict=True):
            names = named if len(done) == len(wanted) else {"-".join(t): t for t in done}
            balances.append(
                Balance(duel, entrant.name, seed, opening, names, done, partial, settings, given)
            )
        if not vary:
            return balances[0]
        labels = [", ".join(itertools.starmap(written_option, rules.items())) for rules in sets]
        if len(set(labels)) < len(labels):  # as long values are, being cut short
            labels = [f"{label} ({number})" for number, label in enumerate(labels, 1)]
        return Variation(duels[0], seed, labels, balances, partial, settings)

    def enough(lengths: Iterable[int]) -> bool:
        begun = [set[int]() for _ in sets]
        for at, table in itertools.compress(plan, lengths):
            begun[at].add(numbers[table])
        return bool(set.intersection(*begun))

    return play_matches(fixtures, work, report, enough)


def _sets_of_rules(game: str, options: dict[str, Any], vary: Varied | None) -> list[dict[str, Any]]:
    """Every combination of the varied values. A lone value of a handicap is for both sides."""
    if vary is not None and not isinstance(vary, Mapping):
        raise OptionError(f"vary takes a dict of values by option, not {shown(vary)}")
    grid = {}
    for key, given in (vary or {}).items():
        if key in options:
            raise OptionError(f"{key} is both set and varied")
        if len(values := items(f"the values of {key}", given)) < 2:
            raise OptionError(
                f"to vary {key}, give two or more values: first the one to compare with"
            )
        if key in game_class(game).handicap_options:
            values = [[value] * 2 if isinstance(value, int) else value for value in values]
        grid[key] = values
    whole_number("the number of sets of rules", math.prod(map(len, grid.values())), 1, MAX_RULES)
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def _tables(duel: Game, presets: Iterable[Table], only_presets: bool) -> list[Table]:
    """With a handicap, a matchup and its reverse are two."""
    tables = [*([] if only_presets else duels_of(duel)), *presets]
    return list(dict.fromkeys(tables)) if duel.is_uneven else _tables_once(tables)


def _tables_once(tables: Iterable[Table]) -> list[Table]:
    first_seen: dict[Table, Table] = {}
    for table in tables:
        first_seen.setdefault(min(table, table[::-1]), table)
    return list(first_seen.values())


def _presets(game: str, names: Sequence[str] | None, teams: bool) -> dict[str, Table]:
    known = {name: t for name, t in game_class(game).matchups.items() if teams or len(t) == 2}
    if not names:
        return known
    if not known:
        raise OptionError(f"{game} has no presets")
    listed = [names] if isinstance(names, str) else items("presets", names)
    chosen = [one_of("preset", name, ["all", *known]) for name in listed]
    return known if "all" in chosen else {name: known[name] for name in chosen}
