"""What `.importlinter` cannot say: private names stay private, and importing is light."""

import ast
import collections
import functools
import subprocess
import sys
from pathlib import Path

import pytest

import zodiac_env

PACKAGE = Path(zodiac_env.__file__).parent
HEAVY = {"numba", "scipy", "matplotlib", "torch", "pygame", "ray", "stable_baselines3", "jax"}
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


@pytest.mark.slow
def test_no_module_goes_round_the_layers_by_a_public_name():
    assert [found for found in imports() if found[1][0] in zodiac_env.__all__] == []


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


@pytest.mark.slow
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
