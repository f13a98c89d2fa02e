"""Playing by clicking: choose a verb, then the highlighted words of a legal action."""

import os
import time

from zodiac_env import rendering
from zodiac_env.play.choosing import ActionBuilder
from zodiac_env.play.commentary import short_name
from zodiac_env.play.session import Session
from zodiac_env.play.toolbar import Button, Toolbar
from zodiac_env.rendering import Scene
from zodiac_env.rendering.scene import target_at
from zodiac_env.rendering.window import Event, Window
from zodiac_env.support.errors import OptionError, ZodiacError

PAUSE = 0.6  # seconds for which a position stays in view before an agent changes it
PATIENCE = 0.25  # seconds that one wait for events may last


def open_window(title: str) -> Window:
    """A window that someone can see, unless SDL's driver has been chosen on purpose."""
    chosen = "SDL_VIDEODRIVER" in os.environ
    window = Window(title)
    if not (window.visible or chosen):
        raise OptionError("there is no screen to open a window on: leave out --window")
    return window


def play_in_window(session: Session, window: Window) -> None:
    """Returns when the window is closed."""
    table = WindowTable(session, window)
    while not window.closed:
        table.tick(PATIENCE)


class WindowTable:
    def __init__(self, session: Session, window: Window) -> None:
        self.session, self.window = session, window
        self.verbs: list[str] = []  # all that have been legal, so that buttons keep their places
        self.at_screen: int | None = None  # the seat of the person who is looking
        self._moved_on()

    def tick(self, wait: float = 0) -> None:
        """Handle what the person has done, or else let an agent play one action."""
        session = self.session
        agents_turn = not (session.done or session.awaits_person)
        for event in self.window.events(min(wait, 0.02) if agents_turn else wait):
            if event.kind == "close":
                return
            try:
                self._handle(event)
            except ZodiacError as error:
                self._show(str(error), warning=True)
        rested = not self.window.visible or time.monotonic() - self._moved_at >= PAUSE
        if rested and not (session.done or session.awaits_person or self.window.closed):
            session.play_agent()
            self._moved_on(animate=True)

    def _handle(self, event: Event) -> None:
        session, choice = self.session, self.choice
        match self.toolbar.pressed(event, *self.size):
            case "quit":
                self.window.close()
            case "undo":
                taken = session.undo()
                self._moved_on(note="" if session.hides_hands else f"Took back: {taken}.")
            case "hint":
                self._show(f"{short_name(session.adviser)} is thinking...")
                self._show(session.hint().line())
            case "show my hand":
                self.at_screen = session.seat
                self._moved_on()
            case "play" if choice:
                self._play(choice)
            case str(verb) if choice:
                choice.restart(verb)
                self._show()
            case None if choice and event.key in ("escape", "backspace"):
                choice.restart(choice.verb)
                self._show()
            case None if choice and event.kind == "click":
                if word := target_at(self.scene, *event.position):
                    self._pick(choice, word)

    def _pick(self, choice: ActionBuilder, word: str) -> None:
        choice.pick(word)
        if choice.action is not None and not choice.offered:
            self._play(choice)
        else:
            self._show()

    def _play(self, choice: ActionBuilder) -> None:
        assert choice.action is not None
        self.session.play(choice.action)
        self._moved_on(animate=True)

    def _moved_on(self, animate: bool = False, note: str = "") -> None:
        session = self.session
        seated = not session.hides_hands or self.at_screen == session.seat
        self.choice = ActionBuilder(session) if session.awaits_person and seated else None
        if self.choice:
            self.verbs += [verb for verb in self.choice.verbs if verb not in self.verbs]
        else:
            self.at_screen = None
        self.scene: Scene = session.scene(session.seat if self.choice else session.onlooker)
        if animate and self.window.visible:
            toolbar = self._toolbar("; ".join(session.history.narration(len(session.actions) - 1)))
            self.window.play([toolbar.under(frame) for frame in rendering.frames(self.scene)])
            self.window.events()  # clicks made meanwhile were not meant for this position
        self._show(f"{note} {self._instruction()}")
        self._moved_at = time.monotonic()

    def _show(self, message: str = "", warning: bool = False) -> None:
        choice = self.choice
        offered, picked = (choice.offered, choice.picked) if choice else ((), ())
        picture = rendering.picture(self.scene, highlights=offered, selected=picked)
        self.size = picture.shape[1], picture.shape[0]
        self.toolbar = self._toolbar(message.strip() or self._instruction(), warning)
        self.window.show(self.toolbar.under(picture))

    def _instruction(self) -> str:
        session, choice = self.session, self.choice
        name = session.names[session.seat]
        if session.done:
            return "The game is over."
        if not session.awaits_person:
            return f"{name} is thinking..."
        if choice is None:
            return f"Pass the screen to {name}."
        if choice.action is not None:
            return f"{name}: {choice.text}. Press play, or click more highlighted targets."
        other = ", or choose another action" * (len(choice.verbs) > 1)
        return f"{name}: {choice.text} ... Click a highlighted target{other}."

    def _toolbar(self, message: str, warning: bool = False) -> Toolbar:
        choice = self.choice
        verbs, chosen = (choice.verbs, choice.verb) if choice else ([], "")
        left = [
            Button(verb, str(number), verb in verbs, verb == chosen)
            for number, verb in enumerate(self.verbs, 1)
        ]
        if choice is None and self.session.awaits_person:
            left = [Button("show my hand", "return", chosen=True)]
        elif choice and choice.action is not None:
            left.append(Button("play", "return", chosen=True))
        right = [Button("hint", "h", choice is not None), Button("undo", "u"), Button("quit", "q")]
        return Toolbar(message, left, right, warning)
