"""`sign="all"`: twelve signs in one network, which meet each other."""

import numpy as np
import pytest

import zodiac_env
from tests.training.small import checkpoint, run, small
from zodiac_env import SIGNS, ZodiacError, load_agent
from zodiac_env.registry import make_game
from zodiac_env.training import load_history, resume
from zodiac_env.training.search import matchups

pytestmark = pytest.mark.slow
LEAGUE = {"method": "search", "sign": "all", "steps": 64, "hidden": [16, 8]}
OPTIONS = {"clash": {"max_turns": 12}, "astrocards": {"players": 2}}


@pytest.fixture(scope="module", params=["clash", "astrocards"])
def league(request, tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("league"), request.param
    steps = run(folder, game=game, options=OPTIONS[game], probes=["random"], **LEAGUE)
    assert steps == dict.fromkeys(SIGNS, 64)
    return game, folder


def signed(game, sign):
    batch = zodiac_env.make_batch(game, 8, seed=0, signs=[sign] * 2)
    for _ in range(6):
        batch.step(batch.random_actions())
    return batch


def test_each_sign_has_weights_of_its_own_and_plays_alone(league):
    game, folder = league
    own = checkpoint(folder)[1]["any/weights/by_sign.weight"]
    assert len({each.tobytes() for each in own}) > 8
    alone, batch = load_agent(folder / "policies" / "leo.npz"), signed(game, "leo")
    assert alone.signs(batch.game) == ("leo",)
    np.testing.assert_array_equal(alone.predict(batch)[0], load_agent(folder).predict(batch)[0])
    assert load_agent(folder / "best" / "virgo.npz").signs(batch.game) == ("virgo",)


def test_it_ends_with_every_signs_scores(league):
    last = {row["sign"]: row for row in load_history(league[1])}
    for sign in SIGNS:
        rivals = [last[sign].get(f"against/{rival}") for rival in SIGNS]
        assert 0 <= last[sign]["score/random"] <= 1 and sum(x is not None for x in rivals) > 2


def test_a_specialist_trains_on_from_it_by_either_method(league, tmp_path):
    game, folder = league
    before = load_agent(folder).predict(batch := signed(game, "leo"))[0]
    for method in ("search", "ppo"):
        settings = {"sign": "leo", "start_from": folder, "hidden": None, "learning_rate": 1e-5}
        run(tmp_path / method, game=game, method=method, **settings)
        change = np.abs(load_agent(tmp_path / method).predict(batch)[0] - before).max()
        assert 0 < change < 0.02


def test_it_exports(league, tmp_path):
    game, folder = league
    zodiac_env.export_onnx(game, folder, tmp_path / "leo.onnx", sign="leo")
    batch = signed(game, "leo")
    ours, theirs = (load_agent(each).predict(batch)[0] for each in (folder, tmp_path / "leo.onnx"))
    np.testing.assert_allclose(ours, theirs, atol=1e-3)


def test_a_stopped_league_ends_as_an_unbroken_one(tmp_path):
    config = small(options=OPTIONS["clash"], milestone_steps=0, **LEAGUE)
    zodiac_env.training.train(config, tmp_path / "whole", quiet=True)
    zodiac_env.training.train(config, tmp_path / "parts", quiet=True, callback=lambda _: False)
    resume(tmp_path / "parts", quiet=True, workers=2)
    (whole, arrays), (parts, others) = (
        checkpoint(tmp_path / "whole"),
        checkpoint(tmp_path / "parts"),
    )
    assert whole["any"]["failures"] == parts["any"]["failures"]
    assert all(np.array_equal(arrays[name], others[name]) for name in arrays)


@pytest.mark.parametrize("players", [2, 4])
def test_a_sign_meets_all_and_most_often_those_that_it_loses_to(players):
    failures = {f"leo v {rival}": float(rival == "aries") for rival in SIGNS}
    game, rng = make_game("clash", {"players": players}), np.random.default_rng(0)
    signs = matchups.drawn_signs(game, matchups.rival_weights(failures), 30_000, rng)
    met = np.bincount(signs[signs[:, 0] == SIGNS.index("leo"), 1], minlength=12)
    assert met[0] > 1.3 * met[1:].max() and np.count_nonzero(met) == 12 - (players == 4)


def test_losses_are_tallied_by_sign():
    batch, rival = zodiac_env.make_batch("clash", 4, signs=["leo", "aries"]), load_agent("search:2")
    while not batch.done.all():
        batch.step(np.where(batch.seat == 0, batch.random_actions(), rival.act_batch(batch)))
    failures = matchups.updated({}, matchups.tally(batch))
    assert failures["leo v aries"] == pytest.approx(54 / 104) == 1 - failures["aries v leo"]
    assert failures["leo v virgo"] == 0.5


def test_signs_that_cannot_share_a_network_train_apart_or_are_refused():
    assert small(**LEAGUE).together and not small(**LEAGUE, shared_steps=0).together
    assert not small(**LEAGUE | {"start_from": "pretrained"}).together
    with pytest.raises(ZodiacError, match="cannot train together from pretrained"):
        small(**LEAGUE | {"start_from": "pretrained", "together": True})
