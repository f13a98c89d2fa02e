"""Everything that decides a training run, and its TOML file."""

import contextlib
import dataclasses
import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from zodiac_env.agents.loading import names_code
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import game_class, make_game, typed_options
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError, ParseError, import_extra
from zodiac_env.support.files import PathLike, read_text

FORMAT_VERSION = 1
ANY, ALL = "any", "all"
BY_GAME: Any = None  # stands for the value in `Game.training`
COUNTS = {
    "steps": (1, 10**12),
    "shared_steps": (0, 10**12),
    "imitation_steps": (0, 10**12),
    "playouts": (0, 64),
    "round_steps": (1, 10**9),
    "seed": (0, MAX_SEED),
    "workers": (0, 1024),
    "envs": (1, 2**16),
    "rollout": (2, 2**12),
    "batch_size": (2, 2**20),
    "epochs": (1, 100),
    "pool_size": (0, 100),
    "snapshot_rounds": (1, 10**6),
    "probe_games": (2, 10**5),
}
NUMBERS = {
    "minutes": (0.0, 1e6),
    "self_play": (0.0, 1.0),
    "learning_rate": (1e-9, 1.0),
    "imitation_rate": (1e-9, 1.0),
    "gamma": (0.0, 1.0),
    "gae_lambda": (0.0, 1.0),
    "clip_range": (1e-3, 10.0),
    "entropy": (0.0, 10.0),
    "truncation_reward": (-1.0, 1.0),
    "lead_reward": (0.0, 100.0),
}
MAX_ROLLOUT_STEPS = 2**21


