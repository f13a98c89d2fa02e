"""One game on the server, and what its page may be shown."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from zodiac_env.core.game import NOT_ALLOWED
from zodiac_env.core.signs import SIGNS
from zodiac_env.play.seating import powers_in_play
from zodiac_env.play.session import Session
from zodiac_env.play.tactics import cautions, fatal_actions
from zodiac_env.play.verdicts import Verdict
from zodiac_env.play.web.menu import primer
from zodiac_env.play.web.requests import Look, Setup
from zodiac_env.rendering.film import Art, board_data, move_data, notes_data, summary_data
from zodiac_env.rendering.history import POWER, uses_power
from zodiac_env.rendering.scene import NOBODY, drawing_of
from zodiac_env.support.errors import ZodiacError

NO_CHOICE: dict[str, Any] = {"offers": [], "refusals": {}, "cautions": [], "lessons": []}


class ConflictError(ZodiacError):
    """A request that made sense in an earlier position, or at another moment."""


@dataclass
class Table:
    session: Session
    setup: Setup | None  # that makes a rematch; None for a game that is only reviewed
    version: int = 0  # rises with every change, so that a stale request is known
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    adviser: str | None = None  # who gives hints, if not the strongest
    handicap: str = ""  # in words
    paused: bool = False  # whether its agents wait to be told to go on
    verdicts: list[Verdict] = field(default_factory=list)  # of the review so far
    explained: list[dict[str, Any]] = field(default_factory=list)  # the same, for the page
    _moves: list[dict[str, Any]] = field(default_factory=list)

    @property
    def is_playing(self) -> bool:
        return self.setup is not None and not self.session.done

    @property
    def keeps_secrets(self) -> bool:
        return self.is_playing and bool(self.session.people) and self.session.game.hides_information

    def require_open(self, what: str) -> None:
        if self.keeps_secrets:
            raise ConflictError(f"{what} would show other hands, so it waits for the game's end")

    def require_turn(self, version: int | None, of_person: bool | None = None) -> None:
        if version != self.version:
            raise ConflictError("the game has moved on since then, so nothing was changed")
        if not self.is_playing:
            raise ConflictError("this game is over")
        if of_person not in (None, self.session.awaits_person):
            raise ConflictError(f"it is the turn of {self.session.names[self.session.seat]}")

    def changed(self) -> None:
        self.version += 1
        del self._moves[(total := len(self.session.actions)) :]
        if self.setup and self.setup.at:  # where a rematch starts, which may have been taken back
            self.setup.at = min(self.setup.at, total)

    def viewer(self, seat: int | None) -> int | None:
        """Whose hand shows. People who share a screen see theirs once they say who is looking."""
        session = self.session
        if not self.keeps_secrets:
            return None
        return seat if session.awaits_person and seat == session.seat else session.onlooker

    def offer(self, number: int, action: str) -> dict[str, Any]:
        scene = self.session.history.scene(number, NOBODY)
        offer = drawing_of(scene).offer(scene, action)
        power = uses_power(scene, scene.game.string_to_action(scene.g, action))
        return {"action": action, **offer._asdict(), "label": offer.label + POWER * power}

    def position(self, number: int, look: Look) -> dict[str, Any]:
        art: Art = {}
        scene = self.session.history.scene(number, self.viewer(look.seat))
        board = board_data(scene, look.screen, art)
        return {"number": number, **summary_data(scene, art), "board": board, "art": art}

    def view(self, look: Look) -> dict[str, Any]:
        session, total = self.session, len(self.session.actions)
        self._moves += [move_data(session.history, at) for at in range(len(self._moves), total)]
        waits = self.is_playing and session.awaits_person
        chooses = waits and self.viewer(look.seat) != NOBODY
        in_play = powers_in_play(session.game, session.g).items()
        powers = {SIGNS[session.g["signs"][seat]]: power.text for seat, power in in_play}
        return {
            "id": self.id,
            "version": self.version,
            "game": {"name": session.game.name, **primer(session.game), "powers": powers},
            "agents": session.agents,
            "handicap": self.handicap,
            "played_here": self.setup is not None,
            "playing": self.is_playing,
            "paused": self.paused,
            "secret": self.keeps_secrets,
            "hand_over": waits and not chooses,
            "can_undo": self.is_playing and session.undoable() is not None,
            "moves": self._moves,
            "position": self.position(total, look),
            **(self._choice() if chooses else NO_CHOICE),
        }

    def _choice(self) -> dict[str, Any]:
        """For the person on turn."""
        session, legal = self.session, self.session.legal()
        scene = session.scene(session.seat)
        drawing, fatal = drawing_of(scene), fatal_actions(scene)

        def refusals(attempts: list[str]) -> list[str]:
            barred = (text.split() for text in attempts if text not in legal)
            return [next(session.game.objections(scene.g, words), NOT_ALLOWED) for words in barred]

        def offer(text: str) -> dict[str, Any]:
            warning = fatal[text]._asdict() if text in fatal else None
            return self.offer(len(session.actions), text) | {"warning": warning}

        return {
            "offers": list(map(offer, legal)),
            "refusals": {word: refusals(texts) for word, texts in drawing.attempts(scene).items()},
            "cautions": notes_data(cautions(scene)),
            "lessons": [
                {"key": f"{session.game.name} {key}", **note._asdict()}
                for key, note in drawing.lessons(scene).items()
            ],
        }
