import pickle
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env import ZodiacError, load_agent
from zodiac_env.training import TrainConfig, resume
from zodiac_env.training.config import PPOConfig, SearchConfig

ROOT = Path(__file__).parents[2]
KEYS = [*SearchConfig.model_fields | PPOConfig.model_fields]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("file", sorted(ROOT.glob("training/*.toml")), ids=lambda file: file.name)
def test_the_shipped_configs_round_trip(file, tmp_path):
    config = TrainConfig.from_file(file)
    (tmp_path / "again.toml").write_text(config.to_toml())
    assert TrainConfig.from_file(tmp_path / "again.toml") == config


@pytest.mark.parametrize("steps", ["1e6", "1_000_000", '"1e6"', "1000000.0"])
def test_a_file_as_people_save_it(tmp_path, steps):
    text = f'\ufeffGame = "Clash"\r\n  SIGN=" LEO "\r\nsteps = {steps}  \r\n'
    (tmp_path / "c.toml").write_bytes(text.encode())
    assert TrainConfig.from_file(tmp_path / "c.toml") == TrainConfig(sign="leo", steps=10**6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learning_rat = 0.1", "Did you mean 'learning_rate'"),
        ("[options]\nstratgic = true", "Did you mean 'strategic'"),
        ("steps = 1.5", "steps must be a whole number"),
        ("td_lambda = nan", "td_lambda must be from 0 to 1"),
        ("steps = ", "line 1"),
        ('opponents = ["greedy", "this:s"]', "names the code 'this:s'"),
        ('teacher = "mine.py:act+mcts:4"', "names the code"),
        pytest.param("steps = " + "9" * 5000, "not valid TOML", id="5000 digits"),
        ("", "has no settings"),
        ("format_version = 3", "upgrade"),
        ("entropy = 0.1", 'add method = "ppo"'),
        ("steps = 1e30", "steps must be from 1 to 1,000,000,000,000"),
        ('method = "ppo"\nplayouts = 4', "needs a teacher"),
        ('method = "ppo"\nimitation_steps = 5', "go together"),
        ('method = "ppo"\nplayouts = 1', "2 or more"),
    ],
)
def test_a_bad_config_names_the_cause(tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text + "\n")
    with pytest.raises(ZodiacError, match=message):
        TrainConfig.from_file(tmp_path / "c.toml")


def test_game_options_are_read_as_people_type_them(tmp_path):
    (tmp_path / "c.toml").write_text("[Options]\nMax_Turns = 1e3\n")
    assert TrainConfig.from_file(tmp_path / "c.toml").options == {"max_turns": 1000}


def test_a_folder_named_with_a_tilde_is_an_ordinary_one():
    with pytest.raises(ZodiacError, match="no run to resume in ~nobody-here"):
        resume("~nobody-here/run")


def test_a_scoring_function_is_kept_as_its_table(tmp_path):
    config = TrainConfig(game="astrocards", options={"scoring": lambda card: len(card.id)})
    (tmp_path / "c.toml").write_text(config.to_toml())
    assert TrainConfig.from_file(tmp_path / "c.toml").options["scoring"]["Tau1"] == 4


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2))
def test_any_settings_give_a_config_or_our_error(chosen):
    try:
        config = TrainConfig.from_settings(chosen)
    except ZodiacError:
        return
    assert config.to_toml().startswith("format_version = 2")


def test_a_version_1_run_opens_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests/samples/run-v1", tmp_path / "run")
    assert load_agent(folder).network.policies[0].notes["steps"] == 512
    assert resume(folder, quiet=True, steps=768) == {"leo": 768}


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_both_methods_are_self_play_by_default(game):
    ppo = TrainConfig(game, method="PPO")
    assert TrainConfig(game).method == "search"
    assert ppo.method == "ppo" and not ppo.teacher and not ppo.opponents


def test_a_share_for_opponents_and_the_opponents_bring_each_other():
    assert TrainConfig(method="ppo", self_play=0.3).opponents == ["random", "greedy"]
    saved = TrainConfig(method="ppo").plain()
    assert TrainConfig(**saved | {"opponents": "search:2"}).self_play == 0.6


def test_a_version_1_file_keeps_the_method_and_defaults_that_it_had(tmp_path):
    (tmp_path / "c.toml").write_text('format_version = 1\ngame = "astrocards"\n')
    config = TrainConfig.from_file(tmp_path / "c.toml")
    assert (config.method, config.teacher, config.playouts) == ("ppo", "heuristic", 4)
    assert (config.imitation_steps, config.self_play) == (4_000_000, 0.3)


@pytest.mark.parametrize("method", ["search", "ppo"])
def test_training_on_takes_a_gentler_rate_unless_one_is_given(method):
    fresh, on = (TrainConfig(method=method, start_from=start) for start in ("", "champion"))
    assert on.learning_rate <= 3e-4 < fresh.learning_rate
    assert TrainConfig(method=method, start_from="champion", learning_rate=0.1).learning_rate == 0.1


@pytest.mark.parametrize("method", ["search", "ppo"])
def test_a_pickle_keeps_the_settings_and_which_were_chosen(method):
    config = TrainConfig.from_settings({"method": method, "minutes": 2, "options.max_turns": 50})
    config.probes.append("random")
    again = pickle.loads(pickle.dumps(config))
    assert again == config and again.options == {"max_turns": 50}
    assert set(again.given()) == {"game", "sign", "method", "minutes", "options", "probes"}


def test_lists_may_be_typed_with_commas():
    config = TrainConfig(method="ppo", hidden="64,64", opponents="random, greedy")
    assert (config.hidden, config.opponents) == ([64, 64], ["random", "greedy"])
