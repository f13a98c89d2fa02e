import numpy as np
import pytest

import zodiac_env
from tests.training.small import assert_same_training, checkpoint, run, small
from zodiac_env import SIGNS, ZodiacError
from zodiac_env.agents.policy import load_policy
from zodiac_env.training import resume

pytestmark = pytest.mark.slow


def search(folder, **changes):
    return run(folder, method="search", **changes)


def games_in_progress(folder, sign, game):
    stored = checkpoint(folder)[1][f"{sign}/games/state"]
    return stored.view(small(game=game).make_game().dtype).ravel()


@pytest.mark.parametrize(
    ("game", "steps", "simulations", "least"),
    [("clash", 60_000, 16, 0.5), ("astrocards", 25_000, 4, 0.3)],
)
def test_it_learns_from_nothing(tmp_path, game, steps, simulations, least):
    sizes = {"round_steps": 2048, "parallel_games": 128, "hidden": [32], "batch_size": 256}
    search(tmp_path, game=game, steps=steps, simulations=simulations, **sizes)
    assert zodiac_env.evaluate(game, tmp_path, "random", 600).score_interval[0] > least
    assert load_policy(tmp_path / "policies" / "any.npz").notes["trained_against"] == ["self-play"]


def test_one_sign_holds_a_seat_in_every_game(tmp_path):
    assert search(tmp_path, sign="leo", options={"players": 4, "strategic": True}) == {"leo": 512}
    assert zodiac_env.load_agent(tmp_path).signs(small().make_game()) == ("leo",)
    signs = games_in_progress(tmp_path, "leo", "clash")["signs"]
    assert (signs == SIGNS.index("leo")).any(axis=1).all() and len(np.unique(signs)) > 6


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_all_signs_start_from_one_network_and_then_part(tmp_path, game):
    steps = search(tmp_path, game=game, sign="all", steps=64, shared_steps=128, parallel_games=2)
    assert steps == {"any": 128} | dict.fromkeys(SIGNS, 64)
    arrays = checkpoint(tmp_path)[1]
    leo, virgo = (arrays[f"{sign}/weights/layers.0.weight"] for sign in ("leo", "virgo"))
    assert 0 < np.abs(leo - virgo).max() < 0.05


def test_variants_share_one_policy(tmp_path):
    search(tmp_path, game="astrocards", variants=[{"players": 2}, {"players": 6, "rounds": 2}])
    sizes = games_in_progress(tmp_path, "any", "astrocards")["sizes"]
    assert set(np.count_nonzero(sizes, axis=1)) == {2, 6}
    for players in (2, 6):
        played = zodiac_env.evaluate("astrocards", f"{tmp_path}+mcts:2", games=6, players=players)
        assert played.games == 6


def test_a_run_does_not_depend_on_its_workers(tmp_path):
    search(tmp_path / "one")
    search(tmp_path / "two", workers=2)
    assert_same_training(tmp_path / "one", tmp_path / "two")


def test_a_run_trains_on_ray(tmp_path, private_ray):
    search(tmp_path / "local")
    zodiac_env.training.train(small(method="search"), tmp_path / "ray", "ray", quiet=True)
    assert_same_training(tmp_path / "local", tmp_path / "ray")


@pytest.mark.parametrize("method", ["ppo", "search"])
def test_games_go_on_across_rounds_and_resumes(tmp_path, method):
    few = {"envs": 32} if method == "ppo" else {"parallel_games": 32}
    run(tmp_path, method=method, steps=256, **few)
    before = games_in_progress(tmp_path, "any", "clash")
    resume(tmp_path, quiet=True, steps=512)
    after = games_in_progress(tmp_path, "any", "clash")
    same = before["chance"] == after["chance"]
    assert same.sum() > 4 and (after["turns_left"] < before["turns_left"])[same].all()


@pytest.mark.parametrize(
    ("method", "setting"), [("search", {"entropy": 0.1}), ("ppo", {"simulations": 8})]
)
def test_a_setting_of_the_other_method_is_refused_by_name(method, setting):
    with pytest.raises(ZodiacError, match=f"{next(iter(setting))} is a setting of method"):
        small(method=method, **setting)
