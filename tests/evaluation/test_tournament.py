import json
import threading
from collections import Counter

import numpy as np
import pytest

from zodiac_env import SIGNS, ZodiacError, evaluate, load_agent
from zodiac_env.agents.base import Agent
from zodiac_env.evaluation import scheduling
from zodiac_env.records import load_record


class FirstLegal(Agent):
    """Stands in for a trained policy."""

    def __init__(self, name="first", signs=SIGNS):
        super().__init__(name, 0)
        self.own, self.held = signs, set()

    def signs(self, game):
        return self.own

    def choose(self, batch, rows, keys):
        self.held.update(batch.signs[rows, batch.seat[rows]].tolist())
        return batch.action_mask()[rows].argmax(axis=1)


def saved(folder):
    return [load_record(file) for file in sorted(folder.rglob("*.txt"))]


def test_totals_agree_with_the_rows_and_the_breakdowns():
    result = evaluate("clash", "greedy", games=100, max_turns=30)
    counts = Counter(row["result"] for row in result.rows)
    assert counts == {"win": result.wins, "loss": result.losses, "truncation": result.truncations}
    assert result.win_rate == result.wins / 100
    assert result.score == (result.wins + result.truncations / 2) / 100
    (match,) = result.matches
    assert match.opponent == "greedy" and not result.ratings
    for seat, part in match.by_seat.items():
        assert part.wins == sum(r["result"] == "win" for r in result.rows if r["seat"] == seat)
    for sign, part in match.by_sign.items():
        assert part.games == sum(row["sign"] == sign for row in result.rows)
    assert match.by_order["first"].games == 50
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


@pytest.mark.parametrize("options", [{}, {"players": 4}, {"strategic": True}])
def test_the_better_agent_wins_from_either_side(options):
    assert evaluate("clash", "greedy", "random", games=40, **options).wins >= 36
    assert evaluate("clash", "random", "greedy", games=40, **options).losses >= 36


def test_a_truncation_is_never_a_win():
    result = evaluate("clash", "greedy", "random", games=10, max_turns=2)
    assert (result.wins, result.losses, result.ties, result.truncations) == (0, 0, 0, 10)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players", "sides"), [("clash", 4, 2), ("astrocards", 3, 3)])
def test_saved_games_show_one_start_played_from_each_side(game, players, sides, tmp_path):
    short = {"max_turns": 16} if game == "clash" else {}
    result = evaluate(
        game, "greedy", "random", 2 * sides, players=players, save_games=tmp_path, **short
    )
    records = saved(tmp_path)
    starts = [record.entries[0].text for record in records]
    assert starts == [starts[0]] * sides + [starts[-1]] * sides and starts[0] != starts[-1]
    for row, record in zip(result.rows, records, strict=True):
        seats = [seat for seat, name in enumerate(record.players) if name == "greedy"]
        assert seats == list(range(row["seat"], players, sides))
        assert (row["result"] in ("win", "tie")) == (row["seat"] in record.result.winners)
        assert row["steps"] == len(record.actions)
        assert row["moved_first"] == (record.entries[1].seat in seats)
    with pytest.raises(ZodiacError, match="new or empty folder"):
        evaluate(game, "greedy", save_games=tmp_path)


