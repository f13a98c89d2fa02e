"""A real `zodiac serve` on a free loopback port, and real browsers."""

import contextlib
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# Playwright's own Firefox is a download. This channel drives the stock one, by WebDriver BiDi.
LAUNCHES = {
    "chromium": {"args": QUIET},
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
}
SIZES = {"chromium": {"width": 1280, "height": 800}, "firefox": {"width": 320, "height": 568}}
OWN = ("http://127.0.0.1:", "file:", "data:", "about:")
# As on a Windows whose registry has its own idea of scripts.
MAIN = (
    "import mimetypes; mimetypes.add_type('text/plain', '.js');"
    "from zodiac_env.cli.main import main; main()"
)
SLOW_AGENT = "import time\n\ndef act(observations, masks):\n    time.sleep(600)\n"


def pytest_configure(config):
    config.addinivalue_line("markers", "browsers(*names): where it runs, if not in Chromium alone")


def pytest_generate_tests(metafunc):
    """The browsers share the tests out. With ZODIAC_BOTH_BROWSERS set, each runs them all."""
    if "page" in metafunc.fixturenames:
        marked = metafunc.definition.get_closest_marker("browsers")
        names = marked.args if marked else ["chromium"]
        everywhere = os.environ.get("ZODIAC_BOTH_BROWSERS")
        metafunc.parametrize("page", [*LAUNCHES] if everywhere else names, indirect=True)


class Server:
    """`zodiac serve`, or another command that serves. Its browser only prints the address."""

    def __init__(self, folder, *command):
        self.folder, self.port = folder, 0
        (folder / "slow.py").write_text(SLOW_AGENT)
        self.start(*command)

    def start(self, *command, agents="slow.py:act"):
        usual = ["serve", "--no-warm-up", "--port", self.port, "--keep-in", "games"]
        usual += ["--agents", agents] * bool(agents)
        self.process = subprocess.Popen(
            [sys.executable, "-c", MAIN, *map(str, command or usual)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"BROWSER": "echo Open %s"},
        )
        self.said, pattern = "", r"Open ((http://127\.0\.0\.1:(\d+)/)\S*)"
        while not (found := re.search(pattern, self.said)):
            line = self.process.stdout.readline()
            assert line, self.said
            self.said += line
        self.opened, self.url, self.port = found[1], found[2], int(found[3])

    def stop(self, *signals):
        """What it prints from here on."""
        for number in signals:
            self.process.send_signal(number)
            time.sleep(0.02)
        return self.process.communicate()[0]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def ask(self, path, body=None, method=None, **headers):
        """The status and the answer. With a body it is a POST."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}api/{path}", data, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            text = response.read().decode()
        return response.status, json.loads(text) if text.startswith("{") else text

    def start_game(self, game, *agents, **more):
        seats = [agent if isinstance(agent, dict) else {"agent": agent} for agent in agents]
        return (
            "games/" + self.ask("games", {"game": game, "seats": seats, "seed": 0, **more})[1]["id"]
        )

    def start_from(self, game, position, *agents):
        source = self.ask("positions", {"game": game, "position": position})[1]["id"]
        return self.start_game(game, *agents, source=source)

    def address(self, game):
        return f"{self.url}#game/{game.removeprefix('games/')}"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("server"))
    yield running
    running.kill()


@pytest.fixture
def started(tmp_path):
    """Starts commands that serve."""
    running = []
    yield lambda *command: running.append(Server(tmp_path, *command)) or running[-1]
    for one in running:
        if one.process.poll() is None:
            one.kill()


@pytest.fixture(scope="module")
def tabs():
    """One for each browser, since opening a tab costs more than most tests do."""
    from playwright.sync_api import sync_playwright

    @functools.cache
    def tab(name):
        if not (program := shutil.which(name)):
            assert not os.environ.get("ZODIAC_NEEDS_BROWSER"), f"{name} is not installed"
            pytest.skip(f"the tests in a browser need {name} on the PATH")
        browser = playwright[name].launch(executable_path=program, **LAUNCHES[name])
        closing.callback(browser.close)
        opened, faults = browser.new_page(), []
        opened.set_default_timeout(120_000)  # an agent's first action may have to compile
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("request", lambda it: it.url.startswith(OWN) or faults.append(it.url))
        opened.on("dialog", lambda dialog: dialog.accept())
        return opened, faults

    with sync_playwright() as playwright, contextlib.ExitStack() as closing:
        yield tab


@pytest.fixture
def page(request, tabs):
    """Fails a test in which a script fails, or anything is fetched from elsewhere."""
    tab, faults = tabs(request.param)
    faults.clear()
    tab.set_viewport_size(SIZES[request.param])
    yield tab
    tab.evaluate("try { localStorage.clear() } catch {}")
    tab.goto("about:blank")
    assert faults == []
