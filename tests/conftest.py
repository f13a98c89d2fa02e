import os
import sys
from pathlib import Path

import pytest

from zodiac_env.cli.main import main

# JAX then compiles in a third of the time, and has two devices to shard over.
os.environ["XLA_FLAGS"] = "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false"
os.environ |= {"JAX_PLATFORMS": "cpu", "JAX_NUM_CPU_DEVICES": "2"}


@pytest.fixture
def private_ray(monkeypatch, tmp_path_factory):
    """Settings under which `open_executor("ray")` starts an instance that stays on loopback.

    Ray asks cloud metadata addresses where it is running unless HOME has a bootstrap file.
    """
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    # One HOME for all tests, since Ray makes its token there once and expects it afterwards.
    home = tmp_path_factory.getbasetemp() / "ray_home"
    home.mkdir(exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))  # workers reuse the compiled kernels
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    ray = pytest.importorskip("ray")
    # Ray reads the setting once, so a test that imported it earlier would undo this fixture.
    assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "import ray only under private_ray"
    yield ray
    ray.shutdown()


@pytest.fixture
def zodiac(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder, and gives its exit status or message and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["zodiac", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, capsys.readouterr()

    return run
