"""House rules as people are told of them."""

import pytest

from tests.games.clash.table import position
from zodiac_env import IllegalActionError, rendering
from zodiac_env.rendering.history import History


@pytest.mark.parametrize(
    ("sign", "action", "options", "said"),
    [
        ("leo", "spawn venus", {"powers": (False, True)}, "Leo plays without its power"),
        ("aries", "move mars", {"powers": (False, True)}, "Aries plays without its power"),
        ("capricorn", "move mercury", {"powers": (False, True)}, "a star is there$"),
        ("leo", "place gemini", {"supplies": (1, 10)}, "all 1 of your stars"),
    ],
)
def test_a_refusal_names_the_house_rule(sign, action, options, said):
    with pytest.raises(IllegalActionError, match=said):
        position(sign, "saturn", mine="mercury", **options).play(action)


def test_the_rules_and_the_drawings_state_them():
    rules = {"powers": (False, True), "supplies": (20, 3), "head_start": (0, 2)}
    table = position("leo", "saturn", theirs="sun0", tiebreak="stars", max_turns=1, **rules)
    told = " ".join(table.batch.game.brief_rules())
    for words in ("20 stars and seat 1's has 3", "with 2 stars", "more stars", "0 has no power"):
        assert words in told
    scene = rendering.scene_of(table.play("spin sun", "spin sun").batch)
    for words in ("Leo without its power", "20 in supply", "Virgo wins: 1 to 0 in stars"):
        assert words in rendering.text(scene)
    assert "Plays without its power" in rendering.svg(scene)


def test_a_move_by_a_power_is_told_as_one():
    batch = position("aries", "saturn").batch
    history = History(batch.game, ("Ada", "Bo"), [batch.raw[0].copy()])
    for text in ("move mars", "move earth"):
        history.actions.append(batch.string_to_action(text))
        batch.step(history.actions[-1:])
        history.states.append(batch.raw[0].copy())
    assert history.narration(0) + history.narration(1) == [
        "Ada: move mars (power)",
        "Ada: move earth",
    ]
