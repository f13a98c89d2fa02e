"""The results of evaluations and experiments."""

from typing import Any

KINDS: dict[str, str] = {}
UPGRADES: dict[str, Any] = {}
MOVED: dict[str, str] = {}
