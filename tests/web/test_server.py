import asyncio
import json
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.games.astrocards.test_edition_pictures import edition_with
from zodiac_env import ZodiacError
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.migrations.records import kept_game
from zodiac_env.play.web import thoughts
from zodiac_env.play.web.thinkers import Thinkers
from zodiac_env.records.reading import parse_record
from zodiac_env.registry import make_game

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"
RECORD = (Path(__file__).parents[2] / "docs" / "images" / "clash.txt").read_bytes()
SERVE = "serve", "--no-warm-up", "--port", 0, "--keep-in", "games"
FIRST_LEGAL = "def act(observations, masks):\n    return masks.argmax(axis=1)\n"


def act(server, game, view, **more):
    return server.ask(
        f"{game}/act", {"version": view["version"], "action": view["offers"][0]["action"], **more}
    )


def test_a_stale_or_repeated_click_changes_nothing(server):
    game = server.start_game("clash", None, None)
    before = server.ask(game)[1]
    after = act(server, game, before)[1]
    status, answer = act(server, game, before)
    assert status == 409 and "moved on" in answer["error"]
    status, answer = server.ask(f"{game}/act", {"version": 1, "action": "remove sun0"})
    assert status == 400 and "not legal" in answer["error"]
    assert server.ask(game)[1] == after and len(after["moves"]) == 1


@pytest.mark.parametrize("people", [1, 2])
def test_no_hand_is_sent_that_the_viewer_may_not_see(server, people):
    game = server.start_game("astrocards", *[None] * people, *["random"] * (3 - people))
    stored = json.loads((server.folder / f"{game}.json").read_text())
    hands = [
        set(re.findall(r"\w+\d", hand))
        for hand in re.search(r"hands=(\S+)", stored["record"])[1].split("/")
    ]

    def shown(path):
        words = set(re.findall(r"\w+", json.dumps(server.ask(path)[1])))
        return [bool(words & hand) for hand in hands]

    assert shown(f"{game}?seat=0") == [True, False, False]
    for path in (game, f"{game}?seat=1", f"{game}?seat=2", f"{game}/position?at=0&seat=1"):
        assert shown(path) == [people == 1, False, False]
    source = {"source": game.removeprefix("games/"), "seats": [{}, {}, {}]}
    for path, body in ((f"{game}/record", None), (f"{game}/review", {}), ("games", source)):
        assert server.ask(path, body)[0] == 409
    server.ask(f"{game}/resign", {"version": 0, "seat": 0})
    assert parse_record(server.ask(f"{game}/record")[1]).result.status == "resigned"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Origin": "http://example.invalid"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(server, headers):
    assert server.ask("menu", **headers)[0] == 403
    assert server.ask("menu", Origin=server.url.rstrip("/"))[0] == 200


def test_a_request_chooses_no_path_and_no_module(server):
    edition = str(SAMPLES / "edition-v1.csv")
    for fields in (
        {"seats": [{}, {"agent": str(SAMPLES / "run-v1")}]},
        {"seats": [{}, {"agent": "json:loads"}]},
        {"seats": [{}, {"agent": "search:6"}]},
        {"seats": [{}, {}], "game": "astrocards", "settings": {"edition": edition}},
        {"seats": [{}, {}], "game": "astrocards", "settings": {"rounds": 1000}},
    ):
        assert server.ask("games", {"game": "clash", **fields})[0] == 400
    record = f"zodiac record 1\ngame: astrocards v0\noptions: {json.dumps({'Edition': edition})}\n"
    assert "names a file" in server.ask("records", record.encode())[1]["error"]
    assert server.ask("games/slow")[0] == 404


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        ("records", b"x" * 1_000_001, "1,000,000 bytes"),
        ("records", b"0: spin sun\n" * 3000, "2,000 actions"),
        ("records", RECORD[:400], "line"),
        ("games", b"{", "Invalid JSON"),
        ("positions", {"game": "clash", "position": "rings=1"}, "position"),
    ],
    ids=["large", "long", "cut short", "not JSON", "no position"],
)
def test_bad_input_is_named(server, path, body, said):
    status, answer = server.ask(path, body)
    assert status in (400, 413) and said in answer["error"]


