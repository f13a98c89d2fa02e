"""What a game supplies. Batches, environments, agents and training are written against this."""

import functools
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from zodiac_env.core.features import ActionFeatures, OracleFeatures, RolloutFeatures
from zodiac_env.core.layout import Layout
from zodiac_env.core.signs import SIGNS, sign_names
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.support.checks import known_keys, printable, shown
from zodiac_env.support.errors import IllegalActionError, OptionError, ParseError
from zodiac_env.support.pickling import Pickled

NOT_ALLOWED = "the rules do not allow it"
# NaN where it is not known. A proof is 1 for a forced win and -1 for a forced loss.
APPRAISAL = np.dtype([(name, np.float64) for name in ("value", "probability", "visits", "proof")])


def state_dtype(actions: int, seats: int, *own_fields: tuple[Any, ...]) -> np.dtype:
    """One game's record: the fields that every game has, and its own."""
    fields = [
        ("chance", np.int64),  # the key that this episode's random events come from
        ("legal", np.int64, (-(-actions // 64),)),  # a bit for each action of the seat on turn
        ("rewards", np.float32, (seats,)),  # of the last step
        ("draws", np.int32),  # random actions drawn in this episode
        ("round", np.int16),  # moves on whenever chance acts after the start
        ("signs", np.int8, (seats,)),  # in zodiac order, or NO_SIGN
        ("seat", np.int8),  # on turn
        ("done", np.bool_),
        ("truncated", np.bool_),
        *own_fields,
    ]
    widest_first = sorted(fields, key=lambda field: -np.dtype(field[1]).itemsize)
    padding = -np.dtype(widest_first).itemsize % 8
    # Named, since NumPy leaves unnamed padding undefined when it copies records. Pickles hold
    # records as they are, so what a released game must remember besides goes in these zeros.
    return np.dtype([*widest_first, ("padding", np.int8, (padding or 8,))], align=True)


class Rules(NamedTuple):
    """A game's rules in the language of `core.rule`. `g` is the state."""

    draw: Callable[..., None]  # (g, setup): what chance picks for a new game, from g.chance
    begin: Callable[..., None]  # (g, setup): set the game up from what was drawn or given
    play: Callable[..., None]  # (g, setup, action): a legal action, and all that follows from it
    observe: Callable[..., None]  # (g, setup, seat, out)
    reveal: Callable[..., None]  # (g, setup, out): the full view
    determinize: Callable[..., None]  # (g, setup, seat): redraw from g.chance; only compiled
    outcome: Callable[..., Any]  # (g, setup, seat): who won a finished game, from -1 to 1


class Baseline(NamedTuple):
    """A scripted agent: `choose(g, setup, level, key, scratch)` is compiled and gives an action.

    `g` is a copy that it may change, and `scratch` is an array of spare states. A search may also
    `appraise(g, setup, level, key, scratch, out)`: fill in what it knows of each legal action in
    `out`, an (actions,) array of `APPRAISAL`.
    """

    choose: Callable[..., int]
    level: int  # when the name gives none
    max_level: int = 0  # 0 if the name takes no level
    appraise: Callable[..., None] | None = None


class Power(NamedTuple):
    text: str  # what a sign's card allows
    action: str  # how it is typed


class Handicap(NamedTuple):
    options: dict[str, Any]  # to add to the game's; none if its signs are even
    text: str  # what they do, for people


class Draws(ABC):
    """What chance does as a round starts, one small draw at a time, for those who enumerate it.

    `g` is a state at that round's start, and `drawn` has the round's outcomes so far.
    """

    most_outcomes: int  # of one draw
    most_draws: int  # in one game, as are the actions
    most_actions: int

    @abstractmethod
    def count(self, g: np.void) -> int: ...

    @abstractmethod
    def weights(self, g: np.void, drawn: Sequence[int]) -> Sequence[int]:
        """Of the next draw, by outcome."""

    @abstractmethod
    def to_string(self, g: np.void, drawn: Sequence[int], outcome: int) -> str: ...

    @abstractmethod
    def arrange(self, g: np.void, drawn: Sequence[int]) -> None:
        """Write them all into `g`, ready for `Rules.begin`."""

    def leading_to(self, drawn: Sequence[int], now: np.void, sampled: np.void) -> Sequence[int]:
        """Those after which the same actions reach `sampled`, a determinization of `now`."""
        return drawn


class Event(NamedTuple):
    """Something that followed from an action without a step of its own, in everyone's sight."""

    seat: int
    text: str  # such as "claims Taurus"
    points: float = 0


class Setting(NamedTuple):
    """An option that a start page offers."""

    label: str
    values: tuple[Any, ...] = (False, True)  # the default first


class Game(Pickled, ABC):
    """One game with its options. It holds no position: `g` is a record of `dtype`."""

    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]  # of the observation and action coding
    actions: ClassVar[int]
    dtype: ClassVar[np.dtype]
    observation: ClassVar[Layout]
    full_view: ClassVar[Layout]
    rules: ClassVar[Rules]
    baselines: ClassVar[Mapping[str, Baseline]]
    ladder: ClassVar[tuple[str, ...]]  # the standard opponents, weakest first
    start_options: ClassVar[Mapping[str, int]] = {"position": 0}  # reset's keys: depth of lists
    needs_power: ClassVar[Callable[..., Any] | None] = None  # a rule of (g, action), if it is legal
    handicap_options: ClassVar[tuple[str, ...]] = ()  # those that are a list by seat or by side
    side_options: ClassVar[tuple[str, ...]] = ()  # of those, the ones by side
    action_features: ClassVar[ActionFeatures | None] = None
    oracle_features: ClassVar[OracleFeatures | None] = None  # needs the other two kinds too
    rollout_features: ClassVar[RolloutFeatures | None] = None
    hides_information: ClassVar[bool]  # whether a seat sees less than `full_view`
    private_parts: ClassVar[tuple[str, ...]] = ()  # of `observation`: what only its seat knows
    has_points: ClassVar[bool] = False
    needs_signs: ClassVar[bool] = False  # whether a game without `signs` draws them
    file_options: ClassVar[tuple[str, ...]] = ()  # those that may name a file

    # For people who play it.
    goal: ClassVar[str] = ""
    player_counts: ClassVar[tuple[int, ...]] = (2,)
    settings: ClassVar[Mapping[str, Setting]] = {}  # by option
    strengths: ClassVar[Mapping[str, str]] = {}  # agents by what they are called, weakest first
    powers: ClassVar[Mapping[str, Power]] = {}  # by sign
    matchups: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # suggested signs by seat, by name
    drawing: ClassVar[str]  # the module with the functions of `rendering.scene.Drawing`

    players: int
    sides: tuple[int, ...]  # by seat; the seats of one side win together
    signs: tuple[str, ...] | None = None  # None if drawn for each game, or not in use
    distinct_signs = False  # whether seats may not share a sign
    big_lead = 0.0  # points that weigh about as much as a win; 0 in a game without points
    edition: Any = None  # the cards in play, in a game that has cards
    options: dict[str, Any]  # constructor keywords as plain JSON data that rebuilds this game
    setup: np.ndarray  # (1,) the record of constants that the rules read

    @classmethod
    def option_names(cls) -> list[str]:
        return list(inspect.signature(cls).parameters)

    @classmethod
    def from_options(cls, options: Mapping[str, Any], *callers_options: str) -> Self:
        """`callers_options` are the caller's own keywords, which a misspelt one may have meant."""
        allowed = cls.option_names()
        for key in options:
            if key in cls.start_options and key not in allowed:
                raise OptionError(f"{key} sets up one game, so it goes to reset(options=...)")
        # In Python's words too, which TorchRL looks for when it probes with a keyword of its own.
        remark = " (unexpected keyword argument {})"
        known_keys(f"{cls.name} option", options, [*allowed, *callers_options], remark)
        return cls(**options)

    def _data(self) -> dict[str, Any]:
        return {"options": self.options}

    def _restore(self, data: dict[str, Any]) -> None:
        vars(self).update(vars(self.from_options(data["options"])))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # never changed after construction

    def plays_like(self, other: "Game") -> bool:
        """Whether the other's states can be played on here. Each state holds its own signs."""
        same_kind = type(other) is type(self)
        return same_kind and {**self.options, "signs": None} == {**other.options, "signs": None}

    @classmethod
    @functools.cache
    def plays_as(cls) -> list[str]:
        """The names of the games whose policies fit: its own, then those of its like parents."""

        def coding(game: type[Game]) -> tuple[Any, ...]:
            return game.version, game.actions, game.observation.parts

        parents = (one for one in cls.__mro__ if issubclass(one, Game) and "name" in vars(one))
        return [one.name for one in parents if coding(one) == coding(cls)]

    @property
    def is_uneven(self) -> bool:
        """Whether some option gives one seat what another lacks."""
        return any(len(set(self.options[key] or ())) > 1 for key in self.handicap_options)

    def reseated(self, seats: Sequence[int]) -> Self:
        """The game of these seats, in this order, each with its sign and handicap."""
        options = dict(self.options)
        if len(seats) != self.players:
            options["players"] = len(seats)
        for key in ("signs", *self.handicap_options):
            if given := options.get(key):
                count = len(set(self.sides)) if key in self.side_options else len(seats)
                options[key] = [given[seat % len(given)] for seat in seats[:count]]
        return self.from_options(options)

    def handicap(self) -> Handicap:
        """What brings its `signs` nearest to even. Raises `OptionError` if that is not known."""
        raise OptionError(f"{self.title} has no handicaps")

    def set_signs(self, state: np.ndarray, signs: np.ndarray) -> None:
        """Give games in progress other signs: (players,), or (n, players)."""
        state["signs"][:, : self.players] = signs

    def read_signs(self, names: object) -> list[int]:
        """One for each seat, as indices."""
        signs = sign_names("signs", names)
        if len(signs) != self.players:
            raise OptionError(
                f"signs needs one for each of {self.players} players, not {len(signs)}"
            )
        if self.distinct_signs and len(set(signs)) < self.players:
            raise OptionError(
                f"only one seat may play {max(signs, key=signs.count)}, since teams, and "
                "mirror_matches=False, need different signs"
            )
        return [SIGNS.index(sign) for sign in signs]

    def arrange(self, g: np.void, options: Mapping[str, Any]) -> Any:
        """Replace what was drawn by reset's options, but `position` and `signs`, before `begin`.

        Returns what `follow_script` needs for later rounds, or None.
        """
        raise NotImplementedError

    def follow_script(self, row: np.ndarray, script: Any) -> None:
        """Restart the round that has just begun in `row`, a state array of one, as scripted."""
        raise NotImplementedError

    @abstractmethod
    def read_position(self, row: np.ndarray, text: str) -> None:
        """Set `row`, a state array of one, to a position that can be played on."""

    @abstractmethod
    def write_position(self, g: np.void) -> str: ...

    @abstractmethod
    def action_to_string(self, g: np.void, action: int) -> str: ...

    def string_to_action(self, g: np.void, text: str) -> int:
        """Raises `ParseError` if it is no action, and `IllegalActionError` if it is not legal."""
        try:
            words = self.read_action(text)
        except OptionError as error:
            raise ParseError(f"cannot read {shown(text)}: {error}") from None
        wanted = " ".join(words)
        for action in legal_actions(g):
            if self.action_to_string(g, action).lower() == wanted.lower():
                return action
        why = "the game is over" if g["done"] else next(self.objections(g, words), NOT_ALLOWED)
        raise IllegalActionError(f"{printable(wanted, '?')} is not legal here: {why}")

    def read_action(self, text: str) -> list[str]:
        """Its words as `action_to_string` has them, legal or not. Raises `OptionError`."""
        return text.split()

    def objections(self, g: np.void, words: list[str]) -> Iterator[str]:
        """The rules that such words break, the plainest first."""
        yield from ()

    @abstractmethod
    def clock(self, state: np.ndarray) -> np.ndarray:
        """(n,) int64 that rises with every step of a game."""

    def outcomes(self, state: np.ndarray) -> np.ndarray:
        """(n, players): above 0 for a winner and below for a loser. 0 if all tie or it goes on."""
        g, setup = Columns(state), constants(self.setup)
        by_seat = [self.rules.outcome(g, setup, seat) for seat in range(self.players)]
        return np.where(state["done"], by_seat, 0).T.astype(np.float32)

    def scores(self, state: np.ndarray) -> np.ndarray:
        """(n, players) points so far; zero in a game without points."""
        return np.zeros((len(state), self.players))

    def uses_power(self, state: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """(n,) bool: whether each game's legal action is one that only its sign's power allows."""
        needs_power = type(self).needs_power
        return ~state["done"] & (needs_power is not None and needs_power(Columns(state), actions))

    def draws(self) -> Draws | None:
        """Without them, a game is not offered to OpenSpiel."""
        return None

    def brief_rules(self) -> list[str]:
        """Enough to begin with, under this game's options."""
        return []

    def events(self, before: np.void, action: int, after: np.void) -> list[Event]:
        return []

    def cautions(self, g: np.void) -> list[str]:
        """What the seat on turn could easily overlook."""
        return []

    def after_pass(self, g: np.void) -> np.ndarray | None:
        """A state array of one, as if the turn ended now. None if that would tell a secret."""
        return None


def legal_actions(g: np.void) -> list[int]:
    bits = np.unpackbits(g["legal"].view(np.uint8), bitorder="little")
    return np.flatnonzero(bits).tolist()


def leads(scores: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """Of (n, players) scores, each game's given seat's points less the others' mean."""
    own = scores[np.arange(len(scores)), seats]
    return own - (scores.sum(axis=1) - own) / (scores.shape[1] - 1)
