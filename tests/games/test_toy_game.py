"""A game that the package has never heard of passes the contracts, trains and is played."""

import io
import itertools
import json
import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.games import contracts
from tests.training.small import config_file
from zodiac_env import authoring, load_agent, load_record, make_batch, registry
from zodiac_env.support.errors import OptionError
from zodiac_env.training import TrainConfig, train

EXAMPLES = Path(__file__).parents[2] / "examples"
SOLVING = {
    "search": {
        "steps": 500_000,
        "round_steps": 4096,
        "parallel_games": 2048,
        "simulations": 64,
        "reuse": 4,
        "random_actions": 0.3,
        "td_lambda": 0,
    },
    "ppo": {
        "steps": 300_000,
        "round_steps": 16_384,
        "rollout": 4,
        "batch_size": 256,
        "epochs": 2,
        "entropy": 0.5,
        "opponents": [],
        "learning_rate": 3e-3,
    },
}


@pytest.fixture(autouse=True)
def nim(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setenv(registry.REGISTERED, "")
    registry.register_game("nim", "toy_game:Nim")
    yield
    del registry.GAMES["nim"]


@pytest.mark.parametrize("backend", contracts.BACKENDS)
def test_contracts(backend):
    batch = contracts.games_in_progress("nim", 12, 3, backend)
    contracts.assert_mask_is_exact(batch)
    contracts.assert_action_texts_round_trip(batch)
    for text in ("take 9 from 0", "TAKE 1  from 2", ""):
        contracts.assert_action_text_plays_or_is_refused(batch, text)
    for text in ("heaps=0,0,0 seat=0", "heaps=1,8,1 seat=0", "heaps=0,2,7 seat=1", "heaps=1"):
        contracts.assert_position_plays_or_is_refused(batch.take([0]), text, steps=9)
    contracts.assert_positions_round_trip(batch, steps=9)


def test_the_back_ends_agree_that_the_last_star_wins():
    one, other = (make_batch("nim", 50, 0, backend) for backend in contracts.BACKENDS)
    while not one.done.all():
        actions, seats, playing = one.random_actions(), one.seat, ~one.done
        one.step(actions)
        other.step(actions)
        contracts.assert_same_games(one, other, every_seat=True)
        ended = np.flatnonzero(playing & one.done)
        assert (one.rewards[ended, seats[ended]] == 1).all()
        assert np.array_equal(one.rewards[ended], other.outcomes[ended])


@pytest.mark.slow
@pytest.mark.parametrize(("method", "most"), [("search", 7), ("ppo", 2)])
def test_self_play_finds_the_winning_move_in_every_position(tmp_path, method, most):
    """Without a search, PPO does not find the rule for larger heaps."""
    settings = {"hidden": [128, 128], "probes": [], "workers": 1, **SOLVING[method]}
    train(TrainConfig("nim", method=method, **settings), tmp_path, quiet=True)
    positions = itertools.product(range(most + 1), repeat=3)
    won = [heaps for heaps in positions if np.bitwise_xor.reduce(heaps)]
    batch = make_batch("nim", len(won))
    batch.reset(options=[{"position": "heaps={},{},{} seat=0".format(*heaps)} for heaps in won])
    batch.step(load_agent(tmp_path).act_batch(batch))
    assert np.count_nonzero(np.bitwise_xor.reduce(batch.raw["heaps"], axis=1)) == 0


@pytest.mark.slow
def test_it_trains_is_evaluated_by_workers_and_is_played(zodiac, tmp_path, monkeypatch, capsys):
    assert zodiac("train", "--config", config_file(tmp_path, game="nim"), "--out", "run")[0] == 0
    match = ("run", "--against", "random", "--games", 400, "--workers", 2, "--json")
    status, output = zodiac("evaluate", "nim", *match)
    assert status == 0 and json.loads(output.out)["game"] == "nim"

    monkeypatch.setattr(sys, "stdin", io.StringIO("take 1 from 2\n1\n"))
    start = ("--position", "heaps=1,1,1 seat=0", "--save", "game.txt")
    monkeypatch.setattr(sys, "argv", ["toy_game.py", "play", "nim", "--against", "run", *start])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(EXAMPLES / "toy_game.py"), run_name="__main__")
    assert "heap 2: *" in capsys.readouterr().out
    assert load_record("game.txt").result.winners == (0,)


def test_the_manual_has_every_name_that_an_author_gets():
    page = (EXAMPLES.parent / "docs" / "new-games.md").read_text("utf-8")
    assert set(authoring.__all__) <= set(re.findall(r"`@?(\w+)", page))


@pytest.mark.parametrize("name", ["clash", "other"])
def test_a_game_is_registered_under_its_own_name_only(name):
    with pytest.raises(OptionError, match="new name"):
        registry.register_game(name, "toy_game:Nim")
