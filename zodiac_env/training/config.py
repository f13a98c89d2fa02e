"""Everything that decides a training run. docs/training.md explains each setting."""

import os
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, ValidationError

from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.core.starts import read_starts
from zodiac_env.registry import game_class, make_game
from zodiac_env.search.settings import MIN_DISCOUNT
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.files import PathLike
from zodiac_env.support.pickling import Pickled
from zodiac_env.training import config_file, fields
from zodiac_env.training.fields import Agents, Flag, Name, NameOrCode, Number, between, counting
from zodiac_env.training.references import CODE_SETTINGS, written
from zodiac_env.training.starting import hidden_of, starts_apart

ANY, ALL = "any", "all"
DEFAULTS = tomllib.loads((files(__package__) / "defaults.toml").read_text("utf-8"))
PROBES_A_MILESTONE = 3
MAX_ROLLOUT_STEPS = 2**21


class TrainConfig(Pickled, BaseModel):
    """Calling it gives a `SearchConfig` or, with `method="ppo"`, a `PPOConfig`."""

    game: str
    sign: str  # a sign; "any" for one policy that plays them all; "all" for a league
    method: str
    options: dict[str, Any] = {}  # the game's
    steps: Annotated[int, counting(1, 10**12)]  # for each learner
    minutes: Annotated[Number, between(0, 1e6)] = 0.0  # ends the schedule by then; 0 for no limit
    seed: Annotated[int, counting(0, MAX_SEED)] = 0
    starts: fields.Positions = []  # that games begin from, in place of drawn ones
    start_from: Name = ""  # a trained agent
    shared_steps: Annotated[int, counting(0, 10**12)] = 0  # of a policy that signs inherit
    round_steps: Annotated[int, counting(1, 10**9)]

    network: NameOrCode = ""  # a class of your own, in place of `hidden`
    hidden: fields.Widths
    batch_size: Annotated[int, counting(2, 2**20)]
    learning_rate: Annotated[Number, between(1e-9, 1)]

    probes: Agents = ["greedy"]
    probe_games: Annotated[int, counting(2, 10**5)] = 100
    probe_steps: Annotated[int, counting(1, 10**12)]
    milestone_steps: Annotated[int, counting(0, 10**13)] = 0  # between policies kept

    workers: Annotated[int, counting(0, 1024)] = 0  # cores to use; 0 for all
    device: Name = "cpu"
    bfloat16: Flag = False  # faster only on processors that have it

    def __new__(cls, *placed: Any, method: str | None = None, **settings: Any) -> Any:
        kind = METHODS[checks.one_of("method", method or "search", METHODS)]
        return object.__new__(kind if cls is TrainConfig else cls)

    def __init__(self, game: str = "clash", sign: str = ANY, **settings: Any) -> None:
        method = next(name for name, kind in METHODS.items() if isinstance(self, kind))
        game, sign = game_class(game).name, checks.one_of("sign", sign or ANY, (*SIGNS, ANY, ALL))
        given = {key: value for key, value in settings.items() if value is not None}
        given |= {"game": game, "sign": sign, "method": method}
        checks.known_keys("config key", given, SearchConfig.model_fields | PPOConfig.model_fields)
        for key in sorted(given.keys() - type(self).model_fields.keys()):
            owner = next(name for name, kind in METHODS.items() if key in kind.model_fields)
            raise OptionError(
                f'{key} is a setting of method {owner}, not of {method}: add method = "{owner}", '
                f"or --method {owner}"
            )
        defaults = DEFAULTS[method] | DEFAULTS[method].get(game, {})
        if given.get("start_from") or (given.get("teacher") and given.get("playouts")):
            defaults |= defaults["trained"]
        try:
            super().__init__(**defaults | given)
        except ValidationError as errors:
            raise fields.refusal(type(self), errors) from None
        self._settle(set(given))
        if isinstance(given.get("starts"), str | os.PathLike):  # here, to name the file's line
            read_starts(self.make_game(), given["starts"])
        self.model_fields_set.intersection_update(given)

    def _settle(self, given: set[str]) -> None:
        """Fill in the defaults that follow from other settings, and check what goes together."""
        if self.start_from and not self.network and "hidden" not in given:
            self.hidden = hidden_of(self.start_from, self.game) or self.hidden
        if "milestone_steps" not in given:
            self.milestone_steps = PROBES_A_MILESTONE * self.probe_steps
        self.options = _as_data(self.options, self.make_game())

    def _data(self) -> dict[str, Any]:
        return {"settings": dict(self), "given": sorted(self.model_fields_set)}

    def _restore(self, data: dict[str, Any]) -> None:
        made = TrainConfig(**data["settings"])
        made.model_fields_set.intersection_update(data["given"])
        object.__setattr__(self, "__class__", type(made))
        BaseModel.__setstate__(self, made.__getstate__())

    def given(self) -> dict[str, Any]:
        """The settings that were chosen, from which the others follow."""
        typed = {key: getattr(self, key) for key in self.model_fields_set}
        usual = TrainConfig(**typed)
        return typed | {key: value for key, value in self if value != getattr(usual, key)}

    @property
    def trains_together(self) -> bool:
        return self.sign == ALL and getattr(self, "together", False)

    def make_game(self) -> Game:
        return make_game(self.game, dict(self.options))

    @staticmethod
    def from_settings(settings: Mapping[str, Any]) -> "TrainConfig":
        """They may have keys such as `options.max_turns`."""
        return TrainConfig(**config_file.nested(settings))

    @staticmethod
    def from_file(path: PathLike) -> "TrainConfig":
        return TrainConfig.from_settings(config_file.read_settings(path))

    def plain(self) -> dict[str, Any]:
        """As data that TOML and JSON can hold."""
        return {key: written(value) if key in CODE_SETTINGS else value for key, value in self}

    def dotted(self) -> dict[str, Any]:
        """`plain`, and each of the game's options under a key such as `options.max_turns`."""
        return self.plain() | {f"options.{k}": v for k, v in self.make_game().options.items()}

    def to_toml(self) -> str:
        settings = {"format_version": config_file.FORMAT_VERSION, **self.plain()}
        return import_extra("tomli_w", "train").dumps(settings)


