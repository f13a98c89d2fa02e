import pytest

from tests.agents.games import threat_to_stop, under_way, win_in_two_actions
from zodiac_env import ZodiacError, clash_v0, load_agent

AGENTS = ["random", "greedy", "search:2", "mcts:50", "pretrained", "pretrained+mcts:20"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["clash", "astrocards"])
@pytest.mark.parametrize("name", AGENTS)
def test_every_legal_action_is_listed_with_the_agents_choice_first(game, name):
    batch, agent = under_way(game, 1, 9), load_agent(name)
    found = agent.analyse(batch)
    assert sorted(it.action for it in found) == batch.action_mask()[0].nonzero()[0].tolist()
    assert all(it.text == it.line[0] == batch.action_to_string(it.action) for it in found)
    assert all(it.value is None or -1 <= it.value <= 1 for it in found)
    assert (found[0].value is None) == (
        name == "random" or (game, name) == ("astrocards", "greedy")
    )
    assert found[0].action == agent.act_batch(batch)[0] == load_agent(name).act_batch(batch)[0]


@pytest.mark.parametrize("name", ["search:2", "pretrained+mcts:200"])
def test_a_win_is_proved(name):
    best = load_agent(name).analyse(win_in_two_actions().batch)[0]
    assert (best.proved, best.value) == ("win", 1)


def test_a_loss_is_proved_and_comes_last():
    found = load_agent("search:2").analyse(threat_to_stop().play("place chiron").batch)
    assert found[0].proved is None and (found[-1].proved, found[-1].value) == ("loss", -1)


def test_the_expected_line_can_be_played():
    env = clash_v0.env()
    env.reset(seed=0)
    found = load_agent("pretrained+mcts:300").analyse(env)
    assert sum(it.probability for it in found) == pytest.approx(1, abs=1e-3)
    assert len(found[0].line) > 2
    for text in found[0].line:
        env.step(env.unwrapped.batch.string_to_action(text))


@pytest.mark.parametrize("name", ["search:8", "mcts:50", "pretrained", "pretrained+mcts:20"])
def test_an_analysis_does_not_depend_on_hidden_hands(name):
    batch, agent = under_way("astrocards", 1, 30), load_agent(name)
    assert agent.analyse(batch) == agent.analyse(batch.determinize(seed=5))


def test_a_finished_game_or_many_games_are_refused():
    for batch, message in (
        (under_way("clash", 1, 9, max_turns=1), "over"),
        (under_way("clash", 2, 0), "one game"),
    ):
        with pytest.raises(ZodiacError, match=message):
            load_agent("greedy").analyse(batch)
