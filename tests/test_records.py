import copy
import lzma
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.astrocards.table import deal
from tests.games.contracts import FUZZ
from zodiac_env import (
    IllegalActionError,
    ParseError,
    ZodiacError,
    astrocards_v0,
    clash_v0,
    load_record,
    make_batch,
)
from zodiac_env.games.clash.text.notation import FORMS
from zodiac_env.records import Recorder
from zodiac_env.records.reading import parse_record

SAMPLES = sorted((Path(__file__).parent / "samples").glob("record-v*.txt"))
SHORT = """\
zodiac record 1
game: clash v0
options: {"max_turns": 1}
player 0: Ada
player 1: greedy
position: signs=leo,pisces rings=3,0,5 movers=leo/pisces seat=0 turns_left=1 variant=base
0: place virgo
0: spin outer
result: truncated
"""
ENDGAME = "hands=Tau4,ecliptic/Leo1,ecliptic scores=310,295 round=1 seat=0"


def play_on(env, steps=10_000):
    for _ in range(steps):
        if not env.batch.done[0]:
            env.step(env.batch.random_actions()[0])
    return env


def into_second_round():
    env = astrocards_v0.env(players=2, rounds=2)
    env.reset(seed=5, options={"position": ENDGAME})
    return play_on(env, 3)


@pytest.mark.slow
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_kept_game_of_each_variant_still_plays_to_its_result(path):
    assert load_record(path).to_text() == path.read_text()


def test_the_kept_games_use_every_kind_of_action():
    lines = [line.split() for path in SAMPLES for line in path.read_text().splitlines()]
    assert {words[1] for words in lines if words[0][0].isdigit()} == {*FORMS, "open", "add"}


def test_an_env_records_what_was_played_and_not_what_was_refused():
    env = clash_v0.env(max_turns=1)
    env.reset(seed=0)
    env.step(60)
    env.reset(options={"position": "signs=leo,pisces rings=3,0,5 movers=leo/pisces"})
    env.step(env.string_to_action("place virgo"))
    with pytest.raises(IllegalActionError):
        env.step(0)
    assert env.record().result.status == "unfinished"
    env.step(env.string_to_action("spin outer"))
    env.step(None)
    assert env.record(["Ada", "greedy"]).to_text() == SHORT


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_an_env_keeps_its_own_record(duplicate):
    env = into_second_round()
    other = play_on(duplicate(env), 4)
    assert other.record().actions[:3] == env.record().actions
    assert other.record().replay().position() == other.position() != env.position()


def test_given_deals_for_later_rounds_are_recorded():
    env = astrocards_v0.env(players=2, rounds=2)
    env.reset(seed=0, options={"deals": [deal("Tau1", "Leo1"), deal("Leo1", "Tau1")]})
    record = play_on(env).record()
    assert record.replay().position() == env.position()
    assert list(record.result.scores) == env.scores


def test_an_env_whose_batch_was_stepped_directly_refuses_to_record():
    env = clash_v0.env()
    env.reset(seed=0)
    env.batch.step([60])
    with pytest.raises(ZodiacError, match="stepped or reset directly"):
        env.record()


def test_a_recorder_follows_each_game_through_selections_and_resets():
    batch = make_batch("clash", 4, seed=0, max_turns=3)
    recorder, played = Recorder(batch), [[] for _ in range(4)]
    for step in range(30):
        actions, where = batch.random_actions(), np.arange(4) != step % 4
        for index in np.flatnonzero(where & ~batch.done):
            played[index].append(batch.action_to_string(actions[index], index))
        recorder.step(actions, where)
        if step % 11 == 10:
            which = (np.arange(4) < 2) | (step > 20)
            recorder.reset(which)
            played = [[] if new else old for new, old in zip(which, played, strict=True)]
        if step % 6 == 0:
            assert [recorder.record(index).actions for index in range(4)] == played
    assert recorder.record(3).replay().position() == batch.position(3)


def test_a_recorder_refuses_an_env():
    with pytest.raises(ZodiacError, match="an env has record"):
        Recorder(clash_v0.env())


def test_steps_show_each_action_between_its_positions():
    env = into_second_round()
    steps = list(env.record().steps())
    assert [step.before.action_to_string(step.action) for step in steps] == env.record().actions
    assert steps[0].before.position() == ENDGAME
    assert [step.after.position() for step in steps[:-1]] == [
        step.before.position() for step in steps[1:]
    ]
    assert steps[-1].after.position() == env.position()


def test_saving_replaces_a_file_only_when_told_to(tmp_path):
    path, record = tmp_path / "new" / "game.txt", parse_record(SHORT)
    into_second_round().record().save(path)
    with pytest.raises(ZodiacError, match="exists"):
        record.save(path)
    assert load_record(path) != record
    record.save(path, overwrite=True)
    assert load_record(path) == record


def test_names_cannot_break_the_file():
    record = into_second_round().record(["a\nresult: truncated\x1b[2J", ""])
    assert parse_record(record.to_text()).players == ("a result: truncated [2J", "unnamed")


