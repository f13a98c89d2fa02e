"""The cache of compiled kernels is never stale, and never the cause of a failure."""

import importlib
import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.compiler import CompileResult

from zodiac_env.core.compiled import cache, jit
from zodiac_env.core.compiled.fingerprint import fingerprint
from zodiac_env.core.rule import uncounted_rule
from zodiac_env.registry import GAMES, game_class

FILES = {
    "toy_table": "import numpy as np\nBONUS = np.array([0, 10])\n",
    "toy_rules": (
        "import toy_table\n"
        "from zodiac_env.core.rule import rule\n"
        "@rule\n"
        "def score(x):\n"
        "    return 2 * x + toy_table.BONUS[x]\n"
    ),
    "toy_loop": "from toy_rules import score\ndef loop(x):\n    return score(x)\n",
}


class Install:
    """A small package, whose kernel is loaded afresh for each run as in a new process."""

    def __init__(self, folder):
        self.folder, self.cache = folder / "install", folder / "cache"
        self.folder.mkdir()
        for name, source in FILES.items():
            (self.folder / f"{name}.py").write_text(source)

    def edit(self, name, old, new):
        file = self.folder / f"{name}.py"
        file.write_text(file.read_text().replace(old, new))

    def load(self):
        self.forget()
        return jit.kernel(importlib.import_module("toy_loop").loop)

    def forget(self):
        for name in FILES:
            sys.modules.pop(name, None)

    def run(self):
        loop = self.load()
        return loop(1), "loaded" if loop.stats.cache_hits else "compiled"


@pytest.fixture
def install(tmp_path, monkeypatch):
    toy = Install(tmp_path)
    monkeypatch.syspath_prepend(toy.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(cache, "cache_folder", lambda: toy.cache)
    yield toy
    toy.forget()


def test_a_kernel_is_compiled_once_with_a_line_that_says_so(install, capsys):
    assert install.run() == (12, "compiled")
    assert "later runs reuse the result" in capsys.readouterr().err
    install.edit("toy_rules", "@rule", "UNUSED = 1  # no kernel reads this\n@rule")
    assert install.run() == (12, "loaded")
    assert capsys.readouterr().err == ""
    assert {file.stem for file in install.folder.iterdir()} == set(FILES)


def test_an_edit_to_a_rule_or_table_in_another_file_is_noticed(install):
    install.run()
    install.edit("toy_rules", "2 * x", "3 * x")
    assert install.run() == (13, "compiled")
    install.edit("toy_table", "10", "20")
    assert install.run() == (23, "compiled")


def test_an_edit_after_the_import_does_not_file_old_code_as_new(install):
    loop = install.load()
    install.edit("toy_rules", "2 * x", "3 * x")
    assert loop(1) == 12
    assert install.run() == (13, "compiled")


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + b"\xcc" + data[901:]],
    ids=["empty", "cut short", "one byte"],
)
def test_a_damaged_file_is_replaced(install, damage):
    install.run()
    (file,) = install.cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [install.run(), install.run()] == [(12, "compiled"), (12, "loaded")]


def test_without_a_writable_folder_it_runs_and_says_what_to_set(install, capsys):
    install.cache = install.folder / "toy_loop.py" / "cache"  # not even root can make this
    assert install.run() == (12, "compiled")
    assert "set NUMBA_CACHE_DIR" in capsys.readouterr().err
    install.cache = None
    assert install.run() == (12, "compiled")


def test_the_files_used_longest_ago_make_way(install, monkeypatch):
    monkeypatch.setattr(cache, "KEPT_FILES", 3)
    install.run()
    (used,) = install.cache.iterdir()
    for when, name in enumerate([used.name, "older.kernel", "newer.kernel", "notes.txt"]):
        (install.cache / name).touch()
        os.utime(install.cache / name, (when, when))
    install.run()
    install.edit("toy_table", "10", "20")
    install.run()
    kept = {file.name for file in install.cache.iterdir()}
    assert len(kept) == 4
    assert {used.name, "newer.kernel", "notes.txt"} < kept


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "stand_in"),
    [("_rebuild", None), ("_reduce", None), ("_rebuild", lambda: 0), ("_reduce", lambda: 0)],
)
def test_a_numba_whose_private_api_changed_only_costs_the_disk_cache(
    install, monkeypatch, name, stand_in
):
    if stand_in:
        monkeypatch.setattr(CompileResult, name, stand_in)
    else:
        monkeypatch.delattr(CompileResult, name)
    assert [install.run(), install.run()] == [(12, "compiled")] * 2


def test_an_uncounted_rule_takes_arrays_but_cannot_make_one():
    first = uncounted_rule(lambda values: values[0])
    copied = uncounted_rule(lambda values: values.copy()[0])
    assert jit.kernel(lambda values: first(values))(np.arange(3, 5)) == 3
    with pytest.raises(Exception, match=r"NRT|returning of array"):
        jit.kernel(lambda values: copied(values))(np.arange(3, 5))


def keys():
    return [fingerprint(game_class(game).rules, jit.PRIMITIVES) for game in GAMES]


@pytest.mark.parametrize(
    ("target", "value", "changed"),
    [
        ("games.astrocards.actions.CARDS_PLAYED", np.zeros(176, np.int64), [False, True]),
        ("games.astrocards.dealing.PLANES", 4, [False, True]),
        ("games.clash.actions.SPAWN", 95, [True, False]),  # read as `actions.SPAWN`
        ("core.chance.GOLDEN", np.uint64(1), [True, True]),  # in a `compiled_as` body
        ("core.compiled.intrinsics.BIT", None, [True, True]),
        ("games.clash.text.spaces.RINGS", (), [False, False]),
    ],
)
def test_a_games_key_follows_what_its_rules_use(monkeypatch, target, value, changed):
    before = keys()
    monkeypatch.setattr(f"zodiac_env.{target}", value)
    assert [old != new for old, new in zip(before, keys(), strict=True)] == changed


@pytest.mark.slow
def test_another_process_finds_the_same_keys():
    """Here, the toys above and other tests have registered rules that it has not."""
    script = f"import runpy; print(*runpy.run_path({__file__!r})['keys']())"
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert other.stdout.split() == keys()


@pytest.mark.slow
def test_with_numba_disabled_the_cause_is_named():
    code = "from zodiac_env.cli.main import main; main()"
    command = [sys.executable, "-c", code, "evaluate", "clash", "greedy"]
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    said = subprocess.run(command, env=settings, capture_output=True, text=True).stderr
    assert "zodiac: NUMBA_DISABLE_JIT is set" in said and "Traceback" not in said
