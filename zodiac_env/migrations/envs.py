"""Games, batches, editions and environments."""

from typing import Any

KINDS: dict[str, str] = {}
UPGRADES: dict[str, Any] = {}
MOVED: dict[str, str] = {}
