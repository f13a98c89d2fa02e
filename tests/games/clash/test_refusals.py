import random

import pytest

from tests.games.clash.table import position
from zodiac_env import SIGNS, IllegalActionError, make_batch
from zodiac_env.games.clash.text.notation import FORMS
from zodiac_env.games.clash.text.spaces import RINGS

TEN = "taurus gemini cancer leo virgo libra scorpio sagittarius capricorn mercury"

# The sign on mars, its position, what it has played, what it tries, and the rule.
CASES = [
    ("leo", {}, ["place earth"], "place ceres", "place only once a turn"),
    ("leo", {"mine": TEN}, [], "place earth", "all 10 of your stars"),
    ("leo", {}, [], "place moon", "whose neighbours are earth, pluto, ceres, sun3"),
    ("leo", {"theirs": "earth"}, [], "place earth", "earth is not empty: a star"),
    ("leo", {"strategic": True}, [], "place earth", "only after your two actions"),
    ("leo", {"strategic": True}, ["spin sun"] * 2, "move earth", "must end your turn by placing"),
    ("leo", {"theirs": "earth ceres"}, ["remove earth"], "remove ceres", "only once a turn"),
    ("leo", {}, [], "remove earth", "no star on earth"),
    ("leo", {"theirs": "moon"}, [], "remove moon", "not next to your mover"),
    ("leo", {"rival_at": "moon"}, ["place earth", "spin sun"], "remove earth", "protected"),
    ("leo", {}, [], "move mars", "already on mars"),
    ("leo", {"rival_at": "earth"}, [], "move earth", "earth is not empty: a mover"),
    ("leo", {"max_turns": 1}, ["spin sun"] * 2, "spin sun", "the game is over"),
    ("leo", {}, [], "swap earth", "only Capricorn may swap, and you are Leo"),
    ("leo", {"theirs": "mercury"}, [], "spawn venus", "a star of its own is on mercury or neptune"),
    ("leo", {"mine": "mercury"}, [], "spawn earth", "not next to your star on mercury"),
    ("leo", {"mine": "mercury venus"}, [], "spawn venus", "venus is not empty"),
    ("leo", {"mine": TEN}, [], "spawn venus", "all 10 of your stars"),
    ("aries", {}, [], "move moon", "Aries may also go to mars or chiron"),
    ("aries", {"rival_at": "chiron"}, [], "move chiron", "a mover is there"),
    ("cancer", {}, [], "move leo", "only from one constellation space to another"),
    ("scorpio", {"mine": "earth"}, [], "move moon", "only through an empty one"),
    ("sagittarius", {}, [], "move leo", "may also go to moon, jupiter"),
    ("sagittarius", {"mine": "moon"}, [], "move moon", "moon is not empty"),
    ("aquarius", {"theirs": "earth"}, [], "move moon", "connected group of its own stars"),
    ("pisces", {}, [], "move moon", "jump one neighbouring object"),
    ("capricorn", {"theirs": "earth"}, [], "move earth", "write: swap earth"),
    ("capricorn", {}, [], "swap earth", "write: move earth"),
    ("capricorn", {"theirs": "moon"}, [], "swap moon", "not next to your mover"),
    ("libra", {}, [], "reverse sun", "you are on the inner ring"),
    ("libra", {}, ["reverse inner", "spin sun"], "spin inner", "it is locked"),
    ("gemini", {}, [], "twin earth moon", "no twin on earth"),
    ("gemini", {}, [], "twin mars moon", "moon is not next to mars"),
    ("gemini", {"mine": "earth"}, [], "twin mars earth", "earth is not empty"),
    ("gemini", {}, ["twin mars earth"], "twin earth moon", "may not move again"),
    ("gemini", {}, ["twin mars earth"], "move ceres", "the twins are apart"),
    ("virgo", {"theirs": "earth"}, [], "push earth moon", "you have no star on earth"),
    ("virgo", {"mine": "moon"}, [], "push moon venus", "not next to your mover"),
    ("virgo", {"mine": "earth"}, [], "push earth venus", "venus is not next to earth"),
    ("virgo", {"mine": "earth"}, [], "push earth mars", "mars is not empty"),
    ("taurus", {"mine": "earth"}, [], "pull moon earth", "moon is not next to your mover"),
    ("taurus", {"mine": "earth ceres"}, [], "pull ceres earth", "ceres is not empty"),
    ("taurus", {"mine": "earth moon"}, [], "pull ceres earth moon earth", "only once"),
    ("taurus", {"mine": "earth"}, [], "pull ceres earth moon", "you have no star on moon"),
    ("taurus", {"mine": "moon"}, [], "pull ceres moon", "moon is not next to your mover"),
    ("taurus", {"mine": "earth venus"}, [], "pull ceres earth venus", "not next to earth"),
]


@pytest.mark.parametrize(("sign", "given", "played", "tried", "rule"), CASES)
def test_a_refusal_names_its_rule(sign, given, played, tried, rule):
    table = position(sign, "mars", backend="numpy", **given).play(*played)
    with pytest.raises(IllegalActionError, match=f"^{tried} is not legal here: .*{rule}"):
        table.play(tried)


@pytest.mark.slow
@pytest.mark.parametrize("strategic", [False, True])
def test_every_refusal_in_random_games_has_a_rule(strategic):
    """Tries the texts of all action ids, which are near misses, and random ones."""
    choices = random.Random(0)
    batch = make_batch("clash", 36, seed=0, backend="numpy", players=4, strategic=strategic)
    for _ in range(40):
        batch.step(batch.random_actions())
    refused = 0
    for index in range(len(batch)):
        texts = [batch.action_to_string(a, index) for a in choices.sample(range(304), 12)]
        for verb, form in FORMS.items():
            words = RINGS if form == "RING" else batch.game.spaces.names
            texts.append(" ".join([verb, *choices.choices(words, k=len(form.split()))]))
        for text in texts:
            if "nowhere" not in text and "constellation" not in text:
                try:
                    batch.string_to_action(text, index)
                except IllegalActionError as error:
                    assert "the rules do not allow it" not in str(error)
                    refused += 1
    assert refused > 300 and len(set(batch.signs[range(36), batch.seat])) >= len(SIGNS) - 2
