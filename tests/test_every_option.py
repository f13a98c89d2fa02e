"""No option is accepted and then ignored: each one changes what happens."""

import functools
import json
from pathlib import Path

import numpy as np
import pytest

from tests.training.small import checkpoint, config_file, small
from zodiac_env import SIGNS, load_record, make_batch
from zodiac_env.games.astrocards.following import following_edition
from zodiac_env.registry import GAMES, game_class
from zodiac_env.training import TrainConfig, train
from zodiac_env.training.config import PPOConfig, SearchConfig

SAMPLES = Path(__file__).parent / "samples"
GAME_OPTIONS = {
    "clash": {
        "signs": ["leo", "virgo"],
        "players": 4,
        "strategic": True,
        "max_turns": 3,
        "least_experienced": 1,
        "layout": {"constellation": [*SIGNS[::2], *SIGNS[1::2]]},
        "protect_spawns": True,
        "aries_spares_protected": True,
        "mirror_matches": False,
        "powers": [False, True],
        "supplies": [10, 4],
        "head_start": [2, 0],
        "tiebreak": "stars",
    },
    "astrocards": {
        "players": 3,
        "rounds": 2,
        "clockwise": False,
        "values": {"red": 1},
        "scoring": "brightness",
        "score_openings": True,
        "subtract_leftovers": True,
        "ophiuchus": True,
        "reward": "score",
        "signs": SIGNS[:4],
        "edition": following_edition(1),
        "first_player": "random",
    },
}
# Each with the other settings that it needs to have an effect.
SEARCH = {"method": "search"}
TRAINING_SETTINGS = {
    "game": ("astrocards", {}),
    "sign": ("leo", {}),
    "options": ({"strategic": True}, {}),
    "steps": (768, {}),
    "minutes": (1e-9, {}),
    "seed": (1, {}),
    "starts": (["signs=leo,virgo rings=0,0,0 movers=mars/libra"], {}),
    "start_from": (str(SAMPLES / "run-v1"), {"hidden": [4]}),
    "teacher": ("random", {"teacher": "greedy"}),
    "imitation_steps": (512, {"teacher": "greedy"}),
    "imitation_rate": (0.1, {"teacher": "greedy"}),
    "playouts": (2, {"teacher": "greedy"}),
    "shared_steps": (256, {"sign": "leo"}),
    "opponents": (["greedy"], {}),
    "self_play": (0.1, {"opponents": ["random"]}),
    "pool_size": (0, {"steps": 768}),
    "snapshot_rounds": (9, {"steps": 768}),
    "round_steps": (512, {}),
    "probe_games": (14, {"probes": ["random"]}),
    "hidden": ([8], {}),
    "envs": (16, {}),
    "rollout": (4, {}),
    "batch_size": (64, {}),
    "epochs": (2, {}),
    "learning_rate": (0.1, {}),
    "gamma": (0.5, {}),
    "gae_lambda": (0.5, {}),
    "clip_range": (1e-3, {}),
    "entropy": (0.5, {}),
    "truncation_reward": (-1, {"options": {"max_turns": 2}}),
    "lead_reward": (0, {"game": "astrocards"}),
    "bfloat16": (True, {}),
    "method": ("search", {}),
    "network": ("tests.training.test_own_network:Net", {}),
    "probes": (["random"], {}),
    "probe_steps": (512, {}),
    "milestone_steps": (0, {}),
    "variants": ([{}, {"players": 4}], SEARCH),
    "parallel_games": (8, SEARCH),
    "simulations": (8, SEARCH),
    "playout_steps": (0, SEARCH | {"game": "astrocards"}),
    "deals": (3, SEARCH | {"game": "astrocards"}),
    "random_actions": (0.5, SEARCH),
    "cheap_moves": (0.5, SEARCH),
    "discount": (0.9, SEARCH),
    "together": (False, SEARCH | {"sign": "all", "steps": 16, "milestone_steps": 0}),
    "sign_rate": (1, SEARCH | {"sign": "all", "steps": 16, "milestone_steps": 0}),
    "td_lambda": (0, SEARCH),
    "regret_weight": (40, SEARCH),
    "window": (1, SEARCH | {"steps": 2048}),
    "reuse": (1, SEARCH),
    "weight_decay": (1, SEARCH),
    "optimiser": ("soap", SEARCH),
}
CHANGE_NO_RESULT = {"workers", "device"}


def play(game, **options):
    """Who played and what was paid and scored. Observations also hold the options themselves."""
    batch, seen = make_batch(game, 256, seed=0, **options), []
    while not batch.done.all():
        batch.step(batch.random_actions())
        seen.append([part.tolist() for part in (batch.seat, batch.rewards, batch.scores)])
    return seen


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name"), [(game, name) for game in GAMES for name in game_class(game).option_names()]
)
def test_a_games_option_changes_the_play(game, name):
    assert play(game, **{name: GAME_OPTIONS[game][name]}) != play(game)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    @functools.cache
    def run(settings):
        folder = tmp_path_factory.mktemp("run")
        train(small(**json.loads(settings)), folder, quiet=True)
        learners, arrays = checkpoint(folder)
        rows = (row for learner in learners.values() for row in learner["history"])
        scores = [row | {"seconds": None} for row in rows]
        return scores, np.concatenate([array.ravel() for array in arrays.values()]).tobytes()

    return lambda settings: run(json.dumps(settings))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", sorted({*SearchConfig.model_fields, *PPOConfig.model_fields} - CHANGE_NO_RESULT)
)
def test_a_training_setting_changes_the_run(trained, name):
    value, others = TRAINING_SETTINGS[name]
    assert trained(others | {name: value}) != trained(others)


@pytest.mark.slow
def test_the_same_settings_give_the_same_run(trained):
    assert trained({"seed": 0}) == trained({})


@pytest.mark.slow
def test_the_games_flags_reach_the_game_in_every_command(zodiac, tmp_path, monkeypatch):
    def options(*arguments):
        return json.loads(zodiac(*arguments, *flags, "--json")[1].out)["options"].items()

    flags = ["--strategic", "--max-turns", "1e1", "--option", "least_experienced=1"]
    wanted = {"strategic": True, "max_turns": 10, "least_experienced": 1}.items()
    assert options("evaluate", "clash", "random", "--games", 2) >= wanted
    assert options("balance", "--agent", "random", "--games", 2, "--preset", "leo-pisces") >= wanted
    assert options("bench", "clash", "--games", 1, "--seconds", 0.01) >= wanted

    zodiac("train", "--config", config_file(tmp_path), "--out", "run", *flags)
    assert TrainConfig.from_file("run/config.toml").options.items() >= wanted

    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    zodiac("play", "--save", "game.txt", *flags)
    assert load_record("game.txt").game.options.items() >= wanted


@pytest.mark.slow
def test_a_configs_game_options_are_read_as_people_type_them(zodiac, tmp_path):
    path = config_file(tmp_path)
    path.write_text(path.read_text() + "Max_Turns = 1e1\n")
    assert zodiac("train", "--config", path, "--out", "run")[0] == 0
    assert TrainConfig.from_file("run/config.toml").options == {"max_turns": 10}
