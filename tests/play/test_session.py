"""Undoing, resigning and changing seats, and what a record keeps of them."""

import pickle
from pathlib import Path

import pytest

from zodiac_env import ParseError, ZodiacError, load_record, make_batch, rendering
from zodiac_env.play.session import Session
from zodiac_env.records.reading import parse_record
from zodiac_env.rendering.history import History

SAMPLE = Path(__file__).parent.parent / "samples" / "record-v2-clash-resigned.txt"


def seated(game, position=None, **options):
    batch = make_batch(game, 1, seed=0, backend="numpy", **options)
    if position:
        batch.reset(options={"position": position})
    names = ("Ada", "Bo", "Cy", "Di")[: batch.players]
    return Session(History(batch.game, names, [batch.raw[0]]), [None] * batch.players, 0)


def play(session, *actions):
    for text in actions:
        session.play(session.legal()[text])


def test_undo_stays_within_the_round():
    session = seated("astrocards", "hands=Tau4,ecliptic/Leo1,ecliptic", players=2, rounds=2)
    play(session, "add Tau4")
    with pytest.raises(ZodiacError, match="in this round"):
        session.undo()
    play(session, first := next(iter(session.legal())))
    assert session.undo() == first and session.undoable() is None


@pytest.mark.parametrize(
    ("game", "options", "seat", "winners", "words"),
    [
        ("clash", {"signs": ("leo", "virgo")}, 0, (1,), "Virgo wins: Ada resigned"),
        ("clash", {"players": 4}, 3, (0, 2), "win: Di resigned"),
        (
            "astrocards",
            {"players": 3, "position": "hands=Tau4,ecliptic/Leo1/ecliptic scores=90,10,20"},
            0,
            (2,),
            "Cy wins: Ada resigned",
        ),
    ],
)
def test_a_resignation_names_the_winners_in_the_record(game, options, seat, winners, words):
    session = seated(game, **options)
    session.resign(seat)
    record = parse_record(session.record().to_text())
    assert (record.result[:2], record.resigned) == (("resigned", winners), seat)
    assert words in rendering.text(record.history().scene(0, None))
    assert rendering.svg(record.history().scene(0, None))


def test_only_a_record_that_needs_the_second_format_has_it():
    session = seated("clash")
    play(session, "spin sun")
    assert session.record().to_text().startswith("zodiac record 1\n")
    session.history = session.history.taken_over(("Cy", "Bo"))
    assert session.record().to_text().startswith("zodiac record 2\n")
    (session := seated("clash")).resign(0)
    assert session.record().to_text().startswith("zodiac record 2\n")


def test_actions_keep_their_movers_when_seats_change_hands():
    record = load_record(SAMPLE)
    assert record.to_text() == SAMPLE.read_text() and pickle.loads(pickle.dumps(record)) == record
    history = record.history()
    assert record.players == ("Ada", "Easy")
    assert [history.mover(index) for index in range(5)] == ["Ada", "Ada", "Bo", "Easy", "Ada"]

    session = Session(history.until(4).taken_over(("Cy", "Easy")), [None, "greedy"], 0)
    assert session.undoable() is None  # those were Ada's
    play(session, "spin sun")
    again = parse_record(session.record().to_text()).history()
    assert [again.told(index).name for index in range(5)] == ["Ada", "Ada", "Bo", "Easy", "Cy"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("resigned: 0", "resigned: 2", "line 13: unknown seat"),
        ("resigned: 0", "resigned: 0\n0: spin sun", "line 14: the game is over"),
        ("winners=1", "winners=0", "play ends: resigned winners=1"),
        ("player 1: Easy", "player 2: Easy", "line 10"),
    ],
)
def test_a_wrong_resignation_or_seat_is_refused(old, new, said):
    with pytest.raises(ParseError, match=said):
        parse_record(SAMPLE.read_text().replace(old, new))


def test_a_drawing_names_the_last_actions_own_player():
    session = seated("astrocards", "hands=Tau3,Tau4,ecliptic/Leo1,ecliptic", players=2)
    play(session, "add Tau3")
    text = rendering.text(session.history.taken_over(("Cy", "Di")).scene(1, None))
    assert "Ada: add Tau3" in text and "Di to add" in text
