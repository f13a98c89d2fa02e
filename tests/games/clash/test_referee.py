"""Both back ends play whole random games beside the referee."""

import random

import pytest

from tests.games.contracts import BACKENDS, fields, legal_ids, lists, play_beside_referees
from tests.reference.clash import LAYOUT, SIGNS, Clash
from zodiac_env import make_batch

VERBS = {"place", "remove", "move", "spin", "pull", "twin", "spawn", "push", "reverse", "swap"}
# Uniform play mostly wanders on a bare board. These weights fill it and exercise the powers.
VERB_WEIGHTS = {"place": 6, "remove": 0.5, "spin": 1, "move": 2}
POWER_WEIGHT = 3
SHUFFLED_LAYOUT = {
    ring: random.Random(1).sample(LAYOUT[ring], len(LAYOUT[ring]))
    for ring in ("constellation", "outer", "inner")
}


def play_games(games, seed, signs=None, players=None, **options):
    """Returns the finished referees and the verbs that were played."""
    rng = random.Random(seed)
    rings = [(rng.randrange(12), rng.randrange(6), rng.randrange(6)) for _ in range(games)]
    batches = [
        make_batch("clash", games, seed, backend, signs=signs, players=players, **options)
        for backend in BACKENDS
    ]
    for batch in batches:
        batch.reset(options=[{"rings": each} for each in rings])
    engine = batches[0]
    stars = [lists(fields(engine.position(index)).get("stars"), 2) for index in range(games)]
    referees = [
        Clash([SIGNS[sign] for sign in drawn], each, drawn_stars=given, **options)
        for drawn, each, given in zip(engine.signs, rings, stars, strict=True)
    ]

    def choose(legal):
        verbs = sorted({text.split()[0] for text in legal})
        [verb] = rng.choices(verbs, [VERB_WEIGHTS.get(verb, POWER_WEIGHT) for verb in verbs])
        return rng.choice([text for text in legal if text.startswith(verb)])

    def compare(index, referee):
        seen = fields(engine.position(index))
        assert seen["rings"] == ",".join(map(str, referee.rings.values()))
        movers = lists(seen["movers"], engine.players)
        assert list(map(set, movers)) == list(map(set, referee.movers))
        stars = {at: side for side in (0, 1) for at in lists(seen.get("stars"), 2)[side]}
        assert stars == {at: star.side for at, star in referee.stars.items()}
        protected = {at for at in referee.stars if referee.protected(at)}
        assert set(lists(seen.get("protected"), 1)[0]) == protected

    played = play_beside_referees(batches, referees, choose, compare)
    assert engine.truncated.tolist() == [referee.truncated for referee in referees]
    assert engine.outcomes.tolist() == [referee.rewards for referee in referees]
    return referees, {text.split()[0] for text in played}


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"max_turns": 44},
        {"max_turns": 41, "least_experienced": 1, "layout": SHUFFLED_LAYOUT},
        {"max_turns": 20, "strategic": True},
        {"max_turns": 44, "players": 4, "least_experienced": 3},
        {"max_turns": 23, "players": 4, "strategic": True, "layout": SHUFFLED_LAYOUT},
    ],
    ids=["base", "layout", "strategic", "teams", "strategic-teams"],
)
def test_games_between_drawn_signs(options):
    referees, verbs = play_games(48, seed=options["max_turns"], **options)
    assert {sign for referee in referees for sign in referee.signs} == set(SIGNS)
    assert {referee.winner for referee in referees} == {0, 1, None}
    assert verbs == VERBS


@pytest.mark.slow
@pytest.mark.parametrize("sign", SIGNS)
def test_mirror_matches(sign):
    referees, _ = play_games(4, seed=0, signs=(sign, sign), max_turns=16)
    assert all(referee.signs == [sign, sign] for referee in referees)


@pytest.mark.slow
@pytest.mark.parametrize("strategic", [False, True])
def test_the_other_readings_of_the_rulebook(strategic):
    readings = {"protect_spawns": True, "aries_spares_protected": True, "mirror_matches": False}
    options = {"strategic": strategic, "max_turns": 24, **readings}
    _, verbs = play_games(24, seed=1, signs=("leo", "aries"), **options)
    assert "spawn" in verbs
    play_games(32, seed=2, **{**options, "max_turns": 2})


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"powers": (False, True), "supplies": (3, 12), "head_start": (2, 9), "max_turns": 24},
        {"powers": (True, False, False, True), "players": 4, "supplies": (10, 4), "max_turns": 17},
        {"powers": (False, False), "strategic": True, "head_start": (4, 4), "max_turns": 12},
    ],
    ids=["duel", "teams", "strategic"],
)
def test_house_rules(options):
    referees, _ = play_games(24, seed=3, tiebreak="stars", **options)
    assert any(not referee.has_line() and referee.winner is not None for referee in referees)


@pytest.mark.slow
def test_an_action_uses_a_power_if_it_would_not_be_legal_without():
    rng, used = random.Random(0), set()
    for sign in SIGNS:
        batch = make_batch("clash", 1, 0, signs=(sign, sign), head_start=(6, 6))
        batch.reset(options={"rings": (1, 2, 3)})
        stars = lists(fields(batch.position())["stars"], 2)
        referee = Clash([sign, sign], (1, 2, 3), head_start=(6, 6), drawn_stars=stars)
        while not referee.done and referee.turn < 60:
            ids, basic = legal_ids(batch), referee.basic_actions()
            found = batch.take([0] * len(ids)).uses_power(list(ids.values()))
            assert found.tolist() == [text not in basic for text in ids]
            used |= {sign} if found.any() else set()
            referee.play(text := rng.choice(sorted(ids)))
            batch.step([ids[text]])
    assert used == set(SIGNS)