def test_a_record_as_people_retype_it_reads_the_same(tmp_path):
    typed = SHORT.replace("0: place virgo", "\n# a comment\n  0 :  PLACE   Virgo ")
    typed = typed.replace("result: truncated", "Result:Truncated")
    typed = typed.replace('"max_turns": 1', '"Max_Turns": 1e0')
    (tmp_path / "game.txt").write_text(typed, encoding="utf-16", newline="\r\n")
    assert load_record(tmp_path / "game.txt") == parse_record(SHORT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SHORT, "", "line 1: this is not a game record"),
        ("record 1", "record 3", "line 1: the record has format 3"),
        ("clash v0", "chess v0", "line 2: unknown game"),
        ("clash v0", "clash v9", "line 2: clash v9 is newer"),
        ("clash v0", "clash", "line 2: write the game with its version"),
        ('{"max_turns": 1}', "[" * 10**5, "line 3: options must be a JSON object"),
        ("max_turns", "max_turn", "line 3: unknown clash option"),
        ("player 1: greedy\n", "", "line 5: expected 'player 1"),
        ("rings=3", "rings=33", "line 6: .*outer ring"),
        ("place virgo", "place mars", "line 7: .*mars is not next to your mover"),
        ("0: spin", "1: spin", "line 8: seat 0 is on turn"),
        ("0: spin", "spin", "line 8: expected 'SEAT: ACTION'"),
        ("0: spin outer", "position: x", "line 8: a position belongs only at the start"),
        ("result", "1: spin sun\nresult", "line 9: the game is over"),
        ("truncated", "finished winners=0", "line 9: .*but play ends: truncated"),
        ("result: truncated\n", "", "line 8: the record stops here"),
        ("truncated\n", "truncated\n\nmore\n", "line 11: nothing may follow"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_record_names_its_line(old, new, message):
    with pytest.raises(ParseError, match=f"^game.txt, {message}"):
        parse_record(SHORT.replace(old, new), "game.txt")


def test_a_later_round_needs_its_position_with_the_scores_reached():
    lines = into_second_round().record().to_text().splitlines()
    assert lines[7].startswith("position: ")
    with pytest.raises(ParseError, match="line 8: a new round begins here"):
        parse_record("\n".join(lines[:7] + lines[8:]))
    lines[7] = lines[7].replace("scores=", "scores=1")
    with pytest.raises(ParseError, match="line 8: its round, signs or scores"):
        parse_record("\n".join(lines))


JSON = st.sampled_from(["null", "true", "-1", "1e999", "NaN", '"x"', "[[]]", '{"a": {}}', "[1, 2]"])


@pytest.mark.slow
@FUZZ
@given(st.data())
def test_any_text_gives_a_record_or_our_error(data):
    text = data.draw(st.sampled_from([SHORT, into_second_round().record().to_text()]))
    lines, known = text.splitlines(), parse_record(text).game.option_names()
    at = data.draw(st.integers(0, len(lines) - 1))
    cut = data.draw(st.integers(0, len(lines[at])))
    if data.draw(st.booleans()):
        lines[2] = f'options: {{"{data.draw(st.sampled_from(known))}": {data.draw(JSON)}}}'
    else:
        lines[at] = lines[at][:cut] + data.draw(st.text(max_size=4) | st.sampled_from(lines))
    try:
        record = parse_record("\n".join(lines))
    except ParseError as error:
        assert ", line " in str(error)
    else:
        assert parse_record(record.to_text()) == record


def test_the_manuals_record_is_this_one():
    assert SHORT in (Path(__file__).parent.parent / "docs" / "playing.md").read_text("utf-8")


def test_a_joined_emoji_in_a_name_stays_whole():
    name = "Ada \U0001f469\u200d\U0001f680"
    assert parse_record(SHORT.replace("Ada", name)).players[0] == name


def test_a_record_of_any_length_that_we_wrote_opens(tmp_path, monkeypatch):
    monkeypatch.setattr("zodiac_env.records.reading.MAX_TEXT_BYTES", 50)
    parse_record(SHORT).save(tmp_path / "ours.txt")
    assert load_record(tmp_path / "ours.txt") == parse_record(SHORT)
    (tmp_path / "other.txt").write_text("x" * 51)
    with pytest.raises(ParseError, match="over the limit"):
        load_record(tmp_path / "other.txt")


def released(name):
    """As 566e0da pickled it, and as this release pickles that."""
    stored = Path(__file__).parent / "samples" / "release-566e0da" / f"{name}.pickle.xz"
    thing = pickle.loads(lzma.decompress(stored.read_bytes()))
    return [thing, pickle.loads(pickle.dumps(thing))]


def test_released_recorders_steps_and_reviews_open():
    for recorder in released("recorder"):
        assert recorder.record(0).actions == ["remove sun0", "place sun0"]
        recorder.reset()
        recorder.step(recorder.batch.random_actions())
        assert len(recorder.record(0).actions) == 1
    for steps in released("steps"):
        assert steps[0].before.action_to_string(steps[0].action) == steps[0].text
    for review in released("review"):
        assert review.to_dict()["steps"][0]["action"] == review.steps[0].action
        assert review.blameless == ()


@pytest.mark.parametrize("name", ["record", "recorder", "scene", "review"])
def test_a_pickle_names_no_class(name):
    modules = re.findall(rb"zodiac_env[\w.]*", pickle.dumps(released(name)[0]))
    assert set(modules) == {b"zodiac_env.migrations"}
