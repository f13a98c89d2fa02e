"""A third game, to start your own from: Nim. This file is all that the package needs of it.

python examples/toy_game.py train nim --steps 1e5 --out runs/nim
python examples/toy_game.py evaluate nim runs/nim --against mcts
python examples/toy_game.py play nim --against runs/nim
"""

from typing import ClassVar

import numpy as np

from zodiac_env.authoring import (
    NO_SIGN,
    Baseline,
    Columns,
    Game,
    Int,
    Layout,
    Output,
    Part,
    Rules,
    Scene,
    Setup,
    State,
    any_legal_action,
    below,
    main,
    positions,
    register_game,
    rule,
    state_dtype,
    uct_baseline,
    when,
    where,
    write_bits,
)

HEAPS, MOST = 3, 7  # an action is MOST * heap + the stars taken - 1


# A rule serves one game compiled and many in NumPy, so it branches with `where` and `when`.
@rule
def draw(g: State, setup: Setup) -> None:
    g.seat, g.signs[0], g.signs[1] = 0, NO_SIGN, NO_SIGN
    for heap in range(HEAPS):
        g.heaps[heap] = 1 + below(g.chance, heap, MOST)


@rule
def find_legal(g: State, setup: Setup) -> None:
    g.legal[0] = 0
    for heap in range(HEAPS):
        g.legal[0] |= ((1 << g.heaps[heap]) - 1) << MOST * heap  # a bit for each star


@rule
def play(g: State, setup: Setup, action: Int) -> None:
    g.heaps[action // MOST] -= action % MOST + 1
    g.seat = 1 - g.seat
    find_legal(g, setup)
    when(g.legal[0] == 0, finish, g, setup)


@rule
def finish(g: State, setup: Setup) -> None:
    g.done = True
    g.rewards[0], g.rewards[1] = outcome(g, setup, 0), outcome(g, setup, 1)


@rule
def outcome(g: State, setup: Setup, seat: Int) -> Int:
    return where(g.seat == seat, -1.0, 1.0)


@rule
def observe(g: State, setup: Setup, seat: Int, out: Output) -> None:
    write_bits(out, 0, g.legal[0] | 1 * (g.seat == seat) << HEAPS * MOST, 22)


@rule
def reveal(g: State, setup: Setup, out: Output) -> None:
    observe(g, setup, 0, out)


@rule
def determinize(g: State, setup: Setup, seat: Int) -> None:
    """Nothing is hidden."""


@rule
def greedy(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    """Take the last heap whole, and otherwise anything."""
    heap = g.heaps.argmax()
    last = g.heaps[heap] == g.heaps.sum()
    return MOST * heap + g.heaps[heap] - 1 if last else any_legal_action(g, 1, key, 0)


def text(scene: Scene) -> str:
    return "\n".join(f"heap {heap}: {'*' * size}" for heap, size in enumerate(scene.g["heaps"]))


class Nim(Game):
    name, title, version, drawing = "nim", "Nim", 0, __name__
    actions, players, sides = HEAPS * MOST, 2, (0, 1)
    dtype = state_dtype(actions, players, ("heaps", np.int8, (HEAPS,)))
    observation = full_view = Layout(Part("stars", actions), Part("on_turn", 1))
    rules = Rules(draw, find_legal, play, observe, reveal, determinize, outcome)
    baselines: ClassVar = {"greedy": Baseline(greedy, level=0), "mcts": uct_baseline(rules)}
    ladder = ("random", "greedy", "mcts:1000")
    hides_information = False

    def __init__(self) -> None:
        self.options, self.setup = {}, np.zeros(1, [("unused", np.int64)])

    def read_position(self, row: np.ndarray, text: str) -> None:
        with positions.reading_position():
            fields = positions.read_fields(text, ["heaps", "seat"], [])
            sizes = positions.read_list(fields["heaps"])
            positions.require(len(sizes) == HEAPS, f"it needs {HEAPS} heaps")
            row["heaps"] = [positions.read_number("a heap", size, 0, MOST) for size in sizes]
            row["seat"] = positions.read_number("seat", fields["seat"], 0, 1)
            positions.require(row["heaps"].any(), "no star is left")
        find_legal(Columns(row), None)

    def write_position(self, g: np.void) -> str:
        return f"heaps={','.join(map(str, g['heaps']))} seat={g['seat']}"

    def action_to_string(self, g: np.void, action: int) -> str:
        return f"take {action % MOST + 1} from {action // MOST}"

    def clock(self, state: np.ndarray) -> np.ndarray:
        return -state["heaps"].sum(axis=1, dtype=np.int64)


if __name__ == "__main__":
    register_game("nim", "toy_game:Nim")
    main()
