"""Everything that decides a training run, and its TOML file."""

import dataclasses
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from importlib.resources import files
from typing import Annotated, Any

from zodiac_env.agents.loading import names_code
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import game_class, make_game, typed_options
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError, ParseError, import_extra
from zodiac_env.support.files import PathLike, read_text
from zodiac_env.training.fields import Count, Flag, Name, Names, Number, Widths, between, validate

FORMAT_VERSION = 1
ANY, ALL = "any", "all"
BY_GAME: Any = None  # stands for the value in `ppo/defaults.toml`
MAX_ROLLOUT_STEPS = 2**21


@dataclass
class TrainConfig:
    """docs/training.md explains each setting."""

    game: str = "clash"
    sign: str = ANY  # a sign; "any" for one policy that plays them all; "all" for a league
    _: KW_ONLY
    options: dict[str, Any] = field(default_factory=dict)  # the game's
    steps: Annotated[Count, between(1, 10**12)] = BY_GAME  # for each learner
    minutes: Annotated[Number, between(0, 1e6)] = 0  # ends the schedule by then; 0 for no limit
    seed: Annotated[Count, between(0, MAX_SEED)] = 0

    # Before self-play.
    start_from: Name = ""  # a policy file or run
    teacher: Name = BY_GAME  # an agent to imitate first; "" for plain self-play
    imitation_steps: Annotated[Count, between(0, 10**12)] = BY_GAME  # follows from `steps`
    imitation_rate: Annotated[Number, between(1e-9, 1)] = 2e-3
    playouts: Annotated[Count, between(0, 64)] = BY_GAME  # actions to try; 0 copies the teacher
    shared_steps: Annotated[Count, between(0, 10**12)] = 0  # of one policy that each sign inherits

    # Opponents.
    opponents: Names = BY_GAME  # beside the pool
    self_play: Annotated[Number, between(0, 1)] = 0.3  # the share of games against the pool
    pool_size: Annotated[Count, between(0, 100)] = 4  # past policies kept for each learner
    snapshot_rounds: Annotated[Count, between(1, 10**6)] = 4
    round_steps: Annotated[Count, between(1, 10**9)] = 131_072  # between checkpoints
    probe_games: Annotated[Count, between(2, 10**5)] = 200  # against greedy after each round

    # MaskablePPO.
    hidden: Widths = BY_GAME
    envs: Annotated[Count, between(1, 2**16)] = 512
    rollout: Annotated[Count, between(2, 2**12)] = 16
    batch_size: Annotated[Count, between(2, 2**20)] = BY_GAME
    epochs: Annotated[Count, between(1, 100)] = 1
    learning_rate: Annotated[Number, between(1e-9, 1)] = BY_GAME  # falls to a tenth
    gamma: Annotated[Number, between(0, 1)] = BY_GAME
    gae_lambda: Annotated[Number, between(0, 1)] = BY_GAME
    clip_range: Annotated[Number, between(1e-3, 10)] = 0.2
    entropy: Annotated[Number, between(0, 10)] = BY_GAME
    truncation_reward: Annotated[Number, between(-1, 1)] = -0.5  # so that stalling does not pay
    lead_reward: Annotated[Number, between(0, 100)] = 1.0  # for gaining `Game.big_lead` points

    # The machine.
    workers: Annotated[Count, between(0, 1024)] = 0  # cores to use; 0 for all
    device: Name = "cpu"
    bfloat16: Flag = False  # faster only on processors that have it

    def __post_init__(self) -> None:
        self.game = game_class(self.game).name
        self.sign = checks.one_of("sign", self.sign or ANY, (*SIGNS, ANY, ALL))
        if not isinstance(self.options, Mapping):
            raise OptionError(f"options must be a table, not {checks.shown(self.options)}")
        if self.start_from and self.teacher is BY_GAME:
            self.teacher = ""
        defaults = tomllib.loads((files(__package__) / "ppo/defaults.toml").read_text())
        validate(self, defaults["any"] | defaults.get(self.game, {}))
        if self.imitation_steps is BY_GAME:
            usual = 4 * self.steps if self.playouts else -(-self.steps // 3)
            validate(self, {"imitation_steps": usual if self.teacher else 0})
        checks.whole_number("envs × rollout", self.envs * self.rollout, 2, MAX_ROLLOUT_STEPS)
        if bool(self.teacher) != bool(self.imitation_steps):
            raise OptionError("teacher and imitation_steps go together: give both or neither")
        if self.playouts == 1:
            raise OptionError("playouts compares actions, so it must be 2 or more, or 0 for none")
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
