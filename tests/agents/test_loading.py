"""Everything that users may write for an agent, and what they are told when it is wrong."""

import pickle
import subprocess
import sys

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env import ZodiacError, load_agent, make_batch

BOT = """
def _last(masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)

def act(observations, masks):
    return _last(masks)

class Player:
    def __call__(self, observations, masks, info):
        return _last(masks) * info["start"]

player, number = Player(), 3
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A working folder with a user's module in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_bot.py").write_text(BOT)
    yield tmp_path
    sys.modules.pop("my_bot", None)


def last_legal(batch):
    return [np.flatnonzero(mask)[-1] for mask in batch.action_mask()]


@pytest.mark.parametrize(
    ("typed", "name"),
    [(" Greedy ", "greedy"), ("SEARCH:2", "search:2"), ("mcts:1e3", "mcts:1000"), ("mcts", "mcts")],
)
def test_built_in_names_take_any_case(typed, name):
    assert load_agent(typed).name == name


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gredy", "Did you mean 'greedy'"),
        ("serch:3", "Did you mean 'search:N'"),
        ("search:0", "must be from 1"),
        ("search:deep", "whole number"),
        ("mcts:1e9", "1,000,000"),
        ("greedy:2", "takes no number"),
        ("", "a name or a path"),
        (None, "a name, a path"),
        (dict, "is a class"),
        (lambda: 0, r"must take \(observations, masks\)"),
        ("runs/nothing", "no such file"),
        ("model.zip", "no such file"),
        ("my_bot.py", "my_bot.py:act"),
        ("my_bot:akt", "Did you mean 'act'"),
        ("my_bot:number", "my_bot:number must be"),
        ("my_bot:Player", "is a class"),
        ("no_bot:act", "No module named 'no_bot'"),
        ("no_bot.py:act", "no file no_bot.py"),
        ("greedy+mcts:8", "no network"),
        ("pretrained+mcts:0", "must be from 1"),
        ("pretrained+mcts:2+mcts:2", "more than once"),
    ],
)
def test_a_bad_agent_is_refused_at_load(folder, spec, message):
    with pytest.raises(ZodiacError, match=message):
        load_agent(spec)


@pytest.mark.parametrize(("spec", "message"), [("heuristic", "clash agent"), ("search:7", "to 6")])
def test_what_only_another_game_has_is_refused_when_the_game_is_known(spec, message):
    with pytest.raises(ZodiacError, match=message):
        load_agent(spec).act_batch(make_batch("clash", 1, backend="numpy"))


def test_an_agent_is_returned_as_it_is():
    agent = load_agent("random")
    assert load_agent(agent) is agent


@pytest.mark.parametrize("spec", ["my_bot:act", "my_bot:player", "my_bot.py:act"])
def test_a_module_in_the_working_folder_plays_and_pickles(folder, spec):
    batch, agent = make_batch("clash", 5, seed=0, backend="numpy"), load_agent(spec)
    assert agent.name == spec
    assert agent.act_batch(batch).tolist() == last_legal(batch)
    assert pickle.loads(pickle.dumps(agent)).act_batch(batch).tolist() == last_legal(batch)


def test_a_module_that_fails_to_import_says_why(folder):
    (folder / "broken_bot.py").write_text("1 / 0")
    with pytest.raises(ZodiacError, match=r"broken_bot:act.*ZeroDivisionError"):
        load_agent("broken_bot:act")


@pytest.mark.slow
def test_a_module_travels_to_a_process_that_cannot_import_it(folder):
    batch = make_batch("clash", 3, seed=0, backend="numpy")
    task = cloudpickle.dumps((load_agent("my_bot:act"), batch))
    (folder / "my_bot.py").unlink()
    program = "import pickle, sys; a, b = pickle.load(sys.stdin.buffer); print(*a.act_batch(b))"
    done = subprocess.run([sys.executable, "-c", program], input=task, capture_output=True)
    assert list(map(int, done.stdout.split())) == last_legal(batch), done.stderr


PIECES = ["search", "mcts", "greedy", "pretrained", ":", "+", "3", "1e400", "-", "~", "\0", " "]


@pytest.mark.slow
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, ".zip", ".npz", ".py", "é", "x" * 300]), max_size=6))
def test_any_text_gives_an_agent_or_our_own_error(pieces):
    try:
        agent = load_agent("".join(pieces))
    except ZodiacError as error:
        assert str(error)
    else:
        assert load_agent(agent.name).name == agent.name
