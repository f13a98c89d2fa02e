"""Zodiac Clash's options, and the parts that make it a `Game`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from zodiac_env.core.game import Baseline, Game, Handicap, Power, Rules, Setting
from zodiac_env.core.signs import NO_SIGN, SIGNS, sign_names
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.games.clash.actions import ACTIONS
from zodiac_env.games.clash.baselines.search import MAX_DEPTH, appraise, best_action
from zodiac_env.games.clash.board import RING_SIZES
from zodiac_env.games.clash.draws import StartDraws
from zodiac_env.games.clash.handicaps import handicap
from zodiac_env.games.clash.observation import OBSERVATION, determinize, observe, reveal
from zodiac_env.games.clash.powers import LANDMARKS, needs_power
from zodiac_env.games.clash.rules import find_legal, next_turn, outcome, play
from zodiac_env.games.clash.start import MAX_HEAD_START, begin, draw, fit_to_powers
from zodiac_env.games.clash.state import SEATS, SETUP, STATE, SUPPLY
from zodiac_env.games.clash.text import lore, notation, position, primer, refusals
from zodiac_env.games.clash.text.spaces import RINGS, Spaces
from zodiac_env.search.uct import uct_baseline
from zodiac_env.support.checks import flag, items, one_of, whole_number
from zodiac_env.support.errors import OptionError

SETUP_OPTIONS = (
    "players", "strategic", "max_turns", "least_experienced",
    "protect_spawns", "aries_spares_protected", "supplies", "head_start",
)  # fmt: skip
MAX_SUPPLY = 20


class Clash(Game):
    name, title, version = "clash", "Zodiac Clash", 0
    actions = ACTIONS
    dtype = STATE
    observation = full_view = OBSERVATION
    rules = Rules(draw, begin, play, observe, reveal, determinize, outcome)
    baselines: ClassVar[Mapping[str, Baseline]] = {
        "greedy": Baseline(best_action, level=1, appraise=appraise),
        "search": Baseline(best_action, level=3, max_level=MAX_DEPTH, appraise=appraise),
        "mcts": uct_baseline(rules),
    }
    ladder = ("random", "greedy", "mcts:1000", "search:2", "search:3")
    start_options: ClassVar[Mapping[str, int]] = {"signs": 1, "rings": 1, "position": 0}
    needs_power = needs_power
    handicap_options = ("powers", "supplies", "head_start")
    side_options = ("supplies", "head_start")
    needs_signs = True
    hides_information = False
    goal, player_counts = primer.GOAL, (2, 4)
    settings: ClassVar = {"strategic": Setting("Strategic: each turn ends by placing a star")}
    strengths: ClassVar = {
        "Beginner": "random",
        "Easy": "greedy",
        "Medium": "search:2",
        "Hard": "search:3",
        "Champion": "champion",
    }
    powers: ClassVar = {sign: Power(card.power, card.action) for sign, card in lore.LORE.items()}
    matchups = lore.MATCHUPS
    drawing = "zodiac_env.games.clash.render"

    def __init__(
        self,
        signs: Sequence[str] | None = None,
        players: int | None = None,
        strategic: bool = False,
        max_turns: int = 200,
        least_experienced: int = 0,
        layout: Mapping[str, Sequence[str]] | None = None,
        protect_spawns: bool = False,
        aries_spares_protected: bool = False,
        mirror_matches: bool = True,
        powers: Sequence[bool] | None = None,
        supplies: Sequence[int] = (SUPPLY, SUPPLY),
        head_start: Sequence[int] = (0, 0),
        tiebreak: str | None = None,
    ) -> None:
        self.signs = None if signs is None else sign_names("signs", signs)
        self.players = _players(self.signs, players)
        self.sides = (0, 1, 0, 1)[: self.players]
        self.distinct_signs = not flag("mirror_matches", mirror_matches) or self.players == 4
        indices = [] if signs is None else self.read_signs(signs)
        self.spaces = Spaces(layout)
        powered = [True] * self.players if powers is None else _powers(powers, self.players)
        stars = _by_side("supplies", supplies, 1, MAX_SUPPLY)
        self.options = {
            "signs": self.signs and list(self.signs),
            "players": self.players,
            "strategic": flag("strategic", strategic),
            "max_turns": whole_number("max_turns", max_turns, 1, position.MAX_TURNS),
            "least_experienced": whole_number(
                "least_experienced", least_experienced, 0, self.players - 1
            ),
            "layout": self.spaces.layout if layout else None,
            "protect_spawns": flag("protect_spawns", protect_spawns),
            "aries_spares_protected": flag("aries_spares_protected", aries_spares_protected),
            "mirror_matches": bool(mirror_matches),
            "powers": None if all(powered) else powered,
            "supplies": stars,
            "head_start": _head_start(head_start, stars),
            "tiebreak": None if tiebreak is None else one_of("tiebreak", tiebreak, ["stars"]),
        }
        self.setup = np.zeros(1, SETUP)
        for key in SETUP_OPTIONS:
            self.setup[key] = self.options[key]
        self.setup["powerless"] = sum(1 << seat for seat, has in enumerate(powered) if not has)
        self.setup["tiebreak"] = tiebreak is not None
        self.setup["distinct_signs"] = self.distinct_signs
        self.setup["signs"] = indices + [NO_SIGN] * (SEATS - len(indices))
        self.setup["homes"] = [self.spaces.names.index(sign) for sign in SIGNS]
        self.setup["landmarks"] = self.spaces.boards_by_setting(LANDMARKS)

    def arrange(self, g: np.void, options: Mapping[str, Any]) -> None:
        numbers = items("rings", options["rings"])
        if len(numbers) != 3:
            raise OptionError(f"rings needs three numbers (outer, inner, sun), not {len(numbers)}")
        g["rings"] = [
            whole_number(f"the {ring} ring's number", number, 0, int(size) - 1)
            for ring, number, size in zip(RINGS, numbers, RING_SIZES, strict=True)
        ]

    def handicap(self) -> Handicap:
        return handicap(self.signs, self.options) if type(self) is Clash else super().handicap()

    def set_signs(self, state: np.ndarray, signs: np.ndarray) -> None:
        super().set_signs(state, signs)
        fit_to_powers(Columns(state), constants(self.setup))

    def read_position(self, row: np.ndarray, text: str) -> None:
        position.read_position(self.spaces, constants(self.setup), row, text)

    def write_position(self, g: np.void) -> str:
        return position.write_position(self.spaces, self.players, g)

    def action_to_string(self, g: np.void, action: int) -> str:
        return notation.action_to_string(self.spaces, g, action)

    def read_action(self, text: str) -> list[str]:
        return notation.read_action(self.spaces, text)

    def objections(self, g: np.void, words: list[str]) -> Iterator[str]:
        return refusals.Turn(self.spaces, self.setup[0], g).objections(*words)

    def clock(self, state: np.ndarray) -> np.ndarray:
        return state["taken"] - 4 * state["turns_left"].astype(np.int64)

    def draws(self) -> StartDraws:
        return StartDraws(self, self.spaces)

    def brief_rules(self) -> list[str]:
        return primer.brief_rules(self.options)

    def cautions(self, g: np.void) -> list[str]:
        return primer.cautions(self.options, g)

    def after_pass(self, g: np.void) -> np.ndarray:
        row, setup = np.array([g]), constants(self.setup)
        next_turn(Columns(row), setup)
        find_legal(Columns(row), setup)
        return row


def _powers(powers: object, players: int) -> list[bool]:
    if len(given := items("powers", powers)) != players:
        raise OptionError(f"powers needs one for each of {players} seats, not {len(given)}")
    return [flag("each of powers", one) for one in given]


def _by_side(what: str, numbers: object, low: int, high: int) -> list[int]:
    if len(given := items(what, numbers)) != 2:
        raise OptionError(f"{what} needs a number for each of the 2 sides, not {len(given)}")
    return [whole_number(f"each of {what}", one, low, high) for one in given]


def _head_start(numbers: object, supplies: list[int]) -> list[int]:
    stars = _by_side("head_start", numbers, 0, MAX_HEAD_START)
    for side, (given, supply) in enumerate(zip(stars, supplies, strict=True)):
        if given > supply:
            raise OptionError(f"head_start gives side {side} {given} stars, but it has {supply}")
    return stars


def _players(signs: tuple[str, ...] | None, players: int | None) -> int:
    if players is not None and whole_number("players", players, 2, 4) == 3:
        raise OptionError("Clash takes 2 players, or 4 in teams, not 3")
    if signs is None:
        return 2 if players is None else int(players)
    if len(signs) not in (2, 4):
        raise OptionError(f"signs needs 2 signs, or 4 for a team game, not {len(signs)}")
    return len(signs) if players is None else int(players)
