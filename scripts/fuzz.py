"""Run every property test, which covers every parser, for longer and on new random inputs.

python scripts/fuzz.py                  # 5,000 inputs for each test
python scripts/fuzz.py 1e5 -k position  # further arguments go to pytest
"""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import pytest

from zodiac_env.support.checks import count


class Longer:
    """A pytest plug-in. A profile would not do: the tests' own quick settings override one."""

    def __init__(self, inputs: int) -> None:
        self.inputs = inputs

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        # Imported here, since pytest wants to be the first to load it.
        from hypothesis import HealthCheck, is_hypothesis_test, settings

        longer = settings(
            max_examples=self.inputs,
            derandomize=False,
            database=None,
            deadline=None,
            print_blob=True,
            suppress_health_check=list(HealthCheck),
        )
        items[:] = [item for item in items if is_hypothesis_test(item.obj)]
        for item in items:
            assert item.function._hypothesis_internal_use_settings
            item.function._hypothesis_internal_use_settings = longer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "inputs", nargs="?", default="5000", type=lambda text: count("inputs", text, 1, 10**9)
    )
    args, for_pytest = parser.parse_known_args()
    os.chdir(Path(__file__).parent.parent)
    sys.exit(pytest.main(for_pytest, plugins=[Longer(args.inputs)]))


if __name__ == "__main__":
    main()
