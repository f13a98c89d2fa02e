"""The README and the manual say what the package does."""

import importlib
import re
import shlex
from pathlib import Path

import pytest
import typer

from zodiac_env import make_batch
from zodiac_env.cli.main import app
from zodiac_env.registry import GAMES, game_class

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
COMMANDS = typer.main.get_command(app).commands
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def blocks(language, text):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=path.name)
        for path, text in PAGES.items()
        for code in blocks("python", text)
        if path.name != "architecture.md"  # which quotes a piece of a rule
    ],
)
def test_the_python_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert len(names) > 1


def test_the_command_lines_are_ones_that_zodiac_takes():
    scripts = [script for text in PAGES.values() for script in blocks("sh", text)]
    lines = [line for script in scripts for line in script.splitlines()]
    typed = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("zodiac ")]
    assert {name for name, *_ in typed} == set(COMMANDS)
    for name, *arguments in typed:
        COMMANDS[name].make_context(name, arguments)  # raises for an unknown flag


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), anchor


def test_the_public_names_are_those_listed():
    rows = re.findall(r"^\| `(zodiac_env[\w.]*)` \| (.*) \|", page("architecture"), re.MULTILINE)
    assert rows
    for name, listed in rows:
        module = importlib.import_module(name)
        assert set(module.__all__) == set(re.findall(r"\w+", listed))
        assert all(hasattr(module, public) for public in module.__all__)


@pytest.mark.parametrize("name", GAMES)
def test_a_games_page_matches_the_game(name):
    text, game = page(name), game_class(name)
    headings = ["Rules", "Rulings", "Actions", "Observation", "Rewards", "Options"]
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == headings
    assert f"`Discrete({game.actions})`" in text
    assert f"| {game.observation.size} bytes |" in text

    rows = re.findall(r"^\| (`\w+`(?:, `\w+`)*) \| (\d+)(?: each)? \|", text, re.MULTILINE)
    sizes = [(each, int(size)) for names, size in rows for each in re.findall(r"\w+", names)]
    slices = [(part.name, part.size) for part in game.observation.parts]
    assert sizes[: len(slices)] == slices
    for option in (*game.option_names(), *game.start_options):
        assert f"\n| `{option}` |" in text

    [position] = re.findall(r"```text\n(.*)\n```", text)
    make_batch(name, 1, players=2).reset(options={"position": position})
