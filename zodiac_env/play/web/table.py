"""One game on the server, and what its page may be shown."""

import secrets
from dataclasses import dataclass, field
from typing import Any

from zodiac_env.play.cautions import cautions
from zodiac_env.play.session import Session
from zodiac_env.play.verdicts import Verdict
from zodiac_env.play.web.menu import primer
from zodiac_env.rendering.film import Art, board_data, move_data, summary_data
from zodiac_env.rendering.scene import NOBODY, drawing_of
from zodiac_env.support.errors import ZodiacError


class ConflictError(ZodiacError):
    """A request that made sense in an earlier position, or at another moment."""


@dataclass
class Table:
    session: Session
    setup: dict[str, Any] | None  # that makes a rematch; None for a game that is only reviewed
    version: int = 0  # rises with every change, so that a stale request is known
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    adviser: str | None = None  # who gives hints, if not the strongest
    verdicts: list[Verdict] = field(default_factory=list)  # of the review so far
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
        del self.verdicts[len(self.session.actions) :], self._moves[len(self.session.actions) :]

    def viewer(self, seat: int | None) -> int | None:
        """Whose hand shows. People who share a screen see theirs once they say who is looking."""
        session = self.session
        if not self.keeps_secrets:
            return None
        return seat if session.awaits_person and seat == session.seat else session.onlooker

    def offer(self, number: int, action: str) -> dict[str, Any]:
        scene = self.session.history.scene(number, NOBODY)
        return {"action": action, **drawing_of(scene).offer(scene, action)._asdict()}

    def position(self, number: int, seat: int | None, narrow: bool) -> dict[str, Any]:
        art: Art = {}
        scene = self.session.history.scene(number, self.viewer(seat))
        return {**summary_data(scene, art), "board": board_data(scene, narrow, art), "art": art}

    def view(self, seat: int | None, narrow: bool) -> dict[str, Any]:
        session, total = self.session, len(self.session.actions)
        self._moves += [move_data(session.history, at) for at in range(len(self._moves), total)]
        waits = self.is_playing and session.awaits_person
        chooses = waits and self.viewer(seat) != NOBODY
        return {
            "id": self.id,
            "version": self.version,
            "game": {"name": session.game.name, **primer(session.game)},
            "agents": session.agents,
            "setup": self.setup,
            "playing": self.is_playing,
            "secret": self.keeps_secrets,
            "resigned": session.resigned,
            "hand_over": waits and not chooses,
            "can_undo": self.is_playing and session.undoable() is not None,
            "moves": self._moves,
            "position": self.position(total, seat, narrow),
            "offers": [self.offer(total, text) for text in (session.legal() if chooses else ())],
            "cautions": cautions(session) if chooses else [],
        }
