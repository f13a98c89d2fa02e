import io
import re
import shlex
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.contracts import FUZZ
from zodiac_env import SIGNS, load_agent, load_record, make_batch
from zodiac_env.play.session import Session
from zodiac_env.play.terminal import BLANK_PAGE, CLEAR_WITH_SCROLLBACK, play_in_terminal
from zodiac_env.records.reading import parse_record
from zodiac_env.rendering.history import History

SAMPLES = Path(__file__).parent.parent / "samples"
START = ("--position", "signs=leo,pisces rings=3,0,5 movers=leo/pisces")
CARDS = "hands=Tau2,Tau3,Tau4,Leo2,ecliptic/Leo1,Gem4,ecliptic,ecliptic"


@pytest.fixture
def play(zodiac, monkeypatch):
    """Types the lines into `zodiac play`, and gives what it printed."""

    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        status, output = zodiac("play", "--seed", 0, *arguments)
        assert status == 0
        return output.out

    return run


def signs_of(path):
    return [SIGNS[index] for index in load_record(path).start().signs[0]]


def test_four_people_type_a_whole_game_in_capitals(play):
    kept = load_record(SAMPLES / "record-v1-clash-strategic-teams.txt")
    start = ("--strategic", "--players", 4, "--position", kept.entries[0].text)
    said = play(map(str.upper, kept.actions), *start, "--against", "person", "--save", "game.txt")
    assert load_record("game.txt").entries == kept.entries
    assert "win: a line is filled" in said and "zodiac replay game.txt" in said


@pytest.mark.slow
@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_whole_game_against_an_agent_repeats_with_its_seed(play, game):
    for name in ("first.txt", "second.txt"):
        play(["1"] * 400, game, "--seat", 1, "--name", "Ada", "--save", name)
    record = load_record("first.txt")
    assert record.result.status == "finished" and record == load_record("second.txt")
    assert record.players[1] == "Ada" and record.players[0].startswith("greedy")


def test_mistakes_are_explained_and_cost_nothing(play):
    typed = ["", "plase virgo", "place mars", "99", "hnt", "undo", "save", "legal", "help", "2"]
    said = " ".join(play(typed, *START, "--save", "game.txt").split())
    for told in (
        "Did you mean 'place'?",
        "mars is not next to your mover",
        "numbered 1 to 7",
        "Did you mean the command hint?",
        "no action of yours to take back",
        "write it as: save FILE",
        "2 place virgo",
        "undo take back your last action",
    ):
        assert told in said
    assert load_record("game.txt").actions == ["place virgo"]


def test_undo_takes_back_the_agents_reply_too(play):
    said = play(["place virgo", "spin sun", "undo", "quit", "spin sun"], *START, "--save", "g.txt")
    assert "greedy: " in said and "Took back: spin sun" in said
    assert load_record("g.txt").actions == ["place virgo"]


def test_a_hint_finds_the_win(play):
    position = "signs=leo,virgo rings=0,0,0 movers=sun1/virgo stars=aries,jupiter,venus/- taken=1"
    assert "would play place sun0" in play(["hint"], "--position", position)


@pytest.mark.slow
def test_an_interrupted_game_is_kept_and_goes_on_as_it_says(zodiac, play, monkeypatch):
    interrupting = Mock(side_effect=["1", "1", "1", KeyboardInterrupt])
    game = ("astrocards", "--players", 2, "--rounds", 2, "--position", CARDS, "--name", "Ada L")
    with monkeypatch.context() as patch:
        patch.setattr("builtins.input", interrupting)
        status, output = zodiac("play", *game, "--save", "my game.txt")
    stopped = load_record("my game.txt")
    assert status == 130 and stopped.result.status == "unfinished"
    play(["1"] * 100, *shlex.split(output.out.partition("To go on: zodiac play")[2]))
    finished = load_record("my game.txt")
    assert finished.entries[: len(stopped.entries)] == stopped.entries
    assert finished.result.status == "finished" and finished.players == ("Ada L", "greedy")


def test_saving_can_begin_late_and_replaces_nothing(play):
    Path("mine.txt").write_text("precious")
    typed = ["place virgo", "save mine.txt", "save mine.txt/x", "save \0", "SAVE Late.txt", "2"]
    said = play(typed, *START, "--against", "person")
    assert "mine.txt exists" in said and "cannot save" in said and "cannot name a file" in said
    assert Path("mine.txt").read_text() == "precious"
    assert load_record("Late.txt").actions == ["place virgo", "spin inner"]


@pytest.mark.parametrize("terminal", [False, True])
def test_hot_seat_wipes_each_hand_before_the_next_is_shown(play, monkeypatch, terminal):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: terminal, raising=False)
    game = ("astrocards", "--players", 2, "--position", CARDS, "--name", "Ada")
    said = play(["", "add tau2", "", "undo", "quit"], *game, "--against", "person:Bo")
    pages = said.split(CLEAR_WITH_SCROLLBACK if terminal else BLANK_PAGE)[1:]
    assert [re.findall("Hand of (.*):", page) for page in pages] == [["Ada"], ["Bo"], []]
    assert all("Hand of" not in page.partition("press Enter")[0] for page in pages)
    assert "Ada: add Tau2 (Ada +" in pages[1]


def test_an_agents_hand_stays_hidden_until_the_end(play):
    assert re.findall("Hand of (.*):", play(["1", "1"], "astrocards")) == ["person"] * 3


