"""What an agent and a network can both say of themselves."""

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.support.identity import OPAQUE, Identity
from zodiac_env.support.pickling import Pickled


class Player(Pickled):
    name: str

    def check(self, game: Game) -> None:
        """Raise if it cannot play the game."""

    def signs(self, game: Game) -> tuple[str, ...]:
        """Those that it was made to play."""
        return SIGNS

    def identity(self, game: Game) -> Identity:
        return [OPAQUE]

    def opponents_met(self, game: Game) -> list[Identity] | None:
        """In training. None if it does not say."""
        return None

    def travels(self) -> bool:
        """Whether a copy in another process will do. Users' objects may hold state or resources."""
        return False
