"""Astrocards's options, and the parts that make it a `Game`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from zodiac_env.core.game import Baseline, Event, Game, Rules, Setting
from zodiac_env.core.signs import NO_SIGN, sign_names
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.games.astrocards.actions import ACTIONS, SET_SIZE, SETS
from zodiac_env.games.astrocards.baselines.heuristics import greedy, heuristic
from zodiac_env.games.astrocards.baselines.search import MAX_DEALS, appraise, search, standing
from zodiac_env.games.astrocards.draws import DealDraws
from zodiac_env.games.astrocards.edition import GROUPS, Edition, load_edition
from zodiac_env.games.astrocards.features.oracle import ORACLE_FEATURES
from zodiac_env.games.astrocards.features.policy import ACTION_FEATURES
from zodiac_env.games.astrocards.features.rollout_policy import ROLLOUT_FEATURES
from zodiac_env.games.astrocards.hidden import determinize
from zodiac_env.games.astrocards.observation import FULL_VIEW, OBSERVATION, observe, reveal
from zodiac_env.games.astrocards.rules import begin_round, draw, outcome, play
from zodiac_env.games.astrocards.scoring import (
    DEFAULT_VALUES,
    Scoring,
    Values,
    read_scoring,
    read_values,
)
from zodiac_env.games.astrocards.state import (
    DECK,
    DRAWN,
    MAIN_CARDS,
    MAX_ROUNDS,
    POINT,
    SEATS,
    SETUP,
    STATE,
    VALUE_WORDS,
)
from zodiac_env.games.astrocards.text import notation, position, primer, refusals
from zodiac_env.games.astrocards.text.events import events
from zodiac_env.games.astrocards.text.hands import Cards, Hands
from zodiac_env.search.uct import uct_baseline
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike


class Astrocards(Game):
    name, title, version = "astrocards", "Astrocards", 0
    actions = ACTIONS
    dtype = STATE
    observation, full_view = OBSERVATION, FULL_VIEW
    rules = Rules(draw, begin_round, play, observe, reveal, determinize, outcome)
    baselines: ClassVar[Mapping[str, Baseline]] = {
        "greedy": Baseline(greedy, level=0),
        "heuristic": Baseline(heuristic, level=0),
        "search": Baseline(search, level=16, max_level=MAX_DEALS, appraise=appraise),
        "mcts": uct_baseline(rules._replace(outcome=standing)),
    }
    ladder = ("random", "greedy", "heuristic", "search:64")
    start_options: ClassVar = {"signs": 1, "hands": 2, "deals": 3, "position": 0}
    action_features, oracle_features = ACTION_FEATURES, ORACLE_FEATURES
    rollout_features = ROLLOUT_FEATURES
    hides_information = has_points = True
    private_parts = ("hand", "indicators")
    file_options = ("edition",)
    goal, player_counts = primer.GOAL, (2, 3, 4, 5, 6)
    settings: ClassVar = {
        "rounds": Setting("Rounds", (1, 2, 3, 4, 5)),
        "score_openings": Setting("Opening cards score"),
        "subtract_leftovers": Setting("Cards left in hand cost their points"),
        "ophiuchus": Setting("With Ophiuchus"),
    }
    strengths: ClassVar = {
        "Beginner": "random",
        "Easy": "greedy",
        "Medium": "heuristic",
        "Hard": "pretrained",
        "Champion": "champion",
    }
    drawing = "zodiac_env.games.astrocards.render"
    edition: Edition

    def __init__(
        self,
        players: int | None = None,
        rounds: int | None = None,
        clockwise: bool = True,
        values: Values | None = None,
        scoring: Scoring | None = None,
        score_openings: bool = False,
        subtract_leftovers: bool = False,
        ophiuchus: bool = False,
        reward: str = "outcome",
        signs: Sequence[str] | None = None,
        edition: Edition | PathLike | Mapping[str, str] | None = None,
        first_player: int | str = 0,
    ) -> None:
        """`players` defaults to 4 and `rounds` to 1, unless `signs` or `values` lists them."""
        self.signs = None if signs is None else sign_names("signs", signs)
        if players is None:
            players = len(self.signs) if self.signs else 4
        self.players = checks.whole_number("players", players, 2, SEATS)
        self.sides = tuple(range(self.players))

        if values is not None and scoring is not None:
            raise OptionError("give values or scoring, not both")
        agreed = None if values is None else read_values(values)
        if rounds is None:
            rounds = len(agreed) if isinstance(agreed, list) else 1
        self.rounds = checks.whole_number("rounds", rounds, 1, MAX_ROUNDS)
        if isinstance(agreed, list) and len(agreed) != self.rounds:
            raise OptionError(f"values needs one for each of {rounds} rounds, not {len(agreed)}")

        whole = _read_edition(edition)
        self.edition = whole.in_play(checks.flag("ophiuchus", ophiuchus))
        self.cards = Cards(self.edition)
        self.options = {
            "players": self.players,
            "rounds": self.rounds,
            "clockwise": checks.flag("clockwise", clockwise),
            "values": agreed,
            "scoring": None if scoring is None else read_scoring(scoring, self.edition.cards),
            "score_openings": checks.flag("score_openings", score_openings),
            "subtract_leftovers": checks.flag("subtract_leftovers", subtract_leftovers),
            "ophiuchus": bool(ophiuchus),
            "reward": checks.one_of("reward", reward, ("outcome", "score")),
            "signs": self.signs and list(self.signs),
            "edition": None
            if whole == load_edition(None)
            else {"csv": whole.without_pictures().to_csv()},
            "first_player": _first_player(first_player, self.players),
        }
        self.setup = np.zeros(1, SETUP)
        self._set_table(self.setup[0])
        self._set_values(self.setup[0])

    def card_values(self, round_index: int) -> list[float]:
        """In the order of `edition.cards`."""
        if table := self.options["scoring"]:
            return list(table.values())
        agreed = self.options["values"] or DEFAULT_VALUES
        colours = agreed[round_index] if isinstance(agreed, list) else agreed
        return [colours[card.corner] for card in self.edition.cards]

    def _set_table(self, setup: np.void) -> None:
        for key in ("players", "rounds", "score_openings", "subtract_leftovers", "ophiuchus"):
            setup[key] = self.options[key]
        setup["pay_points"] = self.options["reward"] == "score"
        first = self.options["first_player"]
        setup["first_player"] = DRAWN if first == "random" else first
        signs = [] if self.signs is None else self.read_signs(self.signs)
        setup["signs"] = signs + [NO_SIGN] * (SEATS - len(signs))
        direction = 1 if self.options["clockwise"] else -1
        seats, others = np.divmod(np.arange(SEATS * 8), 8)
        setup["order"] = (seats + direction * others) % self.players
        setup["places"] = (others - seats) * direction % self.players
        setup["groups"] = [GROUPS.index(group) for group in self.cards.groups]
        setup["group_sets"] = [(1 << np.flatnonzero(setup["groups"] == g)).sum() for g in range(4)]

    def _set_values(self, setup: np.void) -> None:
        by_round = np.array([self.card_values(index) for index in range(self.rounds)], float)
        planes = by_round.reshape(-1, SETS, SET_SIZE).transpose(0, 2, 1).reshape(-1, MAIN_CARDS)
        values = np.rint(planes * POINT)
        setup["values"][: values.size] = values.ravel()
        top = setup["top_value"] = max(1, np.abs(values).max())
        self.big_lead = 2 * top / POINT
        setup["top_value_byte"] = round(8 * math.log2(1 + top / POINT))
        observed = setup["value_bytes"].view(np.uint8).reshape(MAX_ROUNDS, 8 * VALUE_WORDS)
        observed[: self.rounds, :MAIN_CARDS] = np.rint(128 + 127 * values / top)

    def arrange(self, g: np.void, options: Mapping[str, Any]) -> list[Hands] | None:
        given = checks.items("deals", options["deals"]) if "deals" in options else None
        if given is not None and len(given) != self.rounds:
            raise OptionError(f"deals needs hands for {self.rounds} rounds, not {len(given)}")
        deals = [self.cards.read_deal(hands, self.players) for hands in given or [options["hands"]]]
        self.cards.give(g, deals[0])
        return deals if len(deals) > 1 else None

    def follow_script(self, row: np.ndarray, script: list[Hands]) -> None:
        self.cards.give(row[0], script[row[0]["round"]])
        begin_round(Columns(row), constants(self.setup))

    def read_position(self, row: np.ndarray, text: str) -> None:
        position.read_position(self.cards, constants(self.setup), row, text)

    def write_position(self, g: np.void) -> str:
        return position.write_position(self.cards, self.setup[0], g)

    def action_to_string(self, g: np.void, action: int) -> str:
        return notation.action_to_string(self.cards, g, action)

    def read_action(self, text: str) -> list[str]:
        return notation.read_action(self.cards, text)

    def objections(self, g: np.void, words: list[str]) -> Iterator[str]:
        return refusals.objections(self.cards, g, *words)

    def clock(self, state: np.ndarray) -> np.ndarray:
        return (DECK + 1) * state["round"].astype(np.int64) - state["sizes"].sum(axis=1)

    def scores(self, state: np.ndarray) -> np.ndarray:
        return state["scores"][:, : self.players] / POINT

    def draws(self) -> DealDraws:
        return DealDraws(self.cards, constants(self.setup))

    def brief_rules(self) -> list[str]:
        return primer.brief_rules(self.options)

    def events(self, before: np.void, action: int, after: np.void) -> list[Event]:
        return list(events(self.edition, constants(self.setup), before, action, after))


def _first_player(given: object, players: int) -> int | str:
    if isinstance(given, str) and given.strip().lower() == "random":
        return "random"
    return checks.whole_number('first_player, unless "random",', given, 0, players - 1)


def _read_edition(source: Any) -> Edition:
    """Records, runs and pickles hold an edition whole, as `{"csv": text}`."""
    if isinstance(source, Mapping) and isinstance(source.get("csv"), str):
        return Edition.from_csv(source["csv"])
    return load_edition(source)