def test_signs_come_from_a_birthday_a_name_or_a_matchup(play):
    play([], "--birthday", "1990-08-05", "--seat", 1, "--save", "a.txt")
    play([], "--sign", "LIBRA", "--against", "random,person,greedy", "--save", "b.txt")
    play([], "--matchup", "aries+aquarius-cancer+taurus", "--save", "c.txt")
    play([], "astrocards", "--birthday", "25 Dec", "--save", "d.txt")
    assert signs_of("a.txt")[1] == "leo"
    assert signs_of("b.txt")[0] == "libra" and len(set(signs_of("b.txt"))) == 4
    assert load_record("b.txt").players == ("person #0", "random", "person #2", "greedy")
    assert signs_of("c.txt") == ["aries", "cancer", "aquarius", "taurus"]
    assert signs_of("d.txt")[0] == "capricorn"


def test_a_policy_gets_its_own_sign_and_says_when_it_has_another(zodiac, play, monkeypatch):
    leo = load_agent(lambda observations, masks: masks.argmax(axis=1))
    leo.name, leo.signs = "runs/lion", lambda game: ("leo",)
    monkeypatch.setattr("zodiac_env.cli.play.load_agent", lambda spec, seed: leo)
    said = play(["hint"], "--sign", "virgo")
    assert "lion plays Leo." in said and "lion (not trained for Virgo) would play" in said
    assert "lion (not trained for Aries) plays Aries." in play([], "--signs", "leo,aries")
    assert "others have taken" in zodiac("play", "--players", 4)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--birthday 05/08", "ambiguous"),
        ("--sign leo --birthday 1990-08-05", "give one of them"),
        ("--sign loe", "Did you mean 'leo'"),
        ("--matchup leo-pices", "Did you mean 'leo-pisces'"),
        ("--seat 2", "--seat must be from 0 to 1"),
        ("--against greedi", "greedy"),
        ("--hints greedi", "greedy"),
        ("--players 4 --against greedy,random", "lists 2 players, but 3 other seats"),
        ("astrocards --strategic", "unknown astrocards option 'strategic'"),
        ("--position nonsense", "position"),
        ("--save taken.txt", "exists"),
        ("--resume open.txt", "needs --against"),
        ("--resume open.txt --against greedy --strategic", "from the record"),
        ("--resume taken.txt --against greedy", "is over"),
    ],
)
def test_bad_arguments_are_refused_before_play(zodiac, arguments, message):
    finished = (SAMPLES / "record-v1-clash-base.txt").read_text()
    Path("taken.txt").write_text(finished)
    Path("open.txt").write_text("\n".join([*finished.splitlines()[:8], "result: unfinished"]))
    status, output = zodiac("play", *arguments.split())
    assert message in status and output.out == ""
    assert Path("taken.txt").read_text() == finished


WORDS = st.sampled_from(["place", "spin", "pull", "virgo", "sun", "undo", "legal", "3", "²", "-1"])


@pytest.mark.slow
@FUZZ
@given(st.lists(st.lists(WORDS | st.text(max_size=3), max_size=3).map(" ".join), max_size=4))
def test_any_typing_leaves_a_game_that_replays(monkeypatch, lines):
    batch = make_batch("clash", 1, seed=0, signs=("leo", "taurus"))
    session = Session(History(batch.game, ("a", "b"), [batch.raw[0]]), [None, None], 0)
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
    play_in_terminal(session, [None, None], load_agent("random"))
    assert parse_record(session.record().to_text()).replay().position() == session.batch.position()


def test_a_new_player_is_told_the_goal_the_rules_and_what_happened(zodiac, monkeypatch):
    typed = iter(["rules", "hint", "Aldebaran", *["1"] * 9])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    position = "hands=Tau4,Leo2,ecliptic/Leo1,ecliptic"
    said = " ".join(
        zodiac("play", "astrocards", "--players=2", "--position", position)[1].out.split()
    )
    for words in ("Score the most points", "An indicator card names only a group", "Its value is"):
        assert words in said
    assert "add Tau4 (person +25) person claims Taurus, ecliptic (+65)" in said
    assert "Round 1 ends: person +" in said


def test_at_a_keyboard_enter_alone_uncovers_no_hand(zodiac, monkeypatch):
    monkeypatch.setattr(sys, "stdin", keyboard := io.StringIO("y\nadd tau2\n\n\n\nquit\n"))
    keyboard.isatty = lambda: True
    game = ("astrocards", "--players", 2, "--position", CARDS, "--against", "person:Bo")
    assert re.findall("Hand of (.*):", zodiac("play", *game)[1].out) == ["person"]


def test_resigning_and_other_players_going_on_are_in_the_record(play):
    play(["place virgo", "spin sun"], *START, "--name", "Ada", "--save", "g.txt")
    again = "--resume", "g.txt", "--save", "g.txt", "--against", "random", "--name", "Bo"
    assert "Pisces wins: Bo resigned" in play(["resign"], *again)
    record = load_record("g.txt")
    assert record.result.winners == (1,) and record.players == ("Bo", "random")
    assert record.history().names_at(0) == ("Ada", "greedy")


def test_even_plays_with_the_handicap_and_says_which(play, zodiac):
    said = play([], "--even", "--signs", "cancer,capricorn", "--save", "g.txt")
    plain = make_batch("clash", 1, signs=("cancer", "capricorn")).game
    options, text = plain.handicap()
    assert text in " ".join(said.split())
    assert load_record("g.txt").game.options == plain.from_options(plain.options | options).options
    assert "cannot go with --position" in zodiac("play", "--even", *START)[0]
    assert "handicap" in zodiac("play", "astrocards", "--even")[0]


def test_a_sign_without_its_power_is_not_taught_it(play):
    said = " ".join(play(["rules"], *START, "--powers", "false,true").split())
    assert "Leo, without its power" in said and "spawn" not in said and "Jump over" in said
