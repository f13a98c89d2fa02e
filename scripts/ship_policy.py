"""Copies a policy that was trained on from another, without this checkout's place in its notes.

python scripts/ship_policy.py SOURCE TARGET
"""

import os
import sys

from zodiac_env.agents.policy import load_policy

if __name__ == "__main__":
    source, target = sys.argv[1:]
    policy = load_policy(source)
    config = policy.notes["config"]
    config["start_from"] = os.path.relpath(config["start_from"])
    policy.save(target)
