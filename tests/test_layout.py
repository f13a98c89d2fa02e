"""Imports point one way, and importing the package is light."""

import ast
import functools
import subprocess
import sys
from pathlib import Path

import pytest

import zodiac_env
from zodiac_env.registry import GAMES

PACKAGE = Path(zodiac_env.__file__).parent
# A module may import from its own layer and from those after it.
LAYERS = [
    *(f"{game}_v0" for game in GAMES),
    "openspiel",
    "cli",
    "play",
    "experiments",
    "training",
    "evaluation",
    "timing",
    "executors",
    "envs",
    "agents",
    "records",
    "registry",
    "games",
    "search",
    "rendering",
    "core",
    "support",
]
HEAVY = {"numba", "scipy", "matplotlib", "torch", "pygame", "ray", "stable_baselines3"}


@functools.cache
def imports():
    """Each import within the package, also in functions, as two dotted paths below it."""
    found = []
    for file in sorted(PACKAGE.rglob("*.py")):
        source = file.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    package, *target = (prefix + alias.name).split(".")
                    if package == "zodiac_env" and target and target != ["__version__"]:
                        found.append((source, tuple(target)))
    return found


def test_imports_point_down_the_layers():
    order = ["__init__", *LAYERS]
    upward = [
        (source, target)
        for source, target in imports()
        if target[0] not in LAYERS or order.index(target[0]) < order.index(source[0])
    ]
    assert upward == []


def test_only_a_games_own_folder_and_command_import_it():
    strangers = {
        source
        for source, target in imports()
        if target[0] == "games" and source[:2] != target[:2] and source[0] != "cli"
    }
    assert strangers == set()


@pytest.mark.parametrize(
    "statement",
    [
        "import zodiac_env; from zodiac_env import astrocards_v0, clash_v0",
        "from zodiac_env.cli.main import main; sys.argv[1:] = ['--help']; main()",
        "from zodiac_env import clash_v0; e = clash_v0.env(backend='numpy'); e.reset(); e.step(60)",
    ],
    ids=["import", "help", "numpy-back-end"],
)
def test_no_heavy_library_is_loaded(statement):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{report}; {statement}"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "zodiac_env" in loaded
    assert loaded & HEAVY == set()


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(zodiac_env, "make_env")
