"""Any game that lists its `draws`, as an OpenSpiel game."""

import functools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from zodiac_env import rendering
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Draws, Game
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.registry import GAMES, game_class, make_game
from zodiac_env.rendering.scene import NOBODY
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import IllegalActionError, ParseError, import_extra
from zodiac_env.support.pickling import Pickled

pyspiel: Any = import_extra("pyspiel", "openspiel")

LEFT_OUT = ("reward",)  # OpenSpiel's searches need rewards at the end alone
DRAWN = -1  # for "random", since a parameter has one type
CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
PRIVATE = pyspiel.PrivateInfoType
# OpenSpiel splits a game's text at these. JSON has ";" between its items, and escapes in strings.
ESCAPES = {ord(mark): f"\\u{ord(mark):04x}" for mark in ",=()"}


def register_all() -> None:
    for name in GAMES:
        if (game := game_class(name)()).draws():
            make: Any = functools.partial(SpielGame, name)
            make.itself = make  # OpenSpiel drops it after Python has ended, too late to free it
            pyspiel.register_game(_game_type(game), make)


def _game_type(game: Game) -> Any:
    kinds = pyspiel.GameType
    hidden = game.hides_information
    return kinds(
        short_name=f"zodiac_{game.name}",
        long_name=game.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=getattr(kinds.Information, f"{'IM' * hidden}PERFECT_INFORMATION"),
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=max(game.player_counts),
        min_num_players=min(game.player_counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_parameters(game),
    )


def _parameters(game: Game) -> dict[str, Any]:
    def written(key: str, value: Any) -> Any:
        if key == "signs" or value is None:
            return "+".join(value or ())
        if isinstance(value, dict | list):
            return json.dumps(value, separators=(";", ":")).translate(ESCAPES)
        return DRAWN if value == "random" else value

    return {key: written(key, value) for key, value in game.options.items() if key not in LEFT_OUT}


def _options(parameters: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """OpenSpiel fills in every parameter, but one at its default may follow from another."""

    def read(key: str, value: Any) -> Any:
        if key == "signs":
            return value.replace("+", " ").replace(",", " ").split()
        if isinstance(value, str) and value.startswith(("{", "[")):
            try:
                return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|;', lambda m: m[1] or ",", value))
            except json.JSONDecodeError as error:
                raise ParseError(f"{key} is not JSON ({error}): {shown(value)}") from None
        return "random" if value == DRAWN else value

    return {k: read(k, v) for k, v in parameters.items() if v not in ("", defaults[k])}


class SpielGame(Pickled, pyspiel.Game):
    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        usual = game_class(name)()
        game = make_game(name, _options(parameters, usual.options))
        self.batch = Batch.create(game, 1, 0)  # which every state works in
        self.start, self.constants = self.batch.raw.tobytes(), constants(game.setup)
        self.draws: Draws = game.draws()  # type: ignore[assignment]
        info = pyspiel.GameInfo(
            num_distinct_actions=game.actions,
            max_chance_outcomes=self.draws.most_outcomes,
            num_players=game.players,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=min(self.draws.most_actions, 2**30),
        )
        super().__init__(_game_type(usual), info, _parameters(game))

    def _data(self) -> dict[str, Any]:
        return {"name": self.batch.game.name, "parameters": self.get_parameters()}

    def _restore(self, data: dict[str, Any]) -> None:
        SpielGame.__init__(self, **data)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return self.draws.most_draws

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "Observer":
        return Observer(self.batch.game, kind)


class SpielState(Pickled, pyspiel.State):
    """`batch()` gives the position as a batch of one, which this package's agents take."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._recalled = ("",) * game.num_players()  # by seat, up to this round's start
        self._start_round(game, game.start)

    def _data(self) -> dict[str, Any]:
        return {"game": self.get_game(), "history": self.history()}

    def _restore(self, data: dict[str, Any]) -> None:
        SpielState.__init__(self, data["game"])
        for action in data["history"]:
            self.apply_action(action)

    def _start_round(self, game: SpielGame, row: bytes) -> None:
        self._row, self._player, self._drawn, self._played = row, CHANCE, b"", ""
        self._draws = game.draws.count(self._loaded().raw[0])

    def _loaded(self) -> Batch:
        batch = self.get_game().batch
        batch.raw.data.cast("B")[:] = self._row
        return batch

    def batch(self) -> Batch:
        return self._loaded().take(0)

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        weights = self.get_game().draws.weights(self._loaded().raw[0], list(self._drawn))
        return [(outcome, w / sum(weights)) for outcome, w in enumerate(weights) if w]

    def _legal_actions(self, player: int) -> list[int]:
        return self._loaded().action_mask()[0].nonzero()[0].tolist()

    def _action_to_string(self, player: int, action: int) -> str:
        batch = self._loaded()
        if player == CHANCE:
            return self.get_game().draws.to_string(batch.raw[0], list(self._drawn), action)
        return batch.action_to_string(action)

    def _apply_action(self, action: int) -> None:
        if self._player == CHANCE:
            if action not in (possible := dict(self.chance_outcomes())):
                raise IllegalActionError(f"chance cannot draw {action} here, only {[*possible]}")
            self._drawn += bytes([action])
            return self._begin() if len(self._drawn) == self._draws else None
        if self._player == TERMINAL:
            raise IllegalActionError("the game is over")
        batch = self._loaded()
        round_before = batch.raw["round"][0]
        batch.step(np.array([action]))
        self._played += f" {self._player}:{action}"
        self._take(batch)
        if batch.raw["round"][0] != round_before and not self.is_terminal():
            self._recalled = tuple(recalled + self._played for recalled in self._recalled)
            self._start_round(self.get_game(), self._row)
        return None

    def _begin(self) -> None:
        game, batch = self.get_game(), self._loaded()
        game.draws.arrange(batch.raw[0], list(self._drawn))
        batch.game.rules.begin(Columns(batch.raw), game.constants)
        self._take(batch)
        seen = (batch.observe(seat).tobytes().hex() for seat in range(batch.players))
        if not batch.game.hides_information:  # where a seat's view leaves out what changes nothing
            seen = (batch.position() for _ in range(batch.players))
        self._recalled = tuple(f"{a}\n{b}" for a, b in zip(self._recalled, seen, strict=True))

    def _take(self, batch: Batch) -> None:
        self._row = batch.raw.tobytes()
        self._player = TERMINAL if batch.live.done[0] else int(batch.live.seat[0])

    def returns(self) -> list[float]:
        if not self.is_terminal():
            return [0.0] * len(self._recalled)
        shares = self._loaded().outcomes[0].tolist()  # in float32, whose thirds do not add up
        return [float(Fraction(share).limit_denominator(100)) for share in shares]

    def recalled(self, seat: int) -> str:
        """Its view at each round's start, every `seat:action` since, and its view now."""
        now = "" if self._player == CHANCE else self._loaded().observe(seat).tobytes().hex()
        return f"seat {seat}{self._recalled[seat]}{self._played}\n{now}"

    def resample_from_infostate(self, seat: int, uniform: Callable[[], float]) -> "SpielState":
        """Another history of this round that the seat cannot tell from this one."""
        game, history, drawn = self.get_game(), self.history(), list(self._drawn)
        if self._player == CHANCE:  # nobody has yet seen any of these
            return self._replayed(history[: len(history) - len(drawn)], len(drawn), uniform)
        batch, after = self._loaded(), len(history) - self._played.count(":")
        sampled = batch.determinize(seat, int(uniform() * 2**53)).raw[0]
        history[after - len(drawn) : after] = game.draws.leading_to(drawn, batch.raw[0], sampled)
        return self._replayed(history, 0, uniform)

    def _replayed(self, history: list[int], draws: int, uniform: Callable[[], float]) -> Any:
        state = self.get_game().new_initial_state()
        for action in history:
            state.apply_action(action)
        for _ in range(draws):
            state.apply_action(pyspiel.sample_action(state.chance_outcomes(), uniform())[0])
        return state

    def __str__(self) -> str:
        if self._player == CHANCE:
            return f"drawing: {' '.join(map(str, self._drawn))}"
        return self._loaded().position()


class Observer:
    """An observation is the Gymnasium env's, with zeros for what its kind leaves out.

    Without private information it is seat 0's, and with everyone's it is each seat's in turn.
    """

    def __init__(self, game: Game, kind: Any) -> None:
        self._game, self._recalls = game, getattr(kind, "perfect_recall", False)
        self._public = getattr(kind, "public_info", True)
        self._private = getattr(kind, "private_info", PRIVATE.SINGLE_PLAYER)
        self._shown = np.full(game.observation.size, self._public)
        for part in game.private_parts:
            self._shown[game.observation.slices[part]] = self._private != PRIVATE.NONE
        size = len(self._seats(0)) * game.observation.size
        self.tensor = None if self._recalls else np.zeros(size, np.float32)
        self.dict = {} if self._recalls else {"observation": self.tensor}

    def _seats(self, seat: int) -> Sequence[int]:
        if self._private == PRIVATE.ALL_PLAYERS:
            return range(self._game.players)
        return [0 if self._private == PRIVATE.NONE else seat]

    def _views(self, state: SpielState, seat: int) -> np.ndarray:
        batch = state.batch()
        return np.concatenate([batch.observe(each) for each in self._seats(seat)])

    def _as_text(self, state: SpielState, seat: int) -> str:
        if state.is_chance_node():
            return "drawing"
        return self._views(state, seat)[:, self._shown].tobytes().hex()

    def set_from(self, state: SpielState, seat: int) -> None:
        if self.tensor is not None:
            seen = self._game.observation.floats(self._views(state, seat)) * self._shown
            self.tensor[:] = 0 if state.is_chance_node() else seen.ravel()

    def string_from(self, state: SpielState, seat: int) -> str:
        if self._recalls:
            return self._recalled(state, seat)
        if state.is_chance_node() or not self._public:
            return self._as_text(state, seat)
        viewer = {PRIVATE.NONE: NOBODY, PRIVATE.ALL_PLAYERS: None}.get(self._private, seat)
        return rendering.text(rendering.scene_of(state.batch(), seat=viewer))

    def _recalled(self, state: SpielState, seat: int) -> str:
        if self._shown.all():
            return "\n".join(state.recalled(each) for each in self._seats(seat))
        earlier, lines = state.get_game().new_initial_state(), []
        for action in state.history():
            if not earlier.is_chance_node():
                lines.append(self._as_text(earlier, seat) + f" {action}" * self._public)
            earlier.apply_action(action)
        return "\n".join([*lines, self._as_text(state, seat)])
