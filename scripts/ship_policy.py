"""Readies policies for the package, in place: deflated, and without this checkout's path.

python scripts/ship_policy.py FILE...
"""

import os
import sys

from zodiac_env.agents.policy import FORMAT_VERSION
from zodiac_env.support.archive import load_archive, save_archive

if __name__ == "__main__":
    for path in sys.argv[1:]:
        metadata, arrays = load_archive(path, "policy", FORMAT_VERSION)
        if start := metadata["config"].get("start_from"):
            metadata["config"]["start_from"] = os.path.relpath(start)
        save_archive(path, "policy", metadata["format_version"], metadata, arrays, deflated=True)
