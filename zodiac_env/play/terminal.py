"""Playing by typing."""

import difflib
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console

from zodiac_env import rendering
from zodiac_env.agents.base import Agent
from zodiac_env.core.signs import SIGNS
from zodiac_env.play.hints import hint_from
from zodiac_env.play.seating import powers_in_play
from zodiac_env.play.session import Session
from zodiac_env.support.errors import OptionError, ParseError, ZodiacError
from zodiac_env.support.files import user_path

WIDTH = 79
SUMMARISED = 45  # choices shown for each verb before every prompt
CLEAR_WITH_SCROLLBACK = "\033[H\033[2J\033[3J"
BLANK_PAGE = "\n" * 60
COMMANDS = {
    "legal": "list every legal action; type its number to play it",
    "rules": "show the goal, the rules in brief and the powers in play",
    "hint": "ask for advice, with its reason",
    "undo": "take back your last action",
    "resign": "give this game up",
    "board": "show the position again",
    "save": "save FILE: keep this game's record there from now on",
    "help": "show this list",
    "quit": "stop playing",
}
ALIASES = {"?": "help", "list": "legal", "moves": "legal", "u": "undo", "q": "quit", "exit": "quit"}


def play_in_terminal(session: Session, agents: Sequence[Agent | None], adviser: Agent) -> None:
    """Returns when the game ends, or the person quits or input ends."""
    try:
        _Terminal(session, agents, adviser).run()
    except _QuitError:
        print()


class _QuitError(Exception):
    """Not `EOFError`, which an agent's own code may raise."""


