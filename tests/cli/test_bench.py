import json

import pytest


def bench_rows(zodiac, *arguments):
    status, output = zodiac("bench", *arguments, "--seconds", 0.001, "--json")
    assert status == 0
    return json.loads(output.out)["rows"]


def test_by_default_it_times_every_way_to_play(zodiac):
    rows = bench_rows(zodiac, "Clash")
    assert [(row["api"], row["backend"], row["games"]) for row in rows] == [
        ("batch", "numba", 8192),
        ("batch", "numpy", 8192),
        ("batch", "numba", 1),
        ("aec", "numba", 1),
    ]
    assert all(0 < r["slowest_run"] <= r["steps_per_second"] <= r["fastest_run"] for r in rows)


def test_sizes_and_threads_multiply_for_each_game(zodiac):
    rows = bench_rows(zodiac, "--games", "3,1e3", "--threads", 1, "--threads", 2)
    assert [(row["game"], row["games"], row["threads"]) for row in rows] == [
        (game, size, threads)
        for game in ("clash", "astrocards")
        for size in (3, 1000)
        for threads in (1, 2)
    ]


def test_it_prints_a_table(zodiac):
    status, output = zodiac(
        "bench", "astrocards", "--backend", "NumPy", "--games", 300, "--option", "players=2",
        "--seconds", 0.001,
    )  # fmt: skip
    assert status == 0
    assert output.out.splitlines()[2].split()[:5] == ["astrocards", "batch", "numpy", "300", "1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "unknown game 'chess'"),
        (["--games", "0"], "--games must be from 1"),
        (["--games", "1e12"], "--games must be from 1"),
        (["--threads", "two"], "--threads must be a whole number"),
        (["--backend", "jax"], "unknown backend 'jax'"),
        (["--seconds", "0"], "--seconds must be above 0"),
        (["--seconds", "nan"], "--seconds must be above 0"),
        (["clash", "--option", "players=3"], "not 3"),
    ],
)
def test_bad_input_is_named(zodiac, arguments, cause):
    status, output = zodiac("bench", *arguments)
    assert cause in status
    assert output.out == ""
