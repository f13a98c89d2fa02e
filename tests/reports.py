import json
from pathlib import Path


def has_the_keys_of(name, report):
    """At every depth. A later release may add keys, and never drops one."""

    def covers(old, new):
        if isinstance(old, dict):
            return all(
                key in new and (key.endswith("_sign") or covers(item, new[key]))  # drawn signs vary
                for key, item in old.items()
            )
        return not (isinstance(old, list) and old) or covers(old[0], new[0])

    return covers(json.loads((Path(__file__).parent / "samples" / name).read_text()), report)
