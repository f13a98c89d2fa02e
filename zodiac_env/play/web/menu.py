"""All that a request may choose from. It can name no other path or module."""

import contextlib
from collections.abc import Mapping
from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.birthdays import dates_of
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import GAMES, game_class, make_game, with_own_files
from zodiac_env.rendering.glyphs import SIGN_GLYPHS
from zodiac_env.rendering.scene import is_drawn
from zodiac_env.support.checks import one_of, shown
from zodiac_env.support.errors import OptionError, ZodiacError

TRAINED = ("pretrained", "champion:0")


class Menu:
    """Agents go by what `load_agent` takes, so that none can pass for another."""

    def __init__(self, own_agents: Mapping[str, Agent], files: Mapping[str, Any]) -> None:
        self._files = files
        self._games = {name: self.game(name, {}) for name in GAMES if is_drawn(game_class(name))}
        self.agents = dict(own_agents)
        self._offered: dict[str, list[str]] = {}  # by game
        for name, game in self._games.items():
            specs = dict.fromkeys([*game.strengths.values(), *game.ladder, *TRAINED, *own_agents])
            self._offered[name] = [spec for spec in specs if not self._refusal(spec, game)]

    def _refusal(self, spec: str, game: Game) -> str:
        try:
            self.agents[spec] = self.agents.get(spec) or load_agent(spec)
            self.agents[spec].check(game)
        except ZodiacError as error:
            return str(error)
        return ""

    def require_a_game(self, spec: str) -> None:
        if all(refusals := [self._refusal(spec, game) for game in self._games.values()]):
            raise OptionError(f"{spec} plays no game here: {'; '.join(refusals)}")

    def agent(self, game: Game, spec: str) -> Agent:
        if spec not in self.agents:
            raise OptionError(f"this server has no agent {shown(spec)}: start it with --agents")
        self.agents[spec].check(game)
        return self.agents[spec]

    def game(self, name: str, options: Mapping[str, Any]) -> Game:
        return make_game(name, {**options, **self._files_of(game_class(name))})

    def chosen_game(self, name: str, settings: Mapping[str, Any], players: int) -> Game:
        usual = self._games[one_of("game", name, self._games)]
        for key, value in settings.items():
            if value not in usual.settings[one_of("setting", key, usual.settings)].values:
                raise OptionError(f"{key} cannot be {shown(value)} here")
        return self.game(
            usual.name,
            {key.strip().lower(): v for key, v in settings.items()} | {"players": players},
        )

    def with_pictures(self, game: Game) -> Game:
        """A recorded game, with the pictures of this server's edition if it has those cards."""
        if game.name not in self._games:
            raise OptionError(f"{game.title} is not drawn, so a page cannot show it")
        with contextlib.suppress(ZodiacError):
            return with_own_files(game, self._files_of(type(game))) or game
        return game

    def _files_of(self, kind: type[Game]) -> dict[str, Any]:
        return {key: file for key, file in self._files.items() if key in kind.file_options}

    def data(self) -> dict[str, Any]:
        signs = [
            {"name": sign, "glyph": SIGN_GLYPHS[sign], "dates": dates_of(sign)} for sign in SIGNS
        ]
        return {"signs": signs, "games": [self._game_data(game) for game in self._games.values()]}

    def _game_data(self, game: Game) -> dict[str, Any]:
        return {
            "name": game.name,
            **primer(game),
            "players": game.players,
            "player_counts": game.player_counts,
            "needs_signs": game.needs_signs,
            "settings": {key: setting._asdict() for key, setting in game.settings.items()},
            "strengths": game.strengths,
            "agents": self._offered[game.name],
            "matchups": game.matchups,
        }


def primer(game: Game) -> dict[str, Any]:
    powers = {sign: power.text for sign, power in game.powers.items()}
    return {"title": game.title, "goal": game.goal, "rules": game.brief_rules(), "powers": powers}