class SearchConfig(TrainConfig):
    variants: list[dict[str, Any]] = []  # changes to `options`, each for a share of the games
    parallel_games: Annotated[int, counting(1, 2**16)] = 512
    simulations: Annotated[int, counting(2, 10_000)] = 32  # or actions to play out
    playout_steps: Annotated[int, counting(0, 1000)] = 0  # where there is an oracle
    deals: Annotated[int, counting(1, 1000)] = 1  # for each such play-out, the true one included
    random_actions: Annotated[Number, between(0, 1)] = 0.05  # their share
    cheap_moves: Annotated[Number, between(0, 0.95)] = 0.0  # the share that is not learned from
    together: Flag = True  # whether a league's signs train in one network
    sign_rate: Annotated[Number, between(0, 10)] = 0.05  # of the learning rate, for their own

    discount: Annotated[Number, between(MIN_DISCOUNT, 1)] = 0.99  # an action
    td_lambda: Annotated[Number, between(0, 1)] = 0.8
    regret_weight: Annotated[Number, between(0, 1000)] = 0.0  # of a loss for likely blunders
    window: Annotated[int, counting(1, 10**8)] = 262_144  # the replay buffer's size
    reuse: Annotated[Number, between(0.01, 100)] = 2.0  # how often a position is learned from
    weight_decay: Annotated[Number, between(0, 10)] = 0.02
    optimiser: str = "adamw"

    def _settle(self, given: set[str]) -> None:
        super()._settle(given)
        self.optimiser = checks.one_of("optimiser", self.optimiser, ("adamw", "soap"))
        if self.minutes and "steps" not in given:
            self.steps = fields.ENDLESS
        obstacle = self._obstacle_to_league()
        if "together" not in given:
            self.together = not (obstacle or "shared_steps" in given)
        elif self.sign == ALL and self.together and obstacle:
            raise OptionError(f"signs cannot train together {obstacle}: set together = false")
        if self.sign == ALL and "shared_steps" not in given and not self.start_from:
            self.steps //= 1 if "steps" in given else len(SIGNS)
            self.shared_steps = 0 if self.together else min(len(SIGNS) * self.steps, 10**12)
        self.variants = list(map(_as_data, self.variants, self.variant_games()))

    def _obstacle_to_league(self) -> str | None:
        if self.network:
            return "in a network of your own"
        if not self.make_game().observation.own_sign:
            return "in a game whose seats do not observe them"
        if self.start_from and starts_apart(self.start_from, self.game):
            return f"from {self.start_from}, which has a network for each"
        return "after shared_steps" if self.shared_steps else None

    def variant_games(self) -> list[Game]:
        return [make_game(self.game, self.options | variant) for variant in self.variants or [{}]]


class PPOConfig(TrainConfig):
    teacher: NameOrCode = ""  # an agent to learn from first
    imitation_steps: Annotated[int, counting(0, 10**12)] = 0
    imitation_rate: Annotated[Number, between(1e-9, 1)] = 2e-3
    playouts: Annotated[int, counting(0, 64)] = 0  # actions to try; 0 copies the teacher

    opponents: Agents = []  # beside the pool
    self_play: Annotated[Number, between(0, 1)] = 0.6  # the pool's share, beside opponents
    pool_size: Annotated[int, counting(0, 100)] = 4  # snapshots kept for each learner
    snapshot_rounds: Annotated[int, counting(1, 10**6)] = 4

    envs: Annotated[int, counting(1, 2**16)] = 512
    rollout: Annotated[int, counting(2, 2**12)] = 16
    epochs: Annotated[int, counting(1, 100)] = 1
    gamma: Annotated[Number, between(0, 1)] = 0.99
    gae_lambda: Annotated[Number, between(0, 1)] = 0.85
    clip_range: Annotated[Number, between(1e-3, 10)] = 0.2
    entropy: Annotated[Number, between(0, 10)] = 0.01
    truncation_reward: Annotated[Number, between(-1, 1)] = 0.0
    lead_reward: Annotated[Number, between(0, 100)] = 1.0  # for `Game.big_lead` points

    def _settle(self, given: set[str]) -> None:
        if "self_play" in given and self.self_play < 1 and "opponents" not in given:
            self.opponents = ["random", "greedy"]
        if self.teacher and "imitation_steps" not in given:
            self.imitation_steps = min(self.steps if self.playouts else -(-self.steps // 3), 10**12)
        if "round_steps" in given and "probe_steps" not in given:
            self.probe_steps = self.round_steps
        super()._settle(given)
        checks.whole_number("envs × rollout", self.envs * self.rollout, 2, MAX_ROLLOUT_STEPS)
        if bool(self.teacher) != bool(self.imitation_steps):
            raise OptionError("teacher and imitation_steps go together: give both or neither")
        if self.playouts == 1:
            raise OptionError("playouts compares actions, so it must be 2 or more, or 0 for none")
        if self.playouts and not self.teacher:
            raise OptionError("playouts needs a teacher to play them, such as teacher=greedy")


METHODS: dict[str, type[TrainConfig]] = {"search": SearchConfig, "ppo": PPOConfig}


def _as_data(options: dict[str, Any], game: Game) -> dict[str, Any]:
    """So that a run does not depend on an edition's file or on a scoring function."""
    return {key: game.options[key] for key in options if game.options[key] is not None}
