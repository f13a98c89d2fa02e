"""An agent of your own is a function from observations and masks to actions. Rate it."""

import argparse

import numpy as np

import zodiac_env

SLICES = zodiac_env.make_batch("clash", 1).observation_slices
PLACE, REMOVE, SPIN = slice(0, 30), slice(30, 60), slice(60, 63)  # see docs/clash.md
rng = np.random.default_rng(0)


def builder(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Likes to finish a line, then to place stars and to remove those of the other side."""

    def seen(name: str) -> np.ndarray:
        return observations[:, SLICES[name]]

    # Planes and action ids number the cells alike, so one can be added to the other.
    appeal = rng.random(masks.shape)
    appeal[:, PLACE] += 1 + 2 * seen("own_spin_gaps") + 9 * seen("own_gaps")
    appeal[:, REMOVE] += 2 * seen("other_stars") - 9 * seen("own_stars")
    appeal[:, SPIN] += 9 * seen("own_winning_spins") - 9 * seen("other_winning_spins")
    return np.where(masks, appeal, -np.inf).argmax(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100, help="against each rung of the ladder")
    result = zodiac_env.evaluate("clash", builder, "ladder", parser.parse_args().games)
    for match in result.matches:
        print(f"against {match.opponent:10} {match.wins} wins, {match.losses} losses")
    for rating in result.ratings:
        print(f"{rating.agent:10} {rating.elo:5.0f} Elo")


if __name__ == "__main__":
    main()
