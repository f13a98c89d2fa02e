"""`--address` joins a cluster that `ray start` began."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile

import pytest

from tests.training.small import config_file

pytestmark = pytest.mark.slow

# Only the head node's processes have the variable, so this can play nowhere else.
AGENT = """
import os

def act(observations, masks):
    assert os.environ["ON_THE_CLUSTER"]
    return masks.argmax(axis=1)
"""
START = "start --head --block --num-cpus=1 --include-dashboard=false --disable-usage-stats"


def python(program, *arguments):
    return [sys.executable, "-c", f"from {program} import main; main()", *map(str, arguments)]


@pytest.fixture
def address(private_ray, monkeypatch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:  # pytest's paths are too long for Ray's sockets
        monkeypatch.setenv("RAY_TMPDIR", folder)
        monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        with subprocess.Popen(
            python("ray.scripts.scripts", *START.split(), f"--port={port}"),
            cwd=folder,
            env={**os.environ, "ON_THE_CLUSTER": "yes", "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as head:
            try:
                assert any("Ray runtime started" in line for line in head.stdout)
                yield f"127.0.0.1:{port}"
            finally:
                os.killpg(head.pid, signal.SIGKILL)


def test_evaluate_and_train_run_on_the_cluster(address, tmp_path):
    def zodiac(*arguments):
        on_ray = ["--executor", "ray", "--address", address, "--json"]
        command = python("zodiac_env.cli.main", *arguments, *on_ray)
        return json.loads(subprocess.check_output(command, cwd=tmp_path, timeout=300))

    (tmp_path / "marked.py").write_text(AGENT)
    assert zodiac("evaluate", "clash", "marked:act", "--games", 4)["losses"] == 4
    trained = zodiac("train", "--config", config_file(tmp_path), "--opponents", "marked:act")
    assert trained["steps"] == {"any": 512}