def test_thinking_holds_up_no_other_game_and_can_be_cancelled(server):
    slow, other = (
        server.start_game("clash", "slow.py:act", "slow.py:act"),
        server.start_game("clash", "random", "random"),
    )
    with ThreadPoolExecutor() as pool:
        thinking = pool.submit(server.ask, f"{slow}/think", {"version": 0})
        while not server.ask(f"{slow}/activity")[1]["activity"]:
            time.sleep(0.01)
        assert len(server.ask(f"{other}/think", {"version": 0})[1]["moves"]) == 1
        server.ask(f"{slow}/cancel", {})
        assert thinking.result() == (409, {"error": "the thinking was cancelled"})
    assert server.ask(slow)[1]["moves"] == []


def test_a_killed_server_loses_no_game(server):
    game = server.start_game(
        "astrocards", {"name": "Ada", "sign": "leo"}, None, settings={"rounds": 2}
    )
    before = act(server, game, server.ask(f"{game}?seat=0")[1], seat=0)[1]
    server.kill()
    server.start()
    assert server.ask(f"{game}?seat=0")[1] == before
    assert game.removeprefix("games/") in [kept["id"] for kept in server.ask("games")[1]["kept"]]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_kept_game_of_each_version_opens(server, version):
    kept = server.folder / "games" / f"{version:016x}.json"
    shutil.copy(SAMPLES / f"kept-game-v{version}.json", kept)
    view = server.ask(f"games/{kept.stem}")[1]
    assert view["playing"] and view["moves"] and view["position"]["players"][0]["name"] == "Ada"


