"""Train from a TOML config and evaluate the result. Copy this file and edit it.

python training/launch.py training/demo.toml runs/mine
"""

import argparse
import sys

import zodiac_env
from zodiac_env.training import TrainConfig, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("out", help="a new folder for the run")
    parser.add_argument("--games", type=int, default=1000, help="to evaluate on")
    arguments = parser.parse_args()

    config = TrainConfig.from_file(arguments.config)
    train(config, arguments.out)
    result = zodiac_env.evaluate(
        config.game, arguments.out, "greedy", arguments.games, **config.options
    )
    print(f"against greedy: {result}")


if __name__ == "__main__":
    try:
        main()
    except (zodiac_env.ZodiacError, OSError) as error:
        sys.exit(str(error))
