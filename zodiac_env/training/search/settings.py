"""The settings that only the search method has. `defaults.toml` holds their values."""

from dataclasses import dataclass
from typing import Annotated, Any

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import make_game
from zodiac_env.support.checks import one_of
from zodiac_env.training.fields import DEFAULT, ENDLESS, Count, Number, between


@dataclass(kw_only=True)
class SearchSettings:
    # Playing.
    variants: list[dict[str, Any]] = DEFAULT  # changes to `options`, each for a share of the games
    parallel_games: Annotated[Count, between(1, 2**16)] = DEFAULT
    simulations: Annotated[Count, between(2, 10_000)] = DEFAULT  # or actions to play out
    playout_steps: Annotated[Count, between(0, 1000)] = DEFAULT  # where there is an oracle
    random_actions: Annotated[Number, between(0, 1)] = DEFAULT  # their share

    # Learning.
    td_lambda: Annotated[Number, between(0, 1)] = DEFAULT
    window: Annotated[Count, between(1, 10**8)] = DEFAULT  # the positions kept to learn from
    reuse: Annotated[Number, between(0.01, 100)] = DEFAULT  # how often each is learned from
    weight_decay: Annotated[Number, between(0, 10)] = DEFAULT
    optimiser: str = DEFAULT

    def _settle(self: Any, given: set[str]) -> None:
        """Fill in the defaults that follow from other settings, and check what goes together."""
        self.optimiser = one_of("optimiser", self.optimiser, ("adamw", "soap"))
        if self.minutes and "steps" not in given:
            self.steps = ENDLESS
        if self.sign == "all" and "shared_steps" not in given and not self.start_from:
            self.steps //= 1 if "steps" in given else len(SIGNS)
            self.shared_steps = len(SIGNS) * self.steps
        made = [game.options for game in variant_games(self)]
        self.variants = [
            {key: options[key] for key in variant if options[key] is not None}
            for variant, options in zip(self.variants, made, strict=False)
        ]


def variant_games(config: Any) -> list[Game]:
    return [make_game(config.game, config.options | variant) for variant in config.variants or [{}]]
