import json
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zodiac_env.migrations.records import kept_game
from zodiac_env.records.reading import parse_record

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"
RECORD = (Path(__file__).parents[2] / "docs" / "images" / "clash.txt").read_bytes()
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
    server.ask(f"{game}/resign", {"version": 0})
    assert parse_record(server.ask(f"{game}/record")[1]).result.status == "unfinished"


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
    assert game.removeprefix("games/") in [kept["id"] for kept in server.ask("menu")[1]["kept"]]


@pytest.mark.parametrize("version", [1, 2])
def test_a_kept_game_of_each_version_opens(server, version):
    kept = server.folder / "games" / f"{version:016x}.json"
    shutil.copy(SAMPLES / f"kept-game-v{version}.json", kept)
    view = server.ask(f"games/{kept.stem}")[1]
    assert view["playing"] and view["moves"] and view["position"]["players"][0]["name"] == "Ada"


def test_no_agent_plays_under_the_name_of_one_that_is_gone(started, tmp_path):
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text(FIRST_LEGAL)
    server = started("serve", "--port", 0, "--keep-in", "games", "--agents", "a/bot.py:act")
    game = server.start_game("clash", "a/bot.py:act", "a/bot.py:act")
    server.kill()
    server.start(agents="b/bot.py:act")
    status, answer = server.ask(f"{game}/think", {"version": 0})
    assert status == 400 and "no agent 'a/bot.py:act'" in answer["error"]
    assert server.ask(game)[1]["moves"] == []
    server.kill()
    server.start(agents="a/bot.py:act")
    assert len(server.ask(f"{game}/think", {"version": 0})[1]["moves"]) == 1


def test_version_1_named_agents_without_their_folders():
    stored = {"format": 1, "agents": ["leo", "ari", None], "setup": {"seats": [{"agent": "leo"}]}}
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
