"""Counts of action sequences, from an implementation that is neither the engine nor the referee."""

import json
from pathlib import Path

import pytest

from tests.games.clash.table import Table
from tests.games.contracts import BACKENDS, successors
from tests.reference.clash import Clash
from zodiac_env import make_batch

LINES = Path(__file__).with_name("clash-perft.jsonl").read_text().splitlines()
VECTORS = [json.loads(line) for line in LINES]


def describe(vector):
    return "-".join(vector["signs"] + ["strategic"] * vector["strategic"])


@pytest.mark.parametrize("vector", VECTORS, ids=describe)
def test_the_referee_counts_the_first_two_depths(vector):
    referee = Clash(vector["signs"], vector["rings"], vector["strategic"])
    for action in vector["played"]:
        assert action in referee.legal()
        referee.play(action)
    assert referee.legal() == sorted(vector["legal"])
    assert [referee.perft(1), referee.perft(2)] == vector["perft"][:2]


@pytest.mark.slow
@pytest.mark.parametrize("vector", VECTORS, ids=describe)
def test_both_back_ends_count_every_depth(vector):
    options = {"signs": vector["signs"], "strategic": vector["strategic"]}
    table = Table.new(rings=vector["rings"], **options).play(*vector["played"])
    assert table.legal == sorted(vector["legal"])
    for backend in BACKENDS:
        batch = make_batch("clash", 1, backend=backend, **options)
        batch.put([0], table.batch)
        counts = [batch.action_mask().sum()]
        while len(counts) < len(vector["perft"]):
            batch, _ = successors(batch)
            counts.append(batch.action_mask().sum())
        assert counts == vector["perft"], backend