@dataclass
class TrainConfig:
    """docs/training.md explains each setting."""

    game: str = "clash"
    sign: str = ANY  # a sign; "any" for one policy that plays them all; "all" for a league
    _: KW_ONLY
    options: dict[str, Any] = field(default_factory=dict)  # the game's
    steps: int = BY_GAME  # for each learner
    minutes: float = 0  # ends the schedule by then, if steps have not; 0 for no limit
    seed: int = 0

    # Before self-play.
    start_from: str = ""  # a policy file or run
    teacher: str = BY_GAME  # an agent to imitate first; "" for plain self-play
    imitation_steps: int = BY_GAME  # unless given: a third of `steps`, or 4 times for play-outs
    imitation_rate: float = 2e-3
    playouts: int = BY_GAME  # actions to try, with the teacher playing on; 0 to copy the teacher
    shared_steps: int = 0  # of one policy for any sign, which each sign's then starts from

    # Opponents.
    opponents: list[str] = BY_GAME  # beside the pool
    self_play: float = 0.3  # the share of games against the pool
    pool_size: int = 4  # past policies kept for each learner
    snapshot_rounds: int = 4
    round_steps: int = 131_072  # between checkpoints
    probe_games: int = 200  # against greedy after each round, for the rating

    # MaskablePPO.
    hidden: list[int] = BY_GAME
    envs: int = 512
    rollout: int = 16
    batch_size: int = BY_GAME
    epochs: int = 1
    learning_rate: float = BY_GAME  # falls to a tenth
    gamma: float = BY_GAME
    gae_lambda: float = BY_GAME
    clip_range: float = 0.2
    entropy: float = BY_GAME
    truncation_reward: float = -0.5  # so that stalling does not pay
    lead_reward: float = 1.0  # for gaining `Game.big_lead` points on the others

    # The machine.
    workers: int = 0  # cores to use; 0 for all
    device: str = "cpu"
    bfloat16: bool = False  # faster only on processors that have it

    def __post_init__(self) -> None:
        kind = game_class(self.game)
        self.game = kind.name
        self.sign = checks.one_of("sign", self.sign or ANY, (*SIGNS, ANY, ALL))
        if self.start_from and self.teacher is BY_GAME:
            self.teacher = ""
        for name, default in kind.training.items():
            if getattr(self, name) is BY_GAME:
                setattr(self, name, default)
        if self.imitation_steps is BY_GAME:
            steps, playouts = (
                checks.count(name, getattr(self, name), *COUNTS[name])
                for name in ("steps", "playouts")
            )
            usual = 4 * steps if playouts else -(-steps // 3)
            self.imitation_steps = usual if self.teacher else 0
        for name, (low, high) in COUNTS.items():
            setattr(self, name, checks.count(name, getattr(self, name), low, high))
        for name, (least, most) in NUMBERS.items():
            setattr(self, name, _number(name, getattr(self, name), least, most))
        checks.flag("bfloat16", self.bfloat16)
        checks.whole_number("envs × rollout", self.envs * self.rollout, 2, MAX_ROLLOUT_STEPS)

        hidden = checks.items("hidden", self.hidden)
        self.hidden = [checks.count("a hidden layer's width", width, 1, 2048) for width in hidden]
        checks.whole_number("the number of hidden layers", len(self.hidden), 1, 8)
        self.opponents = checks.items("opponents", self.opponents)
        for text in (*self.opponents, self.start_from, self.teacher, self.device):
            if not isinstance(text, str):
                raise OptionError(f"agents and the device go by name, not {checks.shown(text)}")
        if bool(self.teacher) != bool(self.imitation_steps):
            raise OptionError("teacher and imitation_steps go together: give both or neither")
        if self.playouts == 1:
            raise OptionError("playouts compares actions, so it must be 2 or more, or 0 for none")
        if not isinstance(self.options, Mapping):
            raise OptionError(f"options must be a table, not {checks.shown(self.options)}")
        # As plain data, so that a run does not depend on an edition's file or a scoring function.
        made = self.make_game().options
        self.options = {key: made[key] for key in self.options if made[key] is not None}

    def make_game(self) -> Game:
        return make_game(self.game, dict(self.options))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "TrainConfig":
        names = [setting.name for setting in dataclasses.fields(cls)]
        checks.known_keys("config key", settings, names)
        return cls(**settings)

    @classmethod
    def from_file(cls, path: PathLike) -> "TrainConfig":
        return cls.from_settings(read_settings(path))

    def to_toml(self) -> str:
        settings = {"format_version": FORMAT_VERSION, **dataclasses.asdict(self)}
        return import_extra("tomli_w", "train").dumps(settings)


def read_settings(path: PathLike, overridden: Collection[str] = ()) -> dict[str, Any]:
    """A config file's settings, with keys in any letter case.

    A file may not choose code to run, so it can name a `module:name` only under a key that the
    caller overrides.
    """
    text = read_text(path, "config")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"config {path} is not valid TOML: {error}") from None
    if not table:
        raise ParseError(f"config {path} has no settings")
    settings = {key.lower(): value for key, value in table.items()}
    if len(settings) < len(table):
        raise ParseError(f"config {path} gives a key twice, in different letter case")
    if (version := settings.pop("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise ParseError(
            f"config {path} has format version {checks.shown(version)}, but this release reads "
            f"version {FORMAT_VERSION}: upgrade zodiac_env"
        )
    if isinstance(settings.get("options"), dict):
        settings["options"] = typed_options(settings["options"])
    for key in {"opponents", "teacher"}.difference(overridden):
        listed = settings.get(key)
        for name in listed if isinstance(listed, list) else [listed]:
            if isinstance(name, str) and names_code(name):
                raise ParseError(
                    f"config {path} names the code {checks.shown(name)}, which only you may ask "
                    f"to run: give `{key}` on the command line or from Python"
                )
    return settings


def _number(name: str, value: Any, least: float, most: float) -> float:
    with contextlib.suppress(ValueError):
        value = float(value) if isinstance(value, str) else value
    real = isinstance(value, int | float) and not isinstance(value, bool)
    if not least <= (value if real else math.nan) <= most:
        raise OptionError(f"{name} must be from {least:g} to {most:g}, not {checks.shown(value)}")
    return float(value)
