import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from zodiac_env.support import interrupts
from zodiac_env.support.interrupts import STOPS, stopping_once, uninterrupted

# Signals arrive during the work, while it saves, and while the interpreter exits.
COMMAND = """
import atexit, signal, sys
from zodiac_env.cli.main import app, main

class HalfMade:
    def __del__(self):
        self.handle.close()

@app.command()
def work():
    left = HalfMade()
    atexit.register(signal.raise_signal, signal.SIGINT)
    try:
        signal.raise_signal(signal.SIGTERM)
    except KeyboardInterrupt:
        signal.raise_signal(signal.SIGINT)
        print("saved")
        raise

signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""


@pytest.fixture(autouse=True)
def usual_handlers(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    before = {number: signal.signal(number, signal.default_int_handler) for number in STOPS}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("stop", STOPS)
def test_a_stop_waits_for_the_save(stop):
    saved = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        with uninterrupted():
            signal.raise_signal(stop)
        signal.raise_signal(stop)
        saved.append("all")
    assert saved == ["all"] and signal.getsignal(stop) is signal.default_int_handler


def test_another_thread_may_save():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(uninterrupted()(str), 1).result() == "1"


def test_a_command_that_does_not_stop_can_be_stopped_again(monkeypatch):
    monkeypatch.setattr(interrupts, "GRACE", -1)
    with stopping_once():
        for stop in STOPS:
            with pytest.raises(KeyboardInterrupt):
                signal.raise_signal(stop)


def test_a_stop_that_a_callback_swallows_still_stops(capsys):
    class Swallowing:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), stopping_once():
        Swallowing()
        for _ in range(1000):
            time.sleep(0.01)
    assert capsys.readouterr().err == ""


def test_a_stop_that_a_library_turns_into_its_own_error_is_a_stop():
    with pytest.raises(KeyboardInterrupt), stopping_once():
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError("initialization failed") from None


def test_a_background_job_goes_on_ignoring_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with stopping_once():
        assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    assert signal.getsignal(signal.SIGTERM) is signal.default_int_handler


@pytest.mark.slow
def test_sigterm_stops_a_command_and_later_signals_cost_nothing():
    done = subprocess.run([sys.executable, "-c", COMMAND, "work"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "saved\n", "")