@pytest.mark.parametrize("players", [2, 6])
def test_points_decide_astrocards_whatever_it_pays(players):
    by_outcome, by_score = (
        evaluate("astrocards", "random", "random", 500, players=players, reward=reward)
        for reward in ("outcome", "score")
    )
    assert by_outcome.rows == by_score.rows and by_score.games == -(-500 // players) * players
    assert by_score.ties and by_score.par == 1 / players
    for row in by_score.rows:
        leaders = [seat for seat, own in enumerate(row["points"]) if own == max(row["points"])]
        assert row["score"] == (row["seat"] in leaders) / len(leaders)
        assert (row["result"] == "win") == (leaders == [row["seat"]])


def test_the_margin_is_in_points_above_the_others():
    result = evaluate("astrocards", "greedy", "random", games=200, players=2)
    margin, (low, high) = result.matches[0].margin
    leads = [row["points"][row["seat"]] - row["points"][1 - row["seat"]] for row in result.rows]
    assert 0 < low < margin == pytest.approx(np.mean(leads)) and margin < high


@pytest.mark.slow
def test_one_seed_repeats_it_all_on_any_number_of_workers(monkeypatch):
    def run(**settings):
        return evaluate("clash", ["greedy", "search:2"], games=104, max_turns=12, **settings)

    monkeypatch.setattr(scheduling, "WORTH_WORKERS", 0)  # one task here, and the rest in workers
    monkeypatch.setattr("zodiac_env.executors.usable_cores", lambda: 2)
    alone = run(seed=7, workers=1)
    assert run(seed=7).to_dict() == alone.to_dict()
    assert run(seed=8, workers=1).rows != alone.rows


@pytest.mark.slow
@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_the_clock_changes_no_game(game, monkeypatch):
    monkeypatch.setattr("zodiac_env.evaluation.playing.DEALT", 4)
    usual = evaluate(game, "greedy", "random", games=40)
    monkeypatch.setattr(scheduling, "TASK_SECONDS", 0)  # a pair to a task
    assert evaluate(game, "greedy", "random", games=40).to_dict() == usual.to_dict()
    assert usual.distinct_games == 40


def test_a_drawn_seed_is_reported_and_the_callers_agent_is_left_alone():
    agent = load_agent("random", seed=5)
    before = dict(vars(agent))
    drawn = evaluate("clash", agent, agent, games=4, seed=None)
    assert evaluate("clash", "random", "random", games=4, seed=drawn.seed).rows == drawn.rows
    assert vars(agent) == before


def test_a_match_is_the_same_alone_as_on_a_ladder():
    both = evaluate("astrocards", "heuristic", ["random", "greedy"], games=40)
    assert both.games == 80
    assert both.rows[40:] == evaluate("astrocards", "heuristic", "greedy", games=40).rows


def test_repeated_games_are_counted_once():
    settings = {"games": 200, "max_turns": 4, "signs": ("virgo", "pisces")}
    assert evaluate("clash", FirstLegal(), FirstLegal(), opening=0, **settings).distinct_games < 5
    assert evaluate("clash", "random", "random", **settings).distinct_games > 195


def test_a_random_opening_varies_the_games_of_deterministic_agents():
    settings = {"games": 200, "max_turns": 4, "signs": ("virgo", "pisces")}
    (match,) = evaluate("clash", FirstLegal(), FirstLegal(), **settings).matches
    assert match.opening == 4 and match.distinct_games > 80
    first, second = match.played["fingerprint"].reshape(-1, 2).T
    assert (first == second).all()  # both games of a pair open alike
    assert evaluate("clash", FirstLegal(), "greedy", **settings).matches[0].opening == 4
    assert evaluate("astrocards", FirstLegal(), FirstLegal(), games=4).matches[0].opening == 0


def test_a_one_sign_policy_keeps_its_sign_and_gets_a_reference():
    policy = FirstLegal("runs/leo", ("leo",))
    policy.opponents_met = lambda game: [load_agent("random").identity(game)]
    result = evaluate("clash", policy, ["random", "greedy"], games=20, max_turns=40)
    assert policy.held == {SIGNS.index("leo")}
    assert [match.trained_against for match in result.matches] == [True, False]
    in_its_place = evaluate("clash", "greedy", "greedy", games=20, max_turns=40, sign="LEO")
    assert result.matches[1].reference.totals() == in_its_place.totals()
    assert in_its_place.matches[0].reference is None
    assert evaluate("clash", policy, games=2, reference=False).matches[0].reference is None
    assert result.matches[0].untrained_signs == ()


def test_the_report_says_that_a_policy_never_trained_as_its_sign(capsys):
    policy = FirstLegal("runs/leo", ("leo",))
    result = evaluate("clash", policy, games=4, sign="virgo")
    assert {row["sign"] for row in result.rows} == {"virgo"}
    assert result.to_dict()["matches"][0]["untrained_signs"] == ["virgo"]
    result.show()
    assert "runs/leo never trained as Virgo" in capsys.readouterr().out

    signs, rival = ("leo", "virgo", "aries", "libra"), FirstLegal("runs/virgo", ("virgo",))
    teams = evaluate("clash", policy, rival, games=2, players=4, signs=signs, max_turns=4)
    assert teams.matches[0].untrained_signs == ("aries",)  # its partner's


def test_a_round_robin_has_one_opening_and_a_contested_anchor():
    result = evaluate("clash", {"quick": "greedy", "deep": "search:2"}, games=60)
    assert [(m.agent, m.opponent) for m in result.matches] == [
        ("quick", "deep"),
        ("quick", "random"),
        ("deep", "random"),
    ]
    assert [rating.agent for rating in result.ratings] == ["deep", "quick", "random"]
    assert [rating.bound for rating in result.ratings] == [None, None, "at most"]
    assert result.ratings[1].elo == 0 and {match.opening for match in result.matches} == {4}
    assert result.to_dict()["ratings"][-1]["interval"] == [None, result.ratings[-1].elo]
    assert evaluate("astrocards", "greedy", "random", games=40).ratings[-1].interval == (0, 0)
    assert len(evaluate("astrocards", ["random", "greedy", "greedy"], games=4).matches) == 2


def test_different_agents_never_share_a_name():
    field = [FirstLegal("same"), FirstLegal("same"), FirstLegal("random")]
    ratings = evaluate("clash", field, games=2, max_turns=2).ratings
    assert {rating.agent for rating in ratings} == {"same", "same (2)", "random (2)", "random"}


def test_a_users_function_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(scheduling, "WORTH_WORKERS", 0)
    lock, calls = threading.Lock(), []  # a lock cannot be sent to a worker

    def first_legal(observations, masks):
        with lock:
            calls.append(len(masks))
        return masks.argmax(axis=1)

    result = evaluate("clash", first_legal, "random", games=200, max_turns=2, opening=0)
    assert sum(calls) == 2 * result.games


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"games": "many"}, "games must be a whole number"),
        ({"seed": -1}, "seed must be from 0"),
        ({"sign": "loe"}, "Did you mean 'leo'"),
        ({"agianst": "random"}, "Did you mean 'against'"),
        ({"against": []}, "number of agents in against"),
        ({"against": "gredy"}, "Did you mean 'greedy'"),
        ({"agent": ["greedy", "search:2"], "sign": "leo"}, "sign is for one agent"),
        ({"agent": ["random", "random"]}, "two different agents"),
        ({"opening": -1}, "opening must be from 0"),
        ({"workers": 0}, "workers must be from 1"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(ZodiacError, match=message):
        evaluate("clash", **{"agent": "greedy", **settings})