def test_no_agent_plays_under_the_name_of_one_that_is_gone(started, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text(FIRST_LEGAL)
    server = started(*SERVE, "--agents", "a/bot.py:act")
    game = server.start_game("clash", "a/bot.py:act", "a/bot.py:act")
    server.kill()
    server.start(agents="b/bot.py:act")
    status, answer = server.ask(f"{game}/think", {"version": 0})
    assert status == 400 and "no agent 'a/bot.py:act'" in answer["error"]
    assert server.ask(game)[1]["moves"] == []
    server.kill()
    server.start(agents="a/bot.py:act")
    assert len(server.ask(f"{game}/think", {"version": 0})[1]["moves"]) == 1


def test_a_resignation_that_version_2_kept_goes_into_the_record():
    stored = json.loads((SAMPLES / "kept-game-v2.json").read_text()) | {"resigned": 0}
    upgraded = kept_game(stored, [])
    assert parse_record(upgraded["record"]).result == ("resigned", (1,), ())
    assert [upgraded["about"][key] for key in ("signs", "winners")] == [["taurus", "gemini"], [1]]


def test_a_game_that_was_played_on_from_another_outlives_it(server):
    source = server.start_game("clash", {"name": "Ada"}, {"name": "Bo"})
    act(server, source, server.ask(source)[1])
    game = server.start_game("clash", {"name": "Cy"}, "random", source=source[-16:], at=1)
    server.ask(source, method="DELETE")
    rematch = server.ask(f"games/{server.ask(f'{game}/rematch', {})[1]['id']}")[1]
    assert [move["name"] for move in rematch["moves"]] in (["Ada"], ["Bo"])
    assert [player["name"] for player in rematch["position"]["players"]] == ["Cy", "Beginner"]


@pytest.mark.parametrize(
    ("position", "word", "said"),
    [
        ("movers=saturn/leo stars=-/gemini protected=gemini", "gemini", "is protected"),
        ("movers=saturn/leo stars=-/sun3 protected=sun3", "sun3", "is protected"),
        ("movers=saturn/leo stars=-/gemini taken=1 used=remove", "gemini", "remove only once"),
        ("movers=saturn,sun3/leo taken=1 moved_twin=saturn", "saturn", "may not move again"),
        ("movers=saturn,sun3/leo taken=1 moved_twin=saturn", "gemini", "may not move again"),
        ("movers=saturn/leo locked=sun", "sun", "is locked"),
    ],
)
def test_a_click_is_refused_by_the_rule_that_it_breaks(server, position, word, said):
    game = server.start_from("clash", f"signs=gemini,libra rings=0,0,0 {position}", None, None)
    assert said in server.ask(game)[1]["refusals"][word][0]


def test_an_even_game_has_the_handicap_of_its_signs(server):
    seats = [{"sign": "cancer"}, {"sign": "capricorn"}]
    handicap = make_game("clash", {"signs": ["cancer", "capricorn"]}).handicap()
    form = {"game": "clash", "seats": seats, "even": True}
    assert server.ask("handicap", form)[1]["text"] == handicap.text
    game = server.start_game("clash", *seats, even=True)
    for table in (game, f"games/{server.ask(f'{game}/rematch', {})[1]['id']}"):
        played = parse_record(server.ask(f"{table}/record")[1]).game
        assert played.options == make_game("clash", played.options | handicap.options).options
        assert handicap.options and server.ask(table)[1]["handicap"] == handicap.text
    assert server.ask("games", form | {"settings": {"strategic": True}})[0] == 400


def test_an_edition_that_needs_ophiuchus_is_played_with_it(started, tmp_path):
    load_edition().in_play(ophiuchus=True).save(tmp_path / "deck.csv")
    server = started(*SERVE, "--edition", "deck.csv")
    assert "ophiuchus" not in server.ask("menu")[1]["games"][1]["settings"]
    game = server.start_game("astrocards", None, None, settings={"rounds": 2})
    view = act(server, game, server.ask(f"{game}?seat=0")[1], seat=0)[1]
    assert len(view["moves"]) == 1 and ">Oph<" in "".join(view["position"]["art"].values())


def test_a_damaged_picture_is_named_in_one_line(started, tmp_path):
    deck = edition_with(tmp_path / "deck", "b.png")
    (deck.parent / "b.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    first, second = started(*SERVE, "--edition", deck).said.splitlines()
    assert re.match("warning: Tau4 .*'b.png' is damaged", first) and second.startswith("Open")


def test_a_hint_that_is_asked_for_during_the_warm_up_gets_the_warm_worker():
    exercise = thoughts.exercises([make_game("clash", {})])[1]
    thinkers = Thinkers()

    async def ask():
        asked = thinkers.warm_up([exercise]), thinkers.think("table", 0, *exercise)
        return (await asyncio.gather(*asked))[1], len(thinkers._idle)

    try:
        hint, workers = asyncio.run(ask())
    finally:
        thinkers.close()
    assert (hint.agent, workers) == ("Champion", 1)


def test_the_warm_up_has_no_time_limit_as_a_game_has(monkeypatch):
    monkeypatch.setattr("zodiac_env.play.web.thinkers.MAX_SECONDS", 0)
    question, thinkers = thoughts.exercises([make_game("clash", {})])[0][1], Thinkers()

    async def ask():
        await thinkers.warm_up([(len, question)])
        assert len(thinkers._idle) == 1
        with pytest.raises(ZodiacError, match="thought for over 0 seconds"):
            await thinkers.think("table", 0, len, question)

    try:
        asyncio.run(ask())
    finally:
        thinkers.close()


def test_a_thought_does_not_depend_on_what_its_worker_thought_before():
    """Workers serve every game, and a search agent would go on from its last search."""
    history, agent = parse_record(RECORD.decode()).history().until(4), "champion:64"
    questions = [thoughts.Question(agent, 7, history, number) for number in range(4)]
    alone = [thoughts.hint(question) for question in questions[::-1]][::-1]
    for question, hint in zip(questions, alone, strict=True):
        assert thoughts.hint(question) == hint
        thoughts.verdicts(question)
        assert thoughts.action(question) == hint.candidates[0].action


def test_version_1_named_agents_without_their_folders():
    stored = json.loads((SAMPLES / "kept-game-v1.json").read_text())
    stored |= {"agents": ["leo", "ari", None], "setup": {"seats": [{"agent": "leo"}]}}
    upgraded = kept_game(stored, ["runs/leo", "a/ari", "b/ari"])
    assert upgraded["agents"] == ["runs/leo", "ari", None]
    assert upgraded["setup"]["seats"] == [{"agent": "runs/leo"}]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_in_silence_however_often_it_is_told_to(started, stop):
    server = started()
    game = server.start_game("clash", "slow.py:act", "slow.py:act")
    with ThreadPoolExecutor() as pool:
        pool.submit(server.ask, f"{game}/think", {"version": 0})
        while not server.ask(f"{game}/activity")[1]["activity"]:
            time.sleep(0.01)
        assert "Traceback" not in server.stop(*[stop] * 40)
    assert server.process.returncode in (0, 130, -stop)  # the last, once Python has all but ended


def test_a_port_in_use_is_named(server, zodiac):
    assert "already in use" in zodiac("serve", "--port", server.port)[0]
