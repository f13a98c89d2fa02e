"""Game records, scenes and reviews."""

from typing import Any

KINDS: dict[str, str] = {}
UPGRADES: dict[str, Any] = {}
MOVED: dict[str, str] = {}
