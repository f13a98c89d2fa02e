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
from zodiac_env.training.fields import (
    DEFAULT,
    Agents,
    Count,
    Flag,
    Name,
    NameOrCode,
    Number,
    Widths,
    between,
    validate,
)
from zodiac_env.training.ppo.settings import PPOSettings
from zodiac_env.training.references import CODE_SETTINGS, written
from zodiac_env.training.search.settings import SearchSettings
from zodiac_env.training.starting import hidden_of

FORMAT_VERSION = 1
ANY, ALL = "any", "all"
METHODS: dict[str, Any] = {"ppo": PPOSettings, "search": SearchSettings}  # each in its subpackage
PROBES_A_MILESTONE = 3


@dataclass
class TrainConfig(PPOSettings, SearchSettings):
    """docs/training.md explains each setting. Those of the other method stay None."""

    game: str = "clash"
    sign: str = ANY  # a sign; "any" for one policy that plays them all; "all" for a league
    _: KW_ONLY
    method: str = "ppo"
    options: dict[str, Any] = field(default_factory=dict)  # the game's
    steps: Annotated[Count, between(1, 10**12)] = DEFAULT  # for each learner
    minutes: Annotated[Number, between(0, 1e6)] = 0  # ends the schedule by then; 0 for no limit
    seed: Annotated[Count, between(0, MAX_SEED)] = 0
    start_from: Name = ""  # a trained agent
    shared_steps: Annotated[Count, between(0, 10**12)] = DEFAULT  # of a policy that signs inherit
    round_steps: Annotated[Count, between(1, 10**9)] = DEFAULT

    # The network.
    network: NameOrCode = ""  # a class of your own, in place of `hidden`
    hidden: Widths = DEFAULT
    batch_size: Annotated[Count, between(2, 2**20)] = DEFAULT
    learning_rate: Annotated[Number, between(1e-9, 1)] = DEFAULT

    # Measuring progress.
    probes: Agents = DEFAULT
    probe_games: Annotated[Count, between(2, 10**5)] = DEFAULT
    probe_steps: Annotated[Count, between(1, 10**12)] = DEFAULT
    milestone_steps: Annotated[Count, between(0, 10**13)] = DEFAULT  # between policies kept

    # The machine.
    workers: Annotated[Count, between(0, 1024)] = 0  # cores to use; 0 for all
    device: Name = "cpu"
    bfloat16: Flag = DEFAULT  # faster only on processors that have it

    def __post_init__(self) -> None:
        self.game = game_class(self.game).name
        self.sign = checks.one_of("sign", self.sign or ANY, (*SIGNS, ANY, ALL))
        self.method = checks.one_of("method", self.method, METHODS)
        if not isinstance(self.options, Mapping):
            raise OptionError(f"options must be a table, not {checks.shown(self.options)}")
        given = {name for name, value in vars(self).items() if value is not DEFAULT}
        for name in sorted(given.difference(settings_of(self.method))):
            owner = next(method for method in METHODS if name in settings_of(method))
            raise OptionError(f"{name} is a setting of method {owner}, not of {self.method}")

        validate(self, _defaults(self.method, self.game))
        if self.start_from and not self.network and "hidden" not in given:
            self.hidden = hidden_of(self.start_from, self.game) or self.hidden
        METHODS[self.method]._settle(self, given)
        validate(self, {"milestone_steps": PROBES_A_MILESTONE * self.probe_steps})
        # As plain data, so that a run does not depend on an edition's file or a scoring function.
        made = self.make_game().options
        self.options = {key: made[key] for key in self.options if made[key] is not None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "method" not in state:  # pickled by a release that lacked some settings
            vars(self).update(vars(TrainConfig(**state)))

    def make_game(self) -> Game:
        return make_game(self.game, dict(self.options))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "TrainConfig":
        names = [name for method in METHODS for name in settings_of(method)]
        checks.known_keys("config key", settings, dict.fromkeys(names))
        return cls(**settings)

    @classmethod
    def from_file(cls, path: PathLike) -> "TrainConfig":
        return cls.from_settings(read_settings(path))

    def to_toml(self) -> str:
        settings = {"format_version": FORMAT_VERSION, **plain_settings(self)}
        return import_extra("tomli_w", "train").dumps(settings)


def settings_of(method: str) -> list[str]:
    shared = [name for name in TrainConfig.__annotations__ if name != "_"]
    return shared + [setting.name for setting in dataclasses.fields(METHODS[method])]


def _defaults(method: str, game: str) -> dict[str, Any]:
    text = (files(f"zodiac_env.training.{method}") / "defaults.toml").read_text("utf-8")
    tables = tomllib.loads(text)
    return {"shared_steps": 0, "bfloat16": False} | tables["any"] | tables.get(game, {})


def plain_settings(config: TrainConfig) -> dict[str, Any]:
    """Its method's settings, as data that TOML and JSON can hold."""
    settings = {name: getattr(config, name) for name in settings_of(config.method)}
    return settings | {key: written(settings[key]) for key in CODE_SETTINGS if key in settings}


def read_settings(path: PathLike, overridden: Collection[str] = ()) -> dict[str, Any]:
    """A config file's settings, with keys in any letter case.

    A file may not choose code to run, so it can name a `module:name` only under a key that the
    caller overrides or will not use.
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
    for key, name in named_code(settings):
        if key not in overridden:
            raise ParseError(
                f"config {path} names the code {checks.shown(name)}, which only you may ask "
                f"to run: give `{key}` on the command line or from Python"
            )
    return settings


def named_code(settings: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each `module:name` in settings that are not yet checked, with its key."""
    found = []
    for key in CODE_SETTINGS:
        value = settings.get(key)
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and text:
                parts = (text, *text.split(","))
                if key == "network" or any(map(names_code, parts)):
                    found.append((key, text))
    return found
