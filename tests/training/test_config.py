import dataclasses
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env import ZodiacError, load_agent
from zodiac_env.training import TrainConfig, resume

ROOT = Path(__file__).parents[2]
KEYS = [field.name for field in dataclasses.fields(TrainConfig)]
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
        ("gamma = nan", "gamma must be from 0 to 1"),
        ("steps = ", "line 1"),
        ('opponents = ["greedy", "this:s"]', "names the code 'this:s'"),
        ('teacher = "mine.py:act+mcts:4"', "names the code"),
        pytest.param("steps = " + "9" * 5000, "not valid TOML", id="5000 digits"),
        ("", "has no settings"),
        ("format_version = 2", "upgrade"),
        ("imitation_steps = 5", "go together"),
        ("playouts = 1", "2 or more"),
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


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2))
def test_any_settings_give_a_config_or_our_error(chosen):
    try:
        config = TrainConfig.from_settings(chosen)
    except ZodiacError:
        return
    assert config.to_toml().startswith("format_version = 1")


def test_a_version_1_run_opens_and_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests/samples/run-v1", tmp_path / "run")
    assert load_agent(folder).policies[0].notes["steps"] == 512
    assert resume(folder, quiet=True, steps=768) == {"leo": 768}


def test_lists_may_be_typed_with_commas():
    config = TrainConfig(hidden="64,64", opponents="random, greedy")
    assert (config.hidden, config.opponents) == ([64, 64], ["random", "greedy"])
