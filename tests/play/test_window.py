"""Games played through pygame's own event queue, without a screen."""

import random

import numpy as np
import pytest

from zodiac_env import ZodiacError, load_agent, make_batch
from zodiac_env.play.choosing import ActionBuilder
from zodiac_env.play.session import Session
from zodiac_env.play.watching import Viewing, step_in_window
from zodiac_env.play.window import WindowTable, open_window
from zodiac_env.rendering.scene import targets

pygame = pytest.importorskip("pygame")
START = "signs=taurus,gemini rings=3,0,5 movers=taurus/gemini"
TAURUS = "signs=taurus,leo rings=0,0,0 movers=mars/leo stars=earth,moon,venus/pluto"
CARDS = "hands=Tau2,Tau3,Tau4,Leo2,ecliptic/Leo1,Gem4,ecliptic,ecliptic"


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with open_window("test") as opened:
        pygame.event.clear()
        yield opened


def session_at(game, position, against=None, **options):
    batch = make_batch(game, 1, seed=0, players=2, **options)
    batch.reset(options={"position": position})
    agents = [None, against and load_agent(against)]
    return Session(batch, agents, ["Ada", "Bo"], load_agent("greedy"))


def post_key(name):
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.key.key_code(name)))


class Person(WindowTable):
    def click(self, *names):
        for name in names:
            buttons = {button.name: box for button, box in self.toolbar.boxes(*self.size).items()}
            at = (targets(self.scene) | buttons)[name].centre
            pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=1))
            self.tick()

    def press(self, key):
        post_key(key)
        self.tick()


@pytest.mark.parametrize(
    ("game", "start"), [("clash", START), ("astrocards", CARDS)], ids=lambda t: t[:10]
)
def test_a_game_is_won_by_clicks(window, game, start):
    session = session_at(game, start, against="random")
    person, meant = Person(session, window), []
    while not session.done:
        if session.awaits_person:
            meant.append(session.hint().best)
            person.click(*meant[-1].split())
            if person.choice and person.choice.picked:
                person.click("play")
        else:
            person.tick()
    record = session.record()
    assert [text for seat, text in record.entries if seat == 0] == meant
    assert record.result.winners == (0,)
    assert person.toolbar.message == "The game is over."
    person.click("quit")
    assert window.closed


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_every_legal_action_can_be_clicked(game):
    batch, verbs = make_batch(game, 200, seed=0), set()
    for _ in range(40):
        batch.step(batch.random_actions())
    by_kind = {}
    for index in np.flatnonzero(~batch.done):
        for action in np.flatnonzero(batch.take(index).action_mask()[0]):
            words = batch.action_to_string(action, index).split()
            by_kind.setdefault((words[0], len(words)), []).append((index, action, words))
    for cases in by_kind.values():
        for index, action, (verb, *words) in random.Random(0).sample(cases, min(4, len(cases))):
            seats = [None] * batch.players
            session = Session(batch.take(index), seats, [*"abcd"][: len(seats)], None)
            choice, boxes = ActionBuilder(session), targets(session.scene(session.seat))
            choice.restart(verb)
            for word in words:
                assert word in choice.offered and word in boxes
                choice.pick(word)
            assert choice.action == action
            verbs.add(verb)
    assert len(verbs) == {"clash": 10, "astrocards": 2}[game]


def test_a_chain_is_built_corrected_played_and_taken_back(window):
    session = session_at("clash", TAURUS)
    person = Person(session, window)
    plain = pygame.surfarray.array3d(window._window.get_surface())
    person.press("5")
    person.click("ceres", "earth", "moon", "moon")
    assert (person.choice.text, session.actions) == ("pull ceres earth", [])
    assert (pygame.surfarray.array3d(window._window.get_surface()) != plain).any()
    person.press("escape")
    person.click("sun3", "earth", "moon")
    person.press("return")
    assert session.record().actions == ["pull sun3 earth moon"]
    person.click("undo")
    assert session.actions == [] and "Took back: pull sun3" in person.toolbar.message
    person.press("h")
    assert person.toolbar.message.startswith("greedy would play ")


def test_a_wrong_click_says_why_and_a_ring_needs_no_verb(window):
    session = session_at("clash", TAURUS)
    person = Person(session, window)
    person.click("earth")
    assert person.toolbar.warning and "earth is not empty" in person.toolbar.message
    person.click("spin", "ceres")
    assert person.toolbar.message == "choose place or move or pull first"
    person.click("place", "inner")
    assert session.record().actions == ["spin inner"]


def test_a_double_click_does_not_remove_the_star_that_it_placed(window, monkeypatch):
    session = session_at("clash", "signs=leo,pisces rings=3,0,5 movers=leo/pisces")
    person = Person(session, window)
    at = targets(person.scene)["virgo"].centre
    again = pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
    monkeypatch.setattr(type(window), "visible", True)
    monkeypatch.setattr(window, "play", lambda pictures: pygame.event.post(again))
    person.click("virgo")
    person.tick()
    assert session.record().actions == ["place virgo"]


def test_hot_seat_shows_a_hand_only_when_its_owner_asks(window):
    session = session_at("astrocards", CARDS)
    person = Person(session, window)
    assert targets(person.scene) == {}
    person.click("show my hand", "Tau4", "Tau2", "play")
    assert session.record().actions == ["add Tau2 Tau4"]
    person.press("h")
    assert targets(person.scene) == {}
    assert person.toolbar.message == "Pass the screen to Bo."
    person.press("return")
    assert set(targets(person.scene)) == {"Leo1", "Gem4"}
    person.press("u")
    assert targets(person.scene) == {}


def test_a_replay_follows_the_arrow_keys(window, monkeypatch):
    session = session_at("clash", TAURUS)
    for text in ("place ceres", "spin sun", "move virgo"):
        session.play(session.legal()[text])
    viewing, shown = Viewing(session.record(), None, None), []
    keys = iter(["left", "right", "end", "right", "left", "home", "q"])
    scene, events = viewing.scene, window.events
    monkeypatch.setattr(viewing, "scene", lambda number: shown.append(number) or scene(number))
    monkeypatch.setattr(window, "events", lambda wait: post_key(next(keys)) or events(wait))
    step_in_window(viewing, range(4), window)
    assert shown == [0, 1, 3, 2, 0]


def test_a_window_that_nobody_could_see_is_refused(window, monkeypatch):
    monkeypatch.delenv("SDL_VIDEODRIVER")  # SDL keeps the screenless driver that it started with
    with pytest.raises(ZodiacError, match="no screen"):
        open_window("test")