class _Terminal:
    def __init__(self, session: Session, agents: Sequence[Agent | None], adviser: Agent) -> None:
        self.session, self.agents, self.adviser = session, agents, adviser
        self.at_screen: int | None = None  # the seat of the person who is looking
        self.seen = len(session.actions)  # how many actions there were when they last chose
        self.told = len(session.actions)  # how many actions have been narrated on this screen

    def run(self) -> None:
        session = self.session
        _say(f"{session.game.title}. {session.game.goal} Type rules for more.")
        for power in _powers(session):
            _say(power)
        while not session.done:
            if agent := self.agents[session.seat]:
                session.play(int(agent.act_batch(session.batch)[0]))
            else:
                self._hand_over()
                self._board()
                self._ask()
            self._narrate()
        print(f"\n{rendering.text(session.scene(None))}")

    def _narrate(self) -> None:
        for index in range(self.told, len(self.session.actions)):
            for place, line in enumerate(self.session.history.narration(index)):
                _say(line, "  " * bool(place))
        self.told = len(self.session.actions)

    def _hand_over(self) -> None:
        """Wipe one person's hand off the screen before the next one sits down."""
        session = self.session
        has_secrets = len(session.people) > 1 and session.game.hides_information
        others_played = any(g["seat"] != session.seat for g in session.history.states[self.seen :])
        if has_secrets and (self.at_screen != session.seat or others_played):
            print(CLEAR_WITH_SCROLLBACK if sys.stdout.isatty() else BLANK_PAGE, end="")
            self.told = max(0, len(session.actions) - session.game.players)
            self._narrate()
            prompt = f"Pass the keyboard to {session.names[session.seat]}. Type y and press Enter. "
            # At a keyboard, Enter alone may be the last player's, pressed twice or held.
            while not (typed := _read(prompt).lower()) and sys.stdin.isatty():
                pass
            if ALIASES.get(typed, typed) == "quit":
                raise _QuitError
        self.at_screen, self.seen = session.seat, len(session.actions)

    def _ask(self) -> None:
        """Prompt until the position changes."""
        session, played = self.session, len(self.session.actions)
        while len(session.actions) == played and not session.done:
            if typed := _read(f"{session.names[session.seat]}> "):
                try:
                    self._obey(typed)
                except ZodiacError as error:
                    print(textwrap.fill(str(error), WIDTH))

    def _obey(self, typed: str) -> None:
        first, *rest = typed.split(maxsplit=1)
        command = ALIASES.get(first.lower(), first.lower())
        if command == "save":
            self._save("".join(rest))
        elif command in COMMANDS and not rest:
            getattr(self, f"_{command}")()
        else:
            self.session.play(self._action(typed, command))

    def _action(self, typed: str, first_word: str) -> int:
        legal = list(self.session.legal().values())
        if typed.isascii() and typed.isdigit() and len(typed) < 10:
            if not 1 <= int(typed) <= len(legal):
                raise OptionError(f"the legal actions are numbered 1 to {len(legal)}: type legal")
            return legal[int(typed) - 1]
        try:
            return self.session.batch.string_to_action(typed)
        except ParseError as error:
            if len(verbs := {text.split()[0] for text in self.session.legal()}) == 1:
                with suppress(ParseError):  # the only verb may be left out
                    return self.session.batch.string_to_action(f"{verbs.pop()} {typed}")
            meant = difflib.get_close_matches(first_word[:20], COMMANDS, n=1, cutoff=0.7)
            advice = f"Did you mean the command {meant[0]}?" if meant else "Type help for commands."
            raise ParseError(f"{error}. {advice}") from None

    def _board(self) -> None:
        print(f"\n{rendering.text(self.session.scene(self.session.seat))}\n")
        by_verb: dict[str, list[str]] = {}
        for text in self.session.legal():
            verb, _, rest = text.partition(" ")
            by_verb.setdefault(verb, []).append(rest)
        for verb, choices in by_verb.items():
            listed = " | ".join(choice.replace(" ", "\N{NBSP}") for choice in choices[:SUMMARISED])
            more = " | ... (type legal)" * (len(choices) > SUMMARISED)
            label = f"  {verb:8}"
            lines = textwrap.fill(
                listed + more, WIDTH, initial_indent=label, subsequent_indent=" " * len(label)
            )
            print(lines.replace("\N{NBSP}", " "))
        print(f"Type an action, such as '{next(iter(self.session.legal()))}', or help.")

    def _legal(self) -> None:
        entries = [f"{number:3} {text}" for number, text in enumerate(self.session.legal(), 1)]
        width = max(map(len, entries)) + 2
        rows = -(-len(entries) // max(1, WIDTH // width))
        for row in range(rows):
            print("".join(entry.ljust(width) for entry in entries[row::rows]).rstrip())

    def _hint(self) -> None:
        with Console(stderr=True).status("Thinking (the first time, this compiles for a minute)"):
            hint = hint_from(self.adviser, self.session.scene(self.session.seat))
        _say(hint.line())

    def _rules(self) -> None:
        _say(self.session.game.goal)
        for rule in [*self.session.game.brief_rules(), *_powers(self.session)]:
            _say(rule, "- ")

    def _undo(self) -> None:
        print(f"Took back: {self.session.undo()}")
        self.told = len(self.session.actions)

    def _resign(self) -> None:
        self.session.resign(self.session.seat)

    def _save(self, name: str) -> None:
        if not name:
            raise OptionError("write it as: save FILE")
        try:
            path = user_path(name)
            if path.exists() and path != self.session.saved_as:
                raise OptionError(f"{path} exists: choose another name")
            self.session.save_as(path)
        except ZodiacError:
            raise
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise OptionError(f"cannot save {name!r}: {reason}") from None
        print(f"Saving to {path} after every action.")

    def _help(self) -> None:
        print("Type an action in any letter case, or a command:")
        for command, meaning in COMMANDS.items():
            print(f"  {command:8}{meaning}")

    def _quit(self) -> None:
        raise _QuitError


def _powers(session: Session) -> list[str]:
    said, powers = [], powers_in_play(session.game, session.g)
    for seat, index in enumerate(session.batch.signs[0] if session.game.powers else ()):
        power = powers.get(seat)
        how = f". {power.text} Typed as: {power.action}" if power else ", without its power."
        said.append(f"{session.names[seat]} plays {SIGNS[index].title()}{how}")
    return said


def _say(words: str, lead: str = "") -> None:
    print(textwrap.fill(words, WIDTH, initial_indent=lead, subsequent_indent="  "), flush=True)


def _read(prompt: str) -> str:
    try:
        typed = input(prompt)
    except EOFError:
        raise _QuitError from None
    if not sys.stdin.isatty():
        print()  # piped input is not echoed
    return typed.strip()
