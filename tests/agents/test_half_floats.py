"""Compiled networks read their float16 weights exactly, whatever the processor."""

import os
import subprocess
import sys

import pytest

EVERY_HALF = """
import numba, numpy as np
from zodiac_env.search import lanes

@numba.njit
def widen(halves, floats):
    for at in range(0, len(halves), lanes.LANES):
        lanes.store(floats, at, lanes.load_halves(halves, at))

bits, floats = np.arange(2**16, dtype=np.uint16), np.zeros(2**16, np.float32)
widen(bits, floats)
halves = bits.view(np.float16)
print(np.count_nonzero(np.isfinite(halves) & (floats == halves)))
"""


@pytest.mark.slow
@pytest.mark.parametrize("target", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["host", "generic"])
def test_every_finite_half_is_widened_exactly(target):
    command = [sys.executable, "-c", EVERY_HALF]
    printed = subprocess.check_output(command, env=os.environ | target)
    assert int(printed) == 2**16 - 2**11
