import json
from pathlib import Path

import pytest

from tests.agents.games import threat_to_stop, win_in_two_actions
from tests.reports import has_the_keys_of
from zodiac_env import make_batch, review
from zodiac_env.records import Recorder

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"


def thrown_away():
    """Seat 0 could stop the threat, and walks away."""
    batch = threat_to_stop().batch
    recorder = Recorder(batch)
    for text in ("place chiron", "move gemini", "place sun0"):
        recorder.step([batch.string_to_action(text)])
    return recorder.record(0)


def test_a_position_lists_its_actions_best_first(zodiac):
    position = win_in_two_actions().batch.position()
    status, output = zodiac("analyse", "clash", "--position", position, "--json")
    report = json.loads(output.out)
    assert (status, report["agent"]) == (0, "champion")
    assert (report["actions"][0]["text"], report["actions"][0]["proved"]) == ("remove sun0", "win")
    assert (
        "remove sun0" in zodiac("analyse", "clash", "--position", position)[1].out.splitlines()[3]
    )


def test_a_review_finds_the_blunder_and_where_the_game_was_lost(zodiac):
    thrown_away().save("game.txt")
    report = json.loads(zodiac("analyse", "game.txt", "--agent=search:2", "--json")[1].out)
    assert has_the_keys_of("review-v1.json", report)
    worst, [lost] = report["mistakes"][0], report["lost"]
    assert (worst["action"], worst["judgement"], worst["value"]) == ("move gemini", "blunder", -1)
    assert worst["best_value"] > -1 and (lost["seat"], lost["number"]) == (0, 2)
    assert "lost for good at action 2, move gemini" in zodiac("analyse", "game.txt")[1].out


def test_a_loss_that_no_choice_made_is_blamed_on_none(zodiac):
    game = SAMPLES / "record-v1-astrocards-base.txt"
    found = review(game)
    assert found.lost == () and [loss.number for loss in found.blameless] == [1, 86, 84]
    said = zodiac("analyse", game)[1].out
    assert "lost for good" not in said and said.count("No single choice cost") == 3


def test_in_astrocards_it_judges_from_what_the_seat_could_see():
    batch, verdicts = make_batch("astrocards", 1, seed=0), []
    actions = batch.random_actions()
    for deal in (batch.take(0), batch.determinize(seed=1)):
        recorder = Recorder(deal)
        recorder.step(actions)
        verdicts += review(recorder.record(0)).steps
    assert verdicts[0] == verdicts[1] and verdicts[0].value is not None


def test_bad_input_is_named(zodiac):
    Path("notes.txt").write_text("hello")
    assert "needs --position" in zodiac("analyse", "clash")[0]
    assert "not a game record" in zodiac("analyse", "notes.txt")[0]
