"""Imports point one way, and importing the package is light."""

import ast
import collections
import functools
import graphlib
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
    "migrations",
]
HEAVY = {"numba", "scipy", "matplotlib", "torch", "pygame", "ray", "stable_baselines3"}
COMMANDS_OF_ONE_GAME = {("cli", "deck"), ("cli", "signs")}
NUMBA_PRIVATE = ("core", "compiled", "numba_private")
PUBLIC_NUMBA = {"extending", "types", "typed"}  # its documented modules that we may need
PRIVATE_TO_NUMBA = {"_nrt", "entry_point", "fndesc", "magic_tuple", "target_context"}
NAMED_TUPLE = {"_asdict", "_fields", "_field_defaults", "_make", "_replace"}


@functools.cache
def modules():
    """The nodes of each file, by its dotted path below the package."""
    return {
        file.relative_to(PACKAGE).with_suffix("").parts: [*ast.walk(ast.parse(file.read_bytes()))]
        for file in sorted(PACKAGE.rglob("*.py"))
    }


def imports(package="zodiac_env"):
    """Each import from a package, also in functions, as the importer and the path below it."""
    for source, nodes in modules().items():
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{source} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    top, *target = (prefix + alias.name).split(".")
                    if top == package and target and target != ["__version__"]:
                        yield source, tuple(target)


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in NAMED_TUPLE


def defined_name(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.attr if is_own_attribute(node) else None


def is_own_attribute(node):
    return isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("self", "cls", "super()")


def test_imports_point_down_the_layers():
    order = ["__init__", *LAYERS]
    upward = [
        (source, target)
        for source, target in imports()
        if "migrations" not in (source[0], target[0])
        if target[0] not in LAYERS or order.index(target[0]) < order.index(source[0])
    ]
    assert upward == []


def test_only_a_games_own_folder_and_command_import_it():
    strangers = {
        source for source, target in imports() if target[0] == "games" and source[:2] != target[:2]
    }
    assert strangers == COMMANDS_OF_ONE_GAME


def test_no_modules_import_each_other_in_a_circle():
    graph = collections.defaultdict(set)
    for source, target in imports():
        places = (target, (*target, "__init__"), target[:-1], (*target[:-1], "__init__"))
        graph[source].add(next(place for place in places if place in modules()))
    graphlib.TopologicalSorter(graph).prepare()  # raises, and names the circle


def test_private_names_stay_in_their_package():
    """A private name that a package never defines belongs to a library, and is not judged here."""
    homes = collections.defaultdict(set)
    for source, nodes in modules().items():
        for node in nodes:
            homes[defined_name(node)].add(source[0])
    used = [
        (source, node.attr)
        for source, nodes in modules().items()
        for node in nodes
        if isinstance(node, ast.Attribute) and not is_own_attribute(node)
    ]
    foreign = [(s, name) for s, name in used if homes[name] and s[0] not in homes[name]]
    imported = [(source, target[-1]) for source, target in imports()]
    trespasses = [(s, name) for s, name in foreign + imported if is_private(name)]
    assert [found for found in trespasses if found[0] != NUMBA_PRIVATE] == []


def test_one_module_uses_numbas_private_api():
    users = {
        source
        for source, target in imports("numba")
        if len(target) > 1 and target[0] not in PUBLIC_NUMBA
    }
    for source, nodes in modules().items():
        words = {getattr(node, "attr", None) for node in nodes}
        words |= {node.arg for node in nodes if isinstance(node, ast.keyword)} & {"_nrt"}
        words |= {node.value for node in nodes if isinstance(node, ast.Constant)} & {"_nrt"}
        if words & PRIVATE_TO_NUMBA:
            users.add(source)
    assert users == {NUMBA_PRIVATE}


def test_the_hand_written_threads_are_known_by_one_name():
    threads = ("core", "compiled", "threads")
    known = {t[3:] for source, t in imports() if t[:3] == threads and source[:3] != threads}
    assert known == {("ThreadedKernels",)}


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
