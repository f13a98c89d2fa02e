"""Putting an action together from clicks, one word of its text at a time."""

from contextlib import suppress

from zodiac_env.play.session import Session
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import IllegalActionError, ParseError, ZodiacError


def why_not(session: Session, word: str) -> str:
    """Why no legal action names this space or card, in the words of the game's own refusal."""
    for verb in dict.fromkeys(text.split()[0] for text in session.legal()):
        try:
            session.batch.string_to_action(f"{verb} {word}")
        except IllegalActionError as refusal:
            return str(refusal)
        except ParseError:
            continue
    return f"nothing can be done with {shown(word)} now"


class ActionBuilder:
    """A verb, and the words picked so far, in the session's present position."""

    def __init__(self, session: Session) -> None:
        self._read = session.batch.string_to_action
        self._legal = [text.split() for text in session.legal()]
        self.verbs = list(dict.fromkeys(words[0] for words in self._legal))
        self.restart(self.verbs[0])

    def restart(self, verb: str, picked: tuple[str, ...] = ()) -> None:
        self.verb, self.picked = verb, picked
        self.action = self._action(*picked)  # None until the words make a legal action
        self.offered: set[str] = set()
        for first, *words in self._legal:
            if first != verb or len(words) <= len(picked):
                continue
            if tuple(words[: len(picked)]) == picked:
                self.offered.add(words[len(picked)])
            elif set(picked) < set(words):
                # Some actions, such as adding cards, may be spelt in any order.
                others = set(words) - set(picked) - self.offered
                self.offered |= {word for word in others if self._action(*picked, word) is not None}

    @property
    def text(self) -> str:
        return " ".join([self.verb, *self.picked])

    def pick(self, word: str) -> None:
        """Add an offered word, or drop a picked one and those after it. Others raise, with why."""
        if word in self.offered:
            return self.restart(self.verb, (*self.picked, word))
        if word in self.picked:
            return self.restart(self.verb, self.picked[: self.picked.index(word)])
        takers = list(dict.fromkeys(words[0] for words in self._legal if words[1:2] == [word]))
        if takers and not self.picked and not self._is_of_its_kind(word):
            if len(takers) > 1:
                raise IllegalActionError(f"choose {' or '.join(takers)} first")
            return self.restart(takers[0], (word,))
        with suppress(ParseError):
            self._read(f"{self.text} {word}")
        raise IllegalActionError(f"no legal action begins '{self.text} {word}'")

    def _is_of_its_kind(self, word: str) -> bool:
        """Whether the verb could take the word in some position: `place` never takes a ring."""
        example = next(words for words in self._legal if words[0] == self.verb)
        try:
            self._read(" ".join([self.verb, word, *example[2:]]))
        except ZodiacError as error:
            return not isinstance(error, ParseError)
        return True

    def _action(self, *words: str) -> int | None:
        try:
            return self._read(" ".join([self.verb, *words]))
        except ZodiacError:
            return None
