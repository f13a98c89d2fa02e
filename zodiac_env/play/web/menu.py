"""All that a request may choose from. It can name no other path or module."""

from collections.abc import Mapping
from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.birthdays import dates_of
from zodiac_env.core.game import Game, Setting
from zodiac_env.core.signs import SIGNS
from zodiac_env.play.seating import level_name, usual_opponent
from zodiac_env.registry import GAMES, game_class, make_game
from zodiac_env.rendering.glyphs import SIGN_GLYPHS
from zodiac_env.rendering.scene import is_drawn, pictured
from zodiac_env.support.checks import one_of, shown
from zodiac_env.support.errors import OptionError, ZodiacError
from zodiac_env.support.files import PathLike

TRAINED = ("pretrained", "champion:0")


class Menu:
    """Agents go by what `load_agent` takes, so that none can pass for another."""

    def __init__(self, own_agents: Mapping[str, Agent], edition: PathLike | None = None) -> None:
        self._edition = edition
        drawn = [name for name in GAMES if is_drawn(game_class(name))]
        self._settings = {name: self._playable_settings(name) for name in drawn}
        self.games = {name: self.game(name, {}) for name in drawn}
        self.agents = dict(own_agents)
        self._offered: dict[str, list[str]] = {}  # by game
        for name, game in self.games.items():
            specs = dict.fromkeys([*game.strengths.values(), *game.ladder, *TRAINED, *own_agents])
            self._offered[name] = [spec for spec in specs if not self._refusal(spec, game)]

    def _playable_settings(self, name: str) -> dict[str, Setting]:
        """An edition may need a value, or rule one out, as with Ophiuchus."""
        kind, files = game_class(name), self._files(name)
        if not files:
            return dict(kind.settings)
        choices = [{key: v} for key, setting in kind.settings.items() for v in setting.values]
        refusals = []

        def plays(options: dict[str, Any]) -> bool:
            try:
                make_game(name, options | files)
            except OptionError as refusal:
                refusals.append(refusal)
                return False
            return True

        if (needed := next(filter(plays, [{}, *choices]), None)) is None:
            raise refusals[0]
        return {
            key: setting._replace(
                values=(*(v for v in setting.values if plays(needed | {key: v})),)
            )
            for key, setting in kind.settings.items()
        }

    def _refusal(self, spec: str, game: Game) -> str:
        try:
            self.agents[spec] = self.agents.get(spec) or load_agent(spec)
            self.agents[spec].check(game)
        except ZodiacError as error:
            return str(error)
        return ""

    def require_a_game(self, spec: str) -> None:
        if all(refusals := [self._refusal(spec, game) for game in self.games.values()]):
            raise OptionError(f"{spec} plays no game here: {'; '.join(refusals)}")

    def agent(self, game: Game, spec: str) -> Agent:
        if spec not in self.agents:
            raise OptionError(f"this server has no agent {shown(spec)}: start it with --agents")
        self.agents[spec].check(game)
        return self.agents[spec]

    def options(self, name: str) -> dict[str, Any]:
        """Those that a game has here unless others are chosen."""
        settings = self._settings[one_of("game", name, self._settings)]
        return {key: setting.values[0] for key, setting in settings.items()} | self._files(name)

    def game(self, name: str, options: Mapping[str, Any]) -> Game:
        return make_game(name, {**self.options(name), **options, **self._files(name)})

    def chosen_game(self, name: str, chosen: Mapping[str, Any], players: int) -> Game:
        settings, options = self._settings[name := one_of("game", name, self.games)], {}
        for typed, value in chosen.items():
            if value not in settings[key := one_of("setting", typed, settings)].values:
                raise OptionError(f"{key} cannot be {shown(value)} here")
            options[key] = value
        return self.game(name, options | {"players": players})

    def with_pictures(self, game: Game) -> Game:
        """A recorded game, with the pictures that this server's edition has for its cards."""
        if game.name not in self.games:
            raise OptionError(f"{game.title} is not drawn, so a page cannot show it")
        return pictured(game, self._edition) if self._edition and game.edition else game

    def _files(self, name: str) -> dict[str, Any]:
        takes_it = self._edition and "edition" in game_class(name).file_options
        return {"edition": self._edition} if takes_it else {}

    def data(self) -> dict[str, Any]:
        signs = [
            {"name": sign, "glyph": SIGN_GLYPHS[sign], "dates": dates_of(sign)} for sign in SIGNS
        ]
        return {"signs": signs, "games": [self._game_data(game) for game in self.games.values()]}

    def _game_data(self, game: Game) -> dict[str, Any]:
        settings = self._settings[game.name].items()
        return {
            "name": game.name,
            **primer(game),
            "powers": {sign: power.text for sign, power in game.powers.items()},
            "players": game.players,
            "player_counts": game.player_counts,
            "needs_signs": game.needs_signs,
            "has_handicaps": bool(game.handicap_options),
            "settings": {key: it._asdict() for key, it in settings if len(it.values) > 1},
            "usual_opponent": usual_opponent(game),
            "agents": [(spec, level_name(game, spec) or spec) for spec in self._offered[game.name]],
            "matchups": game.matchups,
        }


def primer(game: Game) -> dict[str, Any]:
    return {"title": game.title, "goal": game.goal, "rules": game.brief_rules()}
