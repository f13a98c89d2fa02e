"""Rules compared on the same starts, handicaps in matches, and the count of powers."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.reports import has_the_keys_of
from zodiac_env import SIGNS, balance, evaluate, load_record
from zodiac_env.evaluation.variation import Variation


@pytest.fixture(scope="module")
def spawns():
    return balance(
        "clash", "greedy", 4, vary={"protect_spawns": [False, True]}, max_turns=12, workers=1
    )


@pytest.mark.slow
def test_the_sets_share_their_starts_so_only_what_the_rule_touches_changes(spawns):
    before, after = spawns.balances
    assert (
        after.to_dict()
        == balance("clash", "greedy", 4, max_turns=12, protect_spawns=True, workers=1).to_dict()
    )
    for table, games in before.played.items():
        assert "leo" in table or np.array_equal(games, after.played[table])
    (changes,) = spawns.changes
    for sign, change in changes.by_sign.items():
        assert change[:2] == pytest.approx([one.by_sign[sign].score for one in (before, after)])
    assert changes.spread.after == pytest.approx(np.std([t.score for t in after.by_sign.values()]))
    assert changes.first_player.before == pytest.approx(before.first_player.score)
    assert changes.turns.after == pytest.approx(after.every_game["turns"].mean())
    assert changes.truncations.after == pytest.approx(
        after.first_player.truncations / after.first_player.games
    )
    assert pickle.loads(pickle.dumps(spawns)).to_dict() == spawns.to_dict()
    assert has_the_keys_of("variation-v1.json", spawns.to_dict())


@pytest.mark.slow
def test_the_intervals_cover_a_known_change(spawns):
    """Made-up results: the new rules halve the known differences between the signs."""
    rng, strength, covered = np.random.default_rng(0), np.linspace(-0.2, 0.2, 12), []
    template = spawns.balances[0]

    def made_up(scale, luck):
        played = {}
        for number, (table, games) in enumerate(list(template.played.items())[:78]):
            own = played[table] = np.tile(games, 5)
            edge = strength[SIGNS.index(table[0])] - strength[SIGNS.index(table[1])]
            own["pair"], own["score"] = (
                10 * number + np.arange(20) // 2,
                luck[number] < 0.5 + scale * edge,
            )
        return replace(template, played=played, presets={})

    for _ in range(60):
        luck = rng.random((78, 20))
        again = np.where(rng.random(luck.shape) < 0.5, luck, rng.random(luck.shape))
        found = Variation(template.game, 0, ["a", "b"], [made_up(1, luck), made_up(0.5, again)])
        (changes,) = found.changes
        truths = (changes.spread, strength.std()), (changes.by_sign["pisces"], 0.2)
        covered.append([own.interval[0] < -size * 6 / 11 < own.interval[1] for own, size in truths])
    assert (np.mean(covered, axis=0) > 0.85).all() and not np.all(covered)


@pytest.mark.slow
def test_a_handicap_belongs_to_the_rows_sign_in_either_seat():
    found = balance("clash", "greedy", 2, vary={"supplies": [10, [3, 10]]}, max_turns=14, workers=1)
    usual, short = found.balances
    assert len(short.played) == 132 + 3 and short.rates(0).max() == 0 < usual.rates(0).max()
    assert found.changes[0].by_preset["leo+sagittarius-scorpio+pisces"].after <= 0.5
    assert "equilibrium" not in short.to_dict()


@pytest.mark.parametrize(
    ("given", "handicapped"),
    [
        ({"signs": ("leo", "virgo")}, [("agent", "leo"), ("greedy", "leo")]),
        ({"signs": ("leo", "virgo"), "sign": "virgo"}, [("greedy", "leo")] * 2),
        ({"signs": ("leo", "leo"), "sign": "leo"}, [("agent", "leo")] * 2),
        ({"sign": "aries"}, [("agent", "aries")] * 2),
    ],
)
def test_a_handicap_goes_wherever_the_signs_go(given, handicapped, tmp_path):
    house = {"powers": (False, True), "head_start": (3, 0), "max_turns": 4}
    evaluate("clash", {"agent": "random"}, games=2, save_games=tmp_path, **house, **given)
    found = []
    for record in map(load_record, sorted(tmp_path.rglob("*.txt"))):
        seat, start = record.game.options["powers"].index(False), record.states[0]
        assert int(start["stars"][seat]).bit_count() == 3
        found.append((record.players[seat], SIGNS[start["signs"][seat]]))
    assert found == handicapped


@pytest.mark.slow
def test_the_powers_that_are_counted_are_those_in_the_records(tmp_path):
    given = {"signs": ("gemini", "aries"), "max_turns": 9, "opening": 2, "save_games": tmp_path}
    uses = evaluate("clash", {"agent": "random"}, games=10, **given).matches[0].power_use
    seen = {"gemini": [], "aries": []}
    for record in map(load_record, tmp_path.rglob("*.txt")):
        seat = record.players.index("agent")
        own = [step for step in list(record.steps())[2:] if step.before.seat[0] == seat]
        seen[SIGNS[record.start().signs[0, seat]]] += own
    twins = sum(step.text.startswith("twin") for step in seen["gemini"])
    warps = sum(step.before.uses_power([step.action])[0] for step in seen["aries"])
    assert (uses["gemini"].uses, uses["aries"].uses) == (twins, warps) and twins and warps
    assert {sign: use.actions for sign, use in uses.items()} == {k: len(v) for k, v in seen.items()}
    assert uses["aries"].interval[0] < warps / len(seen["aries"]) < uses["aries"].interval[1]


@pytest.mark.slow
def test_a_balance_counts_each_sign_in_its_own_seat(spawns):
    uses = spawns.balances[0].power_use
    assert set(uses) == set(SIGNS) and {use.games for use in uses.values()} <= {42, 43, 44}
    one = balance("clash", "random", 4, presets=["gemini-libra"], powers=(True, False))
    assert one.power_use["gemini"].uses > 0 == one.power_use["libra"].uses


@pytest.mark.slow
def test_the_command_takes_a_grid_and_saves_it(zodiac):
    command = ["balance", "--agent=greedy", "--games=4", "--preset=leo-pisces", "--max-turns=5"]
    command += ["--vary", "Head-Start=0, (3, 0)", "--vary", "tiebreak=none,stars"]
    status, output = zodiac(*command, "--csv=a.csv", "--html=a.html", "--plot=a.png")
    assert status == 0 and 'head_start=[3, 0], tiebreak="stars"' in Path(
        "a.html"
    ).read_text().replace("&#34;", '"')
    assert output.out.count("first player's score") == 3
    assert len(Path("a.csv").read_text().splitlines()) == 1 + 3 * 4
    changes = json.loads(zodiac(*command, "--json")[1].out)["changes"]
    assert changes[2]["truncations"]["change"] < 0


@pytest.mark.slow
def test_astrocards_options_vary_too(zodiac):
    command = ["balance", "astrocards", "--agent=random", "--games=2", "--json", "--workers=1"]
    report = json.loads(
        zodiac(*command, "--vary", 'values={"red":1,"blue":2},[{"red":5},{"red":6}]')[1].out
    )
    assert [one["options"]["rounds"] for one in report["balances"]] == [1, 2]
    assert report["changes"][0]["turns"]["interval"][0] > 0


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--vary strategic=true", "two or more values"),
        ("--vary strategic", "takes KEY=VALUE"),
        ("--vary stratgic=false,true", "Did you mean 'strategic'"),
        ("--vary max_turns=9,0", "max_turns must be from 1"),
        ("--vary supplies=[10,10],[10,8", "supplies"),
        ("--vary strategic=false,true --strategic", "both set and varied"),
        ("--vary players=2,4", "balance sets players itself"),
    ],
)
def test_bad_input_is_one_line(zodiac, typed, message):
    assert message in zodiac("balance", *typed.split())[0]
